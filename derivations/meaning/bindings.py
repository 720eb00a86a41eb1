"""What an equation binds a name to, where that holds, and for how long."""

from dataclasses import replace

from derivations.meaning import cues, numerals
from derivations.meaning.brackets import INNER_PRODUCT
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.declarations import Declarer
from derivations.meaning.entries import Binding, Declaration, Extent, Standing
from derivations.meaning.links import Link
from derivations.meaning.names import (
    Name,
    listed_names,
    logarithm_of,
    mentions,
    name_of,
    spread_in,
    syntax_of,
)
from derivations.meaning.roles import DEFINING_SIGNS, Question, Role
from derivations.meaning.statements import has_plus_minus
from derivations.meaning.usage import is_transposed, shows_arrays
from derivations.notation.syntax import Face, Kind, Syntax, joined

_ANY_POINT = Name(r"\zeta")
_CONSTANTS = ("e", r"\pi", "I")


class Definer(Declarer):
    def can_bind(self, link: Link, name: Name, parameters: tuple[Name, ...]) -> bool:
        """A name whose formula leads back to it is an equation or an update."""
        body = link.sides[1]
        if link.listed in parameters:
            self.caution(name, f"{name.single.stem} is given only at some points", Extent.SECTION)
            return False
        if parameters and numerals.is_zero(body) and link.cue in (Cue.WITH, Cue.SOLVE):
            return False
        if self.scope.leads_to(body, name, parameters):
            if link.sign in DEFINING_SIGNS:
                self.unbind(name)
            if link.mood is not Mood.POSED or not parameters:
                reason = f"{name.single.stem} is given in terms of itself"
                self.caution(name, reason, Extent.SECTION)
            return False
        wholes = (name.whole, name.whole.twin) if name.is_numbered else ()
        whole = next(filter(None, map(self.scope.declaration, wholes)), None)
        if whole and whole.sizes and name.face is Face.PLAIN and link.mood is Mood.LOCAL:
            return False
        # After a functional equation, f(n) = n is one more condition on f.
        constrained = parameters and any(
            fact.thread is not None and fact.standing is Standing.FIRM and fact.assumed
            for fact in self.scope.facts(name)
        )
        if constrained and link.mood.is_given and link.cue is not Cue.SUPPOSE:
            return False
        return body.kind is not Kind.LIST and not has_plus_minus(body)

    def unbind(self, name: Name) -> None:
        for binding in list(self.scope.bindings(name)):
            binding.standing = Standing.GONE

    def define(
        self, link: Link, name: Name, parameters: tuple[Name, ...], asked: Question, wrong: bool
    ) -> Binding | None:
        body = link.sides[1]
        if Tone.CONSTRAINED in asked.tones and any(n.text.startswith("arg") for n in body.walk()):
            self.unbind(name)
            self.caution(name, f"the constraints on {name.single.stem} were not read")
            return None
        binding = Binding(name, body, parameters, wrong=wrong, approximate=link.sign == r"\approx")
        binding.is_value = is_value(body) and not parameters
        binding.general = all(other.key != name.key for other in mentions(body))
        binding.squared = _squared(link.first.sides[0]) if parameters else frozenset()
        binding.text = f"{link.first.left.latex} = {link.right.latex}"
        self._note_where_it_holds(binding, link, asked.tones)
        self._set_life(binding, link, asked)
        self.bind(binding)
        self._note_scalar_parameters(binding)
        if sought := self.scope.sought(name):
            sought.met = True
        return binding

    def _note_where_it_holds(self, binding: Binding, link: Link, tones: frozenset[Tone]) -> None:
        name, body = binding.name, binding.body
        binding.domain = self._bounds_on((*binding.parameters, *mentions(link.sides[0])[1:]))
        rival = None if binding.general else self.scope.recurrence(name)
        binding.partial = Tone.PARTIAL in tones and "cases" not in body.texts
        binding.partial |= bool(rival and rival.sentence == self.scope.sentence)
        is_near = cues.NEAR.search(link.lead) or Tone.EXPANDS in tones
        binding.is_a_centre = bool(
            is_near and link.cue is Cue.AT and name.is_simple and not name.indices
        )
        if not link.mood.is_given:
            facts = (f for f in self.scope.facts(name) if f.standing is Standing.FIRM)
            ranges = (f.content for f in facts if f.thread is None)
            binding.case = next((tree for tree in ranges if isinstance(tree, Syntax)), None)
        binding.is_a_fit = Tone.FITS in tones and name.key in ("y", "Y", r"\boldsymbol{y}")
        last = body.summands[-1]
        noise = (
            name_of(last.parts[0]) if last.kind is Kind.SIGNED and not binding.parameters else None
        )
        if noise and noise.letter == r"\epsilon" and name.letter in "yYt":
            binding.noise = noise

    def _set_life(self, binding: Binding, link: Link, asked: Question) -> None:
        name, body, parameters = binding.name, binding.body, binding.parameters
        old = next((b for b in self.scope.bindings(name) if not b.is_value), None)
        local = self.life(Mood.LOCAL)["firm_for"]
        if binding.is_value:
            is_array = len(numerals.printed_entries(body)) > 1
            firm = is_array or not asked.reported or link.mood is Mood.SUPPOSED
            binding.firm_for = Extent.SECTION if firm else Extent.PARAGRAPH
            is_passing = link.mood is Mood.LOCAL or (self.in_item and not is_array)
            binding.firm_for = local if is_passing else binding.firm_for
            binding.lasts_for = Extent.SECTION
            inputs = map(self.scope.binding, mentions(old.body)) if old else ()
            binding.rests_on = tuple(b for b in inputs if b and b.is_value)
        elif self._picks_terms(link, name):
            binding.firm_for = binding.lasts_for = Extent.SENTENCE
        elif link.mood is Mood.LOCAL and link.cue is not Cue.AT and not parameters:
            binding.firm_for = binding.lasts_for = local
        elif not name.is_simple and not name.indices and not (old and asked.role is Role.NAMING):
            binding.firm_for = Extent.DOCUMENT

    def _note_scalar_parameters(self, binding: Binding) -> None:
        """The x of `f(x, y) = x^2 y` is not the bold x of an earlier section."""
        for name in () if shows_arrays(binding.body) else binding.parameters:
            twin = self.scope.declaration(name.twin)
            is_old = twin and twin.section < self.scope.section and name.face is Face.PLAIN
            if is_old and not self.scope.declaration(name):
                self.scope.add(Declaration(name, lasts_for=Extent.SECTION), [name])

    def _bounds_on(self, parameters: tuple[Name, ...]) -> tuple[Syntax, ...]:
        facts = (fact for name in parameters for fact in self.scope.facts(name))
        said = (f.content for f in facts if f.sentence == self.scope.sentence and f.thread is None)
        return tuple(
            c
            for c in said
            if isinstance(c, Syntax) and c.kind is Kind.RELATION and len(c.parts) == 3
        )

    def _picks_terms(self, link: Link, name: Name) -> bool:
        """ "The terms where i = k" gives the index i no lasting value."""
        other = name_of(link.sides[1])
        are_indices = other is not None and {name.key, other.key} <= self.scope.usage.indices
        return are_indices and link.cue is not Cue.SUPPOSE

    def bind(self, binding: Binding) -> None:
        """A new value ends the one before it, with all that was derived from that."""
        name = binding.name
        for old in self.scope.latest(Binding, name):
            same = old.name.single == name.single and not old.factors
            other_table = old.data_set and old.data_set is not binding.data_set
            if other_table and old.name.stem == name.stem and (same or name.is_numbered):
                for member in old.data_set or ():
                    member.standing = Standing.GONE
            elif same and old.is_value and not binding.wrong and binding.firm_for > Extent.ITEM:
                old.standing = Standing.GONE
        self.scope.add(binding, [name])

    def define_indirectly(self, link: Link, is_refuted: bool) -> Binding | None:
        """By an equation whose left side is more than the name."""
        if not is_refuted and (binding := self._by_its_logarithm(link)):
            return binding
        if link.earlier:
            return None
        return (
            (None if is_refuted else self._by_its_square(link))
            or self._compound(link)
            or self._at_any_point(link)
        )

    def _by_its_logarithm(self, link: Link) -> Binding | None:
        """`\\ln L(\\theta) = \\dots` defines L. The base of a `\\log` is taken to be e."""
        head, right = logarithm_of(link.sides[0]), link.sides[1]
        if head is None or link.sign != "=" or not mentions(right):
            return None
        if self.scope.leads_to(right, head[0], head[1]):
            return None
        body = joined(Kind.FACTORS, [Syntax(Kind.WORD, "exp"), joined(Kind.FENCE, [right], "()")])
        binding = Binding(head[0], body, head[1], by_logarithm=True, text=link.latex)
        binding.squared = _squared(link.sides[0])
        return self.scope.add(binding, [head[0]])

    def _by_its_square(self, link: Link) -> Binding | None:
        spread = spread_in(link.sides[0]) if link.sign in ("=", ":=") else None
        if spread is None or self.scope.leads_to(link.sides[1], spread):
            return None
        binding = Binding(spread, joined(Kind.ROOT, [link.sides[1]]), text=link.latex)
        if is_value(link.sides[1]):
            binding = replace(binding, is_value=True, **self.life(link.mood))
        self.bind(binding)
        return binding

    def _at_any_point(self, link: Link) -> Binding | None:
        """`f(x + h) = g(x + h)^2` defines f, since x and h stand in nothing but x + h."""
        left, right = link.sides
        if link.sign != "=" or len(left.factors) != 2 or left.parts[1].text != "()":
            return None
        name, point = name_of(left.parts[0]), left.parts[1].parts[0]
        if name is None or point.kind is not Kind.SUM or not all(map(mentions, point.parts)):
            return None

        def abstracted(tree: Syntax) -> Syntax:
            parts = tuple(map(abstracted, tree.parts))
            return syntax_of(_ANY_POINT) if tree == point else replace(tree, parts=parts)

        body = abstracted(right)
        if body == right or {name, *mentions(point)} & {*mentions(body)}:
            return None
        return self.scope.add(Binding(name, body, (_ANY_POINT,), text=link.latex), [name])

    def _compound(self, link: Link) -> Binding | None:
        """`Z^\\top Z = [\\dots]`, and the definition of an inner product."""
        left, right = link.sides
        if link.sign not in ("=", ":="):
            return None
        pair = listed_names(left.parts[0]) if left.kind is Kind.FENCE and left.text == "⟨⟩" else ()
        if len(pair) == 2 and any(node.is_mark(r"\int") for node in right.walk()):
            binding = Binding(INNER_PRODUCT, right, pair)
            return self.scope.add(replace(binding, firm_for=Extent.DOCUMENT), [INNER_PRODUCT])
        names = [name_of(f.parts[0] if is_transposed(f) else f) for f in left.factors]
        is_array = len(numerals.printed_entries(right)) > 1 and is_value(right)
        if len(names) < 2 or not all(names) or not names[0] or not is_array:
            return None
        binding = Binding(names[0], right, factors=left.factors, is_value=True, text=link.latex)
        binding.lasts_for = Extent.SECTION
        return self.scope.add(binding, [names[0]])


def is_value(body: Syntax) -> bool:
    return all(name.key in _CONSTANTS for name in mentions(body))


def _squared(application: Syntax) -> frozenset[Name]:
    return frozenset(filter(None, map(spread_in, application.factors[-1].parts[0].items)))
