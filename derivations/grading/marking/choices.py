"""Multiple choice. An option is named by its letter, by its text, or by both."""

import re
from fractions import Fraction

from derivations.grading.mark import Mark, Status, rounded, status_of
from derivations.grading.marking.finals import declared_answer
from derivations.grading.marking.task import Task
from derivations.grading.submissions.model import Response

_BETWEEN = re.compile(r"(?:[,;&.]|and(?=\(?[a-z]))*")


def _plain(text: str) -> str:
    return re.sub(r"[\s$*`]|\\[()]", "", text).casefold().removesuffix(".")


def chosen(task: Task, text: str) -> frozenset[str] | None:
    """The letters, or None unless the whole text is options and each names only one."""
    spellings: dict[str, set[str]] = {}
    for letter, option in task.question.options:
        wording = _plain(task.filled(option))
        for name in (f"({letter})", f"{letter})", f"{letter}.", f"{letter}:", letter):
            spellings.setdefault(name, set()).add(letter)
            spellings.setdefault(name + wording, set()).add(letter)
        spellings.setdefault(wording, set()).add(letter)
    rest = _plain(re.sub(r"(?i)\A\s*(?:option|choice)s? ", "", text.replace("\n", ";")))
    letters: set[str] = set()
    while rest:
        name = max((name for name in spellings if rest.startswith(name)), key=len, default="")
        between = _BETWEEN.match(rest, len(name))
        # Letters run together may be a word, such as "bad".
        is_apart = between and (between[0] or not name.isalpha() or len(name) == len(rest))
        if not (name and between and is_apart) or len(spellings[name]) > 1:
            return None
        letters |= spellings[name]
        rest = rest[between.end() :]
    return frozenset(letters) or None


def mark_choice(task: Task, response: Response) -> Mark:
    question = task.question
    letters = chosen(task, (declared_answer(response) or response.text).strip())
    if letters is None:
        return Mark(Status.REVIEW, None, "It is not clear which option this names.")
    shown = ", ".join(f"({letter})" for letter in sorted(letters))
    read_as, right = rf"\text{{{shown}}}", chosen(task, question.key) or frozenset()
    if letters == right:
        return Mark(Status.RIGHT, question.points, "Right.", read_as)
    share, message, title = Fraction(0), "This is not the right choice.", ""
    if question.by_entry:
        # So ticking every option earns nothing.
        ticked_wrongly = Fraction(len(letters - right), len(question.options) - len(right) or 1)
        share = max(share, Fraction(len(letters & right), len(right)) - ticked_wrongly)
    for mistake in question.mistakes:
        if any(chosen(task, answer) == letters for answer in mistake.answers):
            share, title = max(share, mistake.credit), mistake.title
            message = mistake.feedback or message
            break
    return Mark(
        status_of(share), rounded(share * question.points), message, read_as, shown, shown, title
    )
