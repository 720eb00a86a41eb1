"""Scalar algebra by SymPy, with the results written back as a person would write them."""

from fractions import Fraction

import sympy

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Term
from derivations.terms.to_sympy import to_sympy
from derivations.terms.walk import children

_ARITHMETIC = (n.Add, n.Negate, n.Multiply, n.Divide)


class Scalars:
    """Whatever is not arithmetic on scalars, such as an inner product, is a letter to SymPy."""

    def __init__(self) -> None:
        self._letters: dict[Term, sympy.Expr] = {}

    def read(self, term: Term) -> sympy.Expr:
        self._name_the_atoms(term)
        return to_sympy(term, self._letters)

    def written(self, value: sympy.Expr) -> Term:
        """As one fraction in lowest terms."""
        above, below = sympy.fraction(sympy.cancel(value))
        if below == 1 or above == 0:
            return self._polynomial(above)
        if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(above)):
            return n.Negate(self.written(-value))
        return n.Divide(self._polynomial(above), self._polynomial(below))

    def expanded(self, value: sympy.Expr) -> Term:
        """As a sum, with its positive terms first."""
        terms = sorted(
            sympy.expand(value).as_ordered_terms(), key=lambda t: t.could_extract_minus_sign()
        )
        return build.add(*map(self.written, terms))

    def compared_with_zero(self, value: sympy.Expr, sign: Sign) -> n.Relation:
        """With the negative terms moved to the right: `2am − λ > 0` is `2am > λ`."""
        terms = sympy.Add.make_args(sympy.expand(value).as_content_primitive()[1])
        right = -sympy.Add(*(term for term in terms if term.could_extract_minus_sign()))
        left = sympy.Add(*terms) + right
        if left.is_number and not right.is_number:
            left, right, sign = right, left, MIRRORED[sign]
        return n.Relation(sign, self.expanded(left), self.expanded(right))

    def _name_the_atoms(self, term: Term) -> None:
        parts = [part for part in children(term) if not isinstance(part, Statement)]
        is_power = (
            isinstance(term, n.Power)
            and isinstance(term.exponent, n.Number)
            and term.exponent.value.denominator == 1
        )
        if (is_power or isinstance(term, _ARITHMETIC)) and all(p.shape.is_scalar for p in parts):
            for part in parts:
                self._name_the_atoms(part)
        elif not isinstance(term, n.Number):
            self._letters.setdefault(term, sympy.Symbol(f"t{len(self._letters):03}", real=True))

    def _polynomial(self, value: sympy.Expr) -> Term:
        if value.is_Add:
            return self.expanded(value)
        number, factors = value.as_coeff_mul()
        if number < 0:
            return n.Negate(self._polynomial(-value))
        atoms = {letter: term for term, letter in self._letters.items()}
        powers = [(atoms[factor.as_base_exp()[0]], factor.as_base_exp()[1]) for factor in factors]
        powers.sort(key=lambda power: not isinstance(power[0], n.Symbol))
        terms = [base if k == 1 else n.Power(base, build.number(int(k))) for base, k in powers]
        coefficient = build.number(Fraction(number.p, number.q))
        return build.multiply(*[coefficient] * (number != 1 or not terms), *terms)


MIRRORED = {
    Sign.LESS: Sign.GREATER,
    Sign.GREATER: Sign.LESS,
    Sign.AT_MOST: Sign.AT_LEAST,
    Sign.AT_LEAST: Sign.AT_MOST,
}
