"""From a question about one relation of a document to its verdict."""

import logging
from dataclasses import replace
from itertools import islice

from derivations.checking.blame import Failure
from derivations.checking.judge import holds, judge
from derivations.checking.judgement import Judgement
from derivations.checking.repairs import Repair, repair
from derivations.checking.report import CheckedClaim, Edit, Verdict
from derivations.limits.budget import LimitExceeded
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Tone
from derivations.meaning.interpret import Fault, Goal, Reading, readings
from derivations.meaning.links import Link
from derivations.meaning.names import mentions, name_of
from derivations.meaning.roles import Answer, Question, Role, defined_name
from derivations.meaning.scope import Fact
from derivations.meaning.session import Setting
from derivations.notation.syntax import Syntax
from derivations.terms.latex import latex
from derivations.terms.nodes import Apply, Number, Relation, Sign, Symbol
from derivations.terms.walk import free_names, subtrees

_log = logging.getLogger(__name__)
_READINGS_ELSEWHERE = 3
_PLAINEST = Setting(definitions=False, bare=True)
_GIVEN = {
    Mood.WITHHELD: ("mentioned", "it is asked, denied or set as a goal, and is not assumed"),
    Mood.POSED: ("condition", "a condition, or an equation to solve"),
    Mood.DEFINING: ("definition", "a defining condition"),
}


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
    return _claim(question.link, Verdict.UNCHECKED, code, message), Answer()


def _examine(question: Question) -> tuple[CheckedClaim, Answer]:
    link = question.link
    if fault := link.fault:
        line, column = link.span.source.position(
            fault[1].starts[min(fault[0].offset, len(fault[1].text) - 1)]
        )
        message = f"{fault[0]} (line {line}, column {column})"
        return _claim(link, Verdict.UNCHECKED, "unreadable", message), Answer()
    if question.role is Role.UNSUPPORTED:
        message = f"the relation {link.sign} is not checked"
        return _claim(link, Verdict.UNCHECKED, "unsupported", message), Answer()
    if question.role is Role.GIVEN:
        return _given(question), Answer()
    result, answer = _tried(question)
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
    home = Setting(
        (Fact(question.goal.tree, assumed=False),),
        unbound=question.home.unbound,
        without=premises[0].thread,
    )
    return replace(question, goal=Goal(tree), home=home, others=(replace(home, weak=True),))


def _tried(question: Question) -> tuple[CheckedClaim, Answer]:
    """It holds if any reading does. It fails only if every reading does, in its own setting."""
    at_home: list[Reading | Fault] = []
    undecided: Judgement | None = None
    tested: tuple[Setting, Reading, Judgement] | None = None
    # What holds by itself is cheaper to see, and needs no earlier line.
    plainest = (_PLAINEST, Setting())
    alone = [setting for setting in plainest if setting in question.others]
    for setting in dict.fromkeys((*alone, question.home, *question.others)):
        is_home = setting == question.home
        options = readings(question.scope, setting, question.goal)
        for reading in options if is_home else islice(options, _READINGS_ELSEWHERE):
            at_home += [reading] * is_home
            if isinstance(reading, Fault) or not (is_home or _may_help(reading, setting)):
                continue
            judgement = _trusted(holds(reading.claim), reading)
            if judgement and judgement.verdict is Verdict.TESTED and setting in alone:
                # The hypotheses and lines of its own setting may still prove it.
                tested = tested or (setting, reading, judgement)
                break
            if judgement and judgement.verdict.holds:
                return _holding(question, setting, reading, judgement)
            undecided = undecided or (judgement if is_home else None)
        if tested and is_home:
            return _holding(question, *tested)
    if tested:
        return _holding(question, *tested)
    first = at_home[0]
    is_a_step = question.role is Role.STEP and question.home.premises
    if isinstance(first, Fault):
        result = _faulty(question, first)
    elif is_a_step and first.premised and not first.free and _has_fresh_values(question):
        # The line before has no bearing on mere numbers.
        return _tried(_by_itself(question, question.doubt))
    elif undecided is None:
        result = _failing(question, Failure(question, first))
    else:
        result = _suspected(question, first, undecided), Answer()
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


