"""The module in which a notebook's cells run, with the names that IPython would give it."""

from types import ModuleType
from typing import Any

MAIN = ModuleType("__main__")


def get_ipython() -> Any:
    """Most notebooks never ask for IPython, which takes longer to start than they take to run."""
    from autograder.classroom.sandbox.shell import SHELL

    return SHELL


def do_nothing(*_: object, **__: object) -> None:
    pass


vars(MAIN).update(get_ipython=get_ipython, display=do_nothing)
