"""Whether a relation that is false as read is the author's fault.

About two in five relations of real notes are conditions, and most symbols are never declared. So a
counterexample refutes only where the text asserts the relation, and nothing unread could save it.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from derivations.checking import repairs
from derivations.checking.excuses import excuse, is_loose
from derivations.checking.judge import holds
from derivations.checking.nearby import saved_nearby
from derivations.meaning import hedges, numerals
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Tone
from derivations.meaning.derivatives import variables_in
from derivations.meaning.entries import Standing
from derivations.meaning.interpret import Reading, readings
from derivations.meaning.names import mentions, name_of, stems
from derivations.meaning.roles import Question, Role, defined_name, is_operation, is_total
from derivations.meaning.session import Setting
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import build
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Number, Relation, Sign, Statement
from derivations.terms.walk import free_names

_FEW_WORDS = 7
"""More words than this between two lines may well bring in something new."""
_USUALLY_ORTHOGONAL = frozenset("OQUV")
_NEGATIONS = {
    Sign.EQUAL: Sign.UNEQUAL,
    Sign.UNEQUAL: Sign.EQUAL,
    Sign.LESS: Sign.AT_LEAST,
    Sign.AT_LEAST: Sign.LESS,
    Sign.GREATER: Sign.AT_MOST,
    Sign.AT_MOST: Sign.GREATER,
}


def _holds(claim: Claim) -> bool:
    judgement = holds(claim)
    return judgement is not None and judgement.verdict.holds


@dataclass
class Failure:
    """A reading with a counterexample. Each costly question about it is asked once, if at all."""

    question: Question
    reading: Reading

    def __post_init__(self) -> None:
        reading, link = self.reading, self.question.link
        self.left, self.right = (side - reading.counters for side in reading.sides)
        self.undeclared = reading.undeclared - reading.counters
        self.is_equation = link.sign in ("=", r"\approx")
        self.is_later = link.earlier is not None
        self.is_cued = link.mood in (Mood.INFERRED, Mood.REWRITTEN)
        self.is_rewritten = link.mood is Mood.REWRITTEN or bool(link.connective)
        self.is_operation = is_operation(link.sides[0])
        self.is_universal = Tone.UNIVERSAL in self.question.tones
        self.follows_at_once = self.question.adjacent and link.gap <= _FEW_WORDS
        self.is_loose = is_loose(self.question)

    @cached_property
    def repair(self) -> repairs.Repair | None:
        found = repairs.repair(self.question, self.question.home)
        # Under a premise in words, the left side is what the author set out from.
        is_idle = found and found.of_left_side and hedges.names_a_premise(self.question.link)
        return None if is_idle else found

    @cached_property
    def missing_hypothesis(self) -> Statement | None:
        return repairs.missing_hypothesis(self.reading.claim)

    @cached_property
    def is_never_true(self) -> bool:
        """Then it cannot be meant as a condition."""
        claim = self.reading.claim
        if not isinstance(relation := claim.statement, Relation):
            return False
        left, right = relation.left, relation.right
        negation = Relation(_NEGATIONS[relation.sign], left, right)
        if isinstance(right, Number) and right.step is not None:
            gap = build.call(Function.ABS, build.subtract(left, Number(right.value)))
            negation = Relation(Sign.GREATER, gap, Number(right.step / 2))
        return _holds(replace(claim, statement=negation))

    @cached_property
    def doubt(self) -> str:
        """What we could not read that might save it; empty if there is nothing."""
        unread = excuse(self.question, self.reading, lambda: self.is_never_true)
        return unread or self.saving_condition

    @cached_property
    def saving_condition(self) -> str:
        if not self.reading.free:
            return ""
        return saved_nearby(self.question, lambda: self.missing_hypothesis)

    @property
    def says_not_always(self) -> bool:
        """`AB ≠ BA` is right as soon as the sides can differ."""
        differs = self.question.link.sign == r"\ne" and all(self.reading.sides)
        return differs and not self.is_never_true

    @property
    def is_asserted(self) -> bool:
        """By its sentence or its form, whatever we know of its symbols."""
        role = self.question.role
        if role in (Role.MENTION, Role.NAMING) or self.question.link.mood.is_given:
            return False
        ends_in_a_condition = bool(self.left) and not self.right
        return role in (Role.OPTIMUM, Role.CELL) or (
            (self.is_later or self.is_cued or self.is_operation) and not ends_in_a_condition
        )

    @property
    def looks_like_an_identity(self) -> bool:
        """By its form alone: no condition or definition is so often one sign from the truth."""
        question, link = self.question, self.question.link
        if Tone.UNSOUND in question.tones or link.mood is Mood.WITHHELD or self.is_loose:
            return False
        if link.sign == r"\approx" or defined_name(link):
            is_rewritten = link.mood is Mood.REWRITTEN and not link.connective
            is_rewritten = is_rewritten and self.left == self.right
            return self.is_worth_mending if self.reading.expansion else is_rewritten
        operates = self.is_later or any(map(is_operation, link.sides))
        return len(self.left | self.right) > (0 if operates else 2)

    @property
    def is_worth_mending(self) -> bool:
        """Whether it looks like an identity or a step, and not like a condition."""
        question, reading = self.question, self.reading
        if reading.expansion:
            return Tone.UNSOUND not in question.tones and not reading.expansion.lacks_a_slope
        excused = Tone.UNSOUND in question.tones or self.is_loose
        is_hedged = hedges.is_annotated(question.link) or hedges.names_a_premise(question.link)
        excused = excused or bool(is_hedged and self.missing_hypothesis)
        if (
            excused
            or question.link.sign == r"\ne"
            or question.role is Role.MENTION
            or question.link.sign == r"\approx"
            or (question.role is not Role.NAMING and self.saving_condition)
        ):
            return False
        if reading.premised and not (self.is_operation and self.left == self.right):
            same_symbols = len(reading.free ^ reading.premised) <= 1 < len(reading.free)
            in_a_row = question.link.gap == 0 and question.link.opens_line
            return same_symbols and self.follows_at_once and (self.is_cued or in_a_row)
        if question.role is Role.NAMING:
            # One edit puts in or takes out no more; a formula with a new symbol is a new one.
            is_close = len(self.left ^ self.right) <= 2 and len(self.right) <= len(self.left)
            shares = bool(self.left & self.right) and is_close
            if self.is_rewritten or not (shares and len(self.left ^ self.right) <= 1):
                return self.is_rewritten and shares
            return self.is_cued or (
                question.adjacent and repairs.is_a_slip_of_sign(question, question.home)
            )
        if self.is_later and not any(map(name_of, question.link.sides[:1])):
            return bool(self.left & self.right)
        return bool(self.left & self.right) and len(self.left ^ self.right) <= 1

    def is_refuted(self) -> bool:
        question, reading = self.question, self.reading
        if Tone.CLAIMED in question.tones:
            return not reading.doubts
        if self.doubt or question.role is Role.MENTION or self.says_not_always:
            return False
        if question.role is Role.OPTIMUM:
            return not (self.undeclared and self.missing_hypothesis)
        is_posed = not (self.is_later or self.is_operation) and mentions(question.goal.tree)
        if is_posed and hedges.opens_a_case(question.link):
            return False
        if question.role is Role.NAMING:
            return self._naming()
        if question.role is Role.CELL and self._may_be_a_whole_part():
            return False
        if not reading.free and not reading.premised:
            # After "normalising", ‖v‖ is that of another v; but det(2M) shows its own doubling.
            scales = (
                x.factors[0].kind is Kind.NUMERAL
                for x in question.link.sides[0].walk()
                if x.kind is Kind.FACTORS
            )
            if reading.definitions and hedges.changes_the_object(question.link) and not any(scales):
                return False
            # An equation that is solved at once starts afresh, whatever value its unknown had.
            is_posed = question.solved_next and question.link.later is None and is_posed
            if is_posed and not (self.is_cued or defined_name(question.link)):
                return False
            # A bare "Q ≥ 1" may quote a condition, whatever value Q has by now.
            is_a_range = not self.is_equation or bool(question.link.options)
            is_a_range = is_a_range and any(map(name_of, question.link.sides))
            is_two_sided = question.link.first.sign not in ("=", r"\approx")
            return not is_a_range or self.is_cued or (self.is_later and not is_two_sided)
        if question.role is Role.CELL:
            return self.left == self.right and self._identity()

        if question.role is Role.STEP and reading.premised and self._step():
            return True
        has_sides = isinstance(reading.claim.statement, Relation)
        return (has_sides or not self.undeclared) and self._identity()

    def _may_be_a_whole_part(self) -> bool:
        """A cell that holds an integer may hold its quantity rounded, up or down."""
        claim, relation = self.reading.claim, self.reading.claim.statement
        if not isinstance(relation, Relation) or not self.question.link.sides[1].text.isdigit():
            return False
        gap = build.call(Function.ABS, build.subtract(relation.left, relation.right))
        return _holds(replace(claim, statement=Relation(Sign.LESS, gap, build.number(1))))

    def _naming(self) -> bool:
        question, link = self.question, self.question.link
        head = defined_name(link)
        binding = question.scope.binding(head[0]) if head else None
        if hedges.adds_a_term(link) or (hedges.changes_the_object(link) and not self.is_rewritten):
            return False
        if binding is None or binding.standing is not Standing.FIRM:
            return False
        if binding.is_value:
            is_worked_out = question.adjacent and not numerals.is_printed(binding.body)
            return is_worked_out and hedges.gives_the_answer(link)
        if not self.reading.free:
            # "y = 0" long after y = 2x + 1 and x = 3 may well be a new condition.
            values = (question.scope.binding(name) for name in mentions(binding.body))
            recent = any(value and value.paragraph == question.scope.paragraph for value in values)
            return self.is_cued or recent or not binding.name.is_simple
        next_row = question.adjacent and link.opens_line and link.gap <= 2
        restates = self.is_cued or (next_row and self.repair is not None)
        if not restates or not (self.right <= self.left and self.right):
            return not self.undeclared and self.is_cued and bool(self.right)
        return not self.undeclared or (self.left == self.right and self._is_a_slip())

    def _is_a_slip(self) -> bool:
        """For symbols that were never declared: the author may take them to be positive, or know
        more of those that the words describe."""
        if self.undeclared & _USUALLY_ORTHOGONAL and self.repair is None:
            return False
        if self.reading.described and not self.is_rewritten and self.repair is None:
            return False
        saving = self.missing_hypothesis
        if saving is None or not free_names(saving) & self.undeclared:
            return True
        names = free_names(saving)
        return not (
            (isinstance(saving, Relation) and saving.left.shape.is_scalar)
            or names & (self.reading.described | {r"\Sigma", "H", "K", "Q", "S"})
        )

    def _step(self) -> bool:
        question, reading = self.question, self.reading
        is_old = any(line.standing is not Standing.FIRM for line in question.home.premises)

        if is_old and not (self.is_rewritten and reading.free == reading.premised):
            return False
        if (reading.free - reading.premised) & reading.undeclared:
            return False
        if not (self.follows_at_once or self.is_rewritten) and self._may_be_posed():
            return False
        if hedges.names_some_solution(question.link) and self._picks_a_solution():
            return False
        if self._rests_on_words() and not self.is_never_true and not self.repair:
            return False
        if (not self.undeclared and self.is_cued) or self._breaks_off_a_solution():
            return True
        if not self.undeclared:
            return (
                any(map(question.scope.sought, mentions(question.goal.tree)))
                or self.repair is not None
            )
        if not self.is_cued or not (self.follows_at_once or question.link.connective):
            return False
        if self.is_never_true:
            return True
        # Words that we did not read may rule out the other roots.
        if not self.is_equation or reading.free != reading.premised or self._picks_a_solution():
            return False
        is_misworked = self.is_rewritten or (self.repair is not None and len(reading.free) > 2)
        return is_misworked and not self.missing_hypothesis

    def _breaks_off_a_solution(self) -> bool:
        """Line after line is solved with few words or none, and this one cannot be reconciled."""
        question, link = self.question, self.question.link
        is_bare = link.gap == 0 and link.opens_line
        if not (self.follows_at_once and (is_bare or self.is_rewritten)):
            return False
        is_under_way = all(line.checked for line in question.home.premises)
        is_solved = question.solved_later or self.is_rewritten
        is_in_step = self.reading.free == self.reading.premised
        if is_under_way and is_in_step and link.options and not self._picks_a_solution():
            return True
        if (is_under_way or self._moves_terms()) and is_in_step and self.repair:
            is_misworked = len(self.reading.free) > 2 or not self.is_equation
            if is_misworked and not (self.missing_hypothesis or self._picks_a_solution()):
                return True
        # Two bare equations may as well be two exercises.
        goes_on = is_under_way or self.is_rewritten or question.solved_next or defined_name(link)
        if not (self.is_equation and is_solved and goes_on):
            return False
        # It may take up another root of an earlier line, or follow from several lines together.
        settings = [x for x in question.others if x.premises and not x.weak]
        alone = [x for x in settings if len(x.premises) == 1]
        together = sorted(settings, key=lambda x: len(x.premises))[-1:]
        together = [x for x in together if self.is_rewritten and x.premises[1:]]
        return (self.is_never_true and all(map(self._contradicts, alone))) or any(
            map(self._contradicts, together)
        )

    def _moves_terms(self) -> bool:
        """The lines of a system have their unknowns on the same side."""
        before = (line.content for line in self.question.home.premises)
        lefts = [stems(x.parts[0]) for x in before if isinstance(x, Syntax)]
        left = self.question.link.sides[0]
        return self.is_equation and not name_of(left) and stems(left) not in lefts

    def _contradicts(self, setting: Setting) -> bool:
        """Lines that bring in further symbols are no rivals of the line before."""
        reading = next(readings(self.question.scope, setting, self.question.goal))
        if not isinstance(reading, Reading):
            return False
        is_about_more = len(setting.premises) == 1 and reading.premised != self.reading.premised
        return is_about_more or Failure(self.question, reading).is_never_true

    def _rests_on_words(self) -> bool:
        """Of the reasons that may be given in words, only "all is positive" can be tried."""
        claim, relation = self.reading.claim, self.reading.claim.statement
        if not (hedges.brings_in_signs(self.question.link) and isinstance(relation, Relation)):
            return hedges.brings_in_more(self.question.link)
        terms = (relation.left, relation.right, *repairs.free_symbols(claim))
        signs = (Relation(Sign.GREATER, x, build.number(0)) for x in terms if x.shape.is_scalar)
        return holds(replace(claim, context=(*claim.context, *signs))) is not None

    def _may_be_posed(self) -> bool:
        """Whether the words before it may have set up a new equation or a new case."""
        question = self.question
        unknown = any(map(question.scope.sought, mentions(question.goal.tree)))
        is_apart = question.link.gap > _FEW_WORDS or (
            bool(self.reading.premised) and not question.adjacent
        )
        return is_apart and (unknown or question.solved_later)

    def _picks_a_solution(self) -> bool:
        claim = self.reading.claim
        *hypotheses, premise = claim.context
        return _holds(Claim(premise, (*hypotheses, claim.statement)))

    def _identity(self) -> bool:
        link, left, right = self.question.link, self.left, self.right
        asserted = self.is_later or self.is_cued or self.is_operation
        posed = self.question.solved_later or (self.is_cued and self._may_be_posed())
        may_be_solved = posed and not (self.is_later or self.is_operation)
        if self.is_operation and self.is_equation and not right and self.is_never_true:
            return self._is_a_slip()
        if not self.undeclared:
            return self._declared_identity() and (not may_be_solved or self.is_never_true)
        # One undeclared parameter that is carried along changes little.
        is_carried = len(self.undeclared) == 1 and self.undeclared < left & right
        is_carried = is_carried and self.is_equation and not may_be_solved
        if is_carried and self.repair and self._declared_identity() and self._is_a_slip():
            return True
        derived = self.is_operation and bool(right) and right <= left
        # The A of "det(A - tI) = t² - 7t + 6" was given somewhere that we did not read.
        if (left - right) & self.undeclared and not variables_in(link.sides[0]):
            derived = derived and self.repair is not None
        rewritten = link.sides[0].kind in (Kind.SUP, Kind.FACTORS) and not self.is_later
        # Once definitions are put in, what is left of a rewriting must hold by itself.
        nested = bool(left and right) and (right <= left or left <= right)
        spelt_out = self.is_rewritten and self.reading.definitions and nested
        if spelt_out and not may_be_solved and (self.is_equation or self.repair):
            return self._is_a_slip()
        balanced = left == right or (self.is_rewritten and not (left ^ right) & self.undeclared)
        if not (balanced or derived) or not (asserted or rewritten):
            return False
        # That it contradicts an earlier line says nothing, unless it goes on from that line.
        if self.is_never_true and (self.follows_at_once or not self.reading.premised):
            return self._is_a_slip()
        if not self.is_equation or may_be_solved:
            return False
        plainly = self.is_later or self.is_operation or link.mood is Mood.REWRITTEN or len(left) > 1
        return plainly and self._is_a_slip()

    def _declared_identity(self) -> bool:
        link, (left, right) = self.question.link, self.reading.sides
        names = [name for name in map(name_of, link.sides) if name and name.letter != "I"]
        is_derived = (
            self.is_operation or self.is_later or (self.is_rewritten and not self.is_equation)
        )
        if names and not (left & right) and not is_derived:
            return False
        may_be_a_condition = Tone.CONDITION in self.question.tones and not self.is_cued
        if self.is_universal or self.is_never_true:
            return True
        # "Since the angle is right, a² + b² = c²" brings in a fact; it does not rewrite one.
        is_reasoned = hedges.gives_a_reason(link) or hedges.changes_the_object(link)
        is_reasoned = is_reasoned and not self.is_rewritten and not self.is_later
        rewrites = self.left == self.right or (self.is_operation and self.right)
        is_bare = self.is_equation and any(map(name_of, link.sides))
        if is_reasoned and (self.left | self.right) and (not rewrites or is_bare):
            return bool(self.left and self.right and self.is_equation and self.repair)
        if left and right:
            if self.is_operation or self.is_later or self.is_cued or self.left == self.right:
                worked_out = self.is_later or (self.is_operation and self.left == self.right)
                return worked_out or not may_be_a_condition or self.repair is not None
            nested = self.left <= self.right or self.right <= self.left
            return (nested and not may_be_a_condition) or self.repair is not None
        if self.is_later or may_be_a_condition:
            return False
        if not self.is_equation:
            return self.is_cued or self._is_freshly_declared() or self.repair is not None
        sets_to_zero = any(map(numerals.is_zero, link.sides)) and not is_total(link.sides[0])
        stated = not (left | right) <= self.reading.counters or not self.reading.undeclared
        asserted = (self.is_cued or self.is_operation) and stated and not sets_to_zero
        return asserted or self.repair is not None

    def _is_freshly_declared(self) -> bool:
        scope = self.question.scope
        declared = filter(None, map(scope.declaration, mentions(self.question.goal.tree)))
        return all(entry.sentence >= scope.sentence - 2 for entry in declared)
