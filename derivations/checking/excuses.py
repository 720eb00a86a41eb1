"""What we could not read that might save a relation that is false as read."""

from collections.abc import Callable

from derivations.meaning import hedges, numerals
from derivations.meaning.cues import Tone
from derivations.meaning.interpret import Reading
from derivations.meaning.names import mentions
from derivations.meaning.roles import Question, Role, is_operation
from derivations.meaning.statements import has_plus_minus
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.claim import Claim
from derivations.terms.nodes import Call, Expectation, Random, Relation, Sign
from derivations.terms.walk import free_names, subtrees


def is_loose(question: Question) -> bool:
    """An antiderivative is "up to a constant" anyway, and is checked so."""
    integrates = any(node.is_mark(r"\int") for node in question.link.sides[0].walk())
    return Tone.LOOSE in question.tones and not integrates


def excuse(question: Question, reading: Reading, is_never_true: Callable[[], bool]) -> str:
    """Empty if there is nothing. `is_never_true` is costly, and is asked only if need be."""
    if reading.expansion:
        return "it may be meant as another kind of approximation"
    if reading.doubts or question.doubt:
        return question.doubt or reading.doubts[0].reason
    if Tone.UNSOUND in question.tones:
        return "its sentence may be saying that it is wrong"
    has_symbols = reading.free - reading.counters and question.role is not Role.OPTIMUM
    if has_symbols and hedges.names_a_premise(question.link) and not is_never_true():
        return "its sentence names a premise that was not read"
    if reading.premised - reading.free and any(x.hedged for x in question.home.premises):
        return "the line before names a premise that was not read"
    if reading.premised and hedges.is_a_reason(question.link) and not is_never_true():
        return "it is given as a reason, and need not follow from the line before"
    has_a_call = any(isinstance(part, Call) for part in subtrees(reading.claim.statement))
    if has_a_call and "C" in reading.premised & reading.free & reading.undeclared:
        return "C may stand for any constant"
    if is_loose(question):
        return "its sentence may not mean it exactly"
    if question.link.sign == r"\approx" and not numerals.is_printed(question.link.sides[1]):
        return "≈ can be checked only against a printed number"
    if question.link.sign == r"\approx" and reading.free - reading.premised:
        return "≈ with free symbols has no exact meaning"
    left, right = (_decimals(side) for side in question.link.sides)
    if not reading.free and all(map(has_plus_minus, question.link.sides)):
        return "the numbers round ± may be roundings"
    is_inexact = has_a_call or not reading.free
    if not numerals.is_printed(question.link.sides[1]) and is_inexact and right - left:
        return "the decimals on the right may be roundings"
    if _equates_chance_and_constants(reading.claim):
        return "it may be about the values that were observed"
    if _goes_on_from_a_model(question):
        return "y may stand for the model's formula, and not for the data"
    return ""


def _goes_on_from_a_model(question: Question) -> bool:
    scope = question.scope
    bindings = filter(None, map(scope.binding, mentions(question.goal.tree)))
    is_recent = any(x.is_a_fit and x.sentence >= scope.sentence - 1 for x in bindings)
    return is_recent and question.link.earlier is None and not is_operation(question.link.sides[0])


def _equates_chance_and_constants(claim: Claim) -> bool:
    """`nλ = Σ y_i`, where the y_i are random."""
    relation, laws = claim.statement, (x for x in claim.context if isinstance(x, Random))
    random = {law.variable.name for law in laws}
    if not (random and isinstance(relation, Relation) and relation.sign is Sign.EQUAL):
        return False
    is_averaged = any(isinstance(part, Expectation) for part in subtrees(relation))
    left, right = (random.isdisjoint(free_names(x)) for x in (relation.left, relation.right))
    return left != right and not is_averaged


def _decimals(side: Syntax) -> set[str]:
    """The numerals that have enough digits to be roundings."""
    texts = {node.text for node in side.walk() if node.kind is Kind.NUMERAL}
    return {text for text in texts if "." in text and len(text.replace(".", "").lstrip("0")) > 2}
