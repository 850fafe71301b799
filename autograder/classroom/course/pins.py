"""A lesson as it was when it joined the course, so that no upgrade changes it unasked."""

from pathlib import Path

import msgspec

from autograder.classroom.course.folder import Course, digest, read_stored
from autograder.classroom.marking import Plan
from autograder.errors import CourseError
from autograder.locations import NOTEBOOKS, SOLUTIONS


class Pin(msgspec.Struct, frozen=True):
    contract: int
    seed: int  # the fingerprints' own, so that they outlive a change of the course's
    fingerprints: dict[str, str]


def pinned(course: Course, lesson: str, name: str) -> Path:
    return course.root / "pinned" / lesson / name


def pin(course: Course, plan: Plan) -> None:
    """Takes a lesson from this installation into the course."""
    lesson, seed = plan.lesson, course.settings.seed
    if plan.contract != course.settings.contract:
        raise _upgraded(course, f"{lesson} is now at contract version {plan.contract}")
    for step, folder in (("source", SOLUTIONS), ("release", NOTEBOOKS)):
        data = (folder / f"{lesson}.ipynb").read_bytes()
        course.write(pinned(course, lesson, f"{step}.ipynb"), data)
    fingerprints = _fingerprints([item.name for item in plan.items], seed)
    data = msgspec.json.encode(Pin(plan.contract, seed, fingerprints))
    course.write(pinned(course, lesson, "pin.json"), msgspec.json.format(data))


def require_unchanged(course: Course, lesson: str) -> None:
    """Refuses to go on where this installation would judge the lesson differently."""
    from autograder.exercises import CONTRACT

    was = _read(course, lesson)
    if {was.contract, course.settings.contract} != {CONTRACT}:
        raise _upgraded(course, f"the exercises are now at contract version {CONTRACT}")
    kept = [name for name in was.fingerprints if name not in course.settings.drop]
    now = _fingerprints(kept, was.seed)
    if changed := [name for name in kept if now.get(name) != was.fingerprints[name]]:
        raise _upgraded(course, f"{lesson} has other cases or keys for {', '.join(changed)}")


def edition(course: Course, lesson: str) -> str:
    """Changes when the lesson's submissions must be marked again."""
    items = [(item.name, item.points) for item in course.plan(lesson).items]
    was = _read(course, lesson)
    decisive = (items, course.settings.seed, was.contract, was.seed, was.fingerprints)
    return digest(msgspec.json.encode(decisive))


def _read(course: Course, lesson: str) -> Pin:
    return read_stored(pinned(course, lesson, "pin.json"), msgspec.json.Decoder(Pin).decode)


def _fingerprints(names: list[str], seed: int) -> dict[str, str]:
    from autograder.exercises import EXERCISES, fingerprint
    from autograder.questions import Question, questions

    found = {}
    for name in names:
        if name in EXERCISES:
            found[name] = fingerprint(EXERCISES[name], seed)
        elif isinstance(question := questions().get(name), Question):
            found[name] = question.key
    return found


def _upgraded(course: Course, change: str) -> CourseError:
    return CourseError(
        f"The installation has changed since this course (contract version "
        f"{course.settings.contract}) was made: {change}. Nothing was graded. Go back to the "
        f"earlier one, or move the course to this one with `cs229 release --upgrade --out "
        f"{course.root}`, after which `cs229 grade` marks everyone again."
    )
