import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import svdvals
from scipy.optimize import approx_fprime, rosen, rosen_der
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from cs229lib import (
    add_intercept,
    best_learning_rate,
    cost,
    gradient,
    gradient_descent,
    max_stable_learning_rate,
    numerical_gradient,
    standardize,
    unscale_theta,
)
from cs229lib.datasets import load_houses


@pytest.fixture(params=range(3))
def problem(request):
    rng, n = np.random.default_rng(request.param), request.param + 1
    return rng.normal(size=n + 1), add_intercept(rng.normal(1, 2, (12, n))), rng.normal(size=12)


def exact_path(X, y, theta0, alpha, n_iters):
    """Each step multiplies the distance from the minimum by I − αXᵀX."""
    best, shrink = np.linalg.lstsq(X, y)[0], np.eye(len(theta0)) - alpha * X.T @ X
    return [best + np.linalg.matrix_power(shrink, t) @ (theta0 - best) for t in range(n_iters + 1)]


def fit_by_descent(features, y):
    Z, mean, std = standardize(features)
    X = add_intercept(Z)
    alpha = best_learning_rate(X, y, [1e-5 * 2**k for k in range(16)], 10)
    return unscale_theta(gradient_descent(X, y, np.zeros(X.shape[1]), alpha, 200)[-1], mean, std)


def test_gradient_matches_finite_differences(problem):
    theta, X, y = problem
    assert_allclose(gradient(theta, X, y), approx_fprime(theta, cost, 1e-7, X, y), atol=1e-4)


def test_numerical_gradient_matches_a_known_derivative():
    point = np.array([-1.2, 0.7, 2.0, 0.1])
    assert_allclose(numerical_gradient(rosen, point), rosen_der(point), rtol=1e-8)


def test_numerical_gradient_is_central():
    assert numerical_gradient(lambda t: t[0] ** 3, np.ones(1), 0.1) == pytest.approx([3.01])


@pytest.mark.parametrize("n_iters", [0, 1, 15])
def test_the_path_matches_its_closed_form(problem, n_iters):
    theta, X, y = problem
    path = gradient_descent(X, y, theta, 0.004, n_iters)
    assert_allclose(path, exact_path(X, y, theta, 0.004, n_iters), strict=True)


def test_the_limit_separates_convergence_from_divergence(problem):
    theta, X, y = problem
    limit = max_stable_learning_rate(X)
    assert limit == pytest.approx(2 / svdvals(X)[0] ** 2)
    below, above = (gradient_descent(X, y, theta, s * limit, 1500)[-1] for s in (0.99, 1.01))
    assert_allclose(below, np.linalg.lstsq(X, y)[0], atol=1e-6)
    assert cost(above, X, y) > 1e10


def test_standardize_matches_scikit_learn_with_a_constant_column():
    features = np.insert(load_houses("area", "bedrooms")[0], 1, 0.1, axis=1)
    scaler = StandardScaler().fit(features)
    Z, mean, std = standardize(features)
    assert_allclose(Z, scaler.transform(features), atol=1e-10)
    assert_allclose([mean, std], [scaler.mean_, scaler.scale_])


def test_unscale_theta_matches_a_fit_on_the_raw_features():
    features, price = load_houses("area", "bedrooms", "year_built")
    Z, mean, std = standardize(features)
    scaled, raw = (LinearRegression().fit(columns, price) for columns in (Z, features))
    unscaled = unscale_theta(np.append(scaled.intercept_, scaled.coef_), mean, std)
    assert_allclose(unscaled, np.append(raw.intercept_, raw.coef_))


@pytest.mark.filterwarnings("error")
def test_the_best_rate_wins_quietly_beside_runs_that_overflow(problem):
    _, X, y = problem
    rates = [0.002, 0.0001, 0.006, 0.0005]
    ends = {rate: exact_path(X, y, np.zeros(X.shape[1]), rate, 20)[-1] for rate in rates}
    winner = min(rates, key=lambda rate: np.linalg.norm(X @ ends[rate] - y))
    assert best_learning_rate(X, y, [1e100, *rates, 1e9], 20) == winner


def test_the_first_of_tied_rates_wins(problem):
    _, X, y = problem
    assert best_learning_rate(X, y, [0.002, 0.001, 0.003], 0) == 0.002


def test_descent_reproduces_the_ames_coefficients():
    theta = fit_by_descent(*load_houses("area", "bedrooms"))
    assert_allclose(theta, [59.4962, 0.136361, -29.1491], rtol=1e-5)


@pytest.mark.parametrize(
    ("n", "printed"), [(1, ["71.27", "0.1345"]), (2, ["89.60", "0.1392", "-8.738"])]
)
def test_descent_reproduces_the_lecture_notes_on_portland(reference_data, n, printed):
    table = np.loadtxt(reference_data / "portland.csv", delimiter=",")
    theta = fit_by_descent(table[:, :n], table[:, 2] / 1000)
    assert [f"{value:#.4g}" for value in theta] == printed
