"""Syntax to typed terms and statements."""

from dataclasses import replace
from functools import partial

from derivations.meaning import binders, derivatives, dots, factors, numerals, opaque, sets, symbols

from derivations.meaning.names import (
    Name,
    is_bracket,
    is_transpose_mark,
    listed_names,
    mentions,
    syntax_of,
    name_of,
    spelling,
    unbracketed,
)
from derivations.meaning.scope import Content, Described, Drawn, Unrelated
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Statement, Term, Trait
from derivations.terms.shapes import ONE, Shape
from derivations.terms.walk import free_names

SIGNS = {sign.value: sign for sign in Sign} | dict.fromkeys(
    (":=", "=:", "!=", "?=", r"\equiv", r"\approx", r"\leftarrow"), Sign.EQUAL
)
_DEFINITE = {r"\succ": Trait.POSITIVE_DEFINITE, r"\succeq": Trait.POSITIVE_SEMIDEFINITE}
_NORMS = {"1": Function.NORM_1, "2": Function.NORM_2, r"\infty": Function.NORM_MAX}
_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w", "o/w", "其他", "否则")
_JOINING_WORDS = {"and": ",", "or": "∨", "且": ",", "或": "∨"}
_CONDITION_WORDS = ("if", "for", "when", "如果", "当", "若")


