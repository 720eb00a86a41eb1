"""A quadratic in one number, with or without absolute values: the minimum, case by case."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cmp_to_key

import sympy

from derivations.lecture import ArgMin, Derivative, Eq
from derivations.lecture.embedded import embedded
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Term
from derivations.terms.walk import rebuild, subtrees
from derivations.tutor.derive.account import Account, Stuck, said
from derivations.tutor.derive.gradients import differentiate, expander_for
from derivations.tutor.derive.monomials import NotPolynomial, total
from derivations.tutor.derive.scalars import MIRRORED, Scalars

_MOST_KINKS = 6
_OPPOSITE = {
    Sign.LESS: Sign.AT_LEAST,
    Sign.GREATER: Sign.AT_MOST,
    Sign.AT_MOST: Sign.GREATER,
    Sign.AT_LEAST: Sign.LESS,
}


@dataclass(frozen=True)
class Case:
    conditions: tuple[n.Relation, ...]
    best: Term
    reason: str


def minimize_by_cases(account: Account) -> None:
    problem = _Problem(account)
    slopes = [problem.piece(at) for at in range(len(problem.kinks) + 1)]
    problem.require_convex(slopes)
    cases = list(problem.cases(slopes))
    if not cases:
        raise Stuck("the slope never changes sign at a single point, so no minimiser stands alone")
    best = ArgMin(account.J(account.w), account.w)
    for case in cases:
        assuming, hint = tuple(map(embedded, case.conditions)), "Where does the slope change sign?"
        stated = Eq(best, embedded(case.best))
        account.add(stated, case.reason, hint, assuming=assuming)
    if len(cases) > 1:
        *sloping, last = sorted(cases, key=lambda case: len(case.conditions))
        branches = [(case.best, build.both(*case.conditions)) for case in sloping]
        is_the_rest = len(problem.kinks) == 1 and len(cases) == 3
        together = build.cases(
            *branches, (last.best, n.TRUE if is_the_rest else build.both(*last.conditions))
        )
        account.attempt(Eq(best, embedded(together)), "the cases together", "List them.")


class _Problem:
    def __init__(self, account: Account) -> None:
        self.account, self.scalars, self.expander = account, Scalars(), expander_for(account)
        self.variable, self.term = account.variable, account.objective.term
        self.absolutes = [
            part
            for part in subtrees(self.term)
            if isinstance(part, n.Call) and part.function is Function.ABS
            if self.expander.varies(part)
        ]
        for part in subtrees(self.term):  # The constants are named first, and so written first.
            if isinstance(part, n.Symbol) and part.shape.is_scalar and part != self.variable:
                self.scalars.read(part)
        self.x = self.scalars.read(self.variable)
        self.pull = sympy.Integer(0)
        """Minus the slope at 0 of all but the absolute values: z, in (x − z)²/2 + λ|x|."""
        self.lines = {part: self._line(part) for part in self.absolutes}
        self.kinks = sorted({kink for kink, _ in self.lines.values()}, key=cmp_to_key(self._order))
        if len(self.kinks) > _MOST_KINKS:
            raise Stuck(f"it has more than {_MOST_KINKS} kinks, which is the limit")

    def _polynomial(self, term: Term) -> sympy.Expr:
        try:
            monomials = self.expander.expand(term)
            for monomial in monomials:
                self.expander.opened(monomial)
        except NotPolynomial as part:
            if not self.account.steps:
                differentiate(self.account)
            raise Stuck(
                f"{said(part.term)} is not a quadratic in {said(self.variable)}, so setting the"
                " derivative to 0 gives no linear equation to solve"
            ) from None
        return sympy.expand(self.scalars.read(total(monomials, build.number(0))))

    def _line(self, absolute: n.Call) -> tuple[sympy.Expr, bool]:
        """Where what it holds is 0, and whether that rises."""
        line = self._polynomial(absolute.arguments[0])
        slope = line.coeff(self.x)
        rises, falls = (self._knows(slope, sign) for sign in (Sign.GREATER, Sign.LESS))
        is_bound = any(
            isinstance(p, n.Sum) and absolute in subtrees(p) for p in subtrees(self.term)
        )
        if line.coeff(self.x, 2) or not (rises or falls) or is_bound:
            raise Stuck(f"the context does not tell where {said(absolute)} has its kink")
        return sympy.cancel(self.x - line / slope), rises

    def _knows(self, value: sympy.Expr, sign: Sign) -> bool:
        return self.account.knows(self.scalars.compared_with_zero(value, sign))

    def _order(self, first: sympy.Expr, second: sympy.Expr) -> int:
        for order, sign in ((-1, Sign.LESS), (1, Sign.GREATER)):
            if self._knows(first - second, sign):
                return order
        one, other = (said(self.scalars.written(kink)) for kink in (first, second))
        raise Stuck(f"the context does not tell which of {one} and {other} is the greater")

    def _ends(self, at: int) -> Iterator[tuple[sympy.Expr, Sign, Sign]]:
        """Each end of a piece, with the weak and the strict sign of x against it."""
        yield from [(self.kinks[at - 1], Sign.AT_LEAST, Sign.GREATER)] if at else []
        yield from ((kink, Sign.AT_MOST, Sign.LESS) for kink in self.kinks[at : at + 1])

    def _place(self, at: int) -> str:
        if 0 < at < len(self.kinks):
            return "between two kinks"
        return f"{'right' if at else 'left'} of {'every' if self.kinks[1:] else 'the'} kink"

    def piece(self, at: int) -> sympy.Expr:
        """State the objective and its slope between two kinks, and return that slope."""

        def resolved(term: Term) -> Term:
            if not isinstance(term, n.Call) or term not in self.lines:
                return rebuild(term, resolved)
            kink, rises = self.lines[term]
            return (
                term.arguments[0]
                if rises == (self.kinks.index(kink) < at)
                else n.Negate(term.arguments[0])
            )

        account, write, x = self.account, self.scalars, self.x
        value, J = self._polynomial(resolved(self.term)), account.J(account.w)
        closed, inside = (
            tuple(
                embedded(n.Relation(end[which], self.variable, write.written(end[0])))
                for end in self._ends(at)
            )
            for which in (1, 2)
        )
        reason = f"{self._place(at)}, drop the bars and expand" if self.kinks else "expand"
        hint = "What is the sign of each thing between bars?" if self.kinks else "Multiply out."
        account.add(
            Eq(J, embedded(self._by_powers(value))), reason, hint, assuming=closed, key=False
        )
        slope = sympy.diff(value, x)
        derivative = Eq(Derivative(J, account.w), embedded(self._by_powers(slope)))
        reason, hint = "differentiate by the power rule", "Go term by term."
        account.add(derivative, reason, hint, assuming=inside, key=not self.kinks)
        return slope

    def _by_powers(self, value: sympy.Expr) -> Term:
        terms: list[Term] = []
        for k, power in ((2, n.Power(self.variable, build.number(2))), (1, self.variable)):
            if coefficient := value.coeff(self.x, k):
                is_negative = all(
                    t.could_extract_minus_sign() for t in sympy.Add.make_args(coefficient)
                )
                size = self.scalars.expanded(-coefficient if is_negative else coefficient)
                term = power if size == build.number(1) else n.Multiply((size, power))
                terms.append(n.Negate(term) if is_negative else term)
        if (constant := value.coeff(self.x, 0)) or not terms:
            rest = self.scalars.expanded(constant)
            terms += rest.terms if isinstance(rest, n.Add) else [rest]
        return build.add(*terms)

    def require_convex(self, slopes: list[sympy.Expr]) -> None:
        """The slope has to rise within each piece, and may not fall at a kink."""
        rises = [(slope.coeff(self.x), Sign.GREATER) for slope in slopes if slope.coeff(self.x)]
        for kink, before, after in zip(self.kinks, slopes, slopes[1:], strict=False):
            rises.append(((after - before).subs(self.x, kink), Sign.AT_LEAST))
        for rise, sign in rises:
            if not self._knows(rise, sign):
                if rise.is_number:
                    raise Stuck(
                        "the objective is not convex, so a zero of its slope need not be a minimum"
                    )
                size = said(self.scalars.expanded(rise.as_content_primitive()[1]))
                wanted = "positive" if sign is Sign.GREATER else "at least 0"
                raise Stuck(
                    f"the objective is convex if {size} is {wanted}, which the context leaves open"
                )

    def cases(self, slopes: list[sympy.Expr]) -> Iterator[Case]:
        self.pull = sympy.expand(-(slopes[0] + slopes[-1]).subs(self.x, 0) / 2)
        for at, slope in enumerate(slopes):
            if curvature := slope.coeff(self.x):
                turns = [
                    (slope.subs(self.x, kink), Sign.LESS if sign is Sign.GREATER else Sign.GREATER)
                    for kink, _, sign in self._ends(at)
                ]
                place = f"{self._place(at)}, " if self.kinks else ""
                reason = f"{place}the slope rises, so a point with the slope 0 is the minimum"
                yield from self._case(turns, self.x - slope / curvature, reason)
            for kink in self.kinks[at : at + 1]:
                before, after = (each.subs(self.x, kink) for each in slopes[at : at + 2])
                strict = not curvature
                turns = [
                    (before, Sign.LESS if strict else Sign.AT_MOST),
                    (after, Sign.GREATER if strict else Sign.AT_LEAST),
                ]
                yield from self._case(
                    turns, kink, "the slope can jump over 0 at a kink, which is then the minimum"
                )

    def _on_the_data(self, value: sympy.Expr, sign: Sign) -> n.Relation:
        """`−z − λ > 0` as `z < −λ`."""
        if self.pull.is_number:
            return self.scalars.compared_with_zero(value, sign)
        return n.Relation(
            MIRRORED[sign], *map(self.scalars.expanded, (self.pull, value + self.pull))
        )

    def _case(
        self, turns: list[tuple[sympy.Expr, Sign]], best: sympy.Expr, reason: str
    ) -> Iterator[Case]:
        """Nothing if the context rules it out; and no condition that the context gives."""
        if not any(self._knows(value, _OPPOSITE[sign]) for value, sign in turns):
            open_turns = [turn for turn in turns if not self._knows(*turn)]
            conditions = tuple(self._on_the_data(*turn) for turn in open_turns)
            yield Case(conditions, self.scalars.written(best), reason)
