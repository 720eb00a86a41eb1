"""Check mathematical derivations as written, in exact arithmetic.

The engine loads when one of these names is first used, so that `derivations --help` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derivations.checking.comparison import Comparison, Key, Outcome, compare
    from derivations.checking.document import check, check_file
    from derivations.checking.report import CheckedClaim, Report, Verdict
    from derivations.documents.model import InputError
    from derivations.output.writing.api import Written, write
    from derivations.output.writing.handout import NotVerified
    from derivations.tutor.derive import gradient, minimize

__all__ = [
    "CheckedClaim",
    "Comparison",
    "InputError",
    "Key",
    "NotVerified",
    "Outcome",
    "Report",
    "Verdict",
    "Written",
    "check",
    "check_file",
    "compare",
    "gradient",
    "minimize",
    "write",
]

_HOMES = {
    "compare": "checking.comparison",
    "Comparison": "checking.comparison",
    "Key": "checking.comparison",
    "Outcome": "checking.comparison",
    "check": "checking.document",
    "check_file": "checking.document",
    "CheckedClaim": "checking.report",
    "Report": "checking.report",
    "Verdict": "checking.report",
    "InputError": "documents.model",
    "write": "output.writing.api",
    "Written": "output.writing.api",
    "NotVerified": "output.writing.handout",
    "gradient": "tutor.derive",
    "minimize": "tutor.derive",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'derivations' has no attribute {name!r}")
    return getattr(import_module(f"derivations.{_HOMES[name]}"), name)