def _trusted(judgement: Judgement | None, reading: Reading) -> Judgement | None:
    """Samples of an unknown function say too little about an inequality."""
    statement = reading.claim.statement
    is_inequality = isinstance(statement, Relation) and statement.sign is not Sign.EQUAL
    is_unknown = any(isinstance(part, Apply) for part in subtrees(statement))
    if judgement and judgement.verdict is Verdict.TESTED and is_inequality and is_unknown:
        message = "it has an undefined function, and no proof was found"
        return Judgement(Verdict.UNCHECKED, "few-samples", message)
    return judgement


def _may_help(reading: Reading, setting: Setting) -> bool:
    """Earlier lines about other symbols cannot make it true. Nor may an old `λ = 0`, under which
    a formula in λ says nothing."""
    shared = reading.sides[0] & reading.sides[1]
    for fact in reading.claim.context if setting.weak or setting.premises else ():
        match fact:
            case Relation(Sign.EQUAL, Symbol(name), Number()) if name in shared:
                return False
    return not setting.premises or bool(reading.premised & reading.free)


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
    claim = _claim(link, Verdict.DOUBTFUL, code, f"{message}, and one edit makes it hold")
    return replace(claim, fix=repair.fix)


def _holding(
    question: Question, setting: Setting, reading: Reading, judgement: Judgement
) -> tuple[CheckedClaim, Answer]:
    statement = reading.claim.statement
    if statement in reading.claim.context and _repeats_a_line(question, setting):
        message = "it repeats an earlier line"
        return _claim(question.link, Verdict.GIVEN, "restated", message), Answer()
    claim = replace(
        _judged(question.link, judgement.verdict, judgement, reading),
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
    return claim, Answer(holds=True, setting=setting, rounded_from=rounded)


def _repeats_a_line(question: Question, setting: Setting) -> bool:
    tree = question.goal.tree
    lines = (*setting.premises, *(f for name in mentions(tree) for f in question.scope.facts(name)))
    repeats = any(line.content == tree and not line.checked for line in lines)
    return repeats and not question.link.connective


def _faulty(question: Question, fault: Fault) -> tuple[CheckedClaim, Answer]:
    link = question.link
    claimed = question.role in (Role.IDENTITY, Role.STEP, Role.OPTIMUM, Role.CELL)
    claimed = claimed or (
        question.role is Role.NAMING and link.mood in (Mood.INFERRED, Mood.REWRITTEN)
    )
    excused = question.tones & {Tone.UNSOUND, Tone.LOOSE} or question.doubt
    if fault.certain and claimed and not excused:
        return _claim(link, Verdict.REFUTED, "shape", fault.message), Answer(refuted=True)
    if fault.code == "shape" and link.earlier and link.earlier.held and not excused:
        mended = repair(question, question.home)
        if mended and not any(map(name_of, link.sides)):
            return _doubted(link, fault.code, fault.message, mended), Answer()
    advice = "; declaring the shapes would help" if fault.code == "shape" else ""
    return _undecided(question, fault.code, fault.message + advice), Answer()


def _undecided(
    question: Question, code: str, message: str, reading: Reading | None = None
) -> CheckedClaim:
    plain = question.link.mood is Mood.PLAIN or question.link.mood.is_given
    if question.role is Role.MENTION or (question.role is Role.NAMING and plain):
        return _given(question)
    claim = _claim(question.link, Verdict.UNCHECKED, code, message)
    return replace(claim, read_as=reading.latex) if reading else claim


def _failing(question: Question, failure: Failure) -> tuple[CheckedClaim, Answer]:
    link, reading = question.link, failure.reading
    refuted = failure.is_refuted()
    if refuted or (failure.is_worth_mending and failure.repair is not None):
        judgement = judge(reading.claim)
        if judgement.verdict is not Verdict.REFUTED:
            return _undecided(question, judgement.code, judgement.message, reading), Answer()
        claim = _judged(link, Verdict.REFUTED if refuted else Verdict.DOUBTFUL, judgement, reading)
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
            edit=_edit(link, failure.repair),
            missing_hypothesis=latex(hypothesis) if hypothesis else None,
        ), Answer(refuted=refuted)
    is_cluttered = reading.claim.context or reading.definitions
    if link.earlier and is_cluttered and failure.is_worth_mending:
        # Hypotheses that have no bearing on a link can hide the edit that mends it.
        mended = repair(question, _PLAINEST)
        if mended is not None:
            message = f"it fails as read, but {_why_unsure(failure)}"
            return _doubted(link, "unread", message, mended), Answer()
    closed = (
        not reading.free and question.role is not Role.MENTION and question.role is not Role.NAMING
    )
    if Tone.UNSOUND in question.tones and link.earlier is None:
        return _claim(link, Verdict.GIVEN, *_GIVEN[Mood.WITHHELD]), Answer()
    if failure.is_asserted or closed or (link.sign == r"\approx" and not defined_name(link)):
        message = f"it fails as read, but {_why_unsure(failure)}"
        return _undecided(question, "unread", message, reading), Answer()
    return _given(question), Answer()


