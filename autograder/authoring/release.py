"""Take the answers out of a solution notebook, with nbgrader's own preprocessors."""

import copy
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors


class ClearAnswers(preprocessors.ClearSolutions):
    """Gives a concept question a blank that runs, where nbgrader's stub would stop Run All."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        item = cell.metadata.get("cs229", {})
        if item.get("kind") == "question" and cell.id == item["item"]:
            cell.source = f'{item["item"]} = "?"  # replace ? with the letter of your choice'
        return cell, resources


STEPS = (
    preprocessors.LockCells,
    ClearAnswers,
    preprocessors.ClearOutput,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
)


def student_version(solved: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(solved)
    for step in STEPS:
        notebook, _ = step().preprocess(notebook, {})
    return notebook
