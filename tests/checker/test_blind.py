"""Answers written with no sight of the checker get the verdicts and causes that they should."""

import pytest

from tests.blind import SAMPLES, verdict_on

ANSWERS = {
    f"{sample}-{number}-{answer['exercise']}": answer
    for sample, answers in SAMPLES.items()
    for number, answer in enumerate(answers)
}


@pytest.mark.parametrize("answer", ANSWERS.values(), ids=ANSWERS)
def test_verdict(answer):
    verdict = verdict_on(answer)
    assert verdict.passed == ("fault" not in answer), verdict
    if "mistake" in answer:
        assert verdict.mistake == answer["mistake"], verdict
