"""The entries of a report: a link with its place in the source, and what is said of it."""

from dataclasses import replace

from derivations.checking.judgement import Judgement
from derivations.checking.repairs import Repair
from derivations.checking.report import CheckedClaim, Edit, Verdict
from derivations.meaning.clauses import Mood
from derivations.meaning.interpret import Reading
from derivations.meaning.links import Link
from derivations.meaning.roles import Question, defined_name

_GIVEN = {
    Mood.WITHHELD: ("mentioned", "it is asked, denied or set as a goal, and is not assumed"),
    Mood.POSED: ("condition", "a condition, or an equation to solve"),
    Mood.DEFINING: ("definition", "a defining condition"),
}


def edit_of(link: Link, repair: Repair | None) -> Edit | None:
    """Only text that stands in the source as it was read is edited: never a macro's body."""
    if repair is None or repair.change is None:
        return None
    formula, side, change = link.right.text, link.right.side, repair.change
    low, high = max(side.start, change.start - 1), min(side.end, change.end + 1)
    span = formula.span(low, high)
    if span.text != formula.text[low:high]:
        return None
    start = span.start + change.start - low
    return Edit(
        start,
        start + change.end - change.start,
        formula.text[change.start : change.end],
        change.text,
    )


def given(question: Question) -> CheckedClaim:
    link = question.link
    if question.unassumed:
        code, message = "unassumed", "it does not follow from the question, and is not assumed"
    elif link.mood is Mood.WITHHELD:
        code, message = _GIVEN[link.mood]
    elif defined_name(link) or link.sign in (":=", r"\equiv"):
        code, message = "definition", "it defines or sets a name"
    elif link.mood in (Mood.SUPPOSED, Mood.LOCAL) or link.sign in (r"\in", r"\sim"):
        code, message = "hypothesis", "a hypothesis or a declaration"
    else:
        code, message = _GIVEN.get(
            link.mood, ("condition", "not an identity; taken as a condition")
        )
    return claim_of(link, Verdict.GIVEN, code, message)


def judged(link: Link, verdict: Verdict, judgement: Judgement, reading: Reading) -> CheckedClaim:
    claim = claim_of(link, verdict, judgement.code, judgement.message)
    return replace(claim, read_as=reading.latex)


def claim_of(link: Link, verdict: Verdict, code: str, message: str) -> CheckedClaim:
    source = link.span.source
    line, column = source.position(link.span.start)
    return CheckedClaim(
        line,
        column,
        *source.position(link.span.end),
        link.latex,
        verdict,
        code,
        message,
        latex=link.latex,
        path=str(source.path) if source.path else None,
        cell=source.cell,
        source_line=source.line(line),
    )


def mentioned(link: Link) -> CheckedClaim:
    return claim_of(link, Verdict.GIVEN, *_GIVEN[Mood.WITHHELD])
