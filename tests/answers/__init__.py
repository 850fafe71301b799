"""Model-written right answers, a module for each lesson.

A function `cost__by_loop` is an answer to `cost`.
"""

import importlib
import pkgutil


def right_answers(name):
    modules = (
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    )
    return [
        f for module in modules for key, f in vars(module).items() if key.startswith(f"{name}__")
    ]
