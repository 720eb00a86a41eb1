"""Bring a key and an answer, each a relation or a set, to conditions on the same variable."""

from dataclasses import replace

from derivations.checking.comparison.chains import is_label
from derivations.checking.comparison.conditions import compare_conditions
from derivations.checking.comparison.context import mentions, name_of
from derivations.checking.comparison.offers import chain_of, is_region
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.regions import as_condition, is_set
from derivations.checking.comparison.result import Comparison, different
from derivations.notation.syntax import Kind, Syntax

ANY_NUMBER = Syntax(Kind.LETTER, r"\xi")
"""The variable that two sets are about when neither names one."""


def compare_solutions(question: Question, key: Syntax, answer: Syntax) -> Comparison:
    chain = chain_of(answer)
    if chain and len(chain.sides) > 2 and is_label(question, chain.sides[0]):
        # The first side of `∇E(w) = … = 0` is no part of the equation.
        is_foreign = not set(mentions(chain.sides[0])) <= set(mentions(key))
        answer = replace(answer, parts=answer.parts[2:]) if is_foreign else answer
    subject = _subject(question, key, answer)
    if subject is None and not (_is_stated(answer) or is_set(answer)):
        return wrong_kind(question, answer, "it is a value, and a relation is asked for")
    return compare_conditions(question, as_condition(key, subject), as_condition(answer, subject))


def wrong_kind(question: Question, answer: Syntax, message: str) -> Comparison:
    """Only what can be read is called wrong."""
    line = question.context.line(as_condition(answer, ANY_NUMBER))
    result = question.stranger_in(answer) or different("kind", message)
    return replace(result, term=line.tree)


def _is_stated(tree: Syntax) -> bool:
    """Whether it has a relation of its own, and is not just a set or a value."""
    if tree.kind is Kind.LIST or (tree.kind is Kind.FENCE and tree.text == "()"):
        return any(map(_is_stated, tree.parts))
    if tree.kind is not Kind.RELATION or tree.parts[0].kind is Kind.EMPTY:
        return False
    return not (tree.parts[1].text == "=" and is_region(tree.parts[-1]))


def _subject(question: Question, key: Syntax, answer: Syntax) -> Syntax | None:
    """The variable that a set stands for: the one that only the side with a relation has."""
    if not _is_stated(key) and not _is_stated(answer):
        return ANY_NUMBER
    stated, other = (key, answer) if _is_stated(key) else (answer, key)
    variables = _variables(stated)
    if len(variables) > 1:
        variables = [tree for tree in variables if not question.context.defines_any(tree)]
    if len(variables) > 1 and (is_set(other) or not _is_stated(key)):
        variables = [tree for tree in variables if tree not in _variables(other)]
    return variables[0] if len(variables) == 1 else None


def _variables(tree: Syntax) -> list[Syntax]:
    if (name := name_of(tree)) is not None:
        return [] if name.stem in ("e", r"\pi") or is_region(tree) else [tree]
    return list(dict.fromkeys(found for part in tree.parts for found in _variables(part)))
