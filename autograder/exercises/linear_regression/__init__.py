"""The exercises of lesson 01, in the order in which it asks them."""
# isort: skip_file

from autograder.exercises.linear_regression.hypothesis import add_intercept, predict
from autograder.exercises.linear_regression.squares import cost, best_constant
from autograder.exercises.linear_regression.scores import rmse, r_squared
from autograder.exercises.linear_regression.powers import polynomial_features
