"""The options with which `fit` and `write` are told about a data file."""

from functools import partial
from typing import Annotated, Any

import typer

from derivations.documents.datasets_numerals import Mark
from exact.options import Basis


def option(panel: str, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **settings)


data_option, model_option, output_option = (
    partial(option, panel) for panel in ("Data", "Model", "Output")
)

Target = Annotated[str | None, data_option("The column to predict; else the last.")]
Features = Annotated[
    list[str] | None, data_option("A column to predict from; repeatable. Else all the others.")
]
Ignored = Annotated[list[str] | None, data_option("A column to leave out; repeatable.")]
Split = Annotated[str | None, data_option("The column that marks training and test rows.")]
Decimal = Annotated[Mark | None, data_option("The decimal mark, where it is ambiguous.")]
HeaderLine = Annotated[
    int | None, data_option("The line of the column names; 0 if there is none.", min=0)
]
Degree = Annotated[int, model_option("Expand each feature up to this order.", min=0)]
Polynomials = Annotated[Basis, model_option("The polynomials of that expansion.")]
FreeBias = Annotated[bool, model_option("Do not penalise the intercept.", "--free-bias")]
Standardized = Annotated[
    bool, model_option("Scale to mean 0 and variance 1 on the training rows.", "--standardize")
]
