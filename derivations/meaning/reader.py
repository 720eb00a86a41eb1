"""The walk through a document: each relation is put to the examiner, and then joins the scope."""

from dataclasses import replace
from functools import reduce
from itertools import takewhile
from operator import or_
from typing import assert_never

from derivations.documents.model import (
    Block,
    Directive,
    Document,
    Heading,
    Instruction,
    Opening,
    Sentence,
    Table,
)
from derivations.meaning import tables, unknowns, usage
from derivations.meaning.absorb import Absorber
from derivations.meaning.clauses import Mood, Stream, length_of, stream_of
from derivations.meaning.cues import SETS_IT_TO_ZERO, Cue, Tone
from derivations.meaning.descriptions import by_pronoun, describe, named_families, subjects_of
from derivations.meaning.discourse import Discourse, explains, in_mood, retracts
from derivations.meaning.entries import Array, Binding, Declaration, Extent
from derivations.meaning.factorisations import factorisations
from derivations.meaning.fragments import mark_fragments
from derivations.meaning.guard import Guard
from derivations.meaning.links import Link, Linker, set_to_zero
from derivations.meaning.names import Name, head_of, mentions, name_of, stems
from derivations.meaning.reach import is_binder
from derivations.meaning.roles import (
    Examiner,
    Role,
    defined_name,
    is_operation,
    may_define,
    question,
)
from derivations.meaning.scope import Scope
from derivations.meaning.surroundings import NOTHING, Neighbourhood, all_in, looking_back
from derivations.notation.syntax import Kind, Syntax, joined

_LOOKAHEAD = 6
"""How many sentences later an equation may still be solved."""


def read(document: Document, examine: Examiner, trusted: bool = True) -> Scope:
    """The scope is returned as the last sentence leaves it.

    A text that is not `trusted` cannot steer by comments, nor assume more than its context does.
    """
    reader = _Reader(examine)
    reader.read(document.context, reported=False)
    blocks = document.blocks
    if not trusted:
        blocks = tuple(block for block in blocks if not isinstance(block, Directive))
        reader.guard = Guard(reader.scope, document.context)
    reader.read(blocks, reported=True)
    return reader.scope


