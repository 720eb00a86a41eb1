"""The shape of a symbol that was never declared: from its use, and then from its typeface."""

from functools import lru_cache
from itertools import pairwise

from derivations.meaning.entries import Array, Usage
from derivations.meaning.names import Name, is_transpose_mark, mentions, name_of, unbracketed
from derivations.notation.syntax import Face, Kind, Syntax

_VECTOR_LETTERS = frozenset(
    [*"abefgruvwxyz", r"\beta", r"\theta", r"\mu", r"\phi", r"\epsilon", r"\delta", r"\xi"]
)
_MATRIX_LETTERS = frozenset([*"ABGHOPQSUVWXZ", r"\Sigma", r"\Phi", r"\Lambda", r"\Gamma", r"\Psi"])
_RATES = (r"\gamma", r"\lambda", r"\eta", r"\rho", r"\delta", "r", "e")
_COUNTS = ("N", "n", "M", "m")
_OF_MATRICES = ("tr", "Tr", "trace", "det", "rank")


def is_transposed(tree: Syntax) -> bool:
    if tree.kind is not Kind.SUP or not is_transpose_mark(script := tree.parts[1]):
        return False
    # γ^T and (1 + r)^T are powers, and ∑^T ends at T.
    is_a_rate = all(name.key in _RATES for name in mentions(tree.parts[0]))
    is_a_number = is_a_rate and all(n.face is Face.PLAIN for n in tree.walk())
    is_written_out = any(n.kind in (Kind.GRID, Kind.LIST) for n in tree.parts[0].walk())
    is_a_power = script.kind is Kind.LETTER and is_a_number and not is_written_out
    return (
        not (is_a_power and tree.parts[0].text not in ("r", "e", r"\delta", r"\lambda"))
        and tree.core.kind is not Kind.MARK
    )


def _arrays_in(node: Syntax) -> list[Syntax]:
    """The parts that this node treats as vectors or matrices."""
    if is_transposed(node) or (node.kind is Kind.FENCE and node.text == "‖‖"):
        return [node.parts[0]]
    if node.kind is Kind.FENCE and node.text == "⟨⟩":
        return list(node.parts[0].items)
    if node.kind is not Kind.FACTORS:
        return []
    found = []
    for before, factor in pairwise(node.parts):
        name = name_of(factor)
        follows_a_row = is_transposed(before) and name and name.is_capital and name.letter != "N"
        if follows_a_row or (before.kind is Kind.WORD and before.text in _OF_MATRICES):
            found.append(factor)
    return found


def _after_a_matrix(node: Syntax) -> list[Syntax]:
    """The D of `U D V^T`. If this is about arrays, it is one too: a scalar would stand in front."""
    pairs = pairwise(node.parts) if node.kind is Kind.FACTORS else ()
    factors = (factor for before, factor in pairs if before.core.text in _MATRIX_LETTERS)
    bases = (x.parts[0] if x.kind is Kind.SUP and not name_of(x) else x for x in factors)
    return [x for x in bases if (name := name_of(x)) and name.is_capital and name.letter != "N"]


def _identity(node: Syntax) -> bool:
    return node.kind is Kind.LETTER and node.text == "I"


@lru_cache(maxsize=1 << 13)
def shows_arrays(tree: Syntax) -> bool:
    """Whether the formula is visibly about vectors or matrices."""
    for node in tree.walk():
        inverse = node.kind is Kind.SUP and node.parts[1].kind is Kind.SIGNED
        if inverse and any(name.letter in _MATRIX_LETTERS for name in mentions(node.parts[0])):
            return True
        if _arrays_in(node) or _identity(node) or node.kind is Kind.GRID or node.face is Face.BOLD:
            return True
    return False


def note(usage: Usage, tree: Syntax, section: int) -> None:
    names = mentions(tree)
    usage.apart.update(name.stem for name in names if name.twin in names and name.twin != name)
    from_zero = {
        node.parts[0].text
        for node in tree.walk()
        if node.kind is Kind.RELATION and node.parts[-1].text == "0" and node.parts[1].text == "="
    }
    for name in names:
        usage.indices.update(index.text for index in name.indices if index.kind is Kind.LETTER)
        if any(index.text == "0" or index.text in from_zero for index in name.indices):
            # A bold x_0 is a point, and no entry.
            usage.from_zero.update({name.stem: section} if name.face is not Face.BOLD else {})
    for node in tree.walk():
        parts = node.parts[:1] if node.kind is Kind.SUP else node.parts
        usage.has_a_t |= tree.text == "t" or any(part.text == "t" for part in parts)
        base, _, above = node.scripts
        if above is not None and above.text in _COUNTS and base.is_mark(r"\sum", r"\prod"):
            usage.counts.add(above.text)
        if node.kind is Kind.LIST and any(item.is_mark(r"\dots") for item in node.parts):
            last = node.parts[-1].scripts[1]
            usage.counts.update([last.text] if last and last.text in _COUNTS else [])
        for part in (*_arrays_in(node), *_after_a_matrix(node)):
            for summand in unbracketed(part).summands:
                bare = summand.parts[0] if summand.kind is Kind.SIGNED else summand
                if array := name_of(bare):
                    usage.arrays.add(_usage_key(array))


def _usage_key(name: Name) -> str:
    return name.key + "_" * len(name.indices)


def likely_arrays(usage: Usage, name: Name, among_arrays: bool) -> tuple[Array, ...]:
    """The likeliest first."""
    arrays = (Array.MATRIX, Array.VECTOR) if name.is_capital else (Array.VECTOR,)
    if name.letter == "Y":
        arrays = arrays[::-1]
    if name.face is Face.BOLD:
        return (*arrays, Array.MATRIX, Array.SCALAR) if len(arrays) == 1 else arrays
    if not among_arrays:
        return (Array.SCALAR,)
    usual = name.letter in _VECTOR_LETTERS | _MATRIX_LETTERS | {"Y"} and not name.indices
    if _usage_key(name) in usage.arrays or usual:
        return (*arrays, Array.SCALAR)
    return (Array.SCALAR, *arrays)
