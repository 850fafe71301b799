import math
import statistics

import numpy as np

from cs229lib import add_intercept, best_constant, predict, rmse, sum_of_squares


def add_intercept__by_hstack(features):
    return np.hstack((np.ones((features.shape[0], 1)), features))


def add_intercept__by_insert(features):
    return np.insert(features, 0, 1, axis=1)


def add_intercept__by_lists(features):
    return [[1, *row] for row in features]


def add_intercept__by_filling(features):
    m, n = features.shape
    X = np.ones((m, n + 1))
    X[:, 1:] = features
    return X


def predict__by_loop(theta, X):
    return [sum(t * x for t, x in zip(theta, row, strict=True)) for row in X]


def predict__by_transpose(theta, X):
    return theta.T @ X.T


def predict__with_the_intercept_apart(theta, X):
    return theta[0] + (X[:, 1:] * theta[1:]).sum(axis=1)


def cost__by_loop(theta, X, y):
    total = 0
    for i in range(len(y)):
        total += (np.dot(theta, X[i]) - y[i]) ** 2
    print("total", total)
    return total / 2


def cost__by_norm(theta, X, y):
    return np.linalg.norm(y - X.dot(theta)) ** 2 / 2


def cost__by_earlier_exercises(theta, X, y):
    return sum_of_squares(predict(theta, X) - y) / 2


def best_constant__by_mean(y):
    return y.mean()


def best_constant__by_statistics(y):
    return statistics.fmean(y)


def best_constant__as_a_slope_through_the_origin(y):
    ones = np.ones_like(y)
    return (ones @ y) / (ones @ ones)


def rmse__by_loop(y_true, y_pred):
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(y_true, y_pred, strict=True)) / len(y_true))


def rmse__by_norm(y_true, y_pred):
    return np.linalg.norm(y_pred - y_true) / len(y_true) ** 0.5


def rmse__by_distance(y_true, y_pred):
    return math.dist(y_true, y_pred) / math.sqrt(y_true.size)


def r_squared__by_variance(y_true, y_pred):
    return 1 - rmse(y_true, y_pred) ** 2 / np.var(y_true)


def r_squared__by_earlier_exercises(y_true, y_pred):
    total = sum_of_squares(y_true - best_constant(y_true))
    return (total - sum_of_squares(y_true - y_pred)) / total


def r_squared__by_loop(y_true, y_pred):
    mean, top, bottom = sum(y_true) / len(y_true), 0, 0
    for y, h in zip(y_true, y_pred, strict=True):
        top += (y - h) ** 2
        bottom += (y - mean) ** 2
    return float(1 - top / bottom)


def polynomial_features__by_vander(x, degree):
    return np.vander(x, degree + 1, increasing=True)


def polynomial_features__by_broadcasting(x, degree):
    return add_intercept(x.reshape(-1, 1) ** np.arange(1, degree + 1))


def polynomial_features__by_lists(x, degree):
    return [[math.pow(value, k) for k in range(degree + 1)] for value in x]


def polynomial_features__by_running_product(x, degree):
    X = np.ones((len(x), degree + 1))
    for k in range(1, degree + 1):
        X[:, k] = X[:, k - 1] * x
    return X
