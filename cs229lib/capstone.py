"""Lesson 09: one good answer to each open-ended problem, from the course's own methods."""

import numpy as np

from cs229lib.descent import max_stable_learning_rate, standardize
from cs229lib.linear import add_intercept, predict
from cs229lib.logistic import gradient_ascent, predict_proba, sigmoid
from cs229lib.lwr import gaussian_weights
from cs229lib.normal import normal_equations
from cs229lib.types import Array


def price_houses(train_features: Array, train_y: Array, test_features: Array) -> Array:
    """Learn from the training houses, and return a price for each test house.

    Both tables have the 15 columns of `load_houses()`, unscaled. Prices are in $1000s. The test
    houses may be larger or smaller, on the whole, than the training houses. Judged by RMSE.
    train_features: (m, 15), train_y: (m,), test_features: (q, 15). Result: (q,).
    """
    Z, mean, std = standardize(train_features)
    theta = normal_equations(add_intercept(Z), np.log(train_y))
    log_prices = predict(theta, add_intercept((test_features - mean) / std))
    return np.exp(log_prices)


def diagnose_tumors(train_features: Array, train_y: Array, test_features: Array) -> Array:
    """Learn from the training tumours, and return P(malignant) for each test tumour.

    Both tables have the 30 columns of `load_tumors()`, unscaled. y is 1 if malignant, else 0.
    The training set is often separable. Judged by log-loss.
    train_features: (m, 30), train_y: (m,), test_features: (q, 30). Result: (q,).
    """
    Z, mean, std = standardize(train_features)
    X = add_intercept(Z)
    alpha = 2 * max_stable_learning_rate(X)  # ℓ curves at most a quarter as much as J
    theta = gradient_ascent(X, train_y, np.zeros(X.shape[1]), alpha, 150)[-1]  # stop early
    return predict_proba(theta, add_intercept((test_features - mean) / std))


def local_logistic(train_features: Array, train_y: Array, test_features: Array) -> Array:
    """Return P(y = 1) for each test point, by locally weighted logistic regression.

    The points come from `curved_classes`: both features lie between −2 and 2, and y is 0 or 1.
    The bandwidth, the penalty and the solver are yours to choose. Judged by log-loss.
    train_features: (m, 2), train_y: (m,), test_features: (q, 2). Result: (q,).
    """
    tau, penalty = 0.4, 0.03
    X, queries = add_intercept(train_features), add_intercept(test_features)
    W = np.array([gaussian_weights(X, x, tau) for x in queries])  # (q, m): a row for each query
    outer_products = (X[:, :, None] * X[:, None, :]).reshape(len(X), 9)
    thetas = np.zeros((len(queries), 3))
    for _ in range(6):  # Newton's method, for every query at once
        H = sigmoid(thetas @ X.T)
        gradients = (W * (train_y - H)) @ X - penalty * thetas
        hessians = -((W * H * (1 - H)) @ outer_products).reshape(-1, 3, 3) - penalty * np.eye(3)
        thetas = thetas - np.linalg.solve(hessians, gradients[:, :, None])[:, :, 0]
    return sigmoid(np.sum(thetas * queries, axis=1))
