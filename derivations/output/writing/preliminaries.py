"""What a derivation says before its first step: its symbols, definitions and hypotheses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

import sympy
from sympy.core.function import AppliedUndef

from derivations.lecture import Legendre, Remark, Step
from derivations.lecture.conversion import READ, declared_facts
from derivations.lecture.operators import Member
from derivations.lecture.symbols import Entry
from derivations.output.writing.blocks import Block, Display, Math, Paragraph, Prose, Row, listed
from derivations.output.writing.formulas import Formulas, typeset, upright
from derivations.output.writing.lines import punctuated, rows, side_by_side
from derivations.output.writing.measuring import is_tall, width
from derivations.terms import nodes as n
from derivations.terms.latex import unbolded
from derivations.terms.nodes import Sign, Statement, Trait
from derivations.terms.shapes import ONE, Shape
from derivations.terms.walk import Tree, free_names, subtrees

_WORDED = re.compile(r"\{\w{2,}\}")
"""A name such as E_in lasts through a document, where a plain letter is soon used anew."""
_WIDEST_INLINE = 13.0


def inline(tree: Tree) -> Math:
    return Math(typeset(tree))


def condition(fact: Statement) -> Prose:
    """A hypothesis as words and formulas that can follow "suppose" or "if"."""
    match fact:
        case n.Has(term, trait):
            return inline(term), f" is {trait}"
        case n.And(parts):
            return conditions(list(parts))
        case n.Every(body, variable):
            return *condition(body), " for every ", inline(variable)
        case n.Random(variable, _, (mean, variance)):
            kind = "variable" if variable.shape.is_scalar else "vector"
            spread = " and variance " if variable.shape.is_scalar else " and covariance "
            is_random = f" is a random {kind} with mean "
            return inline(variable), is_random, inline(mean), spread, inline(variance)
    return (inline(fact),)


def conditions(facts: list[Statement]) -> Prose:
    """A comma could be taken for the end of the clause, unless each is as short as `s ≥ 0`."""
    items = [condition(fact) for fact in facts]
    if all(
        isinstance(f, n.Relation)
        and isinstance(f.right, n.Number)
        and isinstance(f.left, n.Symbol | n.Entry)
        for f in facts
    ):
        return listed(items)
    return tuple(piece for item in items for piece in (" and ", *item))[1:]


class Preliminaries:
    """It remembers what a topic has already said, and says again only what has changed."""

    def __init__(self, room: float) -> None:
        self.room = room
        self.said: dict[str, object] = {}
        self._definitions_in_order: list[n.Relation] = []
        self._waiting: list[n.Relation] = []

    def opening(self, formulas: Formulas, first: Step | Remark) -> Iterator[Block]:
        """All that the title, the hypotheses and the first step need; in an example, everything."""
        words = (*self._declarations(formulas), *self._hypotheses(formulas, defined=False))
        self._definitions_in_order = list(map(formulas.of, formulas.derivation.definitions))
        self._waiting = list(self._definitions(formulas))
        hypotheses = map(formulas.of, formulas.derivation.hypotheses)
        is_example = any(
            _is_value(each) and not each.left.shape.is_vector for each in self._waiting
        )
        title = formulas.derivation.title
        wanted: list[Tree] = [
            d.left for d in self._waiting if is_example or f"${_name(d)}(" in title
        ]
        wanted += formulas.in_step(first)
        needed = self._needed([*hypotheses, *wanted])
        yield from self._defining(words, needed, self._hypotheses(formulas, defined=True))

    def before(self, formulas: Formulas, step: Step | Remark) -> list[Block]:
        return list(self._defining((), self._needed(formulas.in_step(step)), ()))

    def closing(self) -> None:
        """What was never needed has not been said."""
        self.forget(_name(definition) for definition in self._waiting)

    def _needed(self, trees: list[Tree]) -> list[n.Relation]:
        names, needed = set().union(*map(free_names, trees)), []
        for definition in reversed(self._definitions_in_order):
            if _name(definition) in names:
                names |= free_names(definition.right)
                needed += [definition] * (definition in self._waiting)
        self._waiting = [definition for definition in self._waiting if definition not in needed]
        return needed[::-1]

    def _defining(
        self, before: Prose, definitions: list[n.Relation], after: Prose
    ) -> Iterator[Block]:
        if len(definitions) == 1 and _is_small(only := definitions[0]):
            before += ("Define ", inline(only), ". ")
        elif definitions:
            yield Paragraph((*before, "Define"))
            yield self._display(definitions)
            before = ()
        if before or after:
            yield Paragraph((*before, *after))

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.said.pop(name, None)

    def _is_new(self, name: str, meaning: object) -> bool:
        is_new = self.said.get(name) != meaning
        self.said[name] = meaning
        return is_new

    def _hypotheses(self, formulas: Formulas, defined: bool) -> Prose:
        """Those that speak of a defined name come after the definitions."""
        facts = [formulas.of(hypothesis) for hypothesis in formulas.derivation.hypotheses]
        facts = [f for f in facts if defined != free_names(f).isdisjoint(formulas.defined)]
        random = [fact for fact in facts if isinstance(fact, n.Random)]
        groups = [[fact for fact in facts if fact not in random], *([fact] for fact in random)]
        sentences = (("Suppose that ", *listed([*map(condition, g)]), ". ") for g in groups if g)
        return tuple(piece for sentence in sentences for piece in sentence)

    def _declarations(self, formulas: Formulas) -> Iterator[str | Math]:
        derivation = formulas.derivation
        trees = [formulas.of(line) for line in _lines(formulas)]
        parts = [part for tree in trees for part in subtrees(tree)]
        arrays = [p for p in parts if isinstance(p, n.Symbol | n.Member | n.Filled | n.Unit)]
        sizes = {name for array in arrays for dim in array.shape for name, _ in dim.names}
        free = frozenset().union(*map(free_names, map(READ.tree, _lines(formulas, bodies=False))))
        bounded = {name for fact in derivation.hypotheses for name in _bounded(formulas.of(fact))}
        spaces: dict[Shape, list[str]] = defaultdict(list)
        facts: list[Statement] = []
        for symbol in derivation.declarations:
            shape, own = READ.term(symbol).shape, declared_facts(symbol)
            goes_unsaid = symbol.name not in free or (symbol.name in bounded and not own)
            if shape.is_scalar and goes_unsaid:
                self.forget([symbol.name])
            elif own:
                facts += [] if symbol.name in sizes and symbol.is_positive else own
                self.forget([symbol.name])
            elif symbol.name not in sizes and self._is_new(symbol.name, shape):
                spaces[shape].append(upright(symbol.name))
        for member in (part for part in derivation.parts if isinstance(part, Member)):
            term = READ.term(member)
            assert isinstance(term, n.Member)
            if self._is_new(term.name, (term.shape, Member)):
                spaces[term.shape].append(typeset(n.Member(term.name, (n.Symbol("n"),))))
        if spaces:
            members = [(Math(rf"{', '.join(k)} \in {_space(s)}"),) for s, k in spaces.items()]
            yield from ("Let ", *listed(members), ". ")
        yield from _whole_numbers(facts)
        yield from self._conventions(formulas, parts)

    def _conventions(self, formulas: Formulas, parts: list[Tree]) -> Iterator[str | Math]:
        nodes = formulas.derivation.parts
        for name in dict.fromkeys(node.name for node in nodes if isinstance(node, AppliedUndef)):
            if self._is_new(name, AppliedUndef):
                yield from ("Let ", Math(name), " be any smooth function. ")
        if any(isinstance(node, Legendre) for node in nodes) and self._is_new("L", Legendre):
            yield from (
                "Let ",
                Math("L_q"),
                " be the Legendre polynomial of degree ",
                Math("q"),
                ". ",
            )
        vectors = dict.fromkeys(node.args[0].name for node in nodes if _is_named_entry(node))
        if new := [v for v in vectors if "_" not in v and self._is_new(f"entries of {v}", Entry)]:
            firsts = listed([(Math(f"{unbolded(name)}_0"),) for name in new])
            yield from ("Entries are counted from 0, as in ", *firsts, ". ")
        if any(isinstance(part, n.Unit) for part in parts) and self._is_new("e", n.Unit):
            unit = Math(r"\mathbf{e}_k")
            yield from ("Let ", unit, " be the ", Math("k"), "-th standard basis vector. ")

    def _definitions(self, formulas: Formulas) -> Iterator[n.Relation]:
        """One that rests on a new definition, or on numbers, is said again."""
        again: set[str] = set()
        for equation in formulas.derivation.definitions:
            name, relation = equation.args[0].name, formulas.of(equation)
            is_value = _is_value(relation)
            is_new = self._is_new(name, relation) or is_value or not _WORDED.search(name)
            if not name.startswith(r"\nabla") and (is_new or again & free_names(relation.right)):
                again |= set() if is_value else {name}
                yield relation

    def _display(self, definitions: list[n.Relation]) -> Display:
        """Those that are plain numbers stand side by side."""
        widest = max(width(typeset(definition.left)) for definition in definitions)
        found: list[Row] = []
        for is_value, group in groupby(definitions, _is_value):
            sides = [(typeset(each.left), [("=", typeset(each.right))]) for each in group]
            own = [
                row
                for left, links in sides
                for row in rows(left, links, self.room - widest + width(left))
            ]
            found += side_by_side(own, self.room - widest) if is_value else own
        return punctuated(found, ".")


def _is_value(definition: n.Relation) -> bool:
    return not free_names(definition.right)


def _lines(formulas: Formulas, bodies: bool = True) -> list[sympy.Basic]:
    derivation = formulas.derivation
    steps = [line for step in derivation.claims for line in (*step.assuming, step.statement)]
    return [*derivation.hypotheses, *(derivation.definitions if bodies else ()), *steps]


def _name(definition: n.Relation) -> str:
    assert isinstance(definition.left, n.Symbol | n.Member | n.Apply)
    return definition.left.name


def _is_named_entry(node: sympy.Basic) -> bool:
    return isinstance(node, Entry) and hasattr(node.args[0], "name")


def _is_small(definition: n.Relation) -> bool:
    text = typeset(definition)
    return width(text) < _WIDEST_INLINE and not is_tall(text)


def _bounded(fact: Statement) -> Iterator[str]:
    """`λ > 0` says by itself that λ is a number."""
    if isinstance(fact, n.Relation) and fact.sign not in (Sign.EQUAL, Sign.UNEQUAL):
        yield from [fact.left.name] if isinstance(fact.left, n.Symbol) else []


def _space(shape: Shape) -> str:
    sizes = rf"{shape.rows} \times {shape.columns}" if shape.columns != ONE else str(shape.rows)
    return r"\mathbb{R}" if shape.is_scalar else rf"\mathbb{{R}}^{{{sizes}}}"


def _whole_numbers(facts: list[Statement]) -> Iterator[str | Math]:
    """The assumptions of SymPy symbols: "Let q ≥ 0 be an integer"."""
    whole = [fact.term for fact in facts if isinstance(fact, n.Has) and fact.trait is Trait.INTEGER]
    signs = {fact.left: fact for fact in facts if isinstance(fact, n.Relation)}
    for term in dict.fromkeys([*whole, *signs]):
        kind = " be an integer. " if term in whole else ". "
        yield from ("Let ", inline(signs.get(term, term)), kind)
