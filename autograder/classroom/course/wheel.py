"""Packs the running installation as a wheel, so that others get this very version."""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from pathlib import Path

import cs229lib
from autograder.classroom.course.folder import digest
from autograder.classroom.zips import zipped
from autograder.locations import NOTEBOOKS, PACKAGE, SOLUTIONS

DISTRIBUTION = "cs229-course"
_FOR_INSTRUCTORS = {
    *("charset-normalizer", "filelock", "jinja2", "jupytext", "nbgrader", "py-landlock"),
    *("pyseccomp", "latex2mathml", "python-dateutil", "tomlkit"),
}
_FOR_JUPYTERLAB = {"jupyterlab"}
_HELD_BACK_BY_COLAB = {"ipython", "ipywidgets", "psutil"}  # it runs on its own old versions

# The sample class, for one, holds answers.
_INSTRUCTORS_FILES = re.compile(
    r"autograder/(authoring/|classroom/(?!__init__|marking/|sandbox/)"
    r"|commands/(?!__init__|lab\.|progress\.))"
)
_KEYS = re.compile(r"autograder/questions/.*\.toml")


def whole_wheel() -> tuple[str, bytes]:
    """The file name and bytes of a wheel that can grade: it holds the keys and the solutions."""
    files = _code()
    for name, folder in (("notebooks", NOTEBOOKS), ("solutions", SOLUTIONS)):
        files |= {f"autograder/{name}/{p.name}": p.read_bytes() for p in folder.glob("*.ipynb")}
    return _pack(files, distribution(DISTRIBUTION).requires or [])


def student_wheel(notebooks: Mapping[str, bytes], keys: bool) -> tuple[str, bytes]:
    """A wheel whose lessons are `notebooks`, with no solutions and only what a learner needs."""
    files = {
        name: data
        for name, data in _code().items()
        if not _INSTRUCTORS_FILES.match(name) and (keys or not _KEYS.match(name))
    }
    files |= {f"autograder/notebooks/{lesson}.ipynb": data for lesson, data in notebooks.items()}
    requirements = []
    for line in distribution(DISTRIBUTION).requires or []:
        name = re.split(r"[^\w.-]", line)[0]
        if name in _FOR_INSTRUCTORS or "extra ==" in line:
            continue
        if name in _HELD_BACK_BY_COLAB:
            requirements.append(name)
        in_extra = name in _FOR_JUPYTERLAB | _HELD_BACK_BY_COLAB
        requirements.append(f"{line}; extra == 'lab'" if in_extra else line)
    return _pack(files, requirements)


def _code() -> dict[str, bytes]:
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for package in (PACKAGE, Path(cs229lib.__file__).parent)
        for path in package.rglob("*")
        if path.is_file()
        and not (path.is_relative_to(NOTEBOOKS) or path.is_relative_to(SOLUTIONS))
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(package).parts
        )
        and not path.name.endswith(("~", ".bak", ".orig"))
    }


def _pack(files: dict[str, bytes], requirements: Iterable[str]) -> tuple[str, bytes]:
    installed = distribution(DISTRIBUTION)
    files = dict(sorted(files.items()))
    # pip would not replace an earlier hand-out that had the same version.
    version = f"{installed.version.partition('+')[0]}+c{digest(b''.join(files.values()))[:8]}"
    stem = f"{DISTRIBUTION.replace('-', '_')}-{version}"
    requirements = list(requirements)
    extras = sorted(set(re.findall(r"extra == .([\w-]+)", " ".join(requirements))))
    metadata = [
        "Metadata-Version: 2.1",
        f"Name: {DISTRIBUTION}",
        f"Version: {version}",
        *(f"{key}: {installed.metadata[key]}" for key in ("Summary", "Requires-Python")),
        *(f"Provides-Extra: {extra}" for extra in extras),
        *(f"Requires-Dist: {line}" for line in requirements),
    ]
    described = {
        name: installed.read_text(name) or "" for name in ("entry_points.txt", "licenses/LICENSE")
    }
    described["METADATA"] = "\n".join(metadata) + "\n"
    described["WHEEL"] = (
        "Wheel-Version: 1.0\nGenerator: cs229\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in described.items()}
    record = [f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*record, f"{stem}.dist-info/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
