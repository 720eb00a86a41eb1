"""Whether a scalar vanishes by the scalar equations together, by a bounded Gröbner basis."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq, fmpz_mpoly, fmpz_mpoly_ctx, fmpz_mpoly_vec

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Polynomial
from derivations.proofs.algebra.ratios import Ratio

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_MOST_ATOMS = 16
_LIMITS = 24, 120, 400
"""Of the basis: its length, the terms of a member, and the bits of a coefficient."""


def _relation(atom: Atom) -> Polynomial | None:
    if atom.idempotent:
        return {((atom, 2),): fmpq(1), ((atom, 1),): fmpq(-1)}
    if atom.period:
        return poly.plus({((atom, atom.period[0]),): fmpq(1)}, atom.period[1], -1)
    return None


def follows_from_equations(scope: Scope, value: Ratio) -> bool:
    """A factor that is known not to be zero may multiply the value first."""
    generators, sources = [], set[int]()
    pending, atoms = list(scope.hypotheses.vanishing), set(value.atoms)
    while related := [e for e in pending if not atoms.isdisjoint(poly.atoms_of([e.polynomial]))]:
        for equation in related:
            pending.remove(equation)
            generators.append(equation.polynomial)
            sources |= equation.sources
            atoms.update(poly.atoms_of([equation.polynomial]))
    if not generators or len(atoms) > _MOST_ATOMS:
        return False
    generators += filter(None, map(_relation, sorted(atoms)))
    nonzero = [a for a in sorted(atoms) if scope.signs.nonzero(Ratio.atom(a), ask=False)]
    multiplier = Ratio.monomial(tuple((atom, 2) for atom in nonzero if not atom.period))
    polynomials = [poly.cleared(each) for each in ((value * multiplier).numerator, *generators)]
    ring = poly.Ring(polynomials)
    exported = [ring.export(each) for each in polynomials]
    if not all(map(poly.is_small, exported)):
        return False
    context = fmpz_mpoly_ctx.from_context(ring.context)
    goal, *equations = (
        fmpz_mpoly({powers: number.p for powers, number in each.terms()}, context)
        for each in exported
    )
    basis, _ = fmpz_mpoly_vec(equations, context).buchberger_naive(limits=_LIMITS)
    remainder = goal.reduction_primitive_part(basis)  # type: ignore[attr-defined]
    if not remainder.is_zero():
        return False
    scope.use(sources)
    return True
