"""The answers of the lesson endpoints. Each runs in a worker, and keeps nothing of a learner."""

import gc
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from derivations.checking.report import Counterexample
from derivations.documents.model import InputError
from derivations.output.writing.formulas import upright
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.tutor import planted, why
from derivations.tutor.curriculum import LESSONS
from derivations.tutor.diagnosis import Diagnosis, behind_clash
from derivations.tutor.hints import hints
from derivations.tutor.lesson import Lesson, Line, Link, relations
from derivations.tutor.places import boxed
from derivations.tutor.practice import practice
from derivations.tutor.reading import NotRead, ShapesClash, other_readings, read_lines
from derivations.tutor.steps import Feedback, Outcome, ambiguity, grounds, judge_line, judged
from derivations.web.shown import Json, chain, counterexample, formula, prose, sentence


@dataclass(frozen=True)
class Work:
    """What the browser keeps: the lesson, the seed of its fresh numbers if any, and the lines."""

    name: str
    seed: int | None = None
    texts: tuple[str, ...] = ()

    @property
    def lesson(self) -> Lesson:
        return _lesson(self.name, self.seed)

    @property
    def lines(self) -> list[Line]:
        try:
            return read_lines(self.lesson, self.texts)
        except NotRead as fault:
            raise InputError(f"lines: {fault}") from None

    def reading(self, text: str) -> Line:
        return read_lines(self.lesson, [*self.texts, text])[-1]


@lru_cache(maxsize=256)
def _lesson(name: str, seed: int | None) -> Lesson:
    return LESSONS[name] if seed is None else practice(name, LESSONS[name].title, seed)


def links_of(lines: Sequence[Line]) -> list[Link]:
    return [link for line in lines for link in line]


def warm_up() -> None:
    """Load the provers before a learner waits for them."""
    for name in ("ridge", "balls", "soft-threshold"):
        step(Work(name), latex(LESSONS[name].route[0].statement))
    step(Work("ridge"), "w = Z^T y")
    gc.freeze()  # Or each full collection walks all that SymPy has loaded, in a learner's time.


def describe(work: Work) -> Json:
    lesson = work.lesson
    symbols = [symbol for symbol in lesson.in_use if symbol.name not in lesson.values]
    asked = replace(lesson.goal, right=n.Symbol(r"\,?", lesson.goal.left.shape))
    return {
        "title": lesson.title,
        "task": prose(lesson.task),
        "symbols": [formula(declaration(s)) for s in symbols if not s.shape.is_scalar],
        "definitions": [formula(it.equation) for it in lesson.definitions.values()],
        "lemmas": [formula(lemma.statement) for lemma in lesson.lemmas],
        "givens": [formula(given) for given in (*lesson.givens, *lesson.numbers)],
        "goal": formula(asked if lesson.values else lesson.goal),
        "names": [*(symbol.name for symbol in lesson.in_use), *lesson.definitions],
        "steps": len(lesson.route),
    }


def declaration(symbol: n.Symbol) -> str:
    rows, columns = symbol.shape
    size = rows if symbol.shape.is_vector else rf"{rows} \times {columns}"
    power = "" if symbol.shape.is_scalar else f"^{{{size}}}"
    return rf"{upright(symbol.name)} \in \mathbb{{R}}{power}"


def preview(work: Work, text: str) -> Json:
    try:
        return {"line": chain(work.reading(text)), "message": None}
    except NotRead as fault:
        return {"line": None, "message": prose(str(fault))}


def step(work: Work, text: str) -> Json:
    earlier = work.lines
    try:
        line = work.reading(text)
    except ShapesClash as clash:
        return _answer(Feedback(Outcome.WRONG, str(clash)), None) | _clash(clash)
    except NotRead as fault:
        return _answer(Feedback(Outcome.UNREADABLE, str(fault)), None)
    feedback = judge_line(work.lesson, line, links_of(earlier))
    if feedback.outcome is Outcome.WRONG:
        feedback = ambiguity(work.lesson, other_readings(work.lesson, text, earlier)) or feedback
    return _answer(feedback, line)


def _answer(feedback: Feedback, line: Line | None) -> Json:
    return {
        "outcome": feedback.outcome,
        "accepted": feedback.outcome.is_accepted,
        "proved": feedback.proved,
        "line": line and chain(line),
        "message": prose(feedback.message),
        **_fault(feedback.link, feedback.diagnosis, feedback.counterexample),
    }


def _fault(link: Link | None, diagnosis: Diagnosis | None, example: Counterexample | None) -> Json:
    place = misconception = None
    if isinstance(link, n.Relation) and diagnosis:
        place = {"formula": formula(boxed(link, diagnosis.paths)), "remark": diagnosis.remark}
        if diagnosis.name:
            misconception = _named(diagnosis.name, diagnosis.advice)
    return {
        "place": place,
        "counterexample": counterexample(example),
        "misconception": misconception,
    }


def _clash(clash: ShapesClash) -> Json:
    sized = (rf"\underbrace{{{upright(latex(part))}}}_{{{_size(part)}}}" for part in clash.operands)
    place = {"formula": formula(r" \quad ".join(sized)), "remark": "These are their shapes."}
    known = behind_clash(clash.operands)
    return {
        "place": place if clash.operands else None,
        "misconception": known and _named(known.title, known.feedback),
    }


def _size(term: n.Term) -> str:
    return r" \times ".join(re.sub(r"\?\d*", "n", str(dim)) for dim in term.shape)


def _named(name: str, advice: str) -> Json:
    return {"name": sentence(name), "advice": sentence(advice)}


def hint(work: Work) -> Json:
    return {
        "hints": [
            {
                "title": it.title,
                "text": sentence(it.text),
                "formula": it.formula and formula(it.formula),
            }
            for it in hints(work.lesson, relations(links_of(work.lines)))
        ]
    }


def explain(work: Work) -> Json:
    """Why the last line holds."""
    if not work.texts:
        raise InputError("lines: there is no line to explain")
    lesson, (*earlier, line) = work.lesson, work.lines
    judgement = judged(lesson, line[-1], links_of([*earlier, line[:-1]]))
    if not judgement.verdict.holds:
        raise InputError("lines: the last line is not known to hold")
    ours = why.route_step(lesson, line)
    return {
        "reason": sentence(ours.rule if ours else ""),
        "grounds": prose(grounds(judgement)),
        "givens": [
            {
                "given": formula(dropped.given),
                "need": dropped.need,
                "message": prose(dropped.message),
                "counterexample": counterexample(dropped.counterexample),
            }
            for dropped in why.dropping_each(lesson, line)
        ],
    }


def slip(name: str, seed: int) -> Json:
    return {"lines": list(map(formula, planted.plant(LESSONS[name], seed).lines))}


def guess(name: str, seed: int, at: int) -> Json:
    lesson = LESSONS[name]
    found = planted.plant(lesson, seed)
    if at >= len(found.lines):
        raise InputError(f"at: there are only {len(found.lines)} lines, counted from 0")
    right = lesson.route[at].statement
    answer = {"found": at == found.at, "reason": sentence(lesson.route[at].rule)}
    if at != found.at:
        return answer
    fault = _fault(found.lines[at], found.diagnosis, found.counterexample)
    return answer | fault | {"mended": formula(right)}
