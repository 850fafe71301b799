"""The lessons that this installation ships."""

from functools import cache

from autograder.classroom.marking.notebook import read_notebook
from autograder.classroom.marking.plan import Plan, read_plan
from autograder.locations import NOTEBOOKS


@cache
def shipped_plans() -> dict[str, Plan]:
    return {path.stem: read_plan(path.read_bytes()) for path in sorted(NOTEBOOKS.glob("*.ipynb"))}


@cache
def shipped_texts() -> set[str]:
    """The text of every cell that a student is given."""
    notebooks = (read_notebook(path.read_bytes()) for path in NOTEBOOKS.glob("*.ipynb"))
    return {cell.source for notebook in notebooks for cell in notebook.cells}
