"""Verified steps as sentences and displays. A run of short steps is one aligned display."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derivations.lecture import Cited, Eq, Induction, Remark, Slip, Step
from derivations.meaning.cues import CUES, TONES, Cue, Tone
from derivations.output.writing.blocks import Block, Display, Math, Paragraph, Prose, Row
from derivations.output.writing.formulas import Formulas, typeset
from derivations.output.writing.lines import Link, one_line, punctuated, rows, side_by_side
from derivations.output.writing.measuring import prose_width, width
from derivations.output.writing.numbers import is_too_long, rounding
from derivations.output.writing.preliminaries import Preliminaries, conditions, inline
from derivations.output.writing.wording import Wording
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Statement, Trait

_ASSERTING = (Cue.INFER.name, Cue.REWRITE.name, Cue.AGAIN.name, Cue.AT.name)
_ENDED_BY_A_COLON = (Cue.WITH.name, Cue.IF.name, Cue.DENY.name)
_TELLING = (Tone.EXACT, Tone.UNSOUND, Tone.LOOSE)
_RELATION = re.compile(r"[=<>]|\\(?:[lgn]eq?|approx|in|subset)\b")
_REASON_GAP = 4.0
_LONGEST_RUN = 8
_BLANK = r"\underline{\hspace{9em}}"


@dataclass(frozen=True)
class Line:
    left: str
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Setter:
    """With `blanks`, one side of every other step is left out, and its hint is given."""

    formulas: Formulas
    wording: Wording
    room: float
    blanks: bool = False

    def blocks(
        self, steps: Sequence[Step | Remark], preliminaries: Preliminaries
    ) -> Iterator[Block]:
        relations = [step for step in steps if type(step) is Step and self._is_relation(step)]
        askable = [step for step in relations if isinstance(step.statement, Eq)] or relations
        asked = {id(step) for step in askable[::2]} if self.blanks else set()
        before = list(preliminaries.opening(self.formulas, steps[0]))
        passage: list[Step | Remark] = []
        for step in steps:
            if definitions := preliminaries.before(self.formulas, step):
                yield from self._after(before, passage, asked)
                before, passage = definitions, []
            passage.append(step)
        yield from self._after(before, passage, asked)
        preliminaries.closing()

    def _after(
        self, before: list[Block], steps: list[Step | Remark], asked: set[int]
    ) -> list[Block]:
        """The first step goes on in the paragraph that sets it up."""
        first, *rest = self._passage(steps, asked)
        if isinstance(first, Display):
            first, rest = Paragraph(("Then" if before else "We have",)), [first, *rest]
        if before and isinstance(before[-1], Paragraph) and isinstance(first, Paragraph):
            return [*before[:-1], Paragraph((*before[-1].text, *first.text)), *rest]
        return [*before, first, *rest]

    def _passage(self, steps: Sequence[Step | Remark], asked: set[int]) -> Iterator[Block]:
        at, run = 0, list[Row]()
        while at < len(steps):
            follows_a_run, run = len(run) > 1, [] if asked else self._run(steps[at:])
            if len(run) > 1:
                yield from [Paragraph(("Then",))] if at and not follows_a_run else []
                yield Display(tuple(run))
            elif isinstance(step := steps[at], Remark):
                yield Paragraph(self.wording.sentence(step.text))
            else:
                yield from self._step(step, id(step) in asked)
            at += max(len(run), 1)

    def _is_relation(self, step: Step) -> bool:
        return isinstance(self.formulas.of(step.statement), n.Relation)

    def _run(self, steps: Sequence[Step | Remark]) -> list[Row]:
        """The first steps, for as long as each fits on one row with its reason beside it."""
        run: list[Row] = []
        ends: tuple[str, ...] = ()
        for step in steps[:_LONGEST_RUN]:
            if type(step) is not Step or step.assuming or not self._is_relation(step):
                break
            if self.formulas.grounds(step) or self.formulas.by_way_of(step) is not None:
                break
            (line,) = _lines(self.formulas.of(step.statement))
            carries_on = line.left in ends and line.links[0][0] == "="
            row = one_line("" if carries_on else line.left, line.links)
            reason = self.wording(step.reason)
            longer = [
                *run,
                replace(row, reason=() if _only_names(reason) else reason, is_a_step=True),
            ]
            relates = any(
                isinstance(p, Math) and _RELATION.search(p.latex) for p in longer[-1].reason
            )
            if relates or not _only_asserts(step.reason) or _width(longer) > self.room:
                break
            run = longer
            ends = (line.left, line.links[0][1]) if line.links[0][0] == "=" else ()
        return run

    def _step(self, step: Step, asked: bool) -> Iterator[Block]:
        statement = self.formulas.of(step.statement)
        supposed = self.formulas.derivation.hypotheses
        assumed = [self.formulas.of(fact) for fact in step.assuming if fact not in supposed]
        grounds = self.formulas.grounds(step)
        branches = _branches(statement)
        is_bare = not (assumed or grounds or branches[0][0]) and type(step) is Step
        hint = ("(Hint: ", *self.wording(step.hint), ") ") if asked and step.hint else ()
        if (
            is_bare
            and not hint
            and ":" not in step.reason
            and _only_asserts(step.reason, _ENDED_BY_A_COLON)
        ):
            opening = self.wording.sentence(step.reason, ":")
        else:
            opening = (*self.wording.sentence(step.reason), " ", *hint)
            opening += ("We have",) if is_bare else ()
        for premises, conclusion in branches:
            given = conditions([*assumed, *premises])
            if grounds:
                provided = (" and ", *given, ", ") if given else ()
                yield Paragraph((*opening, "Once we have"))
                recalled = [line for ground in grounds for line in _lines(ground, rounded=False)]
                yield self._display(recalled, "" if given else ",")
                yield Paragraph((*provided, "it follows that"), continues=True)
            else:
                yield Paragraph((*opening, *(() if is_bare else _lead(step, given))))
            lines = [_blanked(line) if asked else line for line in _lines(conclusion)]
            if (middle := self.formulas.by_way_of(step)) is not None and not asked:
                through = ("=", typeset(self.formulas.of(middle)))
                lines = [Line(lines[0].left, (through, *lines[0].links))]
            yield self._display(lines, ".")
            opening = ()

    def _display(self, lines: list[Line], end: str) -> Display:
        """Lines share one alignment, unless that would not fit: then each starts at the margin."""
        found = [row for line in lines for row in rows(line.left, line.links, self.room - 1)]
        if _width(found) > self.room:
            found = [
                Row("", f"{row.left} {row.right}".strip(), continues=row.continues) for row in found
            ]
        return punctuated(side_by_side(found, self.room), end)


def _lead(step: Step, given: Prose) -> Prose:
    supposing = ("If ", *given, ", ") if given else ()
    if isinstance(step, Slip):
        return *supposing, "it is not true that" if given else "It is not true in general that"
    if isinstance(step, Cited):
        return *supposing, f"{'w' if given else 'W'}e assume, as textbooks prove, that"
    if isinstance(step, Induction):
        return *supposing, f"{'b' if given else 'B'}y induction on ", Math(step.on.name), " we get"
    return (*supposing, "then") if given else ("We have",)


def _only_names(reason: Prose) -> bool:
    """Beside `w(1) = …`, the words "w at λ = 1" would say nothing new."""
    return all(isinstance(piece, Math) or piece.strip() in ("at", "of") for piece in reason)


def _only_asserts(reason: str, harmless: tuple[str, ...] = ()) -> bool:
    """A word such as "if" or "never" in a formula's own sentence changes what is claimed."""
    words = reason.lower()
    cued = any(found.lastgroup not in _ASSERTING + harmless for found in CUES.finditer(words))
    return not cued and not any(TONES[tone].search(words) for tone in _TELLING)


