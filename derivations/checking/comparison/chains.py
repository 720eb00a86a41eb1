"""An answer with a name before it and steps inside it: `C = 9/4 + 1/9 = 85/36 ≈ 2.36`."""

from dataclasses import replace

from derivations.checking.comparison.context import head_of, mentions, name_of, symbols_of
from derivations.checking.comparison.offers import Chain, is_tuple
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.result import Comparison, Outcome, unreadable
from derivations.checking.comparison.values import compare_values
from derivations.notation.syntax import Kind, Syntax, Unreadable

MAX_SIDES = 12
_OPERATORS = (r"\nabla", r"\partial", "E", "Var", "Cov", "P", "Pr", "argmin", "argmax", "d")


def compare_chain(question: Question, key: Syntax, chain: Chain) -> Comparison:
    """The last side is the answer. The others may not contradict it."""
    if len(chain.sides) > MAX_SIDES:
        raise Unreadable(f"it has more than {MAX_SIDES} sides", chain.last.start)
    result = compare_values(question, key, chain.last, _sign(chain, -1))
    if not result.outcome.is_right:
        return result
    for at in reversed(range(len(chain.sides) - 1)):
        side = chain.sides[at]
        if at == 0 and is_label(question, side):
            continue
        step = _step(question, key, side, _sign(chain, at))
        if step is not None and step.outcome.is_right:
            is_better = result.outcome is Outcome.ROUNDED and step.outcome is Outcome.EQUAL
            result = step if is_better and step.closed_form else result
        elif at > 0 and not symbols_of(side) <= symbols_of(key) | {"e", r"\pi", "I"}:
            continue  # A general formula, into which the data were then put.
        elif not _leads_to_the_end(question, question.filled(side), chain):
            fault = unreadable("contradictory", "its sides are not all equal, so which is meant?")
            return replace(fault, read_as=result.read_as)
    return result


def _sign(chain: Chain, at: int) -> str:
    return r"\approx" if chain.signs[at] == r"\approx" else "="


def _step(question: Question, key: Syntax, side: Syntax, sign: str) -> Comparison | None:
    try:
        return compare_values(question, key, side, sign)
    except Unreadable:
        return None


def _leads_to_the_end(question: Question, side: Syntax, chain: Chain) -> bool:
    """A step in rounded numbers, as in `2.25 + 0.11 = 2.36`."""
    step = _step(question, side, chain.last, _sign(chain, -1))
    return step is not None and step.outcome.is_right


def is_label(question: Question, side: Syntax) -> bool:
    """Whether a first side only says what is being given: `w`, `E(w)`, `∇E`, `‖w‖²`."""
    if head_of(side) or (side.kind is Kind.SUB and name_of(side.parts[0])):
        return True
    if side.kind is Kind.SUP and side.parts[1].text in (r"\top", "T") and name_of(side.parts[0]):
        return True
    if is_tuple(side.scripts[0]):
        names = [name_of(item) for item in side.scripts[0].parts[0].items]
        stems = [name.single.stem for name in names if name]
        return len(stems) == len(names) and stems == sorted(stems)
    if not mentions(side):
        return False
    if side in question.context.quantities:
        return True
    first = side.factors[0]
    is_call = len(side.factors) == 2 and side.parts[1].text == "()" and name_of(first)
    operator = (first.parts[0].factors[0] if first.kind is Kind.FRACTION else first).core
    is_operated = operator.text in _OPERATORS and len(list(side.walk())) > 2
    is_measure = side.scripts[0].text == "‖‖" and not question.context.is_empty
    return bool(is_call) or is_operated or is_measure
