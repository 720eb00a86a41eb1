"""A student's question sheet, and the same with worked solutions, as Markdown and as HTML."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from derivations.grading.assignment import Assignment, Form, Question
from derivations.grading.assignment.values import Value, filled
from derivations.grading.keys import Keys
from derivations.grading.mark import printed
from derivations.grading.marking.vetting import Vetted
from derivations.grading.reports.pages import page, without_comments
from derivations.grading.submissions.sections import ANSWER_BELOW, QUOTED


class _Part(NamedTuple):
    heading: str
    text: str
    demands: str = ""
    solution: str = ""


def sheet_files(
    assignment: Assignment, student: str, data: Mapping[str, Value], keys: Keys
) -> Iterator[tuple[str, str, str]]:
    """The folder, suffix and text of each file."""
    solved = []
    for part in assignment.parts:
        text = without_comments(filled(part.text, data))
        if isinstance(part, Question):
            key = keys[part.id][tuple(data[name] for name in part.names)]
            solution = f"{key.solution}\n\n**Key:** ${key.key}$".strip()
            solved.append(_Part(part.heading, text, _demands(part, key), solution))
        else:
            solved.append(_Part(part.title, text))
    unsolved = [part._replace(solution="") for part in solved]
    for folder, title, parts in (
        ("sheets", assignment.title, unsolved),
        ("solutions", f"{assignment.title}: solutions", solved),
    ):
        yield folder, ".md", _markdown(title, student, parts)
        yield folder, ".html", page("sheet", title=title, student=student, parts=parts)


def _demands(question: Question, key: Vetted) -> str:
    demands = [f"{printed(question.points)} point{'s' * (question.points != 1)}"]
    if question.steps:
        demands.append("show your steps, one to a line")
    elif question.options:
        demands.append("answer by letter")
    elif not key.is_formula:
        exact = "in lowest terms" if question.form is Form.LOWEST_TERMS else "exact"
        rounded = f", or rounded to at least {question.digits}" * bool(question.digits.count)
        demands.append(f"give numbers {exact}{rounded}".replace("numbers exact", "exact numbers"))
    return f"({'; '.join(demands)})"


def _markdown(title: str, student: str, parts: list[_Part]) -> str:
    """A student can write into the sheet and hand it back, since what is quoted is passed over."""

    def quoted(*paragraphs: str) -> str:
        lines = "\n\n".join(filter(None, paragraphs)).splitlines()
        return "\n".join((QUOTED + line).rstrip() for line in lines)

    shown_id = student.replace("`", "'").replace("\n", " ")
    blocks = [f"# {title}", student and f"For student `{shown_id}`"]
    for part in parts:
        slot = part.solution or ANSWER_BELOW * bool(part.demands)
        blocks += [part.heading and f"## {part.heading}", quoted(part.text, part.demands), slot]
    return "\n\n".join(filter(None, blocks)) + "\n"
