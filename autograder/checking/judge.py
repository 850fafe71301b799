"""The judge half: turn one attempt into a verdict."""

from autograder.checking.attempt import Attempt
from autograder.checking.diagnosis import diagnose
from autograder.checking.evidence import evidence
from autograder.checking.exercise import Exercise, draw_trials
from autograder.checking.outcome import hushed
from autograder.checking.results import Result, compare_all
from autograder.checking.verdict import PARTIAL_CREDIT, Verdict, our_fault


def judge(exercise: Exercise, seed: int, attempt: Attempt) -> Verdict:
    with our_fault(exercise.name), hushed():
        return refusal(exercise, seed, attempt) or weigh(exercise, seed, attempt)


def is_usable(exercise: Exercise, seed: int, attempt: Attempt) -> bool:
    """Whether a lesson can go on with this answer: right on ordinary input, and harmless to it."""
    harmless = not any(outcome.changed for outcome in attempt.outcomes)
    return harmless and judge(exercise, seed, attempt).score > 0


def refusal(exercise: Exercise, seed: int, attempt: Attempt) -> Verdict | None:
    """The verdict on an attempt whose values do not matter."""
    name = exercise.name
    if attempt.unattempted:
        return Verdict(name, "not attempted", reason=attempt.unattempted)
    if attempt.halted or len(attempt.outcomes) != len(draw_trials(exercise, seed)):
        reason = attempt.halted or "Your code did not get through the cases."
        return Verdict(name, "wrong", mistake="did_not_finish", reason=reason)
    if all(o.failure and o.failure.kind == "NotImplementedError" for o in attempt.outcomes):
        reason = "Replace the line `raise NotImplementedError()` with your code, and run that cell."
        return Verdict(name, "not attempted", reason=reason)
    if exercise.derivation and attempt.differentiator:
        reason = (
            f"Your answer calls a numerical differentiator (`{attempt.differentiator}`). This is a "
            "derivation: work out the closed form on paper, and type that."
        )
        return Verdict(name, "wrong", mistake="numerical_derivative", reason=reason)
    if attempt.borrowed:
        reason = (
            f"Your answer hands the job to `{attempt.borrowed}`, so it earns nothing. "
            "Write it yourself, with NumPy."
        )
        return Verdict(name, "wrong", mistake="calls_library", reason=reason)
    return None


def weigh(exercise: Exercise, seed: int, attempt: Attempt) -> Verdict:
    results = compare_all(exercise, seed, attempt.outcomes)
    ordinary = [result for result in results if not result.trial.case.edge]
    if not all(result.right for result in ordinary):
        return wrong(exercise, attempt, ordinary, score=0.0)

    praise = f"It passed all {len(results)} cases."
    if exercise.criterion:
        finding = exercise.criterion(
            [r.trial for r in ordinary], [r.got.parts[0] for r in ordinary]
        )
        if not finding.passed:
            return Verdict(exercise.name, "wrong", 0.0, finding.mistake, finding.message)
        praise = finding.message

    if any(not result.right or result.got.changed for result in results):
        return wrong(exercise, attempt, results, score=PARTIAL_CREDIT)
    return Verdict(exercise.name, "right", 1.0, reason=praise)


def wrong(exercise: Exercise, attempt: Attempt, results: list[Result], score: float) -> Verdict:
    # The failing results come first, the smallest of them at the front.
    results = sorted(results, key=lambda r: (r.right, r.right and not r.got.changed, r.size))
    cause = diagnose(exercise, attempt, results)
    return Verdict(exercise.name, "wrong", score, *cause, evidence(exercise, results[0]))
