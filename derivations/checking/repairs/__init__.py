"""One edit, or one further hypothesis, that makes a false claim true.

Edits are made to the author's own text and read again, so a fix is in the author's notation.
`slips` guesses edits, `values` computes them, `rereading` and `witness` throw most of them out
cheaply, and `search` offers one only after it checks.
"""

from derivations.checking.repairs.hypotheses import free_symbols, missing_hypothesis
from derivations.checking.repairs.search import Repair, is_a_slip_of_sign, repair
from derivations.checking.repairs.writing import Change

__all__ = ["Change", "Repair", "free_symbols", "is_a_slip_of_sign", "missing_hypothesis", "repair"]
