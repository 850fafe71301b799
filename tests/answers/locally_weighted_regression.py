import heapq
import math

import numpy as np

from cs229lib import (
    gaussian_pdf,
    gaussian_weights,
    lwr_predict,
    normal_equations,
    r_squared,
    weighted_normal_equations,
)


def gaussian_weights__by_loop(X, x, tau):
    return [math.exp(-0.5 * (math.dist(row, x) / tau) ** 2) for row in X]


def gaussian_weights__by_einsum(X, x, tau):
    gaps = X[:, 1:] - x[1:]
    return np.e ** (-np.einsum("ij,ij->i", gaps, gaps) / 2 / tau / tau)


def gaussian_weights__by_expanding(X, x, tau):
    return np.exp((2 * X @ x - (X * X).sum(axis=1) - x @ x) / (2 * tau**2))


def gaussian_weights__by_densities(X, x, tau):
    return np.prod(gaussian_pdf(X - x, 0, tau) / gaussian_pdf(0, 0, tau), axis=1)


def weighted_cost__by_loop(theta, X, y, w):
    total = 0
    for x, target, weight in zip(X, y, w, strict=True):
        total += weight * (target - theta.dot(x)) ** 2
    return float(total) / 2


def weighted_cost__by_diagonal(theta, X, y, w):
    errors = X @ theta - y
    return errors @ np.diag(w) @ errors / 2


def weighted_cost__by_norm(theta, X, y, w):
    return 0.5 * np.linalg.norm(np.sqrt(w) * (X @ theta - y)) ** 2


def weighted_normal_equations__by_inverse(X, y, w):
    W = np.diag(w)
    return np.linalg.inv(X.T @ W @ X) @ X.T @ W @ y


def weighted_normal_equations__by_lstsq(X, y, w):
    return np.linalg.lstsq(np.sqrt(w)[:, None] * X, np.sqrt(w) * y)[0]


def weighted_normal_equations__by_outer_products(X, y, w):
    A = sum(weight * np.outer(x, x) for x, weight in zip(X, w, strict=True))
    return list(np.linalg.pinv(A) @ np.einsum("i,i,ij->j", w, y, X))


def weighted_normal_equations__by_rescaling(X, y, w):
    root = np.diag(w**0.5)
    return normal_equations(root @ X, root @ y)


def lwr_predict__preallocated(X, y, X_query, tau):
    predictions = np.zeros(X_query.shape[0])
    for i in range(len(X_query)):
        w = gaussian_weights(X, X_query[i], tau)
        predictions[i] = weighted_normal_equations(X, y, w / w.sum()).dot(X_query[i])
    return predictions


def lwr_predict__by_inverse(X, y, X_query, tau):
    diagonals = [np.diag(gaussian_weights(X, x, tau)) for x in X_query]
    pairs = zip(X_query, diagonals, strict=True)
    return [x @ np.linalg.inv(X.T @ W @ X) @ X.T @ W @ y for x, W in pairs]


def lwr_predict__all_at_once_by_pinv(X, y, X_query, tau):
    W = np.exp(-((X_query[:, None] - X) ** 2).sum(axis=2) / (2 * tau**2))
    inverses = np.linalg.pinv(np.einsum("qm,mi,mj->qij", W, X, X))
    return np.einsum("qi,qij,qj->q", X_query, inverses, (W * y) @ X)


def lwr_predict__centred_by_lstsq(X, y, X_query, tau):
    def intercept(x):
        root = np.sqrt(gaussian_weights(X, x, tau))
        centred = np.column_stack([X[:, 0], (X - x)[:, 1:]])
        return np.linalg.lstsq(root[:, None] * centred, root * y)[0][0]

    return tuple(map(intercept, X_query))


def select_tau__by_best_so_far(X_train, y_train, X_val, y_val, taus):
    best, lowest = None, float("inf")
    for tau in taus:
        error = np.sum((lwr_predict(X_train, y_train, X_val, tau) - y_val) ** 2)
        print(tau, error)
        if error < lowest:
            best, lowest = tau, error
    return best


def select_tau__by_r_squared(X_train, y_train, X_val, y_val, taus):
    return max(taus, key=lambda t: r_squared(y_val, lwr_predict(X_train, y_train, X_val, t)))


def select_tau__by_each_solver(X_train, y_train, X_val, y_val, taus):
    def choice(predict):
        errors = {t: math.dist(y_val, predict(X_train, y_train, X_val, t)) for t in taus}
        return min(errors, key=errors.get)

    solvers = lwr_predict__by_inverse, lwr_predict__all_at_once_by_pinv
    (agreed,) = {choice(predict) for predict in (*solvers, lwr_predict__centred_by_lstsq)}
    return agreed


def knn_bandwidth__by_heap(X, x, k):
    return heapq.nsmallest(k, (math.dist(row, x) for row in X))[-1]


def knn_bandwidth__by_partition(X, x, k):
    return np.partition(np.linalg.norm(X - x, axis=1), k - 1)[k - 1]


def knn_bandwidth__by_counting(X, x, k):
    distances = np.sqrt(((X[:, 1:] - x[1:]) ** 2).sum(axis=1))
    return min(radius for radius in distances if (distances <= radius).sum() >= k)
