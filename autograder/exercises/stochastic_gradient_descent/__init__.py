"""The exercises of lesson 03."""

# isort: skip_file
from autograder.exercises.stochastic_gradient_descent.single import sgd_epoch
from autograder.exercises.stochastic_gradient_descent.batches import minibatch_epoch
from autograder.exercises.stochastic_gradient_descent.schedule import stochastic_gradient_descent
from autograder.exercises.stochastic_gradient_descent.stopping import has_converged