def _why_unsure(failure: Failure) -> str:
    if failure.doubt:
        return failure.doubt
    odd = sorted((failure.left ^ failure.right) & failure.undeclared) or sorted(failure.undeclared)
    if odd:
        them = "it" if len(odd) == 1 else "them"
        return f"more may be known of {', '.join(odd[:3])}: declare or define {them}"
    return "it may be a condition and not a claim"


def _edit(link: Link, repair: Repair | None) -> Edit | None:
    """Only text that stands in the source as it was read is edited: never a macro's body."""
    if repair is None or repair.change is None:
        return None
    formula, side, change = link.right.text, link.right.side, repair.change
    low, high = max(side.start, change.start - 1), min(side.end, change.end + 1)
    span = formula.span(low, high)
    if span.text != formula.text[low:high]:
        return None
    start = span.start + change.start - low
    return Edit(
        start,
        start + change.end - change.start,
        formula.text[change.start : change.end],
        change.text,
    )


def _given(question: Question) -> CheckedClaim:
    link = question.link
    if question.unassumed:
        code, message = "unassumed", "it does not follow from the question, and is not assumed"
    elif link.mood is Mood.WITHHELD:
        code, message = _GIVEN[link.mood]
    elif defined_name(link) or link.sign in (":=", r"\equiv"):
        code, message = "definition", "it defines or sets a name"
    elif link.mood in (Mood.SUPPOSED, Mood.LOCAL) or link.sign in (r"\in", r"\sim"):
        code, message = "hypothesis", "a hypothesis or a declaration"
    else:
        code, message = _GIVEN.get(
            link.mood, ("condition", "not an identity; taken as a condition")
        )
    return _claim(link, Verdict.GIVEN, code, message)


def _judged(link: Link, verdict: Verdict, judgement: Judgement, reading: Reading) -> CheckedClaim:
    claim = _claim(link, verdict, judgement.code, judgement.message)
    return replace(claim, read_as=reading.latex)


def _claim(link: Link, verdict: Verdict, code: str, message: str) -> CheckedClaim:
    source = link.span.source
    line, column = source.position(link.span.start)
    return CheckedClaim(
        line,
        column,
        *source.position(link.span.end),
        link.latex,
        verdict,
        code,
        message,
        latex=link.latex,
        path=str(source.path) if source.path else None,
        cell=source.cell,
        source_line=source.line(line),
    )
