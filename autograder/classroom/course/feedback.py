"""A student's feedback: one page that needs no other file, no script and no network."""

import re
from functools import cache

import jinja2

from autograder.classroom.course.folder import TEMPLATES
from autograder.classroom.course.results import StudentResult
from autograder.classroom.course.tables import number

_PICTURE = re.compile(r"!\[[^]\n]{0,200}]\((data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+)\)")


def feedback_page(result: StudentResult) -> bytes:
    return _template().render(result=result).encode(errors="replace")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "text_and_pictures": _PICTURE.split}
    return environment.get_template("feedback.html")
