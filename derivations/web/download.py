"""A learner's derivation as a LaTeX document. Every line is judged again before it is written."""

from collections.abc import Iterator

from derivations.documents.model import InputError
from derivations.output.writing.as_latex import article
from derivations.output.writing.blocks import Block, Display, Handout, Math, Paragraph, listed
from derivations.output.writing.formulas import typeset
from derivations.output.writing.lines import rows
from derivations.output.writing.preliminaries import condition
from derivations.terms.nodes import Has
from derivations.terms.walk import free_names
from derivations.tutor.lesson import Lesson, Line, relations
from derivations.tutor.steps import judge_line
from derivations.tutor.why import route_step
from derivations.web.learn import Work, declaration, links_of
from derivations.web.shown import WORDING

_ROOM = 40.0
"""The width of a line, in em."""


def as_latex(work: Work) -> str:
    lesson, lines = work.lesson, work.lines
    if not lines:
        raise InputError("lines: there is no line to write")
    blocks = list(_setting(lesson))
    for at, line in enumerate(lines):
        feedback = judge_line(lesson, line, links_of(lines[:at]))
        if not feedback.outcome.is_accepted:
            raise InputError(f"lines.{at}: {feedback.message}")
        step = route_step(lesson, line)
        opening = WORDING.sentence(step.reason, ":") if step else ("Then",)
        caveat = () if feedback.proved else ("The next line was tested, and not proved. ",)
        blocks += [Paragraph((*caveat, *opening)), _display(line)]
    return article(Handout(WORDING(lesson.title), tuple(blocks)), folder="")


def _setting(lesson: Lesson) -> Iterator[Block]:
    """What the lines rest on, in words that `derivations check` reads too."""
    names = {symbol.name for symbol in lesson.in_use} - lesson.values.keys()
    declared = [fact for fact in lesson.declared if free_names(fact) <= names]
    whole = {fact.term for fact in declared if isinstance(fact, Has)}
    symbols = [
        (Math(rf"{symbol.name} \in \mathbb{{Z}}" if symbol in whole else declaration(symbol)),)
        for symbol in lesson.in_use
        if symbol.name in names
    ]
    yield Paragraph(("Let ", *listed([*symbols, *map(condition, lesson.numbers)]), "."))
    if lesson.has_legendre:
        yield Paragraph(
            ("Let ", Math("L_q"), " be the Legendre polynomial of degree ", Math("q"), ".")
        )
    for definition in lesson.definitions.values():
        yield from (Paragraph(("Define",)), _display((definition.equation,)))
    bounds = (fact for fact in declared if not isinstance(fact, Has))
    if facts := [condition(fact) for fact in (*bounds, *lesson.givens)]:
        yield Paragraph(("Suppose that ", *listed(facts), "."))


def _display(line: Line) -> Block:
    if not (chain := relations(line)):
        return Paragraph((*condition(line[0]), "."), continues=True)
    links = [(str(link.sign), typeset(link.right)) for link in chain]
    return Display(tuple(rows(typeset(chain[0].left), links, _ROOM)))
