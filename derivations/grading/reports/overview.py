"""The pages that people read: a student's feedback, and the report on the class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import mean, median

from derivations.grading.assignment import Question
from derivations.grading.assignment.values import filled, names_in
from derivations.grading.mark import Status, rounded
from derivations.grading.marking.vetting import Vetted
from derivations.grading.reports.pages import page
from derivations.grading.results import Results
from derivations.grading.scripts import Answer, Script

_MOST_RECURRING = 3


def key_for(answer: Answer, results: Results) -> Vetted | None:
    return None if answer.variant is None else results.keys[answer.question.id][answer.variant]


def feedback_page(script: Script, results: Results, show_keys: bool) -> str:
    assignment, parts = results.assignment, []
    for part in assignment.parts:
        answer = script.answers[part.id] if isinstance(part, Question) else None
        has_data = all(name in script.data for name in names_in(part.text))
        key = key_for(answer, results) if answer and show_keys else None
        heading = part.heading if isinstance(part, Question) else part.title
        parts.append((heading, filled(part.text, script.data) if has_data else "", answer, key))
    return page(
        "feedback", title=assignment.title, script=script, out_of=assignment.points, parts=parts
    )


def _mean(points: Sequence[Fraction]) -> Fraction | None:
    return rounded(mean(points)) if points else None


def class_page(results: Results) -> str:
    scripts = results.handed_in
    totals = [total for script in scripts if (total := script.total) is not None]
    questions = []
    for question in results.assignment.questions:
        marks = [script.answers[question.id].mark for script in scripts]
        points = [mark.points for mark in marks if mark.points is not None]
        questions.append((question, _mean(points), Counter(mark.status for mark in marks)))
    misconceptions: dict[str, dict[str, int]] = {}
    for (title, id), count in results.misconceptions.most_common():
        misconceptions.setdefault(title, {})[id] = count
    remarks: dict[str, list[str]] = {}
    for script in results.scripts.values():
        for note in script.notes:
            remarks.setdefault(note, []).append(script.student.id)
    return page(
        "class",
        title=f"{results.assignment.title}: class report",
        results=results,
        totals=totals,
        mean=_mean(totals),
        median=rounded(median(totals)) if totals else None,
        statuses=list(Status),
        questions=questions,
        misconceptions=sorted(misconceptions.items(), key=lambda each: -sum(each[1].values())),
        common=list(_recurring(results)),
        remarks=remarks,
    )


def _recurring(results: Results) -> Iterator[tuple[str, int, str]]:
    """Wrong answers that no listed misconception explains, and that may deserve one."""
    scripts = results.handed_in
    for question in results.assignment.questions:
        answers = [script.answers[question.id] for script in scripts]
        wrong = [a for a in answers if a.mark.against_key and not a.mark.mistake]
        shown = {answer.mark.against_key: answer.mark.read_as for answer in reversed(wrong)}
        counts = Counter((answer.variant, answer.mark.against_key) for answer in wrong)
        for (_, value), count in counts.most_common(_MOST_RECURRING):
            if count > 1:
                yield question.id, count, shown[value]
