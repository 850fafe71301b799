"""Finding a written answer, with and without its cell's label."""

import pytest

from tests.marking.notebooks import (
    duplicate,
    first,
    merge,
    place,
    solved,
    strip,
    text_cell,
)
from tests.submissions import (
    PROOF,
    cell_of,
    code_cell,
)


def below(notebook, name, cell):
    notebook["cells"].insert(place(notebook, name) + 1, cell)
    return notebook


PROOFS = {
    "in its cell": lambda name: solved(),
    "below the placeholder": lambda name: solved(**{name: f"YOUR ANSWER HERE\n\n{PROOF}"}),
    "in a new cell": lambda name: below(solved(**{name: "untouched"}), name, text_cell(PROOF)),
    "merged with its prompt": lambda name: merge(solved(), place(solved(), name) - 1),
    "its prompt copied": lambda name: duplicate(solved(), place(solved(), name) - 1),
    "merged with what follows": lambda name: merge(solved(), place(solved(), name)),
    "its prompt deleted": lambda name: (
        solved() | {"cells": [cell for cell in solved()["cells"] if cell["id"] != f"about_{name}"]}
    ),
}


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("where", PROOFS)
def test_a_proof_is_found(mark, where, stripped):
    name = first("proof")
    notebook = PROOFS[where](name)
    assert mark(strip(notebook) if stripped else notebook).proofs[name] == PROOF


def test_a_photographed_proof_keeps_its_picture(mark):
    name = first("proof")
    notebook = solved(**{name: "![page](attachment:page.png)"})
    cell_of(notebook, name)["attachments"] = {"page.png": {"image/png": "AAAA"}}
    assert mark(notebook).proofs[name] == "![page](data:image/png;base64,AAAA)"


@pytest.mark.parametrize(
    ("cell", "at_the_end", "is_proof"),
    [
        (code_cell("# The errors sum to zero.\n# Divide by m."), False, True),
        (code_cell("The errors sum to zero, so divide by m."), False, True),
        (code_cell("np.mean([1, 2])  # an experiment"), False, False),
        (text_cell("Proof: the errors sum to zero."), True, True),
        (text_cell("This lesson took me two hours."), True, False),
    ],
)
def test_a_proof_in_the_wrong_cell_is_not_given_0_unseen(mark, cell, at_the_end, is_proof):
    name = first("proof")
    notebook = solved(**{name: "untouched"})
    notebook["cells"].insert(len(notebook["cells"]) if at_the_end else place(notebook, name), cell)
    assert mark(notebook).proofs[name] == ("".join(cell["source"]) if is_proof else "")
