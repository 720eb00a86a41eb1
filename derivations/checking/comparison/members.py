"""Compare finite sets: lists of roots, `±`, and `x = 1 or x = 2`."""

from collections.abc import Callable
from dataclasses import replace

from derivations.checking.comparison.chains import compare_chain
from derivations.checking.comparison.context import any_of, mentions, related
from derivations.checking.comparison.offers import (
    Chain,
    both_signs,
    is_finite_set,
    is_tuple,
    members_of,
)
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.result import (
    Comparison,
    Outcome,
    different,
    judged,
    together,
    undecided,
    unreadable,
)
from derivations.checking.judge import judge
from derivations.checking.report import Counterexample
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import nodes as n
from derivations.terms.claim import Claim

Pair = Callable[[int, int], Comparison]
"""Compares the key and the answer at these places."""

_MISSING, _EXTRA = "a value is missing", "it holds a value that is no solution"
_EMPTY = Comparison(Outcome.EQUAL, "proved", "both are empty", proved=True)


def compare_sets(question: Question, answer: Syntax) -> Comparison | None:
    """None unless both the key and the answer list their values."""
    wanted, members = members_of(question.key), members_of(answer)
    if wanted is None or members is None:
        return None
    keys = [member.last for member in wanted]
    result = compare_members(question, keys, members)
    if result.outcome.is_right:
        return result
    if len(members) == 1 and is_tuple(members[0].last):
        entries = [Chain((entry,)) for entry in members[0].last.parts[0].items]
        if compare_members(question, keys, entries).outcome.is_right:
            message = "brackets make a vector or an interval, and a set is asked for"
            return unreadable("ambiguous", message).of(result)
    if any(both_signs(item).count(r"\pm") > 1 for item in (*_items(question.key), *_items(answer))):
        return undecided("ambiguous", "it is not clear whether the ± go together").of(result)
    return result


def _items(tree: Syntax) -> list[Syntax]:
    """The last side of each thing that is listed."""
    if tree.kind is Kind.LIST:
        return [inner for item in tree.parts for inner in _items(item)]
    last = tree.parts[-1] if tree.kind is Kind.RELATION else tree
    return _items(last.parts[0]) if is_finite_set(last) and last.parts else [last]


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
    terms = [part.term for part in parts if isinstance(part.term, n.Term)]
    options = (n.Relation(n.Sign.EQUAL, n.Symbol(r"\xi", term.shape), term) for term in terms)
    shown = ", ".join(part.read_as for part in parts)
    as_condition = n.Or(tuple(options)) if len(terms) == len(parts) else None
    return replace(
        found,
        read_as=shown if len(parts) == 1 else rf"\{{{shown}\}}",
        closed_form=all(part.closed_form for part in parts),
        lowest_terms=all(part.lowest_terms for part in parts),
        term=parts[0].term if len(parts) == 1 else as_condition,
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
        return different("members", fault, _lone_value(tried, is_missing=fault == _MISSING))
    meaning = next(question.meanings(any_of([related(member, "=", other) for other in others])))
    result = judged(judge(Claim(meaning.statement, meaning.hypotheses)), fault)
    return replace(result, code="members") if result.outcome is Outcome.DIFFERENT else result


def _lone_value(tried: list[Comparison], is_missing: bool) -> Counterexample | None:
    """The value that only one of the two sets has."""
    example = tried[0].counterexample if tried else None
    if example is None or len(tried) == 1:
        return example
    lacking = "without it"
    return replace(example, right=lacking) if is_missing else replace(example, left=lacking)
