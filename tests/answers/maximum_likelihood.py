"""Model-written right answers for lesson 05."""

import math

import numpy as np
from scipy import stats

from cs229lib import cost, rmse


def gaussian_pdf__by_standardising(z, mu, sigma):
    u = (z - mu) / sigma
    return np.exp(-0.5 * u * u) / sigma / math.sqrt(math.tau)


def gaussian_pdf__by_variance(z, mu, sigma):
    variance = sigma**2
    return (2 * np.pi * variance) ** -0.5 * np.e ** (-np.square(np.asarray(z) - mu) / 2 / variance)


def gaussian_pdf__by_logs(z, mu, sigma):
    return np.exp(-((mu - z) ** 2) / (2 * sigma**2) - np.log(sigma) - np.log(2 * np.pi) / 2)


def gaussian_log_likelihood__by_variance(theta, sigma, X, y):
    r = y - X @ theta
    return -len(y) / 2 * np.log(2 * np.pi * sigma**2) - r @ r / (2 * sigma**2)


def gaussian_log_likelihood__by_loop(theta, sigma, X, y):
    total = 0.0
    for x, target in zip(X, y, strict=True):
        total += math.log(1 / (math.sqrt(2 * math.pi) * sigma))
        total -= (target - x @ theta) ** 2 / 2 / sigma**2
    return total


def gaussian_log_likelihood__by_terms(theta, sigma, X, y):
    u = (X.dot(theta) - y) / sigma
    return np.sum(-np.log(sigma) - 0.5 * np.log(2 * np.pi) - 0.5 * u**2)


def mle_sigma__by_cost(theta, X, y):
    return math.sqrt(2 * cost(theta, X, y) / X.shape[0])


def mle_sigma__by_rmse(theta, X, y):
    return rmse(y, X @ theta)


def mle_sigma__by_norm(theta, X, y):
    return np.linalg.norm(X @ theta - y) / len(y) ** 0.5


def laplace_log_likelihood__by_terms(theta, b, X, y):
    return (-abs(X @ theta - y) / b - np.log(2) - np.log(b)).sum()


def laplace_log_likelihood__by_norm(theta, b, X, y):
    return y.size * math.log(0.5 / b) - np.linalg.norm(y - X @ theta, 1) / b


def laplace_log_likelihood__by_loop(theta, b, X, y):
    return -sum(math.log(2 * b) + abs(y[i] - theta @ X[i]) / b for i in range(len(y)))


def simulate_targets__around_the_predictions(theta, sigma, X, rng):
    return rng.normal(X @ theta, sigma)


def simulate_targets__by_scaling(theta, sigma, X, rng):
    return X @ theta - sigma * rng.standard_normal(X.shape[0])


def simulate_targets__by_loop(theta, sigma, X, rng):
    return [x @ theta + rng.normal(scale=sigma) for x in X]


def simulate_targets__by_box_muller(theta, sigma, X, rng):
    u, v = rng.random((2, len(X)))
    return X @ theta + sigma * np.sqrt(-2 * np.log1p(-u)) * np.cos(2 * np.pi * v)


def simulate_targets__by_inverse_cdf(theta, sigma, X, rng):
    return stats.norm.ppf(rng.random(len(X)), X @ theta, sigma)


def simulate_targets__by_another_generator(theta, sigma, X, rng):
    return X @ theta + sigma * np.random.RandomState(rng.integers(2**32)).randn(len(X))
