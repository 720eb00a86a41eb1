"""What naming a factorisation says of its factors: "let X = UDVᵀ be the SVD"."""

from collections.abc import Iterator

from derivations.meaning.attributes import words
from derivations.meaning.clauses import Mood, Phrase, Stream
from derivations.meaning.entries import Content, Described
from derivations.meaning.names import name_of, spelling, with_symbols
from derivations.meaning.usage import is_transposed
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Trait

_SINGULAR = words("svd|singular[- ]value decomposition", "奇异值分解")
_SPECTRAL = words(
    r"(?:eigen|eigenvalue |spectral )-? ?decomposition|eigensystem|diagonali[sz]ation",
    "特征值?分解",
)
_QR = words("qr (?:decomposition|factori[sz]ation)")
_SHORTENED = words("compact|reduced|truncated|low-rank")
_FULL = words("full(?= svd| singular)")
_ORTHONORMAL = parse(r"A^\top A = I")


def factorisations(stream: Stream) -> Iterator[tuple[Phrase, Syntax, list[Content]]]:
    """Each phrase that ends in such a product, with the product and what holds of its factors."""
    text = stream.text
    if not any(pattern.search(text) for pattern in (_SINGULAR, _SPECTRAL, _QR)):
        return
    # Which of U and V is square depends on which size is the greater.
    is_ordered = any(sign.text in "<>" for p in stream.phrases for sign in p.chain.signs)
    text += " compact" * is_ordered
    for phrase in stream.phrases:
        product = phrase.chain.sides[-1].tree
        is_plain = not phrase.chain.signs or (len(phrase.chain.signs) == 1 and phrase.is_equation)
        if phrase.mood is Mood.WITHHELD or not is_plain or not isinstance(product, Syntax):
            continue
        if (
            phrase.tree
            and (phrase.tree is product or name_of(phrase.tree))
            and (facts := _facts(text, product))
        ):
            yield phrase, product, facts


def _is_turned(factor: Syntax) -> bool:
    return is_transposed(factor) or (factor.kind is Kind.SUP and factor.parts[1].text == "t")


def _facts(text: str, product: Syntax) -> list[Content]:
    turned = [_is_turned(factor) for factor in product.factors]
    bare = [f.parts[0] if turn else f for f, turn in zip(product.factors, turned, strict=True)]
    if len(bare) == 3 and bare[2].parts[:1] == (bare[0],) and spelling(bare[2].parts[-1]) == "-1":
        return [Described(bare[1], Trait.DIAGONAL)] if _SPECTRAL.search(text) else []
    if not all(name and name.is_capital for name in map(name_of, bare)):
        return []
    orthonormal = [with_symbols(_ORTHONORMAL, {"A": factor}) for factor in bare]
    if turned == [False, False] and _QR.search(text):
        return [orthonormal[0]]
    if len(bare) != 3 or turned[1] or turned[0] == turned[2]:
        return []
    if _FULL.search(text):
        return [Described(factor, Trait.ORTHOGONAL) for factor in bare[::2]]
    is_whole = not _SHORTENED.search(text)
    last = Described(bare[2], Trait.ORTHOGONAL) if is_whole else orthonormal[2]
    if bare[0] == bare[2]:
        return [last, Described(bare[1], Trait.DIAGONAL)] if is_whole else []
    return (
        [orthonormal[0], Described(bare[1], Trait.DIAGONAL), last] if _SINGULAR.search(text) else []
    )
