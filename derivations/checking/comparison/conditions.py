"""Compare equations, inequalities and sets of numbers by their solutions."""

from dataclasses import replace
from typing import cast

from derivations.checking.comparison import imaginary, rounding
from derivations.checking.comparison.context import (
    IllShaped,
    Meaning,
    Name,
    mentions,
    with_decimals,
)
from derivations.checking.comparison.form import is_solved, showing
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.regions import all_of
from derivations.checking.comparison.result import (
    Comparison,
    Outcome,
    ambiguous,
    different,
    judged,
    together,
    undecided,
)
from derivations.checking.judge import disproves, judge
from derivations.checking.report import Counterexample, Verdict
from derivations.notation.syntax import Syntax
from derivations.proofs.domains import requirements
from derivations.proofs.forms import denial
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement
from derivations.terms.walk import free_names

Hypotheses = tuple[Statement, ...]
_TOO_FEW, _TOO_MANY = "it leaves out a solution", "it allows a point that is no solution"


def compare_conditions(question: Question, key: Syntax, answer: Syntax) -> Comparison:
    meanings = question.meanings(all_of([key, answer]), _unknown_of(question, key))
    try:
        usual = next(meanings)
    except IllShaped as clash:
        return question.stranger_in(answer) or different("ill-shaped", str(clash))
    wanted, given = _sides(usual)
    shown = rounding.without_empty_roundings(cast(Statement, with_decimals(given, answer)))
    result = question.stranger(wanted, given) or _compared(question, usual, shown)
    if result.outcome is Outcome.DIFFERENT:
        for other in meanings:
            if _compared(question, other, _sides(other)[1]).outcome.is_right:
                return showing(ambiguous(), shown)
        if usual.unread:
            result = undecided("unread", f"it differs as read, but {usual.unread}")
    result = showing(result, shown)
    return replace(result, closed_form=result.closed_form and is_solved(given))


def _unknown_of(question: Question, key: Syntax) -> Name | None:
    """The one variable of the key is free, even if the question gave it a value in passing."""
    names = mentions(key)
    return names[0] if len(names) == 1 and question.context.defines_any(key) else None


def _sides(meaning: Meaning) -> tuple[Statement, Statement]:
    assert isinstance(meaning.statement, n.And)
    key, answer = meaning.statement.parts
    return key, answer


def _compared(question: Question, meaning: Meaning, answer: Statement) -> Comparison:
    key, hypotheses = _sides(meaning)[0], meaning.hypotheses
    is_complex = question.has_imaginary_unit and imaginary.has_unit(key, answer)
    if is_complex and key != answer and len(free_names(meaning.statement)) > 1:
        return undecided("unsupported", "conditions on complex numbers are not compared")
    result = _with_rounding(key, answer, hypotheses, meaning.declared)
    if not result.outcome.is_right or _is_everything(key) or key == answer:
        return result
    if disproves(Claim(key, hypotheses)) or not judge(Claim(key, hypotheses)).verdict.holds:
        return result
    # The question itself says what the key says, so every true statement would pass.
    kept = tuple(fact for fact in hypotheses if not free_names(fact) >= _variables(key))
    kept = tuple(fact for fact in kept if len(free_names(fact)) == 1 or isinstance(fact, n.Has))
    strict = _with_rounding(key, answer, kept, meaning.declared)
    if strict.outcome.is_right and disproves(Claim(key, kept)):
        return strict
    return undecided("trivial", "it holds, but so does the key at every point that is allowed")


def _variables(statement: Statement) -> frozenset[str]:
    return frozenset(name for name in free_names(statement) if name[0] != "?")


def _is_everything(statement: Statement) -> bool:
    """Whether it is `x = x`, which is how the whole real line is written."""
    if not isinstance(statement, n.Relation) or not isinstance(statement.left, n.Symbol):
        return False
    return statement.sign is n.Sign.EQUAL and statement.left == statement.right


def _with_rounding(
    key: Statement, answer: Statement, hypotheses: Hypotheses, declared: frozenset[str]
) -> Comparison:
    result = _equivalent(key, rounding.exactly(answer), hypotheses, declared)
    if result.outcome is Outcome.DIFFERENT:
        for version, numerals in rounding.exact_versions(answer, key):
            if (found := _equivalent(key, version, hypotheses, declared)).outcome.is_right:
                return rounding.as_rounded(found, numerals)
        if not is_solved(key) and rounding.shows_a_rounded_root(answer, key):
            return undecided("rounded-early", "it may be rounded, but the key is not solved")
    return result


def _equivalent(
    key: Statement, answer: Statement, hypotheses: Hypotheses, declared: frozenset[str]
) -> Comparison:
    ways = [(key, answer, _TOO_FEW), (answer, key, _TOO_MANY)]
    results = []
    for premise, conclusion, fault in ways:
        results.append(_follows(premise, conclusion, hypotheses, fault))
        if results[-1].outcome is Outcome.DIFFERENT:
            return results[-1]
    for premise, conclusion, fault in ways:
        is_defined = set(requirements(conclusion)) <= set(requirements(premise))
        if is_defined or not together(results).outcome.is_right:
            continue
        found = _follows(premise, _where_defined(conclusion), hypotheses, fault)
        needed = _variables(n.And(requirements(conclusion)))
        is_certain = len(_variables(n.And((key, answer)))) == 1 or needed <= declared
        if found.outcome is Outcome.DIFFERENT and not is_certain:
            found = undecided("domain", "it agrees with the key only where both are defined")
        results.append(found)
    return together(results)


def _where_defined(statement: Statement) -> Statement:
    """False, and not merely without a value, where a side is undefined."""
    if isinstance(statement, n.And | n.Or):
        return type(statement)(tuple(map(_where_defined, statement.parts)))
    return n.And((*requirements(statement), statement))


def _follows(
    premise: Statement, conclusion: Statement, hypotheses: Hypotheses, fault: str
) -> Comparison:
    if isinstance(premise, n.Or):
        # Each alternative is sampled by itself, so that a lone point among them is not missed.
        return together([_follows(part, conclusion, hypotheses, fault) for part in premise.parts])
    statement = conclusion if _is_everything(premise) else n.Implies(premise, conclusion)
    found = judge(Claim(statement, hypotheses))
    if found.code == "unsampled" and (impossible := denial(premise)) is not None:
        empty = judge(Claim(impossible, hypotheses))
        found = empty if empty.verdict is Verdict.PROVED else found
    result = judged(found, fault)
    if result.counterexample is None:
        return result
    return replace(
        result, code="solutions", counterexample=Counterexample(result.counterexample.values)
    )
