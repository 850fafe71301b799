import pytest

from autograder.classroom.marking import Marker
from tests.marking.notebooks import mark_with


@pytest.fixture(scope="package")
def marker():
    with Marker() as opened:
        yield opened


@pytest.fixture
def mark(marker):
    return lambda notebook, **options: mark_with(marker, notebook, **options)
