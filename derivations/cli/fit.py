"""`derivations fit`: regularised regression on a table, in exact arithmetic."""

from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from derivations.cli.data_options import column_options, design_options, model_option, output_option
from derivations.cli.options import PATH, Member, Sectioned
from derivations.documents.model import InputError
from derivations.output.printable import printable
from exact.options import Basis, Penalty, Standardize
from exact.rationals import DataError, nonnegative

if TYPE_CHECKING:
    from derivations.documents.datasets import Dataset
    from exact.study import Study

_STRENGTHS = {Penalty.ELASTIC_NET: ("--lambda",), Penalty.SUBSET: ("--C", "--path")}
"""For the penalties that do not take all three ways to give a strength."""


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


class Picture(StrEnum):
    SVG = "svg"
    PDF = "pdf"


@click.command(cls=Sectioned)
@click.argument(
    "data", type=PATH, required=False, help="A table of numbers. Without one: three example points."
)
@column_options
@model_option(
    "--penalty",
    type=Member(Penalty),
    help="The regulariser Ω; else ridge, or none if no strength is given.",
)
@model_option("--lambda", "lam", multiple=True, help="The strength λ, as 0.5 or 1/2; repeatable.")
@model_option("--C", "-C", "budget", multiple=True, help="Constrain Ω(w) ≤ C instead; repeatable.")
@model_option("--path", is_flag=True, help="Fit at every strength.")
@model_option("--l1-ratio", help="The elastic net's share of L1; else 1/2.")
@design_options
@model_option(
    "--standardize-all", is_flag=True, help="The same, but on training and test rows together."
)
@output_option(
    "--format", type=Member(Format), default="table", help="JSON has every exact value in full."
)
@output_option(
    "--digits",
    type=click.IntRange(1, 1000),
    help="Significant digits; else 6 in a table, 17 otherwise.",
)
@output_option("--plot", is_flag=True, help="Draw the figures that apply to the data.")
@output_option("--plot-to", type=PATH, help="Their folder; else NAME-figures, after the data file.")
@output_option("--plot-format", type=Member(Picture), default="svg", help="Their format.")
def fit(
    data: Path | None,
    penalty: Penalty | None,
    lam: tuple[str, ...],
    budget: tuple[str, ...],
    path: bool,
    l1_ratio: str | None,
    degree: int,
    basis: Basis,
    free_bias: bool,
    standardize: bool,
    standardize_all: bool,
    format: Format,
    digits: int | None,
    plot: bool,
    plot_to: Path | None,
    plot_format: Picture,
    **columns: Any,
) -> None:
    """Fit least squares, ridge or the lasso to a table, in exact arithmetic."""
    # Imported here, so that the other commands start without the solvers.
    from derivations.documents.datasets import EXAMPLE, Choices, read_dataset
    from derivations.output.fit_export import fit_csv, fit_json
    from derivations.output.fit_table import fit_table
    from derivations.output.fit_wording import notes
    from exact.design import Design
    from exact.study import Request, study

    choices = Choices(**columns)
    rows = Standardize.ALL if standardize_all else Standardize.TRAINING if standardize else None
    try:
        lams = tuple(nonnegative(text, "--lambda") for text in lam)
        budgets = tuple(nonnegative(text, "--C") for text in budget)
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
            click.echo(fit_table(dataset, result, digits or 6))
        case Format.JSON:
            click.echo(fit_json(dataset, result, digits or 17))
        case Format.CSV:
            click.echo(fit_csv(result, digits or 17))
            for note in notes(dataset, result):
                click.echo(note, err=True)
    if plot or plot_to:
        _plot(
            dataset,
            result,
            plot_to or Path(f"{data.stem if data else 'example'}-figures"),
            plot_format,
        )


def _plot(dataset: "Dataset", result: "Study", folder: Path, kind: Picture) -> None:
    from derivations.output.figures.fits import Fits
    from derivations.output.figures.of_data import figures_of

    folder.mkdir(parents=True, exist_ok=True)
    for figure in figures_of(Fits.of(dataset.sample, result)):
        path = folder / f"{figure.name}.{kind}"
        path.write_bytes(figure.render(kind.value))
        click.echo(printable(f"{path}: {figure.caption}"), err=True)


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
