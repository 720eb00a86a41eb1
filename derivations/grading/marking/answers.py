"""Marking a final answer: by the key, the listed mistakes, and the student's earlier answers."""

from dataclasses import replace
from fractions import Fraction

from derivations.checking.comparison import Comparison, Outcome
from derivations.checking.comparison.rounding import as_rounded, decimals_in
from derivations.checking.report import Counterexample
from derivations.documents.model import InputError
from derivations.grading.assignment import Form
from derivations.grading.assignment.values import entries, flattened
from derivations.grading.mark import Mark, Status, rounded, status_of
from derivations.grading.marking.finals import Final
from derivations.grading.marking.formulas import spelling
from derivations.grading.marking.task import Task
from derivations.terms.nodes import Derivative, Expectation, Integral, Limit, Optimum
from derivations.terms.walk import Tree, subtrees
from exact.rounding import significant


def in_review(message: str, found: Comparison | None = None) -> Mark:
    read_as, canonical = (found.read_as, found.canonical) if found else ("", "")
    return Mark(Status.REVIEW, None, message, read_as, canonical=canonical)


def sentence(message: str) -> str:
    """A message that begins with a symbol, such as `w`, keeps it as it is."""
    is_word = message[:2].isalpha() or message.startswith("a ")
    stop = "" if message.endswith((".", "?")) else "."
    return (message[0].upper() + message[1:] if is_word else message) + stop


def has_operations(tree: Tree | None) -> bool:
    """Whether something is left to carry out. A sum over the data may be all there is to say."""
    operations = Derivative | Integral | Limit | Optimum | Expectation
    return tree is not None and any(isinstance(part, operations) for part in subtrees(tree))


def shortfall(task: Task, found: Comparison) -> str:
    """Why an answer of the right value is not in the form that was asked for."""
    return _too_few_digits(task, found) or _unfinished(task, found)


def _unfinished(task: Task, found: Comparison) -> str:
    if task.question.form is Form.ANY:
        return ""
    if not found.closed_form and (has_operations(found.term) or _key_is_worked_out(task)):
        return "This is not worked out: it still needs the question's data, or an operation."
    if task.question.form is Form.LOWEST_TERMS and not found.lowest_terms:
        return "This is not in lowest terms."
    is_plain = task.computed or (found.lowest_terms and found.value is not None)
    if not is_plain and (written := spelling(found.term)) in task.formulas:
        return "This restates the question." * (written != spelling(task.key_itself.term))
    return ""


def _key_is_worked_out(task: Task) -> bool:
    """A key of numbers alone counts as worked out, however the lecturer wrote it."""
    is_numeric = task.key.term is not None and not task.is_formula
    return is_numeric or task.key_itself.closed_form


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
            share = _share_of_entries(task, found)
            return Mark(status_of(share), rounded(share * question.points), lacking, found.read_as)
        message = "Right, as rounded." if found.outcome is Outcome.ROUNDED else "Right."
        return Mark(Status.RIGHT, question.points, message, found.read_as)
    share, message, title = _share_of_entries(task, found), sentence(found.message), ""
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
        against_key=_value_of(found),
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
    """An entry is right if its value is, and it shows enough digits."""
    if not task.question.by_entry or not found.entries or _unfinished(task, found):
        return Fraction(0)
    if not isinstance(found.value, tuple) or found.term is None:
        wrong = found.entries if _too_few_digits(task, found) else len(found.wrong_entries)
        return 1 - Fraction(wrong, found.entries)
    given = entries(found.value)
    wanted = [None] * len(given) if isinstance(task.result, str) else entries(task.result)
    width = 1 if flattened(found.value) == given else len(found.value[0])
    coarse = {
        abs(numeral.value)
        for numeral in decimals_in(found.term)
        if _too_few_digits(task, as_rounded(found, [numeral]))
    }
    right = sum(
        (at // width + 1, at % width + 1) not in found.wrong_entries
        and (entry == wanted[at] or abs(entry) not in coarse)
        for at, entry in enumerate(given)
    )
    return Fraction(right, found.entries)


def _value_of(found: Comparison) -> str:
    """Numbers are rounded, so that 2/3 and 0.667 count as one wrong answer."""
    if found.value is None:
        return found.canonical or found.read_as
    return " ".join(str(Fraction(significant(entry, 3))) for entry in entries(found.value))


def _followed_through(carried: Task, answer: str, mark: Mark) -> Mark:
    question = carried.question
    if question.computation and any(isinstance(v, str) for v in carried.data.values()):
        return in_review("It may follow from the earlier answer, which is not rational numbers.")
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