class _Reader:
    def __init__(self, examine: Examiner) -> None:
        self.examine = examine
        self.reported = True
        self.instruction: Instruction | None = None
        self.guard: Guard | None = None
        self.reset()

    def reset(self) -> None:
        self.scope = Scope()
        self.absorber = Absorber(self.scope)
        self.linker = Linker()
        self.last_term: Syntax | None = None
        self.subjects: tuple[Name, ...] = ()
        self.discourse = Discourse(self.absorber)
        self.solved: frozenset[str] = frozenset()
        self.solved_next: frozenset[str] = frozenset()
        self.neighbourhood = Neighbourhood()
        self.surroundings = NOTHING
        self.retracted = self.explained_later = self.lists_mistakes = False

    def read(self, blocks: tuple[Block, ...], reported: bool) -> None:
        self.reported = reported
        streams = [stream_of(() if isinstance(b, Table) else b.pieces) for b in blocks]
        mark_fragments(streams)
        solved = [_given_values(stream) for stream in streams]
        for at, (block, stream) in enumerate(zip(blocks, streams, strict=True)):
            self.surroundings = NOTHING
            self.solved = frozenset().union(*solved[at : at + _LOOKAHEAD])
            in_a_row = takewhile(_is_bare, streams[at + 1 : at + _LOOKAHEAD])
            self.solved_next = frozenset().union(*map(_given_values, in_a_row))
            has_next = at + 1 < len(blocks)
            self.explained_later = has_next and explains(streams[at + 1])
            self.retracted = has_next and retracts(blocks[at + 1], streams[at + 1])
            match block:
                case Sentence():
                    self.surroundings = looking_back(streams[at + 1]) if has_next else NOTHING
                    self.sentence(block, stream)
                case Heading():
                    self.scope.end(Extent.SECTION)
                    self.linker.forget()
                    self.neighbourhood.note_heading(stream)
                    self.lists_mistakes = stream.has(Tone.UNSOUND)
                    self.stream(in_mood(stream, Mood.WITHHELD))
                case Table():
                    self.table(block)
                case Directive():
                    self.directive(block, stream)
                case _:
                    assert_never(block)

    def directive(self, directive: Directive, stream: Stream) -> None:
        if directive.instruction is Instruction.RESET:
            self.reset()
        elif directive.instruction is Instruction.SKIP or not stream.phrases:
            self.instruction = directive.instruction
        elif directive.instruction is Instruction.CLAIM:
            self.stream(stream, Instruction.CLAIM)
        else:
            self.absorber.in_item = False
            self.stream(in_mood(stream, Mood.SUPPOSED), Instruction.SKIP)

    def sentence(self, sentence: Sentence, stream: Stream) -> None:
        self.discourse.begin(sentence, stream)
        self.surroundings |= self.neighbourhood.round(stream, self.scope.paragraph)
        instruction = self.instruction if stream.phrases else None
        self.instruction = None if stream.phrases else self.instruction
        self.stream(stream, instruction, opens_line=sentence.opening is not Opening.SPACE)

    def stream(
        self, stream: Stream, instruction: Instruction | None = None, opens_line: bool = False
    ) -> None:
        self.scope.sentence += 1
        if not stream.phrases:
            self.linker.gap += length_of(stream.after)
            if not self.guard and (told := by_pronoun(stream.after, self.subjects)):
                self.absorber.description(told)
            return
        presented = (name for phrase in stream.phrases for name in subjects_of(phrase))
        self.subjects = tuple(dict.fromkeys(presented))
        for phrase in stream.phrases:
            trees = [side.tree for side in phrase.chain.sides if isinstance(side.tree, Syntax)]
            if trees:
                usage.note(self.scope.usage, joined(Kind.LIST, trees), self.scope.section)
        unknowns.sought_ranges(stream)
        if not self.reported:
            unknowns.data_of_the_context(stream)
        unknowns.data_of_a_question(self.scope, stream)
        for family, kind in named_families(self.scope, stream):
            new = Declaration(family, special=kind, lasts_for=Extent.SECTION)
            if not (self.guard and family.stem in self.guard.stems):
                self.absorber.declare(new, Mood.SUPPOSED)
        if not self.guard:
            self.factorise(stream)
        previous = self.linker.last
        links = [_without_bare_optimum(link) for link in self.linker.links(stream, opens_line)]
        if previous and links and self._sets_to_zero(previous, links[0]):
            self.link(set_to_zero(previous), frozenset(), reported=False)
            links[0].mood, links[0].cue = Mood.REWRITTEN, Cue.REWRITE
        tones = stream.tones | ({Tone.CLAIMED} if instruction is Instruction.CLAIM else set())
        tones |= {Tone.UNSOUND} if self.retracted or self.lists_mistakes else set()
        # Hypotheses that open the sentence or trail a claim, and what its words say, come first.
        leading = next((at for at, k in enumerate(links) if not _declares(k)), len(links))
        early = [*links[:leading], *(link for link in links[leading:] if link.trailing)]
        reported = self.reported and instruction is not Instruction.SKIP
        for link in early:
            self.link(link, tones, reported)
        for description in describe(stream):
            if not (self.guard and self.guard.forbids_words(description)):
                self.absorber.description(description)
        self.seek(stream)
        for link in links[leading:]:
            if link.opens_clause:
                self.scope.end(Extent.SENTENCE)
            if link.premises and self._is_stationarity(link.premises[0]):
                self.link(link.premises.pop(), tones, reported)
            if not link.trailing:
                self.link(link, tones, reported)

    def factorise(self, stream: Stream) -> None:
        """Authors differ on which factors are square, so what fails of them is in doubt."""
        for phrase, product, facts in factorisations(stream):
            phrase.mood, phrase.cue = Mood.SUPPOSED, Cue.SUPPOSE
            for fact in facts:
                self.absorber.assume(fact, Mood.SUPPOSED)
            for name in (name for name in mentions(product) if name.is_capital):
                self.absorber.declare(Declaration(name, Array.MATRIX), Mood.SUPPOSED)
                self.absorber.caution(
                    name, f"{name.stem} is a factor of a decomposition", Extent.SECTION
                )
            wholes = [p.tree for p in stream.phrases if p.tree and p.before.endswith(" of ")]
            if not phrase.chain.signs and wholes and (whole := name_of(wholes[0])):
                self.absorber.bind(Binding(whole, product))

    def _sets_to_zero(self, previous: Link, link: Link) -> bool:
        """Whether the link is a derivative that was just worked out, set to zero and rearranged."""
        slope = previous.sides[1]
        if not SETS_IT_TO_ZERO.search(link.lead) or link.sign != "=" or link.earlier:
            return False
        is_a_slope = is_operation(previous.first.sides[0]) and previous.sign == "="
        is_rearranged = stems(*link.sides) == stems(slope) and link.sides[0] != slope
        return is_a_slope and is_rearranged and not self._is_stationarity(link)

    def _is_stationarity(self, premise: Link) -> bool:
        """The first line towards a minimum is a claim, though ⟹ follows it."""
        return question(self.scope, premise, frozenset(), self.absorber.last).role is Role.OPTIMUM

    def seek(self, stream: Stream) -> None:
        for sought in unknowns.unknowns(self.scope, stream, self.last_term):
            self.scope.add(sought, [sought.name])
            if sought.objective is not None:
                self.absorber.declare(Declaration(sought.name, free=True), Mood.SUPPOSED)
        self.last_term = unknowns.last_term(stream) or self.last_term

    def link(
        self, link: Link, tones: frozenset[Tone], reported: bool, role: Role | None = None
    ) -> None:
        if link.sign == r"\to":
            signature = link.sides[0]
            if signature.text == ":" and (name := name_of(signature.parts[0])):
                self.absorber.declare(Declaration(name, function=True), Mood.SUPPOSED)
            return
        if Tone.CLAIMED in tones and not link.trailing:
            link.mood, role = Mood.INFERRED, None if link.premises else Role.IDENTITY
        link.may_define = may_define(self.scope, link)
        asked = question(self.scope, link, tones, self.absorber.last)
        if self.explained_later and mentions(link.tree):
            asked = replace(asked, doubt="the next sentence gives a reason for it")
        if self.guard:
            asked = self.guard.asked(asked)
        if role is not None and not link.fault:
            asked = replace(asked, role=role)
        symbols = stems(*link.sides)
        asked = replace(
            asked,
            solved_later=bool(self.solved & symbols),
            solved_next=bool(self.solved_next & symbols),
            surroundings=self.surroundings,
            reported=reported,
        )
        answer = self.examine(asked)
        if asked.role is Role.GIVEN and self._has_a_closed_form(link):
            answer = self.examine(replace(asked, role=Role.NAMING, reported=False))
        if role is None and (answer.holds or not asked.unassumed):
            self.absorber.relation(asked, answer)

    def _has_a_closed_form(self, link: Link) -> bool:
        """A name defined anew as an optimum keeps its formula, if that is the optimum."""
        head = defined_name(link)
        known = self.scope.binding(head[0]) if head else None
        is_optimum = link.sides[1].factors[0].core.text in ("argmin", "argmax")
        return is_optimum and known is not None and not known.is_value

    def table(self, table: Table) -> None:
        reported = self.reported and self.instruction is not Instruction.SKIP
        self.instruction, self.absorber.in_item = None, True
        self.scope.end(Extent.PARAGRAPH)
        above = self.neighbourhood.round(stream_of(sum(table.header, ())), self.scope.paragraph)
        for row in tables.rows(self.scope, table):
            self.scope.sentence += 1
            self.surroundings = NOTHING
            for value in row.values:
                self.scope.add(value, [value.name])
            for claim in row.claims:
                # Beside a fitted line, a column of y holds the data.
                role = Role.MENTION if name_of(claim.sides[0]) == Name("y") else Role.CELL
                self.link(claim, frozenset(), reported, role)
            streams = list(map(stream_of, row.cells))
            self.surroundings = reduce(or_, map(all_in, streams), above)
            for stream in streams:
                self.cell(stream, reported)
            self.scope.end(Extent.ITEM)
        self.scope.sentence += 1
        for binding in tables.data(table):
            self.absorber.bind(binding)

    def cell(self, stream: Stream, reported: bool) -> None:
        """Cells stand side by side, so what one of them defines does not last."""
        self.linker.forget()

        for link in self.linker.links(stream, opens_line=False):
            link = _without_bare_optimum(link)
            defines = link.earlier is None and head_of(link.sides[0]) is not None
            asked = question(self.scope, link, stream.tones, self.absorber.last)
            self.link(link, stream.tones, reported, Role.MENTION if defines else asked.role)


