"""Legendre polynomials on [−1, 1]. A polynomial is its coefficients, the constant first."""

from fractions import Fraction

from flint import fmpq, fmpq_mat, fmpq_poly

from exact.options import Basis
from exact.rationals import DataError, Vector, column, fraction, rows_of

Coefficients = tuple[Fraction, ...]
_X = fmpq_poly([0, 1])


def polynomial(q: int) -> Coefficients:
    """L_q, by Bonnet's recurrence (q + 1)·L_{q+1} = (2q + 1)·x·L_q − q·L_{q−1}."""
    return _coefficients(_up_to(q)[-1])


def gram_schmidt(degree: int) -> tuple[Coefficients, ...]:
    """L_0…L_degree by another route: orthogonalise 1, x, x², …, and scale each to 1 at x = 1."""
    found: list[fmpq_poly] = []
    for q in range(_checked(degree) + 1):
        rest = _X**q
        for earlier in found:
            rest -= earlier * (_inner(rest, earlier) / _inner(earlier, earlier))
        found.append(rest / rest(1))
    return tuple(map(_coefficients, found))


def inner(f: Vector, g: Vector) -> Fraction:
    """⟨f, g⟩ = ∫ f(x)·g(x) dx over [−1, 1]."""
    return fraction(_inner(_polynomial(f), _polynomial(g)))


def from_monomials(coefficients: Vector) -> Coefficients:
    """The w with Σ w_q·L_q = Σ a_q·x^q, by projection: w_q = ⟨f, L_q⟩/⟨L_q, L_q⟩."""
    entries = column(coefficients, "coefficients").entries()
    f = fmpq_poly(entries)
    return tuple(fraction(_inner(f, L) / _inner(L, L)) for L in _up_to(len(entries) - 1))


def to_monomials(weights: Vector) -> Coefficients:
    """The a with Σ a_q·x^q = Σ w_q·L_q."""
    entries = column(weights, "weights").entries()
    terms = zip(_up_to(len(entries) - 1), entries, strict=True)
    total = sum((L * w for L, w in terms), fmpq_poly())
    return tuple(fraction(total[q]) for q in range(len(entries)))


def features(
    x: Vector, degree: int, basis: Basis | str = Basis.LEGENDRE
) -> tuple[tuple[Fraction, ...], ...]:
    """The matrix Z with rows (1, L_1(xₙ), …, L_degree(xₙ)), or (1, xₙ, …, xₙ^degree)."""
    return rows_of(fmpq_mat(feature_columns(x, degree, Basis(basis))).transpose())


def feature_columns(x: Vector, degree: int, basis: Basis) -> list[list[fmpq]]:
    points = column(x, "x").entries()
    if basis is Basis.LEGENDRE:
        return [list(map(L, points)) for L in _up_to(degree)]
    return [[point**q for point in points] for q in range(_checked(degree) + 1)]


def _up_to(degree: int) -> list[fmpq_poly]:
    found = [fmpq_poly([1]), _X]
    for q in range(1, _checked(degree)):
        found.append((_X * found[q] * (2 * q + 1) - found[q - 1] * q) / (q + 1))
    return found[: degree + 1]


def _checked(degree: int) -> int:
    if degree < 0:
        raise DataError("the degree must not be negative")
    return degree


def _inner(f: fmpq_poly, g: fmpq_poly) -> fmpq:
    antiderivative = (f * g).integral()
    return antiderivative(1) - antiderivative(-1)


def _polynomial(coefficients: Vector) -> fmpq_poly:
    return fmpq_poly(column(coefficients, "coefficients").entries())


def _coefficients(f: fmpq_poly) -> Coefficients:
    return tuple(map(fraction, f.coeffs()))
