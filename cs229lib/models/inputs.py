"""Turn what users pass into arrays, or say what is wrong with it."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from cs229lib.types import Array

LARGEST = 1e140  # sums of squares of anything larger could overflow


def column_names(features: Any) -> Array | None:
    """Return a data frame's column names, if they are all text."""
    names = list(getattr(features, "columns", ()))
    return np.array(names, object) if names and all(isinstance(n, str) for n in names) else None


def name_columns(columns: Iterable[int], names: Array | None) -> str:
    labels = [f"column {j}" if names is None else repr(names[j]) for j in columns]
    return ", ".join(labels[:20]) + (f" and {len(labels) - 20} more" if len(labels) > 20 else "")


def as_features(features: Any, names: Array | None) -> Array:
    """Return an (m, n) array of finite floats. A flat sequence is one feature."""
    table = _as_array(features, "features")
    if table.ndim not in (1, 2) or not table.size:
        raise ValueError(
            f"features has shape {table.shape}. Pass a table with a row for each example and a "
            "column for each feature, and at least one of each."
        )
    return _as_floats(table[:, None] if table.ndim == 1 else table, "features", names)


def as_targets(y: Any, m: int) -> Array:
    return _as_floats(_as_column(y, m), "y", None)


def as_labels(y: Any, m: int) -> Array:
    labels = _as_column(y, m)
    if labels.dtype.kind == "U" and isinstance(y, list | tuple):  # NumPy would turn NaN into "nan"
        labels = np.array(y, object).reshape(m)
    if labels.dtype.kind == "f":
        _as_floats(labels, "y", None)
    elif labels.dtype.kind == "O":
        kinds = set(map(type, labels))
        if not all(issubclass(kind, str) for kind in kinds):
            if any(issubclass(kind, str) for kind in kinds):
                row = next(i for i, label in enumerate(labels) if not isinstance(label, str))
                raise ValueError(
                    f"y has {labels[row]!r} among its text labels, in row {row}. "
                    "Drop the rows whose label is missing."
                )
            _as_floats(labels, "y", None)
            return np.array(labels.tolist())
    return labels


def require_positive(name: str, value: Any, whole: bool = False) -> None:
    """Refuse a setting that is neither None nor a finite number above 0."""
    if value is None:
        return
    if not (isinstance(value, Integral if whole else Real) and 0 < float(value) < math.inf):
        kind = "whole number" if whole else "number"
        raise ValueError(f"{name} must be a {kind} above 0, or None, not {value!r}.")


def _as_array(values: Any, what: str) -> Array:
    if hasattr(values, "toarray"):  # a sparse matrix, as OneHotEncoder makes
        return values.toarray()
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(float), np.nan)
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {what} differ in length. Make them equal.") from None


def _as_column(y: Any, m: int) -> Array:
    column = _as_array(y, "y")
    if column.shape not in ((m,), (m, 1)):
        raise ValueError(
            f"features has {m} rows but y has shape {column.shape}. "
            f"Pass one value of y for each row: shape ({m},)."
        )
    return column.reshape(m)


def _as_floats(values: Array, what: str, names: Array | None) -> Array:
    def place(index: tuple[int, ...]) -> str:
        return f"row {index[0]}" + (f" of {name_columns(index[1:], names)}" if index[1:] else "")

    if values.dtype.kind in "cmM":
        raise ValueError(f"{what} holds {values.dtype} values. Convert them to real numbers.")
    try:
        floats = values.astype(float, copy=False)
    except (TypeError, ValueError):
        index = next(i for i, value in np.ndenumerate(values) if not _is_number(value))
        raise ValueError(
            f"{what} has '{values[index]}' in {place(index)}, which is not a number. Drop or fill "
            "in missing values, and turn categories into columns of 0 and 1."
        ) from None
    flat = floats.ravel("K")
    if not np.vdot(flat, flat) < LARGEST**2:  # the quickest pass that no NaN or infinity survives
        for found in np.argwhere(~(np.abs(floats) < LARGEST))[:1]:
            index = tuple(found)
            if np.isfinite(floats[index]):
                raise ValueError(
                    f"{what} has {floats[index]:g} in {place(index)}, too large to square. "
                    f"Rescale it to below {LARGEST:g}."
                )
            kind = "NaN (a missing value)" if np.isnan(floats[index]) else "an infinite value"
            raise ValueError(f"{what} has {kind} in {place(index)}. Drop or fill in such rows.")
    return floats


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True
