"""Copies what was handed in to submitted/, and records whose it is and when it came."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from autograder.classroom.course.catalogue import shipped_plans
from autograder.classroom.course.choosing import Attempt, choose, receipt_for
from autograder.classroom.course.folder import Course, digest
from autograder.classroom.course.gradebook import utc
from autograder.classroom.course.pins import pin
from autograder.classroom.course.records import Receipt, Unread
from autograder.classroom.course.students import Register
from autograder.classroom.intake import Intake, Student
from autograder.errors import CourseError

UNFINISHED = ".unfinished"


@dataclass(frozen=True)
class Fate:
    """What became of one file."""

    file: str
    student: str
    outcome: str  # "accepted", "superseded", "unreadable", "not released", "refused" or "ignored"
    detail: str


@contextmanager
def collecting(course: Course, paths: Iterable[Path]) -> Iterator[None]:
    """Leaves a note if it is cut short, when submitted/ holds files that the gradebook does not."""
    course.write(course.root / UNFINISHED, " ".join(map(str, paths)).encode(errors="replace"))
    yield
    (course.root / UNFINISHED).unlink()


def require_collected(course: Course) -> None:
    if (note := course.root / UNFINISHED).exists():
        paths = note.read_text("utf-8")
        raise CourseError(f"`cs229 grade {paths}` stopped before it had read all. Run it again.")


class Collector:
    def __init__(self, course: Course, register: Register) -> None:
        self.course, self.register = course, register
        self.lessons = set(course.lessons)
        self.plans = shipped_plans() | {lesson: course.plan(lesson) for lesson in self.lessons}
        self.accepted = set(self.plans if course.settings.add_lessons else self.lessons)
        self.fates: list[Fate] = []
        self._unreadable: dict[str, list[Unread]] = {}
        self._names: Counter[str] = Counter()

    def collect(self, intake: Intake, track: Callable[[Sequence[Student]], Iterable]) -> list[Fate]:
        """Returns the fate of every file. `track` shows the progress."""
        self._names.update(student.identity.name for student in intake.students)
        for skipped in intake.skipped:
            outcome = "refused" if skipped.refused else "ignored"
            self.fates.append(Fate(skipped.path, "", outcome, skipped.reason))
        for student in track(intake.students):
            self._take(student)
        self._record_unreadable()
        return self.fates

    def _take(self, student: Student) -> None:
        choice = choose(student, self.plans, self.accepted)
        identity = student.identity
        name = self.register.enrol(identity, choice.attempts, self._names[identity.name] > 1)
        for lesson, attempt in choice.attempts.items():
            if lesson not in self.lessons:
                pin(self.course, self.plans[lesson])
                self.lessons.add(lesson)
            self._keep(name, lesson, attempt, receipt_for(attempt, student, lesson))
        self._unreadable.setdefault(name, []).extend(choice.unreadable)
        self.fates += [Fate(u.origin, name, "unreadable", u.cause) for u in choice.unreadable]
        self.fates += [Fate(file, name, "superseded", why) for file, why in choice.passed_over]
        self.fates += [Fate(file, name, "not released", each) for file, each in choice.unreleased]

    def _record_unreadable(self) -> None:
        """An unreadable file stands for the lessons that its owner lacks, until those arrive."""
        for student, found in self._unreadable.items():
            lacking = sorted(self.lessons - self.register.receipts[student].keys())
            origins = {file.origin for file in found}
            earlier = [
                file
                for file in self.register.unreadable[student]
                if file.origin not in origins and set(file.lessons) & set(lacking)
            ]
            found = [replace(file, lessons=file.lessons or tuple(lacking)) for file in found]
            self.register.unreadable[student] = (*earlier, *found)

    def _keep(self, student: str, lesson: str, attempt: Attempt, receipt: Receipt) -> None:
        held = self.register.receipts[student].get(lesson)
        path = self.course.notebook("submitted", lesson, student)
        if held and (why := _objection(receipt, held, self.course.replaced(path, attempt.data))):
            self.fates.append(Fate(receipt.origin, student, *why))
            return
        if held and held.digest == receipt.digest:
            receipt = _with_known_timing(receipt, held)
        if path.exists() and digest(path.read_bytes()) != receipt.digest:
            self.course.set_aside(path)
        self.course.write(path, attempt.data)
        _stamp(self.course, path.with_name("timestamp.txt"), receipt.submitted)
        self.register.receipts[student][lesson] = receipt
        self.fates.append(Fate(receipt.origin, student, "accepted", lesson))


def _objection(new: Receipt, held: Receipt, replaced: Path) -> tuple[str, str] | None:
    """The outcome for a file that must not replace the one held, with the reason."""
    if new.submitted and held.submitted and new.submitted != held.submitted:
        is_earlier = new.submitted.timestamp() < held.submitted.timestamp()
        return ("superseded", f"{held.origin} was handed in later") if is_earlier else None
    # Grading last week's download again must not undo a resubmission.
    if new.digest != held.digest and new.origin != held.origin and replaced.exists():
        return "refused", f"{held.origin} has replaced it. To go back to it, delete {replaced}"
    return None


def _with_known_timing(receipt: Receipt, held: Receipt) -> Receipt:
    """The same file again, from a source that says less about it, stays as late as it was."""
    if held.lms_id and not receipt.lms_id:
        return held
    late = held.late if receipt.late is None else receipt.late
    return replace(receipt, submitted=receipt.submitted or held.submitted, late=late)


def _stamp(course: Course, path: Path, submitted: datetime | None) -> None:
    if submitted:
        course.write(path, f"{utc(submitted)} UTC".encode())
    else:
        path.unlink(missing_ok=True)
