"""The mathematics of the course: a function for each exercise, and estimators for real use."""

import importlib
from typing import Any

from cs229lib.arrays import center_columns, squared_distances, sum_of_squares
from cs229lib.capstone import diagnose_tumors, local_logistic, price_houses
from cs229lib.descent import (
    best_learning_rate,
    gradient,
    gradient_descent,
    max_stable_learning_rate,
    numerical_gradient,
    standardize,
    unscale_theta,
)
from cs229lib.likelihood import (
    gaussian_log_likelihood,
    gaussian_pdf,
    laplace_log_likelihood,
    mle_sigma,
    simulate_targets,
)
from cs229lib.linear import (
    add_intercept,
    best_constant,
    cost,
    polynomial_features,
    predict,
    r_squared,
    rmse,
)
from cs229lib.logistic import (
    classify,
    decision_boundary,
    gradient_ascent,
    logistic_gradient,
    logistic_log_likelihood,
    predict_proba,
    sigmoid,
    sigmoid_derivative,
)
from cs229lib.lwr import (
    gaussian_weights,
    knn_bandwidth,
    lwr_predict,
    select_tau,
    weighted_cost,
    weighted_normal_equations,
)
from cs229lib.newton import (
    backtracking_step,
    convergence_order,
    logistic_hessian,
    newton_logistic,
    newton_root,
    newton_step,
)
from cs229lib.normal import (
    cost_matrix_form,
    cost_term_gradients,
    cost_terms,
    min_norm_solution,
    normal_equations,
    normal_system,
    redundant_columns,
)
from cs229lib.sgd import has_converged, minibatch_epoch, sgd_epoch, stochastic_gradient_descent
from cs229lib.traces import (
    grad_trace_aatc,
    grad_trace_ab,
    grad_trace_abatc,
    matrix_gradient,
    trace_of_product,
)


def __getattr__(name: str) -> Any:
    # The estimators import SciPy, which a lesson's first cell should not wait for.
    if name in ("LinearRegression", "LocallyWeightedRegression", "LogisticRegression"):
        return getattr(importlib.import_module("cs229lib.models"), name)
    raise AttributeError(f"module 'cs229lib' has no attribute {name!r}")
