"""A pasted document, typeset with a mark on each claim. It can include no file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise

from markupsafe import Markup

from derivations.checking.document import check as check_text
from derivations.checking.report import CheckedClaim
from derivations.documents import read_text
from derivations.documents.located import cut
from derivations.documents.model import (
    Block,
    Formula,
    Heading,
    Located,
    Opening,
    Piece,
    Sentence,
    Table,
)
from derivations.output.printable import printable
from derivations.web.shown import Json, counterexample, formula, prose
from derivations.web.templates import render

_STRUCTURE = re.compile(
    r"(?P<lines>\\(?:begin|end)\{(?:align|gather|equation|eqnarray|multline|split|flalign)[^}]*\})"
    r"|(?P<opens>\\begin\b|\{|\\left\b)|(?P<closes>\\end\b|\}|\\right\b)|(?P<row>\\\\)"
    r"|(?P<sign>(?<![:!<>=])(?<!\\not)=|\\(?:approx|[lg]eq?|implies|q?quad)\b)|\\.",
    re.DOTALL,
)
_SHORT = 24
"""A left side of up to this many characters is what the rows below it are indented by."""


@dataclass
class Run:
    """Words, a formula, or one row of a display, with the places of the claims that begin in it."""

    html: Markup | str
    position: tuple[int, int]
    is_display: bool = False
    claims: list[int] = field(default_factory=list)


@dataclass
class Passage:
    kind: str
    """`heading`, `paragraph`, `item` or `table`."""
    rows: list[list[list[Run]]]
    """Rows of cells. All but a table have one cell."""


def check(text: str, format: str) -> Json:
    report = check_text(text, format=format)
    passages = list(_passages(read_text(text, format=format).blocks))
    runs = [run for passage in passages for row in passage.rows for cell in row for run in cell]
    runs.sort(key=lambda run: run.position)
    starts = [run.position for run in runs]
    for at, claim in enumerate(report.claims if runs else ()):
        runs[max(0, bisect_right(starts, (claim.line, claim.column)) - 1)].claims.append(at)
    return {
        "counts": report.counts,
        "claims": list(map(_claim, report.claims)),
        "remarks": [{"line": note.line, "message": note.message} for note in report.remarks],
        "html": render("document.html", passages=passages, claims=report.claims),
    }


def _claim(claim: CheckedClaim) -> Json:
    return {
        "line": claim.line,
        "column": claim.column,
        "end_line": claim.end_line,
        "end_column": claim.end_column,
        "verdict": claim.verdict,
        "code": claim.code,
        "formula": formula(claim.latex or claim.text),
        "message": prose(claim.message),
        "conditions": list(map(formula, claim.conditions)),
        "counterexample": counterexample(claim.counterexample),
        "fix": claim.fix and formula(claim.fix),
        "missing_hypothesis": claim.missing_hypothesis and formula(claim.missing_hypothesis),
        "edit": claim.edit and asdict(claim.edit),
    }


def _passages(blocks: Sequence[Block]) -> Iterator[Passage]:
    """Sentences are joined into the paragraphs and list items that they came from."""
    paragraph: Passage | None = None
    for block in blocks:
        match block:
            case Sentence(pieces, Opening.SPACE | Opening.LINE) if paragraph:
                runs = _runs(pieces)
                paragraph.rows[0][0] += [Run(" ", (0, 0)), *runs]
            case Sentence(pieces, opening):
                kind = "item" if opening is Opening.ITEM else "paragraph"
                yield (paragraph := Passage(kind, [[_runs(pieces)]]))
            case Heading(pieces):
                paragraph = None
                yield Passage("heading", [[_runs(pieces)]])
            case Table(header, rows):
                paragraph = None
                yield Passage("table", [list(map(_runs, row)) for row in (header, *rows)])


def _runs(pieces: Sequence[Piece]) -> list[Run]:
    runs = []
    for piece in filter(lambda piece: piece.text, pieces):
        if not isinstance(piece, Formula):
            runs.append(Run(printable(piece.text), _position(piece)))
            continue
        indent = ""
        for row in _rows(piece) if piece.display else [piece]:
            left, aligns, _ = _without_environments(row.text).partition("&")
            if left.strip():
                indent = left if aligns and len(left.strip()) <= _SHORT else "MM"
            phantom = rf"\phantom{{{indent}}}" if indent and not left.strip() else ""
            html = _breakable(phantom, row.text)
            runs.append(Run(html, _position(row), piece.display))
    return runs


def _position(text: Located) -> tuple[int, int]:
    return text.source.position(text.span().start)


def _outermost(text: str, kind: str) -> Iterator[re.Match[str]]:
    """The `row` ends or the relation `sign`s that stand in no matrix, cases or braces."""
    depth = 0
    for found in _STRUCTURE.finditer(text):
        depth += bool(found["opens"]) - bool(found["closes"])
        if found[kind] and not depth:
            yield found


def _breakable(indent: str, row: str) -> Markup:
    """A long chain may be broken before each relation sign but its first."""
    cuts = [found.start() for found in _outermost(row, "sign")][1:]
    pieces = (row[start:end] for start, end in pairwise([0, *cuts, len(row)]))
    sources = (("{}" if at else indent) + piece for at, piece in enumerate(pieces))
    return Markup("<wbr>".join(formula(source)["html"] for source in sources))


def _rows(display: Formula) -> list[Located]:
    cuts = (end for found in _outermost(display.text, "row") for end in found.span())
    ends = [0, *cuts, len(display.text)]
    rows = (cut(display, start, end) for start, end in zip(ends[::2], ends[1::2], strict=True))
    return [row for row in rows if _without_environments(row.text).strip()]


def _without_environments(text: str) -> str:
    return _STRUCTURE.sub(lambda found: "" if found["lines"] else found[0], text)
