"""Generate a lesson's two notebooks from its source."""

import nbformat
from nbformat import NotebookNode

from autograder.authoring.execute import execute
from autograder.authoring.release import student_version
from autograder.authoring.source import read_lesson
from autograder.locations import NOTEBOOKS, SOLUTIONS


def solve(lesson: str) -> NotebookNode:
    notebook = read_lesson(lesson)
    execute(notebook)
    return notebook


def build_lesson(lesson: str) -> None:
    solved = solve(lesson)
    for folder, notebook in ((SOLUTIONS, solved), (NOTEBOOKS, student_version(solved))):
        path = folder / f"{lesson}.ipynb"
        path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
