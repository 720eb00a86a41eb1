"""The engine's answer to one claim, before anything is known of the sentence that made it."""

from dataclasses import dataclass

from derivations.checking.report import Counterexample, Verdict
from derivations.terms.nodes import Statement


@dataclass(frozen=True)
class Judgement:
    """`verdict` is proved, tested, refuted or unchecked."""

    verdict: Verdict
    code: str
    message: str
    method: str = ""
    facts: tuple[Statement, ...] = ()
    conditions: tuple[Statement, ...] = ()
    counterexample: Counterexample | None = None
