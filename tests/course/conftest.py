import pytest

from autograder.classroom.marking import Marker
from tests.course.instructor import Instructor


@pytest.fixture(scope="module")
def marker():
    with Marker() as started:
        yield started


@pytest.fixture
def instructor(tmp_path, marker):
    return Instructor(tmp_path, marker)
