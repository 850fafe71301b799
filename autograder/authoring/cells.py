"""The nbgrader cells that set one exercise, question or proof."""

from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.checking.exercise import Exercise
from autograder.checking.inspection import globals_read
from autograder.checking.verdict import listed
from autograder.exercises import CONTRACT, may_use
from autograder.listing import stub_and_body
from autograder.questions import Proof, Question


def setup_cell(lesson: str, imports: str) -> NotebookNode:
    source = (
        f"{imports}\nfrom autograder import begin, check, hint, ready, solution\n\n"
        f'begin("{lesson}", contract={CONTRACT})'
    )
    return graded(new_code_cell(source), "setup", locked=True)


def cells_for(item: Exercise | Question | Proof) -> list[NotebookNode]:
    name = item.name
    check = graded(new_code_cell(f'check("{name}")'), f"check_{name}", item.points, locked=True)
    match item:
        case Exercise():
            prompt, answers = exercise_prompt(item), [exercise_answer(item), check]
        case Question():
            answer = graded(new_code_cell(f'{name} = "{item.key}"'), name, solution=True)
            prompt, answers = question_prompt(item), [answer, check]
        case Proof():
            answer = graded(new_markdown_cell(item.model_answer), name, item.points, solution=True)
            prompt, answers = proof_prompt(item), [answer]
    cells = [new_markdown_cell(prompt, id=f"about_{name}"), *answers]
    for cell in cells:
        cell.metadata.cs229 = {"item": name, "kind": type(item).__name__.lower()}
    return cells


def exercise_prompt(exercise: Exercise) -> str:
    name = exercise.name
    lines = ["Work it out on paper, then type the closed form."] if exercise.derivation else []
    earlier = may_use(exercise)
    if handy := [used for used in globals_read(exercise.reference, earlier) if used in earlier]:
        lines.append(f"You may call {listed(handy)}.")
    if exercise.without:
        lines.append(f"Do not call {listed(exercise.without, 'or')}.")
    lines.append(f'Stuck? Run `hint("{name}")` in a new cell.')
    return (
        f"#### {'Derivation' if exercise.derivation else 'Exercise'}: `{name}`\n\n{' '.join(lines)}"
    )


def exercise_answer(exercise: Exercise) -> NotebookNode:
    stub, body = stub_and_body(exercise.reference)
    source = f"{stub}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return graded(new_code_cell(source), exercise.name, solution=True)


def question_prompt(question: Question) -> str:
    options = "\n".join(f"- **({k})** {option.text}" for k, option in question.options.items())
    return f"#### Question\n\n{question.prompt.strip()}\n\n{options}"


def proof_prompt(proof: Proof) -> str:
    return (
        f"#### Written answer\n\n{proof.prompt.strip()}\n\n"
        "Double-click the next cell and write there. A person marks this one; if you study alone, "
        f'compare yours with `solution("{proof.name}")`.'
    )


def graded(
    cell: NotebookNode,
    grade_id: str,
    points: int | None = None,
    solution: bool = False,
    locked: bool = False,
) -> NotebookNode:
    marks: dict[str, Any] = {} if points is None else {"points": points}
    cell.id = grade_id
    cell.metadata.nbgrader = {
        "schema_version": 3,
        "grade_id": grade_id,
        "grade": bool(marks),
        "solution": solution,
        "locked": locked,
        "task": False,
        **marks,
    }
    return cell
