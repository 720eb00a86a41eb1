"""Where a learner's lines have got to: along our route, or to the goal by any other."""

from collections.abc import Sequence
from math import gcd

from derivations.checking.judge import holds
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Sign, Term
from derivations.terms.walk import Tree, free_names, subtrees
from derivations.tutor.forms import ascending, form, likeness
from derivations.tutor.lesson import Lesson
from derivations.tutor.places import places

_ALIKE = 0.4
"""A line that shares less of its parts with every step of the route is off that route."""
_LONGEST_STRIDE = 2
_OPERATIONS = (n.Derivative, n.Integral, n.Limit, n.Sum, n.Product, n.Optimum, n.Expectation)


def starting_lines(lesson: Lesson) -> list[Relation]:
    return [
        *(definition.equation for definition in lesson.definitions.values()),
        *(lemma.statement for lemma in lesson.lemmas),
        *(given for given in lesson.givens if isinstance(given, Relation)),
    ]


def nearest_step(lesson: Lesson, line: Relation) -> int | None:
    """The place of the step most like this line; None if it is liker the start, or like none."""
    start = max([_ALIKE, *(likeness(line, other) for other in starting_lines(lesson))])
    scores = [_closeness(lesson, line, step.statement) for step in lesson.route]
    return scores.index(max(scores)) if max(scores) > start else None


def _closeness(lesson: Lesson, line: Relation, step: Relation) -> float:
    if lesson.values:  # Each step of an exercise is the value of one quantity.
        return form(step.left) in (form(line.left), form(line.right)) or form(line) == form(step)
    return likeness(line, step)


def next_step(lesson: Lesson, lines: Sequence[Relation]) -> int:
    """The step after the furthest that the lines come near, unless it rests on one they skipped."""
    near = {at for line in lines if (at := nearest_step(lesson, line)) is not None}
    following = min(max(near, default=-1) + 1, len(lesson.route) - 1)
    sources = lesson.route[following].sources
    return next((at for at in sources if at not in near and len(sources) > 1), following)


def is_leap(lesson: Lesson, lines: Sequence[Relation]) -> bool:
    """Whether the goal would come too soon after these lines. Two on any route are enough."""
    if lesson.values or len(lesson.route) == 1:
        return False
    wanted = _symbols(lesson.unfolded(lesson.goal))
    work = [
        line
        for line in lines
        if 2 * len(_symbols(lesson.unfolded(line)) & wanted) >= len(wanted)
        and form(line) not in map(form, starting_lines(lesson))
    ]
    remaining = len(lesson.route) - next_step(lesson, work)
    return not work or (len(work) == 1 and remaining > _LONGEST_STRIDE)


def reaches_goal(lesson: Lesson, line: Relation, earlier: Sequence[Relation]) -> bool:
    """Whether a line that holds says what the goal says, in a form that is as finished."""
    goal = lesson.goal
    if form(line) == form(goal):
        return True
    if goal.sign is Sign.EQUAL:
        subjects = _same_as_subject(lesson, earlier)
        return line.sign is Sign.EQUAL and any(
            form(lesson.unfolded(subject)) in subjects and _is_finished(lesson, result)
            for subject, result in ((line.left, line.right), (line.right, line.left))
        )
    mine, ours = ascending(line), ascending(goal)
    if mine.sign is not ours.sign or mine.left.shape != ours.left.shape:
        return False
    gap, wanted = (build.subtract(relation.right, relation.left) for relation in (mine, ours))
    gaps = (gap, n.Negate(gap)) if goal.sign is Sign.UNEQUAL else (gap,)
    return any(is_true(lesson.claim(build.equal(it, wanted), givens=())) for it in gaps)


def is_true(claim: Claim) -> bool:
    judgement = holds(claim)
    return judgement is not None and judgement.verdict.holds


def _same_as_subject(lesson: Lesson, lines: Sequence[Relation]) -> set[str]:
    """The goal's left side, and all that a chain of the learner's equations sets equal to it."""
    known = {form(lesson.unfolded(lesson.goal.left))}
    pairs = [
        {form(lesson.unfolded(side)) for side in (line.left, line.right)}
        for line in lines
        if line.sign is Sign.EQUAL
    ]
    for _ in pairs:
        known = known.union(*(pair for pair in pairs if pair & known))
    return known


def _is_finished(lesson: Lesson, result: Term) -> bool:
    """It is in the goal's own symbols, with nothing left to carry out that the goal has done."""
    if lesson.values:
        return _is_worked_out(result)
    model = lesson.goal.right
    return (
        _symbols(lesson.unfolded(result)) == _symbols(lesson.unfolded(model))
        and _left_to_do(lesson, result) <= _left_to_do(lesson, model)
        and _occurrences(lesson.collects, result) <= _occurrences(lesson.collects, model)
    )


def _symbols(tree: Tree) -> set[str]:
    return {part.name for part in subtrees(tree) if isinstance(part, n.Symbol)} & free_names(tree)


def _left_to_do(lesson: Lesson, term: Term) -> set[str]:
    calls = {part.name for part in subtrees(term) if isinstance(part, n.Apply)}
    operations = {type(part).__name__ for part in subtrees(term) if isinstance(part, _OPERATIONS)}
    return calls | operations | (free_names(term) & lesson.definitions.keys())


def _occurrences(name: str | None, term: Term) -> int:
    return sum(isinstance(part, n.Symbol) and part.name == name for _, part, _ in places(term))


def _is_worked_out(term: Term) -> bool:
    match term:
        case n.Number() | n.Filled(n.Number()):
            return True
        case n.Negate(inside) | n.Transpose(inside):
            return _is_worked_out(inside)
        case n.Divide(n.Number(above) | n.Negate(n.Number(above)), n.Number(below)):
            whole = above.denominator == below.denominator == 1
            return whole and below > 1 and gcd(int(above), int(below)) == 1
        case n.Matrix(rows):
            return all(_is_worked_out(cell) for row in rows for cell in row)
    return False
