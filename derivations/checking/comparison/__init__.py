"""Compare a student's answer with a key."""

from derivations.checking.comparison.context import Context, Line
from derivations.checking.comparison.key import Key, compare
from derivations.checking.comparison.result import Comparison, Outcome
from derivations.notation.syntax import Unreadable

__all__ = ["Comparison", "Context", "Key", "Line", "Outcome", "Unreadable", "compare"]
