"""The estimators beside the fastest setting of scikit-learn and statsmodels.

A peer's setting counts if its coefficients are within 1e-6 of the exact ones; ours must be within
1e-8. Each iterative peer runs at the loosest tolerance that gets there, found beforehand and not
charged to it, and scikit-learn may skip its input checks. Above 50,000 rows, settings are tried on
the first 50,000, and only those within 3 times the quickest go on to the whole.
"""

import time
import tracemalloc
import warnings
from functools import partial
from statistics import geometric_mean

import click
import numpy as np
import sklearn
import statsmodels.api as sm
from scipy.special import expit
from sklearn import linear_model
from statsmodels.nonparametric.kernel_regression import KernelReg
from threadpoolctl import ThreadpoolController

from cs229lib import add_intercept, sgd_epoch
from cs229lib.models import LinearRegression, LocallyWeightedRegression, LogisticRegression
from cs229lib.models.iterative import fast_sgd_epoch

SHAPES = [(50, 1), (50, 5), *((m, n) for m in (10_000, 1_000_000) for n in (1, 5, 20, 200))]
TOLERANCES = [10.0**-k for k in range(3, 13)]
TRIAL_ROWS = 50_000


def seconds(run):
    """The quickest of the calls that fit in 0.25 s: at least three, unless they take seconds."""
    time.sleep(0.1)  # lets the last contestant's BLAS threads stop spinning
    times = []
    while sum(times) < 0.25 or (len(times) < 3 and sum(times) < 3):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def extra_memory(run, *inputs):
    """Peak allocation as a multiple of the inputs' size, for the large inputs."""
    if len(inputs[0]) < 1_000_000:
        return ""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / sum(array.nbytes for array in inputs):.2f}×"


def error(found, exact):
    return np.abs(found - exact).max() / np.abs(exact).max()


def draw(m, n, correlated):
    """Return features and θᵀx. Independent standard normals are the peers' best case."""
    rng = np.random.default_rng([m, n])
    features = rng.standard_normal((m, n))
    signal = 0.3 + features @ (1.5 * rng.standard_normal(n) / np.sqrt(n))
    if correlated:
        features += rng.standard_normal((m, 1))
        features += rng.uniform(0, 10, n)
        features *= rng.uniform(0.2, 5, n)
    return features, signal, rng


def theta(model):
    return np.append(model.intercept_, model.coef_)


def from_sklearn(estimator, features, y, **settings):
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return theta(estimator(**settings).fit(features, y))


def from_ols(method, features, y):
    return sm.OLS(y, add_intercept(features), hasconst=True).fit(method=method).params


def from_logit(method, features, y, tol):
    stop = {"tol": tol} if method == "newton" else {"pgtol": tol, "factr": 1}
    model = sm.Logit(y, add_intercept(features), check_rank=False, hasconst=True)
    return model.fit(method=method, maxiter=500, disp=0, skip_hessian=True, **stop).params


def ladder(fit, **settings):
    return [partial(fit, tol=tol, **settings) for tol in TOLERANCES]


RIDGE = partial(from_sklearn, linear_model.Ridge, alpha=0)
LOGISTIC = partial(from_sklearn, linear_model.LogisticRegression, C=np.inf, max_iter=500)
LINEAR_PEERS = {
    "scikit-learn LinearRegression": [partial(from_sklearn, linear_model.LinearRegression)],
    "scikit-learn Ridge(0), cholesky": [partial(RIDGE, solver="cholesky")],
    "scikit-learn Ridge(0), lsqr": ladder(RIDGE, solver="lsqr"),
    "scikit-learn Ridge(0), sparse_cg": ladder(RIDGE, solver="sparse_cg"),
    "statsmodels OLS, pinv": [partial(from_ols, "pinv")],
    "statsmodels OLS, qr": [partial(from_ols, "qr")],
}
LOGISTIC_PEERS = {
    "scikit-learn lbfgs": ladder(LOGISTIC, solver="lbfgs"),
    "scikit-learn newton-cholesky": ladder(LOGISTIC, solver="newton-cholesky"),
    "scikit-learn newton-cg": ladder(LOGISTIC, solver="newton-cg"),
    "scikit-learn liblinear": ladder(LOGISTIC, solver="liblinear", C=1e12),
    "statsmodels Logit, newton": ladder(partial(from_logit, "newton")),
    "statsmodels Logit, lbfgs": ladder(partial(from_logit, "lbfgs")),
}


def exact_linear(features, y):
    return RIDGE(features, y, solver="cholesky")


def exact_logistic(features, y):
    return LOGISTIC(features, y, solver="newton-cholesky", tol=1e-12)


# NumPy and SciPy each bring a pool of BLAS threads, and the two fight when used in turn. Holding
# SciPy's to one thread makes L-BFGS several times faster, so the peers get that too.
POOLS = ThreadpoolController()
SCIPY_POOL = POOLS.select(
    filepath=[pool["filepath"] for pool in POOLS.info() if "scipy.libs" in pool["filepath"]]
)


@SCIPY_POOL.wrap(limits=1)
def race(peers, features, y, exact):
    """Return {peer: (seconds, its tolerances from the first accurate one on)}."""
    results = {}
    for name, fits in peers.items():
        for i, fit in enumerate(fits):
            start = time.perf_counter()
            accurate = error(fit(features, y), exact) < 1e-6
            taken = time.perf_counter() - start
            best = min((s for s, _ in results.values()), default=np.inf)
            hopeless = taken > 0.15 + 3 * best  # a tighter tolerance would only be slower
            if accurate and not hopeless:
                results[name] = seconds(partial(fit, features, y)), fits[i:]
            if accurate or hopeless:
                break
    return results


