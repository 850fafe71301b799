"""The lessons by name, and the short ways to name one."""

from collections.abc import Iterable, Sequence

from autograder.errors import CourseError

LESSON_NAMES = (
    "00_start_here",
    "01_linear_regression",
    "02_gradient_descent",
    "03_stochastic_gradient_descent",
    "04_normal_equations",
    "05_maximum_likelihood",
    "06_locally_weighted_regression",
    "07_logistic_regression",
    "08_newtons_method",
    "09_capstone",
)


def find_lessons(typed: Iterable[str], among: Sequence[str] = LESSON_NAMES) -> list[str]:
    """Lessons in course order, each given as `01_linear_regression`, `01` or `1`; or `all`."""
    found: set[str] = set()
    for text in typed:
        name = text.removesuffix(".ipynb")
        matches = [full for full in among if name.zfill(2) in (full, full[:2], "all")]
        if not matches:
            raise CourseError(f"There is no lesson {text!r}. The lessons: {', '.join(among)}.")
        found.update(matches)
    return sorted(found)
