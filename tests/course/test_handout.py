"""The hand-out holds no secret, and works where the repository is not."""

import io
import json
import re
import sys
import sysconfig
import zipfile

import pytest

from autograder.classroom.course import Course
from autograder.questions import questions
from tests.course.instructor import ENVIRONMENT, ITEMS, LESSON, PROOF, QUESTION, run
from tests.submissions import answer, as_bytes, cell_of


def contents(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unpacked(instructor):
    files = contents((instructor.course / "handout.zip").read_bytes())
    [wheel] = [name for name in files if name.endswith(".whl")]
    return files, wheel, contents(files[wheel])


@pytest.mark.parametrize("graded", [False, True])
def test_it_holds_no_secret(instructor, graded):
    instructor.release("01", graded=graded)
    files, wheel, package = unpacked(instructor)
    assert set(files) == {"cs229/README.md", f"cs229/{LESSON}.ipynb", wheel}
    assert wheel.removeprefix("cs229/") in files["cs229/README.md"].decode()
    assert [n for n in package if n.endswith(".ipynb")] == [f"autograder/notebooks/{LESSON}.ipynb"]
    assert not any(re.search("solutions|sample|__pycache__", name) for name in package)
    everything = b"\n".join((package | files).values()).decode(errors="replace")
    assert str(Course.open(instructor.course).settings.seed) not in everything
    assert any(name.startswith("autograder/questions/0") for name in package) != graded
    for key in (questions()[PROOF].rubric[0], questions()[QUESTION].options["a"].why):
        assert not graded or key[:40] not in everything
    [metadata] = [data.decode() for name, data in package.items() if name.endswith("METADATA")]
    needed = [
        line for line in metadata.splitlines() if "Requires-Dist" in line and "extra" not in line
    ]
    assert "Requires-Dist: ipython" in needed
    assert not any("jupyter" in line or "nbgrader" in line for line in needed)


def test_a_later_handout_is_a_new_version_to_pip(instructor):
    instructor.release("01")
    first = unpacked(instructor)[1]
    instructor.release("01")
    assert unpacked(instructor)[1] == first
    instructor.release("00")
    assert unpacked(instructor)[1] != first


def test_a_student_installs_it_and_works(instructor, tmp_path):
    instructor.release("01", graded=True)
    instructor.decide(drop=["predict"])
    instructor.release()
    zipfile.ZipFile(instructor.course / "handout.zip").extractall(tmp_path)
    [wheel] = (tmp_path / "cs229").glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    python = tmp_path / "venv/bin/python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-index",
        "--no-deps",
        wheel,
        cwd=tmp_path,
    )
    # The dependencies are borrowed, but not the .pth file that points at the repository.
    [site] = tmp_path.glob("venv/lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    student = {"cwd": tmp_path, "env": ENVIRONMENT | {"PYTHONPATH": "", "COLUMNS": "200"}}
    where = run(python, "-c", "import autograder; print(autograder.__file__)", **student).stdout
    assert where.startswith(str(site))

    cs229 = python.with_name("cs229")
    run(cs229, "lab", "--copy-only", **student)
    [path] = (tmp_path / "work").glob("*.ipynb")
    assert path.read_bytes() == instructor.notebook("release").read_bytes()
    notebook = json.loads(path.read_bytes())
    for name in ("add_intercept", "cost"):
        cell_of(notebook, name)["source"] = answer(LESSON, name)
    path.write_bytes(as_bytes(notebook))
    progress = run(cs229, "progress", **student).stdout
    kept = sum(item.kind == "exercise" for item in ITEMS) - 1
    assert re.search(rf"{LESSON} +2/{kept} ", progress) and "00_" not in progress
