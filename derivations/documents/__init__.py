"""Markdown, LaTeX and notebooks, read into sentences of located words and formulas.

The readers find text and expand macros. What a formula or a sentence means is decided later.
"""

from derivations.documents.files import read_file, read_text
from derivations.documents.model import Document, InputError

__all__ = ["Document", "InputError", "read_file", "read_text"]
