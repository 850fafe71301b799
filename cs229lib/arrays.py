"""Lesson 00: thinking in arrays."""

import numpy as np

from cs229lib.types import Array


def sum_of_squares(z: Array) -> float:
    """Return zᵀz = Σᵢ zᵢ², one number, for z of shape (n,)."""
    return float(z @ z)


def center_columns(A: Array) -> Array:
    """Return a new array: A with each column's mean subtracted from that column.

    A: (m, n). Result: (m, n), in which every column has mean 0.
    """
    return A - np.mean(A, axis=0)


def squared_distances(A: Array, a: Array) -> Array:
    """Return ‖row − a‖² for each row of A.

    A: (m, n), a: (n,). Result: (m,).
    """
    return np.sum((A - a) ** 2, axis=1)
