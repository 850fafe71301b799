from decimal import Decimal, localcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import expit
from scipy.stats import bernoulli, logistic
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import Logit

import cs229lib as lib
from cs229lib.datasets import load_orings, load_tumors

pytestmark = pytest.mark.filterwarnings("error", "ignore:'C' was deprecated")


@pytest.fixture(params=range(4))
def problem(request):
    rng = np.random.default_rng(request.param)
    X = lib.add_intercept(rng.normal(size=(60, request.param + 1)))
    theta = rng.normal(size=X.shape[1])
    return theta, X, rng.binomial(1, expit(X @ theta)).astype(float)


def test_sigmoid_and_its_slope_are_the_logistic_distribution():
    z = np.concatenate([np.linspace(-40, 40, 160), [-1000, -700, 700, 1000]]).reshape(2, -1)
    assert_allclose(lib.sigmoid(z), expit(z), rtol=1e-12)
    assert_allclose(lib.sigmoid_derivative(z), logistic.pdf(z), atol=1e-15)
    assert lib.sigmoid(0.0) == 0.5


def test_sigmoid_derivative_against_finite_differences():
    z = np.linspace(-8, 8, 33)
    assert_allclose(lib.sigmoid_derivative(z), (expit(z + 1e-5) - expit(z - 1e-5)) / 2e-5, 1e-6)


def test_probabilities_likelihood_and_gradient_match_statsmodels(problem):
    theta, X, y = problem
    model = Logit(y, X)
    assert_allclose(lib.predict_proba(theta, X), model.predict(theta))
    assert_allclose(lib.logistic_log_likelihood(theta, X, y), model.loglike(theta))
    assert_allclose(lib.logistic_gradient(theta, X, y), model.score(theta))


def test_gradient_against_finite_differences(problem):
    theta, X, y = problem
    estimate = approx_fprime(theta, lambda t: bernoulli.logpmf(y, expit(X @ t)).sum())
    assert_allclose(lib.logistic_gradient(theta, X, y), estimate, atol=1e-5)


@pytest.mark.parametrize("z", [-1000, -40, 40, 1000])
@pytest.mark.parametrize("label", [0, 1])
def test_likelihood_where_h_rounds(z, label):
    with localcontext(prec=500):
        h = 1 / (1 + Decimal(-z).exp())
        exact = float((h if label else 1 - h).ln())
    got = lib.logistic_log_likelihood(np.array([z]), np.ones((1, 1)), np.array([label]))
    assert got == pytest.approx(exact, rel=1e-14, abs=1e-15)


def test_ascent_climbs_to_scikit_learns_model(problem):
    start, X, y = problem
    path = lib.gradient_ascent(X, y, start, 0.04, 1000)
    model = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-12).fit(X, y)
    assert path.shape == (1001, len(start))
    assert_array_equal(path[0], start)
    assert_allclose(path[1], start + 0.04 * Logit(y, X).score(start))
    assert_allclose(path[-1], model.coef_[0], atol=1e-5)
    assert_array_equal(lib.classify(path[-1], X), model.predict(X))
    assert_array_equal(lib.classify(path[-1], X, 0.2), model.predict_proba(X)[:, 1] >= 0.2)


def test_a_tie_is_classified_as_one():
    assert lib.classify(np.zeros(2), np.ones((1, 2))).tolist() == [1]


def test_the_probability_on_the_boundary_is_a_half():
    theta, x1 = np.array([0.7, -1.3, 2.1]), np.linspace(-5, 5, 7)
    assert_allclose(expit(0.7 - 1.3 * x1 + 2.1 * lib.decision_boundary(theta, x1)), 0.5)


def admissions(request):
    table = np.loadtxt(request.getfixturevalue("reference_data") / "admissions.csv", delimiter=",")
    return table[:, :2], table[:, 2]


KNOWN_FITS = pytest.mark.parametrize(
    ("load", "known"),
    [
        (admissions, [-25.1613, 0.206232, 0.201472]),
        (lambda _: load_tumors("mean_radius", "mean_texture"), [-19.8494, 1.05710, 0.218141]),
        (lambda _: load_orings(), [15.0429, -0.232163]),
    ],
    ids=["admissions", "tumours", "O-rings"],
)


@KNOWN_FITS
def test_ascent_reproduces_known_fits(load, known, request):
    features, y = load(request)
    Z, mean, std = lib.standardize(features)
    path = lib.gradient_ascent(lib.add_intercept(Z), y, np.zeros(len(known)), 4 / len(y), 2000)
    assert_allclose(lib.unscale_theta(path[-1], mean, std), known, rtol=5e-6)


@KNOWN_FITS
def test_newton_reproduces_known_fits_from_raw_features(load, known, request):
    features, y = load(request)
    path = lib.newton_logistic(lib.add_intercept(features), y, np.zeros(len(known)), 8)
    assert_allclose(path[-1], known, rtol=5e-6)
