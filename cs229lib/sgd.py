"""Lesson 03: stochastic and mini-batch gradient descent."""

from collections.abc import Sequence

import numpy as np

from cs229lib.descent import gradient
from cs229lib.types import Array


def sgd_epoch(theta: Array, X: Array, y: Array, alpha: float, order: Array) -> Array:
    """Return θ after one step θ := θ − α (θᵀxⁱ − yⁱ) xⁱ for each row index i in `order`, in turn.

    theta: (n+1,), X: (m, n+1), y: (m,), order: an array of row indices. Result: (n+1,).
    """
    for i in order:
        theta = theta - alpha * (X[i] @ theta - y[i]) * X[i]
    return theta


def minibatch_epoch(
    theta: Array, X: Array, y: Array, alpha: float, order: Array, batch_size: int
) -> Array:
    """Return θ after one step for each run of `batch_size` row indices in `order`.

    A step subtracts α times the mean gradient of its batch. The last batch may be short: it
    is still used, and its mean is over the rows that it has.
    theta: (n+1,), X: (m, n+1), y: (m,), order: an array of row indices. Result: (n+1,).
    """
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        theta = theta - alpha * gradient(theta, X[rows], y[rows]) / len(rows)
    return theta


def stochastic_gradient_descent(
    X: Array, y: Array, theta0: Array, alpha0: float, decay: float, orders: Array
) -> Array:
    """Run one SGD epoch for each row of `orders`; return theta0 and the θ after every epoch.

    Epoch e = 0, 1, … visits the rows in orders[e] at the rate α₀ / (1 + decay·e).
    X: (m, n+1), y: (m,), theta0: (n+1,), orders: (epochs, m). Result: (epochs + 1, n+1).
    """
    path = [theta0]
    for epoch, order in enumerate(orders):
        path.append(sgd_epoch(path[-1], X, y, alpha0 / (1 + decay * epoch), order))
    return np.array(path)


def has_converged(costs: Sequence[float], tol: float) -> bool:
    """Say whether the last two costs differ, up or down, by at most `tol` times the earlier one.

    costs: a list of numbers, none negative, the oldest first. False with fewer than two.
    """
    return len(costs) >= 2 and abs(costs[-1] - costs[-2]) <= tol * costs[-2]
