"""Wire a frame to its controls and to the learner's functions, and show it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from IPython import get_ipython
from PIL.Image import Image

from cs229lib.explore.frame import Frame
from cs229lib.explore.learner import LearnerFunction
from cs229lib.explore.page import Page, captioned, display_live, display_still, png
from cs229lib.explore.style import STYLE
from cs229lib.watchdog import OutOfTime, time_limit

Function = Callable[..., Any]
PATIENCE = 5.0  # seconds for one picture, after which a learner's loop counts as endless


def explorer(build: Callable[..., Frame]) -> Callable[..., "Explorer"]:
    """Make a function that builds a Frame into one that shows it.

    A parameter whose default is a library function accepts the learner's version of it.
    """

    @functools.wraps(build)
    def show(*args: Any, **kwargs: Any) -> Explorer:
        shown = Explorer(build, inspect.signature(build).bind(*args, **kwargs).arguments)
        if get_ipython():
            shown.display()
        return shown

    return show


class Explorer:
    """A frame in use. Its `picture`, `caption` and `credit` follow the controls."""

    def __init__(self, build: Callable[..., Frame], arguments: dict[str, Any]):
        self._functions: list[LearnerFunction] = []
        self._library_names = []
        for name, parameter in inspect.signature(build).parameters.items():
            if not callable(library := parameter.default):
                continue
            given = arguments.pop(name, None)
            if given is None or given is library:
                self._library_names.append(library.__name__)
            else:
                arguments[name] = LearnerFunction(given, library)
                self._functions.append(arguments[name])
        self.frame: Frame = self._safely(lambda: build(**arguments))
        self.page = Page(self.frame) if self.frame.controls else None
        self._redraw()
        for control in self.frame.controls.values():
            # The browser holds a control's next value until its observer returns, and keeps
            # only the newest. Drawing in the observer, and not later, is what stops a backlog.
            control.input.observe(lambda _: self._redraw(), "value")

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.input.value for name, control in self.frame.controls.items()}

    def move(self, **values: Any) -> None:
        """Set controls by name, as a hand would."""
        for name, value in values.items():
            self.frame.controls[name].input.value = value

    def render(self, **values: Any) -> tuple[Image, str]:
        """Return the picture and caption for these values, leaving the page as it is."""
        return self._safely(lambda: self.frame.render(**values))

    def snapshot(self) -> bytes:
        """Return a PNG of the picture with its caption beneath."""
        return png(captioned(self.picture, f"{self.caption} {self.credit}"))

    def display(self) -> None:
        if self.page:
            display_live(self.page, self.snapshot(), f"{self.frame.alt} {self.caption}")
        else:
            display_still(self.picture, self.frame.alt, f"{self.caption} {self.credit}".strip())

    def _ipython_display_(self) -> None:
        """Show nothing as the value of a cell: the call has displayed it already."""

    def _redraw(self) -> None:
        self.picture, self.caption = self.render(**self.values)
        credits = [function.credit() for function in self._functions]
        if self._library_names:
            credits.append(f"Drawn with the library's {' and '.join(self._library_names)}.")
        self.credit = " ".join(credits)
        if self.page:
            self.page.update(self.picture, self.caption, self.credit)

    def _safely(self, step: Callable[[], Any]) -> Any:
        """Take a step of drawing; if the learner's values break it, again with the library's."""
        # Overflow is no cause for a warning here: a run that diverges is there to be seen.
        with matplotlib.rc_context(STYLE), np.errstate(all="ignore"):
            suspects = [function for function in self._functions if not function.fault]
            if suspects:
                try:
                    with time_limit(PATIENCE):
                        return step()
                except OutOfTime:
                    fault = "took too long"
                except Exception:
                    fault = "gave values that cannot be drawn"
                for function in suspects:
                    function.fault = function.fault or fault
            return step()
