"""Lesson 04: derivatives with respect to a matrix, and the trace identities."""

from collections.abc import Callable

import numpy as np

from cs229lib.types import Array


def trace_of_product(A: Array, B: Array) -> float:
    """Return tr AB, the trace of the matrix product. A: (p, q), B: (q, p). Result: one number."""
    return np.sum(A * B.T)


def matrix_gradient(f: Callable[[Array], float], A: Array, eps: float = 1e-5) -> Array:
    """Estimate ∇_A f by central differences: entry (i, j) is (f(A + εE) − f(A − εE)) / (2ε).

    E is 1 at (i, j) and 0 elsewhere. f takes a matrix shaped like A and returns one number.
    A: (p, q), floats; leave it as it is. ε is `eps`. Result: (p, q).
    """
    slopes = np.zeros(A.shape)
    for entry in np.ndindex(A.shape):
        nudge = np.zeros(A.shape)
        nudge[entry] = eps
        slopes[entry] = (f(A + nudge) - f(A - nudge)) / (2 * eps)
    return slopes


def grad_trace_ab(A: Array, B: Array) -> Array:
    """Return ∇_A tr AB in closed form. A: (p, q), B: (q, p). Result: (p, q)."""
    return B.T


def grad_trace_aatc(A: Array, C: Array) -> Array:
    """Return ∇_A tr AAᵀC in closed form.

    A: (p, q), C: (p, p), not symmetric. Result: (p, q).
    """
    return C @ A + C.T @ A


def grad_trace_abatc(A: Array, B: Array, C: Array) -> Array:
    """Return ∇_A tr ABAᵀC in closed form.

    A: (p, q), B: (q, q), C: (p, p); neither B nor C is symmetric. Result: (p, q).
    """
    return C @ A @ B + C.T @ A @ B.T
