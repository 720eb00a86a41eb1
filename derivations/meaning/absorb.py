"""What a relation leaves behind in the scope: a binding, a hypothesis, or a line to go on from."""

from derivations.meaning import hedges, numerals
from derivations.meaning.bindings import Definer, is_value
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.distributions import covariances
from derivations.meaning.entries import Array, Binding, Declaration, Extent, Fact, Standing
from derivations.meaning.links import ORDER_SIGNS, Link
from derivations.meaning.names import (
    Name,
    head_of,
    listed_names,
    mentions,
    name_of,
)
from derivations.meaning.roles import Answer, Question, Role, defined_name, states_the_slope
from derivations.meaning.statements import SIGNS
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import Relation, Sign, Term

_RANGE_SIGNS = (*ORDER_SIGNS, r"\ne", r"\succ", r"\succeq")


class Absorber(Definer):
    last = 0
    """The order of what the latest equation left in the scope."""
    _chain_start: Term | None = None
    _has_slipped = False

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
        if link.earlier is None:
            self._chain_start = answer.equation.left if answer.equation else None
            self._has_slipped = False
        if answer.refuted:
            self._note_slip(link, answer)
        elif self._has_slipped and self._chain_start and answer.equation:
            restated = Relation(Sign.EQUAL, self._chain_start, answer.equation.right)
            self.scope.slips.append((self.scope.paragraph, restated))
        if link.cue is Cue.AT and link.sign == "=" and link.earlier is None:
            self.scope.point = self.scope.sentence, name_of(link.sides[0])
        threads = {line.thread for line in asked.home.premises}
        if answer.refuted and link.earlier is None:
            self._drop_lines(link, threads)
        entry = self._leave(asked, answer, next(iter(threads), None))
        self.last = entry.order if entry else self.last
        for label in link.labels:
            self.scope.labelled.setdefault(label, []).extend([entry] if entry else [])

    def _note_slip(self, link: Link, answer: Answer) -> None:
        if slip := answer.equation:
            self._has_slipped = True
            lefts = dict.fromkeys(filter(None, (self._chain_start, slip.left)))
            slips = (Relation(slip.sign, left, slip.right) for left in lefts)
            self.scope.slips.extend((self.scope.paragraph, slip) for slip in slips)
        # What follows from a wrong slope will miss the optimum, and is no second slip.
        for sought in filter(None, map(self.scope.sought, mentions(link.tree))):
            sought.met |= states_the_slope(link, sought)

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
            self.unbind(name)
            self.caution(name, f"what was said of {name.single.stem} could not be read")

    def _leave(self, asked: Question, answer: Answer, thread: object) -> Fact | Binding | None:
        link = asked.link
        head = defined_name(link.first)
        known = self.scope.binding(head[0]) if head else None
        if head and link.earlier is not None and link.sign in ("=", r"\approx"):
            if answer.refuted:
                return self.define(link, *head, asked, wrong=True)
            if known and known.sentence == self.scope.sentence:
                self._note_form(known, link, answer)
        posed = link.mood is Mood.POSED and is_value(link.sides[1])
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
            if self.can_bind(link, *head):
                return self.define(link, *head, asked, wrong=answer.refuted and known is not None)
        is_identity = answer.holds and not answer.setting.premises and not answer.setting.optimum
        if is_identity and not link.connective:
            return None
        if link.sign in (r"\approx", r"\leftarrow") or link.sides[1].kind is Kind.LIST:
            return None
        if answer.is_illegible:
            for name in mentions(link.tree) if link.earlier is None else ():
                self.caution(name, f"a line about {name.stem} could not be read", Extent.PARAGRAPH)
        binding = self.define_indirectly(link, answer.refuted)
        return binding or (None if answer.is_illegible else self._line(asked, answer, thread))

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


def _only_lists_entries(name: Name, body: Syntax) -> bool:
    """`w = (w_1, \\dots, w_n)`"""
    entries = [e for e in numerals.printed_entries(body) if not e.is_mark(r"\dots")]
    return len(entries) > 1 and all(
        other and other.indices and other.stem.lower() == name.stem.lower()
        for other in map(name_of, entries)
    )
