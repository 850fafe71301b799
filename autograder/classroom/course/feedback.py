"""A student's feedback: one page that needs no other file, no script and no network."""

from functools import cache

import jinja2

from autograder.checking.verdict import with_code
from autograder.classroom.course.folder import TEMPLATES
from autograder.classroom.course.results import StudentResult
from autograder.classroom.course.tables import number
from autograder.classroom.course.typesetting import as_html
from autograder.classroom.pages import load_page


def feedback_page(result: StudentResult) -> bytes:
    return _template().render(result=result).encode(errors="replace")


@cache
def _template() -> jinja2.Template:
    return load_page(
        TEMPLATES / "feedback.html", number=number, as_html=as_html, with_code=with_code
    )
