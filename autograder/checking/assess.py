"""One mistake costs once: judge an answer as written, and on right versions of what it calls."""

from collections.abc import Callable
from dataclasses import replace

from autograder.checking.attempt import Attempt
from autograder.checking.exercise import Exercise
from autograder.checking.judge import judge
from autograder.checking.verdict import Verdict, listed
from autograder.exercises import EXERCISES


def assess(exercise: Exercise, seed: int, attempt: Callable[[Exercise, bool], Attempt]) -> Verdict:
    """`attempt(exercise, substitute)` is the call half, in this process or in a sandbox."""
    first = attempt(exercise, False)
    as_written = judge(exercise, seed, first)
    if as_written.passed or first.unattempted or first.relies_on == ():
        return as_written

    second = attempt(exercise, True)
    substituted = judge(exercise, seed, second)
    if substituted == as_written or substituted.score < as_written.score:
        return as_written

    used = [EXERCISES[name] for name in second.relies_on or () if name in EXERCISES]
    faulty = [e for e in used if not judge(e, seed, attempt(e, False)).passed]
    if not used or (not faulty and substituted.score == as_written.score):
        return as_written
    why = "is missing or not right yet."
    if not faulty:
        why = "passes its own check but does not work here. Does it return a list for an array?"
    names = listed(e.name for e in faulty or used)
    note = f"This was judged with a right version of {names}. Fix yours, which {why}"
    return replace(substituted, note=note)