def _declares(link: Link) -> bool:
    ranges = link.sign in (r"\in", "<", ">", r"\le", r"\ge", r"\sim") and link.mood.is_given
    return ranges or link.sign == r"\in"


def _is_bare(stream: Stream) -> bool:
    is_one = len(stream.phrases) == 1 or stream.text.strip(" .") == "§ or §"
    return is_one and length_of(stream.text) <= 2


def _given_values(stream: Stream) -> frozenset[str]:
    """The names that this sentence sets equal to a number."""
    names: set[str] = set()
    for phrase in stream.phrases:
        first, last = phrase.tree, phrase.chain.sides[-1].tree
        if first and isinstance(last, Syntax) and phrase.is_equation and not mentions(last):
            names.update(name.stem for name in [name_of(first)] if name)
    return frozenset(names)


def _without_bare_optimum(link: Link) -> Link:
    """In `\\min_w f(w) = \\text{formula in } w`, the relation is about `f(w)`."""
    left, right = link.sides
    operator, *rest = left.factors
    below = operator.scripts[1]
    if not (rest and below and is_binder(operator) and operator.core.text in ("min", "max")):
        return link
    variables = mentions(below)[:1]
    binds_again = any(map(is_binder, right.factors[:1])) and right.factors[0].core.kind is Kind.WORD
    if variables and variables[0].stem in stems(right) and not binds_again:
        side = replace(link.left.side, tree=joined(Kind.FACTORS, rest), start=rest[0].start)
        link.left = replace(link.left, side=side)
    return link
