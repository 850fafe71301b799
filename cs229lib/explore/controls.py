"""The controls that an explorer can have."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets


@dataclass(frozen=True)
class Control:
    """`input` holds the value, `view` goes on the page, and `ends` are the extreme values."""

    input: widgets.ValueWidget
    view: widgets.Widget
    ends: tuple[Any, ...]


def slider(label: str, low: float, high: float, start: float, step: float = 1) -> Control:
    """A slider from low to high. It gives ints if all four numbers are ints."""
    whole = all(isinstance(number, int) for number in (low, high, start, step))
    decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    bar = kind(start, min=low, max=high, step=step, readout_format=f".{decimals}f", **_look(label))
    return Control(bar, bar, (low, high))


def log_slider(label: str, low: float, high: float, start: float) -> Control:
    """A slider from low to high, both positive, with 50 steps to each factor of ten."""
    bar = widgets.FloatLogSlider(
        start, min=math.log10(low), max=math.log10(high), step=0.02, **_look(label)
    )
    return Control(bar, bar, (low, high))


def choice(label: str, options: Sequence[str], start: str | None = None) -> Control:
    """A row of buttons, of which one is down: `start`, or else the first."""
    buttons = widgets.ToggleButtons(
        options=list(options),
        value=start or options[0],
        style={"button_width": "auto"},
    )
    beside = {"min_width": "130px", "display": "flex", "justify_content": "flex-end"}
    name = widgets.Label(label, layout=beside)  # the buttons' own label would sit above them
    return Control(buttons, widgets.HBox([name, buttons]), tuple(options))


def toggle(label: str, start: bool = False) -> Control:
    """A box to tick."""
    box = widgets.Checkbox(start, description=label, indent=False)
    return Control(box, box, (False, True))


def play(label: str, last: int, start: int = 0, milliseconds: int = 120) -> Control:
    """A slider over 0, 1, … last, with a button that moves it one step every `milliseconds`."""
    steps = slider(label, 0, last, start)
    button = widgets.Play(start, min=0, max=last, interval=milliseconds, show_repeat=False)
    widgets.jslink((button, "value"), (steps.input, "value"))
    return Control(steps.input, widgets.HBox([steps.view, button]), steps.ends)


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "130px"},
        "layout": {"width": "430px"},
    }
