"""What words say of random variables: "i.i.d. with variance σ²"."""

import re

from derivations.meaning.attributes import words
from derivations.meaning.clauses import Phrase
from derivations.meaning.distributions import arity, drawn_from
from derivations.meaning.entries import Content, Drawn, Unrelated
from derivations.meaning.names import name_of, spelling, with_symbols
from derivations.meaning.sets import ONE, ZERO
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Law

_NAMED = {
    words(r"bernoulli(?: [a-z ]*?(?:parameter|probability|mean))?"): Law.BERNOULLI,
    words(r"(?<!negative )binomial(?:ly)? [a-z ]*?parameters"): Law.BINOMIAL,
    words(r"poisson(?: [a-z ]*?(?:parameter|rate|mean))?"): Law.POISSON,
    words(r"exponential(?:ly)? [a-z ]*?rate(?: parameter)?"): Law.EXPONENTIAL,
    words(r"uniform(?:ly)? (?:[a-z]+ ){0,2}(?:on|over|in|from)(?: the interval)?"): Law.UNIFORM,
}
RANDOM = words(
    "random|estimator|finite (?:variances?|means?|moments?)|noise(?! (?!indep|with)[a-z])", "随机"
)
INDEPENDENT = words(
    r"(?<!not )(?<!ally )(?<!wise )(?<!arly )(?<!arily )"
    r"independent(?:ly)?(?! columns| of| given)|i\. ?i\. ?d\.?|iid",
    "独立",
)
_INDEPENDENT_OF = re.compile(r"(?<!not )(?<!ally )independent of §(?! given)")
_ALTERED = words("truncated|discrete uniform|folded|log-?normal")
_IDENTICAL = words(r"i\. ?i\. ?d\.?|iid|identically distributed", "同分布")
_STANDARD_NORMAL = words("standard (?:normal|gaussian)s?", "标准正态")
_NORMAL = words("normal(?:ly distributed)?|gaussians?", "正态|高斯")
_ZERO_MEAN = words("(?:zero[- ]mean|mean (?:zero|0))", "均值为[0零]")
_UNIT_VARIANCE = words("unit variance|variance one")
MOMENT = re.compile(
    r"(mean|variance|covariance(?: matrix)?|standard deviation|均值|方差)"
    r" ?(?:of |为)?(§|\d+(?:\.\d+)?)"
)
PARAMETER = re.compile(r"(?:parameters?|rate|probability) (?:§ and )?§$")
WORDS = (
    *_NAMED,
    _INDEPENDENT_OF,
    RANDOM,
    INDEPENDENT,
    _STANDARD_NORMAL,
    _ZERO_MEAN,
    _UNIT_VARIANCE,
    _NORMAL,
    MOMENT,
)
"""All that `stated` reads."""


_OTHER_PARAMETERS = {
    Law.NORMAL: words("standard deviation|precision", "标准差"),
    Law.EXPONENTIAL: words("mean|scale", "均值"),
}


def names_its_parameters(law: Law, following: str) -> bool:
    """Whether the words after a law may give its parameters another meaning than the usual."""
    pattern = _OTHER_PARAMETERS.get(law)
    return bool(pattern and pattern.search(following[:50]))


def _moments(text: str, mentioned: list[Phrase]) -> dict[str, Syntax | None]:
    moments: dict[str, Syntax | None] = {}
    for found in MOMENT.finditer(text):
        kind = "mean" if found[1] in ("mean", "均值") else "variance"
        place = text.count("§", 0, found.start(2))
        if found[2] != "§":
            moments[kind] = Syntax(Kind.NUMERAL, found[2])
        elif place < len(mentioned) and not mentioned[place].is_equation:
            moments[kind] = mentioned[place].tree
        if found[1] == "standard deviation" and (spread := moments.get(kind)):
            moments[kind] = with_symbols(parse("s^2"), {"s": spread})
    standard = _STANDARD_NORMAL.search(text)
    if standard or _ZERO_MEAN.search(text):
        moments["mean"] = ZERO
    if standard or _UNIT_VARIANCE.search(text):
        moments["variance"] = ONE
    return moments


def _named_law(text: str, mentioned: list[Phrase]) -> tuple[Law, tuple[Syntax, ...]] | None:
    for pattern, law in _NAMED.items():
        if found := pattern.search(text):
            trees = [p.subject for p in mentioned[text.count("§", 0, found.end()) :] if p.subject]
            if law is Law.UNIFORM:
                interval = trees and trees[0].kind is Kind.FENCE and trees[0].text != "{}"
                trees = list(trees[0].parts[0].items) if interval else []
            return (law, tuple(trees)) if len(trees) == arity(law) else None
    return None


def stated(subjects: list[Syntax], text: str, mentioned: list[Phrase]) -> list[Content]:
    """What the words `text`, in which each `§` is one of `mentioned`, say of their law."""
    marks = (node for phrase in mentioned if phrase.tree for node in phrase.tree.walk())
    perpendicular = RANDOM.search(text) and any(node.is_mark(r"\perp") for node in marks)
    independent = bool(INDEPENDENT.search(text) or perpendicular)
    if _ALTERED.search(text):
        return []
    moments, named = _moments(text, mentioned), _named_law(text, mentioned)
    has_moments = moments and (
        "with" in text or re.search("ha(?:s|ve)", text) or _NORMAL.search(text)
    )
    # A constant may be "independent of n" too.
    are_random = RANDOM.search(text) or all(
        name and name.is_capital for name in map(name_of, subjects)
    )
    apart = _INDEPENDENT_OF.search(text) if are_random else None
    others = [p.tree for p in mentioned[text.count("§", 0, apart.start()) :][:1]] if apart else []
    if not (independent or others or named or has_moments or RANDOM.search(text)):
        return []
    parameters: tuple[Syntax | None, ...] = moments.get("mean"), moments.get("variance")
    if named:
        law, parameters = named
    elif _NORMAL.search(text):
        law = Law.NORMAL
    elif moments or _IDENTICAL.search(text):
        law = Law.MOMENTS
    else:
        law, parameters = Law.ANY, ()
    facts: list[Content] = []
    alike = spelling(subjects[0]) if _IDENTICAL.search(text) else ""
    for tree in subjects:
        name = name_of(tree)
        is_family = name is not None and bool(name.indices) and not name.is_numbered
        parts = independent and (is_family or "entries" in text)
        written = (drawn_from(tree, p.tree, parts) for p in mentioned if p.tree and not named)
        facts.append(next(filter(None, written), Drawn(tree, law, parameters, parts, alike)))
    facts += [Unrelated((tree, other)) for tree in subjects for other in others if other]
    return facts + [Unrelated(tuple(subjects))] * (independent and len(subjects) > 1)
