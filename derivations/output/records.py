"""Results for other programs: JSON, SARIF 2.1.0, and GitHub's workflow commands."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from derivations.checking.report import CheckedClaim, Remark, Verdict
from derivations.output.printable import printable
from derivations.output.results import Results, evidence, path_of, position, reasoning

_NOTE_RULE = "note"


@dataclass(frozen=True)
class _Annotation:
    """A claim or a remark, as code review shows it. The level is one of SARIF's."""

    path: str
    finding: CheckedClaim | Remark
    level: str
    rule: str
    lines: list[str]

    @property
    def text(self) -> str:
        cell = f"{position(self.finding)}: " if self.finding.cell else ""
        return cell + "\n".join(map(printable, self.lines))

    @property
    def region(self) -> dict[str, int]:
        """A place in a notebook's cell is no place in its file, so that goes in the text."""
        finding = self.finding
        if finding.cell:
            return {"startLine": 1}
        start = {"startLine": finding.line, "startColumn": finding.column}
        if isinstance(finding, Remark):
            return start
        return start | {"endLine": finding.end_line, "endColumn": finding.end_column}


def as_json(results: Results) -> str:
    files = [
        {
            "path": report.path,
            "counts": report.counts,
            "claims": [_record(claim, path_of(claim, report)) for claim in report.claims],
            "remarks": [_record(remark, path_of(remark, report)) for remark in report.remarks],
        }
        for report in results.reports
    ]
    record = {"files": files, "errors": results.errors, "counts": results.counts}
    return json.dumps(record, indent=2)


def _record(finding: CheckedClaim | Remark, path: str) -> dict[str, object]:
    record = asdict(finding) | {"path": path}
    record.pop("source_line", None)
    if isinstance(finding, CheckedClaim) and (point := finding.counterexample):
        record["counterexample"] = asdict(point) | {"values": dict(point.values)}
    return record


def as_sarif(results: Results, version: str) -> str:
    annotations = list(_annotations(results))
    rules = [{"id": rule} for rule in sorted({annotation.rule for annotation in annotations})]
    failures = [{"level": "error", "message": {"text": error}} for error in results.errors]
    run = {
        "tool": {"driver": {"name": "derivations", "version": version, "rules": rules}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(annotation) for annotation in annotations],
        "properties": {"counts": results.counts},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(annotation: _Annotation) -> dict[str, object]:
    path = Path(annotation.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    location = {"artifactLocation": {"uri": uri}, "region": annotation.region}
    return {
        "ruleId": annotation.rule,
        "level": annotation.level,
        "message": {"text": annotation.text},
        "locations": [{"physicalLocation": location}],
    }


def as_github(results: Results) -> str:
    errors = (f"::error::{_escaped(printable(error))}" for error in results.errors)
    return "\n".join([*errors, *map(_workflow_command, _annotations(results)), results.summary])


def _workflow_command(annotation: _Annotation) -> str:
    region = annotation.region
    properties = {
        "file": annotation.path,
        "line": region["startLine"],
        "endLine": region.get("endLine"),
        "title": f"derivations {annotation.rule}",
    }
    if region.get("endLine") == region["startLine"]:  # GitHub takes columns only within a line.
        properties |= {"col": region["startColumn"], "endColumn": region["endColumn"]}
    listed = ",".join(
        f"{name}={_escaped(printable(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value is not None
    )
    level = "notice" if annotation.level == "note" else annotation.level
    return f"::{level} {listed}::{_escaped(annotation.text)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _annotations(results: Results) -> Iterator[_Annotation]:
    for path, remark in results.remarks():
        yield _Annotation(path, remark, "note", _NOTE_RULE, [remark.message])
    for path, claim in results.claims():
        if results.shows(claim):
            mild = "warning" if claim.verdict is Verdict.DOUBTFUL else "note"
            level = "error" if results.fails(claim) else mild
            lines = [f"{claim.verdict}: {claim.message}", *evidence(claim)]
            lines += reasoning(claim) if results.verbose else []
            yield _Annotation(path, claim, level, f"{claim.verdict}/{claim.code}", lines)
