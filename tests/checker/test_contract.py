"""Cases and points never change without a new version of the exercise contract."""

import hashlib

from autograder.exercises import CONTRACT, EXERCISES, fingerprint
from autograder.questions import Question, questions

DIGESTS = {1: "aaf6e526808b606d"}


def test_the_contract_is_the_recorded_one():
    terms = [(e.name, e.points, e.rtol, e.without, fingerprint(e, 0)) for e in EXERCISES.values()]
    terms += [(q.name, q.points, isinstance(q, Question) and q.key) for q in questions().values()]
    digest = hashlib.sha256(repr(terms).encode()).hexdigest()[:16]
    assert DIGESTS.get(CONTRACT) == digest, f"raise CONTRACT, and record {digest} for it here"
