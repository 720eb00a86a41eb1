"""About how much room TeX will give a formula, in ems. The estimates err on the large side."""

import re
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from derivations.output.writing.blocks import Math, Prose

_SCRIPT = 0.75
_SIGNS = {
    **dict.fromkeys("=<>≤≥≠≈≻⪰∈→", 1.34),
    **dict.fromkeys("+−×", 1.23),
    **dict.fromkeys("()[]|", 0.45),
    **dict.fromkeys("∑∏∫", 1.6),
    **dict.fromkeys("⊤∇mwX", 0.88),
    **dict.fromkeys("MNWK", 1.05),
    "⟹": 2.8,
}


@lru_cache(maxsize=1 << 12)
def width(latex: str) -> float:
    return _width(convert_to_element(latex)) if latex.strip() else 0.0


def prose_width(prose: Prose) -> float:
    return sum(width(p.latex) if isinstance(p, Math) else 0.48 * len(p) for p in prose)


def height(latex: str) -> float:
    """Of a displayed line, with the space below it."""
    rows = max(grid.count(r"\\") for grid in latex.split(r"\end")) + 1
    tall = 3.3 if r"\sum" in latex or r"\prod" in latex or r"\int" in latex else 2.4
    return max(1.25 * rows + 0.5, tall if is_tall(latex) else 1.5)


def is_tall(latex: str) -> bool:
    return any(command in latex for command in (r"\frac", r"\sum", r"\prod", r"\int", r"\begin"))


def _width(element: Element) -> float:
    parts = [_width(part) for part in element]
    match element.tag:
        case "mfrac":
            return max(parts) + 0.25
        case "msub" | "msup" | "msubsup":
            return parts[0] + _SCRIPT * max(parts[1:])
        case "munder" | "mover" | "munderover":
            return max(parts)
        case "mtable":
            cells = [[_width(cell) for cell in row] for row in element]
            return sum(max(column) + 1 for column in zip(*cells, strict=False))
        case "mspace":
            return sum(map(float, re.findall(r"^([\d.]+)em", element.get("width", ""))))
    own = sum(_SIGNS.get(c, 0.8 if c.isupper() else 0.54) for c in unescape(element.text or ""))
    return own + sum(parts) + 0.9 * (element.tag == "msqrt") + 0.4 * bool(element.get("fence"))
