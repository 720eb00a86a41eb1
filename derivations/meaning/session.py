"""The state of one reading of one relation: its choices, its local names and its open sizes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar, overload

from derivations.meaning.entries import Binding, Fact, Sought
from derivations.meaning.names import Name, name_of
from derivations.meaning.scope import Scope
from derivations.notation.syntax import Syntax
from derivations.terms import build
from derivations.terms.nodes import (
    Derivative,
    Filled,
    Function,
    Matrix,
    Number,
    Statement,
    Symbol,
    Term,
    Transpose,
)
from derivations.terms.shapes import ONE, Dim, Shape, ShapeClash
from derivations.terms.walk import free_names, fresh_name, substitute

T = TypeVar("T")
MAX_STEPS = 20_000


class Unsupported(Exception):
    """Well-formed notation that has no term. The message says which."""


class Misfit(Exception):
    """Shapes clash; `names` are those of the symbols in the clash."""

    def __init__(self, message: str, names: frozenset[str], forgivable: bool) -> None:
        super().__init__(message)
        self.names = names
        self.forgivable = forgivable
        """Whether authors often write this on purpose, as in a vector minus its mean."""


@dataclass(frozen=True)
class Doubt:
    """Why the failure of a reading may be ours and not the author's."""

    reason: str
    is_a_gap: bool = False
    """Something that the text does say could not be used. Otherwise we only had to guess."""
    words: str = ""
    """The words that describe a symbol, if those are what was not read."""


@dataclass(frozen=True)
class Setting:
    """How much of the scope one attempt at a claim draws on."""

    premises: tuple[Fact, ...] = ()
    weak: bool = False
    wrong: bool = False
    """Use the refuted formula for a name in place of the right one."""
    definitions: bool = True
    optimum: Sought | None = None
    """The unknown stands at the optimum of its objective."""
    without: object | None = None
    """A thread of lines that is not to be assumed."""
    bare: bool = False
    """Leave out the equations that were supposed."""
    unbound: Name | None = None
    """A name that stands for itself here, whatever it was bound to."""


@dataclass
class Survey:
    """What is known before any term is made: all that the relation mentions or leads to."""

    names: dict[Name, None] = field(default_factory=dict)
    core: set[Name] = field(default_factory=set)
    """Those that it has with its premises and definitions, but without the hypotheses."""
    goal: tuple[Name, ...] = ()
    """The names in the relation itself."""
    sides: tuple[Syntax, ...] = ()
    operands: set[Name] = field(default_factory=set)
    """The names that somewhere have no bracket after them, and so are no functions."""
    facts: list[Fact] = field(default_factory=list)
    bindings: dict[Binding, None] = field(default_factory=dict)
    indices: set[Name] = field(default_factory=set)
    scalars: set[Name] = field(default_factory=set)
    """Likely to be scalars even among arrays: entries, and the constants of a scalar formula."""
    count: Syntax | None = None
    """The n of every `\\sum_{i=1}^n`, if they agree on one."""
    dependents: dict[Name, tuple[Name, ...]] = field(default_factory=dict)
    """From `dy/dx`: the variables of which an undefined y is a function."""
    has_arrays: bool = False
    variables: tuple[Name, ...] = ()
    """Those in which something is differentiated."""
    residuals: set[str] = field(default_factory=set)
    """The letters that stand alone in a difference, as y does in `y - Xw`."""
    has_total_derivative: bool = False
    varied: frozenset[str] | None = None
    """If it relates differentials, the symbols that stand after a d."""
    has_several_laws: bool = False
    """Averages carry different subscripts, as in `E_p` and `E_q`."""
    has_moments: bool = False
    gives_a_number: bool = False

    def has_whole(self, name: Name) -> bool:
        return name.whole in self.names


