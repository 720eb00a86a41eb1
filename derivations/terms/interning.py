"""Immutable nodes. Equal ones are one object, so that comparing and hashing cost nothing."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, dataclass_transform
from weakref import WeakValueDictionary

T = TypeVar("T")

_made: WeakValueDictionary[tuple[type, tuple[Any, ...]], Any] = WeakValueDictionary()
_making = threading.RLock()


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
            rest = names[len(fields) :]
            fields += tuple(named[name] if name in named else getattr(cls, name) for name in rest)
        node: Self | None = _made.get((cls, fields))
        if node is None:
            node = super().__new__(cls)
            node.__dict__.update(zip(names, fields, strict=True), fields=fields)
            with _making:
                return cast(Self, _made.setdefault((cls, fields), node))
        return node

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node cannot be changed")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.fields))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields


class lazy(Generic[T]):
    """`functools.cached_property`, without the lock that makes it slow before Python 3.12."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = instance.__dict__[self._name] = self._compute(instance)
        return value
