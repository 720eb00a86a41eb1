"""The laws that a formula names: `X \\sim \\mathcal{N}(0, 1)`, `\\mathrm{Gam}(x; a, b)`."""

from itertools import pairwise

from derivations.meaning.entries import Drawn
from derivations.meaning.names import Name, mentions, with_symbols
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Law

_SYMBOLS = {
    spelling: law
    for law, spellings in {
        Law.NORMAL: "n normal gaussian",
        Law.BERNOULLI: "bernoulli bern ber",
        Law.BINOMIAL: "binomial bin binom",
        Law.POISSON: "poisson poiss pois poi",
        Law.UNIFORM: "u uniform unif",
        Law.EXPONENTIAL: "exp exponential",
        Law.LAPLACE: "laplace",
        Law.BETA: "beta bet",
        Law.GAMMA: "gamma gam ga",
    }.items()
    for spelling in spellings.split()
}
_DENSITIES = {
    Law.NORMAL: r"\exp(-\frac12 (x - a)^\top b^{-1} (x - a)) / \sqrt{\det(2 \pi \cdot b)}",
    Law.GAMMA: r"\frac{b^a}{\Gamma(a)} \cdot x^{a - 1} \cdot \exp(-b \cdot x)",
    Law.BETA: r"\frac{\Gamma(a + b)}{\Gamma(a) \Gamma(b)} \cdot x^{a - 1} \cdot (1 - x)^{b - 1}",
    Law.POISSON: r"\frac{a^x \cdot \exp(-a)}{x!}",
    Law.BERNOULLI: r"a^x \cdot (1 - a)^{1 - x}",
    Law.BINOMIAL: r"\binom{a}{x} \cdot b^x \cdot (1 - b)^{a - x}",
}
_COVARIANCES = (r"\Sigma", r"\Lambda", r"\Omega")


def arity(law: Law) -> int:
    return len(law.rpartition(":")[2].split(","))


def drawn_from(subject: Syntax, law: Syntax, independent_parts: bool) -> Drawn | None:
    """`\\mathcal{N}(\\mu, \\sigma^2)`; a bare `(\\mu, \\sigma^2)` gives the moments alone."""
    *name, bracket = law.factors
    if len(name) > 1 or bracket.kind is not Kind.FENCE:
        return None
    found = _SYMBOLS.get(name[0].core.text.lower()) if name else Law.MOMENTS
    parameters = bracket.parts[0].items
    # Authors differ on whether a gamma law has a rate or a scale.
    if found in (None, Law.GAMMA) or len(parameters) != arity(found):
        return None
    return Drawn(subject, found, parameters, independent_parts)


def covariances(tree: Syntax) -> list[Name]:
    """The Σ of each `N(\\mu, \\Sigma)`, and the Λ of `N(x; \\mu, (\\tau \\Lambda)^{-1})`."""
    runs = (node.parts for node in tree.walk() if node.kind is Kind.FACTORS)
    brackets = (
        b for run in runs for head, b in pairwise(run) if head.text == "N" and b.text == "()"
    )
    spreads = (items[-1] for b in brackets if len(items := b.parts[0].items) > 1)
    plain = (x for x in spreads if not any(node.kind is Kind.SUM for node in x.walk()))
    capitals = ([name for name in mentions(x) if name.is_capital] for x in plain)
    return [names[0] for names in capitals if len(names) == 1 and names[0].letter in _COVARIANCES]


def density_of(name: Syntax, arguments: Syntax) -> tuple[Syntax, ...]:
    """The formula for `\\mathcal{N}(x \\mid \\mu, \\Sigma)`. A gamma law has a rate or a scale."""
    law = _SYMBOLS.get(name.text.lower()) if name.kind in (Kind.LETTER, Kind.WORD) else None
    if law not in _DENSITIES or arguments.kind is not Kind.LIST:
        return ()
    if arguments.text.replace(";", "|") != "|" + "," * (arity(law) - 1):
        return ()
    formulas = [parse(_DENSITIES[law])]
    formulas += [with_symbols(formulas[0], {"b": parse("1/b")})] * (law is Law.GAMMA)
    values = dict(zip("xab", arguments.parts, strict=False))
    return tuple(with_symbols(formula, values) for formula in formulas)
