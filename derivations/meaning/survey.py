"""Gather all that a relation leads to in the scope: definitions, and the hypotheses on it."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from derivations.meaning import derivatives, differentials, numerals, sets, usage
from derivations.meaning.definitions import binding_in
from derivations.meaning.entries import Array, Fact, Standing, trees_of
from derivations.meaning.names import Name, is_bracket, mentions, name_of, spelling, stems
from derivations.meaning.scope import Scope
from derivations.meaning.session import Setting, Survey
from derivations.notation.syntax import Kind, Syntax

_MAX_FACTS = 16
_NAMES = (Kind.LETTER, Kind.WORD)
_MOMENTS = ("e", "var", "cov", "bias", "mse")
_LOWER, _UPPER = (">", r"\ge"), ("<", r"\le")


@lru_cache(maxsize=1 << 13)
def _operands(tree: Syntax) -> frozenset[Name]:
    if name := name_of(tree):
        return frozenset((name,))
    if derivatives.is_differential(tree):
        return frozenset()
    if tree.kind is not Kind.FACTORS:
        return frozenset().union(*map(_operands, tree.parts))
    following = (*tree.parts[1:], None)
    return frozenset().union(
        *(
            _operands(part)
            for part, after in zip(tree.parts, following, strict=True)
            if not (after and is_bracket(after.scripts[0]) and part.core.kind in _NAMES)
        )
    )


def _gives_a_number(goal: Syntax) -> bool:
    """A sign, or a 0, is too easily met by some value of long ago."""
    is_an_equation = goal.kind is Kind.RELATION and goal.parts[1].text in ("=", r"\approx")
    numbers = (side for side in goal.parts[::2] if numerals.is_printed(side))
    return is_an_equation and not all(map(numerals.is_zero, numbers))


def survey(scope: Scope, setting: Setting, goal: Syntax) -> Survey:
    found = Survey(goal=mentions(goal), gives_a_number=_gives_a_number(goal))
    found.sides = goal.parts[::2]
    found.operands = set(_operands(goal))
    found.has_moments = any(text.lower() in _MOMENTS and text != "e" for text in goal.texts)
    pending = [goal, *(tree for fact in setting.premises for tree in trees_of(fact.content))]
    if setting.optimum and setting.optimum.objective:
        pending.append(setting.optimum.objective)
    found.operands.update(*map(_operands, pending[1 : 1 + len(setting.premises)]))
    found.dependents = _dependents(scope, pending)
    found.variables = derivatives.variables_in(goal)
    found.has_total_derivative = bool(found.variables) and goal.texts.isdisjoint(
        (r"\partial", r"\nabla")
    )
    if "d" in goal.texts and not (scope.declaration(Name("d")) or scope.binding(Name("d"))):
        found.varied = differentials.varied_in(goal)
    if scope.usage.implicit_in == scope.paragraph and found.variables == (Name("x"),):
        found.dependents.setdefault(Name("y"), found.variables)
    for name in found.operands if found.variables else ():
        if (declared := scope.declaration(name)) and declared.function and not scope.binding(name):
            found.dependents.setdefault(name, tuple(x for x in found.variables if x != name))
    found.has_arrays = scope.usage.capitals_in == scope.sentence
    laws: set[Syntax] = set()
    supposed: set[Syntax] = set()
    facts: dict[Fact, None] = {}
    counts: set[Syntax] = set()
    while pending:
        tree = pending.pop(0)
        found.has_arrays = found.has_arrays or usage.shows_arrays(tree)
        found.core.update(() if tree in supposed else mentions(tree))
        texts = tree.texts
        counts.update(_counts(tree) if r"\sum" in texts else ())
        found.scalars.update(
            _cells(tree) if "matrix" in texts or "cases" in texts or "," in texts else ()
        )
        found.residuals.update(_residuals(tree) if "y" in texts or "Y" in texts else ())
        laws.update(_laws(tree) if "E" in texts or "⟨⟩" in texts else ())
        for name in mentions(tree):
            if name in found.names:
                continue
            found.names[name] = None
            found.indices.update(inner for index in name.indices for inner in mentions(index))
            for related in dict.fromkeys((name, name.twin, name.whole, name.whole.twin)):
                if binding := binding_in(scope, setting, found, related):
                    found.bindings[binding] = None
                    pending += filter(None, (binding.body, binding.restated))
                    if len(binding.parameters) > 1 and not usage.shows_arrays(binding.body):
                        found.scalars.update({*mentions(binding.body)} - {*found.goal})
                declared = scope.declaration(related)
                if declared and related == name:
                    found.has_arrays |= declared.array not in (None, Array.SCALAR)
                    pending += declared.sizes
            for fact in scope.facts(name):
                usable = fact.assumed and (setting.weak or fact.standing is Standing.FIRM)
                usable = usable and (setting.without is None or fact.thread is not setting.without)
                usable = usable and not (setting.bare and fact.thread is not None)
                if usable and fact not in facts and len(facts) < _MAX_FACTS:
                    facts[fact] = None
                    pending += trees_of(fact.content)
                    supposed.update(trees_of(fact.content))
    found.facts = _consistent(fact for fact in facts if fact not in setting.premises)
    found.has_several_laws = len(laws) > 1
    found.count = counts.pop() if len(counts) == 1 else None
    return found


@lru_cache(maxsize=1 << 13)
def _counts(tree: Syntax) -> frozenset[Syntax]:
    sums = (node.scripts for node in tree.walk() if node.kind is Kind.SUP)
    return frozenset(
        above
        for base, below, above in sums
        if base.is_mark(r"\sum") and below and above and below.parts[-1:] == (sets.ONE,)
    )


@lru_cache(maxsize=1 << 13)
def _quotients(tree: Syntax) -> tuple[tuple[Name, Name], ...]:
    """The y and the x of each `dy/dx` or `\\nabla_x y`."""
    pairs: list[tuple[Name, Name]] = []
    for node in tree.walk():
        if node.kind is Kind.FRACTION:
            pairs += derivatives.quotients(node, ())
        elif node.kind is Kind.FACTORS:
            pairs += derivatives.quotients(node.parts[-2], node.parts[-1:])
    return tuple(dict.fromkeys(pairs))


@lru_cache(maxsize=1 << 13)
def _cells(tree: Syntax) -> frozenset[Name]:
    """The plain small letters that stand alone in a matrix that is written out."""
    rows = [row for node in tree.walk() if node.kind is Kind.GRID for row in node.parts]
    sides = tree.parts[::2] if tree.kind is Kind.RELATION else (tree,)
    rows += [
        side.parts[0] for side in sides if side.text == "()" and side.parts[0].kind is Kind.LIST
    ]
    names = filter(None, (name_of(cell) for row in rows for cell in row.parts))
    return frozenset(name for name in names if not name.is_capital)


@lru_cache(maxsize=1 << 13)
def _residuals(tree: Syntax) -> frozenset[str]:
    sums = (node.parts for node in tree.walk() if node.kind is Kind.SUM)
    parts = (part for each in sums if any(x.text == "-" for x in each) for part in each)
    names = (name_of(part.parts[0] if part.kind is Kind.SIGNED else part) for part in parts)
    return frozenset(name.letter for name in names if name)


@lru_cache(maxsize=1 << 13)
def _laws(tree: Syntax) -> frozenset[Syntax]:
    """The subscripts of its averages."""
    scripted = (node.parts for node in tree.walk() if node.kind is Kind.SUB)
    return frozenset(
        below
        for base, below in scripted
        if base.text in ("E", "⟨⟩") and below.kind not in (Kind.WORD, Kind.NUMERAL)
        if not spelling(below).isalpha() or len(spelling(below)) == 1
    )


def _dependents(scope: Scope, trees: list[Syntax]) -> dict[Name, tuple[Name, ...]]:
    pairs = {
        pair: None
        for tree in trees
        if derivatives.may_differentiate(tree)
        for pair in _quotients(tree)
    }
    direct: dict[Name, list[Name]] = {}
    for function, variable in pairs:
        declared = scope.declaration(function)
        is_free = declared and declared.free and not declared.function
        if function.key != variable.key and not is_free and (variable, function) not in pairs:
            direct.setdefault(function, []).append(variable)
    # In the chain rule y depends on x only through u.
    return {
        function: tuple(x for x in xs if not any(x in direct.get(u, ()) for u in xs))
        for function, xs in direct.items()
    }


def _bound(fact: Fact) -> tuple[Name, bool, tuple[Fraction, bool]] | None:
    """`λ > 0` as the name, that the bound is a lower one, and the bound with its strictness."""
    tree = fact.content
    if not isinstance(tree, Syntax) or tree.kind is not Kind.RELATION or len(tree.parts) != 3:
        return None
    left, sign, right = tree.parts
    name, number = name_of(left), numerals.printed(right, approximate=False)
    if name is None or number is None or sign.text not in (*_LOWER, *_UPPER):
        return None
    return name, sign.text in _LOWER, (number.value, sign.text in "<>")


def _consistent(facts: Iterable[Fact]) -> list[Fact]:
    """Where hypotheses cannot stand together, the later one wins. Oldest first."""
    kept: list[Fact] = []
    bounds: list[tuple[Name, bool, tuple[Fraction, bool]]] = []
    subjects: set[frozenset[str]] = set()
    for fact in sorted(facts, key=lambda fact: -fact.order):
        if bound := _bound(fact):
            name, is_lower, (value, strict) = bound
            gaps = [
                (other - value if is_lower else value - other, strict or other_strict)
                for same, other_is_lower, (other, other_strict) in bounds
                if same == name and other_is_lower != is_lower
            ]
            if any(gap < 0 or (gap == 0 and open_end) for gap, open_end in gaps):
                continue
            bounds.append(bound)
        elif isinstance(fact.content, Syntax):
            subject = stems(fact.content)
            if fact.standing is Standing.WEAK and subject in subjects:
                continue
            subjects.add(subject)
        kept.append(fact)
    return kept[::-1]
