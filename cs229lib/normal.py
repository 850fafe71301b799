"""Lesson 04: the normal equations, one line of the derivation at a time."""

import numpy as np

from cs229lib.types import Array


def cost_matrix_form(theta: Array, X: Array, y: Array) -> float:
    """Line 1: return J(θ), written with one product of two vectors and no sum over examples.

    theta: (n+1,), X: (m, n+1), y: (m,). Result: one number.
    """
    errors = X @ theta - y
    return 0.5 * errors @ errors


def cost_terms(theta: Array, X: Array, y: Array) -> tuple[float, float, float]:
    """Line 2: return J(θ) multiplied out, as its (quadratic, linear, constant) terms in θ.

    Each is one number that carries its own sign and factor, so the three add up to J(θ).
    theta: (n+1,), X: (m, n+1), y: (m,).
    """
    return 0.5 * (theta @ X.T @ X @ theta), -(y @ X @ theta), 0.5 * (y @ y)


def cost_term_gradients(theta: Array, X: Array, y: Array) -> tuple[Array, Array]:
    """Line 3: return the gradients in θ of the (quadratic, linear) terms of J(θ).

    The terms are those of line 2, signs and factors included, so the two add up to ∇J(θ).
    theta: (n+1,), X: (m, n+1), y: (m,). Result: two arrays, each (n+1,).
    """
    return X.T @ X @ theta, -X.T @ y


def normal_system(X: Array, y: Array) -> tuple[Array, Array]:
    """Line 4: return (A, b) such that ∇J(θ) = Aθ − b for every θ.

    X: (m, n+1), y: (m,). A: (n+1, n+1), b: (n+1,).
    """
    return X.T @ X, X.T @ y


def normal_equations(X: Array, y: Array) -> Array:
    """Return the θ that minimises J: the one at which ∇J(θ) = 0.

    X: (m, n+1), with independent columns; y: (m,). Result: (n+1,).
    """
    A, b = normal_system(X, y)
    return np.linalg.solve(A, b)


def min_norm_solution(X: Array, y: Array) -> Array:
    """Return the shortest of all the θ that minimise J: the one with the least θᵀθ, θ₀ included.

    X: (m, n+1), perhaps with dependent columns, or with fewer rows than columns; y: (m,).
    Result: (n+1,).
    """
    return np.linalg.lstsq(X, y, rcond=None)[0]


def redundant_columns(X: Array) -> list[int]:
    """Return the ascending indices of the columns that add nothing to the columns before them.

    Column j is redundant when columns 0 … j have the same `np.linalg.matrix_rank` as columns
    0 … j−1. Before column 0 the rank is 0, so a column of zeros is redundant even there.
    X: (m, k), any matrix, tall or wide. Result: a list of ints, perhaps empty.
    """
    columns = range(X.shape[1])
    ranks = [0] + [np.linalg.matrix_rank(X[:, : j + 1]) for j in columns]
    return [j for j in columns if ranks[j + 1] == ranks[j]]
