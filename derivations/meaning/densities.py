"""Probabilities and densities that are never defined, in terms of one joint law."""

from itertools import pairwise, permutations

from derivations.meaning.definitions import binding_of
from derivations.meaning.names import Name, density, is_bracket, mentions, name_of, spelling
from derivations.meaning.session import Session
from derivations.notation.syntax import Kind, Syntax, joined

_MOST_VARIABLES = 5


def is_density(name: Name | None) -> bool:
    return name is not None and name.letter in ("p", "P") and not name.indices


def has_densities(tree: Syntax) -> bool:
    runs = (node.parts for node in tree.walk() if node.kind is Kind.FACTORS)
    pairs = (pair for run in runs for pair in pairwise(run))
    return any(is_density(name_of(head)) and is_bracket(bracket) for head, bracket in pairs)


def by_the_joint_law(s: Session, head: Syntax, inside: Syntax) -> Syntax | None:
    """`p(a | b)` as `p(a, b) / p(b)`, and `p(b, a)` or `P(a \\cap b)` as `p(a, b)`."""
    name = name_of(head)
    if name is None or not is_density(name) or name.label or _is_defined(s, name, inside):
        return None
    cut = inside.text.index("|") + 1 if inside.kind is Kind.LIST and "|" in inside.text else 0
    variables, given = _variables(inside.items), _variables(inside.items[cut:])
    if not 1 < len(variables) <= _MOST_VARIABLES or not all(map(mentions, variables)):
        return None
    joint = _ordered(s, name, variables)
    if joint == inside or not s.choose("densities from one joint law", False, True):
        return None
    parts = [_applied(head, joint), *[_applied(head, _ordered(s, name, given))] * bool(cut)]
    return joined(Kind.FRACTION, parts) if cut else parts[0]


def _variables(items: tuple[Syntax, ...]) -> list[Syntax]:
    """`A \\cap B` is two events."""
    found = []
    for item in items:
        first, *others = item.summands
        is_a_meet = all(other.text == r"\cap" for other in others)
        found += [first, *(other.parts[0] for other in others)] if is_a_meet else [item]
    return found


def _is_defined(s: Session, name: Name, arguments: Syntax) -> bool:
    return binding_of(s, density(name, arguments)) is not None


def _ordered(s: Session, name: Name, variables: list[Syntax]) -> Syntax:
    """In the order in which their law was defined, or else alphabetically."""
    orders = permutations(sorted(variables, key=spelling))
    lists = [joined(Kind.LIST, order, "," * (len(order) - 1)) for order in orders]
    return next((each for each in lists if _is_defined(s, name, each)), lists[0])


def _applied(head: Syntax, arguments: Syntax) -> Syntax:
    return joined(Kind.FACTORS, [head, joined(Kind.FENCE, [arguments], "()")])
