import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial import KDTree
from sklearn.metrics import mean_squared_error
from sklearn.metrics.pairwise import rbf_kernel
from statsmodels.nonparametric.kernel_regression import KernelReg
from statsmodels.regression.linear_model import WLS

from cs229lib import (
    add_intercept,
    gaussian_weights,
    knn_bandwidth,
    lwr_predict,
    select_tau,
    weighted_cost,
    weighted_normal_equations,
)

# KernelReg announces a change to its random numbers, which a fixed bandwidth never draws.
pytestmark = pytest.mark.filterwarnings("ignore:After 0.17:FutureWarning")


@pytest.fixture(params=[1, 2, 3])
def problem(request):
    rng = np.random.default_rng(request.param)
    features = rng.uniform(-2, 2, size=(60, request.param))
    y = np.sin(2 * features[:, 0]) + rng.normal(0, 0.3, 60)
    return add_intercept(features), y, rng.uniform(0, 2, 60)


def statsmodels_predict(X, y, X_query, tau):
    n = X.shape[1] - 1
    return KernelReg(y, X[:, 1:], "c" * n, reg_type="ll", bw=[tau] * n).fit(X_query[:, 1:])[0]


def test_weights_match_scikit_learn(problem):
    X, _, _ = problem
    expected = rbf_kernel(X, X[:1], gamma=1 / (2 * 0.7**2)).ravel()
    assert gaussian_weights(X, X[0], 0.7) == pytest.approx(expected)


def test_the_weighted_fit_and_its_cost_match_statsmodels(problem):
    X, y, w = problem
    fit = WLS(y, X, weights=w).fit()
    assert weighted_normal_equations(X, y, w) == pytest.approx(fit.params)
    assert weighted_cost(fit.params, X, y, w) == pytest.approx(fit.ssr / 2)


def test_the_weighted_cost_is_level_at_the_weighted_fit(problem):
    theta = weighted_normal_equations(*problem)
    assert approx_fprime(theta, weighted_cost, 1e-8, *problem) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("tau", [0.6, 3.0])
def test_predictions_match_statsmodels(problem, tau):
    X, y, _ = problem
    arguments = X[:50], y[:50], X[50:], tau
    assert lwr_predict(*arguments) == pytest.approx(statsmodels_predict(*arguments))


def test_the_chosen_tau_is_the_best_by_statsmodels(problem):
    X, y, _ = problem
    taus = [2.0, 0.3, 5.0, 0.6, 1.0]
    errors = {
        tau: mean_squared_error(y[40:], statsmodels_predict(X[:40], y[:40], X[40:], tau))
        for tau in taus
    }
    assert select_tau(X[:40], y[:40], X[40:], y[40:], taus) == min(errors, key=errors.get)


def test_the_first_of_tied_taus_wins(problem):
    X, _, _ = problem
    assert select_tau(X[:40], np.zeros(40), X[40:], np.ones(20), [2.0, 1.0, 3.0]) == 2.0


@pytest.mark.parametrize("k", [1, 2, 3, 17, 61])
def test_the_bandwidth_matches_a_kd_tree(problem, k):
    X = np.vstack([problem[0], problem[0][:1]])
    for x in (X[0], X.mean(axis=0)):
        assert knn_bandwidth(X, x, k) == pytest.approx(KDTree(X).query(x, [k])[0][0])
