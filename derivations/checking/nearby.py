"""Whether a relation that is false as read holds under a condition that stands near it."""

from collections.abc import Callable
from dataclasses import replace

from derivations.checking.judge import passes
from derivations.meaning.entries import Fact
from derivations.meaning.interpret import Reading, readings
from derivations.meaning.names import stems
from derivations.meaning.roles import Question
from derivations.meaning.surroundings import Property
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Sign, Statement, Trait


def saved_nearby(question: Question, missing: Callable[[], Statement | None]) -> str:
    """What saves it, in words; empty if nothing does. `missing` gives a hypothesis that would."""
    nearby, goal = question.surroundings, question.goal
    for condition in nearby.conditions:
        if condition != goal.tree and stems(condition) & stems(goal.tree):
            premises = (*question.home.premises, Fact(condition, assumed=False))
            reading = next(
                readings(question.scope, replace(question.home, premises=premises), goal)
            )
            if isinstance(reading, Reading) and reading.claim.context and passes(reading.claim):
                return "it holds under a condition that stands near it, which may be meant"
    hypothesis = missing() if nearby.properties else None
    if hypothesis is not None and nearby.properties & _properties_of(hypothesis):
        return f"it holds if ${latex(hypothesis)}$, which the words near it may mean"
    return ""


def _properties_of(hypothesis: Statement) -> set[Property]:
    match hypothesis:
        case n.And(parts):
            return _properties_of(parts[0])
        case n.Independent():
            return {Property.INDEPENDENT}
        case n.Has(_, Trait.ORTHOGONAL):
            return {Property.ORTHOGONAL}
        case n.Has():
            return {Property.SYMMETRIC}
        case n.Relation(Sign.EQUAL):
            return {Property.COMMUTING}
    return {Property.POSITIVE}
