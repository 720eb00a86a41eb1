"""Drawing a student's data again and again, until every question that uses them is a good one."""

from collections import Counter
from collections.abc import Mapping

from derivations.grading.assignment import Assignment, Question
from derivations.grading.assignment.values import Value
from derivations.grading.marking.vetting import objection

MAX_ATTEMPTS = 2000


def draw(
    assignment: Assignment, student: str, stored: Mapping[str, Value]
) -> dict[str, Value] | str:
    """The stored data with whatever they lack, or why there are none to be had."""
    drawn = dict(stored)
    for names, questions in _tied(assignment, set(assignment.draws) - set(stored)):
        objections: Counter[str] = Counter()
        for attempt in range(MAX_ATTEMPTS):
            for name in names:
                seed = f"{assignment.seed}\n{student}\n{name}\n{attempt}"
                drawn[name] = assignment.draws[name].value(seed)
            if not (found := _first_objection(questions, {**drawn, **assignment.data})):
                break
            objections[found] += 1
        else:
            return f"{objections.most_common(1)[0][0]}; none of {MAX_ATTEMPTS:,} draws was good"
    return drawn


def _first_objection(questions: list[Question], data: Mapping[str, Value]) -> str:
    for question in questions:
        if found := objection(question, tuple(data[name] for name in question.names)):
            return f"{question.place}: question {question.id}: {found}"
    return ""


def _tied(assignment: Assignment, names: set[str]) -> list[tuple[set[str], list[Question]]]:
    """Names that share a question are drawn together, and the others apart."""
    groups = [{name} for name in sorted(names)]
    for question in assignment.questions:
        if touched := [group for group in groups if group.intersection(question.names)]:
            groups = [*(group for group in groups if group not in touched), set().union(*touched)]
    return [
        (group, [q for q in assignment.questions if group.intersection(q.names)])
        for group in groups
    ]
