import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.preprocessing import PolynomialFeatures

from cs229lib import (
    add_intercept,
    best_constant,
    cost,
    polynomial_features,
    predict,
    r_squared,
    rmse,
)
from cs229lib.datasets import load_houses


@pytest.fixture(scope="module")
def houses():
    return load_houses("area", "bedrooms", "year_built")


def test_design_predictions_and_cost_match_statsmodels(houses):
    features, price = houses
    fit = sm.OLS(price, sm.add_constant(features)).fit()
    X = add_intercept(features)
    assert_array_equal(X, fit.model.exog)
    assert_allclose(predict(fit.params, X), fit.fittedvalues)
    assert cost(fit.params, X, price) == pytest.approx(fit.ssr / 2)


def test_cost_by_hand():
    X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    errors = np.array([3.0, -1.0, 2.0])
    assert cost(np.array([1.0, 2.0]), X, np.array([1.0, 3.0, 5.0]) - errors) == 7


def test_best_constant_is_what_a_search_finds(houses):
    _, price = houses
    search = minimize_scalar(lambda constant: np.sum((constant - price) ** 2))
    assert best_constant(price) == pytest.approx(search.x)


@pytest.mark.parametrize("degree", [0, 1, 2, 7])
def test_polynomial_features_match_scikit_learn(degree):
    x = np.array([-2.5, 0.0, 0.3, 4.0])
    expected = PolynomialFeatures(degree).fit_transform(x[:, None])
    assert_allclose(polynomial_features(x, degree), expected)


@pytest.mark.parametrize("slope", [0.0, 0.11, 0.5])
def test_scores_match_scikit_learn_for_good_and_bad_predictions(houses, slope):
    features, price = houses
    predicted = 13 + slope * features[:, 0]
    assert rmse(price, predicted) == pytest.approx(root_mean_squared_error(price, predicted))
    assert r_squared(price, predicted) == pytest.approx(r2_score(price, predicted))
