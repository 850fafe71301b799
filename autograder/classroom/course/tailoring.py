"""Applies a course's settings to a lesson's source notebook and to its released one."""

import hashlib
import json
import re
from typing import Any

from autograder.classroom.course.settings import Settings

Document = dict[str, Any]  # a notebook's JSON, or one cell's

_BEGIN = re.compile(r"^(begin\(.*)\)$", re.MULTILINE)
_MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


def tailor(source: bytes, released: bytes, settings: Settings) -> tuple[Document, Document]:
    notebooks = json.loads(source), json.loads(released)
    solved = {cell["id"]: cell for cell in notebooks[0]["cells"]}
    for notebook in reversed(notebooks):
        cells = notebook["cells"]
        dropped = [_dropped(c, solved) if item_in(c) in settings.drop else c for c in cells]
        notebook["cells"] = [cell for cell in dropped if cell]
        _set_points_and_mode(notebook["cells"], settings)
    return notebooks


def as_bytes(notebook: Document) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True).encode() + b"\n"


def item_in(cell: Document) -> str | None:
    return cell["metadata"].get("cs229", {}).get("item")


def tags_of(cell: Document) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def text_of(cell: Document) -> str:
    return "".join(cell["source"])


def is_locked(cell: Document) -> bool:
    tags = tags_of(cell)
    return not tags["solution"] and (tags["grade"] or tags["locked"])


def _dropped(cell: Document, solved: dict[str, Document]) -> Document | None:
    """An exercise's function is given, since later cells call it. All else goes."""
    name = item_in(cell)
    if cell["metadata"]["cs229"]["kind"] != "exercise" or tags_of(cell).get("grade"):
        return None
    if cell["cell_type"] == "code":
        text = _MARKER.sub("", text_of(solved[cell["id"]])).rstrip()
    else:
        text = f"#### Given: `{name}`\n\nIn this course it is written for you. Run the next cell."
    return cell | {"metadata": {}, "source": text.splitlines(keepends=True)}


def _set_points_and_mode(cells: list[Document], settings: Settings) -> None:
    points = {}
    for cell in cells:
        if tags_of(cell).get("grade") and (name := item_in(cell)) in settings.points:
            points[name] = tags_of(cell)["points"] = settings.points[name]
    options = ", graded=True" * settings.graded + f", points={json.dumps(points)}" * bool(points)
    for cell in cells:
        if tags_of(cell).get("grade_id") == "setup":
            text = _BEGIN.sub(lambda call: f"{call[1]}{options})", text_of(cell))
            cell["source"] = text.splitlines(keepends=True)
        if "checksum" in tags_of(cell):
            tags_of(cell)["checksum"] = _checksum(cell)


def _checksum(cell: Document) -> str:
    """The same as nbgrader.utils.compute_checksum, which takes a second to import."""
    tags = tags_of(cell)
    parts = [text_of(cell), cell["cell_type"], tags["grade"], tags["solution"], is_locked(cell)]
    parts += [tags["grade_id"], float(tags["points"]) if tags["grade"] else ""]
    return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()
