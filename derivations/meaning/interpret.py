"""One relation as typed claims: one for each way in which its notation can be read."""

import re
from collections import deque
from fractions import Fraction
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from derivations.meaning import binders, numerals
from derivations.meaning.elaborate import SIGNS, Elaborator, has_plus_minus
from derivations.meaning.names import Name, mentions, stems, syntax_of
from derivations.meaning.randomness import unsaid_randomness
from derivations.meaning.scope import Fact, Scope, Standing, trees_of
from derivations.meaning.session import Misfit, Setting, Unsupported
from derivations.meaning.survey import survey
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement, Term
from derivations.terms.shapes import Dim, ShapeClash
from derivations.terms.walk import children, free_names, subtrees

_MAX_ATTEMPTS = 40
_MAX_READINGS = 8
_INDEX_LETTERS = "ijkl"
_MULTIPLES = re.compile(r"(?:hundred|thousand|\w+illion|dozen|per ?cent|[kmb]\b|万|亿).*")
_COUNTED = re.compile(
    r"(?!(?:square )?(?:milli|centi|kilo|mega|giga|tera)?(?:second|minute|hour|day|week|month|year"
    r"|met[er]+|mile|inche|gram|byte|bit|nat|cent|dollar|degree|radian|epoch|flop)s)[a-z -]{4,}s"
)
"""Things that are counted, and so need no converting."""


@dataclass(frozen=True)
class Goal:
    """A relation with one sign, or several such joined by "or"."""

    tree: Syntax
    exact: bool = False
    """Its sentence rules rounding out."""
    whole: bool = False
    """Its sentence rounds to a whole number."""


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
    doubts: tuple[str, ...]
    definitions: tuple[str, ...]

    @property
    def free(self) -> frozenset[str]:
        return self.sides[0] | self.sides[1]


@dataclass(frozen=True)
class Fault:
    """No reading has a term. A clash of shapes that the author stated is `certain`."""

    code: str
    message: str
    certain: bool = False


def readings(scope: Scope, setting: Setting, goal: Goal) -> Iterator[Reading | Fault]:
    """The likeliest first; or else one `Fault`."""
    known = survey(scope, setting, goal.tree)
    queue: deque[dict[str, int]] = deque([{}])
    tried: list[dict[str, int]] = []
    claims: set[Claim] = set()
    faults: list[Fault] = []
    while queue and len(tried) < _MAX_ATTEMPTS and len(claims) < _MAX_READINGS:
        tried.append(choices := queue.popleft())
        s = Elaborator(scope, setting, known, choices)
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
            stated &= all(binding.section == scope.section for binding in s.used)
            stated &= not any(n.text == "1" and n.face is not Face.PLAIN for n in goal.tree.walk())
            faults.append(
                Fault("shape", str(misfit), stated and not (misfit.forgivable or s.doubts))
            )
            suspects = [
                q for q in s.guessed if q in named or q.removeprefix("entries of ") in named
            ]
            open_questions = {q: s.guessed[q] for q in reversed(suspects or s.guessed)}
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


def _variations(choices: dict[str, int], questions: Mapping[str, int]) -> Iterator[dict[str, int]]:
    for question, options in questions.items():
        if question not in choices:
            yield from ({**choices, question: option} for option in range(1, options))


def _reading(s: Elaborator, goal: Goal) -> Reading:
    with s.binding(_optimum(s)):
        statement = _statement(s, goal)
        premises = [s.content(fact.content) for fact in s.setting.premises]
        stated = {fact: h for fact in s.survey.facts if (h := _hypothesis(s, fact, statement))}
    if s.antiderivatives:
        raise Unsupported("an integral without limits is not read here")
    s.declared |= s.arguments
    _settle_sizes(s)
    statement, premises = s.settled(statement), [s.settled(premise) for premise in premises]
    hypotheses = _connected([statement, *premises], [s.settled(h) for h in stated.values()])
    context = [*hypotheses, *(premise for premise in premises if free_names(premise))]
    context += unsaid_randomness(s, [statement, *context])
    context += _counts(s, statement)
    terms = (
        (statement.left, statement.right) if isinstance(statement, n.Relation) else (statement,) * 2
    )
    left, right = (_written(term) for term in terms)
    premised = frozenset().union(*map(_written, premises))
    described = _note_doubts(s, statement, left | right | premised)
    return Reading(
        Claim(statement, tuple(context), frozenset() if premises else (left | right) & s.declared),
        (left, right),
        premised,
        undeclared=(left | right | premised) - s.declared,
        counters=frozenset(s.counters),
        described=described,
        doubts=tuple(s.doubts),
        definitions=tuple(binding.text for binding in s.used if binding.text),
    )


