"""Compare one value with another: numbers, vectors, matrices and formulas."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import cast

from derivations.checking.comparison import imaginary, rounding
from derivations.checking.comparison.context import (
    IllShaped,
    Meaning,
    related,
    with_decimals,
    written_names,
)
from derivations.checking.comparison.domains import fault_of_domain
from derivations.checking.comparison.form import showing
from derivations.checking.comparison.offers import is_tuple
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.result import (
    Comparison,
    Outcome,
    ambiguous,
    different,
    judged,
    undecided,
    unreadable,
)
from derivations.checking.judge import disproves, holds, judge
from derivations.checking.report import Verdict
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.proofs.domains import requirements
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Sign, Term
from derivations.terms.shapes import ShapeClash
from derivations.terms.walk import free_names, subtrees

MAX_ENTRIES = 100
"""Past this, the wrong entries of a matrix are not listed."""


def compare_values(question: Question, key: Syntax, answer: Syntax, sign: str = "=") -> Comparison:
    """After the sign `≈`, a whole number too may be a rounding."""
    meanings = question.meanings(related(key, sign, answer), may_round=True)
    try:
        usual = next(meanings)
    except IllShaped:
        return _clash(question, key, answer)
    left, right = _sides(usual)
    right = rounding.without_empty_roundings(cast(Term, with_decimals(right, answer)))
    result = question.stranger(left, right) or _compared(question, usual, left, right)
    if result.outcome is Outcome.DIFFERENT:
        result = _second_thoughts(question, usual, meanings) or result
    elif (result.decimals or 0) < 0 and not any("." in part.text for part in answer.walk()):
        result = undecided("ambiguous", "it is a rounding only if its last zeros are no digits")
    elif result.outcome.is_right and _restates(usual, left, right):
        result = undecided("restated", "it names the unknown, and does not give its value")
    elif result.outcome.is_right and question.may_be_matrices(left):
        result = _unless_order_matters(question, key, answer) or result
    uses_definitions = usual.uses_definitions and question.context.defines_any(answer)
    return showing(result, right, uses_definitions)


def _sides(meaning: Meaning) -> tuple[Term, Term]:
    """The key's decimals are exact."""
    relation = meaning.statement
    if not isinstance(relation, n.Relation):
        raise Unreadable("a ± in a subscript is not read", 0)
    return rounding.exactly(relation.left), rounding.without_empty_roundings(relation.right)


def _claim(meaning: Meaning, key: Term, answer: Term) -> Claim:
    return Claim(n.Relation(Sign.EQUAL, key, answer), meaning.hypotheses)


def _compared(question: Question, meaning: Meaning, key: Term, answer: Term) -> Comparison:
    if not (question.has_imaginary_unit and imaginary.has_unit(key, answer)):
        return _with_entries(_real(meaning, key, answer), meaning, key, answer)
    try:
        result = _real(meaning, imaginary.as_real(key), imaginary.as_real(answer))
    except (imaginary.NotSplit, ShapeClash):
        return undecided("unsupported", "this function of a complex number is not worked out")
    if (example := result.counterexample) is None or not key.shape.is_scalar:
        return result
    left, right = map(imaginary.as_complex_text, (example.left, example.right))
    return replace(result, counterexample=replace(example, left=left, right=right))


def _real(meaning: Meaning, key: Term, answer: Term) -> Comparison:
    found = judge(_claim(meaning, key, answer))
    result = judged(found, "it differs from the key")
    if result.outcome is Outcome.ROUNDED:
        return rounding.as_rounded(result, _inexact(meaning, key, answer))
    if found.verdict is Verdict.REFUTED:
        return _rounded_inside(meaning, key, answer) or result
    if found.code == "undefined" and _is_to_blame(meaning, key, answer):
        return unreadable("undefined", f"it has no value: {found.message}")
    unproved = found.conditions if found.verdict.holds else requirements(answer)
    fault = fault_of_domain(key, answer, meaning, unproved)
    return fault if fault and (found.verdict.holds or fault.counterexample) else result


def _is_to_blame(meaning: Meaning, key: Term, answer: Term) -> bool:
    """For there being no value. Cases that never apply are a fault of the domain instead."""
    has_cases = any(isinstance(part, n.Cases) for part in subtrees(answer))
    return not has_cases and judge(_claim(meaning, key, key)).verdict.holds


def _inexact(meaning: Meaning, key: Term, answer: Term) -> list[n.Number]:
    """The numerals that are roundings, and not exactly right."""
    pairs = [(key, answer)] if key.shape.is_scalar else [p for _, *p in _entries(key, answer)]
    return [
        number
        for wanted, given in pairs
        if (numbers := rounding.decimals_in(given))
        if disproves(_claim(meaning, wanted, rounding.exactly(given)))
        for number in numbers
    ] or rounding.decimals_in(answer)


