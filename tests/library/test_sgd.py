import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import SGDRegressor

from cs229lib import (
    add_intercept,
    gradient_descent,
    has_converged,
    minibatch_epoch,
    sgd_epoch,
    standardize,
    stochastic_gradient_descent,
)
from cs229lib.datasets import load_houses


@pytest.fixture(params=range(3))
def problem(request):
    rng = np.random.default_rng(request.param)
    X, y = add_intercept(rng.normal(size=(11, 3))), rng.normal(size=11)
    return rng.normal(size=4), X, y, np.array([rng.permutation(11) for _ in range(4)])


def scikit_learn_epoch(theta, X, y, alpha, order):
    model = SGDRegressor(
        penalty=None, fit_intercept=False, learning_rate="constant", eta0=alpha, shuffle=False
    )
    return model.set_params(max_iter=1, tol=None).fit(X[order], y[order], theta.copy()).coef_


def test_the_step_that_the_lesson_takes_by_hand():
    after = sgd_epoch(np.array([100.0, 20]), np.array([[1.0, 2]]), np.array([200.0]), 0.1, [0])
    assert after == pytest.approx([106, 32])


def test_an_epoch_matches_scikit_learn(problem):
    theta, X, y, (order, *_) = problem
    expected = scikit_learn_epoch(theta, X, y, 0.05, order)
    assert sgd_epoch(theta, X, y, 0.05, order) == pytest.approx(expected)


def test_a_decaying_path_matches_scikit_learn(problem):
    theta, X, y, orders = problem
    expected = [theta]
    for alpha, order in zip([0.06, 0.04, 0.03, 0.024], orders, strict=True):
        expected.append(scikit_learn_epoch(expected[-1], X, y, alpha, order))
    path = stochastic_gradient_descent(X, y, theta, 0.06, 0.5, orders)
    assert path == pytest.approx(np.array(expected))


@pytest.mark.parametrize("size", [1, 4, 11, 30])
def test_mini_batch_steps_follow_finite_differences(problem, size):
    theta, X, y, (order, *_) = problem
    expected = theta
    for rows in np.split(order, range(size, 11, size)):
        slope = approx_fprime(expected, lambda t, r=rows: np.mean((X[r] @ t - y[r]) ** 2) / 2)
        expected = expected - 0.1 * slope
    assert minibatch_epoch(theta, X, y, 0.1, order, size) == pytest.approx(expected, abs=1e-6)


def test_the_rates_compare_as_the_lesson_says(problem):
    theta, X, y, (order, *_) = problem
    summed = gradient_descent(X, y, theta, 1e-6, 1)[-1] - theta
    assert minibatch_epoch(theta, X, y, 11e-6, order, 11) - theta == pytest.approx(summed)
    assert sgd_epoch(theta, X, y, 1e-6, order) - theta == pytest.approx(summed, abs=1e-8)


def test_decay_reaches_the_least_squares_fit_of_the_houses():
    features, price = load_houses("area", "bedrooms", sample=True)
    X, rng = add_intercept(standardize(features)[0]), np.random.default_rng(0)
    orders = np.array([rng.permutation(50) for _ in range(200)])
    path = stochastic_gradient_descent(X, price, np.zeros(3), 0.1, 1.0, orders)
    assert path[-1] == pytest.approx(np.linalg.lstsq(X, price)[0], abs=0.1)


def test_convergence_matches_exact_fractions():
    for earlier in range(1, 17):
        for later in range(25):
            expected = abs(Fraction(later, earlier) - 1) <= Fraction(1, 4)
            assert has_converged([99.0, earlier, later], 0.25) == expected


@pytest.mark.parametrize(
    ("costs", "expected"),
    [([], False), ([1.0], False), ([0.0, 0.0], True), ([1.0, math.nan], False)],
)
def test_convergence_at_the_edges(costs, expected):
    assert has_converged(costs, 0.1) == expected
