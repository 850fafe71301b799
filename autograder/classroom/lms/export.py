"""From a course's results to the files that an LMS takes: its gradebook, and the feedback."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.classroom.course import Course, StudentResult
from autograder.classroom.course.folder import replacing
from autograder.classroom.intake import Identity
from autograder.classroom.intake.model import Lms
from autograder.classroom.lms import blackboard, canvas, columns, moodle
from autograder.classroom.lms.filling import Filling, Work
from autograder.classroom.lms.roster import Roster, read_roster
from autograder.classroom.lms.sheet import Column, Person, Sheet
from autograder.classroom.lms.table import as_csv
from autograder.classroom.lms.totals import comments, total
from autograder.errors import CourseError

FORMATS = {"canvas": canvas, "moodle": moodle, "blackboard": blackboard}


@dataclass(frozen=True)
class Export:
    """What was done, for the instructor to read before uploading."""

    filling: Filling
    lessons: list[str]
    out_of: float
    possible: float | None  # in the LMS, where its file says
    encoding: str  # of that file
    files: list[tuple[Path, str]]  # and where each is uploaded


def export(
    course: Course,
    lms: Lms,
    gradebook: Path | None,
    title: str | None,
    lessons: list[str],
    zero_missing: bool,
) -> Export:
    """Writes the files in the course's export/ folder. Needs the course's lock."""
    begun = _who_handed_in(course)
    if not begun:
        raise CourseError("Nothing has been graded in this course yet. Run `cs229 grade` first.")
    students = [student for lesson in lessons or begun for student in begun.get(lesson, ())]
    roster = _roster(course, lms, gradebook, students)
    if roster:
        column = columns.choose(roster.sheet, title, lessons or list(begun))
        lessons = lessons or _lessons_of(roster, column, begun)
    lessons = lessons or sorted(begun)
    out_of = sum(item.points for lesson in lessons for item in course.plan(lesson).items)
    if not roster:
        roster, column = _blank(lms, students, title or f"CS229 {', '.join(lessons)}", out_of)
    possible = columns.points_possible(column)
    filling = Filling(roster, column, (_work(each, lessons, lms) for each in course.results()))
    filling.fill(possible / out_of if possible and out_of else 1, zero_missing)
    files = list(_write(course, lms, filling))
    return Export(filling, lessons, out_of, possible, roster.encoding, files)


def _who_handed_in(course: Course) -> dict[str, list[Identity]]:
    """By lesson. An unreadable file counts only for a lesson that someone else has handed in."""
    handed_in, read = defaultdict(list), set()
    for result in course.results():
        for lesson, part in result.lessons.items():
            if part.status != "missing":
                handed_in[lesson].append(_identity(result, [lesson]))
            if part.status not in ("missing", "unreadable"):
                read.add(lesson)
    return {lesson: handed_in[lesson] for lesson in sorted(read)}


def _identity(result: StudentResult, lessons: list[str]) -> Identity:
    """With their id in the download of these lessons: Moodle's differs by assignment."""
    ids = filter(None, (result.lessons[lesson].lms_id for lesson in lessons))
    return replace(result.student, lms_id=next(ids, result.student.lms_id))


def _lessons_of(roster: Roster, column: Column, begun: dict[str, list[Identity]]) -> list[str]:
    """A Moodle worksheet tells its assignment by its ids, and other gradebooks by the title."""
    if roster.sheet.lms == "moodle":
        return [lesson for lesson in begun if any(map(roster.matcher.candidates, begun[lesson]))]
    named = columns.lessons_named(column, list(begun))
    if not named and len(begun) > 1 and len(roster.sheet.columns) > 1:
        raise CourseError(
            f'Which lessons count for "{column.title}"? Give --lesson for each, or --lesson all. '
            f"The course has {', '.join(begun)}."
        )
    return named


def _roster(course: Course, lms: Lms, given: Path | None, class_: list[Identity]) -> Roster | None:
    path = given or course.root / "pinned" / "roster"
    roster = read_roster(path, [s.name for s in class_], lms) if path.exists() else None
    if roster and roster.sheet.lms == lms:
        return roster
    if not given and any(student.lms == lms for student in class_):
        return None
    name = lms.title()
    problem = f"{given} is not {name}'s gradebook" if given else f"The students have no {name} ids"
    raise CourseError(
        f"{problem}. In {name}, use {FORMATS[lms].DOWNLOAD}, and give that file with --gradebook."
    )


def _blank(lms: Lms, students: list[Identity], title: str, out_of: float) -> tuple[Roster, Column]:
    """With no gradebook to fill in, the least that the LMS takes, from the download's ids."""
    named = (s for s in students if s.lms == lms and not (s.lms_id or "").startswith("anon_"))
    known = list(dict.fromkeys(named))
    rows, index = FORMATS[lms].blank(known, title, f"{out_of:g}")
    people = [
        Person(row, student.name, student.lms_id or "")
        for student, row in zip(known, rows[len(rows) - len(known) :], strict=True)
    ]
    column = Column(index, rows[0][index])
    return Roster(Sheet(lms, rows, 0 if lms == "blackboard" else None, people, [column])), column


def _work(result: StudentResult, lessons: list[str], lms: Lms) -> Work:
    return Work(
        _identity(result, lessons),
        result.label,
        total(result, lessons),
        [*(result.lessons[lesson].source for lesson in lessons), *result.unreadable],
        result.feedback,
        comments(result, lessons) if lms == "blackboard" else [],
    )


def _write(course: Course, lms: Lms, filling: Filling) -> Iterator[tuple[Path, str]]:
    folder, formats = course.root / "export", FORMATS[lms]
    tables = {"grades": filling.sheet.rows}
    if lms == "blackboard":
        said = {p: filling.works[p].comments for p in filling.filled if p in filling.works}
        tables["comments"] = blackboard.with_comments(filling.sheet, filling.column, said)
    for name, rows in tables.items():
        course.write(path := folder / f"{lms}-{name}.csv", as_csv(rows))
        yield path, formats.UPLOAD_GRADES
    path = folder / f"{lms}-feedback.zip"
    with replacing(course.root, path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for person, work in filling.works.items():
            entry = work.page and formats.feedback(person, work.sources, work.page.read_bytes())
            if entry:
                archive.writestr(*entry)
            else:
                why = f"{lms.title()} holds no file of theirs, so send their feedback yourself"
                filling.remarks.append((work.label, why))
    yield path, formats.UPLOAD_FEEDBACK
