"""Verified topics as lines of text, or as JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from derivations.lecture import Remark, Status, Verification, VerifiedStep, shown
from derivations.output.printable import printable
from derivations.output.readable import readable, readable_prose
from derivations.terms.latex import latex

_STATUS_WIDTH = max(map(len, Status))
_DETAIL = " " * (_STATUS_WIDTH + 10)


@dataclass(frozen=True)
class VerifiedTopic:
    """Plain data, since SymPy's objects are slow to pass between processes."""

    name: str
    title: str
    counts: Mapping[Status, int]
    details: Sequence[object]
    """What `lines` or `records` gave."""

    @property
    def holds(self) -> bool:
        return not any(status.fails and total for status, total in self.counts.items())


def lines(verifications: Sequence[Verification], *, every_step: bool) -> list[str]:
    chosen = (each for each in verifications if every_step or not each.holds)
    return [line for each in chosen for line in _derivation_lines(each, every_step)]


def records(verifications: Sequence[Verification]) -> list[dict[str, object]]:
    return list(map(_derivation_record, verifications))


def as_text(topics: Sequence[VerifiedTopic]) -> str:
    """A line a topic, with its details under it, and a last line that counts everything."""
    width = max(len(topic.name) for topic in topics)
    text = []
    for topic in topics:
        verdict = "ok" if topic.holds else "FAILED"
        present = {status: total for status, total in topic.counts.items() if total}
        text.append(f"{topic.name:{width}}  {verdict:6}  {topic.title}: {_counted(present)}")
        text += map(str, topic.details)
    return "\n".join(map(printable, [*text, _counted(_total(topics))]))


def failures(verification: Verification) -> str:
    """The title, and each step that fails."""
    return "\n".join(map(printable, _derivation_lines(verification, every_step=False)))


def as_json(topics: Sequence[VerifiedTopic]) -> str:
    listed = [
        {
            "name": topic.name,
            "title": topic.title,
            "counts": topic.counts,
            "derivations": topic.details,
        }
        for topic in topics
    ]
    return json.dumps({"topics": listed, "counts": _total(topics)}, indent=2)


def _total(topics: Sequence[VerifiedTopic]) -> dict[Status, int]:
    return {status: sum(topic.counts[status] for topic in topics) for status in Status}


def _counted(counts: Mapping[Status, int]) -> str:
    return ", ".join(f"{total} {status}" for status, total in counts.items())


def _derivation_lines(verification: Verification, every_step: bool) -> Iterator[str]:
    derivation = verification.derivation
    yield f"  {derivation.title}"
    if every_step:
        for line in (*derivation.definitions, *derivation.hypotheses):
            yield f"       {Status.GIVEN:{_STATUS_WIDTH}}   {_plain(line)}"
    for number, verified in enumerate(verification.steps, start=1):
        if every_step or verified.status.fails:
            yield f"  {number:3}  {verified.status:{_STATUS_WIDTH}}   {_wording(verified)}"
            yield from (_DETAIL + detail for detail in _details(verified))


def _wording(verified: VerifiedStep) -> str:
    step = verified.step
    if isinstance(step, Remark):
        return step.text
    premises = f"   if {', '.join(map(_plain, step.assuming))}" if step.assuming else ""
    return f"{step.reason}:   {_plain(step.statement)}{premises}"


def _plain(line: object) -> str:
    return readable(shown(line))


def _details(verified: VerifiedStep) -> Iterator[str]:
    if (judgement := verified.judgement) is None:
        return
    if judgement.counterexample:
        yield str(judgement.counterexample)
    elif verified.status.fails:
        yield readable_prose(judgement.message)
    if judgement.conditions:
        yield f"provided that {readable(', '.join(map(latex, judgement.conditions)))}"
    if verified.status.fails:
        yield from map(readable_prose, verified.unused)


def _derivation_record(verification: Verification) -> dict[str, object]:
    derivation = verification.derivation
    return {
        "title": derivation.title,
        "definitions": list(map(shown, derivation.definitions)),
        "hypotheses": list(map(shown, derivation.hypotheses)),
        "steps": list(map(_step_record, verification.steps)),
    }


def _step_record(verified: VerifiedStep) -> dict[str, object]:
    step, judgement = verified.step, verified.judgement
    if isinstance(step, Remark) or judgement is None:
        return {"status": verified.status, "text": _wording(verified)}
    return {
        "status": verified.status,
        "statement": shown(step.statement),
        "assuming": list(map(shown, step.assuming)),
        "reason": step.reason,
        "hint": step.hint,
        "label": step.label,
        "using": step.sources,
        "verdict": judgement.verdict,
        "method": judgement.method,
        "message": judgement.message,
        "conditions": list(map(latex, judgement.conditions)),
        "counterexample": judgement.counterexample and asdict(judgement.counterexample),
        "unused": verified.unused,
    }
