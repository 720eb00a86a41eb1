"""Every lesson, and every exercise made from it."""

from fractions import Fraction

import pytest

import exact
from derivations.checking.judge import judge
from derivations.checking.report import Verdict
from derivations.lecture.topics import NAMES
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.tutor.curriculum import LESSONS, TOPIC_OF
from derivations.tutor.forms import form
from derivations.tutor.hints import hints
from derivations.tutor.planted import plant
from derivations.tutor.practice import practice
from derivations.tutor.reading import read_lines
from derivations.tutor.steps import Outcome, judge_line

every_lesson = pytest.mark.parametrize("name", LESSONS)


def outcomes_by_hints(lesson):
    """Type what the last hint shows, as text, for as many lines as the route has."""
    texts, links, outcomes = [], [], []
    for _ in lesson.route:
        texts.append(latex(hints(lesson, links)[-1].formula))
        line = read_lines(lesson, texts)[-1]
        outcomes.append(judge_line(lesson, line, links).outcome)
        links += line
    return outcomes


def test_every_topic_has_a_lesson():
    assert tuple(dict.fromkeys(TOPIC_OF.values())) == NAMES


@every_lesson
def test_hints_alone_lead_to_the_goal(name):
    *steps, last = outcomes_by_hints(LESSONS[name])
    assert set(steps) == {Outcome.STEP}
    assert last is Outcome.GOAL


@every_lesson
def test_the_goal_at_once_is_a_leap(name):
    lesson = LESSONS[name]
    assert judge_line(lesson, [lesson.goal], []).outcome is Outcome.LEAP


@every_lesson
def test_the_first_two_hints_do_not_show_the_step(name):
    lesson = LESSONS[name]
    for done, step in enumerate(lesson.route):
        look, rule, _ = hints(lesson, [earlier.statement for earlier in lesson.route[:done]])
        assert latex(step.statement) not in latex(look.formula).replace(r"\boxed", "")
        assert (rule.formula, rule.text) == (None, step.rule)


@every_lesson
@pytest.mark.parametrize("seed", range(3))
def test_hints_alone_solve_fresh_numbers(name, seed):
    *steps, last = outcomes_by_hints(practice(name, "Practice", seed))
    assert set(steps) <= {Outcome.STEP}
    assert last is Outcome.GOAL


def entries(term):
    return [[cell.value for cell in row] for row in term.rows]


@pytest.mark.parametrize("seed", range(8))
def test_practice_answers_agree_with_the_solvers(seed):
    ridge = practice("ridge", "Ridge", seed)
    Z, y = entries(ridge.values["Z"]), [cell for [cell] in entries(ridge.values["y"])]
    lam = ridge.values[r"\lambda"].value
    assert entries(ridge.goal.right) == [[weight] for weight in exact.ridge(Z, y, lam).weights]
    freedom = practice("degrees-of-freedom", "df", seed).goal.right
    assert freedom == n.Number(exact.degrees_of_freedom(Z, lam))
    norm = practice("legendre", "Legendre", seed)
    assert norm.goal.right.value == Fraction(2, 2 * norm.values["q"].value + 1)


def test_a_seed_decides_the_numbers():
    first, again, other = (practice("ridge", "Ridge", seed).values for seed in (1, 1, 2))
    assert first == again != other


@every_lesson
@pytest.mark.parametrize("seed", range(3))
def test_one_planted_line_is_false_and_has_a_place(name, seed):
    lesson = LESSONS[name]
    planted = plant(lesson, seed)
    changed = [
        form(a) != form(b.statement) for a, b in zip(planted.lines, lesson.route, strict=True)
    ]
    assert changed == [at == planted.at for at in range(len(changed))]
    assert judge(lesson.claim(planted.lines[planted.at])).verdict is Verdict.REFUTED
    assert planted.counterexample is not None
    assert planted.diagnosis.paths or planted.diagnosis.name == "a reversed inequality"
