"""A key, read once, and the comparison of answers with it."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from derivations.checking.comparison import objects
from derivations.checking.comparison.context import Context, IllShaped, Line
from derivations.checking.comparison.offers import members_of
from derivations.checking.comparison.pairing import compare_trees, value_of
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.regions import as_condition
from derivations.checking.comparison.result import (
    Comparison,
    Outcome,
    ambiguous,
    different,
    undecided,
    unreadable,
)
from derivations.checking.comparison.solutions import ANY_NUMBER
from derivations.documents.model import InputError
from derivations.limits.budget import LimitExceeded
from derivations.notation.syntax import Syntax, Unreadable
from derivations.notation.typed import Rival, Typed
from derivations.terms.nodes import Term

_SPREAD = re.compile(r"cannot add (?:\S+×1 and scalar|scalar and \S+×1)$")


class Key:
    """What many answers are compared with. Raises `InputError` if it cannot be read."""

    def __init__(self, expected: object, context: str | Context = "") -> None:
        prose = context if isinstance(context, str) else context.prose
        if isinstance(context, str) or objects.declarations(expected):
            context = Context(objects.declarations(expected) + prose)
        self.context = context
        try:
            self._question = Question(context, objects.as_text(expected))
            lines = self._lines(self._question.key)
        except (Unreadable, LimitExceeded) as fault:
            raise InputError(f"the key cannot be read: {fault}") from None
        except RecursionError:
            raise InputError("the key cannot be read: it is nested too deeply") from None
        is_value = value_of(self._question.key) is not None
        is_listed = not is_value and members_of(self._question.key) is not None
        shown = ", ".join(line.latex for line in lines)
        self.latex = rf"\{{{shown}\}}" if is_listed else shown
        self.term = lines[0].tree if is_value and isinstance(lines[0].tree, Term) else None
        """The key's value; None for a set, an equation or an inequality."""
        for line in lines:
            self._question.settle(line.tree)

    def _lines(self, key: Syntax) -> list[Line]:
        if (value := value_of(key)) is not None:
            return [self.context.line(value)]
        if (members := members_of(key)) is not None:
            return [self.context.line(member.last) for member in members]
        return [self.context.line(as_condition(key, ANY_NUMBER))]

    def compare(self, given: object) -> Comparison:
        """Whatever is given, the result says what became of it: nothing is raised."""
        try:
            text = objects.as_text(given)
            if not text.strip():
                return unreadable("empty", "no answer was given")
            return self._in_any_reading(Typed(text, self._question.names))
        except Unreadable as fault:
            return unreadable("malformed", str(fault))
        except LimitExceeded as excess:
            return undecided("too-large", str(excess))
        except RecursionError:
            return undecided("too-large", "it is nested too deeply")
        except Exception as error:  # A bug may cost this answer, but not the others.
            return undecided("internal-error", f"reading it raised {error!r}: this is our bug")

    def _in_any_reading(self, typed: Typed) -> Comparison:
        """The usual reading decides, but no answer is called wrong if another makes it right."""
        usual = self._as_read(typed.tree)
        if usual.outcome is Outcome.DIFFERENT:
            in_context = (Rival(tree, by_shape=False) for tree in self._question.rivals(typed.tree))
            for rival in chain(typed.rivals(), in_context):
                other = self._as_read(rival.tree)
                is_mended = rival.by_shape and usual.code in ("ill-shaped", "shape")
                if is_mended and other.outcome is not Outcome.DIFFERENT:
                    return other
                if other.outcome.is_right:
                    return replace(ambiguous(), read_as=usual.read_as or typed.latex)
        if usual.code == "ill-shaped" and _SPREAD.match(usual.message) and typed.may_broadcast:
            usual = unreadable("ambiguous", f"{usual.message}: write out each entry")
        return usual if usual.read_as else replace(usual, read_as=typed.latex)

    def _as_read(self, tree: Syntax) -> Comparison:
        try:
            return compare_trees(self._question, tree)
        except IllShaped as clash:
            return different("ill-shaped", str(clash))
        except Unreadable as fault:
            return unreadable("malformed", str(fault))


@lru_cache(maxsize=256, typed=True)
def _prepared(expected: str, context: str) -> Key:
    return Key(expected, context)


def compare(expected: object, given: object, context: str = "") -> Comparison:
    """Whether an answer is the key. Each is text in any notation, a number or a SymPy object.

    `context` is the question, in prose with LaTeX. If it or the key cannot be read, the outcome is
    `undecided` with the code `key`.
    """
    try:
        key = _prepared(expected, context) if isinstance(expected, str) else Key(expected, context)
    except InputError as fault:
        return undecided("key", str(fault))
    return key.compare(given)
