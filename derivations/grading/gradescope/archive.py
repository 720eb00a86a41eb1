"""The autograder zip. It carries this very version of the package, and pins its dependencies."""

import io
import re
from collections.abc import Iterator
from importlib.metadata import requires, version
from importlib.resources import files
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from derivations.grading.assignment import Assignment
from derivations.grading.variants import Variants


def autograder_zip(assignment: Assignment, variants: Variants, show_keys: bool) -> bytes:
    scripts = files(__package__)
    runner = scripts.joinpath("run_autograder.sh").read_text(encoding="utf-8")
    content = {
        "setup.sh": scripts.joinpath("setup.sh").read_text(encoding="utf-8").encode(),
        "run_autograder": (runner.rstrip() + " --show-keys" * show_keys + "\n").encode(),
        "assignment.md": assignment.path.read_bytes(),
        "assignment.variants.json": variants.as_json().encode(),
        "requirements.txt": _requirements().encode(),
        **dict(_sources()),
    }
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in content.items():
            member = ZipInfo(name)  # Its date is fixed, so the zip is the same each time.
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, ZIP_DEFLATED)
    return packed.getvalue()


def _requirements() -> str:
    needed = [each for each in requires("derivations") or () if ";" not in each]
    names = (re.split(r"[^\w.-]", each, maxsplit=1)[0] for each in needed)
    return "".join(f"{name}=={version(name)}\n" for name in names)


def _sources() -> Iterator[tuple[str, bytes]]:
    for package in ("derivations", "exact"):
        root = Path(str(files(package)))
        for path in sorted(root.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                yield f"package/{path.relative_to(root.parent).as_posix()}", path.read_bytes()
