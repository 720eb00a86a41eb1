"""Compare a student's answer with a key.

`context` reads the question, `offers` tells what kind of thing a key or an answer is, and
`pairing` sends the two to `values`, `members` or `conditions`. Those reduce the comparison to
claims for the judge. `key` is the way in.
"""

from derivations.checking.comparison.context import Context, Line
from derivations.checking.comparison.key import Key, compare
from derivations.checking.comparison.result import Comparison, Outcome
from derivations.notation.syntax import Unreadable

__all__ = ["Comparison", "Context", "Key", "Line", "Outcome", "Unreadable", "compare"]
