"""From a question about one relation of a document to its verdict."""

import logging
from dataclasses import replace

from derivations.checking.attempts import PLAINEST, Attempt, attempted
from derivations.checking.blame import Failure
from derivations.checking.carried import carries_a_slip
from derivations.checking.entries import claim_of, edit_of, given, judged, mentioned
from derivations.checking.judge import holds, judge
from derivations.checking.judgement import Judgement
from derivations.checking.near_misses import with_one_sign_changed
from derivations.checking.repairs import Repair, repair
from derivations.checking.report import CheckedClaim, Verdict
from derivations.limits.budget import LimitExceeded
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Tone
from derivations.meaning.entries import Fact, Standing
from derivations.meaning.interpret import Fault, Goal, Reading, readings
from derivations.meaning.links import Link
from derivations.meaning.names import mentions, name_of
from derivations.meaning.roles import Answer, Question, Role, defined_name, states_the_slope
from derivations.meaning.session import Setting
from derivations.notation.syntax import Syntax
from derivations.terms.latex import latex
from derivations.terms.nodes import Relation, Sign
from derivations.terms.walk import free_names

_log = logging.getLogger(__name__)


def examine(question: Question) -> tuple[CheckedClaim, Answer]:
    """Never raises: one relation that we cannot handle must not cost the rest of the document."""
    try:
        return _examine(question)
    except (RecursionError, LimitExceeded) as excess:
        code, message = "too-large", "it is nested too deeply"
        message = str(excess) if isinstance(excess, LimitExceeded) else message
    except Exception as error:
        _log.debug("reading a relation failed", exc_info=True)
        code, message = "internal-error", f"reading it raised {type(error).__name__}: our bug"
    return claim_of(question.link, Verdict.UNCHECKED, code, message), Answer()


def _examine(question: Question) -> tuple[CheckedClaim, Answer]:
    link = question.link
    if fault := link.fault:
        line, column = link.span.source.position(
            fault[1].starts[min(fault[0].offset, len(fault[1].text) - 1)]
        )
        message = f"{fault[0]} (line {line}, column {column})"
        return claim_of(link, Verdict.UNCHECKED, "unreadable", message), Answer()
    if question.role is Role.UNSUPPORTED:
        message = f"the relation {link.sign} is not checked"
        return claim_of(link, Verdict.UNCHECKED, "unsupported", message), Answer()
    if question.role is Role.GIVEN:
        return given(question), Answer()
    result, answer = _tried(question)
    if (sought := answer.setting.optimum) and states_the_slope(link, sought):
        alone, _ = _tried(_by_itself(question, "it holds at the optimum, which may be meant"))
        return alone, answer
    if answer.holds and link.connective == r"\iff" and (converse := _converse(question)):
        back, back_answer = _tried(converse)
        if not back_answer.holds:
            verdict = Verdict.UNCHECKED if back.verdict is Verdict.GIVEN else back.verdict
            message = f"only ⟹ holds; for ⟸, {back.message}"
            return replace(back, verdict=verdict, message=message, fix=None, edit=None), answer
        result = back if back.verdict is Verdict.TESTED else result
    return result, answer


def _converse(question: Question) -> Question | None:
    premises = question.home.premises
    if len(premises) != 1 or not isinstance(tree := premises[0].content, Syntax):
        return None
    # In "A ⟺ a ≤ x ≤ b" it takes the whole chain to give A back.
    chain = [question.link]
    while question.link.sign != "=" and (later := chain[-1].later):
        chain.append(later)
    home = Setting(
        tuple(Fact(link.tree, assumed=False) for link in chain),
        unbound=question.home.unbound,
        without=premises[0].thread,
    )
    return replace(question, goal=Goal(tree), home=home, others=(replace(home, weak=True),))


def _tried(question: Question) -> tuple[CheckedClaim, Answer]:
    """It holds if any reading does. It fails only if every reading does, in its own setting."""
    attempt = attempted(question)
    if attempt.success:
        return _holding(question, *attempt.success)
    result, answer = _not_holding(question, attempt)
    if result.verdict in (Verdict.UNCHECKED, Verdict.GIVEN):
        suspects = [x for x in attempt.failed if Failure(question, x).looks_like_an_identity]
        if fix := with_one_sign_changed(question, suspects):
            message = "it fails on every reading, and one edit makes it hold"
            return replace(
                claim_of(question.link, Verdict.DOUBTFUL, "unread", message), fix=fix
            ), answer
    return result, answer