def _counts(s: Elaborator, statement: Statement) -> Iterator[Statement]:
    """The undeclared N of `\\frac{1}{N}` is the size of the sample, and so positive."""
    divisors = {part.denominator for part in subtrees(statement) if isinstance(part, n.Divide)}
    for name in sorted({"N", *s.scope.usage.counts} & free_names(statement) - s.declared):
        if n.Symbol(name) in divisors and name not in s.counters:
            yield build.relation(n.Sign.GREATER, n.Symbol(name), build.number(0))


def _written(node: Term | Statement) -> frozenset[str]:
    """The free symbols, without sizes that only stand in shapes."""
    named = {
        part.name for part in subtrees(node) if isinstance(part, n.Symbol | n.Member | n.Apply)
    }
    return frozenset(name for name in named & free_names(node) if name[0] != "?")


def _optimum(s: Elaborator) -> dict[str, Term]:
    sought = s.setting.optimum
    if sought is None or sought.objective is None:
        return {}
    kind = n.Extreme.ARGMAX if sought.greatest else n.Extreme.ARGMIN
    return {
        sought.name.single.key: binders.optimum(s, kind, syntax_of(sought.name), sought.objective)
    }


def _statement(s: Elaborator, goal: Goal) -> Statement:
    tree = goal.tree
    plain = tree.kind is Kind.RELATION and SIGNS.get(tree.parts[1].text) is n.Sign.EQUAL
    if not plain or any(side.kind is Kind.LIST for side in tree.parts) or has_plus_minus(tree):
        return s.statement(tree)
    left, sign, right = _without_unit(s, tree).parts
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
        terms = _differentiated(s, terms)
    return s.compare(terms[0], n.Sign.EQUAL, terms[1])


def _without_unit(s: Elaborator, tree: Syntax) -> Syntax:
    """`4 \\cdot 25 = 100 \\text{ parameters}`, where no other unit is named."""
    units = {unit.text for node in tree.walk() if (unit := _unit_of(node))}
    if len(units) != 1 or _MULTIPLES.fullmatch(unit_name := units.pop().lower()):
        return tree
    if not _COUNTED.fullmatch(unit_name):
        s.doubts.append(f"the sides may be in different units ({unit_name})")

    def bare(node: Syntax) -> Syntax:
        if _unit_of(node):
            return joined(Kind.FACTORS, node.parts[:-1])
        return replace(node, parts=tuple(map(bare, node.parts)))

    return bare(tree)


def _unit_of(node: Syntax) -> Syntax | None:
    worded = node.kind is Kind.FACTORS and node.parts[-1].kind is Kind.PROSE
    return node.parts[-1] if worded and not any(map(mentions, node.parts[:-1])) else None


def _roundable(side: Syntax, approximate: bool) -> dict[Syntax, n.Number]:
    entries = numerals.printed_entries(side)
    return {e: number for e in entries if (number := numerals.printed(e, approximate)) is not None}


def _differentiated(s: Elaborator, sides: list[Term]) -> list[Term]:
    """An equation between antiderivatives says that their derivatives agree."""
    variables = {variable for _, variable in s.antiderivatives.values()}
    variable = variables.pop()
    if variables or any(variable.name not in free_names(side) for side in sides):
        raise Unsupported("an integral without limits is not read here")

    def derived(term: Term) -> Term:
        if term in s.antiderivatives:
            return s.antiderivatives[term][0]
        if isinstance(term, n.Add) and isinstance(constant := term.terms[-1], n.Symbol):
            term = term if constant == variable else build.add(*term.terms[:-1])
        if not any(part in s.antiderivatives for part in subtrees(term)):
            return build.derivative(term, variable)
        if isinstance(term, n.Add):
            return n.Add(tuple(map(derived, term.terms)))
        if isinstance(term, n.Negate):
            return n.Negate(derived(term.operand))
        varying = [part for part in children(term) if variable.name in free_names(part)]
        if not isinstance(term, n.Multiply) or len(varying) > 1:
            raise Unsupported("an integral without limits is not read here")
        return n.Multiply(tuple(derived(f) if f in varying else f for f in term.factors))

    result = [derived(side) for side in sides]
    if any(part in s.antiderivatives for side in result for part in subtrees(side)):
        raise Unsupported("a repeated integral without limits is not read")
    s.antiderivatives.clear()
    return result


