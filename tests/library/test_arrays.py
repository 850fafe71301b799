import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.preprocessing import scale

from cs229lib import center_columns, squared_distances, sum_of_squares


@pytest.fixture(params=[(1, 1), (1, 4), (5, 1), (3, 3), (40, 6)])
def A(request):
    return np.random.default_rng(0).normal(2, 3, request.param)


def test_sum_of_squares_is_the_squared_length(A):
    assert sum_of_squares(A[0]) == pytest.approx(math.hypot(*A[0]) ** 2)


def test_center_columns_matches_scikit_learn_and_keeps_its_argument(A):
    before = A.copy()
    assert_allclose(center_columns(A), scale(before, with_std=False), atol=1e-12)
    assert (before == A).all()


def test_squared_distances_match_scipy(A):
    a = np.arange(A.shape[1]) - 0.5
    assert_allclose(squared_distances(A, a), cdist(A, [a], "sqeuclidean")[:, 0])
