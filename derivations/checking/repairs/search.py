"""The search for one edit that makes a false relation true."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, takewhile

from derivations.checking.judge import holds, passes
from derivations.checking.repairs.hypotheses import free_symbols
from derivations.checking.repairs.rereading import Rereader
from derivations.checking.repairs.slips import Shapes, Slips
from derivations.checking.repairs.trials import Trials
from derivations.checking.repairs.values import Values
from derivations.checking.repairs.witness import Witness
from derivations.checking.repairs.writing import Change, Writing
from derivations.checking.report import Verdict
from derivations.checking.screening import Entries, failing_sides, screened
from derivations.meaning import sets
from derivations.meaning.interpret import Fault
from derivations.meaning.names import head_of, mentions, name_of, unbracketed
from derivations.meaning.roles import Question
from derivations.meaning.session import Setting
from derivations.notation.lexer import tokenize
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.notation.tokens import Is
from derivations.terms.claim import Claim
from derivations.terms.nodes import Apply, Relation, Sign, Term
from derivations.terms.walk import free_names, subtrees

_MOST_EDITS = 500
_MOST_RIVALS = 3
_MOST_PARTS_READ = 10_000
_OTHER_SIGNS = {"<": (r"\le", ">"), ">": (r"\ge", "<"), r"\le": (r"\ge",), r"\ge": (r"\le",)}

_STRICT = {Sign.AT_MOST: Sign.LESS, Sign.AT_LEAST: Sign.GREATER}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Repair:
    fix: str
    """The right side as it should be. If the sign or the left side changes, it begins there."""
    change: Change | None = None
    """Set if the fix is an edit of the right side, and no other was found."""
    of_left_side: bool = False


def repair(question: Question, setting: Setting) -> Repair | None:
    """For a relation that is false, undefined or ill shaped in this setting."""
    return _sought(
        question, setting, lambda m: m.of_sign() or m.of_right_side() or m.of_left_side()
    )


def is_a_slip_of_sign(question: Question, setting: Setting) -> bool:
    """Whether a plus or a minus on the right is all that is wrong."""
    return _sought(question, setting, _Mender.of_plus_or_minus) is not None


def _sought(
    question: Question, setting: Setting, seek: Callable[["_Mender"], Repair | None]
) -> Repair | None:
    """Never raises: the edits are guesses, and one may be past what can be read or computed."""
    link = question.link
    if link.options or link.left.tree is None or link.right.tree is None:
        return None
    try:
        mender = _Mender(question, setting)
        first = mender.reader.first
        return None if isinstance(first, Fault) and first.code != "shape" else seek(mender)
    except Exception:
        _log.debug("the search for a repair failed", exc_info=True)
        return None


class _Mender:
    def __init__(self, question: Question, setting: Setting) -> None:
        self.setting, self.link = setting, question.link
        self.left, self.right = map(Writing, (self.link.left, self.link.right), self.link.sides)
        goal = replace(question.goal, tree=self._with_sign(self.link.sign))
        self.reader = Rereader(question.scope, setting, goal)
        self.original = self.reader.claim
        self.trials = Trials(self.original)
        self._cancelled = _cancellations(self.left.tree, self.right.tree)

    @cached_property
    def witness(self) -> Witness | None:
        return Witness(self.original, self.trials.spend) if self.original else None

    @property
    def is_spent(self) -> bool:
        return self.trials.is_spent or self.reader.parts_read > _MOST_PARTS_READ

    def of_sign(self) -> Repair | None:
        for sign in _OTHER_SIGNS.get(self.link.sign, ()):
            claim = self.reader.afresh(self._with_sign(sign))
            if claim and self.trials.holds(claim) and _is_convincing(claim):
                return Repair(f"{sign} {self.link.right.latex}")
        return None

    def of_right_side(self) -> Repair | None:
        side, values = self.right, self._values()
        if values and not values.has_variables:
            for change in self._working(side, values.reprinted(self.link.sign != "=")):
                return Repair(_tidy(side.after(change)), change)
            if side.is_printed:
                return self._as_approximate(values.rounded())
        slips = self._slips(side, self.left).changes()
        return self._neatest(_first_few(slips)) or self._neatest(values.solved() if values else ())

    def of_plus_or_minus(self) -> Repair | None:
        return self._neatest(_first_few(self._slips(self.right, self.left).of_signs()))

    def _neatest(self, changes: Iterable[Change]) -> Repair | None:
        """`x + c` and `-x - c` have one square, and the shorter is what was meant."""
        found = list(islice(self._working(self.right, changes), _MOST_RIVALS))
        if not found:
            return None
        fix = min(map(self.right.after, found), key=partial(_bulk, written=self.right.after()))
        return Repair(_tidy(fix), None if found[1:] else found[0])

    def _as_approximate(self, numeral: str | None) -> Repair | None:
        if numeral is None or self.link.sign != "=":
            return None
        claim = self.reader.afresh(sets.related(self.left.tree, r"\approx", parse(numeral)))
        return Repair(rf"\approx {numeral}") if self.trials.holds(claim) else None

    def of_left_side(self) -> Repair | None:
        """Only where the left side is the author's own work: a name is what it is."""
        if head_of(self.left.tree) or self.right.is_printed or self.link.sign != "=":
            return None
        # A step may well drop a term that is known to vanish.
        slips = self._slips(self.left, self.right).changes(extra_terms=False)
        for change in self._working(self.left, _first_few(slips)):
            left = _tidy(self.left.after(change))
            return Repair(f"{left} {self.link.sign} {self.link.right.latex}", of_left_side=True)
        return None

    def _slips(self, side: Writing, other: Writing) -> Slips:
        if (claim := self.original) is None:
            return Slips(side, other, None)
        scalars = [symbol.name for symbol in free_symbols(claim) if symbol.shape.is_scalar]
        terms = [part for part in subtrees(claim.statement) if isinstance(part, Term)]
        functions = frozenset(x.name.partition("_")[0] for x in terms if isinstance(x, Apply))
        has_matrices = any(not term.shape.is_scalar for term in terms)
        return Slips(side, other, Shapes(scalars, has_matrices, functions))

    def _values(self) -> Values | None:
        if self.original is None or (sides := failing_sides(self.original)) is None:
            return None

        def found_after(change: Change) -> Entries | None:
            tree = None if self.is_spent else self._edited(self.right, change)
            claim = self.reader.quickly(tree) if tree else None
            moved = claim and failing_sides(claim)
            return moved[1] if moved and moved[0] == sides[0] else None

        relation = self.original.statement
        names = free_names(relation.left if isinstance(relation, Relation) else relation)
        return Values(self.right, *sides, any(x[0] != "?" for x in names), found_after)

    def _working(self, side: Writing, changes: Iterable[Change]) -> Iterator[Change]:
        affordable = takewhile(lambda _: not self.is_spent, changes)
        return (change for change in affordable if self._mends(self._edited(side, change)))

    def _mends(self, tree: Syntax | None) -> bool:
        """Nearly all edits fail at the witness, and are neither read afresh nor sampled."""
        claim = self.reader.quickly(tree) if tree else None
        if tree is None or claim is None or self._is_ruled_out(claim):
            self.trials.count_reading(claim)
            return False
        claim = self.reader.afresh(tree) if self.original else claim
        if claim is None or self._is_ruled_out(claim):
            return False
        return self._holds(claim) and _is_convincing(claim)

    def _is_ruled_out(self, claim: Claim) -> bool:
        return self.witness is not None and self.witness.rules_out(claim.statement)

    def _holds(self, claim: Claim) -> bool:
        """A bound that is nowhere met is no repair: it is easy to make any inequality true."""
        if self.link.sign not in _OTHER_SIGNS or self.setting.premises:
            return self.trials.holds(claim)
        relation = claim.statement
        if not isinstance(relation, Relation) or relation.sign not in _STRICT:
            return False
        strict = replace(claim, statement=replace(relation, sign=_STRICT[relation.sign]))
        return self.trials.holds(claim) and not passes(strict)

    def _edited(self, side: Writing, change: Change) -> Syntax | None:
        try:
            tree = parse(side.after(change))
        except Unreadable:
            return None
        left, right = (tree if each is side else each.tree for each in (self.left, self.right))
        return None if self._is_idle(left, right) else sets.related(left, self.link.sign, right)

    def _is_idle(self, left: Syntax, right: Syntax) -> bool:
        """Whether it says nothing: `a = a`, `p/p`, `p = 1/p` for `p = 1`, `r² ≥ -r`."""
        name, written = name_of(left), self.right.tree
        if _summands(unbracketed(left)) == _summands(unbracketed(right)):
            return True
        if _cancellations(left, right) > self._cancelled:
            return True
        if name in mentions(right) and name not in mentions(written):
            return True
        is_negated = right.kind is Kind.SIGNED and written.kind is not Kind.SIGNED
        return is_negated and self.link.sign in _OTHER_SIGNS

    def _with_sign(self, sign: str) -> Syntax:
        return sets.related(self.left.tree, sign, self.right.tree)


