"""`derivations write`: verify derivations, and typeset them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from derivations.cli import complain
from derivations.cli import data_options as options
from derivations.cli.data_options import data_option, model_option, output_option
from derivations.documents.model import InputError
from derivations.output.writing.options import Detail, Format
from exact.options import Basis

if TYPE_CHECKING:
    from derivations.lecture import Derivation
    from derivations.output.writing.api import Written

_derive = partial(options.option, "Derive")
_BY_SUFFIX = {".md": Format.MARKDOWN, ".qmd": Format.MARKDOWN, ".html": Format.HTML}
_BY_SUFFIX |= {".pdf": Format.PDF}


def write(
    topics: Annotated[
        list[str] | None,
        typer.Argument(
            help="Topics as `verify` lists them, `all`, or Python files that define a Derivation.",
            metavar="[TOPIC]...",
        ),
    ] = None,
    to: Annotated[
        Format | None, output_option("The format; else the one that --output suggests, or latex.")
    ] = None,
    output: Annotated[
        Path | None, output_option("The file to write; else standard output.", "--output", "-o")
    ] = None,
    fragment: Annotated[bool, output_option("Only the body, to paste.", "--fragment")] = False,
    detail: Annotated[Detail, output_option("The key steps, or every step.")] = Detail.FULL,
    notation: Annotated[
        str, output_option("z (Z, y, λ/N), phi (Φ, t, λ/2), x (X, β), or a TOML file of symbols.")
    ] = "z",
    title: Annotated[str | None, output_option("The title of the document.")] = None,
    blanks: Annotated[bool, output_option("A worksheet, and its key.", "--blanks")] = False,
    figures: Annotated[bool, output_option("Draw the figures that apply.")] = True,
    minimize: Annotated[
        str | None, _derive("An objective to minimise.", "--minimize", "--minimise")
    ] = None,
    gradient: Annotated[str | None, _derive("An objective to differentiate.")] = None,
    over: Annotated[str | None, _derive("The variable; else w.")] = None,
    context: Annotated[str | None, _derive("Prose with LaTeX that declares its symbols.")] = None,
    data: Annotated[Path | None, data_option("A table to work the example on.")] = None,
    target: options.Target = None,
    feature: options.Features = None,
    ignore: options.Ignored = None,
    split: options.Split = None,
    decimal: options.Decimal = None,
    header_line: options.HeaderLine = None,
    lam: Annotated[str | None, model_option("The example's λ; else 1.", "--lambda")] = None,
    degree: options.Degree = 1,
    basis: options.Polynomials = Basis.MONOMIAL,
    free_bias: options.FreeBias = False,
    standardize: options.Standardized = False,
) -> None:
    """Write derivations as LaTeX, slides, Markdown, HTML or PDF. Every step is verified first."""
    # Imported here, so that the other commands start without SymPy.
    from derivations.documents.datasets import Choices
    from derivations.output.verification import failures
    from derivations.output.writing import api
    from derivations.output.writing.handout import NotVerified

    to = to or _BY_SUFFIX.get(output.suffix.lower() if output else "", Format.LATEX)
    if to is Format.PDF and output is None:
        output = Path(
            f"{Path(topics[0]).stem if topics and len(topics) == 1 else 'derivation'}.pdf"
        )
    inputs = [Path(name) for name in (*(topics or ()), notation, data or "")]
    if output and output.is_file() and any(p.is_file() and p.samefile(output) for p in inputs):
        raise InputError(f"{output} is an input, and would be overwritten")
    try:
        written = api.write(
            *(topics or ()),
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
            columns=Choices(
                target, tuple(feature or ()), tuple(ignore or ()), split, decimal, header_line
            ),
            degree=degree,
            basis=basis,
            standardize=standardize,
            free_bias=free_bias,
        )
    except NotVerified as error:
        typer.echo(failures(error.verification), err=True)
        complain(f"nothing was written: {error}")
        raise typer.Exit(1) from None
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
        typer.echo(written.text_with_key, nl=False)
        if written.omits_figures:
            complain("the figures need --output, to be saved beside the document")
        return
    try:
        saved = written.save(output)
    except TexFailed as failure:
        raise InputError(str(failure)) from None
    places = dict.fromkeys(path if path.parent == output.parent else path.parent for path in saved)
    complain(f"wrote {', '.join(map(str, places))}")
