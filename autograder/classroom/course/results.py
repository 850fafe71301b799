"""A class's results as they stand in the gradebook, manual marks included."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class ItemResult:
    name: str
    kind: str  # "exercise", "question" or "proof"
    status: str  # "right", "wrong", "not attempted", "marked" (by hand) or "pending"
    score: float | None  # in points; None while pending
    max_score: float
    message: str
    mistake: str | None
    comment: str


@dataclass(frozen=True, slots=True)
class LessonResult:
    lesson: str
    status: str  # "graded", "pending", "unreadable", "missing" or "not graded"
    score: float | None  # after any late penalty; None unless graded
    max_score: float
    penalty: float
    late: bool
    submitted_at: datetime | None
    notes: tuple[str, ...]  # repairs, or why there is no score
    items: tuple[ItemResult, ...]  # empty unless graded or pending


@dataclass(frozen=True, slots=True)
class StudentResult:
    id: str  # the folder name and nbgrader id
    student: Any
    lessons: dict[str, LessonResult]  # every lesson of the course, in order
    unreadable: tuple[str, ...]  # "file: cause" for files of no known lesson
    feedback: Path | None
