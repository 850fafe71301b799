"""Model-written right answers for lesson 07."""

import math

import numpy as np
from scipy.special import expit, log_expit

from cs229lib import logistic_gradient, predict, predict_proba, sigmoid


def plain(z):
    return 1 / (1 + np.exp(-z))


def sigmoid__plain(z):
    return plain(z)


def sigmoid__by_tanh(z):
    return (1 + np.tanh(z / 2)) / 2


def sigmoid__by_sign(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


def sigmoid__clipping_z(z):
    return plain(np.clip(z, -500, 500))


def sigmoid__one_at_a_time(z):
    def one(v):
        return 1 / (1 + math.exp(-v)) if v >= 0 else math.exp(v) / (1 + math.exp(v))

    return np.vectorize(one)(z)


def sigmoid_derivative__inline(z):
    return plain(z) - plain(z) ** 2


def sigmoid_derivative__by_symmetry(z):
    return sigmoid(z) * sigmoid(-z)


def sigmoid_derivative__by_cosh(z):
    return 1 / (2 + 2 * np.cosh(z))


def sigmoid_derivative__by_absolute_value(z):
    small = np.exp(-np.abs(z))
    return small / (1 + small) ** 2


def predict_proba__from_predict(theta, X):
    return sigmoid(predict(theta, X))


def predict_proba__by_loop(theta, X):
    return [1 / (1 + math.exp(-sum(t * x for t, x in zip(theta, row, strict=True)))) for row in X]


def predict_proba__by_odds(theta, X):
    odds = np.exp(np.einsum("ij,j->i", X, theta))
    return odds / (1 + odds)


def logistic_log_likelihood__two_terms(theta, X, y):
    z = X @ theta
    return -y @ np.logaddexp(0, -z) - (1 - y) @ np.logaddexp(0, z)


def logistic_log_likelihood__by_margins(theta, X, y):
    return float(log_expit((2 * y - 1) * (X @ theta)).sum())


def logistic_log_likelihood__by_loop(theta, X, y):
    total = 0
    for row, label in zip(X, y, strict=True):
        z = np.dot(row, theta)
        total += label * z - max(z, 0) - math.log(1 + math.exp(-abs(z)))
    return total


def logistic_gradient__inline(theta, X, y):
    return (y - plain(X @ theta)) @ X


def logistic_gradient__unsimplified(theta, X, y):
    h = predict_proba(theta, X)
    return X.T @ ((y / h - (1 - y) / (1 - h)) * h * (1 - h))


def logistic_gradient__by_loop(theta, X, y):
    rows = range(len(y))
    return [sum((y[i] - expit(X[i] @ theta)) * X[i, j] for i in rows) for j in range(len(theta))]


def gradient_ascent__preallocated(X, y, theta0, alpha, n_iters):
    path = np.empty((n_iters + 1, len(theta0)))
    path[0] = theta0
    for k in range(n_iters):
        path[k + 1] = path[k] + alpha * logistic_gradient(path[k], X, y)
    return path


def gradient_ascent__descending_the_loss(X, y, theta0, alpha, n_iters):
    theta, path = theta0.copy(), [theta0.tolist()]
    for _ in range(n_iters):
        theta -= alpha * X.T @ (plain(X @ theta) - y)
        path.append(theta.tolist())
    return path


def gradient_ascent__by_recursion(X, y, theta0, alpha, n_iters):
    if n_iters == 0:
        return theta0[None]
    after = theta0 + alpha * logistic_gradient(theta0, X, y)
    return np.vstack([theta0, gradient_ascent__by_recursion(X, y, after, alpha, n_iters - 1)])


def classify__booleans(theta, X, threshold=0.5):
    return plain(X @ theta) >= threshold


def classify__by_log_odds(theta, X, threshold=0.5):
    return np.where(X @ theta < math.log(threshold / (1 - threshold)), 0.0, 1.0)


def classify__by_loop(theta, X, threshold=0.5):
    return [1 if p >= threshold else 0 for p in predict_proba(theta, X)]


def decision_boundary__slope_and_intercept(theta, x1):
    return -theta[1] / theta[2] * x1 - theta[0] / theta[2]


def decision_boundary__unpacked(theta, x1):
    a, b, c = theta
    return (0 - a - b * np.asarray(x1)) / c


def decision_boundary__by_polyval(theta, x1):
    return np.polyval(theta[1::-1], x1) / -theta[-1]
