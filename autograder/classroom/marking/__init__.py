"""From a notebook's bytes to a verdict on each of its items.

    with Marker() as marker:  # first: its workers warm up while the caller goes on importing
        notebook = read_notebook(data)
        plans = lessons_in(notebook, known_plans)
        for job, result in marker.mark_all(Job(key, plan, seed, notebook) for plan in plans): ...

This package's top level imports nothing heavy.
"""

from autograder.classroom.marking.marker import Marker
from autograder.classroom.marking.notebook import Cell, Notebook, Unreadable, read_notebook
from autograder.classroom.marking.plan import Item, Plan, lessons_in, read_plan
from autograder.classroom.marking.results import Added, Answer, CellError, Fault, Job, Marked
