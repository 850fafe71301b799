"""Marks many notebooks at once, on all cores or on a cluster."""

from collections.abc import Iterable, Iterator
from typing import Self

from autograder.classroom.marking.results import Fault, Job, Marked


class Marker:
    """Entering starts the workers and returns at once; leaving ends them."""

    def __init__(self, confined: bool = True, scheduler: str | None = None) -> None:
        self.confined, self.scheduler = confined, scheduler

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def mark_all(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Marked | Fault]]:
        """Yields each job with its result as it ends, drawing only a few jobs ahead."""
        raise NotImplementedError
