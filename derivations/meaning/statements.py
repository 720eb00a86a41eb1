"""Relations, conditions and what words have said, as statements; and terms given by cases."""

from dataclasses import replace
from functools import partial

from derivations.meaning import numerals, sets
from derivations.meaning.entries import Content, Described, Drawn, Unrelated
from derivations.meaning.names import (
    head_of,
    listed_names,
    mentions,
    name_of,
    syntax_of,
    unbracketed,
)
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.symbols import free_symbol, in_its_typeface
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Term, Trait
from derivations.terms.walk import free_names, substitute

SIGNS = {sign.value: sign for sign in Sign} | dict.fromkeys(
    (":=", "=:", "!=", "?=", r"\equiv", r"\approx", r"\leftarrow"), Sign.EQUAL
)
_DEFINITE = {r"\succ": Trait.POSITIVE_DEFINITE, r"\succeq": Trait.POSITIVE_SEMIDEFINITE}
_REVERSED = {r"\prec": r"\succ", r"\preceq": r"\succeq"}
DEFINITE_SIGNS = (*_DEFINITE, *_REVERSED)
_WEAK_SIGNS = {
    frozenset((Sign.GREATER, Sign.EQUAL)): Sign.AT_LEAST,
    frozenset((Sign.LESS, Sign.EQUAL)): Sign.AT_MOST,
}
_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w", "o/w", "其他", "否则")
_JOINING_WORDS = {"and": ",", "or": "∨", "且": ",", "或": "∨"}
_CONDITION_WORDS = ("if", "for", "when", "如果", "当", "若")


def cases(s: Session, rows: tuple[Syntax, ...]) -> Term:
    branches = []
    for row in rows:
        cells = [cell for cell in row.parts if cell.kind is not Kind.EMPTY]
        if len(cells) < 2:
            raise Unsupported("a case has no condition")
        branches.append((s.term(cells[0]), _condition(s, cells[-1])))
    values = s.alike(*(value for value, _ in branches))
    conditions = [condition for _, condition in branches]
    return s.make(lambda *all: build.cases(*zip(all, conditions, strict=True)), *values)


def _condition(s: Session, cell: Syntax) -> Statement:
    def worded(tree: Syntax, words: tuple[str, ...]) -> bool:
        text = tree.text.lower().strip(" ,.;")
        return tree.kind in (Kind.PROSE, Kind.WORD) and text in words

    if worded(cell, _OTHERWISE):
        return n.TRUE
    if cell.kind is Kind.RELATION:
        first, *others = cell.parts[0].summands
        head, *rest = first.factors
        if worded(head, _CONDITION_WORDS) and (rest or others):
            kept = [joined(Kind.FACTORS, rest)] if rest else []
            cell = replace(cell, parts=(joined(Kind.SUM, kept + others), *cell.parts[1:]))
        cell = _split_at_words(cell)
    return s.statement(cell)


def statement(s: Session, tree: Syntax) -> Statement:
    tree = unbracketed(tree)
    if tree.kind is Kind.LIST and set(tree.text) <= {",", "∨"}:
        parts = tuple(map(s.statement, tree.parts))
        return _either(parts) if "∨" in tree.text else n.And(parts)
    if tree.kind is not Kind.RELATION:
        raise Unsupported("a condition is in words")
    links = zip(tree.parts[:-2:2], tree.parts[1::2], tree.parts[2::2], strict=True)
    return build.both(*(relate(s, left, sign.text, right) for left, sign, right in links))


def _either(parts: tuple[Statement, ...]) -> Statement:
    """ "a > b or a = b" is one relation."""
    relations = [part for part in parts if isinstance(part, n.Relation)]
    if len(relations) == len(parts) and len({(x.left, x.right) for x in relations}) == 1:
        sign = _WEAK_SIGNS.get(frozenset(relation.sign for relation in relations))
        return n.Relation(sign, relations[0].left, relations[0].right) if sign else n.Or(parts)
    return n.Or(parts)


def relate(s: Session, left: Syntax, sign: str, right: Syntax) -> Statement:
    if (
        left.kind is Kind.LIST
        and left.parts[0].kind is Kind.NUMERAL
        and SIGNS.get(sign) is Sign.EQUAL
    ):
        raise Unsupported("a ratio or a decimal comma is not read")
    if any(side.kind is Kind.LIST and set(side.text) & {":", "|"} for side in (left, right)):
        raise Unsupported("a colon or a bar outside brackets is not read")
    if left.kind is Kind.LIST:
        items = list(map(syntax_of, listed_names(left))) or left.parts
        return build.both(*(relate(s, item, sign, right) for item in items))
    if right.kind is Kind.LIST and sign == "=" and name_of(left):
        return n.Or(tuple(relate(s, left, sign, item) for item in right.parts))
    if sign == r"\in":
        if (found := sets.membership(left, right)) is None or not found[1]:
            raise Unsupported("it is about sets")
        return build.both(*map(partial(content, s), found[1]))
    if sign == r"\propto":
        return _proportional(s, left, right)
    if sign in _REVERSED:
        return relate(s, right, _REVERSED[sign], left)
    if sign in _DEFINITE:
        gap = s.term(left if numerals.is_zero(right) else _difference(left, right))
        return n.Has(s.square(gap), _DEFINITE[sign])
    if sign not in SIGNS:
        raise Unsupported(f"the relation {sign} is not checked")
    if s.upper_sign is None and any(map(has_plus_minus, (left, right))):
        options = []
        for s.upper_sign in (True, False):
            options.append(relate(s, left, sign, right))
        s.upper_sign = None
        if not mentions(left) and not has_plus_minus(left):
            raise Unsupported("a number cannot equal both signs of ±")
        both = has_plus_minus(left) and has_plus_minus(right)
        return n.And(tuple(options)) if both else n.Or(tuple(options))
    return compare(s, s.term(left), SIGNS[sign], s.term(right))


