"""What an answer's bytecode shows: the globals it reads, and the parameters it does not."""

import dis
from collections.abc import Container
from functools import lru_cache
from types import CodeType, FunctionType


@lru_cache(maxsize=256)
def instructions(code: CodeType) -> tuple[tuple[str, object], ...]:
    """(operation, name) in order, with those of nested functions where they are defined."""
    found: list[tuple[str, object]] = []
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            found += [(op, name) for op, name in instructions(step.argval) if op == "LOAD_GLOBAL"]
        elif "FAST" in step.opname and isinstance(step.argval, tuple):
            # Since Python 3.13 one instruction may do two things: STORE_FAST_LOAD_FAST.
            operations = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
            found += zip([f"{word}_FAST" for word in operations], step.argval, strict=True)
        else:
            found.append((step.opname, step.argval))
    return tuple(found)


def globals_read(function: object, stop_at: Container[str] = ()) -> list[str]:
    """The global names read by `function`, and by the helpers beside it that it calls."""
    names: list[str] = []
    if isinstance(function, FunctionType):
        pending = [function]
        while pending:
            for operation, name in instructions(pending.pop().__code__):
                if operation == "LOAD_GLOBAL" and isinstance(name, str) and name not in names:
                    names.append(name)
                    helper = function.__globals__.get(name)
                    beside = getattr(helper, "__globals__", None) is function.__globals__
                    if beside and isinstance(helper, FunctionType) and name not in stop_at:
                        pending.append(helper)
    return names


def unread_positions(function: object) -> set[int]:
    """The positions of the parameters that are never read, or are overwritten first."""
    if not isinstance(function, FunctionType):
        return set()
    code = function.__code__
    first_use: dict[object, str] = {}
    for operation, name in instructions(code):
        if any(kind in operation for kind in ("_FAST", "_DEREF", "_CLOSURE")):
            first_use.setdefault(name, operation)
    parameters = code.co_varnames[: code.co_argcount]
    return {i for i, name in enumerate(parameters) if "LOAD" not in first_use.get(name, "")}
