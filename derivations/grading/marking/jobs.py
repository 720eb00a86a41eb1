"""What a worker process is asked to do with a response."""

from collections.abc import Sequence
from fractions import Fraction

from derivations.documents.model import InputError
from derivations.grading.assignment import Question, Variant
from derivations.grading.mark import Mark, Status
from derivations.grading.marking.answers import in_review, mark_answer, sentence
from derivations.grading.marking.choices import mark_choice
from derivations.grading.marking.finals import final_answer
from derivations.grading.marking.task import Task, task_for
from derivations.grading.marking.worked import mark_worked
from derivations.grading.submissions.model import Response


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
    own = {
        before.question.name: value
        for before, text in zip(task.earlier, earlier, strict=True)
        if text and (value := before.value_of(text)) != before.result
    }
    return Task(task.question, task.variant, own) if own else None
