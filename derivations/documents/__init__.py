"""Markdown, LaTeX and notebooks, read into sentences of located words and formulas.

The readers find text and expand macros. What a formula or a sentence means is decided later.
They load when first used, since much of the project needs only the `model`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from derivations.documents.model import Document, InputError

if TYPE_CHECKING:
    from derivations.documents.files import read_file, read_text

__all__ = ["Document", "InputError", "read_file", "read_text"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.files"), name)
