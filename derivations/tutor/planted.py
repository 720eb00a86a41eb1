"""A lesson's own route with one slip planted in it, for the learner to find."""

from dataclasses import dataclass
from random import Random

from derivations.checking.judge import judge
from derivations.checking.report import Counterexample, Verdict
from derivations.checking.screening import disproves
from derivations.terms.nodes import Relation
from derivations.tutor.diagnosis import Diagnosis, diagnose
from derivations.tutor.edits import Kind, edits
from derivations.tutor.lesson import Lesson
from derivations.tutor.places import places

_LOSSES = (Kind.FACTOR, Kind.POWER)
_MOST_LOST = 2
"""Parts of the line: a symbol or a number, and the product or power that held it."""


@dataclass(frozen=True)
class Planted:
    lines: tuple[Relation, ...]
    at: int
    """The place of the one line that is false."""
    counterexample: Counterexample | None
    diagnosis: Diagnosis


def plant(lesson: Lesson, seed: int) -> Planted:
    """The line and the slip are drawn evenly, and the engine confirms that it is one."""
    seeded = Random(seed)
    right = [step.statement for step in lesson.route]
    for at in seeded.sample(range(len(right)), len(right)):
        slips = _likely_slips(right[at])
        for slip in seeded.sample(slips, len(slips)):
            claim = lesson.claim(slip)
            if disproves(claim) and (judgement := judge(claim)).verdict is Verdict.REFUTED:
                lines = (*right[:at], slip, *right[at + 1 :])
                return Planted(
                    lines, at, judgement.counterexample, diagnose(lesson, slip, right[:at])
                )
    raise ValueError(f"no single edit spoils a step of {lesson.title!r}")


def _likely_slips(line: Relation) -> list[Relation]:
    """People lose a small factor or a power, or mistake a sign or an order. They invent little."""
    size = len(list(places(line)))
    return [
        edit.result
        for edit in edits(line)
        if edit.kind in (Kind.ORDER, Kind.DIRECTION)
        or (edit.kind is Kind.SIGN and len(edit.path) > 1 and edit.path[-1] > 0)
        or (edit.kind in _LOSSES and 0 < size - len(list(places(edit.result))) <= _MOST_LOST)
    ]