def _proportional(s: Session, left: Syntax, right: Syntax) -> Statement:
    """`p(x | y) \\propto g`: the ratio of the sides is the same at x and at any other x′."""
    if (head := head_of(left)) is None or not head[1]:
        raise Unsupported("it is not said in what the sides are proportional")
    separators = left.parts[1].parts[0].text.replace(";", "|")
    variables = head[1][: separators.index("|") + 1] if "|" in separators else head[1]
    variables = s.scope.usage.varied or variables
    # A joint density is often meant as a function of one of its variables.
    is_joint = head[0].letter in "pP" and len(variables) > 1 and not s.scope.usage.varied
    options = [variables, *((name,) for name in variables if is_joint)]
    varied = s.choose("the variables of ∝", *options)
    s.doubt("it is not said which factors count as constant")
    here = {name.single.key: free_symbol(s, in_its_typeface(s, name)) for name in varied}
    symbols = {key: term for key, term in here.items() if isinstance(term, n.Symbol)}
    with s.binding(symbols):
        sides = [s.settled(s.term(side)) for side in (left, right)]
    there = {x.name: s.settled(n.Symbol(f"{x.name}''", x.shape)) for x in symbols.values()}
    if not all(there.keys() & free_names(side) for side in sides):
        raise Unsupported("a side does not depend on the variables of ∝")
    first, second = (
        s.make(build.multiply, side, substitute(other, there))
        for side, other in (sides, sides[::-1])
    )
    return s.make(build.equal, first, second)


def compare(s: Session, left: Term, sign: Sign, right: Term) -> Statement:
    if sign not in (Sign.EQUAL, Sign.UNEQUAL) and not (
        left.shape.is_scalar and right.shape.is_scalar
    ):
        stated = [term for term in (left, right) if not term.shape.is_scalar]
        if all(free_names(term) <= s.shaped | s.counters for term in stated):
            raise Unsupported("an inequality between vectors or matrices is not read")
    return s.make(partial(build.relation, sign), *s.alike(left, right))


def content(s: Session, said: Content) -> Statement:
    match said:
        case Syntax():
            return s.statement(said)
        case Described(subject, trait):
            term = s.term(subject)
            if trait not in (Trait.INTEGER, Trait.FULL_COLUMN_RANK):
                term = s.square(term)
                s.make(build.inverse, term)
            return n.Has(term, trait)
        case Drawn():
            return _drawn(s, said)
        case Unrelated(subjects):
            return n.Independent(tuple(_random(s, subject).name for subject in subjects))


def _random(s: Session, subject: Syntax) -> n.Symbol | n.Member:
    variable = s.term(subject)
    if not isinstance(variable, n.Symbol | n.Member):
        raise Unsupported("the law of a compound term is not read")
    return variable


def _drawn(s: Session, drawn: Drawn) -> Statement:
    variable = _random(s, drawn.subject)
    entrywise = drawn.independent_parts and isinstance(variable, n.Symbol)
    whole = not entrywise and not variable.shape.is_scalar
    rows = variable.shape.rows
    models = [variable, n.Identity(rows)] if whole else [build.number(1)] * 2
    parameters = []
    for place, (tree, model) in enumerate(zip(drawn.parameters, models, strict=False)):
        called = drawn.law.rpartition(":")[2].split(",")[place].strip()
        unsaid = n.Symbol(f"?{called} of {drawn.alike or variable.name}", model.shape)
        given = unsaid if tree is None else s.alike(model, s.term(tree))[1]
        parameters.append(s.make(build.equal, model, given).right)
    return n.Random(variable, drawn.law, tuple(parameters), drawn.independent_parts)


def has_plus_minus(tree: Syntax) -> bool:
    return not tree.texts.isdisjoint((r"\pm", r"\mp"))


def _split_at_words(condition: Syntax) -> Syntax:
    """`x > 0 \\text{ and } x < 1` parses as one chain, with the word inside a side."""
    for at, side in enumerate(condition.parts[2:-2], 2):
        for place, summand in enumerate(summands := side.summands):
            factors = (summand.parts[0] if summand.kind is Kind.SIGNED else summand).factors
            cut = next((i for i, f in enumerate(factors) if f.text in _JOINING_WORDS), 0)
            if not cut:
                continue
            end = joined(Kind.FACTORS, factors[:cut])
            end = replace(summand, parts=(end,)) if summand.kind is Kind.SIGNED else end
            start = [joined(Kind.FACTORS, factors[cut + 1 :])] if factors[cut + 1 :] else []
            first = (*condition.parts[:at], joined(Kind.SUM, [*summands[:place], end]))
            second = (
                joined(Kind.SUM, [*start, *summands[place + 1 :]]),
                *condition.parts[at + 1 :],
            )
            halves = [joined(Kind.RELATION, first), _split_at_words(joined(Kind.RELATION, second))]
            return joined(Kind.LIST, halves, _JOINING_WORDS[factors[cut].text])
    return condition


def _difference(left: Syntax, right: Syntax) -> Syntax:
    return joined(Kind.SUM, [left, joined(Kind.SIGNED, [joined(Kind.FENCE, [right], "()")], "-")])
