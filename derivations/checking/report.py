"""The results of checking a document, as plain data."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    DOUBTFUL = "doubtful"
    GIVEN = "given"
    UNCHECKED = "unchecked"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.TESTED)


@dataclass(frozen=True)
class Counterexample:
    """Values that meet every hypothesis, and what the two sides come to there."""

    values: tuple[tuple[str, str], ...]
    left: str = ""
    right: str = ""

    def __str__(self) -> str:
        point = ", ".join(f"{name} = {value}" for name, value in self.values)
        sides = f"left {self.left}, right {self.right}" if self.left else ""
        return ": ".join(part for part in (point and f"at {point}", sides) if part)


@dataclass(frozen=True)
class Edit:
    """Replace `old`, which stands at `start:end` of the file or notebook cell, by `new`."""

    start: int
    end: int
    old: str
    new: str


@dataclass(frozen=True)
class CheckedClaim:
    """One link of a chain, one implication or one table cell, with its verdict.

    Positions count characters from 1 in the user's source, and the end is exclusive.
    """

    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    verdict: Verdict
    code: str
    message: str
    conditions: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    fix: str | None = None
    """The right side as it should be, in the author's notation."""
    missing_hypothesis: str | None = None
    """One further hypothesis under which the claim holds as written."""
    edit: Edit | None = None
    """The fix as a change to the source, when it is the only one found and is safe to apply."""
    latex: str = ""
    """The whole link `a R b`, with macros expanded, for typesetting."""
    read_as: str = ""
    method: str = ""
    facts: tuple[str, ...] = ()
    path: str | None = None
    cell: int | None = None
    source_line: str = field(default="", repr=False)
    """The text of line `line`, for messages."""


@dataclass(frozen=True)
class Remark:
    """A message about the document that is no verdict, such as a missing include."""

    line: int
    column: int
    message: str
    path: str | None = None
    cell: int | None = None


@dataclass(frozen=True)
class Report:
    claims: tuple[CheckedClaim, ...]
    remarks: tuple[Remark, ...] = ()
    path: str | None = None

    @property
    def counts(self) -> dict[Verdict, int]:
        """How many claims got each verdict, zeros included."""
        seen = Counter(claim.verdict for claim in self.claims)
        return {verdict: seen[verdict] for verdict in Verdict}

    def _repr_html_(self) -> str:
        """How Jupyter shows a report."""
        from derivations.output.page import as_fragment

        return as_fragment(self)
