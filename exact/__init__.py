"""Regularised regression in exact rational arithmetic.

Every solver minimises ‖Zw − y‖² + λ·Ω(w) and returns `Fraction`s. The names in `exact.public` are
loaded on first use, so that `exact.rounding` costs its importers nothing more. Only `exact.smooth`
and `exact.crosscheck` load mpmath.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exact.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if find_spec(f"exact.{name}"):
            return import_module(f"exact.{name}")
        return getattr(import_module("exact.public"), name)

    def __dir__() -> list[str]:
        return import_module("exact.public").__all__
