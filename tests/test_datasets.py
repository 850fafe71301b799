import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer

from cs229lib.datasets import (
    feature_names,
    load_co2,
    load_engel,
    load_houses,
    load_longley,
    load_orings,
    load_tumors,
)

SHAPES = [
    (load_houses, (2930, 15)),
    (load_tumors, (569, 30)),
    (load_orings, (23, 1)),
    (load_co2, (2225, 1)),
    (load_engel, (235, 1)),
    (load_longley, (16, 6)),
]


def fit(model, features, y):
    return model(y, sm.add_constant(features)).fit().params


@pytest.mark.parametrize(("load", "shape"), SHAPES)
def test_a_loader_gives_finite_floats_that_are_the_callers_own(load, shape):
    features, y = load()
    assert (features.shape, y.shape) == (shape, shape[:1])
    assert len(feature_names(load.__name__.removeprefix("load_"))) == shape[1]
    features[:] = y[:] = np.nan
    assert all(array.dtype == float and np.isfinite(array).all() for array in load())


@pytest.mark.parametrize(
    ("model", "load", "names", "published"),
    [
        (sm.OLS, load_houses, ["area"], [13.2896, 0.111694]),
        (sm.OLS, load_houses, ["area", "bedrooms"], [59.4962, 0.136361, -29.1491]),
        (sm.OLS, load_engel, [], [147.475, 0.485178]),
        (sm.Logit, load_tumors, ["mean_radius", "mean_texture"], [-19.8494, 1.05710, 0.218141]),
        (sm.Logit, load_orings, [], [15.0429, -0.232163]),
    ],
)
def test_statsmodels_finds_the_known_coefficients(model, load, names, published):
    assert_allclose(fit(model, *load(*names)), published, rtol=1e-5)


def test_the_sample_is_real_houses_with_a_negative_bedroom_coefficient():
    sample, everything = (np.column_stack(load_houses(sample=small)) for small in (True, False))
    assert len(sample) == 50
    assert set(map(tuple, sample)) <= set(map(tuple, everything))
    assert fit(sm.OLS, *load_houses("bedrooms", sample=True))[1] > 0
    assert fit(sm.OLS, *load_houses("area", "bedrooms", sample=True))[2] < -20


def test_tumors_match_scikit_learn_with_malignant_as_one():
    source = load_breast_cancer()
    features, malignant = load_tumors()
    assert_allclose(features, source.data)
    assert_array_equal(malignant, source.target_names[source.target] == "malignant")


def test_longley_and_co2_match_statsmodels():
    longley = sm.datasets.longley.load_pandas()
    assert_allclose(np.column_stack(load_longley()), np.column_stack([longley.exog, longley.endog]))
    weekly = sm.datasets.co2.load_pandas().data.dropna()
    year, co2 = load_co2()
    assert_allclose(co2, weekly.co2)
    assert_array_equal(np.floor(year[:, 0]), weekly.index.year)
    assert (np.diff(year[:, 0]) > 0).all()


def test_features_come_in_the_order_asked_for():
    assert_array_equal(load_houses("bedrooms", "area")[0][0], [3, 1656])


def test_a_wrong_name_is_answered_with_the_right_ones():
    with pytest.raises(ValueError, match=r"no feature 'size'.*area, bedrooms"):
        load_houses("size")
    with pytest.raises(TypeError, match="a string of its own"):
        load_houses(["area", "bedrooms"])
    with pytest.raises(ValueError, match=r"no data set 'ames'.*houses"):
        feature_names("ames")
