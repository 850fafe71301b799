import math

import numpy as np

from cs229lib import gradient, minibatch_epoch, predict, sgd_epoch


def sgd_epoch__in_place_on_a_copy(theta, X, y, alpha, order):
    theta = theta.copy()
    for x, target in zip(X[order], y[order], strict=True):
        theta += alpha * (target - np.dot(theta, x)) * x
    return theta


def sgd_epoch__with_lists(theta, X, y, alpha, order):
    theta = list(theta)
    for k in range(len(y)):
        i = order[k]
        error = sum(t * x for t, x in zip(theta, X[i], strict=True)) - y[i]
        for j in range(len(theta)):
            theta[j] -= alpha * error * X[i, j]
    return theta


def sgd_epoch__by_gradient(theta, X, y, alpha, order):
    for i in order:
        print("row", i)
        theta = theta - alpha * gradient(theta, X[i : i + 1], y[i : i + 1])
    return theta


def sgd_epoch__as_affine_maps(theta, X, y, alpha, order):
    for i in order:
        theta = (np.eye(len(theta)) - alpha * np.outer(X[i], X[i])) @ theta + alpha * y[i] * X[i]
    return theta


def minibatch_epoch__by_split(theta, X, y, alpha, order, batch_size):
    for rows in np.split(order, range(batch_size, len(order), batch_size)):
        errors = predict(theta, X[rows]) - y[rows]
        theta = theta - alpha * (errors[:, None] * X[rows]).mean(axis=0)
    return theta


def minibatch_epoch__shuffling_first(theta, X, y, alpha, order, batch_size):
    X, y, theta = X[order], y[order], theta.copy()
    for b in range(math.ceil(len(y) / batch_size)):
        low, high = b * batch_size, min((b + 1) * batch_size, len(y))
        errors = X[low:high] @ theta - y[low:high]
        theta -= alpha / (high - low) * np.einsum("i,ij->j", errors, X[low:high])
    return theta


def minibatch_epoch__by_accumulating(theta, X, y, alpha, order, batch_size):
    pending = []
    for i in order:
        pending.append((theta @ X[i] - y[i]) * X[i])
        if len(pending) == batch_size or i == order[-1]:
            theta, pending = theta - alpha * sum(pending) / len(pending), []
    return tuple(theta)


def stochastic_gradient_descent__preallocated(X, y, theta0, alpha0, decay, orders):
    path = np.zeros((orders.shape[0] + 1, X.shape[1]))
    path[0] = theta0
    for e in range(len(orders)):
        path[e + 1] = sgd_epoch(path[e], X, y, alpha0 / (1 + e * decay), orders[e])
    return path


def stochastic_gradient_descent__by_nested_loops(X, y, theta0, alpha0, decay, orders):
    theta, path = theta0.copy(), [list(theta0)]
    for e, order in enumerate(orders):
        for i in order:
            theta += alpha0 * (y[i] - X[i] @ theta) * X[i] / (1 + decay * e)
        path.append(list(theta))
    return path


def stochastic_gradient_descent__by_batches_of_one(X, y, theta0, alpha0, decay, orders):
    path = theta0[None]
    for alpha, order in zip(alpha0 / (1 + decay * np.arange(len(orders))), orders, strict=True):
        path = np.vstack([path, minibatch_epoch(path[-1], X, y, alpha, order, 1)])
    return path


def has_converged__by_ratio(costs, tol):
    if len(costs) < 2:
        return False
    *_, earlier, later = costs
    return later == 0 if earlier == 0 else abs(later / earlier - 1) <= tol


def has_converged__by_interval(costs, tol):
    try:
        return int((1 - tol) * costs[-2] <= costs[-1] <= (1 + tol) * costs[-2])
    except IndexError:
        return 0


def has_converged__by_isclose(costs, tol):
    return len(costs) > 1 and np.isclose(costs[-1], costs[-2], rtol=tol, atol=0)


def has_converged__with_a_floor(costs, tol):
    changes = np.abs(np.diff(costs))
    return changes.size > 0 and changes[-1] / max(costs[-2], 1e-300) <= tol
