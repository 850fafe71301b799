"""The course folder, and where each thing is in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from autograder.classroom.course.results import StudentResult
from autograder.classroom.course.settings import Settings


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings

    @classmethod
    def open(cls, root: Path) -> Self:
        raise NotImplementedError

    @property
    def lessons(self) -> list[str]:
        raise NotImplementedError

    def results(self) -> Iterator[StudentResult]:
        raise NotImplementedError
