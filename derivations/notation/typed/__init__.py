"""Formulas as people type them: plainly, as NumPy or MATLAB, pasted as Unicode, or as LaTeX.

They are respelt as LaTeX, so that one grammar reads them all. `tidy` takes off what surrounds a
formula, `pieces` nests it by its brackets, `speller` and `row` respell it, and `reading` parses it.
"""

from derivations.notation.typed.names import Names
from derivations.notation.typed.reading import OR, Rival, Typed

__all__ = ["OR", "Names", "Rival", "Typed"]
