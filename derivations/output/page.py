"""Results as one self-contained web page, or as a fragment of one for Jupyter."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from derivations.checking.report import CheckedClaim, Report, Verdict
from derivations.output.mathml import typeset
from derivations.output.printable import printable
from derivations.output.results import UNNAMED, Results, evidence, position, reasoning

_SIGNS = {
    Verdict.PROVED: "✓",
    Verdict.TESTED: "≈",
    Verdict.REFUTED: "✗",
    Verdict.DOUBTFUL: "!",
    Verdict.GIVEN: "≔",
    Verdict.UNCHECKED: "?",
}


def as_page(results: Results) -> str:
    return _render(results, whole_page=True)


def as_fragment(report: Report) -> str:
    return _render(Results((report,)), whole_page=False)


def _formula(claim: CheckedClaim) -> Markup:
    return Markup(typeset(printable(claim.latex or claim.text)))


def _render(results: Results, *, whole_page: bool) -> str:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        results=results,
        whole_page=whole_page,
        signs=_SIGNS,
        unnamed=UNNAMED,
        formula=_formula,
        position=position,
        evidence=evidence,
        reasoning=reasoning,
    )
