"""The formulas in a piece of prose, the sides of their relations, and how each is spelt."""

from derivations.documents import read_text
from derivations.documents.model import Formula, Heading, Piece, Sentence, Table
from derivations.notation.layout import Chain, lay_out
from derivations.terms.nodes import Add, Multiply
from derivations.terms.walk import Tree, children


def pieces_in(text: str, format: str = "markdown", preamble: str = "") -> list[Piece]:
    """Words and formulas in order, with the macros of the preamble expanded."""
    above = f"{preamble}\n\n" if preamble else ""
    pieces: list[Piece] = []
    for block in read_text(above + text, format=format).blocks:
        if isinstance(block, Sentence | Heading):
            pieces += block.pieces
        elif isinstance(block, Table):
            pieces += (
                piece for row in (block.header, *block.rows) for cell in row for piece in cell
            )
    return [piece for piece in pieces if piece.text and piece.span().start >= len(above)]


def chains(formula: str) -> list[list[str]]:
    """The sides of each chain of relations. A side is empty before a leading sign."""
    return [
        [formula[side.start : side.end].strip() for side in item.sides]
        for item in lay_out(formula)
        if isinstance(item, Chain)
    ]


def last_sides(formula: str) -> list[str]:
    found = chains(formula)
    return found[-1] if found else [formula]


def formulas_in(prose: str) -> list[str]:
    """Each formula, and each side of its relations."""
    formulas = [piece.text for piece in pieces_in(prose) if isinstance(piece, Formula)]
    sides = [side for formula in formulas for chain in chains(formula) for side in chain]
    return list(dict.fromkeys(filter(None, formulas + sides)))


def spelling(tree: Tree | None) -> str:
    """The same for formulas that differ only in notation, or in the order of terms and factors."""
    if tree is None or not (parts := children(tree)):
        return repr(tree)
    inside = list(map(spelling, parts))
    labels = [field for field in tree.fields if isinstance(field, str)]
    ordered = sorted(inside) if isinstance(tree, Add | Multiply) else inside
    return f"{type(tree).__name__}({', '.join([*labels, *ordered])})"
