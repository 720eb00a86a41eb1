"""A worked example as blocks: every step for a few numbers, and tables for many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import PurePath

import exact
from derivations.documents.datasets import EXAMPLE, Dataset
from derivations.lecture.example import Example
from derivations.output.figures.figure import shortened
from derivations.output.writing.blocks import Block, Heading, Math, Paragraph, Prose, Table, listed
from derivations.output.writing.numbers import is_brief, with_rounding
from derivations.output.writing.wording import Wording

_MOST_ROWS, _MOST_MOMENTS = 12, 5
_ERRORS = {None: "the mean", 1: "the sum", 2: "half the sum"}
_SWEEP = tuple(map(Fraction, ("0", "1/10", "1", "10", "100")))


@dataclass(frozen=True)
class ExampleWriter:
    dataset: Dataset
    example: Example
    wording: Wording

    def introduction(self) -> Iterator[Block]:
        design, sample = self.example.design, self.dataset.sample
        names = [term.name for term in design.terms[1:]]
        more = [(f"{len(names) - _MOST_ROWS} more",)] * (len(names) > _MOST_ROWS)
        held_out = f", and {len(design.test.y):,} more are kept for testing" if design.test else ""
        notation = self.example.notation
        bias = "is free of" if notation.free_bias else "shares in"
        scaled = " All but the first are standardised." if design.scaling else ""
        name = f"“{PurePath(self.dataset.name).name}”"
        yield Paragraph(
            (
                f"The data are {'three points' if self.dataset is EXAMPLE else f'from {name}'}, and"
                f" the target is “{sample.target_name}”. The fit is made on"
                f" {len(design.training.y):,} rows{held_out}. The columns of ",
                self.wording.math("Z"),
                " are ",
                *listed([("ones",), *((f"“{name}”",) for name in names[:_MOST_ROWS]), *more]),
                f".{scaled} The weight of the first is the bias, which {bias} the penalty. An error"
                f" is {_ERRORS[notation.divisor]} of the squared residuals.",
            )
        )

    def summary(self) -> Iterator[Block]:
        """In place of the steps, where those would be pages of digits."""
        example, terms = self.example, self.example.design.terms
        solved = example.ridge(example.lam)
        if len(terms) <= _MOST_MOMENTS:
            yield self._words(
                "The inner products of the columns make up ZᵀZ, and those with the target Zᵀy."
            )
            header = ("column", *map(str, range(1, len(terms) + 1)), "target")
            names = [f"{at}. {shortened(term.name)}" for at, term in enumerate(terms, 1)]
            yield _table(header, [(n,) for n in names], example.moments(), exactly=False)
        yield self._words(
            "The weights solve the normal equations in exact arithmetic, and are rounded here. Then"
            " −∇E_in, found from the errors, is exactly the gradient of the penalty term."
            + " Other weights do just as well."
            * (not solved.fit.unique)
        )
        columns = (solved.weights, solved.downhill, solved.pull)
        yield from self._by_weight(("weight", "downhill", "penalty gradient"), columns)

    def sweep(self) -> Iterator[Block]:
        example, test = self.example, self.example.design.test
        lams = sorted({factor * (example.lam or 1) for factor in _SWEEP})
        rows = []
        for lam in lams:
            solved = example.ridge(lam)
            row = (solved.e_in, solved.fit.omega, example.degrees_of_freedom(lam))
            rows.append((*row, self._test_error(solved.fit)) if test else row)
        yield Heading(2, self.wording("Sweeping λ"))
        yield self._words("A larger λ trades training error for smaller weights.")
        header = (
            "strength",
            "training error",
            "penalty",
            "effective df",
            *["test error"] * bool(test),
        )
        yield _table(header, [(Math(with_rounding(lam, exactly=False)),) for lam in lams], rows)

    def lasso_beside_ridge(self) -> Iterator[Block]:
        example = self.example
        ridge, (lasso, weights) = example.ridge(example.lam), example.lasso()
        zeros = sum(not weight for weight in weights)
        yield Heading(2, ("L1 beside L2",))
        yield self._words(
            "The lasso puts the sum of the absolute weights in place of the sum of their squares."
            f" With the same λ it makes {zeros or 'none'} of the {len(weights)} weights exactly 0."
            + " Other weights do just as well."
            * (not lasso.unique)
        )
        errors = [("training error", ridge.e_in, lasso.e_in * self._scale(example.problem.count))]
        if example.design.test:
            errors.append(("test error", self._test_error(ridge.fit), self._test_error(lasso)))
        yield from self._by_weight(("ridge", "lasso"), (ridge.weights, weights), errors)

    def _scale(self, count: int) -> Fraction:
        """From a mean squared error to the course's error."""
        return Fraction(count, self.example.notation.divisor or count)

    def _test_error(self, fit: exact.Fit) -> Fraction:
        test = self.example.design.test
        assert test is not None
        return fit.error(*test) * self._scale(len(test.y))

    def _words(self, text: str) -> Paragraph:
        return Paragraph(self.wording(text))

    def _by_weight(
        self,
        header: tuple[str, ...],
        columns: Sequence[Sequence[Fraction]],
        below: Sequence[tuple[str, Fraction, Fraction]] = (),
    ) -> Iterator[Block]:
        terms = self.example.design.terms
        shown = sorted(sorted(range(len(terms)), key=lambda j: -abs(columns[0][j]))[:_MOST_ROWS])
        if len(shown) < len(terms):
            yield Paragraph((f"These are the {len(shown)} largest of the {len(terms)} weights.",))
        names = [*(shortened(terms[j].name) for j in shown), *(row[0] for row in below)]
        rows = [*([values[j] for values in columns] for j in shown), *(row[1:] for row in below)]
        yield _table(("column", *header), [(name,) for name in names], rows)


def _table(
    header: Sequence[str],
    names: Sequence[Prose],
    rows: Sequence[Sequence[Fraction]],
    exactly: bool = True,
) -> Table:
    """A column shows its fractions beside their roundings only if all of them are brief."""
    brief = [exactly and all(map(is_brief, column)) for column in zip(*rows, strict=True)]
    cells = ([(Math(text),) for text in map(with_rounding, row, brief)] for row in rows)
    body = tuple((name, *row) for name, row in zip(names, cells, strict=True))
    return Table(tuple((title,) for title in header), body)