def _branches(statement: Statement) -> list[tuple[tuple[Statement, ...], Statement]]:
    """Each conclusion, with the premises that are said before it."""
    parts = statement.parts if isinstance(statement, n.And) else (statement,)
    if not any(isinstance(part, n.Implies) for part in parts):
        return [((), statement)]
    return [((p.premise,), p.conclusion) if isinstance(p, n.Implies) else ((), p) for p in parts]


def _lines(statement: Statement, rounded: bool = True) -> list[Line]:
    match statement:
        case n.And(parts):
            return [line for part in parts for line in _lines(part, rounded)]
        case n.Relation(sign, left, right):
            beside = rounding(right) if rounded and sign is Sign.EQUAL else None
            if beside and is_too_long(right):
                return [Line(typeset(left), (beside,))]
            return [Line(typeset(left), ((sign, typeset(right)), *filter(None, [beside])))]
        case n.Has(term, Trait.POSITIVE_DEFINITE | Trait.POSITIVE_SEMIDEFINITE as trait):
            order = r"\succ" if trait is Trait.POSITIVE_DEFINITE else r"\succeq"
            return [Line(typeset(term), ((order, "0"),))]
        case n.Has(term, Trait.INVERTIBLE):
            return [Line(typeset(build.call(Function.DET, term)), ((r"\ne", "0"),))]
        case n.Has(term, Trait.SYMMETRIC):
            return _lines(n.Relation(Sign.EQUAL, n.Transpose(term), term), rounded=False)
    return [Line(inline(statement).latex, ())]


def _blanked(line: Line) -> Line:
    """A right side of 0 is no question, so there the left side goes."""
    sign, right = line.links[0]
    if right == "0" and width(line.left) > width(_BLANK):
        return Line(_BLANK, line.links)
    return Line(line.left, ((sign, _BLANK),))


def _width(found: list[Row]) -> float:
    reasons = max(prose_width(row.reason) for row in found)
    sides = max(width(row.left) for row in found) + max(width(row.right) for row in found)
    return sides + (reasons + _REASON_GAP if reasons else 0)
