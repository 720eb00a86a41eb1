"""Syntax to typed terms and statements."""

from dataclasses import replace

from derivations.meaning import (
    brackets,
    derivatives,
    dots,
    factors,
    members,
    numerals,
    opaque,
    sets,
    statements,
    symbols,
)
from derivations.meaning.definitions import binding_of, is_known
from derivations.meaning.names import (
    Name,
    is_bracket,
    is_transpose_mark,
    mentions,
    spelling,
)
from derivations.meaning.reach import with_reach
from derivations.meaning.session import Session, Unsupported, turned
from derivations.meaning.shaping import dimension
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.shapes import ONE, Shape


class Elaborator(Session):
    def term(self, tree: Syntax) -> Term:
        self.step()
        if self.roundable and not self.expanding and tree in self.roundable:
            return self.roundable[tree]
        name = self.name(tree)
        if name and (name.mark or name.label) and (derivative := derivatives.implied(self, name)):
            return derivative
        if name and not self._is_more_than_a_name(tree):
            return symbols.value(self, name)
        match tree:
            case Syntax(Kind.NUMERAL):
                return self._numeral(tree)
            case Syntax(Kind.MARK, r"\infty"):
                return n.INFINITY
            case Syntax(Kind.SUM, _, parts):
                summands = with_reach(dots.summands_without_dots(parts))
                if (far := derivatives.over_a_sum(summands)) and self.choose(
                    "reach of d/dx over a sum", False, True
                ):
                    summands = [far]
                return self.make(build.add, *self.alike(*map(self._summand, summands)))
            case Syntax(Kind.SIGNED):
                return self._summand(tree)
            case Syntax(Kind.FACTORS, _, parts):
                return factors.product(self, parts)
            case Syntax(Kind.FRACTION, _, (above, below)):
                if derivatives.differential(tree):
                    return factors.product(self, (tree,))
                return self.make(build.divide, self.term(above), self.term(below))
            case Syntax(Kind.BINOMIAL, _, parts):
                return self.call(Function.BINOMIAL, *map(self.term, parts))
            case Syntax(Kind.ROOT, _, (radicand,)):
                return self.call(Function.SQRT, self._not_a_matrix(self.term(radicand)))
            case Syntax(Kind.ROOT, _, (radicand, degree)):
                exponent = self.make(build.divide, build.number(1), self.term(degree))
                return self.make(build.power, self._not_a_matrix(self.term(radicand)), exponent)
            case Syntax(Kind.FENCE):
                return brackets.fenced(self, tree, None)
            case Syntax(Kind.GRID, "cases", rows):
                return statements.cases(self, rows)
            case Syntax(Kind.GRID, _, rows):
                if vector := brackets.dotted(
                    self, [c for row in rows for c in row.parts], len(rows)
                ):
                    return vector
                cells = [[self.term(cell) for cell in row.parts] for row in rows]
                return brackets.matrix(self, cells)
            case Syntax(Kind.SUP, _, (base, script)):
                if (
                    base.kind is Kind.SUB
                    and base.parts[0].text == "[]"
                    and self._is_evaluation(base)
                ):
                    bar = replace(
                        tree,
                        parts=(
                            replace(base, parts=(Syntax(Kind.MARK, "|"), base.parts[1])),
                            script,
                        ),
                    )
                    return factors.product(self, (base.parts[0], bar))
                term = self.term(base)
                # A list that is transposed where it is written is a column.
                is_column = base.kind is Kind.FENCE and is_transpose_mark(script)
                if is_column and isinstance(term, n.Matrix) and term in self.tuples:
                    return n.Transpose(turned(term))
                return self._of_a_spread(base, term, script) or self.raised(term, script)
            case Syntax(Kind.SUB, _, (base, script)):
                return self._subscripted(base, script)
            case Syntax(Kind.POSTFIX, "%", (inside,)):
                return self.make(build.divide, self.term(inside), build.number(100))
            case Syntax(Kind.POSTFIX, "!", (inside,)) if inside.kind is not Kind.POSTFIX:
                return self.call(Function.FACTORIAL, self.term(inside))
            case Syntax(Kind.POSTFIX, "'", (inside,)):
                return self._primed(inside)
        raise Unsupported(_why_not(tree))

    def _of_a_spread(self, base: Syntax, term: Term, script: Syntax) -> Term | None:
        """An even power of a σ that was defined by its square."""
        is_a_root = isinstance(term, n.Call) and term.function is Function.SQRT and self.name(base)
        if not (is_a_root and isinstance(term, n.Call) and script.text in ("2", "4")):
            return None
        [square] = term.arguments
        return square if script.text == "2" else build.power(square, build.number(2))

    def _is_more_than_a_name(self, tree: Syntax) -> bool:
        """Whether a prime is a transpose or a derivative, or `x^{(n-1)}` a power."""
        if tree.kind is Kind.SUP and is_bracket(script := tree.parts[1]):
            compound = script.parts[0].kind in (Kind.SUM, Kind.FACTORS, Kind.SIGNED)
            return compound and self.choose("a superscript in brackets", False, True)
        if tree.kind is not Kind.POSTFIX or (base := self.name(tree.parts[0])) is None:
            return False
        name = self.name(tree)
        if name and is_known(self, name):
            return False
        binding = binding_of(self, base)
        if binding and binding.parameters:
            return True
        declared = self.scope.declaration(base)
        array = base.face is Face.BOLD or bool(declared and declared.sizes)
        if array or (base.is_capital and base.letter in "XZAB"):
            return self.choose("a prime on a vector", True, False)
        self.doubt(f"the prime on {base.stem} may be a derivative or a transpose")
        return False

    def _primed(self, inside: Syntax) -> Term:
        name = self.name(inside)
        if name and (binding := binding_of(self, name)) and binding.parameters:
            return derivatives.of_function(self, name, (), 1)
        term = self.term(inside)
        if not term.shape.is_scalar:
            return term if term in self.tuples else n.Transpose(term)
        variables = [other for other in mentions(inside) if other.key in ("x", "t", "z", "w")]
        if len(variables) != 1 or name:
            raise Unsupported("it is not clear what the prime means")
        variable = Syntax(Kind.LETTER, variables[0].letter)
        return derivatives.differentiate(self, derivatives.Differential((variable,)), (inside,))

    def _numeral(self, tree: Syntax) -> Term:
        if (
            tree.face is not Face.PLAIN
            and tree.face is not Face.UPRIGHT
            and tree.text in ("0", "1")
        ):
            return n.Filled(build.number(int(tree.text)), Shape(self.loose_size()))
        if (number := numerals.printed(tree, approximate=False)) is None:
            raise Unsupported(f"the numeral {tree.text} is not read")
        if "e" in tree.text and "." not in tree.text:
            self.doubt(f"the e in {tree.text} may be Euler's number")
        source = self.scope.roundings.get(tree.text)
        if source is not None and self.choose("printed decimals or their sources", False, True):
            return source
        return n.Number(number.value)

    def _summand(self, tree: Syntax) -> Term:
        if tree.kind is not Kind.SIGNED:
            return self.term(tree)
        if tree.text not in ("+", "-", r"\pm", r"\mp"):
            raise Unsupported("it is about sets")
        sign = tree.text
        if sign not in "+-":
            if self.upper_sign is None:
                raise Unsupported("± is not read here")
            sign = "+" if (sign == r"\pm") == self.upper_sign else "-"
        first, *others = tree.parts[0].factors
        if sign == "-" and any(factor.is_mark(r"\bmod") for factor in others):
            return factors.product(self, (replace(tree, parts=(first,)), *others))
        term = self.term(tree.parts[0])
        if sign == "+":
            return term
        if term in self.tuples:
            self.tuples.add(n.Negate(term))
        return n.Negate(term)

    def statement(self, tree: Syntax) -> Statement:
        return statements.statement(self, tree)

    def _not_a_matrix(self, term: Term) -> Term:
        if ONE not in self.shape(term):
            raise Unsupported("the root of a matrix is not read")
        return term

    def raised(self, base: Term, script: Syntax) -> Term:
        if is_transpose_mark(script) and not self._is_the_number_t(base, script):
            return base if base in self.tuples else n.Transpose(base)
        if script.text == "t" and self._is_a_small_transpose(base):
            return n.Transpose(base)
        negated = script.parts[0] if script.kind is Kind.SIGNED and script.text == "-" else None
        if negated and is_transpose_mark(negated) and not self._is_the_number_t(base, negated):
            return n.Transpose(self.make(build.inverse, self.square(base)))
        if script.is_mark(r"\circ"):
            self.doubt("an angle may be meant as a number of degrees")
            degree = build.divide(n.Constant(n.Named.PI), build.number(180))
            return self.make(build.multiply, base, degree)
        if script.is_mark("+") and base.shape.is_scalar:
            return self.call(Function.MAX, base, build.number(0))
        number = numerals.printed(script, approximate=False)
        exponent = n.Number(number.value) if number else self.term(script)
        if base == n.Constant(n.Named.E):
            return self.call(Function.EXP, exponent)
        if not base.shape.is_scalar:
            if _is_a_half(script):
                self.doubt("a matrix has many square roots")
            if build.as_dim(exponent) is None and not _is_a_half(script):
                return opaque.named(self, "power", (self.square(base), exponent), base.shape)
            self.counters.update(n for n, _ in (build.as_dim(exponent) or ONE).names)
            base = base if self.shape(base).is_vector else self.square(base)
        return self.make(build.power, base, exponent)

    def _is_a_small_transpose(self, base: Term) -> bool:
        """Some write `X^t`; but `(I - ηA)^t` is a power."""
        if base.shape.is_scalar or self.scope.usage.has_a_t:
            return False
        return self.shape(base).is_vector or self.choose("a t above a matrix", True, False)

    def _is_the_number_t(self, base: Term, script: Syntax) -> bool:
        plain = script.kind is Kind.LETTER and script.face is Face.PLAIN
        is_named = Name("T") in self.survey.names or self.scope.caveat(Name("T")) is not None
        is_named = is_named or is_known(self, Name("T")) or not self.survey.has_arrays
        return plain and base.shape.is_scalar and is_named

    def _is_evaluation(self, base: Syntax) -> bool:
        return not self.survey.has_arrays and not base.parts[1].is_mark("+")

    def _subscripted(self, base: Syntax, script: Syntax) -> Term:
        if base.kind is Kind.FENCE and base.text in ("‖‖", "||"):
            return brackets.fenced(self, base, script)
        if base.kind is Kind.FENCE and base.text == "⟨⟩" and len(base.parts[0].items) == 1:
            return brackets.inner_product(self, base.parts[0])
        if base.kind is Kind.NUMERAL and base.text in ("0", "1") and self.survey.has_arrays:
            sizes = sets.real_space(joined(Kind.SUP, [Syntax(Kind.LETTER, "R"), script])) or ()
            shape = Shape(*(dimension(self, size) for size in sizes[:2] or (script,)))
            return n.Filled(build.number(int(base.text)), shape)
        if is_bracket(base) and script.is_mark("+"):
            return self.call(Function.MAX, self.term(base), build.number(0))
        indexed = self.name(joined(Kind.SUB, [Syntax(Kind.LETTER, "x"), script]))
        if not is_bracket(base) or indexed is None or indexed.label:
            raise Unsupported("this subscript is not read")
        return members.entry(self, self.term(base), "", indexed.indices)


def _is_a_half(script: Syntax) -> bool:
    return spelling(script).lstrip("-") in ("1/2", "12", "0.5") and script.text != "12"


def _why_not(tree: Syntax) -> str:
    if tree.kind in (Kind.PROSE, Kind.WORD):
        return f"the words “{tree.text}” stand in a term"
    if tree.is_mark(r"\dots"):
        return "the pattern that the dots continue is not clear"
    reasons = {
        Kind.LIST: "a list is no single value",
        Kind.EMPTY: "a side is missing",
        Kind.RELATION: "a relation stands in a term",
    }
    return reasons.get(
        tree.kind, f"{tree.core.text or tree.text or 'this notation'} is not read here"
    )
