"""One relation as typed claims: one for each way in which its notation can be read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from derivations.meaning import (
    antiderivatives,
    binders,
    doubts,
    expansions,
    hypotheses,
    numerals,
    recurrences,
    statements,
    units,
)
from derivations.meaning.elaborate import Elaborator
from derivations.meaning.expansions import Expansion, Scale
from derivations.meaning.names import syntax_of
from derivations.meaning.randomness import unsaid_randomness, without_moving_laws
from derivations.meaning.scope import Scope
from derivations.meaning.session import Doubt, Misfit, Setting, Survey, Unsupported
from derivations.meaning.shaping import ALL_PLAIN
from derivations.meaning.statements import SIGNS, has_plus_minus
from derivations.meaning.survey import survey
from derivations.notation.syntax import Face, Kind, Syntax
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import Statement, Term
from derivations.terms.shapes import Dim, ShapeClash
from derivations.terms.walk import free_names, subtrees, written

_MAX_ATTEMPTS = 40
_MAX_READINGS = 8
_EQUALS = Syntax(Kind.MARK, "=")


@dataclass(frozen=True)
class Goal:
    """A relation with one sign, or several such joined by "or"."""

    tree: Syntax
    exact: bool = False
    """Its sentence rules rounding out."""
    whole: bool = False
    """Its sentence rounds to a whole number."""
    scale: Scale = field(default_factory=Scale)


@dataclass(frozen=True)
class Reading:
    claim: Claim
    sides: tuple[frozenset[str], frozenset[str]]
    """The free symbols of each side."""
    premised: frozenset[str]
    """The free symbols of the lines that it is to follow from."""
    undeclared: frozenset[str]
    counters: frozenset[str]
    described: frozenset[str]
    """Symbols that the text explains in words."""
    doubts: tuple[Doubt, ...]
    definitions: tuple[str, ...]
    expansion: Expansion | None
    setting: Setting
    choices: Mapping[str, int]
    """Which way each ambiguity was taken."""

    @property
    def free(self) -> frozenset[str]:
        return self.sides[0] | self.sides[1]

    @property
    def latex(self) -> str:
        return self.expansion.latex if self.expansion else latex(self.claim.statement)


@dataclass(frozen=True)
class Fault:
    """No reading has a term. A clash of shapes that the author stated is `certain`."""

    code: str
    message: str
    certain: bool = False


def readings(
    scope: Scope, setting: Setting, goal: Goal, session: Callable[..., Elaborator] = Elaborator
) -> Iterator[Reading | Fault]:
    """The likeliest first; or else one `Fault`."""
    return _readings(
        scope, setting, goal, survey(scope, setting, goal.tree), session, _MAX_ATTEMPTS
    )


def readings_by_setting(
    scope: Scope, settings: Iterable[Setting], home: Setting, goal: Goal
) -> Iterator[tuple[Setting, Iterator[Reading | Fault]]]:
    """Without those, other than `home`, that would draw on just what an earlier one did."""
    seen = set()
    for setting in settings:
        known = survey(scope, setting, goal.tree)
        old_values = setting.weak and known.gives_a_number
        drawn_on = (
            *known.facts,
            *known.bindings,
            old_values,
            setting.definitions,
            setting.premises,
            setting.unbound,
            setting.optimum,
        )
        if drawn_on not in seen or setting == home:
            attempts = _MAX_ATTEMPTS if setting == home else _MAX_ATTEMPTS // 4
            yield setting, _readings(scope, setting, goal, known, Elaborator, attempts)
        seen.add(drawn_on)


def _readings(
    scope: Scope,
    setting: Setting,
    goal: Goal,
    known: Survey,
    session: Callable[..., Elaborator],
    attempts: int,
) -> Iterator[Reading | Fault]:
    queue: deque[dict[str, int]] = deque([{}])
    tried: list[dict[str, int]] = []
    claims: set[Claim] = set()
    faults: list[Fault] = []
    while queue and len(tried) < attempts and len(claims) < _MAX_READINGS:
        tried.append(choices := queue.popleft())
        s = session(scope, setting, known, choices)
        open_questions: dict[str, int] = {}
        try:
            reading = _reading(s, goal)
        except Unsupported as reason:
            faults.append(Fault("unsupported", str(reason)))
        except ShapeClash as clash:
            faults.append(Fault("shape", str(clash)))
        except Misfit as misfit:
            named = {name for name in misfit.names if name[0] != "?"}
            stated = named <= s.shaped | s.counters and "size of" not in str(misfit)
            stated &= not s.goal_is_read and goal.tree.parts[1:2] == (_EQUALS,)
            stated &= all(binding.section == scope.section for binding in s.used)
            stated &= not scope.usage.row_vectors
            stated &= not any(n.text == "1" and n.face is not Face.PLAIN for n in goal.tree.walk())
            faults.append(
                Fault("shape", str(misfit), stated and not (misfit.forgivable or s.doubts))
            )
            suspects = [
                q for q in s.guessed if q in named or q.removeprefix("entries of ") in named
            ]
            suspects = [*(suspects or s.guessed), *{ALL_PLAIN} & s.guessed.keys()]
            # Shapes that have fitted are not bent to suit a less likely reading of the notation.
            suspects = [] if claims else suspects[-2::-1] + suspects[-1:]
            open_questions = {q: s.guessed[q] for q in suspects}
        else:
            if reading.claim not in claims:
                claims.add(reading.claim)
                yield reading
        queue.extend(
            c
            for c in _variations(choices, open_questions | s.offered)
            if c not in tried and c not in queue
        )
    if not claims:
        yield replace(
            faults[0], certain=all(fault.code == "shape" for fault in faults) and faults[0].certain
        )


def read_again(scope: Scope, like: Reading, goal: Goal) -> Reading | None:
    """A changed relation, with each ambiguity taken as in an earlier reading."""
    known = survey(scope, like.setting, goal.tree)
    try:
        return _reading(Elaborator(scope, like.setting, known, like.choices), goal)
    except (Unsupported, ShapeClash, Misfit):
        return None


def _variations(choices: dict[str, int], questions: Mapping[str, int]) -> Iterator[dict[str, int]]:
    for question, options in questions.items():
        if question not in choices:
            yield from ({**choices, question: option} for option in range(1, options))


def _reading(s: Elaborator, goal: Goal) -> Reading:
    with s.binding(_optimum(s)):
        statement, expansion = statement_of(s, goal)
        s.goal_is_read = True
        lines = () if expansion else s.setting.premises
        premises = [statements.content(s, fact.content) for fact in lines]
        stated = {
            fact: h for fact in s.survey.facts if (h := hypotheses.stated(s, fact, statement))
        }
    if s.antiderivatives:
        raise Unsupported("an integral without limits is not read here")
    s.declared |= s.arguments
    doubts.refuse_other_kinds(s, statement)
    _settle_sizes(s)
    _name_a_size(s, s.settled(statement))
    statement, premises = s.settled(statement), [s.settled(premise) for premise in premises]
    bearing = hypotheses.connected([statement, *premises], [s.settled(h) for h in stated.values()])
    bearing = without_moving_laws([statement, *premises], bearing)
    context = [*bearing, *(premise for premise in premises if free_names(premise))]
    doubts.refuse_tied_variables(s)
    context += unsaid_randomness(s, [statement, *context])
    context += hypotheses.customary(s, statement)
    terms = (
        (statement.left, statement.right) if isinstance(statement, n.Relation) else (statement,) * 2
    )
    left, right = (written(term) for term in terms)
    premised = frozenset().union(*map(written, premises))
    described = doubts.note(s, statement, premised)
    return Reading(
        Claim(statement, tuple(context), frozenset() if premises else (left | right) & s.declared),
        (left, right),
        premised,
        undeclared=(left | right | premised) - s.declared,
        counters=frozenset(s.counters),
        described=described,
        doubts=tuple(s.doubts),
        definitions=tuple(binding.text for binding in s.used if binding.text),
        expansion=expansion,
        setting=s.setting,
        choices=s.choices,
    )


def _optimum(s: Elaborator) -> dict[str, Term]:
    sought = s.setting.optimum
    if sought is None or sought.objective is None:
        return {}
    kind = n.Extreme.ARGMAX if sought.greatest else n.Extreme.ARGMIN
    return {
        sought.name.single.key: binders.optimum(
            s, kind, sought.domain or syntax_of(sought.name), sought.objective
        )
    }


def statement_of(s: Elaborator, goal: Goal) -> tuple[Statement, Expansion | None]:
    tree = goal.tree
    plain = tree.kind is Kind.RELATION and SIGNS.get(tree.parts[1].text) is n.Sign.EQUAL
    if not plain or any(side.kind is Kind.LIST for side in tree.parts) or has_plus_minus(tree):
        return s.statement(tree), None
    if found := expansions.expansion(s, tree, goal.scale):
        return statements.compare(s, found.left, n.Sign.EQUAL, found.right), found
    if tree.parts[1] == _EQUALS and (solved := recurrences.closed_form(s, *tree.parts[::2])):
        return solved, None
    left, sign, right = units.without_unit(s, tree).parts
    rounded = next((side for side in (right, left) if _roundable(side, approximate=False)), None)
    terms = []
    for side in (left, right):
        may_round = side is rounded and not goal.exact
        s.roundable = _roundable(side, sign.text == r"\approx") if may_round else {}
        if goal.whole:
            s.roundable = {
                tree: n.Number(number.value, min(number.step or Fraction(1), Fraction(1)))
                for tree, number in s.roundable.items()
            }
        terms.append(s.term(side))
    s.roundable = {}
    if s.antiderivatives:
        terms = antiderivatives.differentiated(s, terms)
    first, second = binders.objectives(s, *terms)
    return statements.compare(s, first, n.Sign.EQUAL, second), None


def _roundable(side: Syntax, approximate: bool) -> dict[Syntax, n.Number]:
    entries = numerals.printed_entries(side)
    return {e: number for e in entries if (number := numerals.printed(e, approximate)) is not None}


def _name_a_size(s: Elaborator, statement: Statement) -> None:
    """A determinant or a trace depends on the size, and an n beside it may well be that."""
    calls = (part for part in subtrees(statement) if isinstance(part, n.Call))
    sizes = {
        c.arguments[0].shape.rows for c in calls if c.function in (n.Function.DET, n.Function.TRACE)
    }
    open_sizes = sorted((size for size in sizes if "?" in str(size)), key=str)
    unexplained = written(statement) - s.counters - s.declared
    if open_sizes and (counts := [x for x in "nNdpm" if x in unexplained]):
        s.doubt(f"{counts[0]} may be the size of a matrix")
        if s.choose("a count as a size", False, True):
            s.unify(open_sizes[0], Dim.of(counts[0]))


def _settle_sizes(s: Elaborator) -> None:
    """Sizes that the author left open follow from the indices that were used with them."""
    by_need = sorted(s.lengths, key=lambda pair: (pair[1].fixed is not None, -pair[1].constant))
    for length, suggested in by_need:
        settled = s.size(length)
        if any(name[0] == "?" for dim in (settled, s.size(suggested)) for name, _ in dim.names):
            s.unify(length, suggested)
    for name in sorted({name for _, dim in s.lengths for name, _ in s.size(dim).names}):
        counts = [count for count in "nNmM" if count in s.symbols and count not in s.counters]
        if name.startswith("?range") and counts:
            is_said = counts[0] in s.scope.usage.counts
            if not is_said:
                s.doubt(f"it is not said that the sum has {counts[0]} terms")
            if is_said or s.choose("the length of a sum", True, False):
                s.unify(Dim.of(name), Dim.of(counts[0]))
