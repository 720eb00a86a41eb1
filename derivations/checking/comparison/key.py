"""A key, read once, and the comparison of answers with it."""

from derivations.checking.comparison.context import Context
from derivations.checking.comparison.result import Comparison, Outcome
from derivations.checking.judge import judge
from derivations.checking.report import Verdict
from derivations.documents.model import InputError
from derivations.notation.syntax import Unreadable


class Key:
    def __init__(self, expected: object, context: str | Context = "") -> None:
        self.context = Context(context) if isinstance(context, str) else context
        self.text = str(expected)
        try:
            self.latex = self.context.read(self.text).latex
        except Unreadable as fault:
            raise InputError(f"the key cannot be read: {fault}") from None

    def compare(self, given: object) -> Comparison:
        try:
            shown = self.context.read(str(given)).latex
            found = judge(self.context.reading(f"{self.text} = {given}").claim)
        except Unreadable as fault:
            return Comparison(Outcome.UNREADABLE, "malformed", str(fault))
        outcome = Outcome.DIFFERENT if found.verdict is Verdict.REFUTED else Outcome.UNDECIDED
        if found.verdict.holds:
            outcome = Outcome.ROUNDED if found.code == "rounded" else Outcome.EQUAL
        proved = found.verdict is Verdict.PROVED
        return Comparison(outcome, found.code, found.message, proved, shown, found.counterexample)


def compare(expected: object, given: object, context: str = "") -> Comparison:
    try:
        return Key(expected, context).compare(given)
    except InputError as fault:
        return Comparison(Outcome.UNDECIDED, "key", str(fault))
