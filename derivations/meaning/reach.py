"""How far an operator such as `\\sum`, `\\int` or `\\min` reaches into the terms after it."""

from dataclasses import replace

from derivations.meaning.names import Name, mentions, name_of
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms.nodes import (
    Extreme,
)

OPTIMA = {kind.value: kind for kind in Extreme}


def is_binder(factor: Syntax) -> bool:
    base, below, _ = factor.scripts
    if base.kind is Kind.WORD:
        return base.text in ("lim", "argmin", "argmax") or (base.text in OPTIMA and bool(below))
    return base.is_mark(r"\sum", r"\prod", r"\int")


def differential_at(factors: tuple[Syntax, ...]) -> int | None:
    for at in range(len(factors) - 2, -1, -1):
        if factors[at].kind is Kind.LETTER and factors[at].text == "d" and name_of(factors[at + 1]):
            return at
    return None


def is_free_in(index: Name, tree: Syntax) -> bool:
    if tree.kind is Kind.LETTER:
        return tree.text == index.letter
    for part in tree.parts:
        if is_binder(part) and (below := part.scripts[1]) and index in mentions(below):
            return False
        if is_free_in(index, part):
            return True
    return False


def _unsigned(summand: Syntax) -> Syntax:
    return _unsigned(summand.parts[0]) if summand.kind is Kind.SIGNED else summand


def _reaches(operator: Syntax, own: tuple[Syntax, ...], summand: Syntax) -> bool:
    base, below, _ = operator.scripts
    factors = _unsigned(summand).factors
    if base.text == r"\int":
        ends_here = differential_at(factors) is not None and not any(map(is_binder, factors))
        return differential_at(own) is None and ends_here
    if base.text.startswith("arg"):
        return True
    names = mentions(below) if below else ()
    if not names or any(f.scripts[0].text == base.text and f.scripts[1] for f in factors):
        return False
    if base.text in (r"\sum", r"\prod"):
        return is_free_in(names[0], summand)
    return any(name.stem == names[0].stem for name in mentions(summand))


def with_reach(summands: list[Syntax]) -> list[Syntax]:
    """Bracket what an operator reaches: `\\min_w f(w) + g(w)` goes on while `w` does."""
    for at, summand in enumerate(summands[:-1]):
        factors = _unsigned(summand).factors
        for place, operator in enumerate(factors):
            if not is_binder(operator):
                continue
            own = factors[place + 1 :]
            later = range(at + 1, len(summands))
            reached = [n for n in later if _reaches(operator, own, summands[n])]
            if not reached or not own:
                continue
            last = reached[0] if operator.core.text == r"\int" else reached[-1]
            inside, tail = summands[at + 1 : last + 1], tuple[Syntax, ...]()
            if operator.core.text == r"\int":
                ending = _unsigned(inside[-1]).factors
                cut = differential_at(ending) or len(ending)
                inside[-1] = replace(inside[-1], parts=(joined(Kind.FACTORS, ending[:cut]),))
                tail = ending[cut:]
            body = joined(Kind.SUM, [joined(Kind.FACTORS, own), *inside])
            whole = joined(
                Kind.FACTORS, [*factors[: place + 1], joined(Kind.FENCE, [body], "()"), *tail]
            )
            whole = replace(summand, parts=(whole,)) if summand.kind is Kind.SIGNED else whole
            return [*summands[:at], whole, *with_reach(summands[last + 1 :])]
    return summands