def _not_holding(question: Question, attempt: Attempt) -> tuple[CheckedClaim, Answer]:
    first = attempt.first
    is_a_step = question.role is Role.STEP and question.home.premises
    if isinstance(first, Fault):
        result = _faulty(question, first)
    elif is_a_step and first.premised and not first.free and _has_fresh_values(question):
        # The line before has no bearing on mere numbers.
        return _tried(_by_itself(question, question.doubt))
    elif attempt.undecided is None:
        result = _failing(question, Failure(question, first))
    else:
        result = _suspected(question, first, attempt.undecided), Answer()
    if is_a_step and result[0].verdict is Verdict.UNCHECKED and not defined_name(question.link):
        second = _tried(_by_itself(question, "it may rest on the line before"))
        return second if second[0].verdict is Verdict.DOUBTFUL else result
    return result


def _has_fresh_values(question: Question) -> bool:
    """An older `y = 0` may have named a line, and y be an unknown again."""
    bindings = filter(None, map(question.scope.binding, mentions(question.goal.tree)))
    return all(binding.paragraph == question.scope.paragraph for binding in bindings)


def _by_itself(question: Question, doubt: str) -> Question:
    role = Role.NAMING if defined_name(question.link) else Role.IDENTITY
    return replace(question, role=role, home=Setting(), others=(), doubt=doubt)


def _suspected(question: Question, reading: Reading, judgement: Judgement) -> CheckedClaim:
    """What cannot be evaluated may still be one edit from what holds."""
    if judgement.code in ("unsampled", "undefined"):
        bare = replace(question, home=replace(question.home, bare=True), doubt=judgement.message)
        first = next(readings(bare.scope, bare.home, bare.goal))
        if isinstance(first, Reading) and not (
            (plain := holds(first.claim)) and plain.verdict.holds
        ):
            failure = Failure(bare, first)
            if failure.is_worth_mending and failure.repair:
                return _doubted(question.link, judgement.code, judgement.message, failure.repair)
    return _undecided(question, judgement.code, judgement.message, reading)


def _doubted(link: Link, code: str, message: str, repair: Repair) -> CheckedClaim:
    claim = claim_of(link, Verdict.DOUBTFUL, code, f"{message}, and one edit makes it hold")
    return replace(claim, fix=repair.fix)


def _holding(
    question: Question, reading: Reading, judgement: Judgement
) -> tuple[CheckedClaim, Answer]:
    statement, setting = reading.claim.statement, reading.setting
    is_assumed = statement in reading.claim.context and _repeats_a_line(question, setting)
    if is_assumed or _recalls_a_definition(question):
        message = "it repeats an earlier line"
        return claim_of(question.link, Verdict.GIVEN, "restated", message), Answer()
    claim = replace(
        judged(question.link, judgement.verdict, judgement, reading),
        method=judgement.method,
        facts=(*reading.definitions, *map(latex, judgement.facts)),
        conditions=tuple(map(latex, judgement.conditions)),
    )
    if reading.expansion:
        claim = replace(
            claim, code="expansion", message=f"{reading.expansion.words}, {claim.message}"
        )
    rounded = None
    if isinstance(statement, Relation) and judgement.code == "rounded":
        rounded = None if free_names(statement.left) else statement.left
    return claim, Answer(
        holds=True,
        setting=setting,
        rounded_from=rounded,
        equation=_equation(reading),
    )


def _equation(reading: Reading) -> Relation | None:
    statement = reading.claim.statement
    if isinstance(statement, Relation) and statement.sign is Sign.EQUAL and not reading.premised:
        return statement
    return None


def _repeats_a_line(question: Question, setting: Setting) -> bool:
    tree = question.goal.tree
    lines = (*setting.premises, *(f for name in mentions(tree) for f in question.scope.facts(name)))
    repeats = any(line.content == tree and not line.checked for line in lines)
    return repeats and not question.link.connective


def _recalls_a_definition(question: Question) -> bool:
    """Word for word, in a later section. Had it differed, it would have been a new one."""
    link, head = question.link, defined_name(question.link)
    old = question.scope.binding(head[0]) if head and link.mood is Mood.PLAIN else None
    return old is not None and old.standing is Standing.WEAK and old.body == link.sides[1]


