"""The exercises of lesson 06."""

# isort: skip_file
from autograder.exercises.locally_weighted_regression.weights import gaussian_weights
from autograder.exercises.locally_weighted_regression.fitting import (
    weighted_cost,
    weighted_normal_equations,
)
from autograder.exercises.locally_weighted_regression.predicting import lwr_predict
from autograder.exercises.locally_weighted_regression.choosing import select_tau
from autograder.exercises.locally_weighted_regression.neighbours import knn_bandwidth
