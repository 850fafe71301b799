"""Lesson 01: the linear hypothesis, and how to score it."""

import numpy as np

from cs229lib.types import Array


def add_intercept(features: Array) -> Array:
    """Return the design matrix X: a column of ones, then the features.

    features: (m, n). Result: (m, n+1).
    """
    return np.column_stack([np.ones(len(features)), features])


def predict(theta: Array, X: Array) -> Array:
    """Return h(x) = θᵀx for each row x of X.

    theta: (n+1,), X: (m, n+1), its column of ones already there. Result: (m,).
    """
    return X @ theta


def cost(theta: Array, X: Array, y: Array) -> float:
    """Return J(θ) = ½ Σᵢ (θᵀxⁱ − yⁱ)²: a sum over the examples, not a mean.

    theta: (n+1,), X: (m, n+1), y: (m,). Result: one number.
    """
    errors = predict(theta, X) - y
    return 0.5 * np.sum(errors**2)


def best_constant(y: Array) -> float:
    """Return the θ₀ that minimises ½ Σᵢ (θ₀ − yⁱ)², in closed form.

    y: (m,). Result: one number.
    """
    return np.sum(y) / len(y)


def polynomial_features(x: Array, degree: int) -> Array:
    """Return the matrix whose columns are 1, x, x², …, x to the power `degree`, in that order.

    x: (m,), degree: 0 or more. Result: (m, degree+1).
    """
    return np.column_stack([x**power for power in range(degree + 1)])


def rmse(y_true: Array, y_pred: Array) -> float:
    """Return the root mean squared error, √((1/m) Σᵢ (y_trueⁱ − y_predⁱ)²).

    y_true, y_pred: (m,). Result: one number, in the units of y.
    """
    return np.sqrt(np.mean((y_true - y_pred) ** 2))


def r_squared(y_true: Array, y_pred: Array) -> float:
    """Return R² = 1 − Σᵢ (y_trueⁱ − y_predⁱ)² / Σᵢ (y_trueⁱ − mean of y_true)².

    y_true, y_pred: (m,), and y_true is not constant. Result: one number, which may be negative.
    """
    residual = np.sum((y_true - y_pred) ** 2)
    total = np.sum((y_true - np.mean(y_true)) ** 2)
    return 1 - residual / total
