"""The border of the library: users' numbers in, FLINT inside, `Fraction`s out.

NumPy, pandas and SymPy objects are recognised by what they can do, so none is imported.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple, SupportsFloat, cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

Number = int | Fraction | Decimal | str | SupportsFloat
Vector = Iterable[Any]
"""Numbers in a sequence, an array, a series, or a matrix of one column."""
Matrix = Iterable[Any] | fmpq_mat
"""Rows of numbers, an array, a data frame, or a SymPy or FLINT matrix."""

MAX_EXPONENT = 1000
_DOUBLE_DIGITS = 15
_RATIONALS = (fmpq, fmpz, Rational)


class DataError(ValueError):
    """The data or a setting poses no problem that can be solved; the message says where and why."""


@Rational.register
class _LowestTerms(NamedTuple):
    """`Fraction` copies a `Rational` as it is, and so does not repeat FLINT's long gcd."""

    numerator: int
    denominator: int


def rational(value: Number) -> Fraction:
    """The exact value of a number. A float means the decimal that it prints as: 0.1 is 1/10."""
    return value if isinstance(value, Fraction) else Fraction(*_ratio(value))


def nonnegative(value: Number, name: str) -> Fraction:
    try:
        number = rational(value)
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
    if number < 0:
        raise DataError(f"{name} must not be negative")
    return number


def vector(values: Vector, name: str) -> tuple[Fraction, ...]:
    return fractions(column(values, name))


def column(values: Vector, name: str) -> fmpq_mat:
    match getattr(values, "shape", None):
        case (_, 1):
            return matrix(values, name)
        case (_,) if (integers := _scaled_doubles(values)) is not None:
            entries, scale = integers
            return fmpq_mat(fmpz_mat(len(entries), 1, entries)) / scale
    return _parsed([_items(values, name)], name, lambda _, n: f"[{n}]").transpose()


def matrix(rows: Matrix, name: str) -> fmpq_mat:
    if isinstance(rows, fmpq_mat):
        return rows
    integers, scale = scaled_matrix(rows, name)
    return fmpq_mat(integers) / scale


def scaled_matrix(rows: Matrix, name: str) -> tuple[fmpz_mat, fmpz]:
    """A matrix as integers over one denominator, on which products need no gcds."""
    if isinstance(rows, fmpq_mat):
        return rows.numer_denom()
    if getattr(rows, "ndim", None) == 2 and (integers := _scaled_doubles(rows)) is not None:
        entries, scale = integers
        return fmpz_mat(entries), fmpz(scale)
    return _parsed(_rows(rows, name), name, "[{}][{}]".format).numer_denom()


def to_flint(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq | fmpz) -> Fraction:
    return Fraction(cast(Rational, _LowestTerms(int(value.numerator), int(value.denominator))))


def fractions(values: fmpq_mat) -> tuple[Fraction, ...]:
    return tuple(map(fraction, values.entries()))


def in_full(value: Fraction | int) -> str:
    """`str(value)`, without Python's limit on the digits of an integer."""
    numerator = str(fmpz(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{fmpz(value.denominator)}"


def rows_of(values: fmpq_mat) -> tuple[tuple[Fraction, ...], ...]:
    return tuple(tuple(map(fraction, row)) for row in values.tolist())


def _ratio(value: object) -> tuple[int, int]:
    if isinstance(value, str):
        return _ratio_of_text(value)
    if isinstance(value, Fraction):
        return value.as_integer_ratio()
    if isinstance(value, _RATIONALS):
        return int(value.numerator), int(value.denominator)
    return _ratio_of_text(str(value))


def _ratio_of_text(text: str) -> tuple[int, int]:
    above, slash, below = text.partition("/")
    if not slash:
        return _decimal(text, text).as_integer_ratio()
    divisor = Fraction(_decimal(below, text))
    if not divisor:
        raise DataError(f"{quoted(text)} divides by zero")
    return (Fraction(_decimal(above, text)) / divisor).as_integer_ratio()


def _decimal(numeral: str, text: str) -> Decimal:
    try:
        number = Decimal(numeral)
    except InvalidOperation:
        raise DataError(f"{quoted(text)} is not a rational number") from None
    if not number.is_finite():
        raise DataError(f"{quoted(text)} is not a finite number")
    if abs(number.adjusted()) > MAX_EXPONENT + len(numeral):
        raise DataError(f"{quoted(text)} has an exponent beyond ±{MAX_EXPONENT}")
    return number


def quoted(text: str) -> str:
    """Users' text as a message shows it."""
    return repr(text if len(text) <= 30 else text[:29] + "…")


def _items(values: Any, name: str) -> list[Any]:
    if hasattr(values, "to_numpy"):  # A series would widen its float32 when iterated.
        values = values.to_numpy()
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise DataError(f"{name} must be a sequence, not {type(values).__name__}")
    items = list(values)
    return [int(item) for item in items] if getattr(values, "dtype", None) == "bool" else items


def _rows(table: Any, name: str) -> list[list[Any]]:
    if hasattr(table, "iloc") and table.ndim == 2:  # By column, so that each keeps its own type.
        columns = [_items(series, name) for _, series in table.items()]
        return [list(row) for row in zip(*columns, strict=True)]
    if hasattr(table, "is_Matrix"):
        table = table.tolist()
    return [_items(row, f"{name}[{n}]") for n, row in enumerate(_items(table, name))]


def _parsed(rows: list[list[Any]], name: str, subscript: Callable[[int, int], str]) -> fmpq_mat:
    if not rows or not rows[0]:
        raise DataError(f"{name} is empty")
    width = len(rows[0])
    entries = []
    for n, row in enumerate(rows):
        if len(row) != width:
            raise DataError(f"{name}[{n}] has {len(row)} entries, but {name}[0] has {width}")
        for j, value in enumerate(row):
            try:
                entries.append(value if type(value) is int else fmpq(*_ratio(value)))
            except DataError as error:
                raise DataError(f"{name}{subscript(n, j)}: {error}") from None
    return fmpq_mat(len(rows), width, entries)


def _scaled_doubles(array: Any) -> tuple[list[Any], int] | None:
    """An array of short decimals as integers over a power of ten, without printing each entry.

    No two decimals of at most 15 digits round to the same double. So if k/10ᵖ rounds to x, and
    k < 10¹⁵, then k/10ᵖ is the decimal that x prints as.
    """
    if hasattr(array, "iloc") and array.ndim == 2 and all(array.dtypes == "float64"):
        array = array.to_numpy()
    plain = type(array).__name__ == "ndarray" and array.dtype in ("float64", "int64")
    if not plain or array.size == 0:
        return None
    if array.dtype == "int64":
        return array.tolist(), 1
    largest = abs(array).max()
    for places in range(_DOUBLE_DIGITS + 1):
        scale = 10**places
        if not largest < 10 ** (_DOUBLE_DIGITS - places):  # True of NaN as well.
            break
        scaled = (array * scale).round()
        if (scaled / scale == array).all():
            return scaled.astype("int64").tolist(), scale
    return None
