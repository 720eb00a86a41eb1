"""`derivations fit`: regularised regression on a table, in exact arithmetic."""

from enum import StrEnum
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from derivations.documents.datasets_numerals import Mark
from derivations.documents.model import InputError
from exact.options import Basis, Penalty, Standardize
from exact.rationals import DataError, nonnegative

_STRENGTHS = {Penalty.ELASTIC_NET: ("--lambda",), Penalty.SUBSET: ("--C", "--path")}
"""For the penalties that do not take all three ways to give a strength."""


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def _option(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **settings)


_data, _model, _output = (partial(_option, panel) for panel in ("Data", "Model", "Output"))


def fit(
    data: Annotated[
        Path | None, typer.Argument(help="A table of numbers. Without one: three example points.")
    ] = None,
    target: Annotated[str | None, _data("The column to predict; else the last.")] = None,
    feature: Annotated[
        list[str] | None, _data("A column to predict from; repeatable. Else all the others.")
    ] = None,
    ignore: Annotated[list[str] | None, _data("A column to leave out; repeatable.")] = None,
    split: Annotated[str | None, _data("The column that marks training and test rows.")] = None,
    decimal: Annotated[Mark | None, _data("The decimal mark, where it is ambiguous.")] = None,
    header_line: Annotated[
        int | None, _data("The line of the column names; 0 if there is none.", min=0)
    ] = None,
    penalty: Annotated[
        Penalty | None, _model("The regulariser Ω; else ridge, or none if no strength is given.")
    ] = None,
    lam: Annotated[
        list[str] | None, _model("The strength λ, as 0.5 or 1/2; repeatable.", "--lambda")
    ] = None,
    budget: Annotated[
        list[str] | None, _model("Constrain Ω(w) ≤ C instead; repeatable.", "--C", "-C")
    ] = None,
    path: Annotated[bool, _model("Fit at every strength.", "--path")] = False,
    l1_ratio: Annotated[str | None, _model("The elastic net's share of L1; else 1/2.")] = None,
    degree: Annotated[int, _model("Expand each feature up to this order.", min=0)] = 1,
    basis: Annotated[Basis, _model("The polynomials of that expansion.")] = Basis.MONOMIAL,
    free_bias: Annotated[bool, _model("Do not penalise the intercept.", "--free-bias")] = False,
    standardize: Annotated[
        bool, _model("Scale to mean 0 and variance 1 on the training rows.", "--standardize")
    ] = False,
    standardize_all: Annotated[
        bool, _model("The same, but on training and test rows together.", "--standardize-all")
    ] = False,
    format: Annotated[Format, _output("JSON has every exact value in full.")] = Format.TABLE,
    digits: Annotated[
        int | None, _output("Significant digits; else 6 in a table, 17 otherwise.", min=1, max=1000)
    ] = None,
) -> None:
    """Fit least squares, ridge or the lasso to a table, in exact arithmetic."""
    # Imported here, so that the other commands start without the solvers.
    from derivations.documents.datasets import EXAMPLE, Choices, read_dataset
    from derivations.output.fit_export import fit_csv, fit_json
    from derivations.output.fit_table import fit_table
    from derivations.output.fit_wording import notes
    from exact.design import Design
    from exact.study import Request, study

    choices = Choices(
        target, tuple(feature or ()), tuple(ignore or ()), split, decimal, header_line
    )
    rows = Standardize.ALL if standardize_all else Standardize.TRAINING if standardize else None
    try:
        lams = tuple(nonnegative(text, "--lambda") for text in lam or ())
        budgets = tuple(nonnegative(text, "--C") for text in budget or ())
        penalty = _checked_penalty(penalty, lams, budgets, path)
        request = Request(penalty, lams, budgets, _l1_share(penalty, l1_ratio), free_bias)
        if data is None and choices != Choices():
            raise InputError("options about columns need a data file")
        dataset = EXAMPLE if data is None else read_dataset(data, choices)
        result = study(Design.of(dataset.sample, degree, basis, rows), request)
    except DataError as error:
        raise InputError(str(error)) from None
    match format:
        case Format.TABLE:
            typer.echo(fit_table(dataset, result, digits or 6))
        case Format.JSON:
            typer.echo(fit_json(dataset, result, digits or 17))
        case Format.CSV:
            typer.echo(fit_csv(result, digits or 17))
            for note in notes(dataset, result):
                typer.echo(note, err=True)


def _checked_penalty(
    penalty: Penalty | None, lams: tuple[Fraction, ...], budgets: tuple[Fraction, ...], path: bool
) -> Penalty:
    given = [
        name for name, used in (("--lambda", lams), ("--C", budgets), ("--path", path)) if used
    ]
    penalty = penalty or (Penalty.RIDGE if given else Penalty.NONE)
    if penalty is Penalty.NONE:
        if given:
            raise InputError(f"--penalty none takes no {given[0]}")
        return penalty
    allowed = _STRENGTHS.get(penalty, ("--lambda", "--C", "--path"))
    if len(given) != 1 or given[0] not in allowed:
        raise InputError(f"--penalty {penalty} needs one strength: {' or '.join(allowed)}")
    return penalty


def _l1_share(penalty: Penalty, given: str | None) -> Fraction:
    if penalty is Penalty.ELASTIC_NET:
        return nonnegative(given or "1/2", "--l1-ratio")
    if given:
        raise InputError("--l1-ratio belongs to --penalty elastic-net")
    return Fraction(1)
