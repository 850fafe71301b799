"""A learner's function, made safe to draw with."""

import io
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
        expected = self.library(*args, **kwargs)
        if not self.fault:
            try:
                return shaped_like(expected, self._call_on_copies(args, kwargs))
            except NotImplementedError:
                self.fault = "is not written yet"
            except Unusable as error:
                self.fault = str(error)
            except (Exception, SystemExit) as error:
                self.fault = f"raised {type(error).__name__} ({str(error)[:100]})"
        return expected

    def credit(self) -> str:
        """Say whose code is drawn, and why."""
        name = self.library.__name__
        if self.fault:
            return f"Drawn with the library's {name}: yours {self.fault}."
        remark = f", which {' and '.join(sorted(self.habits))}" if self.habits else ""
        return f"Drawn with your {name}{remark}."

    def _call_on_copies(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        copies, keyword_copies = deepcopy((args, kwargs))
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            result = self.function(*copies, **keyword_copies)
        if printed.tell():
            self.habits.add("prints (not shown here)")
        pairs = zip([*args, *kwargs.values()], [*copies, *keyword_copies.values()], strict=True)
        if any(isinstance(a, np.ndarray) and a.tobytes() != b.tobytes() for a, b in pairs):
            self.habits.add("changes its arguments (it was given copies)")
        return result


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
