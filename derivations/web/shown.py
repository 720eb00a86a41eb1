"""Formulas, sentences and counterexamples as the endpoints give them: plain text, and safe HTML."""

import re
from functools import lru_cache
from html import escape
from typing import Any

from derivations.checking.report import Counterexample
from derivations.output.mathml import typeset
from derivations.output.printable import printable
from derivations.output.writing.blocks import Math, Prose
from derivations.output.writing.formulas import upright
from derivations.output.writing.lines import sized
from derivations.output.writing.preliminaries import condition
from derivations.output.writing.wording import Wording
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.walk import Tree
from derivations.tutor.lesson import Line, relations

Json = dict[str, Any]

WORDING = Wording(names=("L_p", "L_q"))

_DOLLARS = re.compile(r"\$([^$]+)\$")
_WRITTEN_OUT = re.compile(r"\((?P<column>[^()]+)\)|\[(?P<matrix>[^\[\]]+)\]")
_PLAIN_NUMBER = re.compile(r"(-?)(\d+)/(\d+)|-?[\d.]+…?")


@lru_cache(maxsize=1 << 12)
def _mathml(source: str) -> str:
    return typeset(printable(source))


def _set(source: str) -> str:
    return _mathml(sized(upright(source)))


def formula(source: str | Tree) -> Json:
    """A string is set as its author wrote it."""
    if isinstance(source, str):
        return {"text": source, "html": _mathml(source)}
    if isinstance(source, n.Relation):
        return chain((source,))
    html = _html(condition(source)) if isinstance(source, n.Statement) else _set(latex(source))
    return {"text": latex(source), "html": html}


def chain(line: Line) -> Json:
    """In pieces, so that on a narrow page it breaks before a relation sign, a + or a −."""
    if not (links := relations(line)):
        return formula(line[0])
    pieces = _pieces(links[0].left)
    for link in links:
        first, *rest = _pieces(link.right)
        pieces += [f"{{}} {link.sign} {first}", *rest]
    text = latex(links[0]) + "".join(f" {link.sign} {latex(link.right)}" for link in links[1:])
    return {"text": text, "html": "<wbr>".join(map(_set, pieces))}


def _pieces(side: n.Term) -> list[str]:
    if not isinstance(side, n.Add):
        return [latex(side)]
    first, *rest = side.terms
    nothing = n.Symbol("{}", side.shape)
    return [latex(n.Add((first,))), *(latex(n.Add((nothing, term))) for term in rest)]


def prose(text: str) -> Json:
    """Words, with LaTeX between dollar signs."""
    parts = enumerate(_DOLLARS.split(text))
    html = "".join(_set(part) if at % 2 else escape(printable(part)) for at, part in parts)
    return {"text": text, "html": html}


def sentence(text: str) -> Json:
    """The lecture's own words, with the formulas in them found and set."""
    return {"text": text, "html": _html(WORDING.sentence(text)) if text else ""}


def _html(pieces: Prose) -> str:
    return "".join(_mathml(p.latex) if isinstance(p, Math) else escape(p) for p in pieces)


def counterexample(example: Counterexample | None) -> Json | None:
    if example is None:
        return None
    return {
        "values": [{"name": name, "value": value(text)} for name, text in example.values],
        "left": value(example.left) if example.left else None,
        "right": value(example.right) if example.right else None,
    }


def value(text: str) -> Json:
    """The engine's `1/2`, `(1, 0)` and `[0 1; 0 0]`, set as mathematics. Other text stays."""
    rows = [[text]]
    if found := _WRITTEN_OUT.fullmatch(text):
        column, matrix = found.groups()
        rows = [row.split() for row in (column.split(", ") if column else matrix.split("; "))]
    if not all(_PLAIN_NUMBER.fullmatch(cell) for row in rows for cell in row):
        return {"text": text, "html": escape(printable(text))}
    body = r" \\ ".join(" & ".join(row) for row in rows)
    body = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", body).replace("…", r"\ldots")
    source = rf"\begin{{bmatrix}} {body} \end{{bmatrix}}" if found else body
    return {"text": text, "html": _mathml(source)}
