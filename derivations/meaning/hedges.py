"""Signs round a relation that it may not be meant exactly as it stands, or may rest on words."""

import re

from derivations.meaning.cues import spoken
from derivations.meaning.links import Link
from derivations.meaning.names import stems

_MARKED = re.compile(r"\\[bx]?cancel|\\underbrace(?:(?!\\underbrace).)*?\}_\s*\{?\s*[=0\\]")
_OTHER_ARITHMETIC = re.compile(r"\\mathbb\s*\{?[ZF]\}?\s*[_/]|\\[bp]?mod\b[^=]*$")
_OUTSIDE_BEFORE = re.compile(r"(?:[×÷*+/=]|\s[-−x]) *$")
_OUTSIDE_AFTER = re.compile(
    r" *(?:[×÷*+%°]|万|亿|度|"
    + spoken(r"hundred|thousand|\w+illion|dozen|per ?cent|degrees|remainder|[kmgt]i?b")
    + ")"
)
_ON_AN_INTERVAL = re.compile(r",? (?:on|over|in|within|inside|near|around)(?: [a-z]+){0,3} §")
_PREMISE = re.compile(
    spoken(
        r"""ind\.?|independen\w+|uncorrelated|symmetry|ortho\w+|perpendicular|assumptions?|null
        |by (?:construction|hypothesis)|cent(?:e?red|ring)|stationar\w+|eigen\w+|off-diagonal
        |single|sufficiently|(?:large|small) enough|for (?:small|large)|(?:first|second)[- ]order in
        |to (?:first|second|leading) order|approximat\w+|asymptotic\w*|in distribution|almost
        |broadcast\w*|rejected|discard\w*|unless|except""",
        "独立|对称性|正交|近似|舍去",
    )
)
_REASON = re.compile(
    r"(?:"
    + spoken("since|because|under|by|in the|according to", "因为|由于|根据")
    + r")\s*[a-z\u4e00-\u9fff§][^;]*?[a-z\u4e00-\u9fff][,，]"
    + r"|(?:[a-z0-9§]+[ ,]+){3}(?:"
    + spoken("so|hence|thus|therefore")
    + r")|[a-z] means "
)
_NEW_OBJECT = re.compile(r"^(?:after |by )?[a-z]{3,}ing\b")


def unread_marks(link: Link) -> str:
    """Why no failure of this relation can be blamed; empty if there is no such reason."""
    formula = link.right.text.text
    written = f"{link.left.latex} {link.right.latex}"
    if _OUTSIDE_BEFORE.search(link.lead) and link.earlier is None:
        return "a part of it may stand outside the formula"
    if _OUTSIDE_AFTER.match(link.trail) and link.right.side.end >= len(formula.rstrip(" .,")):
        return "a unit or a factor follows it in words"
    if _OTHER_ARITHMETIC.search(link.right.latex) or any(
        map(_OTHER_ARITHMETIC.search, link.beside)
    ):
        return "it may be meant in modular arithmetic"
    if "%" in link.right.latex and re.search(r"\b100\b(?!\s*\\?%)", link.left.latex):
        return "the % may be only a unit"
    if stems(*link.sides) and _MARKED.search(written):
        return "a part of it is marked as having a known value"
    return ""


def names_a_premise(link: Link) -> bool:
    """Whether its sentence names a property or a limit under which alone it may be meant."""
    notes = " ".join(re.findall(r"\\text\w*\s*\{([^{}]*)\}", link.right.text.text)).lower()
    return bool(
        _PREMISE.search(f"{link.lead} {link.trail} {notes}") or _ON_AN_INTERVAL.match(link.trail)
    )


def gives_a_reason(link: Link) -> bool:
    """As in "since the angle is right, …": words may bring in what no formula has said."""
    return bool(_REASON.search(link.lead[-200:]))


def changes_the_object(link: Link) -> bool:
    """As in "doubling the radius, …"."""
    return bool(_NEW_OBJECT.match(link.lead))