def _is_convincing(claim: Claim) -> bool:
    """It has values at ordinary points. An inequality in an unknown function takes a proof."""
    statement = claim.statement
    is_inequality = isinstance(statement, Relation) and statement.sign is not Sign.EQUAL
    if is_inequality and any(isinstance(part, Apply) for part in subtrees(statement)):
        return (judgement := holds(claim)) is not None and judgement.verdict is Verdict.PROVED
    return all(search.generic or search.goal.is_determined for search in screened(claim))


def _first_few(changes: Iterable[Change]) -> Iterator[Change]:
    return islice(dict.fromkeys(changes), _MOST_EDITS)


def _cancellations(*sides: Syntax) -> int:
    """How often they have an `a/a` or an `a - a`."""
    return sum(
        (node.kind is Kind.FRACTION and node.parts[0] == node.parts[1])
        or (
            node.kind is Kind.SUM
            and any(x.text == "-" and x.parts[0] in _summands(node) for x in node.parts if x.parts)
        )
        for side in sides
        for node in side.walk()
    )


def _summands(side: Syntax) -> Counter[Syntax]:
    return Counter(
        x.parts[0] if x.kind is Kind.SIGNED and x.text == "+" else x for x in side.summands
    )


def _bulk(text: str, written: str) -> int:
    """Its signs. To add brackets costs, but to drop the author's is no neater."""
    signs = sum(token.kind not in (Is.OPEN, Is.CLOSE) for token in tokenize(text))
    return signs + 2 * max(text.count("("), written.count("("))


def _tidy(text: str) -> str:
    return " ".join(text.split())
