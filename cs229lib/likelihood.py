"""Lesson 05: least squares as maximum likelihood."""

import numpy as np

from cs229lib.linear import cost, predict
from cs229lib.types import Array


def gaussian_pdf(z: Array, mu: float | Array, sigma: float) -> Array:
    """Return the density exp(−(z − μ)² / (2σ²)) / (√(2π) σ), elementwise.

    z: a number or an array; mu: a number or an array like z; sigma: the standard deviation.
    Result: shaped like z.
    """
    return np.exp(-((z - mu) ** 2) / (2 * sigma**2)) / (np.sqrt(2 * np.pi) * sigma)


def gaussian_log_likelihood(theta: Array, sigma: float, X: Array, y: Array) -> float:
    """Return ℓ = Σᵢ log p(yⁱ | xⁱ; θ) for Gaussian noise of standard deviation σ.

    Keep every constant, and use the natural log. ℓ must stay finite at thousands of examples,
    and where one example lies so far out that its density rounds to 0.
    theta: (n+1,), X: (m, n+1), y: (m,). Result: one number.
    """
    return -len(y) * np.log(np.sqrt(2 * np.pi) * sigma) - cost(theta, X, y) / sigma**2


def mle_sigma(theta: Array, X: Array, y: Array) -> float:
    """Return the σ (not σ²) that maximises the Gaussian log-likelihood for this θ.

    theta: (n+1,), not always the best fit; X: (m, n+1), y: (m,). Result: one number.
    """
    return np.sqrt(np.mean((y - predict(theta, X)) ** 2))


def laplace_log_likelihood(theta: Array, b: float, X: Array, y: Array) -> float:
    """Return ℓ = Σᵢ log p(εⁱ), where εⁱ = yⁱ − θᵀxⁱ and p(ε) = exp(−|ε| / b) / (2b).

    Keep every constant, and use the natural log. ℓ must stay finite at thousands of examples,
    and where one example lies so far out that its density rounds to 0.
    theta: (n+1,), X: (m, n+1), y: (m,). Result: one number.
    """
    return -len(y) * np.log(2 * b) - np.sum(np.abs(y - predict(theta, X))) / b


def simulate_targets(theta: Array, sigma: float, X: Array, rng: np.random.Generator) -> Array:
    """Return one draw of y from the model yⁱ = θᵀxⁱ + εⁱ.

    The εⁱ are independent Gaussians of mean 0 and standard deviation σ. Draw them from `rng`,
    and set no seed: each call gives new noise.
    theta: (n+1,), X: (m, n+1), rng: a NumPy Generator. Result: (m,).
    """
    return predict(theta, X) + rng.normal(0, sigma, size=len(X))
