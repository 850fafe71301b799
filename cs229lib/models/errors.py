"""How an estimator says that something is amiss."""

import inspect
import warnings
from pathlib import Path
from traceback import walk_stack


class FitWarning(UserWarning):
    """There is an answer, but not quite the one that was asked for."""


class NotFittedError(ValueError, AttributeError):
    """The estimator was used before `fit`."""


class DivergenceError(ValueError):
    """The learning rate is too large."""


class SeparableError(ValueError):
    """The classes can be separated, so the likelihood has no maximum."""


def warn(message: str) -> None:
    """Issue a FitWarning that points at the user's line rather than at ours."""
    files = (Path(frame.f_code.co_filename) for frame, _ in walk_stack(inspect.currentframe()))
    ours = next(i for i, file in enumerate(files) if file.parent != Path(__file__).parent)
    warnings.warn(message, FitWarning, stacklevel=ours + 1)
