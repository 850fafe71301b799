"""A figure whose background is drawn once, and on which each new picture is laid."""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from cs229lib.explore.controls import Control

DPI = 100
WIDTHS = {1: 720, 2: 900, 3: 900}  # pixels, by number of panels


class Frame:
    """One to three panels in a row. `alt` describes them to someone who cannot see them.

    `solid` is the index of a panel that has three dimensions.
    """

    def __init__(self, alt: str, panels: int = 1, height: int = 380, solid: int | None = None):
        self.alt = alt
        self.figure = Figure((WIDTHS[panels] / DPI, height / DPI), DPI)
        right = 1 if solid is None else 0.965  # the layout leaves no room for a z label
        self.figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.08, rect=(0, 0, right, 1))
        self.canvas = FigureCanvasAgg(self.figure)
        self.axes: list[Any] = [
            self.figure.add_subplot(1, panels, i + 1, projection="3d" if i == solid else None)
            for i in range(panels)
        ]
        self.controls: dict[str, Control] = {}
        self._backgrounds: dict[Hashable, Any] = {}

    def live(self, draw: Callable[..., str], **controls: Control) -> Self:
        """Call draw(**values) whenever a control moves. It plots, and returns the caption.

        What it plots lasts for one picture. What was plotted before is the background.
        """
        self._draw, self.controls = draw, controls
        for ax in self.figure.axes:
            ax.autoscale_view()
            ax.set_autoscale_on(False)
        return self

    def still(self, caption: str) -> Self:
        """Finish a figure that has no controls."""
        return self.live(lambda: caption)

    def render(self, **values: Any) -> tuple[Image.Image, str]:
        """Return the picture and its caption, with the controls at these values."""
        with self.drawn(**values) as (artists, caption):
            self._restore_background(artists)
            for artist in sorted(artists, key=lambda artist: artist.get_zorder()):
                self.figure.draw_artist(artist)
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB"), caption

    @contextmanager
    def drawn(self, **values: Any) -> Iterator[tuple[list[Artist], str]]:
        """Put one picture's artists on the panels, yield them and the caption, take them off."""
        kept = set(self._artists())
        try:
            caption = self._draw(**values)
            yield [artist for artist in self._artists() if artist not in kept], caption
        finally:
            for artist in set(self._artists()) - kept:
                artist.remove()
            for ax in self.figure.axes:
                ax.containers.clear()

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in ax.get_children()]

    def _restore_background(self, artists: list[Artist]) -> None:
        """Each set of limits and labels has its own background, so a choice may switch them."""
        key = tuple(
            (ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel(), ax.get_title())
            for ax in self.figure.axes
        )
        if key not in self._backgrounds:
            for artist in artists:
                artist.set(animated=True, in_layout=False)
            if not self._backgrounds:
                self._add_legend()
            self.canvas.draw()
            self.figure.set_layout_engine("none")  # from now on the panels stay where they are
            self._backgrounds[key] = self.canvas.copy_from_bbox(self.figure.bbox)
        self.canvas.restore_region(self._backgrounds[key])

    def _add_legend(self) -> None:
        """Put one legend below the panels, where it can hide no data."""
        entries = {
            label: handle
            for ax in self.figure.axes
            for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
        }
        if entries:
            rows = math.ceil(len(entries) / 4)
            columns = math.ceil(len(entries) / rows)
            legend = self.figure.legend(
                entries.values(), entries, loc="outside lower center", ncols=columns
            )
            for handle in legend.findobj():
                handle.set_animated(False)