def _faulty(question: Question, fault: Fault) -> tuple[CheckedClaim, Answer]:
    link = question.link
    claimed = question.role in (Role.IDENTITY, Role.STEP, Role.OPTIMUM, Role.CELL)
    claimed = claimed or (
        question.role is Role.NAMING and link.mood in (Mood.INFERRED, Mood.REWRITTEN)
    )
    excused = question.tones & {Tone.UNSOUND, Tone.LOOSE} or question.doubt
    if fault.certain and claimed and not excused:
        return claim_of(link, Verdict.REFUTED, "shape", fault.message), Answer(refuted=True)
    if fault.code == "shape" and link.earlier and link.earlier.held and not excused:
        mended = repair(question, question.home)
        if mended and not any(map(name_of, link.sides)):
            return _doubted(link, fault.code, fault.message, mended), Answer()
    advice = "; declaring the shapes would help" if fault.code == "shape" else ""
    answer = Answer(is_illegible=not question.home.premises)
    return _undecided(question, fault.code, fault.message + advice), answer


def _undecided(
    question: Question, code: str, message: str, reading: Reading | None = None
) -> CheckedClaim:
    plain = question.link.mood is Mood.PLAIN or question.link.mood.is_given
    if question.role is Role.MENTION or (question.role is Role.NAMING and plain):
        return given(question)
    claim = claim_of(question.link, Verdict.UNCHECKED, code, message)
    return replace(claim, read_as=reading.latex) if reading else claim


def _failing(question: Question, failure: Failure) -> tuple[CheckedClaim, Answer]:
    link, reading = question.link, failure.reading
    refuted = failure.is_refuted()
    if refuted and carries_a_slip(question.scope, reading.claim):
        message = "it fails, but follows from a line that was refuted"
        return claim_of(link, Verdict.UNCHECKED, "carried", message), Answer(refuted=True)
    if refuted or (failure.is_worth_mending and failure.repair is not None):
        judgement = judge(reading.claim)
        if judgement.verdict is not Verdict.REFUTED:
            return _undecided(question, judgement.code, judgement.message, reading), Answer()
        claim = judged(link, Verdict.REFUTED if refuted else Verdict.DOUBTFUL, judgement, reading)
        if reading.premised:
            claim = replace(claim, code="step", message="it does not follow from the line before")
        elif question.role is Role.OPTIMUM:
            claim = replace(claim, code="optimum", message="it does not hold at the optimum")
        elif reading.expansion:
            claim = replace(claim, code="expansion", message=f"it fails {reading.expansion.words}")
        if not refuted:
            claim = replace(claim, message=f"{claim.message}, but {_why_unsure(failure)}")
        hypothesis = failure.missing_hypothesis if refuted else None
        return replace(
            claim,
            counterexample=judgement.counterexample,
            fix=failure.repair.fix if failure.repair else None,
            edit=edit_of(link, failure.repair),
            missing_hypothesis=latex(hypothesis) if hypothesis else None,
        ), Answer(refuted=refuted, equation=_equation(reading) if refuted else None)
    is_cluttered = reading.claim.context or reading.definitions
    if link.earlier and is_cluttered and failure.is_worth_mending:
        # Hypotheses that have no bearing on a link can hide the edit that mends it.
        mended = repair(question, PLAINEST)
        if mended is not None:
            message = f"it fails as read, but {_why_unsure(failure)}"
            return _doubted(link, "unread", message, mended), Answer()
    closed = (
        not reading.free and question.role is not Role.MENTION and question.role is not Role.NAMING
    )
    if Tone.UNSOUND in question.tones and link.earlier is None:
        return mentioned(link), Answer()
    if failure.is_asserted or closed or (link.sign == r"\approx" and not defined_name(link)):
        message = f"it fails as read, but {_why_unsure(failure)}"
        return _undecided(question, "unread", message, reading), Answer()
    return given(question), Answer()


def _why_unsure(failure: Failure) -> str:
    if failure.doubt:
        return failure.doubt
    odd = sorted((failure.left ^ failure.right) & failure.undeclared) or sorted(failure.undeclared)
    if odd:
        them = "it" if len(odd) == 1 else "them"
        return f"more may be known of {', '.join(odd[:3])}: declare or define {them}"
    return "it may be a condition and not a claim"
