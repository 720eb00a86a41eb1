"""What has been said so far about each symbol, and for how long it stands.

Entries hold syntax, not terms. A formula is read anew at each use, so it always takes the values,
shapes and hypotheses that are in force there.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import Any, TypeVar

from derivations.meaning.names import Name, mentions
from derivations.notation.syntax import Syntax
from derivations.terms.nodes import Function, Law, Term, Trait

_REMEMBERED = 16
"""Entries of each kind kept for one letter, so that time grows no faster than the document."""


class Extent(IntEnum):
    SENTENCE = 0
    ITEM = 1
    PARAGRAPH = 2
    THEOREM = 3
    """A theorem with its proof."""
    SECTION = 4
    DOCUMENT = 5


class Standing(Enum):
    FIRM = auto()
    WEAK = auto()
    """May still be meant: it can confirm a claim, but not refute one."""
    GONE = auto()


class Array(Enum):
    SCALAR = auto()
    VECTOR = auto()
    MATRIX = auto()
    SQUARE = auto()


@dataclass(eq=False, kw_only=True)
class Entry:
    firm_for: Extent = Extent.SECTION
    lasts_for: Extent = Extent.DOCUMENT
    standing: Standing = Standing.FIRM
    order: int = 0
    sentence: int = 0
    paragraph: int = 0
    section: int = 0


@dataclass(eq=False)
class Declaration(Entry):
    """What a symbol is. With indices in `name`, it is about every member of that family."""

    name: Name
    array: Array | None = None
    sizes: tuple[Syntax, ...] = ()
    free: bool = False
    """The author gave its whole range."""
    function: bool = False
    special: Function | None = None
    basis: bool = False
    """It is the family of standard basis vectors."""
    rows_of: Name | None = None
    columns_of: Name | None = None
    complex: bool = False
    is_a_set: bool = False
    sized_in: int | None = None
    """The section that gave the sizes, if an earlier declaration did."""


@dataclass(eq=False)
class Caveat(Entry):
    """Something was said of a symbol that we could not read."""

    name: Name
    reason: str
    words: str = ""
    """Those that describe it, if the rest was read."""

    @property
    def binding(self) -> bool:
        """Whether it may well restrict the symbol, and does not merely tell what it stands for."""
        return self.standing is Standing.FIRM


@dataclass(eq=False)
class Binding(Entry):
    """`name(parameters) = body`, or a value for the product of the `factors`."""

    name: Name
    body: Syntax
    parameters: tuple[Name, ...] = ()
    factors: tuple[Syntax, ...] = ()
    is_value: bool = False
    printed: Syntax | None = None
    """The rounding of its value that the author went on to print."""
    restated: Syntax | None = None
    """The last side of its chain, where that is not known to equal `body`."""
    general: bool = True
    """Whether it is about every member of its family, and no recurrence."""
    noise: Name | None = None
    """The ε of a model `y = Xβ + ε`. Such a y is data, except where chance is the subject."""
    approximate: bool = False
    domain: tuple[Syntax, ...] = ()
    """The bounds that its own sentence sets on its parameters."""
    partial: bool = False
    """Words give it other values elsewhere."""
    wrong: bool = False
    """It was refuted. What follows from it is not blamed again."""
    rests_on: tuple["Binding", ...] = ()
    data_set: list["Binding"] | None = None
    """All that its table declared; they lapse together."""
    text: str = ""

    @property
    def lapsed(self) -> bool:
        return self.standing is Standing.GONE or any(other.lapsed for other in self.rests_on)


@dataclass(frozen=True)
class Described:
    subject: Syntax
    trait: Trait


@dataclass(frozen=True)
class Drawn:
    """A parameter of None is one that the author left open."""

    subject: Syntax
    law: Law = Law.ANY
    parameters: tuple[Syntax | None, ...] = ()
    independent_parts: bool = False
    alike: str = ""
    """Shared by symbols that have one law, and so the same open parameters."""


@dataclass(frozen=True)
class Unrelated:
    subjects: tuple[Syntax, ...]


Content = Syntax | Described | Drawn | Unrelated


def trees_of(content: Content) -> tuple[Syntax, ...]:
    match content:
        case Syntax():
            return (content,)
        case Described(subject):
            return (subject,)
        case Drawn(subject, _, parameters):
            return (subject, *filter(None, parameters))
        case Unrelated(subjects):
            return subjects


@dataclass(eq=False)
class Fact(Entry):
    """A hypothesis, or with a `thread` a line that later lines may follow from."""

    content: Content
    thread: object | None = None
    checked: bool = False
    assumed: bool = True
    """If not, it is a premise only for the steps that follow it."""
    hedged: bool = False
    """Its sentence names a property that was not read."""
    reached: tuple[Name, ...] = ()
    """The symbols in the definitions that it uses."""

    @cached_property
    def names(self) -> tuple[Name, ...]:
        return (
            *(name for tree in trees_of(self.content) for name in mentions(tree)),
            *self.reached,
        )


@dataclass(eq=False)
class Sought(Entry):
    """An unknown; with an objective, the point where that is least (or greatest)."""

    name: Name
    objective: Syntax | None = None
    greatest: bool = False
    domain: Syntax | None = None
    met: bool = False


@dataclass(eq=False)
class Usage:
    """What the way in which symbols have been written suggests about those never declared."""

    arrays: set[str] = field(default_factory=set)
    from_zero: set[str] = field(default_factory=set)
    apart: set[str] = field(default_factory=set)
    """Stems whose bold and plain letters stood in one formula."""
    log_bases: tuple[int | None, ...] = (None, 2, 10)
    """None is e."""
    operators: set[str] = field(default_factory=set)
    """The signs that the author has given a meaning of their own."""
    rows: set[str] = field(default_factory=set)
    """The letters of each sentence that speaks of rows."""
    layout: str = ""
    """Of derivatives, if the text names it: `numerator` or `denominator`."""
    geometry: bool = False
    """The section speaks of figures, so its capitals are points."""
    capitals_in: int = -1
    """The sentence that is about matrices."""
    row_vectors: bool = False
    operator_norm: bool = False
    """The section speaks of the spectral norm, so a bare ‖A‖ may be that."""
    implicit_in: int = -1
    """The paragraph that differentiates implicitly."""
    sums_repeated: bool = False
    """An index that is repeated in a product is summed over."""
    indices: set[str] = field(default_factory=set)
    """The letters that have been subscripts."""
    counts: set[str] = field(default_factory=set)
    """The letters that have been the number of terms of a sum."""


E = TypeVar("E", bound=Entry)


class Scope:
    def __init__(self) -> None:
        self.usage = Usage()
        self.roundings: dict[str, Term] = {}
        """For the digits of a printed rounding, the exact value that they came from."""
        self.labelled: dict[str, list[Fact | Binding]] = {}
        self.sentence = self.paragraph = self.section = self.count = 0
        self._entries: dict[tuple[type, str], list[Entry]] = defaultdict(list)
        self._ending: dict[Extent, list[Entry]] = defaultdict(list)
        self._concerning: dict[tuple[type, str], dict[Name, list[Any]]] = defaultdict(dict)

    def add(self, entry: E, about: Iterable[Name]) -> E:
        self.count += 1
        entry.order, entry.sentence, entry.paragraph = self.count, self.sentence, self.paragraph
        entry.section = self.section
        for letter in dict.fromkeys(name.letter for name in about):
            entries = self._entries[type(entry), letter]
            entries.append(entry)
            self._concerning.pop((type(entry), letter), None)
            if len(entries) > 4 * _REMEMBERED:
                entries[:] = [e for e in entries if e.standing is not Standing.GONE][
                    -3 * _REMEMBERED :
                ]
        self._ending[entry.firm_for].append(entry)
        self._ending[entry.lasts_for].append(entry)
        return entry

    def end(self, extent: Extent) -> None:
        for ended in Extent:
            for entry in self._ending.pop(ended, ()) if ended <= extent else ():
                if entry.lasts_for <= extent:
                    entry.standing = Standing.GONE
                elif entry.standing is Standing.FIRM:
                    entry.standing = Standing.WEAK
        self.paragraph += extent >= Extent.PARAGRAPH
        if extent >= Extent.SECTION:
            self.section += 1
            self.usage.geometry = self.usage.operator_norm = False
            self.roundings.clear()

    def hypotheses(self) -> list[Fact]:
        """Those of the section that still stand."""
        entries = self._ending.get(Extent.SECTION, ())
        facts = (entry for entry in entries if isinstance(entry, Fact) and entry.assumed)
        return [fact for fact in facts if fact.standing is Standing.FIRM]

    def latest(self, kind: type[E], name: Name) -> Iterator[E]:
        """The standing entries of one kind that concern the name's letter, newest first."""
        for entry in reversed(self._entries.get((kind, name.letter), ())):
            if isinstance(entry, kind) and entry.standing is not Standing.GONE:
                yield entry

    def _about(self, kind: type[E], name: Name, concerns: Callable[[E, Name], bool]) -> list[E]:
        """Newest first; some may have ended since."""
        known = self._concerning[kind, name.letter]
        if (entries := known.get(name)) is None:
            entries = known[name] = [e for e in self.latest(kind, name) if concerns(e, name)]
        return entries

    def declaration(self, name: Name) -> Declaration | None:
        """For an indexed name: that of this very member, or else of its family."""
        for entry in self._about(Declaration, name, _declares):
            if entry.standing is not Standing.GONE:
                return entry
        return None

    def caveat(self, name: Name) -> Caveat | None:
        declared = self.declaration(name)
        since = declared.sentence if declared and declared.free else -1
        about = [
            entry
            for entry in self.latest(Caveat, name)
            if entry.sentence >= since and name.stem == entry.name.stem
            if not (name.is_numbered and entry.name.is_numbered and name != entry.name)
        ]
        return next((entry for entry in about if entry.binding), about[0] if about else None)

    def bindings(self, name: Name) -> Iterator[Binding]:
        """Newest first. A later declaration or range of the name sets its values aside."""
        entries = self._about(Binding, name, _binds)
        declared = self.declaration(name) if entries else None
        since = declared.sentence if declared and declared.free else 0
        return (entry for entry in entries if entry.sentence >= since and not entry.lapsed)

    def binding(self, name: Name) -> Binding | None:
        """The newest, in either typeface unless the text uses them apart."""
        if known := next(self.bindings(name), None):
            return known
        apart = name.stem in self.usage.apart or self.declaration(name)
        return None if apart else next(self.bindings(name.twin), None)

    def recurrence(self, name: Name) -> Binding | None:
        """The newest rule that gives a member of the name's family by the ones before."""
        rules = (b for b in self.latest(Binding, name) if b.name.key == name.key and not b.general)
        return next(rules, None) if name.indices else None

    def has_local_hypothesis(self, names: Iterable[Name]) -> bool:
        facts = (fact for name in names for fact in self.facts(name))
        return any(fact.assumed and fact.lasts_for <= Extent.ITEM for fact in facts)

    def leads_to(
        self, tree: Syntax, name: Name, hidden: Iterable[Name] = (), any_member: bool = False
    ) -> bool:
        """Whether the formula has this name, perhaps inside the definitions that it uses."""
        pending, seen = [tree], set(hidden)
        while pending:
            for other in mentions(pending.pop()):
                if other.single == name.single or (
                    other.whole == name and other.indices and any_member
                ):
                    return True
                if other not in seen and (binding := self.binding(other)):
                    pending.append(binding.body)
                    seen.update(binding.parameters)
                seen.add(other)
        return False

    def facts(self, name: Name) -> Iterator[Fact]:
        return (f for f in self._about(Fact, name, _bears_on) if f.standing is not Standing.GONE)

    def sought(self, name: Name) -> Sought | None:
        return next((s for s in self.latest(Sought, name) if s.name.single == name.single), None)


def _declares(entry: Declaration, name: Name) -> bool:
    return entry.name.single == name.single or _same_family(entry.name, name)


def _binds(entry: Binding, name: Name) -> bool:
    related = entry.general and _same_family(entry.name, name)
    return (related or entry.name.single == name.single) and not entry.factors


def _bears_on(fact: Fact, name: Name) -> bool:
    return any(name.stem == other.stem and _may_meet(name, other) for other in fact.names)


def _same_family(stated: Name, used: Name) -> bool:
    general = bool(stated.indices) and not stated.is_numbered
    return general and stated.key == used.key and len(stated.indices) == len(used.indices)


def _may_meet(first: Name, second: Name) -> bool:
    return not (first.is_numbered and second.is_numbered and first.indices != second.indices)
