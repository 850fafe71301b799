import numpy as np
import pytest
from scipy.optimize import approx_fprime

import cs229lib

each_shape = pytest.mark.parametrize(("p", "q"), [(1, 1), (1, 4), (3, 1), (3, 3), (2, 5)])


def draw(*shapes):
    rng = np.random.default_rng(4)
    return [rng.normal(size=shape) for shape in shapes]


def by_scipy(f, A):
    slopes = approx_fprime(A.ravel(), lambda entries: f(entries.reshape(A.shape)))
    return pytest.approx(slopes.reshape(A.shape), abs=1e-5)


@each_shape
def test_trace_of_product_in_either_order(p, q):
    A, B = draw((p, q), (q, p))
    assert cs229lib.trace_of_product(A, B) == pytest.approx(np.trace(A @ B))
    assert cs229lib.trace_of_product(A, B) == pytest.approx(np.trace(B @ A))


def test_matrix_gradient_of_a_log_determinant_is_the_inverse_transposed():
    A = draw((4, 4))[0] + 4 * np.eye(4)
    slopes = cs229lib.matrix_gradient(lambda M: np.linalg.slogdet(M)[1], A)
    assert slopes == pytest.approx(np.linalg.inv(A).T, abs=1e-8)


def test_matrix_gradient_is_central_and_leaves_a_alone():
    A = np.array([[1.0, 2, 3], [4, 5, 6]])
    A.flags.writeable = False
    # ((a + ε)³ − (a − ε)³) / 2ε is exactly 3a² + ε².
    assert cs229lib.matrix_gradient(lambda M: np.sum(M**3), A, 0.5) == pytest.approx(
        3 * A**2 + 0.25
    )


@each_shape
def test_each_identity_matches_finite_differences(p, q):
    A, partner, B, C = draw((p, q), (q, p), (q, q), (p, p))
    assert cs229lib.grad_trace_ab(A, partner) == by_scipy(lambda M: np.trace(M @ partner), A)
    assert cs229lib.grad_trace_aatc(A, C) == by_scipy(lambda M: np.trace(M @ M.T @ C), A)
    assert cs229lib.grad_trace_abatc(A, B, C) == by_scipy(lambda M: np.trace(M @ B @ M.T @ C), A)
