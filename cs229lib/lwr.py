"""Lesson 06: locally weighted regression."""

from collections.abc import Sequence

import numpy as np

from cs229lib.arrays import squared_distances
from cs229lib.linear import predict, rmse
from cs229lib.types import Array


def gaussian_weights(X: Array, x: Array, tau: float) -> Array:
    """Return wⁱ = exp(−‖xⁱ − x‖² / (2τ²)) for each row xⁱ of X. They need not sum to 1.

    X: (m, n+1), x: (n+1,), the query with its leading 1, tau > 0. Result: (m,).
    """
    return np.exp(-squared_distances(X, x) / (2 * tau**2))


def weighted_cost(theta: Array, X: Array, y: Array, w: Array) -> float:
    """Return ½ Σᵢ wⁱ (θᵀxⁱ − yⁱ)²: a sum, divided neither by m nor by the total weight.

    theta: (n+1,), X: (m, n+1), y and w: (m,). Result: one number.
    """
    return 0.5 * np.sum(w * (predict(theta, X) - y) ** 2)


def weighted_normal_equations(X: Array, y: Array, w: Array) -> Array:
    """Return the θ that minimises ½ Σᵢ wⁱ (θᵀxⁱ − yⁱ)², in closed form.

    X: (m, n+1), y and w: (m,). A weight may be 0 but not negative, and the minimiser is unique.
    Result: (n+1,).
    """
    XtW = X.T * w
    return np.linalg.solve(XtW @ X, XtW @ y)


def lwr_predict(X: Array, y: Array, X_query: Array, tau: float) -> Array:
    """For each row x of X_query, fit θ with Gaussian weights around x, and predict θᵀx.

    The weights are those of `gaussian_weights`. Each query is near enough to the data for its
    θ to be unique. X: (m, n+1), y: (m,), X_query: (q, n+1), ones included. Result: (q,).
    """
    predictions = []
    for x in X_query:
        theta = weighted_normal_equations(X, y, gaussian_weights(X, x, tau))
        predictions.append(theta @ x)
    return np.array(predictions)


def select_tau(
    X_train: Array, y_train: Array, X_val: Array, y_val: Array, taus: Sequence[float]
) -> float:
    """Return the τ in `taus` with which `lwr_predict` has the least squared error on y_val.

    Fit to the training set alone, and predict at X_val. X_train: (m, n+1), y_train: (m,),
    X_val: (q, n+1), y_val: (q,), taus: a list in any order. In a tie the first wins.
    """
    errors = [rmse(y_val, lwr_predict(X_train, y_train, X_val, tau)) for tau in taus]
    return taus[int(np.argmin(errors))]


def knn_bandwidth(X: Array, x: Array, k: int) -> float:
    """Return the Euclidean distance from x to its k-th nearest row of X.

    k = 1 is the nearest. A row equal to x counts, and so does each of several equal rows.
    X: (m, n+1), x: (n+1,), 1 ≤ k ≤ m. Result: one number.
    """
    return np.sqrt(np.sort(squared_distances(X, x))[k - 1])
