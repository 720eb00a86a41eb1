"""What a worker process is asked to do with a response."""

from collections.abc import Sequence
from fractions import Fraction

from derivations.checking.comparison import Key, Outcome
from derivations.documents.model import InputError
from derivations.grading.assignment import Question, Variant
from derivations.grading.assignment.values import Value
from derivations.grading.mark import Mark, Status
from derivations.grading.marking.answers import in_review, mark_answer, sentence
from derivations.grading.marking.choices import mark_choice
from derivations.grading.marking.finals import final_answer
from derivations.grading.marking.task import Task, task_for
from derivations.grading.marking.worked import mark_worked
from derivations.grading.submissions.model import Response

MAX_GROUPS = 8


def mark_response(
    question: Question, variant: Variant, response: Response, earlier: Sequence[str | None]
) -> Mark:
    """`earlier` is how the answers that it follows were read: empty if blank, None if not read."""
    task = task_for(question, variant)
    if not response.text:
        return Mark(Status.BLANK, Fraction(0), "No answer was given.")
    if question.options:
        return mark_choice(task, response)
    try:
        if question.steps:
            return mark_worked(task, response)
        mark = mark_answer(task, final_answer(response), _carried(task, earlier))
    except InputError as error:
        return in_review(sentence(str(error)))
    if None in earlier and mark.against_key and question.follow_through:
        waiting = question.follows[earlier.index(None)].id
        message = f"It may follow from the answer to question {waiting}, which is not read yet."
        return Mark(Status.REVIEW, None, message, mark.read_as, suggested=mark.points)
    return mark


def _carried(task: Task, earlier: Sequence[str | None]) -> Task | None:
    own: dict[str, Value | str] = {}
    for before, text in zip(task.earlier, earlier, strict=True):
        try:
            if text and (value := before.value_of(text)) != before.result:
                own[before.question.name] = value
        except InputError:  # An answer whose shapes clash has no value to go on from.
            continue
    return Task(task.question, task.variant, own) if own else None


def equivalents(
    question: Question, variant: Variant, answers: Sequence[str], or_rounded: bool
) -> list[int]:
    """For each answer, the position of the first that equals it, among the first few groups."""
    context = task_for(question, variant).context
    alike = (Outcome.EQUAL, Outcome.ROUNDED) if or_rounded else (Outcome.EQUAL,)
    leaders: dict[int, Key] = {}
    found = []
    for at, answer in enumerate(answers):
        equal = (k for k, key in leaders.items() if key.compare(answer).outcome in alike)
        found.append(next(equal, at))
        if found[-1] == at and len(leaders) < MAX_GROUPS:
            try:
                leaders[at] = Key(answer, context)
            except InputError:
                continue
    return found
