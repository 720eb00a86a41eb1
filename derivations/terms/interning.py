"""Immutable nodes. Equal ones are one object, so that comparing and hashing cost nothing."""

import threading
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar, cast, dataclass_transform
from weakref import ref

N = TypeVar("N", bound="Node")

_FIRST_SWEEP = 50_000


class _Table:
    """The living nodes, by their class and fields.

    It is swept when it has doubled. A `WeakValueDictionary` runs Python code as each node dies,
    which is slow, and swallows a Ctrl-C that arrives just then.
    """

    def __init__(self) -> None:
        self.nodes: dict[tuple[type, tuple[Any, ...]], ref[Any]] = {}
        self._lock = threading.Lock()
        self._sweep_at = _FIRST_SWEEP

    def add(self, node: N) -> N:
        """The node, or its equal if another thread was quicker."""
        key = type(node), node.fields
        with self._lock:
            if (known := self.nodes.get(key)) is not None and (other := known()) is not None:
                return cast(N, other)
            self.nodes[key] = ref(node)
            if len(self.nodes) > self._sweep_at:
                self._sweep()
        return node

    def _sweep(self) -> None:
        keys = list(self.nodes)
        while keys:  # The latest first: a key keeps the node's parts alive.
            if self.nodes[key := keys.pop()]() is None:
                del self.nodes[key]
        self._sweep_at = max(_FIRST_SWEEP, 2 * len(self.nodes))


_table = _Table()


@dataclass_transform(eq_default=False, frozen_default=True)
class Node:
    """Each subclass is a frozen dataclass."""

    __match_args__: ClassVar[tuple[str, ...]]
    fields: ClassVar[tuple[Any, ...]]
    """Of each node: its values, in the order of `__match_args__`."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, init=False, repr=False, eq=False)

    def __new__(cls, *fields: Any, **named: Any) -> Self:
        names = cls.__match_args__
        if len(fields) < len(names):
            for name in names[len(fields) :]:
                fields += (named[name] if name in named else getattr(cls, name),)
        known = _table.nodes.get((cls, fields))
        node: Self | None = known() if known else None
        if node is None:
            node = super().__new__(cls)
            node.__dict__.update(zip(names, fields, strict=True), fields=fields)
            node = _table.add(node)
        return node

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node cannot be changed")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.fields))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields
