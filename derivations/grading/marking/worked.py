"""Marking a worked solution: each line is judged from the one before it, right or wrong."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from derivations.checking.comparison import Comparison, Outcome, Unreadable
from derivations.checking.document import check
from derivations.checking.report import CheckedClaim, Verdict
from derivations.grading.mark import Mark, Status, rounded, status_of
from derivations.grading.marking.answers import in_review, point_of, sentence, shortfall
from derivations.grading.marking.finals import MATH, declared_answer, final_answer
from derivations.grading.marking.flags import flag
from derivations.grading.marking.formulas import last_sides
from derivations.grading.marking.task import Task
from derivations.grading.submissions.model import Format, Response

_LEAD_IN = re.compile(
    r"\s*(?:[-*] (?=[a-z]{2,} )|\d+[.)] )?(?P<words>[A-Za-z][A-Za-z ,']*:(?!=)"
    r"|(?:(?:and|so|then|hence|thus|therefore|finally)\b,? ?)*)\s*"
    r"(?P<arrow><?==?>|[⇒⟹⇔⟺])?\s*(?P<sign>[=≈]?)(?P<formula>.*?)[.,]?",
    re.IGNORECASE,
)
_ARROW = re.compile(r"\\(?:implies|iff)\b")


def mark_worked(task: Task, response: Response) -> Mark:
    try:
        claims = _claims(task, response)
    except Unreadable as fault:
        return in_review(sentence(str(fault)))
    steps = [claim for claim in claims if claim.code != "restated"]
    opening = claims[0] if claims and claims[0].verdict is Verdict.GIVEN else None
    is_copied = opening is not None and task.spelt(opening.latex) in task.formulas
    steps = [step for step in steps if not (is_copied and step is opening)]
    if not steps:
        found = task.key.compare(final_answer(response).text)
        if found.outcome is Outcome.DIFFERENT and not MATH.search(response.text):
            return Mark(Status.WRONG, Fraction(0), "No steps are shown, and the answer is wrong.")
        return in_review("No steps were found.", found)
    answer = _conclusion(task, steps[-1])
    found = task.key.compare(answer)
    mark = _scored(task, steps, found)
    stated = final_answer(response).text if declared_answer(response) else ""
    if not (reason := flag(task, steps, found, stated, is_copied or bool(mark.mistake))):
        return mark
    message = reason if mark.status is Status.RIGHT else f"{reason} {mark.message}".strip()
    shown = sum(step.verdict is not Verdict.GIVEN for step in steps)
    suggested = mark.points if shown >= task.question.steps else None
    return replace(mark, status=Status.REVIEW, points=None, message=message, suggested=suggested)


def _claims(task: Task, response: Response) -> list[CheckedClaim]:
    """Their lines count from the start of the solution."""
    text, format = response.text, "latex" if response.format is Format.LATEX else "markdown"
    if not MATH.search(text):
        lines = re.sub(r"(?m)^\s*```\w*$", "", text).split("\n")
        text, format = "\n".join(_typeset(task, line) for line in lines), "markdown"
    above = f"{response.preamble}\n\n" if response.preamble else ""
    skipped = above.count("\n")
    report = check(above + text, task.prose, format, trusted=False)
    return [replace(c, line=c.line - skipped) for c in report.claims if c.line > skipped]


def _typeset(task: Task, line: str) -> str:
    """A typed line as Markdown. A new relation is taken to follow from the line above it."""
    parts = _LEAD_IN.fullmatch(line.rstrip())
    if parts is None or not re.search(r"[=<>≤≥≈]|^[^ ]*$|[-+*/^]", line) or not line.strip():
        return line
    sign = {"=": "= ", "≈": r"\approx "}.get(parts["sign"], "")
    words = parts["words"].strip() or ("so" if parts["arrow"] else "")
    return f"{words} ${sign}{task.context.latex(parts['formula'].strip())}$".strip()


def _conclusion(task: Task, claim: CheckedClaim) -> str:
    """The last side if the key is a value, and else the last statement."""
    if task.key.term is not None:
        return last_sides(claim.latex)[-1]
    return _ARROW.split(claim.latex)[-1]


def _scored(task: Task, steps: Sequence[CheckedClaim], found: Comparison) -> Mark:
    points, cost = task.question.points, task.question.slip
    wrong = [step for step in steps if step.verdict is Verdict.REFUTED]
    if not wrong and not found.outcome.is_right:
        return Mark(Status.WRONG, Fraction(0), "", found.read_as)
    if not wrong:
        lacking = shortfall(task, found)
        share = 1 - cost if lacking else Fraction(1)
        message = lacking or "Right, and every step holds."
        return Mark(status_of(share), rounded(share * points), message, found.read_as)
    slips = len({step.line for step in wrong})
    held = len({step.latex for step in steps if step.verdict.holds})
    share = max(min(1 - cost * slips, Fraction(held, held + slips)), Fraction(0))
    message, title = _account(steps, wrong, found), ""
    if not found.outcome.is_right and (
        match := task.mistake_in(_conclusion(task, steps[-1]), found)
    ):
        share, title = max(share, match[0].credit), match[0].title
        message = f"{message} {match[0].feedback}".strip()
    example, fix = wrong[0].counterexample, wrong[0].fix
    # Where the question fixes the key's symbols, the unknown's value there would be the key.
    point = point_of(example) if example and task.is_formula and task.key_itself.closed_form else ""
    disclosed = [sentence(str(example)) if example else "", f"A repair: {fix}" if fix else ""]
    return Mark(
        status_of(share),
        rounded(share * points),
        message,
        found.read_as,
        against_key="" if found.outcome.is_right else found.canonical,
        mistake=title,
        counterexample=point and f"Line {wrong[0].line} fails at {point}.",
        disclosure=" ".join(disclosed).strip(),
    )


def _account(
    steps: Sequence[CheckedClaim], wrong: Sequence[CheckedClaim], found: Comparison
) -> str:
    first, *others = dict.fromkeys(step.line for step in wrong)
    said = [f"The first wrong line is line {first}."]
    said += [f"Line {line} has a slip of its own." for line in others]
    if others and found.outcome.is_right:
        said.append("The final answer is right only because these cancel.")
    elif any(step.line > first and step.verdict.holds for step in steps):
        said.append("The other lines follow from those before them.")
    return " ".join(said)
