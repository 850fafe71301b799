"""The exercises of lesson 02, in the order in which it asks them."""
# isort: skip_file

from autograder.exercises.gradient_descent.gradients import gradient, numerical_gradient
from autograder.exercises.gradient_descent.descent import gradient_descent
from autograder.exercises.gradient_descent.stability import max_stable_learning_rate
from autograder.exercises.gradient_descent.scaling import standardize, unscale_theta
from autograder.exercises.gradient_descent.search import best_learning_rate
