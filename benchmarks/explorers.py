"""An explorer's frame beside the same picture made the `interact` way, and import time."""

import gc
import io
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import matplotlib
import numpy as np

from cs229lib.explore.explorer import Explorer
from cs229lib.explore.frame import Frame
from cs229lib.explore.style import STYLE
from tests.explorers import all_figures, library_functions


def milliseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)


def frame_times(shown: Explorer) -> list[float]:
    """Move each control to each of its ends and back, twice: from new value to PNG."""
    moves = [
        {name: value}
        for name, control in shown.frame.controls.items()
        for value in (*control.ends, control.input.value)
    ]
    return [
        milliseconds(partial(shown.move, **move))
        for move in moves * 2
        if not move.items() <= shown.values.items()
    ]


def save(frame: Frame, values: dict[str, Any], **options: Any) -> None:
    frame.figure.set_layout_engine("none")
    with frame.drawn(**values):
        frame.figure.savefig(io.BytesIO(), format="png", **options)


def interact_way(build: Callable[[], Frame], values: dict[str, Any]) -> None:
    """Build a new figure and save it as the inline backend does. It is spared the legend."""
    save(build(), values, bbox_inches="tight")


def measure(figure: Any) -> tuple[float, float, float, float]:
    """Return our median and slowest frame, the `interact` way, and a kept figure drawn whole."""
    # Learners pass their own functions, which are checked against the library's: the slower case.
    shown = figure(**{name: partial(f) for name, f in library_functions(figure).items()})
    gc.collect()  # or our frames would pay for the figures that the last peer threw away
    ours = frame_times(shown)
    with matplotlib.rc_context(STYLE), np.errstate(all="ignore"):
        rebuilt = partial(interact_way, figure.__wrapped__, shown.values)
        redrawn = partial(save, shown.frame, shown.values)
        peers = [median(milliseconds(job) for _ in range(3)) for job in (rebuilt, redrawn)]
    return median(ours), max(ours), peers[0], peers[1]


def import_time(modules: str) -> float:
    command = [sys.executable, "-c", f"import {modules}"]
    return median(milliseconds(partial(subprocess.check_call, command)) for _ in range(3))


def main() -> None:
    figures = all_figures()
    rows = {name: measure(figure) for name, figure in figures.items() if figure().page}
    ours, slowest, rebuilt, redrawn = zip(*rows.values(), strict=True)
    rows["**all**"] = median(ours), max(slowest), median(rebuilt), median(redrawn)
    print("| explorer | median ms | slowest ms | `interact` way ms | speed-up | no blitting ms |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (typical, worst, peer, whole) in rows.items():
        speed_up = peer / typical
        print(
            f"| {name} | {typical:.0f} | {worst:.0f} | {peer:.0f} | {speed_up:.1f}× | {whole:.0f} |"
        )
    print("| target | 33 | 100 | | 4× | |\n")

    lessons = import_time(", ".join({figure.__module__ for figure in figures.values()}))
    alone = import_time("numpy, matplotlib.pyplot, ipywidgets")
    print("| importing every lesson's plots | NumPy, pyplot and ipywidgets | ratio | target |")
    print("|--:|--:|--:|--:|")
    print(f"| {lessons:.0f} ms | {alone:.0f} ms | {lessons / alone:.2f} | at most 1.3 |")


if __name__ == "__main__":
    main()
