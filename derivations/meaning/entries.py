"""The things that a text can say of a symbol, and for how long each stands.

Entries hold syntax, not terms. A formula is read anew at each use, so it always takes the values,
shapes and hypotheses that are in force there.
"""

from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from derivations.lazy import lazy
from derivations.meaning.names import Name, mentions
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Function, Law, Trait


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
    squared: frozenset[Name] = frozenset()
    """The parameters that stand as squares, as σ does in `p(y | \\sigma^2)`."""
    by_logarithm: bool = False
    is_a_fit: bool = False
    """It is a model such as `y = ax + b`, which the data y need not meet."""
    is_a_centre: bool = False
    """The x of "near x = 0" stays free."""
    case: Syntax | None = None
    """The range of the name under which it was derived."""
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
    def is_labelled(self) -> bool:
        """Whether its subscript, as in `u_r` beside `u_c`, is no index: its formula ignores it."""
        letters = {index.text for index in self.name.indices if index.kind is Kind.LETTER}
        of_parameters = {index.text for name in self.parameters for index in name.indices}
        used = {*"ijklmnqt", *(self.body.texts - of_parameters)}
        return bool(letters) and letters.isdisjoint(used)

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

    @lazy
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
    from_zero: dict[str, int] = field(default_factory=dict)
    """The stems that have had the index 0, each with the last section in which it did."""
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
    methods: set[str] = field(default_factory=set)
    """The ways of fitting that the text has named: `least squares`, or `other`."""
    varied: tuple[Name, ...] = ()
    """The sentence in hand views something "as a function of" these."""
    has_a_t: bool = False
    """A t has stood elsewhere than above something, so `X^t` is a power."""
    averages: bool = False
    """The text speaks of expectation, bias or variance."""
    row_vectors: bool = False
    gamma_scale: bool = False
    """The text speaks of a scale parameter, so a gamma law may have no rate."""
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
