"""Model-written right answers for lesson 04."""

from fractions import Fraction

import numpy as np
import scipy.linalg

from cs229lib import (
    cost_term_gradients,
    grad_trace_aatc,
    gradient,
    normal_system,
    numerical_gradient,
    predict,
    sum_of_squares,
)


def trace_of_product__by_trace(A, B):
    return np.trace(A @ B)


def trace_of_product__by_loops(A, B):
    total = 0
    for i in range(A.shape[0]):
        for j in range(A.shape[1]):
            total += A[i][j] * B[j][i]
    return float(total)


def trace_of_product__by_einsum(A, B):
    return np.einsum("ij,ji->", A, B)


def matrix_gradient__by_copies(f, A, eps=1e-5):
    G = np.zeros_like(A)
    for i in range(A.shape[0]):
        for j in range(A.shape[1]):
            up, down = A.copy(), A.copy()
            up[i, j] += eps
            down[i, j] -= eps
            G[i, j] = (f(up) - f(down)) / 2 / eps
    return G


def matrix_gradient__by_flattening(f, A, eps=1e-5):
    return numerical_gradient(lambda v: f(v.reshape(A.shape)), A.ravel(), eps).reshape(A.shape)


def matrix_gradient__by_putting_back(f, A, eps=1e-5):
    G = np.empty(A.shape)
    for entry, value in np.ndenumerate(A.copy()):
        A[entry] = value + eps
        above = f(A)
        A[entry] = value - eps
        G[entry] = (above - f(A)) / (2 * eps)
        A[entry] = value
    return G.tolist()


def grad_trace_ab__by_transpose(A, B):
    return np.transpose(B).copy()


def grad_trace_ab__by_lists(A, B):
    return [[B[j, i] for j in range(A.shape[1])] for i in range(A.shape[0])]


def grad_trace_ab__by_identity(A, B):
    return np.eye(len(A)) @ B.T


def grad_trace_aatc__factored(A, C):
    return (C + C.T) @ A


def grad_trace_aatc__by_transposing_m(A, C):
    return (A.T.dot(C) + A.T.dot(C.T)).T


def grad_trace_aatc__by_einsum(A, C):
    return np.einsum("ik,kj->ij", C, A) + np.einsum("ki,kj->ij", C, A)


def grad_trace_abatc__by_transposing_m(A, B, C):
    return (B @ A.T @ C + B.T @ A.T @ C.T).T


def grad_trace_abatc__by_einsum(A, B, C):
    return np.einsum("ik,kl,lj->ij", C, A, B) + np.einsum("ki,kl,jl->ij", C, A, B)


def grad_trace_abatc__from_the_last_identity(A, B, C):
    return grad_trace_aatc(A, C) @ B + C.T @ A @ (B.T - B)


def cost_matrix_form__with_transposes(theta, X, y):
    return 1 / 2 * (X @ theta - y).T @ (X @ theta - y)


def cost_matrix_form__with_columns(theta, X, y):
    z = (y - X.dot(theta)).reshape(-1, 1)
    return (z.T @ z).item() / 2


def cost_matrix_form__from_earlier_exercises(theta, X, y):
    return sum_of_squares(predict(theta, X) - y) / 2


def cost_terms__by_predictions(theta, X, y):
    h = X @ theta
    return [np.dot(h, h) / 2, -np.dot(h, y), np.dot(y, y) / 2]


def cost_terms__with_both_cross_terms(theta, X, y):
    cross = -0.5 * (theta.T @ X.T @ y + y.T @ X @ theta)
    return 0.5 * theta.T @ (X.T @ X) @ theta, cross, 0.5 * y.T @ y


def cost_terms__by_traces(theta, X, y):
    quadratic = np.trace(np.outer(theta, theta) @ X.T @ X) / 2
    return np.array([quadratic, -np.trace(np.outer(theta, y @ X)), sum(y**2) / 2])


def cost_term_gradients__by_the_identity(theta, X, y):
    return grad_trace_aatc(theta[:, None], X.T @ X).ravel() / 2, -(y @ X)


def cost_term_gradients__by_rows(theta, X, y):
    return [sum(x * (x @ theta) for x in X), -sum(x * t for x, t in zip(X, y, strict=True))]


def cost_term_gradients__by_difference(theta, X, y):
    quadratic = X.T.dot(X.dot(theta))
    return np.array([quadratic, gradient(theta, X, y) - quadratic])


def normal_system__by_dot(X, y):
    return [np.dot(X.T, X), np.dot(y, X)]


def normal_system__by_rows(X, y):
    return sum(np.outer(x, x) for x in X).tolist(), (X * y[:, None]).sum(axis=0)


def normal_system__from_line_3(X, y):
    return np.einsum("ij,ik->jk", X, X), -cost_term_gradients(np.zeros(X.shape[1]), X, y)[1]


def normal_equations__by_inverse(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y


def normal_equations__by_lstsq(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def normal_equations__by_qr(X, y):
    Q, R = np.linalg.qr(X)
    return list(np.linalg.solve(R, Q.T @ y))


def normal_equations__by_cholesky(X, y):
    A, b = normal_system(X, y)
    return scipy.linalg.cho_solve(scipy.linalg.cho_factor(A), b)


def min_norm_solution__by_pinv(X, y):
    return np.linalg.pinv(X) @ y


def min_norm_solution__by_pinv_of_the_system(X, y):
    A, b = normal_system(X, y)
    return np.linalg.pinv(A) @ b


def min_norm_solution__by_pinv_of_the_rows(X, y):
    return X.T @ np.linalg.pinv(X @ X.T) @ y


def min_norm_solution__by_svd(X, y):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    kept = s > 1e-10
    return Vt[kept].T @ (U[:, kept].T @ y / s[kept])


def min_norm_solution__by_scipy(X, y):
    return scipy.linalg.lstsq(X, y)[0]


def min_norm_solution__by_a_vanishing_penalty(X, y):
    penalty = 1e-4 * np.eye(X.shape[1])
    Q, R = np.linalg.qr(np.vstack([X, penalty]))
    return np.linalg.solve(R, Q[: len(y)].T @ y)


def redundant_columns__by_running_rank(X):
    found, rank = [], 0
    for j in range(X.shape[1]):
        new = np.linalg.matrix_rank(X[:, : j + 1])
        if new == rank:
            found.append(j)
        rank = new
    return found


def redundant_columns__by_kept_columns(X):
    kept = []
    for j in range(X.shape[1]):
        if np.linalg.matrix_rank(X[:, [*kept, j]]) > len(kept):
            kept.append(j)
    return np.setdiff1d(np.arange(X.shape[1]), kept)


def redundant_columns__by_exact_gram_schmidt(X):
    basis, found = [], []
    for j, column in enumerate(X.T):
        v = np.array([Fraction(entry) for entry in column])
        for u in basis:
            v = v - u * (u @ v) / (u @ u)
        basis.append(v) if any(v) else found.append(j)
    return tuple(found)
