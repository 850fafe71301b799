"""The exercises of lesson 05, in the order in which it asks them."""

# isort: skip_file
from autograder.exercises.maximum_likelihood.density import gaussian_pdf
from autograder.exercises.maximum_likelihood.likelihoods import (
    gaussian_log_likelihood,
    mle_sigma,
    laplace_log_likelihood,
)
from autograder.exercises.maximum_likelihood.simulation import simulate_targets
