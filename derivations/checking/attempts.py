"""Put the readings of a relation to the judge, setting by setting, until one holds."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from derivations.checking.judge import holds
from derivations.checking.judgement import Judgement
from derivations.checking.report import Verdict
from derivations.meaning.interpret import Fault, Reading, readings_by_setting
from derivations.meaning.roles import Question
from derivations.meaning.session import Setting
from derivations.terms.claim import Claim
from derivations.terms.nodes import INFINITY, Add, Apply, Number, Relation, Sign, Symbol
from derivations.terms.walk import children, free_names, subtrees

PLAINEST = Setting(definitions=False, bare=True)
_READINGS_ELSEWHERE = 3
_MANY_FAILURES = 4
"""After so many, only the likeliest reading of each further setting is tried."""


@dataclass
class Attempt:
    success: tuple[Reading, Judgement] | None = None
    first: Reading | Fault = field(default_factory=lambda: Fault("unsupported", "it was not read"))
    """The likeliest reading in the relation's own setting."""
    undecided: Judgement | None = None
    """Why a reading in that setting neither holds nor fails."""
    failed: list[Reading] = field(default_factory=list)


def attempted(question: Question) -> Attempt:
    attempt = Attempt()
    # What holds by itself is cheaper to see, and needs no earlier line.
    alone = [setting for setting in (PLAINEST, Setting()) if setting in question.others]
    settings = dict.fromkeys((*alone, question.home, *question.others))
    for setting, options in readings_by_setting(
        question.scope, settings, question.home, question.goal
    ):
        is_home = setting == question.home
        is_long = len({reading.claim for reading in attempt.failed}) > _MANY_FAILURES
        most = None if is_home else 1 if is_long else _READINGS_ELSEWHERE
        for at, reading in enumerate(islice(options, most)):
            attempt.first = reading if is_home and at == 0 else attempt.first
            if isinstance(reading, Fault) or not (is_home or _may_help(reading)):
                continue
            is_hopeless = _has_a_lone_summand(reading.claim)
            if is_hopeless or (judgement := _trusted(holds(reading.claim), reading)) is None:
                attempt.failed.append(reading)
            elif judgement.verdict is Verdict.TESTED and setting in alone:
                # The hypotheses and lines of its own setting may still prove it.
                attempt.success = attempt.success or (reading, judgement)
                break
            elif judgement.verdict.holds:
                return Attempt((reading, judgement))
            elif is_home:
                attempt.undecided = attempt.undecided or judgement
        if attempt.success and is_home:
            break
    return attempt


def _has_a_lone_summand(claim: Claim) -> bool:
    """A symbol or function that stands once, as a summand, can be given a value that fails."""
    if not isinstance(relation := claim.statement, Relation) or relation.sign is Sign.UNEQUAL:
        return False
    sides = relation.left, relation.right
    summands = [x for side in sides for x in (side.terms if isinstance(side, Add) else (side,))]
    counts = Counter(name for part in (*summands, *claim.context) for name in free_names(part))
    is_infinite = any(INFINITY in subtrees(side) for side in sides)
    return not is_infinite and any(
        counts[x.name] == 1 and not any(x.name in free_names(inner) for inner in children(x))
        for x in summands
        if isinstance(x, Symbol | Apply)
    )


def _trusted(judgement: Judgement | None, reading: Reading) -> Judgement | None:
    """Samples of an unknown function say too little about an inequality, or under an equation."""
    statement = reading.claim.statement
    is_inequality = isinstance(statement, Relation) and statement.sign is not Sign.EQUAL
    is_unknown = any(isinstance(part, Apply) for part in subtrees(statement))
    is_thin = is_inequality or reading.premised
    if judgement and judgement.verdict is Verdict.TESTED and is_thin and is_unknown:
        message = "it has an undefined function, and no proof was found"
        return Judgement(Verdict.UNCHECKED, "few-samples", message)
    return judgement


def _may_help(reading: Reading) -> bool:
    """Earlier lines about other symbols cannot make it true. Nor may an old `λ = 0`, under which
    a formula in λ says nothing."""
    shared, setting = reading.sides[0] & reading.sides[1], reading.setting
    for fact in reading.claim.context if setting.weak or setting.premises else ():
        match fact:
            case Relation(Sign.EQUAL, Symbol(name), Number()) if name in shared:
                return False
    return not setting.premises or bool(reading.premised & reading.free)
