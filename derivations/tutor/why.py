"""Why a line holds: its reason, and what becomes of it when each given is dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from derivations.checking.judge import judge
from derivations.checking.report import Counterexample, Verdict
from derivations.terms.latex import latex
from derivations.terms.nodes import And, Statement
from derivations.tutor.forms import form
from derivations.tutor.lesson import Lesson, Link, RouteStep, relations
from derivations.tutor.steps import is_proved, undefined_at


class Need(StrEnum):
    NEEDED = "needed"
    SPARE = "spare"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Dropped:
    given: Statement
    need: Need
    message: str
    counterexample: Counterexample | None = None


def route_step(lesson: Lesson, line: Sequence[Link]) -> RouteStep | None:
    """The lecture's step, and so its reason, where the line ends as one of them."""
    chain = relations(line)
    ends = {form(replace(chain[-1], left=link.left)) for link in chain}
    return next((step for step in lesson.route if form(step.statement) in ends), None)


def dropping_each(lesson: Lesson, line: Sequence[Link]) -> list[Dropped]:
    return [_without(lesson, And(tuple(line)), given) for given in lesson.givens]


def _without(lesson: Lesson, line: And, given: Statement) -> Dropped:
    others = tuple(other for other in lesson.givens if other != given)
    claim = lesson.claim(line.parts[0] if len(line.parts) == 1 else line, others)
    judgement = judge(claim)
    if judgement.verdict is Verdict.REFUTED:
        return Dropped(given, Need.NEEDED, "Without it the line fails.", judgement.counterexample)
    if undefined := undefined_at(claim, judgement):
        need, refutation = undefined
        message = f"The line has a meaning only where ${latex(need)}$. Without it, that fails."
        return Dropped(given, Need.NEEDED, message, refutation.counterexample)
    if is_proved(judgement):
        return Dropped(given, Need.SPARE, "The line is proved without it.")
    return Dropped(given, Need.UNKNOWN, "Without it there is no proof, and no counterexample.")