def _hypothesis(s: Elaborator, fact: Fact, goal: Statement) -> Statement | None:
    doubts = len(s.doubts)
    try:
        statement = s.content(fact.content)
    except (Unsupported, Misfit, ShapeClash):
        del s.doubts[doubts:]
        free = {s.symbols[name].stem for name in free_names(goal) if name in s.symbols}
        if about := sorted(free & stems(*trees_of(fact.content))):
            s.doubts.append(f"a hypothesis on {about[0]} could not be read")
        return None
    if not free_names(statement) & free_names(goal):
        del s.doubts[doubts:]
    return _for_every_index(statement)


def _for_every_index(statement: Statement) -> Statement:
    """`u_i > 0` is said of every i."""
    if isinstance(statement, n.Random):
        return statement
    ranges: dict[Term, tuple[Term, Term]] = {}
    operands: set[Term | Statement] = set()
    for part in subtrees(statement):
        if isinstance(part, n.Member):
            ranges |= dict.fromkeys(part.indices, (n.Negate(n.INFINITY), n.INFINITY))
        elif isinstance(part, n.Entry):
            for index, size in zip((part.row, part.column), part.matrix.shape, strict=True):
                ranges[index] = build.number(1), build.size(size)
        else:
            operands.update(children(part))
    for index, (low, high) in ranges.items():
        letter = isinstance(index, n.Symbol) and index.name in "ijklmnqt"
        if (
            letter
            and isinstance(index, n.Symbol)
            and index not in operands
            and index.name in free_names(statement)
        ):
            statement = n.Every(statement, index, low, high)
    return statement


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
            s.doubts.append(f"it is not said that the sum has {counts[0]} terms")
            if s.choose("the length of a sum", True, False):
                s.unify(Dim.of(name), Dim.of(counts[0]))


def _connected(roots: list[Statement], hypotheses: list[Statement]) -> list[Statement]:
    names = set().union(*map(free_names, roots))
    kept: set[Statement] = set()
    while fresh := [h for h in hypotheses if h not in kept and _links(h) & names]:
        kept.update(fresh)
        names.update(*map(free_names, fresh))
    return [hypothesis for hypothesis in dict.fromkeys(hypotheses) if hypothesis in kept]


def _links(hypothesis: Statement) -> frozenset[str]:
    return _written(hypothesis) or free_names(hypothesis)


def _repeated_index(statement: Statement) -> str:
    """The i of `x_i y_i` in Einstein's notation, which the other side does not have."""
    sides = [free_names(side) for side in children(statement)]
    lone = set(_INDEX_LETTERS) & frozenset().union(*sides) - frozenset.intersection(*sides or [frozenset()])
    for part in subtrees(statement) if lone else ():
        for index in sorted(lone) if isinstance(part, n.Multiply) else ():
            indexed = (f for f in children(part) if isinstance(f, n.Entry | n.Member))
            if sum(index in free_names(factor) for factor in indexed) > 1:
                return index
    return ""


def _is_alone(s: Elaborator, name: Name) -> bool:
    """Whether no other form of its letter is in the claim, of which it could be the mean."""
    related = name.letter.lower()
    return not any(other.letter.lower() == related and other != name for other in s.survey.names)


def _note_doubts(s: Elaborator, statement: Statement, free: frozenset[str]) -> frozenset[str]:
    """Add the doubts that only the whole reading shows, and return the described symbols."""
    described = set()
    shared = frozenset.intersection(*map(_written, children(statement) or [statement]))
    for spelt in sorted(free & s.symbols.keys()):
        name = s.symbols[spelt]
        caveat = s.scope.caveat(name)
        if caveat and caveat.binding:
            s.doubts.append(caveat.reason)
        elif spelt in s.declared:
            continue
        elif (name.accents or "*" in name.mark) and not (spelt in shared and _is_alone(s, name)):
            s.doubts.append(f"it is not said what {spelt} is")
        elif name.key == "i" and spelt not in s.counters:
            s.doubts.append("i may be the imaginary unit")
        elif caveat:
            described.add(spelt)
    for part in subtrees(statement):
        if isinstance(part, n.Apply) and part.name not in s.declared and part.name[0] != "?":
            s.doubts.append(f"the function {part.name} is not defined")
    if index := _repeated_index(statement):
        s.doubts.append(f"the repeated index {index} may be summed over")
    for binding in s.used:
        if binding.approximate:
            s.doubts.append(f"the value of {binding.name.stem} is only approximate")
        elif binding.factors and binding.name.stem in free:
            s.doubts.append(f"{binding.name.stem} is known only through a product")
        elif binding.standing is Standing.WEAK and not binding.data_set:
            s.doubts.append(f"{binding.name.stem} may no longer be what it was")
    return frozenset(described)