def _rounded_inside(meaning: Meaning, key: Term, answer: Term) -> Comparison | None:
    if isinstance(answer, n.Number) or not rounding.decimals_in(answer):
        return None
    for version, numerals in rounding.exact_versions(answer, key):
        if disproves(_claim(meaning, key, version)):
            continue
        result = _real(meaning, key, version)
        if not result.outcome.is_right:
            return result
        if key.shape.is_scalar and not free_names(key):
            return undecided("rounded-early", "it is right but for a number rounded inside it")
        return rounding.as_rounded(result, numerals)
    return None


def _entries(key: Term, answer: Term) -> Iterator[tuple[tuple[int, int], Term, Term]]:
    height, width = (side.fixed for side in key.shape)
    if height is None or width is None or not 1 < height * width <= MAX_ENTRIES:
        return
    for row, column in product(range(1, height + 1), range(1, width + 1)):
        place = (column, 1) if height == 1 else (row, column)
        yield place, _entry(key, row, column), _entry(answer, row, column)


def _entry(matrix: Term, row: int, column: int) -> Term:
    match matrix:
        case n.Transpose(inside):
            return _entry(inside, column, row)
        case n.Matrix(rows) if all(cell.shape.is_scalar for line in rows for cell in line):
            return rows[row - 1][column - 1]
    return n.Entry(matrix, build.number(row), build.number(column))


def _with_entries(result: Comparison, meaning: Meaning, key: Term, answer: Term) -> Comparison:
    entries = list(_entries(key, answer))
    if not entries or result.outcome is not Outcome.DIFFERENT:
        return replace(result, entries=len(entries)) if entries else result
    wrong = tuple(place for place, *pair in entries if _is_wrong(meaning, *pair))
    places = [str(place[0] if key.shape.is_vector else place) for place in wrong]
    message = f"entry {places[0]} is wrong" if wrong else result.message
    if len(wrong) > 1:
        every = len(wrong) == len(entries)
        message = "every entry is wrong" if every else f"entries {', '.join(places)} are wrong"
    return replace(result, message=message, entries=len(entries), wrong_entries=wrong)


def _is_wrong(meaning: Meaning, key: Term, answer: Term) -> bool:
    if key == answer:
        return False
    found = holds(_claim(meaning, key, answer))
    if found is None and (rounded := _rounded_inside(meaning, key, answer)):
        return not rounded.outcome.is_right
    return found is None or not found.verdict.holds


def _restates(meaning: Meaning, key: Term, answer: Term) -> bool:
    """`w`, for the w with 2w = 1: right only by the equation that was to be solved."""
    unknowns = written_names(answer) - written_names(key)
    others = tuple(
        fact
        for fact in meaning.hypotheses
        if not (isinstance(fact, n.Relation) and fact.sign is Sign.EQUAL)
        or unknowns.isdisjoint(free_names(fact))
    )
    return others != meaning.hypotheses and disproves(Claim(build.equal(key, answer), others))


def _second_thoughts(
    question: Question, usual: Meaning, others: Iterator[Meaning]
) -> Comparison | None:
    """An answer is different only if it is so however the notation is taken."""
    for other in others:
        key, answer = _sides(other)
        found = not question.stranger(key, answer) and holds(_claim(other, key, answer))
        if found and found.verdict.holds:
            return ambiguous()
    key, answer = _sides(usual)
    doubt = usual.unread or question.unexplained(key, answer, usual)
    return undecided("unread", f"it differs as read, but {doubt}") if doubt else None


def _unless_order_matters(question: Question, key: Syntax, answer: Syntax) -> Comparison | None:
    """Capitals that nobody declared may be matrices. An identity matrix has them read so."""
    identity = Syntax(Kind.LETTER, "I")
    both = Syntax(Kind.LIST, ",", (related(key, "=", answer), related(identity, "=", identity)))
    try:
        meaning = next(question.meanings(both))
    except IllShaped:
        return None
    if not disproves(Claim(meaning.statement, meaning.hypotheses)):
        return None
    return undecided("undeclared", "it is right for numbers but not for matrices: declare which")


def _clash(question: Question, key: Syntax, answer: Syntax) -> Comparison:
    """The fault is in the answer by itself, or else between the answer and the key."""
    wanted = cast(Term, question.context.line(key).tree)
    try:
        given = cast(Term, question.context.line(answer).tree)
    except IllShaped as clash:
        if any(part.kind is Kind.SUP and is_tuple(part.parts[0]) for part in answer.walk()):
            return undecided("orientation", f"{clash}, if its lists are read as columns")
        return question.stranger_in(answer) or different("ill-shaped", str(clash))
    result = question.stranger(wanted, given)
    is_listed = any(isinstance(part, n.Matrix) for part in subtrees(given))
    if result is None and is_listed and given.shape == wanted.shape.transposed != wanted.shape:
        turned = Syntax(Kind.SUP, "", (Syntax(Kind.FENCE, "()", (answer,)), _TOP))
        if given.shape.is_vector and compare_values(question, key, turned).outcome.is_right:
            result = undecided("orientation", "its entries are right, but it is transposed")
    shape = "a scalar" if given.shape.is_scalar else str(given.shape).replace("?", "size of ")
    result = result or different("shape", f"it is {shape}, which is the wrong shape")
    return showing(result, with_decimals(given, answer))


_TOP = Syntax(Kind.MARK, r"\top")
