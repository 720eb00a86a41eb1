"""Judge a learner's next line. Any line that the givens ensure is a step, on our route or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from derivations.checking.judge import judge
from derivations.checking.judgement import Judgement
from derivations.checking.report import Counterexample, Verdict
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import And, Has, Relation, Sign, Statement
from derivations.terms.walk import children
from derivations.tutor.diagnosis import Diagnosis, diagnose
from derivations.tutor.forms import form
from derivations.tutor.lesson import Lesson, Link, relations
from derivations.tutor.progress import is_leap, is_true, reaches_goal

_PREMISES = 2


class Outcome(StrEnum):
    GOAL = "goal"
    STEP = "step"
    REPEAT = "repeat"
    LEAP = "leap"
    WRONG = "wrong"
    CONDITIONAL = "conditional"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"

    @property
    def is_accepted(self) -> bool:
        return self in (Outcome.GOAL, Outcome.STEP)


@dataclass(frozen=True)
class Feedback:
    outcome: Outcome
    message: str
    """Words, with LaTeX between dollar signs."""
    proved: bool = False
    link: Link | None = None
    """The relation at fault, where the line is a chain of them."""
    counterexample: Counterexample | None = None
    diagnosis: Diagnosis | None = None


def judged(lesson: Lesson, link: Link, earlier: Sequence[Link]) -> Judgement:
    """The engine's verdict under the givens. The last lines may help the proof, if they are proved.

    An inequality usually needs them, and an equation seldom does.
    """

    def helped() -> Judgement:
        premises = [line for line in earlier[-_PREMISES:] if is_proved(judge(lesson.claim(line)))]
        return judge(lesson.claim(link, (*lesson.givens, *premises)))

    def alone() -> Judgement:
        return judge(lesson.claim(link))

    is_equation = isinstance(link, Relation) and link.sign is Sign.EQUAL
    first, second = (alone, helped) if is_equation else (helped, alone)
    judgement = first()
    return second() if judgement.verdict is Verdict.UNCHECKED else judgement


def is_proved(judgement: Judgement) -> bool:
    return judgement.verdict is Verdict.PROVED and not judgement.conditions


def undefined_at(claim: Claim, judgement: Judgement) -> tuple[Statement, Judgement] | None:
    """A side condition that the context does not ensure, with its refutation."""
    refutations = ((need, judge(Claim(need, claim.context))) for need in judgement.conditions)
    return next((pair for pair in refutations if pair[1].verdict is Verdict.REFUTED), None)


def judge_line(lesson: Lesson, line: Sequence[Link], earlier: Sequence[Link]) -> Feedback:
    """`line` is the links of one chain, and `earlier` those of all the lines accepted before it."""
    if (repeat := _repeat(lesson, line, earlier)) is not None:
        return Feedback(Outcome.REPEAT, repeat)
    judgements = []
    for at, link in enumerate(line):
        before = [*earlier, *line[:at]]
        judgements.append(judgement := judged(lesson, link, before))
        if (fault := _fault(lesson, link, before, judgement)) is not None:
            return fault
    weakest = min(judgements, key=is_proved)
    proved = is_proved(weakest)
    if any(judgement.code == "rounded" for judgement in judgements):
        return Feedback(Outcome.STEP, "Correctly rounded. Now give the exact fraction.", proved)
    work, last = relations([*earlier, *line[:-1]]), line[-1]
    if not (isinstance(last, Relation) and reaches_goal(lesson, last, work)):
        return Feedback(Outcome.STEP, grounds(weakest), proved)
    if is_leap(lesson, work):
        message = "That is the goal, and it is true, but it is a leap. Show the steps between."
        return Feedback(Outcome.LEAP, message, proved)
    return Feedback(Outcome.GOAL, grounds(weakest), proved)


def ambiguity(lesson: Lesson, other_readings: Sequence[Sequence[Link]]) -> Feedback | None:
    """A line that is false as read is not called wrong if it could mean something true."""
    for line in other_readings:
        if all(is_true(lesson.claim(link)) for link in line):
            message = f"As typeset it is false, but it may mean ${latex(And(tuple(line)))}$."
            return Feedback(Outcome.UNREADABLE, f"{message} If so, add brackets.")
    return None


def _repeat(lesson: Lesson, line: Sequence[Link], earlier: Sequence[Link]) -> str | None:
    forms = {
        form(link)
        for link in line
        if len(set(map(form, children(link)))) > 1 or isinstance(link, Has)
    }
    if not forms:
        return "Both sides are the same, but for the order of their terms."
    if earlier and forms == {form(earlier[-1])}:
        return "This only repeats the last line."
    if forms <= set(map(form, earlier)):
        return "This only repeats an earlier line."
    if forms <= set(map(form, lesson.givens)):
        return "This only repeats a given."
    return None


def _fault(
    lesson: Lesson, link: Link, earlier: Sequence[Link], judgement: Judgement
) -> Feedback | None:
    if judgement.verdict is Verdict.REFUTED:
        return Feedback(
            Outcome.WRONG,
            "This does not follow from the givens.",
            link=link,
            counterexample=judgement.counterexample,
            diagnosis=diagnose(lesson, link, relations(earlier))
            if isinstance(link, Relation)
            else None,
        )
    if not judgement.verdict.holds:
        message = f"It may be right or wrong, but it could not be judged: {judgement.message}."
        return Feedback(Outcome.UNDECIDED, message, link=link)
    if undefined := undefined_at(lesson.claim(link), judgement):
        need, refutation = undefined
        message = f"This holds only where ${latex(need)}$, which the givens do not ensure."
        example = refutation.counterexample
        return Feedback(Outcome.CONDITIONAL, message, link=link, counterexample=example)
    return None


def grounds(judgement: Judgement) -> str:
    provided = "".join(f", provided ${latex(need)}$" for need in judgement.conditions)
    if judgement.verdict is Verdict.PROVED:
        return f"Proved {judgement.message}{provided}."
    return f"Tested, not proved: it {judgement.message}{provided}."
