"""Hints that climb from where to look, to the rule, to the step, starting where the learner is."""

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.terms.nodes import Relation, Sign
from derivations.terms.walk import Tree
from derivations.tutor.forms import form, likeness
from derivations.tutor.lesson import Lesson
from derivations.tutor.places import boxed, differences
from derivations.tutor.progress import nearest_step, next_step, starting_lines

_RELATED = 0.3


@dataclass(frozen=True)
class Hint:
    title: str
    text: str
    formula: Tree | None = None


def hints(lesson: Lesson, lines: Sequence[Relation]) -> tuple[Hint, Hint, Hint]:
    step = lesson.route[at := next_step(lesson, lines)]
    return (
        _where_to_look(lesson, lines, at),
        Hint("The rule", step.rule),
        Hint("The step", "", step.statement),
    )


def _where_to_look(lesson: Lesson, lines: Sequence[Relation], at: int) -> Hint:
    """What the next step changes in the line that it comes from; or else, what it is about."""
    step = lesson.route[at].statement
    before = [line for line in lines if nearest_step(lesson, line) == at - 1]
    starts = starting_lines(lesson)
    solved = [line for line in starts if line in lesson.givens and line.sign is Sign.EQUAL]
    solved = [line for line in solved if at == 0 and form(line.right) == form(step.right)]
    closest = solved or sorted(starts, key=lambda line: likeness(line, step))[-1:]
    for source in [] if lesson.values else before[-1:] or closest:
        changed = differences(source, step)
        if changed and (source in solved or likeness(source, step) > _RELATED):
            return Hint("Where to look", "Work on what is boxed.", boxed(source, changed))
    return Hint("Where to look", "Start from this quantity.", step.left)
