"""A unit after a number."""

import re
from dataclasses import replace

from derivations.meaning.names import mentions
from derivations.meaning.session import Session
from derivations.notation.syntax import Kind, Syntax, joined

_MULTIPLES = re.compile(r"(?:hundred|thousand|\w+illion|dozen|per ?cent|[kmb]\b|万|亿).*")
_COUNTED = re.compile(
    r"(?!(?:square )?(?:milli|centi|kilo|mega|giga|tera)?(?:second|minute|hour|day|week|month|year"
    r"|met[er]+|mile|inche|gram|byte|bit|nat|cent|dollar|degree|radian|epoch|flop)s)[a-z -]{4,}s"
)
"""Things that are counted, and so need no converting."""


def without_unit(s: Session, tree: Syntax) -> Syntax:
    """`4 \\cdot 25 = 100 \\text{ parameters}`, where no other unit is named."""
    units = {unit.text for node in tree.walk() if node.parts and (unit := _unit_of(node))}
    if len(units) != 1 or _MULTIPLES.fullmatch(unit_name := units.pop().lower()):
        return tree
    if not _COUNTED.fullmatch(unit_name):
        s.doubt(f"the sides may be in different units ({unit_name})")

    def bare(node: Syntax) -> Syntax:
        if _unit_of(node):
            return joined(Kind.FACTORS, node.parts[:-1])
        return replace(node, parts=tuple(map(bare, node.parts)))

    return bare(tree)


def _unit_of(node: Syntax) -> Syntax | None:
    worded = node.kind is Kind.FACTORS and node.parts[-1].kind is Kind.PROSE
    return node.parts[-1] if worded and not any(map(mentions, node.parts[:-1])) else None
