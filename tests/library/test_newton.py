from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, brentq, linprog
from statsmodels.discrete.discrete_model import Logit

import cs229lib as lib
from cs229lib.datasets import load_orings, load_tumors


@pytest.fixture(scope="module")
def tumors():
    features, y = load_tumors("mean_radius", "mean_texture", "mean_symmetry")
    return lib.add_intercept(lib.standardize(features)[0]), y


def test_the_steps_to_root_two_are_the_known_fractions():
    path = lib.newton_root(lambda x: x * x - 2, lambda x: 2 * x, Fraction(1), 4)
    assert list(map(str, path)) == ["1", "3/2", "17/12", "577/408", "665857/470832"]


def test_a_root_matches_brents_method():
    path = lib.newton_root(lambda x: np.cos(x) - x, lambda x: -np.sin(x) - 1, 1.5, 6)
    assert path[-1] == pytest.approx(brentq(lambda x: np.cos(x) - x, 0, 1), abs=1e-11)


@pytest.mark.parametrize("seed", range(3))
def test_hessian_against_statsmodels_and_finite_differences(tumors, seed):
    X, y = tumors
    theta, model = np.random.default_rng(seed).normal(size=4), Logit(y, X)
    H = lib.logistic_hessian(theta, X)
    assert_allclose(H, model.hessian(theta))
    assert_allclose(H, approx_fprime(theta, model.score), atol=1e-4)
    assert np.linalg.eigvalsh(H).max() < 0


@pytest.mark.filterwarnings("ignore:Maximum Likelihood optimization failed")
def test_each_step_is_that_of_statsmodels(tumors):
    X, y = tumors
    start = np.array([0.1, 0.2, -0.1, 0.3])
    path = lib.newton_logistic(X, y, start, 4)
    theirs = [Logit(y, X).fit(start, maxiter=k, disp=0).params for k in range(1, 5)]
    assert_allclose(path, [start, *theirs], rtol=1e-6)
    assert_array_equal(lib.newton_step(start, X, y), path[1])


@pytest.mark.parametrize("power", [1, 1.618, 2, 3])
def test_the_order_of_an_exact_law(power):
    errors = [0.9, 0.5]
    for _ in range(2):
        errors.append(0.3 * errors[-1] ** power)
    assert lib.convergence_order(np.array(errors)) == pytest.approx(power)


@pytest.mark.filterwarnings("ignore::RuntimeWarning:statsmodels")
def test_backtracking_rescues_a_start_from_which_full_steps_diverge():
    temperature, y = load_orings()
    X, theta = lib.add_intercept(temperature), np.array([0, 0.05])
    ell = Logit(y, X).loglike
    assert ell(lib.newton_step(theta, X, y)) < ell(theta)
    for _ in range(6):
        direction = lib.newton_step(theta, X, y) - theta
        trials = (theta + direction / 2**k for k in range(50))
        expected = next(trial for trial in trials if ell(trial) >= ell(theta))
        theta = lib.backtracking_step(theta, direction, X, y)
        assert_allclose(theta, expected)
    assert_allclose(theta, [15.0429, -0.232163], rtol=5e-6)


def test_all_thirty_tumour_features_are_separable():
    features, y = load_tumors()
    X = lib.add_intercept(lib.standardize(features)[0])
    margins = (2 * y - 1)[:, None] * X
    assert linprog(np.zeros(31), -margins, -np.ones(len(y)), bounds=(None, None)).success
    path = lib.newton_logistic(X, y, np.zeros(31), 20)
    assert_array_equal(lib.classify(path[-1], X), y)
    assert (np.diff(np.linalg.norm(path, axis=1)) > 0).all()
