"""Least squares: the normal equations where they are accurate, and QR where they are not."""

import numpy as np
from scipy.linalg import solve_triangular

from cs229lib.models import design
from cs229lib.types import Array

# Solving with XᵀX loses about log₁₀(condition) of 16 digits.
REPAIRABLE = 1e9  # up to here, corrections from the residuals win them back


def least_squares(features: Array, y: Array) -> tuple[Array, list[int]]:
    """Return θ and the redundant features, whose entries in θ are 0."""
    shift, level = design.offsets(features), design.offsets(y)
    y = design.shifted(y, level)
    theta = _by_cholesky(features, shift, y)
    redundant: list[int] = []
    if theta is None:
        redundant, R = design.independent_qr(features, shift, y)
        theta = np.zeros(len(shift) + 1)
        theta[design.kept_entries(len(shift), redundant)] = solve_triangular(
            R[:-1, :-1], R[:-1, -1]
        )
    theta[0] += level
    return design.unshift(theta, shift), redundant


def _by_cholesky(features: Array, shift: Array, y: Array) -> Array | None:
    m, n = features.shape
    A, b, rough = design.normal_system(features, shift, y)
    factor = design.factor_if_sound(A, shift, REPAIRABLE)
    if factor is None:
        return None

    # Each correction shrinks the error by the factor that the first solve left. On small data one
    # costs next to nothing, so even the last digits are worth having.
    shrinkage = factor.condition * (1e-7 if rough else design.EPS)
    error, wanted = shrinkage, 1e-16 if m <= 1000 else 1e-11
    theta = factor.solve(b)
    while error > wanted:
        b = np.zeros(n + 1)
        for rows in design.blocks(m, n):
            block = design.shifted(features[rows], shift)
            b += design.transposed_times(block, y[rows] - design.times(block, theta))
        theta += factor.solve(b)
        error *= shrinkage
    return theta
