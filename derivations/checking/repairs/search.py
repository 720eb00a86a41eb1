"""The search for one edit that makes a false relation true."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile

from derivations.checking.judge import passes
from derivations.checking.repairs.hypotheses import free_symbols
from derivations.checking.repairs.slips import Slips
from derivations.checking.repairs.trials import Trials
from derivations.checking.repairs.values import Values
from derivations.checking.repairs.writing import Change, Writing
from derivations.checking.screening import Entries, failing_sides
from derivations.meaning import sets
from derivations.meaning.interpret import Reading, readings
from derivations.meaning.names import head_of, mentions, name_of
from derivations.meaning.roles import Question
from derivations.meaning.session import Setting
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Sign, Term
from derivations.terms.walk import free_names, subtrees

_MOST_EDITS = 500
_OTHER_SIGNS = {"<": (r"\le", ">"), ">": (r"\ge", "<"), r"\le": (r"\ge",), r"\ge": (r"\le",)}

_STRICT = {Sign.AT_MOST: Sign.LESS, Sign.AT_LEAST: Sign.GREATER}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Repair:
    fix: str
    """The right side as it should be. If the sign or the left side changes, it begins there."""
    change: Change | None = None
    """Set if the fix is an edit of the right side, and no other was found."""


def repair(question: Question, setting: Setting) -> Repair | None:
    """For a relation that is false, undefined or ill shaped in this setting.

    Never raises: the edits are guesses, and one may be past what can be read or computed.
    """
    link = question.link
    if link.options or link.left.tree is None or link.right.tree is None:
        return None
    try:
        mender = _Mender(question, setting)
        return mender.of_sign() or mender.of_right_side() or mender.of_left_side()
    except Exception:
        _log.debug("the search for a repair failed", exc_info=True)
        return None


class _Mender:
    def __init__(self, question: Question, setting: Setting) -> None:
        self.question, self.setting, self.link = question, setting, question.link
        self.left, self.right = map(Writing, (self.link.left, self.link.right), self.link.sides)
        self.original = self._claim(self.left.tree, self.link.sign, self.right.tree)
        self.trials = Trials(self.original)

    def of_sign(self) -> Repair | None:
        for sign in _OTHER_SIGNS.get(self.link.sign, ()):
            if self.trials.holds(self._claim(self.left.tree, sign, self.right.tree)):
                return Repair(f"{sign} {self.link.right.latex}")
        return None

    def of_right_side(self) -> Repair | None:
        side, values = self.right, self._values()
        if values and not values.has_variables:
            for change in self._working(side, values.reprinted(self.link.sign != "=")):
                return Repair(_tidy(side.after(change)), change)
            if side.is_printed:
                return self._as_approximate(values.rounded())
        changes = chain(self._slips(side, self.left), values.solved() if values else ())
        found = list(islice(self._working(side, changes), 2))
        if not found:
            return None
        return Repair(_tidy(side.after(found[0])), None if found[1:] else found[0])

    def _as_approximate(self, numeral: str | None) -> Repair | None:
        if numeral is None or self.link.sign != "=":
            return None
        claim = self._claim(self.left.tree, r"\approx", parse(numeral))
        return Repair(rf"\approx {numeral}") if self.trials.holds(claim) else None

    def of_left_side(self) -> Repair | None:
        """Only where the left side is the author's own work: a name is what it is."""
        if head_of(self.left.tree) or self.right.is_printed or self.link.sign != "=":
            return None
        for change in self._working(self.left, self._slips(self.left, self.right)):
            left = _tidy(self.left.after(change))
            return Repair(f"{left} {self.link.sign} {self.link.right.latex}")
        return None

    def _slips(self, side: Writing, other: Writing) -> Iterator[Change]:
        scalars, has_matrices = list[str](), True
        if (claim := self.original) is not None:
            scalars = [symbol.name for symbol in free_symbols(claim) if symbol.shape.is_scalar]
            terms = (part for part in subtrees(claim.statement) if isinstance(part, Term))
            has_matrices = any(not term.shape.is_scalar for term in terms)
        changes = dict.fromkeys(Slips(side, [other], scalars, has_matrices).changes())
        return islice(changes, _MOST_EDITS)

    def _values(self) -> Values | None:
        if self.original is None or (sides := failing_sides(self.original)) is None:
            return None

        def found_after(change: Change) -> Entries | None:
            claim = None if self.trials.is_spent else self._edited(self.right, change)
            moved = claim and failing_sides(claim)
            return moved[1] if moved and moved[0] == sides[0] else None

        relation = self.original.statement
        names = free_names(relation.left if isinstance(relation, Relation) else relation)
        return Values(self.right, *sides, any(x[0] != "?" for x in names), found_after)

    def _working(self, side: Writing, changes: Iterable[Change]) -> Iterator[Change]:
        affordable = takewhile(lambda _: not self.trials.is_spent, changes)
        return (change for change in affordable if self._holds(self._edited(side, change)))

    def _holds(self, claim: Claim | None) -> bool:
        """A bound that is nowhere met is no repair: it is easy to make any inequality true."""
        if claim is None or self.link.sign not in _OTHER_SIGNS or self.setting.premises:
            return self.trials.holds(claim)
        relation = claim.statement
        if not isinstance(relation, Relation) or relation.sign not in _STRICT:
            return False
        strict = replace(claim, statement=replace(relation, sign=_STRICT[relation.sign]))
        return self.trials.holds(claim) and not passes(strict)

    def _edited(self, side: Writing, change: Change) -> Claim | None:
        try:
            tree = parse(side.after(change))
        except Unreadable:
            return None
        left, right = (tree if each is side else each.tree for each in (self.left, self.right))
        return None if self._is_idle(left, right) else self._claim(left, self.link.sign, right)

    def _is_idle(self, left: Syntax, right: Syntax) -> bool:
        """Whether it would hold and say nothing: `a = a`, `p = 1/p` for `p = 1`, `r² ≥ -r`."""
        name, written = name_of(left), self.right.tree
        if _summands(left) == _summands(right):
            return True
        if name in mentions(right) and name not in mentions(written):
            return True
        is_negated = right.kind is Kind.SIGNED and written.kind is not Kind.SIGNED
        return is_negated and self.link.sign in _OTHER_SIGNS

    def _claim(self, left: Syntax, sign: str, right: Syntax) -> Claim | None:
        question = self.question
        is_exact = question.goal.exact and sign == self.link.sign
        goal = replace(question.goal, tree=sets.related(left, sign, right), exact=is_exact)
        first = next(readings(question.scope, self.setting, goal))
        return first.claim if isinstance(first, Reading) else None


def _summands(side: Syntax) -> Counter[Syntax]:
    return Counter(
        x.parts[0] if x.kind is Kind.SIGNED and x.text == "+" else x for x in side.summands
    )


def _tidy(text: str) -> str:
    return " ".join(text.split())
