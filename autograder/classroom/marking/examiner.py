"""The judge's side of a run: verdicts on the answers as they now stand in the sandbox."""

from autograder.checking.assess import assess
from autograder.checking.attempt import Attempt
from autograder.checking.exercise import Exercise
from autograder.checking.judge import is_usable, judge
from autograder.checking.verdict import CheckerFault, Verdict
from autograder.classroom.marking.results import RECORDED
from autograder.classroom.marking.runner import Runner
from autograder.classroom.marking.script import Script, Step
from autograder.exercises import EXERCISES
from autograder.questions import Question, chosen_letter, questions, unanswered


class Examiner:
    """Keeps each attempt until a step rebinds something that the answer depends on."""

    def __init__(self, runner: Runner, script: Script, seed: int, keys: bool) -> None:
        self._runner, self._script, self._seed, self._keys = runner, script, seed, keys
        self._attempts: dict[str, dict[bool, Attempt]] = {}
        self._ready: dict[str, bool] = {}

    def run(self, step: Step) -> None:
        for name in step.statement.guards:
            if name in EXERCISES and name not in self._ready:
                attempt = self._attempt(EXERCISES[name], False)
                self._ready[name] = is_usable(EXERCISES[name], self._seed, attempt)
        self._runner.run(step, tuple(name for name, ready in self._ready.items() if ready))
        for name in list(self._attempts):
            if step.statement.binds & self._script.reach(name):
                self._forget(name)

    def verdict(self, name: str) -> Verdict:
        if name in EXERCISES:
            self._forget(name)
            return assess(EXERCISES[name], self._seed, self._attempt)
        answer = self._runner.look(name)
        if not self._keys:
            recorded = Verdict(name, "not attempted", reason=RECORDED)
            return recorded if chosen_letter(answer) else unanswered(name)
        if not isinstance(question := questions().get(name), Question):
            raise CheckerFault(f"this installation has no exercise or answer key for {name}")
        return question.judge(answer)

    def _forget(self, name: str) -> None:
        self._attempts.pop(name, None)
        self._ready.pop(name, None)

    def _attempt(self, exercise: Exercise, substitute: bool) -> Attempt:
        used = (self._script.reach(exercise.name) & EXERCISES.keys()) - {exercise.name}
        substitute = substitute and bool(used)
        known = self._attempts.setdefault(exercise.name, {})
        if substitute not in known:
            foregone = None if substitute else self._foregone(exercise, used)
            known[substitute] = foregone or self._runner.call(exercise, self._seed, substitute)
        return known[substitute]

    def _foregone(self, exercise: Exercise, used: set[str]) -> Attempt | None:
        """A right answer that calls an endless one need not sit out the time limit as well."""
        for name in used:
            earlier = self._attempts.get(name, {}).get(False)
            if earlier and earlier.halted:
                mended = self._attempt(exercise, True)
                calls_it = name in (mended.relies_on or ())
                if calls_it and judge(exercise, self._seed, mended).passed:
                    return Attempt(halted=earlier.halted, relies_on=mended.relies_on)
        return None
