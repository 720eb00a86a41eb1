"""Compare finite sets: lists of roots, `±`, and `x = 1 or x = 2`."""

from collections.abc import Callable
from dataclasses import replace

from derivations.checking.comparison.chains import compare_chain
from derivations.checking.comparison.context import any_of, mentions, related
from derivations.checking.comparison.offers import Chain
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.result import (
    Comparison,
    Outcome,
    different,
    judged,
    together,
    unreadable,
)
from derivations.checking.judge import judge
from derivations.notation.syntax import Syntax
from derivations.terms import nodes as n
from derivations.terms.claim import Claim

Pair = Callable[[int, int], Comparison]
"""Compares the key and the answer at these places."""

_MISSING, _EXTRA = "a value is missing", "it holds a value that is no solution"
_EMPTY = Comparison(Outcome.EQUAL, "proved", "both are empty", proved=True)


def compare_members(question: Question, keys: list[Syntax], answers: list[Chain]) -> Comparison:
    """Order and repetition do not matter, but one rounding stands for one value only."""
    known: dict[tuple[int, int], Comparison] = {}

    def pair(k: int, a: int) -> Comparison:
        if (k, a) not in known:
            known[k, a] = compare_chain(question, keys[k], answers[a])
        return known[k, a]

    found = _matched(question, keys, answers, pair) if keys else None
    parts = [
        next((found for (_, b), found in known.items() if b == a), None)
        or compare_chain(question, answers[a].last, Chain((answers[a].last,)))
        for a in range(len(answers))
    ]
    if fault := next((part for part in parts if part.code == "unknown-symbol"), None):
        found = fault
    elif found is None:
        found = different("members", _EXTRA) if answers else _EMPTY
    terms = {part.canonical: part.term for part in parts} if len(parts) > 1 else {}
    rows = [
        (term,) for _, term in sorted(terms.items()) if term and not isinstance(term, n.Statement)
    ]
    shown = ", ".join(part.read_as for part in parts)
    return replace(
        found,
        read_as=shown if len(parts) == 1 else rf"\{{{shown}\}}",
        closed_form=all(part.closed_form for part in parts),
        lowest_terms=all(part.lowest_terms for part in parts),
        term=n.Matrix(tuple(rows)) if rows else parts[0].term if parts else n.Or(()),
        entries=0,
        wrong_entries=(),
    )


def _matched(
    question: Question, keys: list[Syntax], answers: list[Chain], pair: Pair
) -> Comparison:
    matches: list[Comparison] = []
    taken: set[int] = set()
    for k, key in enumerate(keys):
        unused_first = sorted(range(len(answers)), key=lambda a: a in taken)
        fitting = (
            a
            for a in unused_first
            if pair(k, a).outcome is Outcome.EQUAL
            or (pair(k, a).outcome.is_right and a not in taken)
        )
        if (a := next(fitting, None)) is not None:
            taken.add(a)
            matches.append(pair(k, a))
            continue
        tried = [pair(k, a) for a in range(len(answers))]
        matches.append(_among(question, key, [x.last for x in answers], tried, _MISSING))
        if not matches[-1].outcome.is_right:
            return matches[-1]
    for a in sorted(set(range(len(answers))) - taken):
        tried = [pair(k, a) for k in range(len(keys))]
        fit = next((found for found in tried if found.outcome.is_right), None)
        matches.append(fit or _among(question, answers[a].last, keys, tried, _EXTRA))
        if not matches[-1].outcome.is_right:
            return matches[-1]
    return together(matches)


def _among(
    question: Question, member: Syntax, others: list[Syntax], tried: list[Comparison], fault: str
) -> Comparison:
    """It equals none of the others throughout, yet may be now one of them and now another."""
    for outcome in (Outcome.UNREADABLE, Outcome.UNDECIDED):
        if unsure := next((found for found in tried if found.outcome is outcome), None):
            return unsure
    if any(found.outcome.is_right for found in tried):
        return unreadable("ambiguous", "one rounded number stands for two values")
    names = {name.stem for tree in (member, *others) for name in mentions(tree)}
    varies = bool(names - {"e", r"\pi"}) and "i" not in names
    if len(others) < 2 or not varies or any(found.code != "value" for found in tried):
        return different("members", fault, tried[0].counterexample if len(tried) == 1 else None)
    meaning = next(question.meanings(any_of([related(member, "=", other) for other in others])))
    result = judged(judge(Claim(meaning.statement, meaning.hypotheses)), fault)
    return replace(result, code="members") if result.outcome is Outcome.DIFFERENT else result
