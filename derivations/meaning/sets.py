"""The sets that a symbol may be said to lie in."""

from derivations.meaning.entries import Content, Described
from derivations.meaning.names import spelling
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.terms.nodes import Trait

ZERO, ONE = Syntax(Kind.NUMERAL, "0"), Syntax(Kind.NUMERAL, "1")


def related(left: Syntax, sign: str, right: Syntax) -> Syntax:
    return joined(Kind.RELATION, [left, Syntax(Kind.MARK, sign), right])


def any_of(options: list[Syntax]) -> Syntax:
    return joined(Kind.LIST, options, "∨" * (len(options) - 1))


def _letter(tree: Syntax) -> str:
    core = tree.core
    return core.text if core.kind is Kind.LETTER and core.face is not Face.SCRIPT else ""


def _sizes(power: Syntax | None) -> tuple[Syntax, ...]:
    """`n \\times d`, also as `n+1 \\times d`."""
    if power is None or power.is_mark("+"):
        return ()
    sizes: list[list[Syntax]] = [[]]
    for summand in power.summands:
        signed = summand.kind is Kind.SIGNED
        factors = (summand.parts[0] if signed else summand).factors
        cuts = [at for at, factor in enumerate(factors) if factor.is_mark(r"\times")]
        for number, (low, high) in enumerate(zip([-1, *cuts], [*cuts, len(factors)], strict=True)):
            if low + 1 == high:
                return ()
            part = joined(Kind.FACTORS, factors[low + 1 : high])
            if number:
                sizes.append([])
            sizes[-1].append(
                joined(Kind.SIGNED, [part], summand.text) if signed and not number else part
            )
    return tuple(joined(Kind.SUM, parts) for parts in sizes)


def real_space(tree: Syntax) -> tuple[Syntax, ...] | None:
    """The sizes of `\\mathbb{R}^{n \\times d}`, and none for the real line."""
    _, below, above = tree.scripts
    if (
        _letter(tree) not in ("R", *"C" * (tree.core.face is Face.DOUBLE))
        or below is not None
        or (above is not None and above.is_mark("+"))
    ):
        return None
    return sizes if len(sizes := _sizes(above)) <= 2 else None


def membership(member: Syntax, among: Syntax) -> tuple[tuple[Syntax, ...], list[Content]] | None:
    """The sizes and the conditions that `member ∈ among` gives; None for any other set."""
    if (sizes := real_space(among)) is not None:
        return sizes, []
    if (size := _square_matrices(among)) is not None:
        return (size, size), _traits_of_the_cone(member, among)
    base, below, above = among.scripts
    letter = _letter(among)
    marks = [spelling(script) for script in (below, above) if script is not None]
    positive = [related(member, r"\ge" if any(r"\ge" in mark for mark in marks) else ">", ZERO)]
    if letter == "R" and len(marks) == 1:
        return (), list(positive)
    if (
        letter in ("Z", "N")
        and base.face is not Face.PLAIN
        and (not marks or not marks[-1][-1].isalpha())
    ):
        natural = [related(member, r"\ge", ZERO if "0" in marks else ONE)]
        bounds = natural if letter == "N" else positive if marks else []
        return (), [Described(member, Trait.INTEGER), *bounds]
    if among.kind is not Kind.FENCE or (
        set(among.parts[0].text) - {","} and among.parts[0].kind is Kind.LIST
    ):
        return None
    items = among.parts[0].items
    if among.text == "{}":
        return _listed(member, items)
    if among.text not in ("()", "[]", "[)", "(]") or len(items) != 2:
        return None
    signs = (">" if among.text[0] == "(" else r"\ge", "<" if among.text[1] == ")" else r"\le")
    ends = zip(signs, items, strict=True)
    return (), [related(member, sign, end) for sign, end in ends if not _is_infinite(end)]


def _square_matrices(among: Syntax) -> Syntax | None:
    """The n of `M_n(\\mathbb{R})` and of `\\mathbb{S}^n_{++}`."""
    base, below, above = among.factors[0].scripts
    if base.text == "M" and below is not None and below.kind is Kind.LETTER:
        return below
    return (
        above
        if base.text == "S" and above and base.face is not Face.PLAIN and "-" not in spelling(above)
        else None
    )


def _traits_of_the_cone(member: Syntax, among: Syntax) -> list[Content]:
    base, below, _ = among.factors[0].scripts
    if base.text != "S":
        return []
    traits = (Trait.SYMMETRIC, Trait.POSITIVE_SEMIDEFINITE, Trait.POSITIVE_DEFINITE)
    return [Described(member, traits[min(2, spelling(below).count("+")) if below else 0])]


def _is_infinite(tree: Syntax) -> bool:
    return any(node.is_mark(r"\infty") for node in tree.walk())


def _listed(member: Syntax, items: tuple[Syntax, ...]) -> tuple[tuple[()], list[Content]] | None:
    if any(item.kind is Kind.RELATION for item in items):
        return None
    if not any(item.is_mark(r"\dots") for item in items):
        return (), [any_of([related(member, "=", item) for item in items])]
    digits = [int(item.text) for item in items[:2] if item.text.isdigit()]
    if not digits or digits[1:] not in ([], [digits[0] + 1]):
        return None
    upper = [] if items[-1].is_mark(r"\dots") else [related(member, r"\le", items[-1])]
    return (), [Described(member, Trait.INTEGER), related(member, r"\ge", items[0]), *upper]
