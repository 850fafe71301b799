"""What a lesson asks for, read from its notebook, and which lessons a submission holds."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.classroom.marking.notebook import Cell, Notebook


@dataclass(frozen=True)
class Item:
    name: str
    kind: str  # "exercise", "question" or "proof"
    points: float


@dataclass(frozen=True)
class Plan:
    """A lesson as a course released it. It holds no solution."""

    lesson: str
    contract: int
    items: tuple[Item, ...]
    cells: tuple[Cell, ...]


def read_plan(data: bytes) -> Plan:
    """The plan of a lesson's source notebook, or of its released one."""
    raise NotImplementedError


def lessons_in(notebook: Notebook, plans: Iterable[Plan]) -> list[Plan]:
    """The lessons that a notebook holds, by its content: none for another course's notebook."""
    raise NotImplementedError
