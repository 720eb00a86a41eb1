"""What a relation leaves behind in the scope: a binding, a hypothesis, or a line to go on from."""

from dataclasses import replace

from derivations.meaning import cues, hedges, numerals
from derivations.meaning.brackets import INNER_PRODUCT
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.declarations import ORDER_SIGNS, Declarer
from derivations.meaning.distributions import covariances
from derivations.meaning.entries import Array, Binding, Declaration, Extent, Fact, Standing
from derivations.meaning.links import Link
from derivations.meaning.names import (
    Name,
    head_of,
    listed_names,
    mentions,
    name_of,
    spread_in,
    syntax_of,
)
from derivations.meaning.roles import Answer, Question, Role, defined_name
from derivations.meaning.statements import SIGNS, has_plus_minus
from derivations.meaning.usage import is_transposed, shows_arrays
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.terms import build

_RANGE_SIGNS = (*ORDER_SIGNS, r"\ne", r"\succ", r"\succeq")
_ANY_POINT = Name(r"\zeta")
_CONSTANTS = ("e", r"\pi", "I")


class Absorber(Declarer):
    last = 0
    """The order of what the latest equation left in the scope."""

    def relation(self, asked: Question, answer: Answer) -> None:
        link = asked.link
        link.held = answer.holds
        if link.mood is Mood.WITHHELD or (Tone.UNSOUND in asked.tones and not link.mood.is_given):
            return
        for covariance in covariances(link.tree):
            self.covariance(covariance)
        if link.sign in (r"\in", r"\sim", r"\iid") and not link.fault:
            self.membership(link)
            return
        if link.fault or link.sign not in (*SIGNS, *_RANGE_SIGNS):
            self._unread(link)
            return
        if link.cue is Cue.SUPPOSE and not answer.holds:
            self._note_operator(link)
        self._note_rounding(link, answer)
        if link.cue is Cue.AT and link.sign == "=" and link.earlier is None:
            self.scope.point = self.scope.sentence, name_of(link.sides[0])
        threads = {line.thread for line in asked.home.premises}
        if answer.refuted and link.earlier is None:
            self._drop_lines(link, threads)
        entry = self._leave(asked, answer, next(iter(threads), None))
        self.last = entry.order if entry else self.last
        for label in link.labels:
            self.scope.labelled.setdefault(label, []).extend([entry] if entry else [])

    def _note_operator(self, link: Link) -> None:
        """`a * b = a + b + ab`"""
        factors = link.sides[0].factors
        is_infix = len(factors) == 3 and factors[1].is_mark("*", r"\circ", r"\odot", r"\otimes")
        if is_infix and link.sign in ("=", ":=") and all(map(name_of, factors[::2])):
            self.scope.usage.operators.update([factors[1].text] * bool(mentions(link.sides[1])))

    def _unread(self, link: Link) -> None:
        head = defined_name(link)
        subjects = mentions(link.sides[0])[:1] if link.mood.is_given else ()
        for name in [head[0]] if head else subjects:
            self._unbind(name)
            self.caution(name, f"what was said of {name.single.stem} could not be read")

    def _leave(self, asked: Question, answer: Answer, thread: object) -> Fact | Binding | None:
        link = asked.link
        head = defined_name(link.first)
        known = self.scope.binding(head[0]) if head else None
        if head and link.earlier is not None and link.sign in ("=", r"\approx"):
            if answer.refuted:
                return self._bind(link, *head, asked, wrong=True)
            if known and known.sentence == self.scope.sentence:
                self._note_form(known, link, answer)
        posed = link.mood is Mood.POSED and _is_value(link.sides[1])
        if head and link.earlier is None and not posed:
            is_current = known and (known.standing is Standing.FIRM or known.is_value)
            if answer.holds and known and is_current and not answer.setting.unbound:
                known.order = max(known.order, self.last)
                return None
            if (function := head_of(link.sides[1])) and function[1] and function[0] == head[0]:
                self.declare(Declaration(head[0], function=True), Mood.SUPPOSED)
                return None
            if _only_lists_entries(head[0], link.sides[1]):
                array = None if head[0].is_capital else Array.VECTOR
                self.declare(Declaration(head[0], array), link.mood)
                return None
            if self._can_bind(link, *head):
                return self._bind(link, *head, asked, wrong=answer.refuted and known is not None)
        is_identity = answer.holds and not answer.setting.premises and not answer.setting.optimum
        if is_identity and not link.connective:
            return None
        if link.sign in (r"\approx", r"\leftarrow") or link.sides[1].kind is Kind.LIST:
            return None
        if answer.is_illegible:
            for name in mentions(link.tree) if link.earlier is None else ():
                self.caution(name, f"a line about {name.stem} could not be read", Extent.PARAGRAPH)
        binding = None if link.earlier else self._other_binding(link, answer)
        return binding or (None if answer.is_illegible else self._line(asked, answer, thread))

    def _other_binding(self, link: Link, answer: Answer) -> Binding | None:
        spread = spread_in(link.sides[0]) if link.sign in ("=", ":=") else None
        if spread and not answer.refuted and not self.scope.leads_to(link.sides[1], spread):
            binding = Binding(spread, joined(Kind.ROOT, [link.sides[1]]), text=link.latex)
            if _is_value(link.sides[1]):
                binding = replace(binding, is_value=True, **self.life(link.mood))
            self.bind(binding)
            return binding
        return self._compound(link) or self._at_any_point(link)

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

    def _note_form(self, binding: Binding, link: Link, answer: Answer) -> None:
        """A later side of the chain that defines a name is the same quantity, written otherwise."""
        form = link.sides[1]
        if answer.rounded_from:
            binding.printed = form
        elif (
            binding.restated
            or not answer.holds
            or answer.setting.premises
            # Only a form that shows its parameters says how it varies with them.
            or set(binding.parameters) & {*mentions(form)} - {*mentions(binding.body)}
        ):
            usable = link.sign == "=" and not self.scope.leads_to(form, binding.name)
            binding.restated = form if usable else binding.restated

    def _line(self, asked: Question, answer: Answer, thread: object) -> Fact | None:
        link = asked.link
        # What was concluded under an "if" lasts no longer than that.
        is_conditional = not link.mood.is_given and self.scope.has_local_hypothesis(
            mentions(link.tree)
        )
        bounded = [name for side in link.sides for name in listed_names(side)]
        if link.sign in _RANGE_SIGNS and bounded and asked.role is not Role.STEP:
            if answer.refuted:
                return None
            for name in bounded:
                self.range(name, link)
            fact = Fact(link.tree, **self.life(Mood.LOCAL if is_conditional else link.mood))
        elif answer.refuted and asked.role not in (Role.STEP, Role.OPTIMUM):
            return None
        else:
            passing = link.mood in (Mood.LOCAL, Mood.DEFINING) or is_conditional
            life = self.life(Mood.LOCAL if passing else Mood.SUPPOSED)
            assumed = link.mood in (Mood.SUPPOSED, Mood.LOCAL) and asked.role is not Role.IDENTITY
            fact = Fact(link.tree, thread or object(), answer.holds, assumed, **life)
            fact.hedged = not answer.holds and hedges.names_a_premise(link)
            used = filter(None, map(self.scope.binding, mentions(link.tree))) if assumed else ()
            fact.reached = tuple(
                name for b in used for name in mentions(b.body) if name not in b.parameters
            )
            for sought in filter(None, map(self.scope.sought, fact.names)):
                sought.met |= link.sign == "=" and not assumed
        return self.scope.add(fact, fact.names)

    def _can_bind(self, link: Link, name: Name, parameters: tuple[Name, ...]) -> bool:
        """A name whose formula leads back to it is an equation or an update."""
        body = link.sides[1]
        if link.listed in parameters:
            self.caution(name, f"{name.single.stem} is given only at some points", Extent.SECTION)
            return False
        if self.scope.leads_to(body, name, parameters):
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
        binding = Binding(name, body, parameters, wrong=wrong, approximate=link.sign == r"\approx")
        binding.is_value = _is_value(body) and not parameters
        binding.domain = self._bounds_on((*parameters, *mentions(link.sides[0])[1:]))
        written = link.first.sides[0].factors[-1].parts[0].items if parameters else ()
        binding.squared = frozenset(filter(None, map(spread_in, written)))
        binding.is_a_fit = Tone.FITS in asked.tones and name.key in ("y", "Y", r"\boldsymbol{y}")
        is_near = cues.NEAR.search(link.lead) or Tone.EXPANDS in asked.tones
        binding.is_a_centre = bool(
            is_near and link.cue is Cue.AT and name.is_simple and not name.indices
        )
        if not link.mood.is_given:
            ranges = (
                f.content
                for f in self.scope.facts(name)
                if f.standing is Standing.FIRM and f.thread is None
            )
            binding.case = next((tree for tree in ranges if isinstance(tree, Syntax)), None)
        binding.general = all(other.key != name.key for other in mentions(body))
        binding.partial = Tone.PARTIAL in asked.tones and not any(
            node.text == "cases" for node in body.walk()
        )
        rival = None if binding.general else self.scope.recurrence(name)
        binding.partial |= bool(rival and rival.sentence == self.scope.sentence)
        last = body.summands[-1]
        noise = name_of(last.parts[0]) if last.kind is Kind.SIGNED and not parameters else None
        if noise and noise.letter == r"\epsilon" and name.letter in "yYt":
            binding.noise = noise
        binding.text = f"{link.first.left.latex} = {link.right.latex}"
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
        self.bind(binding)
        self._note_scalar_parameters(binding)
        if sought := self.scope.sought(name):
            sought.met = True
        return binding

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
        is_array = len(numerals.printed_entries(right)) > 1 and _is_value(right)
        if len(names) < 2 or not all(names) or not names[0] or not is_array:
            return None
        binding = Binding(names[0], right, factors=left.factors, is_value=True, text=link.latex)
        binding.lasts_for = Extent.SECTION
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
        for place, entry in enumerate(numerals.printed_entries(link.sides[1]), 1):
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
    return len(entries) > 1 and all(
        other and other.indices and other.stem.lower() == name.stem.lower()
        for other in map(name_of, entries)
    )
