"""What descriptions, memberships and ranges leave in the scope: what each symbol is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypedDict

from derivations.meaning import attributes, laws, sets
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue
from derivations.meaning.descriptions import Description
from derivations.meaning.distributions import drawn_from
from derivations.meaning.entries import (
    Array,
    Caveat,
    Content,
    Declaration,
    Described,
    Drawn,
    Extent,
    Fact,
    Standing,
    Unrelated,
)
from derivations.meaning.links import ORDER_SIGNS, Link
from derivations.meaning.names import Name, listed_names, mentions, spread_in, syntax_of
from derivations.meaning.scope import Scope
from derivations.notation.syntax import Face, Syntax
from derivations.terms.nodes import Law, Trait

_CUSTOMARY = ("I", "e", r"\pi", r"\delta")
"""They lose their usual meaning once the text gives them another."""
_ARRAYS = (Array.SCALAR, Array.VECTOR, Array.MATRIX)


class Life(TypedDict):
    firm_for: Extent
    lasts_for: Extent


class Declarer:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.in_item = False
        self.drawn: tuple[int, tuple[Syntax, ...]] = 0, ()
        """A sentence, and the symbols to which it has given a law."""
        self.local: Extent | None = None
        """How long an "if" stands, where that is longer than its sentence or item."""

    def life(self, mood: Mood) -> Life:
        """How long a hypothesis stands."""
        if mood in (Mood.LOCAL, Mood.DEFINING):
            local = Extent.ITEM if self.in_item else Extent.SENTENCE
            local = self.local if self.local and mood is Mood.LOCAL else local
            return Life(firm_for=local, lasts_for=local)
        if mood is Mood.SUPPOSED:
            return Life(firm_for=Extent.SECTION, lasts_for=Extent.DOCUMENT)
        return Life(firm_for=Extent.PARAGRAPH, lasts_for=Extent.SECTION)

    def assume(self, content: Content, mood: Mood) -> None:
        fact = Fact(content, **self.life(Mood.SUPPOSED if mood is Mood.PLAIN else mood))
        self.scope.add(fact, fact.names)
        # The parameters of a law take every value that the law allows.
        for parameter in filter(None, content.parameters) if isinstance(content, Drawn) else ():
            for name in mentions(parameter):
                if name.letter != "I" and not self.scope.binding(name):
                    self.declare(Declaration(name, free=True), Mood.SUPPOSED)
            if (spread := spread_in(parameter.factors[0])) and not self.scope.binding(spread):
                self.assume(sets.related(syntax_of(spread), r"\ge", sets.ZERO), mood)

    def covariance(self, name: Name) -> None:
        """That of a normal density is positive definite, or there would be no density."""
        fact = Described(syntax_of(name), Trait.POSITIVE_DEFINITE)
        if not (self.scope.binding(name) or any(f.content == fact for f in self.scope.facts(name))):
            self.declare(Declaration(name, Array.SQUARE), Mood.SUPPOSED)
            self.assume(fact, Mood.SUPPOSED)

    def withdraw(self, about: Sequence[Name]) -> None:
        """What was supposed of these names; without any, by the last sentence that supposed."""
        standing = self.scope.suppositions()
        last = max((entry.sentence for entry in standing), default=0)
        for entry in standing:
            names = entry.names if isinstance(entry, Fact) else (entry.name,)
            if not ({*about} & {*names} if about else entry.sentence == last):
                continue
            entry.standing = Standing.GONE
            for name in names:
                self.caution(name, f"a hypothesis on {name.stem} was withdrawn", Extent.SECTION)

    def caution(
        self, name: Name, reason: str, binds_for: Extent | None = Extent.DOCUMENT, words: str = ""
    ) -> None:
        caveat = Caveat(name, reason, words, firm_for=binds_for or Extent.SENTENCE)
        caveat.standing = Standing.WEAK if binds_for is None else Standing.FIRM
        self.scope.add(caveat, [name])

    def declare(self, new: Declaration, mood: Mood) -> None:
        """What was known of the symbol stays, unless this says otherwise."""
        name = new.name
        if old := self.scope.declaration(name):
            arrays = {old.array, new.array}
            agrees = None in arrays or len(arrays) == 1 or arrays == {Array.MATRIX, Array.SQUARE}
            if agrees and not new.sizes:
                new.sizes, new.array = old.sizes, new.array or old.array
                new.sized_in = old.section if old.sized_in is None else old.sized_in
            new.special = new.special or (None if new.array else old.special)
            new.basis |= old.basis and new.array in (None, Array.VECTOR)
            new.complex |= old.complex and not new.array
            new.function |= old.function and not new.array
            new.rows_of = new.rows_of or old.rows_of
            new.columns_of = new.columns_of or old.columns_of
            if old.free and old.standing is Standing.FIRM and not new.free:
                new.free = old.lasts_for is Extent.DOCUMENT and not self.scope.binding(name)
        if mood is Mood.LOCAL and new.free:
            if not old or not old.free:
                self.scope.add(replace(new, free=False), [name])
            new = replace(new, **self.life(mood))
        self.scope.add(new, [name])

    def _may_be_free(self, name: Name, mood: Mood, anew: bool = False) -> bool:
        if (binding := self.scope.binding(name)) and not anew:
            return binding.is_value and mood.is_given
        return mood not in (Mood.INFERRED, Mood.REWRITTEN)

    def description(self, told: Description) -> None:
        if told.widens:
            self._widen(told.subjects)
        if told.mood is Mood.WITHHELD and not told.special:
            told = replace(told, facts=(), understood=False)
        self.scope.usage.operators.update(filter(None, [told.brackets]))
        for name in told.subjects:
            self._describe(name, told)
        drawn = self._with_a_law(told.subjects)
        for content in told.facts:
            # "X ∼ N(0, 1) is independent of Y" does not take its law from X.
            if not (
                isinstance(content, Drawn)
                and not any(content.parameters)
                and content.subject in drawn
            ):
                self.assume(content, told.mood)

    def _widen(self, names: tuple[Name, ...]) -> None:
        facts = (fact for name in names for fact in self.scope.facts(name))
        if any(
            isinstance(f.content, Described) and f.sentence < self.scope.sentence for f in facts
        ):
            self.withdraw(names)

    def _with_a_law(self, names: Iterable[Name]) -> list[Syntax]:
        facts = (fact for name in names for fact in self.scope.facts(name))
        said = (fact.content for fact in facts if fact.paragraph == self.scope.paragraph)
        return [c.subject for c in said if isinstance(c, Drawn) and c.law is not Law.ANY]

    def _describe(self, name: Name, told: Description) -> None:
        old = self.scope.declaration(name)
        stated = bool(old and old.free and old.sentence == self.scope.sentence)
        plain = not (told.restrictive or told.qualified) and (stated or not told.dependent)
        if told.understood:
            supposed = told.mood in (Mood.SUPPOSED, Mood.LOCAL)
            free = plain and supposed and self._may_be_free(name, told.mood)
            array = None if told.array is Array.SCALAR and name.face is Face.BOLD else told.array
            family = name.family if told.special or told.basis else name
            new = Declaration(family, array, told.sizes, free, told.function, told.special)
            if told.mood is Mood.SUPPOSED:
                self._start_afresh(name, wholly=told.is_general)
            self.declare(
                replace(new, basis=told.basis, complex=told.complex, is_a_set=told.is_a_set),
                told.mood,
            )
        is_taken = told.mood is Mood.SUPPOSED and not attributes.CUSTOMARY.search(told.unread)
        if told.unread and is_taken and name.key in _CUSTOMARY and not told.array:
            self.declare(Declaration(name, Array.SCALAR), told.mood)
        if told.unread and not self.scope.binding(name):
            binds_for = Extent.SECTION if told.restrictive or told.dependent else Extent.PARAGRAPH
            binds_for = Extent.DOCUMENT if told.is_introduced else binds_for
            reason = f"{name.single.stem} is described in words: “{told.unread[:40]}”"
            self.caution(name, reason, None if plain else binds_for, told.unread)
        if told.lines:
            family, as_rows = told.lines
            rows, columns = (name, None) if as_rows else (None, name)
            new = Declaration(family, Array.VECTOR, free=True, rows_of=rows, columns_of=columns)
            self.declare(new, told.mood)

    def _start_afresh(self, name: Name, wholly: bool) -> None:
        """A new "let" ends what an earlier section assumed of the symbol.

        If it says `wholly` what the symbol is, it also ends what an earlier paragraph did.
        """
        old = self.scope.declaration(name)
        is_restated = wholly and old and (old.sizes or old.free)
        for fact in self.scope.facts(name):
            is_earlier = fact.paragraph < self.scope.paragraph
            if (is_restated and is_earlier) or fact.standing is Standing.WEAK:
                fact.standing = Standing.GONE

    def range(self, name: Name, link: Link) -> None:
        solution = self.scope.binding(name)
        if solution and solution.case not in (None, link.tree) and link.mood.is_given:
            solution.standing = Standing.GONE
            for line in self.scope.facts(name):
                line.standing = Standing.GONE
        if link.cue is Cue.SUPPOSE:
            self._start_afresh(name, wholly=False)
        if link.sign in ORDER_SIGNS and name.face is not Face.BOLD:
            old = self.scope.declaration(name)
            free = link.mood in (Mood.SUPPOSED, Mood.LOCAL) and self._may_be_free(name, link.mood)
            array = None if old and old.array else Array.SCALAR
            self.declare(Declaration(name, array, free=free), link.mood)
        elif link.sign in (r"\succ", r"\succeq"):
            self.declare(Declaration(name, Array.SQUARE), link.mood)

    def _note_independence(self, member: Syntax, independent: bool) -> None:
        """All that one sentence draws and calls independent are independent of each other."""
        if self.drawn[0] != self.scope.sentence:
            self.drawn = self.scope.sentence, ()
        self.drawn = self.scope.sentence, (*self.drawn[1], member)
        if independent and len(self.drawn[1]) > 1:
            self.assume(Unrelated(self.drawn[1]), Mood.SUPPOSED)

    def membership(self, link: Link) -> None:
        """`∈` and `∼`."""
        left, right = link.sides
        for name in listed_names(left):
            member = syntax_of(name)
            if link.sign != r"\in":
                words = laws.INDEPENDENT.search(f"{link.lead} {link.trail}")
                independent = link.sign == r"\iid" or words is not None
                drawn = drawn_from(member, right, independent and bool(name.indices))
                if drawn and laws.names_its_parameters(drawn.law, link.trail):
                    drawn = None
                if not self.scope.binding(name):
                    self.assume(drawn or Drawn(member), Mood.SUPPOSED)
                    self.declare(Declaration(name, free=drawn is not None), Mood.SUPPOSED)
                    self._note_independence(member, independent)
                if drawn and (independent or not name.indices):
                    continue
            elif found := sets.membership(member, right):
                self._member(name, link, *found)
                continue
            self.caution(name, f"what was said of {name.single.stem} could not be read in full")

    def _member(
        self, name: Name, link: Link, sizes: tuple[Syntax, ...], facts: list[Content]
    ) -> None:
        if link.cue is Cue.SUPPOSE:
            self._start_afresh(name, wholly=True)
        anew = link.cue in (Cue.SUPPOSE, Cue.IF)
        free = self._may_be_free(name, link.mood, anew) and link.mood is not Mood.POSED
        is_complex = link.sides[1].core.text == "C"
        new = Declaration(name, _ARRAYS[len(sizes)], sizes, free, complex=is_complex)
        self.declare(new, link.mood)
        for content in facts:
            self.assume(content, link.mood)
