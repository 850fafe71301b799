"""Reads a notebook's cells from its bytes, leaving its saved outputs behind."""

from dataclasses import dataclass


class Unreadable(Exception):
    """The bytes are no notebook. The text gives the cause, in words fit for its owner."""


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    grade_id: str | None = None


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    lesson: str | None = None  # what its metadata claims
    contract: int | None = None


def read_notebook(data: bytes) -> Notebook:
    """Raises Unreadable."""
    raise NotImplementedError
