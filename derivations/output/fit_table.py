"""A fit for the terminal. Fractions are shown while they are short, and then only decimals."""

from collections.abc import Sequence
from fractions import Fraction

from rich.cells import cell_len

from derivations.documents.datasets import Dataset
from derivations.output.fit_wording import digits_of, event, notes, quantities
from derivations.output.printable import printable
from exact.irrationals import Real
from exact.options import Penalty
from exact.rounding import brief, is_short
from exact.study import Solution, Study

_SIDE_BY_SIDE = 3
_MOST_WEIGHT_COLUMNS = 12
_LONGEST_FRACTION_IN_A_SWEEP = 7
_OBJECTIVES = {
    Penalty.NONE: "Least squares: minimise ‖Zw − y‖²",
    Penalty.RIDGE: "Ridge: minimise ‖Zw − y‖² + λ·Ω(w), with Ω(w) = Σ w²",
    Penalty.ODD: "Ridge: minimise ‖Zw − y‖² + λ·Ω(w), with Ω(w) = Σ w² over the odd orders",
    Penalty.DOUBLING: "Ridge: minimise ‖Zw − y‖² + λ·Ω(w), with Ω(w) = Σ 2^order·w²",
    Penalty.LASSO: "Lasso: minimise ‖Zw − y‖² + λ·Ω(w), with Ω(w) = Σ |w|",
    Penalty.ELASTIC_NET: "Elastic net: minimise ‖Zw − y‖² + λ·Ω(w), with Ω(w) = Σ {l1}|w| + {l2}w²",
    Penalty.SUBSET: "Best subset: minimise ‖Zw − y‖², with Ω(w) weights that are not zero",
}


def fit_table(dataset: Dataset, study: Study, digits: int) -> str:
    few = len(study.solutions) <= _SIDE_BY_SIDE and not any(s.change for s in study.solutions)
    parts = [
        _heading(dataset, study),
        _functions(study),
        *([_side_by_side(study, digits)] if few else _sweep(study, digits)),
        notes(dataset, study),
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in parts if lines)


def _heading(dataset: Dataset, study: Study) -> list[str]:
    design, request = study.design, study.request
    rows = f"{len(design.training.y):,} rows"
    if design.test:
        rows += f", tested on {len(design.test.y):,} more"
    objective = _OBJECTIVES[request.penalty].format(
        l1=f"{brief(request.l1_ratio)}·", l2=f"{brief(1 - request.l1_ratio)}·"
    )
    if request.penalty not in (Penalty.NONE, Penalty.ODD):
        objective += f"; the intercept is {'not ' * request.free_bias}in Ω"
    return [f"{dataset.name}: {dataset.sample.target_name} fitted on {rows}", objective]


def _functions(study: Study) -> list[str]:
    if not study.functions:
        return []
    if study.design.scaling or not all(function.is_short for function in study.functions):
        return ["--format json gives each weight as a rational function of λ."]
    pairs = zip(study.design.terms, study.functions, strict=True)
    return _aligned([[term.name, repr(function)] for term, function in pairs])


def _side_by_side(study: Study, digits: int) -> list[str]:
    """A row for each weight and quantity, and for each fit its fractions and its decimals."""
    solutions = study.solutions
    measured = [quantities(solution) for solution in solutions]
    labels = [*(term.name for term in study.design.terms), *(q.label for q in measured[0])]
    columns = [["", *labels]]
    for solution, measures in zip(solutions, measured, strict=True):
        values = [*solution.weights, *measures.values()]
        fractions = [_fraction(value) for value in values]
        if any("/" in fraction for fraction in fractions):
            columns.append(["exact", *fractions])
        title = "decimal" if solution.unique else "decimal (not unique)"
        columns.append([title, *(_signed(digits_of(value, digits)) for value in values)])
    lines = _aligned(list(zip(*columns, strict=True)))
    lines.insert(1 + len(study.design.terms), "")
    return lines


def _sweep(study: Study, digits: int) -> list[list[str]]:
    """A row for each fit: one table of its quantities, and one of its weights."""
    terms = study.design.terms
    labels = [quantity.label for quantity in quantities(study.solutions[0])]
    summary, weights = [[*labels, ""]], [[labels[0], *(term.name for term in terms)]]
    for solution in study.solutions:
        cells = [_compact(value, digits) for value in quantities(solution).values()]
        summary.append([*cells, _remark(study, solution)])
        if len(terms) <= _MOST_WEIGHT_COLUMNS:
            weights.append([cells[0], *(_compact(w, digits) for w in solution.weights)])
    elsewhere = [f"--format csv or json gives the {len(terms)} weights of each fit."]
    return [_aligned(summary), _aligned(weights) if weights[1:] else elsewhere]


def _remark(study: Study, solution: Solution) -> str:
    remarks = (event(study, solution), "" if solution.unique else "not unique")
    return "; ".join(filter(None, remarks))


def _fraction(value: Real) -> str:
    return _signed(str(value)) if isinstance(value, Fraction) and is_short(value) else ""


def _compact(value: Real, digits: int) -> str:
    fraction = _fraction(value)
    short = 0 < len(fraction[1:]) <= _LONGEST_FRACTION_IN_A_SWEEP
    return fraction if short else _signed(digits_of(value, digits))


def _signed(numeral: str) -> str:
    """With room for a sign, so that the digits line up."""
    return numeral if numeral.startswith("-") else f" {numeral}"


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
