"""A learner's function, made safe to draw with."""

import io
import textwrap
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np


class Unusable(Exception):
    """What a function returned cannot be drawn."""


class LearnerFunction:
    """Calls the learner's function until it fails, and the library's from then on."""

    def __init__(self, function: Any, library: Callable[..., Any]):
        self.function, self.library = function, library
        self.fault = ""
        self.habits: set[str] = set()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.fault:
            return self.library(*args, **kwargs)
        copies, keyword_copies = deepcopy((args, kwargs))  # before the library advances an rng
        expected = self.library(*args, **kwargs)
        try:
            result = shaped_like(expected, self._call_silently(*copies, **keyword_copies))
        except (Exception, SystemExit) as error:
            self.fault = self._describe(error)
            return expected
        pairs = zip([*args, *kwargs.values()], [*copies, *keyword_copies.values()], strict=True)
        if any(isinstance(a, np.ndarray) and a.tobytes() != b.tobytes() for a, b in pairs):
            self.habits.add("changes its arguments (it was given copies)")
        return result

    def credit(self) -> str:
        """Say whose code is drawn, and why."""
        name = self.library.__name__
        if self.fault:
            return f"Drawn with the library's {name}: yours {self.fault}."
        remark = f", which {' and '.join(sorted(self.habits))}" if self.habits else ""
        return f"Drawn with your {name}{remark}."

    def _call_silently(self, *args: Any, **kwargs: Any) -> Any:
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            result = self.function(*args, **kwargs)
        if printed.tell():
            self.habits.add("prints (not shown here)")
        return result

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, Unusable):
            return str(error)
        if isinstance(error, NotImplementedError):
            stub = traceback.extract_tb(error.__traceback__)[-1].name
            own = stub == getattr(self.function, "__name__", stub)
            return "is not written yet" if own else f"needs {stub}, which is not written yet"
        return f"raised {type(error).__name__} ({textwrap.shorten(str(error), 100)})"


def shaped_like(expected: Any, result: Any) -> Any:
    """Return `result` as the same kind of value as `expected`, or raise Unusable."""
    if result is None:
        raise Unusable("returned None")
    if isinstance(expected, tuple):
        if not isinstance(result, tuple | list) or len(result) != len(expected):
            raise Unusable(f"did not return {len(expected)} values")
        return tuple(map(shaped_like, expected, result))
    array = np.array(result)
    if array.dtype.kind not in "biuf":
        raise Unusable("returned something other than real numbers")
    if array.shape != np.shape(expected):
        raise Unusable(f"returned shape {array.shape} instead of {np.shape(expected)}")
    if not np.isfinite(array).all() and np.isfinite(expected).all():
        raise Unusable("returned nan or inf")
    if np.asarray(expected).dtype.kind == "f":
        array = array.astype(float)
    return array.tolist() if isinstance(expected, list) else array[()]
