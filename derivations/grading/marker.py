"""Marking a class a question at a time. Students who wrote the same thing are marked once."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.grading.assignment import Question, Variant
from derivations.grading.mark import Mark, Status
from derivations.grading.marking.jobs import mark_response
from derivations.grading.pool import Failure, Pool
from derivations.grading.review import Case, Rulings
from derivations.grading.scripts import Answer, Script
from derivations.grading.submissions import Response

_Work = tuple[Response, tuple[str | None, ...]]


def mark_question(
    question: Question, scripts: Sequence[Script], rulings: Rulings, pool: Pool
) -> None:
    """The questions that it follows must have been marked."""
    work: dict[Variant, dict[_Work, list[Answer]]] = {}
    ruled: list[tuple[Answer, Case]] = []
    for script in scripts:
        answer = script.answers[question.id]
        response = answer.response
        if ruling := ruling_on(answer, script, rulings):
            ruled.append((answer, ruling))
            response = Response(ruling.read_as) if ruling.read_as else response
        if answer.variant is None:
            continue
        if response.problem:
            answer.mark = Mark(Status.REVIEW, None, f"A person must read it: {response.problem}.")
            continue
        earlier = tuple(_reading(script.answers[each.id]) for each in question.follows)
        work.setdefault(answer.variant, {}).setdefault((response, earlier), []).append(answer)
    jobs = [(question, variant, *each) for variant, found in work.items() for each in found]
    sharers = (answers for found in work.values() for answers in found.values())
    marks = pool.map(mark_response, jobs, stage=f"Marking question {question.id}")
    for answers, mark in zip(sharers, marks, strict=True):
        if isinstance(mark, Failure):
            mark = Mark(Status.REVIEW, None, f"A person must read it: {mark.cause}.")
        for answer in answers:
            answer.mark = mark
    for answer, ruling in ruled:
        answer.comment = ruling.comment
        if ruling.points is not None:
            read_as = answer.mark.read_as
            answer.mark = Mark(Status.RULED, ruling.points, "Marked by a person.", read_as)
        elif ruling.read_as:
            answer.mark = replace(answer.mark, message=f"Read by a person. {answer.mark.message}")


def ruling_on(answer: Answer, script: Script, rulings: Rulings) -> Case | None:
    if answer.question.id not in rulings.questions:
        return None
    return rulings.on(script.fingerprint(answer), answer.question.id, script.student.id)


def _reading(answer: Answer) -> str | None:
    """What a later answer may go on from: nothing after a blank, and None if that is not known."""
    mark = answer.mark
    if mark.status is Status.REVIEW:
        return None
    if mark.status is Status.RULED and not mark.read_as:
        is_known = mark.points == answer.question.points or not answer.response.text
        return "" if is_known else None
    return mark.read_as
