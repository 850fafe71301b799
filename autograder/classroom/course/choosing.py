"""Which of a student's files counts for each lesson, and what became of the rest."""

import codecs
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from autograder.classroom.course.catalogue import shipped_texts
from autograder.classroom.course.folder import digest
from autograder.classroom.course.records import Receipt, Unread
from autograder.classroom.intake import File, Refused, Student
from autograder.classroom.marking import Plan, Unreadable, lessons_in, read_notebook


@dataclass
class Attempt:
    file: File
    data: bytes
    doubts: list[str] = field(default_factory=list)


@dataclass
class Choice:
    attempts: dict[str, Attempt] = field(default_factory=dict)  # by lesson
    unreadable: list[Unread] = field(default_factory=list)
    passed_over: list[tuple[str, str]] = field(default_factory=list)  # a file, and why
    unreleased: list[tuple[str, str]] = field(default_factory=list)  # a file, and its lesson


def choose(student: Student, plans: Mapping[str, Plan], accepted: Collection[str]) -> Choice:
    choice = Choice()
    for file in student.files:
        try:
            held = lessons_held(data := file.read(), plans.values())
        except (Refused, Unreadable) as cause:
            name = PurePath(file.path).name.lower()
            meant = tuple(lesson for lesson in plans if lesson in name)
            choice.unreadable.append(Unread(file.path, str(cause), meant))
            continue
        for plan in held:
            if plan.lesson in accepted:
                _consider(choice, plan, Attempt(file, data))
            else:
                choice.unreleased.append((file.path, plan.lesson))
    return choice


def lessons_held(data: bytes, plans: Iterable[Plan]) -> list[Plan]:
    if held := lessons_in(read_notebook(data), plans):
        return held
    raise Unreadable("it is not a notebook of this course")


def receipt_for(attempt: Attempt, student: Student, lesson: str) -> Receipt:
    file, repairs = attempt.file, []
    name = PurePath(file.path).name
    if not name.endswith(f"{lesson}.ipynb") and PurePath(name).stem != student.identity.name:
        repairs.append(f"{name} was recognised as {lesson} by its content.")
    if attempt.data.startswith(codecs.BOM_UTF8):
        repairs.append("A byte order mark at the start of the file was ignored.")
    return Receipt(
        digest(attempt.data),
        file.path,
        file.submitted,
        file.late,
        student.identity.lms_id,
        tuple(repairs),
        tuple(attempt.doubts),
    )


def _consider(choice: Choice, plan: Plan, older: Attempt) -> None:
    """The latest attempt counts, unless it is a copy on which no work was done."""
    lesson = plan.lesson
    latest = choice.attempts.setdefault(lesson, older)
    if latest is older:
        return
    differs = older.data != latest.data and _is_worked(older, plan)
    if differs and not _is_worked(latest, plan):
        choice.attempts[lesson] = older
        choice.passed_over.append((latest.file.path, f"an untouched copy of {lesson}"))
        return
    choice.passed_over.append((older.file.path, f"an earlier attempt at {lesson}"))
    if differs and older.file.submitted == latest.file.submitted:
        latest.doubts.append(f"{latest.file.path} was graded, and not {older.file.path}")


def _is_worked(attempt: Attempt, plan: Plan) -> bool:
    given = shipped_texts() | {cell.source for cell in plan.cells}
    cells = read_notebook(attempt.data).cells
    return any(cell.source not in given and cell.grade_id != "setup" for cell in cells)
