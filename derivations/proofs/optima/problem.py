"""An optimum as a problem of minimisation, and what makes a point its solution."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from derivations.proofs.algebra import differentiate
from derivations.proofs.convexity import Curvature, degree
from derivations.proofs.domains import continuity, requirements, smoothness
from derivations.proofs.forms import (
    TWO,
    against_zero,
    apply,
    at_most,
    equals,
    fresh_symbol,
    inner_product,
    less,
    nonnegative,
    nonzero,
    plus,
    positive,
    rewrite,
    squared_norm,
    times,
    vanishes,
    written_places,
)
from derivations.proofs.hypotheses import Context, conjuncts
from derivations.proofs.proof import Proof, Prover, combine, first, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import inverse, subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Extreme, Function, Relation, Sign, Statement, Symbol, Term
from derivations.terms.shapes import ONE, Shape
from derivations.terms.walk import substitute

_BY_COMPARISON = "comparison with every other point"


def _spelled_out(term: Term) -> Term:
    """The 1-norm of a short vector as a sum of absolute values, each with its own kink."""
    if isinstance(term, n.Call) and term.function is Function.NORM_1:
        (vector,) = term.arguments
        if places := written_places(vector):
            return plus(*(apply(Function.ABS, n.Entry(vector, *place)) for place in places))
    return term


def _coordinates(vector: Term, normals: Term, is_one: bool) -> Term:
    """The μ for which `normals · μ` is nearest to `vector`."""
    if is_one:
        return n.Divide(inner_product(normals, vector), squared_norm(normals))
    return times(inverse(times(n.Transpose(normals), normals)), n.Transpose(normals), vector)


@dataclass(frozen=True)
class Problem:
    """Minimise `objective` over the values of `variable` that meet the constraints and at which it
    is defined. Nothing in `claim` speaks of the variable."""

    objective: Term
    variable: Symbol
    constraints: Context
    claim: Claim
    prover: Prover

    @staticmethod
    def of(optimum: n.Optimum, claim: Claim, prover: Prover) -> "Problem":
        name, shape = optimum.variable.name, optimum.variable.shape
        variable = fresh_symbol(name, shape, claim.statement, *claim.context)
        body = rewrite(substitute(optimum.body, {name: variable}), _spelled_out)
        constraints = tuple(
            conjuncts(
                rewrite(substitute(n.And(optimum.constraints), {name: variable}), _spelled_out)
            )
        )
        if (
            isinstance(body, n.Call)
            and body.function is Function.NORM_2
            and optimum.kind is Extreme.ARGMIN
        ):
            body = n.Power(body, TWO)
        objective = body if optimum.kind in (Extreme.MIN, Extreme.ARGMIN) else n.Negate(body)
        return Problem(objective, variable, constraints, claim, prover)

    @property
    def context(self) -> Context:
        return self.claim.context

    def fresh(self, name: str, shape: Shape, *others: Term) -> Symbol:
        return fresh_symbol(
            name, shape, self.variable, self.claim.statement, *self.context, *others
        )

    def at(self, point: Term, term: Term) -> Term:
        return substitute(term, {self.variable.name: point})

    def holds(self, *goals: Statement) -> Proof | None:
        return prove_all("", goals, self.context, self.prover)

    def holds_at(self, point: Term, *goals: Statement) -> Proof | None:
        return self.holds(*(substitute(goal, {self.variable.name: point}) for goal in goals))

    def gradient(self, term: Term) -> Term:
        return differentiate(term, self.variable)

    @cached_property
    def admissible(self) -> Context:
        return (*self.constraints, *requirements(self.objective))

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature(self.variable, (*self.context, *self.constraints), self.prover)

    @cached_property
    def convexity(self) -> Proof | None:
        everywhere = Curvature(self.variable, self.context, self.prover)
        region = combine("", map(everywhere.convex_set, self.constraints))
        return region and combine("", (region, self.curvature.convex(self.objective)))

    @cached_property
    def strict_convexity(self) -> Proof | None:
        convex = self.convexity
        return convex and combine("", (convex, self.curvature.strictly_convex(self.objective)))

    def is_differentiable(self, term: Term) -> bool:
        """Whether `smoothness` lists all that it takes to be so."""
        name = self.variable.name
        return degree(term, name) is not None or continuity(term, name) is not None

    def solved_by(self, point: Term, *, alone: bool) -> Proof | None:
        """That `point` is a minimiser, and with `alone` that there is no other."""
        admissible = self.holds_at(point, *self.admissible)
        proof = admissible and first(self._reasons(point, alone))
        return proof and combine(proof.method, (proof, admissible))

    def _reasons(self, point: Term, alone: bool) -> Iterator[Proof | None]:
        def shape() -> Proof | None:
            return self.strict_convexity if alone else self.convexity

        if stationary := first(self._stationary(point)):
            yield combine(f"convexity and {stationary.method}", (stationary, shape()))
        w, best = self.variable, self.at(point, self.objective)
        rivals = (*self.context, *self.admissible)
        if (strictness := shape() if alone else Proof("")) is not None:
            matched = self.prover(Claim(at_most(best, self.objective), rivals), in_full=True)
            yield combine(_BY_COMPARISON, (matched, strictness))
        if alone:
            gap = subtract(w, point)
            apart = nonzero(gap) if w.shape.is_scalar else positive(squared_norm(gap))
            beaten = self.prover(Claim(less(best, self.objective), (*rivals, apart)), in_full=True)
            yield combine(_BY_COMPARISON, (beaten,))

    def _stationary(self, point: Term) -> Iterator[Proof | None]:
        """A zero gradient, or one that a single active constraint g ≥ 0 balances: ∇f = μ ∇g."""
        slope = self._gradient_at(point, self.objective)
        if slope is None:
            return
        gradient, smooth = slope
        yield combine("a zero gradient", (smooth, self.holds(vanishes(gradient))))
        for constraint in self.constraints:
            if isinstance(constraint, Relation) and constraint.left.shape.columns == ONE:
                sign, slack = against_zero(constraint)
                if sign is Sign.UNEQUAL or (found := self._gradient_at(point, slack)) is None:
                    continue
                jacobian, regular = found
                normals = jacobian if slack.shape.is_scalar else n.Transpose(jacobian)
                multiplier = _coordinates(gradient, normals, slack.shape.is_scalar)
                balance = [
                    vanishes(self.at(point, slack)),
                    equals(gradient, times(normals, multiplier)),
                ]
                balance += [] if sign is Sign.EQUAL else [nonnegative(multiplier)]
                yield combine("the KKT conditions", (smooth, regular, self.holds(*balance)))

    def _gradient_at(self, point: Term, term: Term) -> tuple[Term, Proof] | None:
        is_matrix = term.shape.is_scalar or self.variable.shape.columns == ONE
        if not (is_matrix and self.is_differentiable(term)):
            return None
        smooth = self.holds_at(point, *smoothness(term, self.variable.name))
        return (self.at(point, self.gradient(term)), smooth) if smooth else None
