"""Every exercise, in order. A lesson's module is its name less the number."""

import hashlib
import importlib
from functools import cache

import numpy as np

from autograder.checking.exercise import Exercise, draw_trials
from autograder.lessons import LESSON_NAMES

# Raise this with any change to cases or points, so that a running course can tell.
CONTRACT = 1


def declared_in(lesson: str) -> tuple[Exercise, ...]:
    module = importlib.import_module(f"{__name__}.{lesson.partition('_')[2]}")
    return tuple(value for value in vars(module).values() if isinstance(value, Exercise))


LESSONS = {lesson: declared_in(lesson) for lesson in LESSON_NAMES}
EXERCISES = {exercise.name: exercise for lesson in LESSONS.values() for exercise in lesson}


@cache
def may_use(exercise: Exercise) -> dict[str, Exercise]:
    """The earlier exercises that an answer may call: the learner's own, or cs229lib's."""
    names = list(EXERCISES)
    earlier = names[: names.index(exercise.name)]
    return {name: EXERCISES[name] for name in earlier if name not in exercise.without}


def fingerprint(exercise: Exercise, seed: int) -> str:
    """Changes when the drawn cases do, but not with the last digits of a platform's arithmetic."""
    digest = hashlib.sha256()
    for trial in draw_trials(exercise, seed):
        digest.update(b"edge" if trial.case.edge else b"ordinary")
        for argument in trial.arguments:
            if isinstance(argument, np.ndarray | list | int | float):
                values = np.asarray(argument, dtype=float)
                digest.update(f"{values.shape} {np.abs(values).sum():.4e}".encode())
    return digest.hexdigest()[:16]
