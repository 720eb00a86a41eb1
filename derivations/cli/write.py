"""`derivations write`: verify derivations, and typeset them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from derivations.cli import complain
from derivations.cli.data_options import (
    column_options,
    data_option,
    design_options,
    model_option,
    output_option,
)
from derivations.cli.options import PATH, Member, Sectioned, option
from derivations.documents.model import InputError
from derivations.output.writing.options import Detail, Format
from exact.options import Basis

if TYPE_CHECKING:
    from derivations.lecture import Derivation
    from derivations.output.writing.api import Written

_derive = partial(option, heading="Derive")
_BY_SUFFIX = {".md": Format.MARKDOWN, ".qmd": Format.MARKDOWN, ".html": Format.HTML}
_BY_SUFFIX |= {".pdf": Format.PDF}


@click.command(cls=Sectioned)
@click.argument(
    "topics",
    nargs=-1,
    metavar="[TOPIC]...",
    help="Topics as `verify` lists them, `all`, or Python files that define a Derivation.",
)
@output_option(
    "--to", type=Member(Format), help="The format; else the one that --output suggests, or latex."
)
@output_option("--output", "-o", type=PATH, help="The file to write; else standard output.")
@output_option("--fragment", is_flag=True, help="Only the body, to paste.")
@output_option(
    "--detail", type=Member(Detail), default="full", help="The key steps, or every step."
)
@output_option(
    "--notation",
    default="z",
    help="z (Z, y, λ/N), phi (Φ, t, λ/2), x (X, β), or a TOML file of symbols.",
)
@output_option("--title", help="The title of the document.")
@output_option("--blanks", is_flag=True, help="A worksheet, and its key.")
@output_option("--figures/--no-figures", default=True, help="Draw the figures that apply.")
@_derive("--minimize", "--minimise", help="An objective to minimise.")
@_derive("--gradient", help="An objective to differentiate.")
@_derive("--over", help="The variable; else w.")
@_derive("--context", help="Prose with LaTeX that declares its symbols.")
@data_option("--data", type=PATH, help="A table to work the example on.")
@column_options
@model_option("--lambda", "lam", help="The example's λ; else 1.")
@design_options
def write(
    topics: tuple[str, ...],
    to: Format | None,
    output: Path | None,
    fragment: bool,
    detail: Detail,
    notation: str,
    title: str | None,
    blanks: bool,
    figures: bool,
    minimize: str | None,
    gradient: str | None,
    over: str | None,
    context: str | None,
    data: Path | None,
    lam: str | None,
    degree: int,
    basis: Basis,
    free_bias: bool,
    standardize: bool,
    **columns: Any,
) -> None:
    """Write derivations as LaTeX, slides, Markdown, HTML or PDF. Every step is verified first."""
    # Imported here, so that the other commands start without SymPy.
    from derivations.documents.datasets import Choices
    from derivations.output.verification import failures
    from derivations.output.writing import api
    from derivations.output.writing.handout import NotVerified

    to = to or _BY_SUFFIX.get(output.suffix.lower() if output else "", Format.LATEX)
    if to is Format.PDF and output is None:
        output = Path(f"{Path(topics[0]).stem if len(topics) == 1 else 'derivation'}.pdf")
    inputs = [Path(name) for name in (*topics, notation, data or "")]
    if output and output.is_file() and any(p.is_file() and p.samefile(output) for p in inputs):
        raise InputError(f"{output} is an input, and would be overwritten")
    try:
        written = api.write(
            *topics,
            *_derived(minimize, gradient, over, context),
            to=to,
            fragment=fragment,
            detail=detail,
            notation=notation,
            title=title,
            blanks=blanks,
            figures=figures,
            data=data,
            lam=lam,
            columns=Choices(**columns),
            degree=degree,
            basis=basis,
            standardize=standardize,
            free_bias=free_bias,
        )
    except NotVerified as error:
        click.echo(failures(error.verification), err=True)
        complain(f"nothing was written: {error}")
        raise SystemExit(1) from None
    for note in written.notes:
        complain(note)
    _deliver(written, output)


def _derived(
    minimize: str | None, gradient: str | None, over: str | None, context: str | None
) -> list["Derivation"]:
    if minimize is None and gradient is None:
        if over is not None or context is not None:
            raise InputError("--over and --context belong to --minimize or --gradient")
        return []
    from derivations.output.readable import readable_prose
    from derivations.tutor import derive

    asked = ((derive.gradient, gradient), (derive.minimize, minimize))
    try:
        found = [make(text, over or "w", context or "") for make, text in asked if text is not None]
    except InputError as error:
        raise InputError(readable_prose(str(error))) from None
    for stop in filter(None, map(derive.why_it_stops, found)):
        complain(readable_prose(stop))
    return found


def _deliver(written: "Written", output: Path | None) -> None:
    from derivations.output.writing.pdf import TexFailed

    if output is None:
        click.echo(written.text_with_key, nl=False)
        if written.omits_figures:
            complain("the figures need --output, to be saved beside the document")
        return
    try:
        saved = written.save(output)
    except TexFailed as failure:
        raise InputError(str(failure)) from None
    places = dict.fromkeys(path if path.parent == output.parent else path.parent for path in saved)
    complain(f"wrote {', '.join(map(str, places))}")
