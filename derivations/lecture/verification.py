"""Put each step of a derivation to the engine, and record what it said."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from derivations.checking.judge import disproves, judge
from derivations.checking.judgement import Judgement
from derivations.checking.report import Verdict
from derivations.lecture.conversion import READ, declared_facts
from derivations.lecture.derivation import Cited, Derivation, Induction, Remark, Slip, Step
from derivations.lecture.inference import Theorem, draw, from_start
from derivations.limits.budget import LimitExceeded
from derivations.proofs.definedness import conditions
from derivations.proofs.hypotheses import unspoken
from derivations.proofs.prove import prove
from derivations.terms import build
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import Statement
from derivations.terms.walk import free_names, substitute

Context = tuple[Statement, ...]

_TEXTBOOK = "textbook"
"""In the method of any proof that took a result from the prover's table of known facts."""


class Status(StrEnum):
    """The engine's verdict on a step, or the kind of line that is counted apart."""

    PROVED = "proved"
    GIVEN = "given"
    CITED = "cited"
    REMARK = "remark"
    CAUGHT = "caught"
    MISSED = "missed"
    TESTED = "tested"
    UNCHECKED = "unchecked"
    REFUTED = "refuted"

    @property
    def fails(self) -> bool:
        return self in (Status.MISSED, Status.TESTED, Status.UNCHECKED, Status.REFUTED)


@dataclass(frozen=True)
class VerifiedStep:
    step: Step | Remark
    status: Status
    judgement: Judgement | None = None
    unused: tuple[str, ...] = ()
    """Why each thing that the step meant to rest on could not be used."""


@dataclass(frozen=True)
class Verification:
    derivation: Derivation
    steps: tuple[VerifiedStep, ...]

    @property
    def holds(self) -> bool:
        return not any(step.status.fails for step in self.steps)


def count(verifications: Iterable[Verification]) -> dict[Status, int]:
    """How many lines have each status, zeros included. Definitions and hypotheses are given."""
    seen: Counter[Status] = Counter()
    for verification in verifications:
        derivation = verification.derivation
        seen[Status.GIVEN] += len(derivation.definitions) + len(derivation.hypotheses)
        seen.update(step.status for step in verification.steps)
    return {status: seen[status] for status in Status}


def verify(derivation: Derivation) -> Verification:
    """Judge every step. One that fails is never built on, and the rest are still judged."""
    verifier = _Verifier(derivation)
    return Verification(derivation, tuple(map(verifier.verify, derivation.steps)))


def stands_alone(derivation: Derivation, step: Step, statement: Statement) -> bool:
    """Whether the prover shows `statement` under the hypotheses of a step, without its grounds."""
    return _is_provable(Claim(statement, _Verifier(derivation).context(step, ())))


@lru_cache(maxsize=1024)
def _is_provable(claim: Claim) -> bool:
    try:
        return prove(claim) is not None
    except LimitExceeded:
        return False


class _Verifier:
    def __init__(self, derivation: Derivation) -> None:
        self.hypotheses = tuple(map(READ.statement, derivation.hypotheses))
        self.declared = [
            fact for symbol in derivation.declarations for fact in declared_facts(symbol)
        ]
        self.verified: dict[str, Theorem] = {}

    def verify(self, step: Step | Remark) -> VerifiedStep:
        if isinstance(step, Remark):
            return VerifiedStep(step, Status.REMARK)
        statement = READ.statement(step.statement)
        unused = [
            f"{label!r} is not verified" for label in step.sources if label not in self.verified
        ]
        grounds = [] if unused else [draw(ground, self.verified) for ground in step.using]
        context = self.context(step, grounds)

        alone = Claim(statement, context)
        # Sampling the step alone puts no trust in the rules of inference.
        if not (grounds or isinstance(step, Induction)) or disproves(alone):
            judgement = judge(alone)
        elif isinstance(step, Induction):
            judgement = _by_induction(step, context, grounds, unused)
        else:
            judgement = judge(Claim(statement, _extended(context, grounds, unused)))

        status = _status(step, judgement)
        if step.label and status in (Status.PROVED, Status.CITED):
            self.verified[step.label] = Theorem(statement, context + judgement.conditions)
        return VerifiedStep(step, status, judgement, tuple(unused))

    def context(self, step: Step, grounds: Sequence[Theorem]) -> Context:
        """All that the step takes for granted, with what its sizes and ranges leave unspoken."""
        statement = READ.statement(step.statement)
        assumed = (*self.hypotheses, *map(READ.statement, step.assuming))
        lines = (statement, *assumed, *(ground.conclusion for ground in grounds))
        names = frozenset().union(*map(free_names, lines))
        declared = (fact for fact in self.declared if free_names(fact) <= names)
        return tuple(dict.fromkeys((*declared, *assumed, *unspoken(Claim(statement, assumed)))))


def _is_proved(judgement: Judgement) -> bool:
    """Proved outright: with no side condition left, and not by looking the result up."""
    looked_up = _TEXTBOOK in judgement.method
    return judgement.verdict is Verdict.PROVED and not judgement.conditions and not looked_up


def _status(step: Step, judgement: Judgement) -> Status:
    verdict = judgement.verdict
    if isinstance(step, Slip):
        return Status.CAUGHT if verdict is Verdict.REFUTED else Status.MISSED
    cited = isinstance(step, Cited) or _TEXTBOOK in judgement.method
    return Status.CITED if cited and verdict.holds else Status(verdict)


def _without(name: str | None, context: Context) -> Context:
    return tuple(fact for fact in context if name not in free_names(fact))


def _first_unproved(needs: Iterable[Statement], known: Context) -> Statement | None:
    unproved = (n for n in needs if n not in known and not _is_proved(judge(Claim(n, known))))
    return next(unproved, None)


def _extended(context: Context, grounds: Sequence[Theorem], unused: list[str]) -> Context:
    """The context with each ground whose needs the engine proves. The others go to `unused`.

    The engine takes a hypothesis to be defined, so that too must be proved of each ground.
    """
    for ground in grounds:
        presumed = (
            *unspoken(Claim(ground.conclusion)),
            *conditions(Claim(ground.conclusion, context)),
        )
        throughout = _without(ground.bound, context) + ground.throughout
        unmet = _first_unproved(ground.needs, throughout) or _first_unproved(presumed, context)
        if unmet is None:
            context = (*context, ground.conclusion)
        else:
            unused.append(f"an earlier step needs ${latex(unmet)}$, which is not proved here")
    return context


def _by_induction(
    step: Induction, context: Context, grounds: Sequence[Theorem], unused: list[str]
) -> Judgement:
    """The judgement of the passage to n + 1; or, if any part falls short, of the step alone."""
    statement, variable = READ.statement(step.statement), READ.variable(step.on)
    start = build.number(step.start)
    base, following = (
        substitute(statement, {variable.name: value})
        for value in (start, build.add(variable, build.number(1)))
    )
    others, within = _without(variable.name, context), from_start(variable, start)
    supposed = _extended((*others, *within, statement), grounds, unused)
    unmet = (
        _first_unproved(within, context)
        or _first_unproved(unspoken(Claim(following, (statement,))), others + within)
        or _first_unproved([base], others)
        or _first_unproved([following], supposed)
    )
    if unmet is not None:
        unused.append(f"the induction needs ${latex(unmet)}$, which is not proved")
        return judge(Claim(statement, context))
    passage = judge(Claim(following, supposed))
    method = f"induction on {variable.name}, and {passage.method}"
    return replace(passage, method=method, message=f"by {method}")
