"""The lessons that this installation ships."""

from functools import cache

from autograder.classroom.marking import Plan, read_plan
from autograder.locations import NOTEBOOKS


@cache
def shipped_plans() -> dict[str, Plan]:
    return {path.stem: read_plan(path.read_bytes()) for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
