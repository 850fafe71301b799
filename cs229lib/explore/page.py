"""The forms that a picture and its caption take in a notebook."""

import base64
import io
import textwrap
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import matplotlib
from IPython.display import display
from PIL import Image, ImageDraw, ImageFont, ImageOps
from traitlets import Unicode

from cs229lib.explore.frame import Frame
from cs229lib.explore.style import INK

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class DescribedImage(widgets.Image):
    """An Image has no alt, but browsers give its tooltip to screen readers in place of one."""

    description = Unicode("").tag(sync=True)  # the browser's half fails on a tooltip without it


class Page(widgets.VBox):
    """A frame's controls, then its picture, then the caption.

    The controls come first so that a caption which gains a line cannot move them mid-drag.
    """

    def __init__(self, frame: Frame):
        views = [control.view for control in frame.controls.values()]
        self.image = DescribedImage(tooltip=frame.alt)
        self.text = widgets.HTML()
        super().__init__(
            [widgets.Box(views, layout={"flex_flow": "row wrap"}), self.image, self.text],
            layout={"max_width": "904px", "align_items": "flex-start"},
        )

    def update(self, picture: Image.Image, caption: str, credit: str) -> None:
        self.image.value = png(picture)
        self.text.value = (
            '<div role="status" style="line-height: 1.5; min-height: 4.5em">'
            f"{escape(caption)}<br><i>{escape(credit)}</i></div>"
        )


def display_live(page: Page, snapshot: bytes, alt: str) -> None:
    """Display the widgets, and give viewers that have no kernel a snapshot in their place."""
    # Spelled out, because the ipywidgets 7 of Colab has no method that gives it.
    view = {"version_major": 2, "version_minor": 0, "model_id": page.model_id}
    _display_png(snapshot, alt, **{WIDGET_VIEW: view})


def display_still(picture: Image.Image, alt: str, caption: str) -> None:
    """Display a plain picture, which outlives the kernel, and then its caption as text."""
    _display_png(png(picture), alt)
    # JupyterLab ignores a PNG's alt metadata, so the caption carries the description too.
    # Its classes stop MathJax from reading two prices in dollars as a formula.
    html = (
        f'<p class="mathjax_ignore tex2jax_ignore" style="max-width: {picture.width}px">'
        f'<span role="img" aria-label="{escape(alt)}"></span>{escape(caption)}</p>'
    )
    display({"text/html": html, "text/plain": caption}, raw=True)


def captioned(picture: Image.Image, caption: str) -> Image.Image:
    """Return the picture with the caption written beneath it."""
    font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 13)
    lines = textwrap.wrap(caption, picture.width * 2 // 15)
    sheet = ImageOps.expand(picture, (0, 0, 0, 19 * len(lines) + 12), "white")
    for row, line in enumerate(lines):
        ImageDraw.Draw(sheet).text((14, picture.height + 4 + 19 * row), line, INK, font)
    return sheet


def png(picture: Image.Image) -> bytes:
    """Encode for speed rather than for size."""
    file = io.BytesIO()
    picture.save(file, "png", compress_level=1)
    return file.getvalue()


def _display_png(image: bytes, alt: str, **richer: Any) -> None:
    data = richer | {"image/png": base64.b64encode(image).decode(), "text/plain": alt}
    display(data, metadata={"image/png": {"alt": alt}}, raw=True)
