"""Small assignments and classes for the tests of grading."""

import csv
import io
import shutil
import zipfile
from pathlib import Path
from textwrap import dedent

from derivations.grading import load_assignment
from derivations.grading.assignment.values import Value
from derivations.grading.marking.jobs import mark_response
from derivations.grading.submissions import Format, Response

EXAMPLE = Path(__file__).parents[2] / "examples" / "assignment"

RIDGE = r"Let $Z \in \mathbb{R}^{N \times d}$, $y \in \mathbb{R}^N$ and $\lambda > 0$."


def section(heading: str, text: str, settings: str) -> str:
    return f"## {heading}\n\n{text}\n\n```marking\n{dedent(settings).strip()}\n```\n\n"


QUIZ = (
    "# Quiz\n\n"
    + section("1. Sum", "Add a half and a third.", "key: 5/6\npoints: 2")
    + section("2. Slope", "Let $a$ be real. Differentiate its cube.", "key: 3a^2")
)


def write(folder: Path, name: str, content: str | bytes) -> Path:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def table(rows, delimiter=",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def zipped(files: dict[str, str | bytes], method=zipfile.ZIP_DEFLATED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_rows(path: Path, rows: list[dict[str, str]]) -> None:
    write(path.parent, path.name, table([rows[0].keys(), *(row.values() for row in rows)]))


def snapshot(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def copy_of_example(folder: Path) -> Path:
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    return folder / "regularisation.md"


class Last:
    """The last question of an assignment without draws, to mark answers in this process."""

    def __init__(self, folder: Path, text: str) -> None:
        assignment = load_assignment(write(folder, "one.md", text))
        self.question = assignment.questions[-1]
        self.variant: tuple[Value, ...] = tuple(assignment.data[n] for n in self.question.names)

    def mark(self, text, earlier=(), format=Format.TYPED, preamble=""):
        response = Response(text, format, preamble)
        return mark_response(self.question, self.variant, response, earlier)
