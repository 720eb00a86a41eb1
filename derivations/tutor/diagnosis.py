"""What is wrong with a line that the engine has refuted: where, and by which misconception."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise

from derivations.checking.screening import disproves, failed, quick_look
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.numbers.failures import NoValue
from derivations.limits.budget import LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.nodes import Relation, Sign, Term
from derivations.terms.shapes import ONE
from derivations.terms.walk import Tree, free_names, subtrees
from derivations.tutor.edits import Edit, edits, fits
from derivations.tutor.forms import form, likeness, parts
from derivations.tutor.lesson import Lesson
from derivations.tutor.misconceptions import MISCONCEPTIONS, Misconception
from derivations.tutor.places import Path, departure, differences, places
from derivations.tutor.progress import is_true, starting_lines

_MOST_EDITS = 400
_MOST_SAMPLED = 4


@dataclass(frozen=True)
class Diagnosis:
    paths: tuple[Path, ...]
    remark: str
    """What the parts at `paths` have to do with the fault."""
    name: str = ""
    advice: str = ""


def diagnose(lesson: Lesson, line: Relation, earlier: Sequence[Relation]) -> Diagnosis:
    right_lines = [*starting_lines(lesson), *(step.statement for step in lesson.route), *earlier]
    nearest = sorted(right_lines, key=lambda other: -likeness(line, other))[:2]
    mend = _mend(lesson, line, nearest)
    name, advice = mend.kind.value if mend else ("", "")
    if found := _misconception(lesson, line, [mend.result, *nearest] if mend else nearest):
        name, advice = found.title, found.feedback
    if mend and not mend.path:
        return Diagnosis((), "Look again at the sign between the sides.", name, advice)
    if mend:
        return Diagnosis((mend.path,), "Look again at what is boxed.", name, advice)
    if entries := _wrong_entries(lesson, line):
        return Diagnosis(entries, "The other entries are right.", name, advice)
    if line.sign is nearest[0].sign and (path := departure(line, nearest[0])):
        return Diagnosis((path,), "The rest of the line can stay.", name, advice)
    changed = tuple(differences(line, earlier[-1] if earlier else nearest[0]))
    return Diagnosis(changed, "Look again at what is new in this line.", name, advice)


def behind_clash(operands: Sequence[Term]) -> Misconception | None:
    """ZZᵀ for ZᵀZ seldom gets as far as having a value."""
    inside = (part for operand in operands for part in subtrees(operand))
    products = (operands, *(part.factors for part in inside if isinstance(part, n.Multiply)))
    pairs = (pair for factors in products for pair in pairwise(factors))
    swapped = any(b == n.Transpose(a) and ONE not in a.shape for a, b in pairs)
    return MISCONCEPTIONS["gram-transposed"] if swapped else None


def _mend(lesson: Lesson, line: Relation, nearest: Sequence[Relation]) -> Edit | None:
    """The single edit that leaves no counterexample, and a line most like a right one."""
    used = free_names(n.And((line, *nearest))) - lesson.values.keys()
    scalars = tuple(s for s in lesson.symbols if s.shape.is_scalar and s.name in used)
    candidates = [
        edit
        for edit in islice(edits(line, scalars), _MOST_EDITS)
        if form(edit.result.left) != form(edit.result.right)
    ]
    sizes = {path: len(parts(term)) for path, term, _ in places(line)}
    right_forms = set(map(form, nearest))
    if exact := [edit for edit in candidates if form(edit.result) in right_forms]:
        return min(exact, key=lambda edit: sizes.get(edit.path, 0))
    if lesson.values:  # Some edit or other of a formula is bound to hit any one small number.
        return None

    def strangeness(edit: Edit) -> tuple[float, int]:
        return -max(likeness(edit.result, other) for other in nearest), sizes.get(edit.path, 0)

    likely = sorted(_surviving(lesson, line, candidates), key=strangeness)
    return next((e for e in likely[:_MOST_SAMPLED] if not disproves(lesson.claim(e.result))), None)


def _surviving(lesson: Lesson, line: Relation, candidates: Sequence[Edit]) -> Iterator[Edit]:
    """A cheap screen: the edits that hold at a point where the line fails."""
    search = failed(quick_look(lesson.claim(line)))
    if search is None or search.failure is None:
        return
    scope = Scope(Run(search.failure.point))
    for edit in candidates:
        with suppress(NoValue, LimitExceeded):
            if scope.truth(lesson.unfolded(edit.result)) is not Truth.FALSE:
                yield edit


def _wrong_entries(lesson: Lesson, line: Relation) -> tuple[Path, ...]:
    """Where some entries of a written-out matrix are wrong, and not all."""
    matrix = line.right
    cells = [(path, cell) for path, cell, parent in places(line) if parent is matrix]
    if not isinstance(matrix, n.Matrix) or not all(cell.shape.is_scalar for _, cell in cells):
        return ()
    wrong = []
    for at, (path, cell) in enumerate(cells):
        row, column = (n.Number(Fraction(k + 1)) for k in divmod(at, len(matrix.rows[0])))
        if disproves(lesson.claim(Relation(line.sign, n.Entry(line.left, row, column), cell))):
            wrong.append(path)
    return tuple(wrong) if len(wrong) < len(cells) else ()


def _misconception(
    lesson: Lesson, line: Relation, right_lines: Sequence[Relation]
) -> Misconception | None:
    """The last in the table that explains the line: the later ones are the more specific."""
    table = list(reversed(MISCONCEPTIONS.values()))
    for misconception in table:
        versions = (version for right in right_lines for version in misconception.versions(right))
        if form(line) in map(form, filter(fits, versions)):
            return misconception
    for misconception in table:  # It may be what the misconception itself says: ∫L_q² = 1.
        versions = (version for version in misconception.versions(line.left) if fits(version))
        if line.sign is Sign.EQUAL and form(line.right) in map(form, versions):
            return misconception
    formulas = [
        lesson.unfolded(right.left if lesson.values else right.right)
        for right in right_lines
        if line.sign is right.sign is Sign.EQUAL and form(right.left) == form(line.left)
    ]
    for misconception in table:
        versions = (version for f in formulas[:1] for version in misconception.versions(f))
        if any(_comes_to(lesson, version, line.right) for version in versions):
            return misconception
    return None


def _comes_to(lesson: Lesson, version: Tree, answer: Term) -> bool:
    if isinstance(version, n.Statement):
        return False
    equation = Relation(Sign.EQUAL, version, answer)
    return fits(equation) and is_true(lesson.claim(equation, givens=()))