class Elaborator(Session):
    def term(self, tree: Syntax) -> Term:
        self.step()
        if self.roundable and not self.expanding and tree in self.roundable:
            return self.roundable[tree]
        if (name := self.name(tree)) and not self._is_more_than_a_name(tree):
            return symbols.value(self, name)
        match tree:
            case Syntax(Kind.NUMERAL):
                return self._numeral(tree)
            case Syntax(Kind.MARK, r"\infty"):
                return n.INFINITY
            case Syntax(Kind.SUM, _, parts):
                summands = binders.with_reach(dots.without_dots(parts, r"\sum"))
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
                return self._call(Function.BINOMIAL, *map(self.term, parts))
            case Syntax(Kind.ROOT, _, (radicand,)):
                return self._call(Function.SQRT, self._not_a_matrix(self.term(radicand)))
            case Syntax(Kind.ROOT, _, (radicand, degree)):
                exponent = self.make(build.divide, build.number(1), self.term(degree))
                return self.make(build.power, self._not_a_matrix(self.term(radicand)), exponent)
            case Syntax(Kind.FENCE):
                return self._fenced(tree, None)
            case Syntax(Kind.GRID, "cases", rows):
                return self._cases(rows)
            case Syntax(Kind.GRID, _, rows):
                if dotted := self._dotted([c for row in rows for c in row.parts], len(rows)):
                    return dotted
                cells = [[self.term(cell) for cell in row.parts] for row in rows]
                return self._matrix(cells)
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
                return self.raised(self.term(base), script)
            case Syntax(Kind.SUB, _, (base, script)):
                return self._subscripted(base, script)
            case Syntax(Kind.POSTFIX, "%", (inside,)):
                return self.make(build.divide, self.term(inside), build.number(100))
            case Syntax(Kind.POSTFIX, "!", (inside,)) if inside.kind is not Kind.POSTFIX:
                return self._call(Function.FACTORIAL, self.term(inside))
            case Syntax(Kind.POSTFIX, "'", (inside,)):
                return self._primed(inside)
        raise Unsupported(_why_not(tree))

    def _is_more_than_a_name(self, tree: Syntax) -> bool:
        """Whether a prime is a transpose or a derivative, or `x^{(n-1)}` a power."""
        if tree.kind is Kind.SUP and is_bracket(script := tree.parts[1]):
            compound = script.parts[0].kind in (Kind.SUM, Kind.FACTORS, Kind.SIGNED)
            return compound and self.choose("a superscript in brackets", False, True)
        if tree.kind is not Kind.POSTFIX or (base := self.name(tree.parts[0])) is None:
            return False
        name = self.name(tree)
        if name and symbols.is_known(self, name):
            return False
        binding = symbols.binding_of(self, base)
        if binding and binding.parameters:
            return True
        declared = self.scope.declaration(base)
        array = base.face is Face.BOLD or bool(declared and declared.sizes)
        if array or (base.is_capital and base.letter in "XZAB"):
            return self.choose("a prime on a vector", True, False)
        self.doubts.append(f"the prime on {base.stem} may be a derivative or a transpose")
        return False

    def _primed(self, inside: Syntax) -> Term:
        name = self.name(inside)
        if name and (binding := symbols.binding_of(self, name)) and binding.parameters:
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
            self.doubts.append(f"the e in {tree.text} may be Euler's number")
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
        term = self.term(tree.parts[0])
        if sign == "+":
            return term
        if term in self.tuples:
            self.tuples.add(n.Negate(term))
        return n.Negate(term)

    def _call(self, function: Function, *arguments: Term) -> Term:
        return self.make(partial(build.call, function), *arguments)

    def _not_a_matrix(self, term: Term) -> Term:
        if ONE not in self.shape(term):
            raise Unsupported("the root of a matrix is not read")
        return term

    def raised(self, base: Term, script: Syntax) -> Term:
        if is_transpose_mark(script) and not self._is_the_number_t(base, script):
            return base if base in self.tuples else n.Transpose(base)
        if script.kind is Kind.SIGNED and script.text == "-" and is_transpose_mark(script.parts[0]):
            if not self._is_the_number_t(base, script.parts[0]):
                return n.Transpose(self.make(build.inverse, self.square(base)))
        if script.is_mark(r"\circ"):
            self.doubts.append("an angle may be meant as a number of degrees")
            degree = build.divide(n.Constant(n.Named.PI), build.number(180))
            return self.make(build.multiply, base, degree)
        if script.is_mark("+") and base.shape.is_scalar:
            return self._call(Function.MAX, base, build.number(0))
        number = numerals.printed(script, approximate=False)
        exponent = n.Number(number.value) if number else self.term(script)
        if base == n.Constant(n.Named.E):
            return self._call(Function.EXP, exponent)
        if not base.shape.is_scalar:
            if _is_a_half(script):
                self.doubts.append("a matrix has many square roots")
            if build.as_dim(exponent) is None and not _is_a_half(script):
                return opaque.named(self, "power", (self.square(base), exponent), base.shape)
            self.counters.update(n for n, _ in (build.as_dim(exponent) or ONE).names)
            base = base if self.shape(base).is_vector else self.square(base)
        return self.make(build.power, base, exponent)

    def _is_the_number_t(self, base: Term, script: Syntax) -> bool:
        plain = script.kind is Kind.LETTER and script.face is Face.PLAIN
        return plain and base.shape.is_scalar and Name("T") in self.survey.names

    def _is_evaluation(self, base: Syntax) -> bool:
        return not self.survey.has_arrays and not base.parts[1].is_mark("+")

    def _subscripted(self, base: Syntax, script: Syntax) -> Term:
        if base.kind is Kind.FENCE and base.text in ("‖‖", "||"):
            return self._fenced(base, script)
        if base.kind is Kind.FENCE and base.text == "⟨⟩" and len(base.parts[0].items) == 1:
            return self._inner_product(base.parts[0])
        if base.kind is Kind.NUMERAL and base.text in ("0", "1") and self.survey.has_arrays:
            sizes = sets.real_space(joined(Kind.SUP, [Syntax(Kind.LETTER, "R"), script])) or ()
            shape = Shape(*(symbols.dimension(self, size) for size in sizes[:2] or (script,)))
            return n.Filled(build.number(int(base.text)), shape)
        if is_bracket(base) and script.is_mark("+"):
            return self._call(Function.MAX, self.term(base), build.number(0))
        indexed = self.name(joined(Kind.SUB, [Syntax(Kind.LETTER, "x"), script]))
        if not is_bracket(base) or indexed is None or indexed.label:
            raise Unsupported("this subscript is not read")
        return symbols.entry(self, self.term(base), "", indexed.indices)

    def _matrix(self, cells: list[list[Term]]) -> Term:
        width = len(cells[0])
        if any(len(row) != width for row in cells):
            raise Unsupported("the rows of a matrix differ in length")
        if any(not cell.shape.is_scalar for row in cells for cell in row):
            cells = self._blocks(cells)
        flat = [cell for row in cells for cell in row]
        rows = range(0, len(flat), width)
        return self.make(lambda *all: build.matrix([all[at : at + width] for at in rows]), *flat)

    def _blocks(self, cells: list[list[Term]]) -> list[list[Term]]:
        """Give each zero the size of its place, and make the blocks line up."""
        zero = build.number(0)

        def is_sizeless(cell: Term) -> bool:
            loose = any(name[0] == "?" for name in free_names(cell))
            return isinstance(cell, n.Filled) and cell.value == zero and loose

        cells = [[zero if is_sizeless(cell) else cell for cell in row] for row in cells]
        heights = [[cell.shape.rows for cell in row if cell != zero] for row in cells]
        widths = [
            [cell.shape.columns for cell in column if cell != zero]
            for column in zip(*cells, strict=True)
        ]
        for sizes in (*heights, *widths):
            if not sizes:
                raise Unsupported("a block of zeros has no size")
            for size in sizes[1:]:
                self.unify(sizes[0], size)
        return [
            [
                build.zero(Shape(height[0], width[0])) if cell == zero else cell
                for cell, width in zip(row, widths, strict=True)
            ]
            for row, height in zip(cells, heights, strict=True)
        ]

    def _fenced(self, tree: Syntax, order: Syntax | None) -> Term:
        inside = tree.parts[0]
        if tree.text in ("⟦⟧", "[]") and inside.kind is Kind.RELATION:
            return build.indicator(self.statement(inside))
        if tree.text == "⟨⟩":
            return self._inner_product(inside)
        if inside.kind is Kind.LIST:
            if tree.text not in ("()", "[]") or set(inside.text) != {","}:
                raise Unsupported("it is about sets")
            return self._tuple(inside.parts)
        term = self.term(inside)
        shape = self.shape(term)
        match tree.text:
            case "()" | "[]" | "{}":
                return term
            case "⌊⌋" | "⌈⌉":
                return self._call(Function.FLOOR if tree.text == "⌊⌋" else Function.CEILING, term)
            case "||" | "‖‖" if shape.is_scalar:
                if tree.text == "||" and any(name.is_capital for name in mentions(inside)):
                    self.doubts.append("the bars may mean a determinant or a size")
                return self._call(Function.ABS, term)
            case "||" if not shape.is_vector and order is None:
                return self._call(Function.DET, self.square(term))
            case "||" | "‖‖":
                return self._norm(term, spelling(order) if order else "")
        raise Unsupported("it is about intervals")

    def _dotted(self, cells: list[Syntax], height: int) -> Term | None:
        """A row or a column such as `(x_1, \\dots, x_n)`."""
        if height not in (1, len(cells)) or len(cells) < 3 or not cells[-2].is_mark(r"\dots"):
            return None
        if (found := dots.run_from_one(cells[:-2], cells[-1])) is None:
            return None
        vector = binders.vector_of(self, *found)
        return vector if height > 1 else n.Transpose(vector)

    def _tuple(self, items: tuple[Syntax, ...]) -> Term:
        if items[0] != items[-1] and (dotted := self._dotted(list(items), len(items))):
            self.tuples.add(dotted)
            return dotted
        entries: list[Term] = []
        for before, item, after in zip((None, *items), items, (*items[1:], None), strict=False):
            if not item.is_mark(r"\dots") or before is None or before != after:
                entries.append(self.term(item))
                if not entries[-1].shape.is_scalar:
                    raise Unsupported("a list of vectors is not read")
                continue
            entries.append(n.Filled(entries[-1], Shape(self.loose_size())))
            if not numerals.is_zero(before):
                self.doubts.append("it is not said for how many entries the dots stand")
        self.tuples.add(vector := build.column(*entries))
        return vector

    def _norm(self, term: Term, order: str) -> Term:
        if order in ("F", "Fro", "fro") or (self.shape(term).is_vector and not order):
            return self._call(Function.NORM_2, term)
        if not self.shape(term).is_vector and order in ("", "2"):
            self.doubts.append("the norm of a matrix may not be Frobenius'")
        elif order not in _NORMS or not self.shape(term).is_vector:
            raise Unsupported("this norm is not read")
        return self._call(_NORMS[order or "2"], term)

    def _inner_product(self, inside: Syntax) -> Term:
        if len(inside.items) == 1:
            self.doubts.append("the angle brackets are taken for an average")
            return n.Expectation(self.term(inside))
        if len(inside.items) != 2 or inside.text not in ",|":
            raise Unsupported("these angle brackets are not read")
        if (binding := symbols.binding_of(self, INNER_PRODUCT)) is not None:
            return self.term(_with_functions(binding.body, binding.parameters, inside.items))
        left, right = self.alike(*map(self.term, inside.items))
        if self.shape(left).is_vector:
            return self.make(build.inner, left, right)
        if left.shape.is_scalar:
            raise Unsupported("it is not said which inner product is meant")
        return self._call(Function.TRACE, self.make(build.multiply, n.Transpose(left), right))

    def _cases(self, rows: tuple[Syntax, ...]) -> Term:
        branches = []
        for row in rows:
            cells = [cell for cell in row.parts if cell.kind is not Kind.EMPTY]
            if len(cells) < 2:
                raise Unsupported("a case has no condition")
            branches.append((self.term(cells[0]), self._condition(cells[-1])))
        values = self.alike(*(value for value, _ in branches))
        conditions = [condition for _, condition in branches]
        return self.make(lambda *all: build.cases(*zip(all, conditions, strict=True)), *values)

    def _condition(self, cell: Syntax) -> Statement:
        def worded(tree: Syntax, words: tuple[str, ...]) -> bool:
            text = tree.text.lower().strip(" ,.;")
            return tree.kind in (Kind.PROSE, Kind.WORD) and text in words

        if worded(cell, _OTHERWISE):
            return n.TRUE
        if cell.kind is Kind.RELATION:
            first, *others = cell.parts[0].summands
            head, *rest = first.factors
            if worded(head, _CONDITION_WORDS) and (rest or others):
                kept = [joined(Kind.FACTORS, rest)] if rest else []
                cell = replace(cell, parts=(joined(Kind.SUM, kept + others), *cell.parts[1:]))
            cell = _split_at_words(cell)
        return self.statement(cell)

    def statement(self, tree: Syntax) -> Statement:
        tree = unbracketed(tree)
        if tree.kind is Kind.LIST and set(tree.text) <= {",", "∨"}:
            parts = tuple(map(self.statement, tree.parts))
            return n.Or(parts) if "∨" in tree.text else n.And(parts)
        if tree.kind is not Kind.RELATION:
            raise Unsupported("a condition is in words")
        links = zip(tree.parts[:-2:2], tree.parts[1::2], tree.parts[2::2], strict=True)
        return build.both(*(self.relate(left, sign.text, right) for left, sign, right in links))

    def relate(self, left: Syntax, sign: str, right: Syntax) -> Statement:
        if left.kind is Kind.LIST:
            items = list(map(syntax_of, listed_names(left))) or left.parts
            return build.both(*(self.relate(item, sign, right) for item in items))
        if right.kind is Kind.LIST and sign == "=" and name_of(left):
            return n.Or(tuple(self.relate(left, sign, item) for item in right.parts))
        if sign == r"\in":
            if (found := sets.membership(left, right)) is None or not found[1]:
                raise Unsupported("it is about sets")
            return build.both(*map(self.content, found[1]))
        if sign in _DEFINITE:
            gap = self.term(left if numerals.is_zero(right) else _difference(left, right))
            return n.Has(self.square(gap), _DEFINITE[sign])
        if sign not in SIGNS:
            raise Unsupported(f"the relation {sign} is not checked")
        if self.upper_sign is None and any(map(has_plus_minus, (left, right))):
            options = []
            for self.upper_sign in (True, False):
                options.append(self.relate(left, sign, right))
            self.upper_sign = None
            both = has_plus_minus(left) and has_plus_minus(right)
            return n.And(tuple(options)) if both else n.Or(tuple(options))
        return self.compare(self.term(left), SIGNS[sign], self.term(right))

    def compare(self, left: Term, sign: Sign, right: Term) -> Statement:
        if sign not in (Sign.EQUAL, Sign.UNEQUAL) and not (
            left.shape.is_scalar and right.shape.is_scalar
        ):
            stated = [term for term in (left, right) if not term.shape.is_scalar]
            if all(free_names(term) <= self.shaped | self.counters for term in stated):
                raise Unsupported("an inequality between vectors or matrices is not read")
        return self.make(partial(build.relation, sign), *self.alike(left, right))

    def content(self, content: Content) -> Statement:
        match content:
            case Syntax():
                return self.statement(content)
            case Described(subject, trait):
                term = self.term(subject)
                if trait not in (Trait.INTEGER, Trait.FULL_COLUMN_RANK):
                    term = self.square(term)
                    self.make(build.inverse, term)
                return n.Has(term, trait)
            case Drawn():
                return self._drawn(content)
            case Unrelated(subjects):
                return n.Independent(tuple(self._random(subject).name for subject in subjects))

    def _random(self, subject: Syntax) -> n.Symbol | n.Member:
        variable = self.term(subject)
        if not isinstance(variable, n.Symbol | n.Member):
            raise Unsupported("the law of a compound term is not read")
        return variable

    def _drawn(self, drawn: Drawn) -> Statement:
        variable = self._random(drawn.subject)
        entrywise = drawn.independent_parts and isinstance(variable, n.Symbol)
        whole = not entrywise and not variable.shape.is_scalar
        rows = variable.shape.rows
        models = [variable, n.Identity(rows)] if whole else [build.number(1)] * 2
        parameters = []
        for place, (tree, model) in enumerate(zip(drawn.parameters, models, strict=False)):
            unsaid = n.Symbol(f"?parameter {place} of {variable.name}", model.shape)
            given = unsaid if tree is None else self.alike(model, self.term(tree))[1]
            parameters.append(self.make(build.equal, model, given).right)
        return n.Random(variable, drawn.law, tuple(parameters), drawn.independent_parts)


