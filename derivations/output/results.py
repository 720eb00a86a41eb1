"""What one run of the checker found, and the wording that every format shares."""

from collections.abc import Iterator
from dataclasses import dataclass

from derivations.checking.report import CheckedClaim, Remark, Report, Verdict
from derivations.output.printable import counted
from derivations.output.readable import readable

UNNAMED = "<text>"


@dataclass(frozen=True)
class Results:
    reports: tuple[Report, ...]
    errors: tuple[str, ...] = ()
    """One line for each file that could not be checked."""
    strict: bool = False
    verbose: bool = False

    @property
    def counts(self) -> dict[Verdict, int]:
        return Report(tuple(claim for _, claim in self.claims())).counts

    @property
    def summary(self) -> str:
        """Counts every verdict, so that nothing refuted is not taken for everything checked."""
        counts = self.counts
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        total = f"{counted(sum(counts.values()), 'claim')} in {counted(len(self.reports), 'file')}"
        errors = f"; {counted(len(self.errors), 'error')}" if self.errors else ""
        return f"{total}: {verdicts}{errors}"

    @property
    def exit_code(self) -> int:
        if self.errors:
            return 2
        return int(any(self.fails(claim) for _, claim in self.claims()))

    def claims(self) -> Iterator[tuple[str, CheckedClaim]]:
        """Every claim, with the file that it stands in."""
        for report in self.reports:
            for claim in report.claims:
                yield path_of(claim, report), claim

    def remarks(self) -> Iterator[tuple[str, Remark]]:
        for report in self.reports:
            for remark in report.remarks:
                yield path_of(remark, report), remark

    def fails(self, claim: CheckedClaim) -> bool:
        unsettled = claim.verdict in (Verdict.DOUBTFUL, Verdict.UNCHECKED)
        return claim.verdict is Verdict.REFUTED or (self.strict and unsettled)

    def shows(self, claim: CheckedClaim) -> bool:
        return self.verbose or self.fails(claim) or claim.verdict is Verdict.DOUBTFUL


def path_of(finding: CheckedClaim | Remark, report: Report) -> str:
    return finding.path or report.path or UNNAMED


def position(finding: CheckedClaim | Remark) -> str:
    cell = f"cell {finding.cell}:" if finding.cell else ""
    return f"{cell}{finding.line}:{finding.column}"


def evidence(claim: CheckedClaim) -> list[str]:
    """Why a claim fails, and what would mend it."""
    remedies = []
    if claim.fix:
        remedies.append(claim.fix)
    if claim.missing_hypothesis:
        remedies.append(f"assume {readable(claim.missing_hypothesis)}")
    lines = str(claim.counterexample or ""), remedies and f"fix: {'    or '.join(remedies)}"
    return [line for line in lines if line]


def reasoning(claim: CheckedClaim) -> list[str]:
    """How a claim was read and settled."""
    parts = {
        "read as": claim.read_as,
        "method": claim.method,
        "using": "; ".join(claim.facts),
        "provided": "; ".join(claim.conditions),
    }
    return [f"{name}: {text}" for name, text in parts.items() if text]
