"""What a relation or a description leaves behind in the scope."""

from dataclasses import replace
from typing import TypedDict

from derivations.meaning import numerals, sets
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.descriptions import Description
from derivations.meaning.elaborate import INNER_PRODUCT, SIGNS
from derivations.meaning.links import Link
from derivations.meaning.names import Name, listed_names, mentions, name_of, syntax_of
from derivations.meaning.roles import Answer, Question, Role, current_binding, defined_name
from derivations.meaning.scope import (
    Array,
    Binding,
    Caveat,
    Content,
    Declaration,
    Drawn,
    Extent,
    Fact,
    Scope,
    Standing,
)
from derivations.meaning.usage import is_transposed
from derivations.notation.syntax import Face, Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import Law

_ORDER_SIGNS = ("<", ">", r"\le", r"\ge")
_ARRAYS = (Array.SCALAR, Array.VECTOR, Array.MATRIX)
_CONSTANTS = ("e", r"\pi", "I")


class Life(TypedDict):
    firm_for: Extent
    lasts_for: Extent


class Absorber:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.in_item = False
        self.last = 0
        """The order of what the latest equation left, or beyond it if it left nothing."""

    def life(self, mood: Mood) -> Life:
        """How long a hypothesis stands."""
        if mood in (Mood.LOCAL, Mood.DEFINING):
            local = Extent.ITEM if self.in_item else Extent.SENTENCE
            return Life(firm_for=local, lasts_for=local)
        if mood is Mood.SUPPOSED:
            return Life(firm_for=Extent.SECTION, lasts_for=Extent.DOCUMENT)
        return Life(firm_for=Extent.PARAGRAPH, lasts_for=Extent.SECTION)

    def assume(self, content: Content, mood: Mood) -> None:
        fact = Fact(content, **self.life(mood))
        self.scope.add(fact, fact.names)

    def caution(self, name: Name, reason: str, binding: bool = True) -> None:
        self.scope.add(Caveat(name, reason, binding, lasts_for=Extent.DOCUMENT), [name])

    def declare(self, declaration: Declaration, mood: Mood) -> None:
        """What was known of the symbol stays, unless this says otherwise."""
        name = declaration.name
        if old := self.scope.declaration(name):
            arrays = {old.array, declaration.array}
            agrees = None in arrays or len(arrays) == 1 or arrays == {Array.MATRIX, Array.SQUARE}
            if agrees and not declaration.sizes:
                declaration.sizes, declaration.array = old.sizes, declaration.array or old.array
            declaration.special = declaration.special or (
                None if declaration.array else old.special
            )
            declaration.function |= old.function and not declaration.array
            declaration.rows_of = declaration.rows_of or old.rows_of
            declaration.columns_of = declaration.columns_of or old.columns_of
            if old.free and old.standing is Standing.FIRM and not declaration.free:
                declaration.free = old.lasts_for is Extent.DOCUMENT and not current_binding(
                    self.scope, name
                )
        if mood is Mood.LOCAL and declaration.free:
            if not old or not old.free:
                self.scope.add(replace(declaration, free=False), [name])
            declaration = replace(declaration, **self.life(mood))
        self.scope.add(declaration, [name])

    def _may_be_free(self, name: Name, mood: Mood, anew: bool) -> bool:
        binding = current_binding(self.scope, name)
        if binding and not anew:
            return binding.is_value and mood.is_given
        return mood not in (Mood.INFERRED, Mood.REWRITTEN)

    def description(self, told: Description) -> None:
        if told.mood is Mood.WITHHELD and not told.special:
            told = replace(told, facts=(), understood=False)
        for name in told.subjects:
            old = self.scope.declaration(name)
            stated = bool(old and old.free and old.sentence == self.scope.sentence)
            plain = not told.restrictive and not (told.dependent and not stated)
            supposed = told.mood in (Mood.SUPPOSED, Mood.LOCAL)
            free = (
                told.understood
                and plain
                and supposed
                and self._may_be_free(name, told.mood, anew=False)
            )
            array = None if told.array is Array.SCALAR and name.face is Face.BOLD else told.array
            if told.understood:
                declaration = Declaration(
                    name, array, told.sizes, free, told.function, told.special
                )
                self.declare(declaration, told.mood)
            if told.unread and not told.special and not current_binding(self.scope, name):
                reason = f"{name.single.stem} is described in words: “{told.unread[:40]}”"
                self.caution(name, reason, binding=not plain)
            if told.lines:
                family, as_rows = told.lines
                origin = {"rows_of" if as_rows else "columns_of": name}
                self.declare(Declaration(family, Array.VECTOR, free=True, **origin), told.mood)
        for content in told.facts:
            self.assume(content, Mood.SUPPOSED if told.mood is Mood.PLAIN else told.mood)

    def relation(self, asked: Question, answer: Answer) -> None:
        link = asked.link
        if link.mood is Mood.WITHHELD:
            return
        if link.sign in (r"\in", r"\sim", r"\iid") and not link.fault:
            self._membership(link, asked.tones)
            return
        if asked.role in (Role.UNREADABLE, Role.UNSUPPORTED) or link.sign not in (
            *SIGNS,
            r"\succ",
            r"\succeq",
        ):
            head = defined_name(link)
            for name in (
                [head[0]] if head else mentions(link.sides[0])[:1] if link.mood.is_given else ()
            ):
                self._unbind(name)
                self.caution(name, f"what was said of {name.single.stem} could not be read")
            return
        self._note_rounding(link, answer)
        threads = {line.thread for line in asked.home.premises}
        if answer.refuted and link.earlier is None:
            self._drop_lines(link, threads)
        entry = self._leave(asked, answer, next(iter(threads), None))
        if link.sign not in _ORDER_SIGNS or isinstance(entry, Fact):
            self.last = entry.order if entry else self.last
        for label in link.labels:
            self.scope.labelled.setdefault(label, []).extend([entry] if entry else [])

    def _leave(self, asked: Question, answer: Answer, thread: object) -> Fact | Binding | None:
        link = asked.link
        head, known = defined_name(link.first), None
        if head:
            known = current_binding(self.scope, head[0])
        if link.earlier is not None and head and link.sign in ("=", r"\approx"):
            if answer.refuted:
                return self._bind(link, *head, asked, wrong=True)
            if (
                answer.holds
                and known
                and known.sentence == self.scope.sentence
                and answer.rounded_from
            ):
                known.printed = link.sides[1]
        posed_value = link.mood is Mood.POSED and _is_value(link.sides[1])
        if link.earlier is None and head and not posed_value:
            if answer.holds and known and not answer.setting.unbound:
                known.order = max(known.order, self.last)
                return None
            if _only_lists_entries(head[0], link.sides[1]):
                self.declare(
                    Declaration(head[0], None if head[0].is_capital else Array.VECTOR), link.mood
                )
                return None
            if self._can_bind(link, *head):
                return self._bind(link, *head, asked, wrong=answer.refuted and known is not None)
        if answer.holds and not answer.setting.premises and not answer.setting.optimum:
            if asked.role is not Role.STEP:
                return None
        if link.sign in (r"\approx", r"\leftarrow") or link.sides[1].kind is Kind.LIST:
            return None
        if link.earlier is None and (special := self._compound(link)):
            return special
        return self._line(asked, answer, thread)

    def _line(self, asked: Question, answer: Answer, thread: object) -> Fact | None:
        link = asked.link
        bounded = [side for side in link.sides if listed_names(side)]
        is_range = link.sign in (*_ORDER_SIGNS, r"\ne", r"\succ", r"\succeq") and bool(bounded)
        supposed = link.mood in (Mood.SUPPOSED, Mood.LOCAL, Mood.DEFINING)
        if is_range and asked.role is not Role.STEP and not answer.refuted:
            for name in listed_names(bounded[0]):
                self._range(name, link)
            fact = Fact(link.tree, **self.life(link.mood))
        elif answer.refuted and asked.role is not Role.STEP and asked.role is not Role.OPTIMUM:
            return None
        else:
            life = self.life(link.mood if link.mood is Mood.LOCAL else Mood.SUPPOSED)
            assumed = supposed and link.mood is not Mood.DEFINING
            fact = Fact(link.tree, thread or object(), answer.holds, assumed, **life)
        for sought in filter(None, map(self.scope.sought, fact.names)):
            sought.met |= fact.thread is not None and link.sign == "=" and not link.mood.is_given
        return self.scope.add(fact, fact.names)

    def _range(self, name: Name, link: Link) -> None:
        supposed = link.mood in (Mood.SUPPOSED, Mood.LOCAL)
        if link.sign in _ORDER_SIGNS and name.face is not Face.BOLD:
            old = self.scope.declaration(name)
            free = supposed and self._may_be_free(name, link.mood, anew=False)
            array = None if old and old.array else Array.SCALAR
            self.declare(Declaration(name, array, free=free), link.mood)
        elif link.sign in (r"\succ", r"\succeq"):
            self.declare(Declaration(name, Array.SQUARE), link.mood)

    def _membership(self, link: Link, tones: frozenset[Tone]) -> None:
        left, right = link.sides
        for name in listed_names(left):
            member = syntax_of(name)
            if link.sign != r"\in":
                independent = link.sign == r"\iid" or Tone.INDEPENDENT in tones
                drawn = sets.drawn_from(member, right, independent and bool(name.indices))
                if not current_binding(self.scope, name):
                    self.assume(drawn or Drawn(member, Law.ANY), Mood.SUPPOSED)
                    self.declare(Declaration(name, free=drawn is not None), Mood.SUPPOSED)
                found = drawn is not None and (independent or not name.indices)
            elif found := sets.membership(member, right):
                self._member(name, link, *found)
            if not found:
                self.caution(name, f"what was said of {name.single.stem} could not be read in full")

    def _member(
        self, name: Name, link: Link, sizes: tuple[Syntax, ...], facts: list[Content]
    ) -> None:
        anew = link.cue in (Cue.SUPPOSE, Cue.IF)
        old = self.scope.declaration(name)
        for fact in self.scope.facts(name) if link.cue is Cue.SUPPOSE else ():
            restated = old and (old.sizes or old.free) and fact.paragraph < self.scope.paragraph
            if restated or fact.standing is Standing.WEAK:
                fact.standing = Standing.GONE
        free = self._may_be_free(name, link.mood, anew) and link.mood is not Mood.POSED
        self.declare(Declaration(name, _ARRAYS[len(sizes)], sizes, free), link.mood)
        for content in facts:
            self.assume(content, Mood.SUPPOSED if link.mood is Mood.PLAIN else link.mood)

    def _can_bind(self, link: Link, name: Name, parameters: tuple[Name, ...]) -> bool:
        """A name whose formula leads back to it is an equation or an update."""
        pending, seen = [link.sides[1]], set(parameters)
        while pending:
            for other in mentions(pending.pop()):
                if other.key == name.key and (other.single == name.single or not name.is_numbered):
                    self.caution(name, f"{name.single.stem} is given in terms of itself")
                    return False
                if other not in seen and (binding := current_binding(self.scope, other)):
                    pending.append(binding.body)
                seen.add(other)
        body = link.sides[1]
        return body.kind is not Kind.LIST and not any(
            n.text in (r"\pm", r"\mp") for n in body.walk()
        )

    def _unbind(self, name: Name) -> None:
        for binding in list(self.scope.bindings(name)):
            binding.standing = Standing.GONE

    def _bind(
        self, link: Link, name: Name, parameters: tuple[Name, ...], asked: Question, wrong: bool
    ) -> Binding | None:
        body = link.sides[1]
        if Tone.CONSTRAINED in asked.tones and any(n.text.startswith("arg") for n in body.walk()):
            self._unbind(name)
            self.caution(name, f"the constraints on {name.single.stem} were not read")
            return None
        is_value = _is_value(body) and not parameters
        old = next((b for b in self.scope.bindings(name) if not b.is_value), None)
        binding = Binding(name, body, parameters, is_value=is_value, wrong=wrong)
        binding.approximate = link.sign == r"\approx"
        binding.text = f"{link.first.left.latex} = {link.right.latex}"
        if is_value:
            is_array = len(numerals.printed_entries(body)) > 1
            firm = link.mood is Mood.SUPPOSED and not self.in_item or is_array
            binding.firm_for = (
                Extent.SECTION
                if firm and link.mood is not Mood.LOCAL
                else self.life(link.mood if link.mood is Mood.LOCAL else Mood.PLAIN)["firm_for"]
            )
            binding.lasts_for = Extent.SECTION
            inputs = (
                (current_binding(self.scope, other) for other in mentions(old.body)) if old else ()
            )
            binding.rests_on = tuple(b for b in inputs if b and b.is_value)
        elif link.mood is Mood.LOCAL and link.cue is not Cue.AT and not parameters:
            binding.firm_for = binding.lasts_for = self.life(link.mood)["firm_for"]
        elif not name.is_simple and not name.indices and not (old and asked.role is Role.NAMING):
            binding.firm_for = Extent.DOCUMENT
        self.bind(binding)
        if sought := self.scope.sought(name):
            sought.met = True
        return binding

    def bind(self, binding: Binding) -> None:
        """A new value ends the one before it, with all that was derived from that."""
        name = binding.name
        for old in self.scope.latest(Binding, name):
            same = old.name.single == name.single and not old.factors
            if (
                old.data_set
                and old.data_set is not binding.data_set
                and old.name.stem == name.stem
                and (same or name.is_numbered)
            ):
                for member in old.data_set:
                    member.standing = Standing.GONE
            elif same and old.is_value and not binding.wrong and binding.firm_for > Extent.ITEM:
                old.standing = Standing.GONE
        self.scope.add(binding, [name])

    def _compound(self, link: Link) -> Binding | None:
        """`Z^\\top Z = [\\dots]`, and the definition of an inner product."""
        left, right = link.first.sides[0], link.sides[1]
        if link.sign not in ("=", ":="):
            return None
        if left.kind is Kind.FENCE and left.text == "⟨⟩" and len(listed_names(left.parts[0])) == 2:
            if any(node.is_mark(r"\int") for node in right.walk()):
                binding = Binding(INNER_PRODUCT, right, listed_names(left.parts[0]))
                return self.scope.add(replace(binding, firm_for=Extent.DOCUMENT), [INNER_PRODUCT])
        names = [name_of(f.parts[0] if is_transposed(f) else f) for f in left.factors]
        is_array = len(numerals.printed_entries(right)) > 1 and _is_value(right)
        if len(names) < 2 or not all(names) or not names[0] or not is_array:
            return None
        binding = Binding(
            names[0], right, factors=left.factors, is_value=True, lasts_for=Extent.SECTION
        )
        binding.text = link.latex
        return self.scope.add(binding, [names[0]])

    def _drop_lines(self, link: Link, threads: set[object]) -> None:
        """A refuted step replaces the lines that it came from."""
        head = defined_name(link)
        for name in mentions(link.tree):
            for fact in list(self.scope.facts(name)):
                about_the_name = bool(head and head[0] == name)
                if fact.thread is not None and (fact.thread in threads or about_the_name):
                    fact.standing = Standing.GONE

    def _note_rounding(self, link: Link, answer: Answer) -> None:
        if (exact := answer.rounded_from) is None:
            return
        entries = numerals.printed_entries(link.sides[1])
        for place, entry in enumerate(entries, 1):
            if entry.kind is Kind.NUMERAL and "." in entry.text:
                if exact.shape.is_scalar:
                    self.scope.roundings[entry.text] = exact
                elif exact.shape.is_vector:
                    self.scope.roundings[entry.text] = build.entry(exact, build.number(place))


def _is_value(body: Syntax) -> bool:
    return all(name.key in _CONSTANTS for name in mentions(body))


def _only_lists_entries(name: Name, body: Syntax) -> bool:
    """`w = (w_1, \\dots, w_n)`"""
    entries = [e for e in numerals.printed_entries(body) if not e.is_mark(r"\dots")]
    names = [name_of(entry) for entry in entries]
    own = all(
        other and other.indices and other.stem.lower() == name.stem.lower() for other in names
    )
    return own and len(entries) > 1
