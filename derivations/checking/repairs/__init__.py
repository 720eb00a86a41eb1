"""One edit, or one further hypothesis, that makes a false claim true.

Edits are made to the author's own text and read again, so a fix is in the author's notation.
`slips` guesses edits, `values` computes them, and `search` offers one only after it checks.
"""

from derivations.checking.repairs.hypotheses import missing_hypothesis
from derivations.checking.repairs.search import Repair, repair
from derivations.checking.repairs.writing import Change

__all__ = ["Change", "Repair", "missing_hypothesis", "repair"]
