"""What a person marked outlives regrades and changes of settings."""

import pytest

from autograder.errors import CourseError
from tests.course.instructor import AUTOGRADED, LESSON, NO_PROOFS, POINTS, PROOF, TOTAL
from tests.submissions import submission

ONE_PROOF = NO_PROOFS | {PROOF: "right"}


@pytest.fixture
def marked(instructor):
    instructor.receive("one.ipynb", submission(LESSON, **ONE_PROOF))
    instructor.grade()
    instructor.mark("one", PROOF, 1, "Say <why>.", extra=0.5)
    return instructor


def test_a_mark_reaches_the_tables_and_the_page_with_no_regrade(marked):
    assert marked.refresh().marked == 0
    assert (marked.score("one"), marked.grades()["one"]["status"]) == (AUTOGRADED + 1.5, "graded")
    assert "Say &lt;why&gt;." in marked.feedback("one")


def test_a_regrade_keeps_marks(marked):
    marked.mark("one", "cost", 0.25)
    marked.decide(seed=5)
    summary = marked.refresh()
    assert (summary.marked, summary.attention) == (1, [])
    assert marked.score("one") == AUTOGRADED + 1.5 - POINTS["cost"] + 0.25
    assert marked.results("one")[PROOF]["message"] == "Say <why>."
    with marked.gradebook() as book:
        submitted = book.find_submission(LESSON, "one")
        assert (submitted.score, submitted.needs_manual_grade) == (marked.score("one"), False)


def test_a_changed_proof_is_pointed_out_until_it_is_marked_again(marked):
    marked.receive("one.ipynb", submission(LESSON, **ONE_PROOF | {PROOF: "Another argument."}))
    marked.grade()
    marked.decide(seed=5)
    assert f"{PROOF} has changed since it was marked" in marked.refresh().attention[0]
    assert marked.score("one") == AUTOGRADED + 1.5
    assert "changed since marked" in marked.grades()["one"]["status"]
    assert "earlier version" in marked.feedback("one")
    marked.mark("one", PROOF, 2)
    assert marked.refresh().attention == []


def test_a_mark_keeps_its_share_when_points_change(marked):
    marked.decide(points={PROOF: 10 * POINTS[PROOF], "cost": POINTS["cost"] + 0.5})
    marked.refresh()
    assert marked.score("one") == AUTOGRADED + 0.5 + 10 + 0.5
    marked.decide(points={PROOF: 0})
    with pytest.raises(CourseError, match="would lose the marks"):
        marked.refresh()
    marked.decide(points={})
    marked.refresh()
    assert marked.score("one") == pytest.approx(AUTOGRADED + 1.5)


def test_a_dropped_proof_comes_back_with_its_mark(marked):
    marked.decide(drop=[PROOF])
    marked.refresh()
    assert marked.score("one") == AUTOGRADED
    assert float(marked.grades()["one"]["max_score"]) == TOTAL - POINTS[PROOF]
    marked.decide(drop=[])
    assert marked.refresh().attention == []
    assert marked.score("one") == AUTOGRADED + 1.5
    assert marked.results("one")[PROOF]["message"] == "Say <why>."
