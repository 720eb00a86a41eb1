"""The options with which `fit` and `write` are told about a data file."""

from collections.abc import Callable
from functools import partial, reduce

from click import IntRange

from derivations.cli.options import F, Member, option
from derivations.documents.datasets_numerals import Mark
from exact.options import Basis

data_option, model_option, output_option = (
    partial(option, heading=heading) for heading in ("Data", "Model", "Output")
)


def _all_of(*options: Callable[[F], F]) -> Callable[[F], F]:
    return lambda command: reduce(lambda so_far, add: add(so_far), reversed(options), command)


column_options = _all_of(
    data_option("--target", help="The column to predict; else the last."),
    data_option(
        "--feature",
        "features",
        multiple=True,
        help="A column to predict from; repeatable. Else all others.",
    ),
    data_option("--ignore", "ignored", multiple=True, help="A column to leave out; repeatable."),
    data_option("--split", help="The column that marks training and test rows."),
    data_option("--decimal", type=Member(Mark), help="The decimal mark, where it is ambiguous."),
    data_option(
        "--header-line", type=IntRange(0), help="The line of the column names; 0 if there is none."
    ),
)
design_options = _all_of(
    model_option(
        "--degree", type=IntRange(0), default=1, help="Expand each feature up to this order."
    ),
    model_option(
        "--basis", type=Member(Basis), default="monomial", help="The polynomials of that expansion."
    ),
    model_option("--free-bias", is_flag=True, help="Do not penalise the intercept."),
    model_option(
        "--standardize", is_flag=True, help="Scale to mean 0 and variance 1 on the training rows."
    ),
)
