"""A derivation as data: hypotheses, then steps, each with its reason and a hint."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

import sympy

from derivations.lecture.conversion import READ, DerivationError, Reader, shown
from derivations.lecture.operators import Random
from derivations.lecture.symbols import Defined, Eq, Scalar
from derivations.terms.latex import latex
from derivations.terms.nodes import Relation


@dataclass(frozen=True)
class At:
    """The step with this label, at other values of its symbols: `At("minimum", {v: u})`."""

    label: str
    values: Mapping[sympy.Basic, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Integrated:
    """An earlier equation, with both sides multiplied by `times` and then integrated."""

    source: str | At
    over: tuple[Scalar, object, object]
    times: object = 1


@dataclass(frozen=True)
class Summed:
    """An earlier equation or weak inequality, summed over a range of its index."""

    source: str | At
    over: tuple[Scalar, object, object]


@dataclass(frozen=True)
class ByParts:
    """∫ u v′ = [u v] − ∫ u′ v, for u and v that are smooth everywhere."""

    u: object
    v: object
    over: tuple[Scalar, object, object]


Ground = str | At | Integrated | Summed | ByParts
"""What a step may rest on. A string is the label of an earlier step."""


@dataclass(frozen=True)
class Step:
    """A statement that holds for all sizes and values that meet the hypotheses and `assuming`."""

    statement: sympy.Basic
    reason: str
    hint: str
    _: KW_ONLY
    label: str = ""
    assuming: tuple[sympy.Basic, ...] = ()
    using: tuple[Ground, ...] = ()
    key: bool | None = None
    """Whether a short account keeps it. By default it does, unless a later step rests on it."""

    def __post_init__(self) -> None:
        _require_tuples(self.reason, assuming=self.assuming, using=self.using)
        READ.statement(self.statement)
        if says_nothing(self.statement):
            raise DerivationError(f"{self.reason}: both sides of {shown(self.statement)} are alike")
        for line in (self.statement, *self.assuming):
            READ.statement(line)
            if line.has(Random):
                raise DerivationError(f"{self.reason}: Random belongs among the hypotheses")

    @property
    def sources(self) -> list[str]:
        """The labels of the earlier steps that it uses."""
        return [source.label for ground in self.using if (source := source_of(ground))]


@dataclass(frozen=True, kw_only=True)
class Induction(Step):
    """A step for every integer `on` from `start`. `using` serves the passage to `on` + 1."""

    on: Scalar
    start: int = 0


@dataclass(frozen=True)
class Cited(Step):
    """A textbook lemma. It is tested on instances, and later steps may rest on it."""


@dataclass(frozen=True)
class Slip(Step):
    """A known mistake, which the engine has to refute. Nothing may rest on it."""


@dataclass(frozen=True)
class Remark:
    """A heuristic, or a reading of the steps. It is never judged and never counts as verified."""

    text: str


@dataclass(frozen=True)
class Derivation:
    """Its declarations and definitions are the symbols and the `Define`d names that it uses."""

    title: str
    steps: tuple[Step | Remark, ...]
    hypotheses: tuple[sympy.Basic, ...] = ()

    def __post_init__(self) -> None:
        _require_tuples(self.title, steps=self.steps, hypotheses=self.hypotheses)
        given = [READ.statement(hypothesis) for hypothesis in self.hypotheses]
        if not self.claims:
            raise DerivationError(f"{self.title}: a derivation needs at least one Step")
        labels: set[str] = set()
        for step in self.claims:
            place = f"{self.title}: {step.reason}"
            if READ.statement(step.statement) in [*given, *map(READ.statement, step.assuming)]:
                raise DerivationError(f"{place}: the step only restates a hypothesis")
            for label in step.sources:
                if label not in labels or isinstance(self[label], Slip):
                    raise DerivationError(f"{place}: {label!r} is no earlier step to rest on")
            if step.label in labels:
                raise DerivationError(f"{place}: the label {step.label!r} is used twice")
            if step.label:
                labels.add(step.label)
        names = [symbol.name for symbol in self.declarations]
        names += [definition.args[0].name for definition in self.definitions]
        for name in names:
            if names.count(name) > 1:
                raise DerivationError(f"{self.title}: the name {name} has two meanings")

    def _repr_html_(self) -> str:
        """Jupyter shows it typeset once it is verified, or else the steps that fail."""
        from derivations.output.writing.api import for_jupyter

        return for_jupyter(self)

    def __getitem__(self, label: str) -> Step:
        return {step.label: step for step in self.claims}[label]

    @property
    def claims(self) -> list[Step]:
        """The steps without the remarks."""
        return [step for step in self.steps if isinstance(step, Step)]

    @property
    def key_steps(self) -> list[Step | Remark]:
        """What a short account keeps."""
        used = {label for step in self.claims for label in step.sources}
        return [
            step
            for step in self.steps
            if isinstance(step, Remark | Cited)
            or (step.label not in used if step.key is None else step.key)
        ]

    @cached_property
    def declarations(self) -> tuple[sympy.Symbol | sympy.MatrixSymbol, ...]:
        """Every symbol, with its shape and assumptions, in order of appearance."""
        return tuple(p for p in self.parts if isinstance(p, sympy.Symbol | sympy.MatrixSymbol))

    @cached_property
    def definitions(self) -> tuple[Eq, ...]:
        """Every definition, after those that it uses."""
        return tuple(dict.fromkeys(p.equation for p in self.parts if isinstance(p, Defined)))

    @cached_property
    def parts(self) -> list[sympy.Basic]:
        """Every node of its hypotheses and steps, once, and after the nodes that it is made of."""
        lines = [line for step in self.claims for line in (*step.assuming, step.statement)]
        return list(_parts_first((*self.hypotheses, *lines), set()))


@dataclass(frozen=True)
class Topic:
    title: str
    derivations: tuple[Derivation, ...]


def says_nothing(statement: sympy.Basic) -> bool:
    """Whether it is a relation whose two sides are written alike."""
    written = Reader(as_written=True).statement(statement)
    return isinstance(written, Relation) and latex(written.left) == latex(written.right)


def source_of(ground: Ground) -> At | None:
    """The earlier step that a ground draws on, if it draws on one."""
    if isinstance(ground, Integrated | Summed):
        return source_of(ground.source)
    if isinstance(ground, ByParts):
        return None
    return At(ground) if isinstance(ground, str) else ground


def _require_tuples(place: str, **fields: object) -> None:
    for name, value in fields.items():
        if not isinstance(value, tuple | list):
            raise DerivationError(f"{place}: `{name}` is a tuple; one item needs a comma after it")


def _parts_first(nodes: tuple[sympy.Basic, ...], seen: set[sympy.Basic]) -> Iterator[sympy.Basic]:
    for node in nodes:
        if node not in seen:
            seen.add(node)
            yield from _parts_first(node.args, seen)
            yield node
