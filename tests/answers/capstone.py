"""Careful answers to the capstone, each by a different use of the course's methods."""

import numpy as np

from cs229lib import (
    add_intercept,
    gaussian_weights,
    gradient_ascent,
    gradient_descent,
    logistic_gradient,
    logistic_hessian,
    max_stable_learning_rate,
    min_norm_solution,
    newton_logistic,
    normal_equations,
    predict_proba,
    sigmoid,
    standardize,
    weighted_normal_equations,
)


def designs(train, test):
    Z, mean, std = standardize(train)
    return add_intercept(Z), add_intercept((test - mean) / std)


def penalised_newton(X, y, w, penalty, n_iters=8):
    theta = np.zeros(X.shape[1])
    for _ in range(n_iters):
        h = sigmoid(X @ theta)
        curvature = (X.T * (w * h * (1 - h))) @ X + penalty * np.eye(len(theta))
        theta += np.linalg.solve(curvature, X.T @ (w * (y - h)) - penalty * theta)
    return theta


def price_houses__plain_least_squares(train, y, test):
    return add_intercept(test) @ normal_equations(add_intercept(train), y)


def price_houses__by_gradient_descent(train, y, test):
    X, Q = designs(train, test)
    return list(Q @ gradient_descent(X, y, np.zeros(16), max_stable_learning_rate(X) / 2, 300)[-1])


def price_houses__with_squares(train, y, test):
    X, Q = (np.hstack([A, A[:, 1:] ** 2]) for A in designs(train, test))
    return Q @ min_norm_solution(X, y)


def price_houses__log_on_log_of_six_columns(train, y, test):
    X, Q = (add_intercept(np.c_[np.log(A[:, [0, 5]]), A[:, [3, 4, 6, 7]]]) for A in (train, test))
    return np.exp(Q @ np.linalg.lstsq(X, np.log(y))[0])


def price_houses__locally_weighted(train, y, test):
    X, Q = designs(train[:, [0, 1, 3, 4, 5, 6, 7, 8]], test[:, [0, 1, 3, 4, 5, 6, 7, 8]])
    return [x @ weighted_normal_equations(X, y, gaussian_weights(X, x, 3.0)) for x in Q]


def diagnose_tumors__newton_on_three_columns(train, y, test):
    X, Q = designs(train[:, [20, 21, 27]], test[:, [20, 21, 27]])
    return predict_proba(newton_logistic(X, y, np.zeros(4), 7)[-1], Q)


def diagnose_tumors__penalised(train, y, test):
    X, Q = designs(train, test)
    return 1 / (1 + np.exp(-Q @ penalised_newton(X, y, 1, penalty=1.0)))


def diagnose_tumors__longer_ascent(train, y, test):
    X, Q = designs(train, test)
    return predict_proba(gradient_ascent(X, y, np.zeros(31), 0.001, 1000)[-1], Q)


def diagnose_tumors__four_newton_steps(train, y, test):
    X, Q = designs(train, test)
    theta = np.zeros(31)
    for _ in range(4):
        theta -= np.linalg.inv(logistic_hessian(theta, X)) @ logistic_gradient(theta, X, y)
    return np.clip(predict_proba(theta, Q), 0.001, 0.999).tolist()


def one_fit_a_query(X, y, Q, tau, penalty):
    thetas = [penalised_newton(X, y, gaussian_weights(X, x, tau), penalty) for x in Q]
    return sigmoid(np.sum(thetas * Q, axis=1))


def local_logistic__narrow(train, y, test):
    return one_fit_a_query(add_intercept(train), y, add_intercept(test), tau=0.3, penalty=0.1)


def local_logistic__wide_and_barely_penalised(train, y, test):
    return one_fit_a_query(add_intercept(train), y, add_intercept(test), tau=0.6, penalty=1e-4)


def local_logistic__standardized(train, y, test):
    X, Q = designs(train, test)
    return one_fit_a_query(X, y, Q, tau=0.45, penalty=0.01)


def local_logistic__centred_ascent(train, y, test):
    probabilities = []
    for x in test:
        X = add_intercept(train - x)
        w = np.exp(-np.sum((train - x) ** 2, axis=1) / (2 * 0.35**2))
        theta = np.zeros(3)
        for _ in range(30):
            theta += 4 * X.T @ (w * (y - 1 / (1 + np.exp(-X @ theta)))) / w.sum()
        probabilities.append(1 / (1 + np.exp(-theta[0])))
    return probabilities
