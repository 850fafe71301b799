"""The exercises of lesson 07, in order."""

# isort: skip_file
from .probability import sigmoid, sigmoid_derivative, predict_proba
from .likelihood import logistic_log_likelihood
from .ascent import logistic_gradient, gradient_ascent
from .decisions import classify, decision_boundary
