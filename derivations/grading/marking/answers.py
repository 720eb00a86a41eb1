"""Marking a final answer: by the key, the listed mistakes, and the student's earlier answers."""

from dataclasses import replace
from fractions import Fraction

from derivations.checking.comparison import Comparison, Outcome
from derivations.checking.report import Counterexample
from derivations.documents.model import InputError
from derivations.grading.assignment import Form
from derivations.grading.mark import Mark, Status, rounded, status_of
from derivations.grading.marking.finals import Final
from derivations.grading.marking.task import Task
from derivations.terms.nodes import Derivative, Expectation, Integral, Limit, Optimum
from derivations.terms.walk import Tree, subtrees


def in_review(message: str, found: Comparison | None = None) -> Mark:
    read_as, canonical = (found.read_as, found.canonical) if found else ("", "")
    return Mark(Status.REVIEW, None, message, read_as, canonical=canonical)


def sentence(message: str) -> str:
    return (
        message[:1].upper() * message[1:2].isalpha()
        + message[message[1:2].isalpha() :].rstrip(".")
        + "."
    )


def has_operations(tree: Tree) -> bool:
    """Whether something is left to carry out. A sum over the data may be all there is to say."""
    operations = Derivative | Integral | Limit | Optimum | Expectation
    return any(isinstance(part, operations) for part in subtrees(tree))


def shortfall(task: Task, found: Comparison) -> str:
    """Why an answer of the right value is not in the form that was asked for."""
    question = task.question
    if lacking := _too_few_digits(task, found):
        return lacking
    if question.form is Form.ANY:
        return ""
    if not found.closed_form and (
        task.computed
        or task.key_itself.closed_form
        or not task.is_formula
        or has_operations(task.tree(found.read_as))
    ):
        return "This is not worked out: it still needs the question's data, or an operation."
    if question.form is Form.LOWEST_TERMS and not found.lowest_terms:
        return "This is not in lowest terms."
    if found.canonical != task.key_itself.canonical and found.canonical in task.restatements:
        return "This restates the question."
    return ""


def _too_few_digits(task: Task, found: Comparison) -> str:
    demand = task.question.digits
    shown = found.decimals if demand.places else found.digits
    if shown is None:
        return ""
    if demand.count is None:
        return "This is rounded, and the exact value is asked for."
    return f"A rounded answer needs at least {demand}." if shown < demand.count else ""


def mark_answer(task: Task, final: Final, carried: Task | None) -> Mark:
    """`carried` is the task as it goes on from the student's own earlier answers."""
    found = task.key.compare(final.text)
    if found.code == "empty":
        return Mark(Status.BLANK, Fraction(0), "No answer was given.")
    if found.outcome in (Outcome.UNREADABLE, Outcome.UNDECIDED):
        return in_review(sentence(found.message), found)
    mark = _against(task, final.text, found)
    if mark.status is not Status.RIGHT and carried:
        mark = _followed_through(carried, final.text, mark)
    if (mark.points and not final.may_pass) or (
        mark.status is not Status.RIGHT and not final.may_fail
    ):
        doubt = in_review("It is not clear which part of this is the final answer.", found)
        return replace(doubt, canonical="", suggested=mark.points)
    return mark


def _against(task: Task, answer: str, found: Comparison) -> Mark:
    question = task.question
    if found.outcome.is_right:
        if lacking := shortfall(task, found):
            return Mark(Status.WRONG, Fraction(0), lacking, found.read_as)
        message = "Right, as rounded." if found.outcome is Outcome.ROUNDED else "Right."
        return Mark(Status.RIGHT, question.points, message, found.read_as)
    share, message, title = Fraction(0), sentence(found.message), ""
    if question.by_entry:
        share = _share_of_entries(task, found)
    if match := task.mistake_in(answer, found):
        mistake, matched = match
        # A value of one digit may be near a mistake's by chance.
        if not _too_few_digits(task, matched):
            share, title = max(share, mistake.credit), mistake.title
            message = f"{message} {mistake.feedback}".strip()
    example = found.counterexample
    return Mark(
        status_of(share),
        rounded(share * question.points),
        message,
        found.read_as,
        against_key=found.canonical or found.read_as,
        canonical=found.canonical,
        mistake=title,
        counterexample=_without_key(example) if example and task.is_formula else "",
        disclosure=_with_key(example) if example else "",
    )


def point_of(example: Counterexample) -> str:
    return ", ".join(f"{name} = {value}" for name, value in example.values)


def _without_key(example: Counterexample) -> str:
    if not example.values:
        return ""
    yours = f"yours is {example.right}, which is not right" if example.right else "yours fails"
    return f"At {point_of(example)}, {yours}."


def _with_key(example: Counterexample) -> str:
    sides = f"the key is {example.left}, and yours is {example.right}" if example.left else ""
    point = f"at {point_of(example)}" if example.values else ""
    return sentence(", ".join(filter(None, (point, sides)))) if point or sides else ""


def _share_of_entries(task: Task, found: Comparison) -> Fraction:
    if not found.entries or shortfall(task, found):
        return Fraction(0)
    return Fraction(found.entries - len(found.wrong_entries), found.entries)


def _followed_through(carried: Task, answer: str, mark: Mark) -> Mark:
    question = carried.question
    try:
        found = carried.key.compare(answer)
    except InputError:  # Nothing follows from an earlier answer of the wrong shape.
        return mark
    if found.outcome is Outcome.UNDECIDED:
        return in_review(
            "It may follow from the earlier answer, which could not be decided.", found
        )
    if not found.outcome.is_right or shortfall(carried, found):
        return mark
    points = rounded(question.follow_through * question.points)
    if mark.points is not None and mark.points >= points:
        return mark
    earlier = " and ".join(each.id for each in question.follows)
    message = f"This follows from your own answer to question {earlier}."
    return Mark(status_of(question.follow_through), points, message, found.read_as)
