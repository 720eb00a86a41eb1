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
from derivations.grading.marking.formulas import chains
from derivations.grading.marking.task import Task
from derivations.grading.submissions.model import Format, Response
from derivations.terms.nodes import Term

_LEAD_IN = re.compile(
    r"\s*(?:[-*] (?=[a-z]{2,} )|\d+[.)] )?(?P<words>[A-Za-z][A-Za-z ,']*:(?!=)"
    r"|(?:(?:and|so|then|hence|thus|therefore|finally)\b,? ?)*)\s*"
    r"(?P<arrow><?==?>|[⇒⟹⇔⟺])?\s*(?P<sign>[=≈]?)(?P<formula>.*?)[.,]?",
    re.IGNORECASE,
)
_HARMLESS = ("definition", "restated")


def mark_worked(task: Task, response: Response) -> Mark:
    try:
        claims = _claims(task, response)
    except Unreadable as fault:
        return in_review(sentence(str(fault)))
    steps = [claim for claim in claims if claim.code != "restated"]
    if not steps:
        found = task.key.compare(final_answer(response).text)
        if found.outcome is Outcome.DIFFERENT and not MATH.search(response.text):
            return Mark(Status.WRONG, Fraction(0), "No steps are shown, and the answer is wrong.")
        return in_review("No steps were found.", found)
    answer = _conclusion(task, steps[-1])
    found = task.key.compare(answer)
    mark = _scored(task, steps, answer, found)
    if flag := _flag(task, steps, found, response):
        message = f"{flag} {mark.message}" if mark.status is not Status.RIGHT else flag
        return replace(
            mark,
            status=Status.REVIEW,
            points=None,
            message=message,
            canonical="",
            suggested=mark.points,
        )
    return mark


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


def _sides(claim: CheckedClaim) -> list[str]:
    found = chains(claim.latex)
    return found[-1] if found else [claim.latex]


def _conclusion(task: Task, claim: CheckedClaim) -> str:
    sides = _sides(claim)
    if isinstance(task.key_tree, Term):
        return sides[-1]
    return (
        claim.latex[claim.latex.rfind(sides[0]) :]
        if "\\text{ or }" not in claim.latex
        else claim.latex
    )


def _scored(task: Task, steps: Sequence[CheckedClaim], answer: str, found: Comparison) -> Mark:
    question = task.question
    slips = list(
        {step.line: step for step in steps[::-1] if step.verdict is Verdict.REFUTED}.values()
    )[::-1]
    if not slips and found.outcome.is_right:
        if lacking := shortfall(task, found):
            return Mark(
                Status.PARTIAL,
                rounded((1 - question.slip) * question.points),
                lacking,
                found.read_as,
            )
        return Mark(Status.RIGHT, question.points, "Right, and every step holds.", found.read_as)
    if not slips:
        return Mark(Status.WRONG, Fraction(0), "", found.read_as)
    first = slips[0]
    held = len({step.latex for step in steps if step.verdict.holds})
    share = max(min(1 - question.slip * len(slips), Fraction(held, held + len(slips))), Fraction(0))
    message = f"The first wrong line is line {first.line}: {first.message}."
    if others := [str(slip.line) for slip in slips[1:]]:
        message += f" There is a further slip on line{'s' * (len(others) > 1)} {', '.join(others)}."
    elif any(step.line > first.line and step.verdict.holds for step in steps):
        message += " What you did from there follows, and has credit."
    title = ""
    if found.outcome.is_right:
        message += " The final answer is right only because slips cancel." * bool(others)
    elif match := task.mistake_in(answer, found):
        share, title = max(share, match[0].credit), match[0].title
        message = f"{message} {match[0].feedback}".strip()
    example = first.counterexample
    is_safe = example is not None and task.is_formula and example.values
    return Mark(
        status_of(share),
        rounded(share * question.points),
        message,
        found.read_as,
        against_key="" if found.outcome.is_right else found.canonical,
        mistake=title,
        counterexample=f"It fails at {point_of(example)}." if example and is_safe else "",
        disclosure=" ".join(
            filter(
                None,
                [
                    example and sentence(str(example)),
                    first.fix and f"Its right side should be {first.fix}",
                ],
            )
        ),
    )


def _flag(task: Task, steps: Sequence[CheckedClaim], found: Comparison, response: Response) -> str:
    """Why a person should look at it. A flag never takes points away by itself."""
    for step in steps:
        if step.verdict is Verdict.GIVEN and step.code not in _HARMLESS:
            return f"Line {step.line} is assumed, and does not follow from the question."
        if step.verdict in (Verdict.UNCHECKED, Verdict.DOUBTFUL):
            return f"Line {step.line} could not be checked: {step.message}."
    if steps[-1].verdict is Verdict.GIVEN:
        return "It jumps to the answer: its last line is not derived."
    if found.outcome in (Outcome.UNREADABLE, Outcome.UNDECIDED):
        return f"Its last line could not be compared with the key: {found.message}."
    judged = [step for step in steps if step.verdict is not Verdict.GIVEN]
    start = next(
        (at for at, step in enumerate(judged) if _starts_from_question(task, judged, at)), None
    )
    slips = [at for at, step in enumerate(judged) if step.verdict is Verdict.REFUTED]
    if start is None or (slips and slips[0] < start):
        return "It does not seem to start from the question."
    if _steps_to_answer(task, judged[start:], found) < task.question.steps:
        return f"It jumps to the answer in fewer than {task.question.steps} steps."
    if not found.outcome.is_right and not slips:
        return "No line is wrong, but the last is not the answer that was asked for."
    if slips[:1] == [start] and not task.mistake_in(_conclusion(task, steps[-1]), found):
        return "Its very first step is wrong, so it may not start from the question."
    if declared_answer(response) and found.outcome.is_right:
        if not task.key.compare(final_answer(response).text).outcome.is_right:
            return "The answer that it states is not the one that it derives."
    return ""


def _starts_from_question(task: Task, steps: Sequence[CheckedClaim], at: int) -> bool:
    """It is a condition for the optimum, is what is asked for, or uses the question's data."""
    step = steps[at]
    if step.code == "optimum":
        return True
    left = task.key.compare(_sides(step)[0])
    if left.outcome.is_right and (not left.closed_form or left.canonical in task.restatements):
        return True
    return at == 0 and any("=" in fact for fact in step.facts)


def _steps_to_answer(task: Task, steps: Sequence[CheckedClaim], found: Comparison) -> int:
    """Different lines up to the first that gives the answer; what comes after that is padding."""
    seen: set[tuple[str, str]] = set()
    for step in steps:
        sides = _sides(step)
        left, right = (task.key.compare(side) for side in (sides[0], sides[-1]))
        if not left.canonical or left.canonical != right.canonical or not left.closed_form:
            seen.add((left.canonical or sides[0], right.canonical or sides[-1]))
        is_solved = step.code == "optimum" and right.outcome.is_right and not left.outcome.is_right
        if is_solved or (
            right.canonical == found.canonical != "" and right.lowest_terms == found.lowest_terms
        ):
            break
    return len(seen)
