"""The autograder's own scripts, run on a folder laid out as Gradescope lays it out."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from derivations.grading import assign
from tests.grading.course import EXAMPLE, copy_of_example, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the scripts are for Linux")

LIBRARIES = sysconfig.get_path("purelib")


def run(script, root, **environment):
    environment = os.environ | {"AUTOGRADER_ROOT": str(root)} | environment
    subprocess.run([script], cwd=root, env=environment, check=True, capture_output=True)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assign(copy_of_example(folder), None, folder / "out", gradescope=True, jobs=1)
    return folder / "out" / "autograder.zip"


def unpack(archive, root):
    with zipfile.ZipFile(archive) as packed:
        for member in packed.infolist():
            Path(packed.extract(member, root / "source")).chmod(member.external_attr >> 16)
    shutil.copy(root / "source" / "run_autograder", root)


@pytest.fixture(scope="module")
def root(archive, tmp_path_factory):
    """pip finds the pinned libraries in this environment, so nothing is downloaded."""
    root = tmp_path_factory.mktemp("autograder")
    unpack(archive, root)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run(root / "source" / "setup.sh", root, PATH=path, PYTHONPATH=LIBRARIES, PIP_NO_INDEX="1")
    (installed,) = root.glob("source/venv/lib/*/site-packages")
    write(installed, "libraries.pth", LIBRARIES)
    return root


def submit(root, sid, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    for name, content in files.items():
        write(root / "submission", name, content)
    write(root, "submission_metadata.json", json.dumps({"users": [{"sid": sid, "email": None}]}))
    run(root / "run_autograder", root)
    return json.loads((root / "results" / "results.json").read_text())


def test_a_submission_is_scored(root):
    work = (EXAMPLE / "files" / "00106.tex").read_text().replace("= 11.6", "= 11,600")
    results = submit(root, "00106", {"hw.tex": work, "json.py": "raise SystemExit(1)"})
    assert [test.get("score") for test in results["tests"]] == [2, 1, 2, 0, None, 2, 1, 4]
    assert results["score"] == 12
    assert results["tests"][3]["status"] == "failed"
    assert "lambda I" not in results["tests"][3]["output"]
    assert "not a zero" in results["output"]


def test_a_stranger_is_not_marked_on_anothers_variant(root):
    results = submit(root, "999", {"hw.md": "Q1: (1, 2)\nQ7: c"})
    assert "score" not in results["tests"][0]
    assert results["tests"][6]["score"] == 1
    assert "not on the roster" in results["output"]


def test_an_old_python_is_replaced(archive, tmp_path):
    """Stand-ins for an old Python and for uv record what they are asked to do."""
    unpack(archive, tmp_path)
    log = '#!/bin/sh\necho "$(basename "$0") $*" >> ../log\n'
    scripts = {
        **{f"bin/python3{v}": log + '[ "$1" != -c ]' for v in ("", ".11", ".12", ".13")},
        "source/uv/bin/uv": log,
        "source/venv/bin/python": log + "echo ../installed",
    }
    for name, script in scripts.items():
        write(tmp_path, name, script).chmod(0o755)
    run(tmp_path / "source" / "setup.sh", tmp_path, PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
    assert (
        "uv venv --seed --python 3.11 venv\npython -m pip install" in (tmp_path / "log").read_text()
    )
    assert (tmp_path / "installed" / "derivations" / "grading").is_dir()