def fastest_peer(peers, solve, features, y):
    """Return the exact θ, the winner's name and its time."""
    if len(y) > TRIAL_ROWS:
        trial = features[:TRIAL_ROWS], y[:TRIAL_ROWS]
        results = race(peers, *trial, solve(*trial))
        ranked = sorted(results.items(), key=lambda item: item[1][0])
        peers = {name: fits for name, (s, fits) in ranked if s <= 3 * ranked[0][1][0]}
    exact = solve(features, y)
    results = race(peers, features, y, exact)
    name = min(results, key=lambda name: results[name][0])
    return exact, name, results[name][0]


def header(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def ms(duration):
    return f"{duration * 1e3:,.{3 if duration < 0.01 else 1}f}"


def parametric(title, estimator, peers, solve, targets, most_rows):
    header(
        title,
        *("rows", "features", "ours (ms)", "fastest peer", "peer (ms)", "speed-up"),
        *("our error", "extra memory (target under 2×)"),
    )
    ratios = []
    cases = [(m, n, False) for m, n in SHAPES] + [(10_000, 200, True), (1_000_000, 20, True)]
    for m, n, correlated in (case for case in cases if case[0] <= most_rows):
        features, signal, rng = draw(m, n, correlated)
        y = targets(signal, rng)
        exact, peer, theirs = fastest_peer(peers, solve, features, y)
        fit = partial(estimator().fit, features, y)
        ours, missed = seconds(fit), error(theta(fit()), exact)
        assert missed < 1e-8, (m, n, missed)
        ratios.append(theirs / ours)
        row(
            *(f"{m:,}", f"{n}{', correlated' * correlated}", ms(ours), peer, ms(theirs)),
            *(f"{ratios[-1]:.2f}×", f"{missed:.0e}", extra_memory(fit, features, y)),
        )
    print(
        f"\nGeometric mean {geometric_mean(ratios):.2f}× (target 2×); "
        f"worst {min(ratios):.2f}× (target 1×)."
    )


def our_lwr(features, y, queries, tau):
    return LocallyWeightedRegression(tau).fit(features, y).predict(queries)


def their_lwr(features, y, queries, tau):
    n = features.shape[1]
    return KernelReg(y, features, "c" * n, reg_type="ll", bw=[tau] * n).fit(queries)[0]


def local(most_rows):
    header(
        "Locally weighted regression: fit, then predict",
        *("rows", "features", "queries", "τ", "ours (ms)", "KernelReg (ms)"),
        *("speed-up (target 5× from 10,000 rows)", "difference", "extra memory (target under 2×)"),
    )
    for m, q in [(m, q) for m, q in [(50, 50), (10_000, 500), (1_000_000, 100)] if m <= most_rows]:
        for n in (1, 2, 3):
            rng = np.random.default_rng([m, n])
            features, queries = rng.uniform(0, 10, (m, n)), rng.uniform(0, 10, (q, n))
            y = np.sin(features).sum(axis=1) + rng.normal(0, 0.3, m)
            scott = features.std() * m ** (-1 / (n + 4))  # the usual rule of thumb
            for tau in (scott, 4 * scott)[: 1 + (m == 10_000)]:
                fits = [partial(lwr, features, y, queries, tau) for lwr in (our_lwr, their_lwr)]
                ours, theirs = map(seconds, fits)
                difference = error(fits[0]()[:20], their_lwr(features, y, queries[:20], tau))
                assert difference < 1e-8, (m, n, difference)
                row(
                    *(f"{m:,}", n, q, f"{tau:.2f}", ms(ours), ms(theirs), f"{theirs / ours:.1f}×"),
                    *(f"{difference:.0e}", extra_memory(fits[0], features, y)),
                )


def epochs(most_rows):
    header(
        "One shuffled SGD epoch",
        *("rows", "features", "ours (ms)", "plain loop (ms)", "speed-up (target 10×)"),
        *("SGDRegressor (ms)", "difference from the loop"),
    )
    for m, n in (shape for shape in SHAPES if shape[0] <= most_rows and shape[1] != 5):
        features, y, rng = draw(m, n, correlated=False)
        alpha, X = 0.1 / (n + 1), add_intercept(features)
        arguments = np.zeros(n + 1), X, y + rng.standard_normal(m), alpha, rng.permutation(m)
        ours, loop = (partial(epoch, *arguments) for epoch in (fast_sgd_epoch, sgd_epoch))
        peer = partial(
            from_sklearn,
            *(linear_model.SGDRegressor, features, arguments[2]),
            **dict(penalty=None, learning_rate="constant", eta0=alpha, max_iter=1, tol=None),
        )
        fast, slow = seconds(ours), seconds(loop)
        row(
            *(f"{m:,}", n, ms(fast), ms(slow), f"{slow / fast:.1f}×", ms(seconds(peer))),
            f"{error(ours(), loop()):.0e}",
        )


def noisy(signal, rng):
    return signal + rng.standard_normal(len(signal))


def labels(signal, rng):
    return (rng.random(len(signal)) < expit(signal)).astype(float)


PARTS = {
    "linear": partial(
        parametric, "Least squares", LinearRegression, LINEAR_PEERS, exact_linear, noisy
    ),
    "logistic": partial(
        parametric,
        "Logistic regression",
        LogisticRegression,
        LOGISTIC_PEERS,
        exact_logistic,
        labels,
    ),
    "lwr": local,
    "sgd": epochs,
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--most-rows", default=1_000_000, help="Skip larger inputs.")
def main(parts, most_rows):
    warnings.simplefilter("ignore")  # peers warn of the loose tolerances being tried
    for part in parts or PARTS:
        PARTS[part](most_rows)


if __name__ == "__main__":
    main()