class Session(ABC):
    def __init__(
        self, scope: Scope, setting: Setting, survey: Survey, choices: Mapping[str, int]
    ) -> None:
        self.scope, self.setting, self.survey, self.choices = scope, setting, survey, choices
        self.offered: dict[str, int] = {}
        """Each ambiguity that was met, with its number of readings."""
        self.guessed: dict[str, int] = {}
        """Likewise for shapes; those are varied only when shapes clash."""
        self.doubts: list[Doubt] = []
        self.used: dict[Binding, None] = {}
        self.symbols: dict[str, Name] = {}
        self.declared: set[str] = set()
        self.arguments: set[str] = set()
        """The symbols at which a known family of polynomials is taken; they range freely."""
        self.steps_back = 0
        self.shaped: set[str] = set()
        """The symbols whose shape was stated in full."""
        self.counters: set[str] = set()
        """The symbols that count or index something."""
        self.locals: dict[str, Term] = {}
        self.ranges: dict[str, tuple[Term, Term]] = {}
        self.expanding: list[Binding] = []
        self.lengths: list[tuple[Dim, Dim]] = []
        """Sizes that indices suggest, for those that nothing else decides."""
        self.antiderivatives: dict[Term, tuple[Term, Symbol]] = {}
        self.tuples: set[Term] = set()
        """Vectors written `(a, b)`, which are rows or columns as their place demands."""
        self.roundable: dict[Syntax, Number] = {}
        """The numerals of the side in hand that may be roundings."""
        self.goal_is_read = False
        self.upper_sign: bool | None = None
        """Which sign each ± stands for."""
        self._keys: dict[str, str] = {}
        self._sizes: dict[str, Dim] = {}
        self._loose = self._steps = 0

    @abstractmethod
    def term(self, tree: Syntax) -> Term: ...

    @abstractmethod
    def statement(self, tree: Syntax) -> Statement: ...

    @abstractmethod
    def raised(self, base: Term, script: Syntax) -> Term:
        """A power, a transpose or an inverse."""

    def step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Unsupported(f"with its definitions it has more than {MAX_STEPS} parts")

    def doubt(self, reason: str, is_a_gap: bool = False) -> None:
        self.doubts.append(Doubt(reason, is_a_gap))

    def choose(self, question: str, *options: T) -> T:
        self.offered[question] = len(options)
        return options[min(self.choices.get(question, 0), len(options) - 1)]

    def guess(self, symbol: str, options: Sequence[T]) -> T:
        self.guessed[symbol] = len(options)
        return options[min(self.choices.get(symbol, 0), len(options) - 1)]

    def name(self, tree: Syntax) -> Name | None:
        return name_of(tree, frozenset(self.ranges))

    def spelt(self, name: Name, written: Name | None = None) -> str:
        """The name for terms: without its typeface, unless that tells two symbols apart.

        `written` is the name with its indices, by which the scope knows it.
        """
        text = name.stem
        if self._keys.setdefault(text, name.key) != name.key:
            text = name.key if name.key != text else rf"\mathit{{{text}}}"
        self.symbols[text] = written or self.symbols.get(text, name)
        return text

    @contextmanager
    def binding(self, values: Mapping[str, Term]) -> Iterator[None]:
        outer = self.locals
        self.locals = {**outer, **values}
        try:
            yield
        finally:
            self.locals = outer

    def variable(self, name: Name, shape: Shape) -> Symbol:
        """A symbol to bind, that captures nothing in the values of the local names."""
        taken = frozenset().union(*map(free_names, self.locals.values()))
        return Symbol(fresh_name(self.spelt(name.single), taken), shape)

    def loose_size(self) -> Dim:
        """The size of an `I` or a `0`, which takes whatever size fits."""
        self._loose += 1
        return Dim.of(f"?{self._loose}")

    def size(self, dim: Dim) -> Dim:
        return dim.replace(self._sizes) if self._sizes and dim.names else dim

    def unify(self, first: Dim, second: Dim) -> bool:
        """Make two sizes equal by settling one that the author left open."""
        if first == second:
            return True
        gap = self.size(first).plus(self.size(second), -1)
        open_names = [(n, sign) for n, sign in gap.names if n[0] == "?" and abs(sign) == 1]
        if not open_names:
            return gap == Dim()
        name, sign = min(open_names)
        value = Dim.of(name).plus(gap, -sign)
        if value.fixed is not None and value.fixed < (1 if name[1:].isdigit() else 2):
            return False
        self._sizes = {n: dim.replace({name: value}) for n, dim in self._sizes.items()}
        self._sizes[name] = value
        return True

    @overload
    def settled(self, node: Term) -> Term: ...
    @overload
    def settled(self, node: Statement) -> Statement: ...
    def settled(self, node: Term | Statement) -> Term | Statement:
        """With the open sizes that have been settled put in."""
        names = self._sizes.keys() & free_names(node) if self._sizes else ()
        return substitute(node, {n: build.size(self._sizes[n]) for n in names}) if names else node

    def shape(self, term: Term) -> Shape:
        return Shape(*map(self.size, term.shape)) if self._sizes else term.shape

    def make(self, constructor: Callable[..., T], *parts: Term) -> T:
        """Call a constructor of `build`, and say which symbols are in a clash."""
        parts = tuple([self.settled(part) for part in parts]) if self._sizes else parts
        try:
            return constructor(*parts)
        except ShapeClash as clash:
            names = frozenset().union(*map(free_names, parts))
            shapes = {part.shape for part in parts}
            spread = any(s.is_scalar for s in shapes) and not any(
                s.is_square for s in shapes - {Shape(ONE)}
            )
            turned = len(shapes) == 2 and all(shape.is_vector for shape in shapes)
            turned = turned and any(part in self.tuples for part in parts)
            entrywise = constructor in (build.power, build.divide)
            entrywise |= any(isinstance(p, Derivative) for p in parts) and build.number(1) in parts
            message = str(clash).replace("?", "size of ")
            raise Misfit(message, names, spread or turned or entrywise) from None

    def call(self, function: Function, *arguments: Term) -> Term:
        return self.make(partial(build.call, function), *arguments)

    def alike(self, *terms: Term) -> list[Term]:
        """The terms, with a zero, a tuple or an open size adapted so that they have one shape."""
        pliant = [_is_zero(term) or term in self.tuples for term in terms]
        model = next((t for t, p in zip(terms, pliant, strict=True) if not p), None)
        model = model or next((term for term in terms if not _is_zero(term)), terms[0])
        fitted = []
        for term in terms:
            shape, wanted = self.shape(term), self.shape(model)
            if _is_zero(term) and term is not model:
                term = term if shape == wanted else build.zero(wanted)
            elif (
                term in self.tuples
                and wanted.is_vector
                and (shape.rows == ONE) != (wanted.rows == ONE)
            ):
                term = turned(term)
            if not term.shape.is_scalar and not wanted.is_scalar:
                self.unify(term.shape.rows, wanted.rows)
                self.unify(term.shape.columns, wanted.columns)
            fitted.append(term)
        return fitted

    def square(self, term: Term) -> Term:
        self.unify(*term.shape)
        return self.settled(term)


def _is_zero(term: Term) -> bool:
    value = term.value if isinstance(term, Filled) else term
    return isinstance(value, Number) and value.value == 0


def turned(vector: Term) -> Term:
    if isinstance(vector, Matrix) and all(row[0].shape.is_scalar for row in vector.rows):
        return Matrix(tuple(zip(*vector.rows, strict=True)))
    return Transpose(vector)
