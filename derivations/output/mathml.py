"""Typesetting a formula as MathML, which browsers show with no script and no download."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

import nh3
from latex2mathml.converter import convert_to_element

MAX_LENGTH = 3000

_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "menclose", "mtable", "mtr", "mtd"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover"),
}
_ATTRIBUTES = {
    *("mathvariant", "displaystyle", "scriptlevel", "stretchy", "fence", "form", "accent"),
    *("movablelimits", "linethickness", "minsize", "maxsize", "width", "columnalign"),
    *("lspace", "rspace"),
}
_TIGHT = {"lspace": "0", "rspace": "0"}
_FENCES, _UNSPACED = frozenset("‖∥|[]"), frozenset(["/", "∇", "′", ".", ""])
_BEFORE_A_SIGN = frozenset("=<>≤≥≠≈([,")
_WITH_LIMITS = frozenset(["∑", "∏", "lim", "min", "max"])
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_ROW_SPACE = r"\[[-0-9.]+[a-z]{2}\]"
_LINE_LAYOUT = r"(?:align|gather|equation|eqnarray|multline|split|flalign)[a-z]*\*?"
_LAYOUT = re.compile(
    rf"(?P<grid>\\begin\{{(?P<name>[a-zA-Z]*matrix\*?|d?cases|array)\}}.*?\\end\{{(?P=name)\}})"
    rf"|\\(?:begin|end)\{{{_LINE_LAYOUT}\}}|\\(?:label|tag\*?)\{{[^{{}}]*\}}"
    r"|\\(?:nonumber|notag|cr|[bB]igg?[lrm]?)(?![a-zA-Z])"
    rf"|\\\\(?:{_ROW_SPACE})?|&|(?P<symbol>\\.)",
    re.DOTALL,
)


def typeset(latex: str) -> str:
    """Safe HTML for a formula set on one line; its source, if it cannot be typeset."""
    source = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_LENGTH:
        return source
    one_line = _LAYOUT.sub(_without_layout, latex)
    try:
        markup = _markup(_as_tex_sets_it(convert_to_element(one_line)))
    except Exception:  # The converter's errors share no base class.
        return source
    styled = markup.replace("<math", '<math displaystyle="true"', 1)
    return nh3.clean(styled, tags=_TAGS, attributes={"*": _ATTRIBUTES})


def _without_layout(found: re.Match[str]) -> str:
    """The converter misplaces an exponent after a `\\big)`, or after a matrix not in braces."""
    if found["grid"]:
        return "{" + re.sub(rf"(?<=\\\\){_ROW_SPACE}", "", found["grid"]) + "}"
    return found["symbol"] or " "


def _text(element: Element) -> str:
    return unescape(element.text or "")


def _as_tex_sets_it(element: Element) -> Element:
    """Left alone, a browser stretches every bar, spaces every sign, and sets limits beside."""
    parts = [_as_tex_sets_it(part) for part in element]
    holds_a_grid = any(part.tag == "mtable" for part in parts)
    for before, part in zip([None, *parts], parts, strict=False):
        if _text(part) == r"\arg":
            part.text = "arg"
        if part.tag != "mo":
            continue
        if _text(part) in _FENCES and not (holds_a_grid or part.get("form")):
            part.attrib |= {"stretchy": "false", **_TIGHT}
        elif _text(part) in _UNSPACED:
            part.attrib |= _TIGHT
        elif _text(part) == "−" and before is not None and _text(before) in _BEFORE_A_SIGN:
            part.set("form", "prefix")
        elif _text(part).isalpha() and _text(part) not in _WITH_LIMITS:
            part.set("rspace", "0.1em")
    if element.tag in _LIMITS and _text(parts[0]) in _WITH_LIMITS:
        element.tag = _LIMITS[element.tag]
        parts[0].set("movablelimits", "true")
    elif element.tag in ("msup", "msubsup") and _text(parts[-1]) == "′":
        scripted = Element("msub" if element.tag == "msubsup" else "mrow")
        scripted.extend(parts[:-1])
        element.tag, element[:] = "mrow", [scripted, parts[-1]]  # The glyph is raised already.
    return element


def _markup(element: Element) -> str:
    """The converter's own writer lets the HTML in a `\\text{}` through; here it stays text."""
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items())
    content = escape(_text(element)) + "".join(map(_markup, element))
    return f"<{element.tag}{attributes}>{content}</{element.tag}>"