INNER_PRODUCT = Name("⟨⟩")


def has_plus_minus(tree: Syntax) -> bool:
    return any(node.kind is Kind.SIGNED and node.text in (r"\pm", r"\mp") for node in tree.walk())


def _is_a_half(script: Syntax) -> bool:
    return spelling(script).lstrip("-") in ("1/2", "12", "0.5") and script.text != "12"


def _split_at_words(condition: Syntax) -> Syntax:
    """`x > 0 \\text{ and } x < 1` parses as one chain, with the word among the factors of a side."""
    for at, side in enumerate(condition.parts[2:-2], 2):
        for place, summand in enumerate(summands := side.summands):
            factors = (summand.parts[0] if summand.kind is Kind.SIGNED else summand).factors
            cut = next((i for i, f in enumerate(factors) if f.text in _JOINING_WORDS), 0)
            if not cut:
                continue
            end = joined(Kind.FACTORS, factors[:cut])
            end = replace(summand, parts=(end,)) if summand.kind is Kind.SIGNED else end
            start = [joined(Kind.FACTORS, factors[cut + 1 :])] if factors[cut + 1 :] else []
            first = (*condition.parts[:at], joined(Kind.SUM, [*summands[:place], end]))
            second = (joined(Kind.SUM, [*start, *summands[place + 1 :]]), *condition.parts[at + 1 :])
            halves = [joined(Kind.RELATION, first), _split_at_words(joined(Kind.RELATION, second))]
            return joined(Kind.LIST, halves, _JOINING_WORDS[factors[cut].text])
    return condition


def _difference(left: Syntax, right: Syntax) -> Syntax:
    return joined(Kind.SUM, [left, joined(Kind.SIGNED, [joined(Kind.FENCE, [right], "()")], "-")])


def _with_functions(body: Syntax, names: tuple[Name, ...], formulas: tuple[Syntax, ...]) -> Syntax:
    """Put formulas in for the `f(x)` and `g(x)` of an inner product's definition."""
    parts: list[Syntax] = []
    skip = False
    for part in body.parts:
        if skip and is_bracket(part):
            skip = False
            continue
        name = name_of(part)
        skip = name in names
        if name and skip:
            parts.append(joined(Kind.FENCE, [formulas[names.index(name)]], "()"))
        else:
            parts.append(_with_functions(part, names, formulas))
    return replace(body, parts=tuple(parts))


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
