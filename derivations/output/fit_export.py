"""A fit for programs: JSON with every exact value in full, and CSV with a row for each fit."""

import csv
import io
import json
import re
from fractions import Fraction

from derivations.documents.datasets import Dataset
from derivations.output.fit_wording import digits_of, event, notes, quantities
from exact.functions import RationalFunction
from exact.irrationals import Algebraic, Real, SquareRoot
from exact.rationals import in_full
from exact.study import Solution, Study

_FORMULA_AFTER_SEMICOLON = re.compile(r'(?<=;)(?=[\s"]*[-=+@])')


def fit_json(dataset: Dataset, study: Study, digits: int) -> str:
    design = study.design
    document: dict[str, object] = {
        "data": dataset.name,
        "target": dataset.sample.target_name,
        "training_rows": len(design.training.y),
        "test_rows": len(design.test.y) if design.test else 0,
        "penalty": study.request.penalty,
        "free_bias": study.request.free_bias,
        "terms": [term.name for term in design.terms],
        "fits": [_solution(solution, digits) for solution in study.solutions],
        "notes": notes(dataset, study),
    }
    if study.functions:
        document["path"] = [_function(function) for function in study.functions]
    if design.scaling:
        document["means"] = [_number(mean, digits) for mean in design.scaling.means]
        document["variances"] = [_number(each, digits) for each in design.scaling.variances]
    if study.rounded_scale:
        document["certified_places"] = study.certified_places
    return json.dumps(document, indent=2, ensure_ascii=False)


def fit_csv(study: Study, digits: int) -> str:
    """Decimals only, since a spreadsheet takes 3/2 for a date.

    No cell begins with the user's text, so none can be a formula.
    """
    keys = [quantity.key for quantity in quantities(study.solutions[0])]
    names = [_inert(f"w[{term.name}]") for term in study.design.terms]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*keys, *names, "unique", "change"])
    for solution in study.solutions:
        values = [*quantities(solution).values(), *solution.weights]
        decimals = [digits_of(value, digits) for value in values]
        writer.writerow([*decimals, str(solution.unique).lower(), _inert(event(study, solution))])
    return text.getvalue().removesuffix("\n")


def _inert(text: str) -> str:
    """Safe too in a spreadsheet that splits the line at semicolons."""
    return _FORMULA_AFTER_SEMICOLON.sub("'", text)


def _solution(solution: Solution, digits: int) -> dict[str, object]:
    entry: dict[str, object] = {
        quantity.key: _number(value, digits) for quantity, value in quantities(solution).items()
    }
    entry["weights"] = [_number(weight, digits) for weight in solution.weights]
    entry["unique"] = solution.unique
    if solution.change:
        entry |= {"entered": solution.change.entered, "left": solution.change.left}
    return entry


def _number(value: Real, digits: int) -> dict[str, object]:
    entry: dict[str, object] = {"decimal": digits_of(value, digits), "exact": None}
    if isinstance(value, Fraction):
        entry["exact"] = in_full(value)
    elif isinstance(value, SquareRoot) and isinstance(value.square, Fraction):
        entry["exact"] = f"{'-' * value.negative}sqrt({in_full(value.square)})"
    elif isinstance(value, Algebraic):
        entry["root_of"] = [in_full(coefficient) for coefficient in value.polynomial]
    return entry


def _function(function: RationalFunction) -> dict[str, list[str]]:
    return {
        "numerator": [in_full(coefficient) for coefficient in function.numerator],
        "denominator": [in_full(coefficient) for coefficient in function.denominator],
    }
