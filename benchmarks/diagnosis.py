"""How the checker does now on answers that were written blind."""

from benchmarks.timing import table
from tests.blind import SAMPLES, verdict_on


def row(name, answers):
    right = [verdict_on(answer) for answer in answers if "fault" not in answer]
    wrong = [(answer, verdict_on(answer)) for answer in answers if "fault" in answer]
    named = sum(verdict.mistake == answer.get("mistake", "") for answer, verdict in wrong)
    return (
        name,
        f"{sum(verdict.passed for verdict in right)} of {len(right)}",
        f"{sum(not verdict.passed for _, verdict in wrong)} of {len(wrong)}",
        f"{named} of {len(wrong)} ({named / len(wrong):.1%})",
    )


if __name__ == "__main__":
    columns = ("sample", "right accepted", "wrong rejected", "true cause named")
    table(columns, [row(*sample) for sample in SAMPLES.items()])
