"""Locally weighted regression as an estimator."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cs229lib.models.base import Regressor
from cs229lib.models.errors import warn
from cs229lib.models.inputs import as_targets, require_positive
from cs229lib.models.least_squares import least_squares
from cs229lib.models.smoother import Smoother
from cs229lib.types import Array

FOLDS = 10


@dataclass(eq=False)
class LocallyWeightedRegression(Regressor):
    """A line fitted around each query, with weights exp(−‖xⁱ − x‖² / (2τ²)).

    tau: the bandwidth, in the features' own units, so scale unlike features first. None chooses
        it by cross-validation. Where τ reaches too little data to settle a query's line, it is
        widened for that query, with a warning.

    After `fit`: tau_, redundant_ and, from cross-validation, cv_taus_ and cv_errors_ (RMSE).
    """

    tau: float | None = None

    def fit(self, features: Any, y: Any) -> Self:
        require_positive("tau", self.tau)
        features = self._begin_fit(features)
        y = as_targets(y, len(features))
        redundant = least_squares(features, y)[1]
        self.smoother_ = Smoother(features, y, np.delete(np.arange(features.shape[1]), redundant))
        if self.tau is None:
            self.cv_taus_, self.cv_errors_ = _cross_validate(self.smoother_)
            # Of errors that differ only by rounding, the one with the widest τ wins.
            tied = self.cv_errors_ <= self.cv_errors_.min() + 1e-10 * y.std()
            self.tau_ = float(self.cv_taus_[tied].max())
        else:
            self.tau_ = float(self.tau)
        return self._end_fit(redundant, len(y))

    def predict(self, features: Any) -> Array:
        queries = self._queries(features)
        predictions, widened = self.smoother_.predict(queries, self.tau_)
        if widened:
            warn(
                f"{widened} of {len(queries)} queries have too little data within reach of "
                f"tau={self.tau_:g} to fit a line, so a wider tau was used for them. Raise tau, "
                "or distrust predictions so far from the data."
            )
        return predictions


def _cross_validate(whole: Smoother) -> tuple[Array, Array]:
    """Halve τ from the size of the data until it runs out of neighbours, then refine the best."""
    features = whole.columns.T
    if len(features) < 3:
        raise ValueError("Choosing tau by cross-validation needs at least 3 rows. Pass tau.")
    folds = [
        (Smoother(features[~held], whole.y[~held], whole.regressors), features[held], whole.y[held])
        for held in _held_out(features)
    ]
    count = sum(len(y) for _, _, y in folds)
    errors: dict[float, float] = {}

    def attempt(tau: float) -> bool:
        guesses = [smoother.predict_together(queries, tau) for smoother, queries, _ in folds]
        if errors and sum(np.isnan(guess).sum() for guess in guesses) > count / 4:
            return False
        squares = 0.0
        for guess, (smoother, queries, y) in zip(guesses, folds, strict=True):
            smoother.fill_in(guess, queries, tau)
            squares += np.sum((guess - y) ** 2)
        errors[tau] = np.sqrt(squares / count)
        return True

    tau = 2 * float(whole.spans.max()) or 1.0
    while len(errors) < 60 and attempt(tau):
        tau /= 2
    for factor in (2**0.5, 2**0.25):
        best = min(errors, key=errors.__getitem__)
        attempt(best * factor)
        attempt(best / factor)
    taus = sorted(errors)
    return np.array(taus), np.array([errors[tau] for tau in taus])


def _held_out(features: Array) -> list[Array]:
    """Return a mask for each fold. Large data gets one small fold, which bounds the work."""
    m = len(features)
    # Copies of a row leave together, or each would predict its twin and the tiniest τ would win.
    # Where there are only a few distinct rows, they are repeated measurements instead.
    key = features @ np.random.default_rng(0).uniform(1, 2, features.shape[1])
    places = np.unique(key, return_inverse=True)[1]
    if places.max() < 3 * FOLDS:
        places = np.arange(m)
    period = min(max(FOLDS, m // 1000), places.max() + 1)
    folds = range(min(period, FOLDS)) if m <= 3000 else range(1, period, 3)[: 10_000 // m or 1]
    return [places % period == fold for fold in folds]
