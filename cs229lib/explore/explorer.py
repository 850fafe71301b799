"""Put a frame on the page, wired to its controls and to the learner's functions."""

import base64
import functools
import html
import inspect
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import matplotlib
import numpy as np
from IPython import get_ipython
from IPython.display import display
from PIL import Image, ImageDraw, ImageFont, ImageOps

from cs229lib.explore.frame import Frame, png
from cs229lib.explore.learner import LearnerFunction
from cs229lib.explore.style import INK, STYLE

Function = Callable[..., Any]


def explorer(build: Callable[..., Frame]) -> Callable[..., "Explorer"]:
    """Make a function that builds a Frame into one that shows it.

    A parameter whose default is a library function accepts the learner's version of it.
    """

    @functools.wraps(build)
    def show(*args: Any, **kwargs: Any) -> Explorer:
        shown = Explorer(build, inspect.signature(build).bind(*args, **kwargs).arguments)
        if get_ipython():
            data, metadata = shown.bundle()
            display(data, metadata=metadata, raw=True)
        return shown

    return show


class Explorer:
    """A frame as it is on the page. Its `image` and `caption` follow the controls."""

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
        self.image = widgets.Image(tooltip=self.frame.alt, layout={"object_fit": "contain"})
        self._text = widgets.HTML()
        self._redraw()
        for control in self.frame.controls.values():
            # The browser holds a control's next value until this returns, and keeps only the
            # newest. Drawing here, and not later, is what stops a backlog.
            control.input.observe(lambda _: self._redraw(), "value")

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.input.value for name, control in self.frame.controls.items()}

    def move(self, **values: Any) -> None:
        """Set controls by name, as a hand would."""
        for name, value in values.items():
            self.frame.controls[name].input.value = value

    def snapshot(self) -> bytes:
        """Return a PNG of the picture with its caption beneath, for pages with no kernel."""
        font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 13)
        lines = textwrap.wrap(f"{self.caption} {self.credit}", self._picture.width * 2 // 15)
        sheet = ImageOps.expand(self._picture, (0, 0, 0, 19 * len(lines) + 12), "white")
        for row, line in enumerate(lines):
            ImageDraw.Draw(sheet).text((14, self._picture.height + 4 + 19 * row), line, INK, font)
        return png(sheet)

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the display data and metadata. Each viewer shows the richest form it can."""
        description = f"{self.frame.alt} {self.caption}"
        data = {"image/png": base64.b64encode(self.snapshot()).decode(), "text/plain": description}
        if self.frame.controls:
            data = self._page()._repr_mimebundle_() | data
        return data, {"image/png": {"alt": description}}

    def _ipython_display_(self) -> None:
        """Show nothing as the value of a cell: the call has displayed it already."""

    def _page(self) -> widgets.VBox:
        views = [control.view for control in self.frame.controls.values()]
        # Controls go above, so that a caption which gains a line cannot move them mid-drag.
        return widgets.VBox(
            [widgets.Box(views, layout={"flex_flow": "row wrap"}), self.image, self._text],
            layout={"max_width": "904px", "align_items": "flex-start"},
        )

    def _redraw(self) -> None:
        self._picture, self.caption = self._safely(lambda: self.frame.render(**self.values))
        credits = [function.credit() for function in self._functions]
        if self._library_names:
            credits.append(f"Drawn with the library's {', '.join(self._library_names)}.")
        self.credit = " ".join(credits)
        self.image.value = png(self._picture)
        self._text.value = (
            f'<div role="status" style="line-height: 1.5; min-height: 4.5em">'
            f"{html.escape(self.caption)}<br><i>{html.escape(self.credit)}</i></div>"
        )

    def _safely(self, step: Callable[[], Any]) -> Any:
        """Take a step of drawing; if the learner's values break it, again with the library's."""
        with _studio():
            try:
                return step()
            except Exception:
                suspects = [function for function in self._functions if not function.fault]
                if not suspects:
                    raise
                for function in suspects:
                    function.fault = "gave values that cannot be drawn"
                return step()


@contextmanager
def _studio() -> Iterator[None]:
    """Our style, and silence on overflow: a run that diverges is there to be seen."""
    with matplotlib.rc_context(STYLE), np.errstate(all="ignore"):
        yield
