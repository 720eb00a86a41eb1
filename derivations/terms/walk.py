"""Traversal, free names and substitution, for terms and statements alike."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar, cast, overload

from derivations.terms.build import as_dim
from derivations.terms.nodes import (
    Apply,
    Derivative,
    Every,
    Filled,
    Identity,
    Independent,
    Integral,
    Limit,
    Member,
    Node,
    Optimum,
    Product,
    Random,
    Statement,
    Sum,
    Symbol,
    Term,
    Unit,
)
from derivations.terms.shapes import Dim, Shape, ShapeClash

Tree = Term | Statement
T = TypeVar("T", bound=Node)

_BINDERS = (Sum, Product, Integral, Limit, Optimum, Every, Derivative, Random)
_NAMED = (Symbol, Member, Apply)
_SHAPED = (Symbol, Member, Apply, Filled)
_SIZED = (Identity, Unit)


def _nodes_in(values: tuple[Any, ...]) -> list[Any]:
    found = []
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif type(value) is tuple:
            found += _nodes_in(value)
    return found


@lru_cache(maxsize=1 << 16)
def children(node: Tree) -> tuple[Tree, ...]:
    """The direct parts, a binder's variable among them."""
    return tuple(_nodes_in(node.fields))


@lru_cache(maxsize=1 << 12)
def subtrees(node: Tree) -> tuple[Tree, ...]:
    """Each distinct part once, parents first."""
    seen: dict[Tree, None] = {}
    pending = [node]
    while pending:
        if (part := pending.pop()) not in seen:
            seen[part] = None
            pending.extend(reversed(children(part)))
    return tuple(seen)


def _mapped(values: tuple[Any, ...], change: Callable[[Any], Any]) -> tuple[Any, ...]:
    return tuple(
        [
            change(x) if isinstance(x, Node) else _mapped(x, change) if type(x) is tuple else x
            for x in values
        ]
    )


def rebuild(node: T, change: Callable[[Any], Any]) -> T:
    """The same node with `change` applied to each direct part. Shapes are not checked again."""
    if not children(node):
        return node
    fields = _mapped(node.fields, change)
    return node if fields == node.fields else type(node)(*fields)


def bound_symbols(node: Tree) -> tuple[Symbol, ...]:
    if not isinstance(node, _BINDERS):
        return ()
    match node:
        case Sum() | Product() | Integral() | Limit() | Optimum() | Every():
            return (node.variable,)
        case Derivative(variable=Symbol() as variable):
            return (variable,)
        case Random(variable=Member(indices=indices)):
            return tuple(index for index in indices if isinstance(index, Symbol))
    return ()


_OUTSIDE_THE_BINDING = ("low", "high", "at")


def dimensions(node: Tree) -> tuple[Dim, ...]:
    """The dimensions that this node itself states."""
    if isinstance(node, _SHAPED):
        return tuple(node.shape)
    return (node.size,) if isinstance(node, _SIZED) else ()


@lru_cache(maxsize=1 << 16)
def free_names(node: Tree) -> frozenset[str]:
    """The names of free symbols, families, unknown functions and dimensions."""
    if isinstance(node, Independent):
        return frozenset(node.names)
    names: set[str] = set()
    if bound := bound_symbols(node):
        for field, value in zip(node.__match_args__, node.fields, strict=True):
            inside = frozenset[str]().union(*map(free_names, _nodes_in((value,))))
            names |= inside if field in _OUTSIDE_THE_BINDING else inside - {x.name for x in bound}
    else:
        names.update(*map(free_names, children(node)))
    for dim in dimensions(node):
        names.update(name for name, _ in dim.names)
    if isinstance(node, _NAMED):
        names.add(node.name)
    return frozenset(names)


@lru_cache(maxsize=1 << 12)
def written(node: Tree) -> frozenset[str]:
    """The free symbols, without sizes that only stand in shapes, and without made-up names."""
    named = {part.name for part in subtrees(node) if isinstance(part, Symbol | Member | Apply)}
    return frozenset(name for name in named & free_names(node) if name[0] != "?")


def fresh_name(name: str, taken: frozenset[str] | set[str]) -> str:
    while name in taken:
        name += "'"
    return name


@overload
def substitute(node: Term, values: Mapping[str, Term]) -> Term: ...
@overload
def substitute(node: Statement, values: Mapping[str, Term]) -> Statement: ...
def substitute(node: Tree, values: Mapping[str, Term]) -> Tree:
    """Replace free symbols by name, also inside dimensions. Bound ones are renamed as needed."""
    return cast(Tree, _Substitution(values).apply(node))


class _Substitution:
    def __init__(self, values: Mapping[str, Term]) -> None:
        self.values = values
        self.done: dict[Tree, Any] = {}

    def apply(self, node: Any) -> Any:
        if free_names(node).isdisjoint(self.values):
            return node
        if isinstance(node, Symbol) and node.name in self.values:
            return self.values[node.name]
        if node not in self.done:
            fields: Iterable[Any] = map(self._field, node.fields)
            if bound := bound_symbols(node):
                inside = self._under(node, bound)
                fields = (
                    (self if field in _OUTSIDE_THE_BINDING else inside)._field(value)
                    for field, value in zip(node.__match_args__, node.fields, strict=True)
                )
            self.done[node] = type(node)(*fields)
        return self.done[node]

    def _under(self, node: Tree, bound: tuple[Symbol, ...]) -> "_Substitution":
        used = free_names(node)
        values = {name: value for name, value in self.values.items() if name in used}
        for symbol in bound:
            values.pop(symbol.name, None)
        incoming = frozenset().union(*map(free_names, values.values()))
        for symbol in bound:
            if symbol.name in incoming:
                name = fresh_name(symbol.name, incoming | used)
                values[symbol.name] = Symbol(name, self._field(symbol.shape))
        return _Substitution(values)

    def _field(self, value: Any) -> Any:
        if isinstance(value, Node):
            return self.apply(value)
        if isinstance(value, Shape):
            return Shape(*map(self._dim, value))
        if isinstance(value, Dim):
            return self._dim(value)
        return _mapped(value, self.apply) if type(value) is tuple else value

    def _dim(self, dim: Dim) -> Dim:
        sizes = {}
        for name, _ in dim.names:
            if name in self.values:
                if (size := as_dim(self.values[name])) is None:
                    raise ShapeClash(f"the size {name} is given a value that is no size")
                sizes[name] = size
        return dim.replace(sizes)
