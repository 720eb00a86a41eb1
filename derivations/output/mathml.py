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
}
_LINE_LAYOUT = r"(?:align|gather|equation|eqnarray|multline|split|flalign)[a-z]*\*?"
_LAYOUT = re.compile(
    rf"(?P<grid>\\begin\{{(?P<name>[a-zA-Z]*matrix\*?|d?cases|array)\}}.*?\\end\{{(?P=name)\}})"
    rf"|\\(?:begin|end)\{{{_LINE_LAYOUT}\}}|\\(?:label|tag\*?)\{{[^{{}}]*\}}"
    r"|\\(?:nonumber|notag|cr|[bB]igg?[lrm]?)(?![a-zA-Z])"
    r"|\\\\(?:\[[-0-9.]+[a-z]{2}\])?|&|(?P<symbol>\\.)",
    re.DOTALL,
)


def typeset(latex: str) -> str:
    """Safe HTML for a formula set on one line; its source, if it cannot be typeset."""
    source = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_LENGTH:
        return source
    one_line = _LAYOUT.sub(_without_layout, latex)
    try:
        markup = _markup(convert_to_element(one_line))
    except Exception:  # The converter's errors share no base class.
        return source
    styled = markup.replace("<math", '<math displaystyle="true"', 1)
    return nh3.clean(styled, tags=_TAGS, attributes={"*": _ATTRIBUTES})


def _without_layout(found: re.Match[str]) -> str:
    """The converter misplaces an exponent after a `\\big)`, or after a matrix not in braces."""
    return f"{{{found['grid']}}}" if found["grid"] else found["symbol"] or " "


def _markup(element: Element) -> str:
    """The converter's own writer lets the HTML in a `\\text{}` through; here it stays text."""
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items())
    content = escape(unescape(element.text or "")) + "".join(map(_markup, element))
    return f"<{element.tag}{attributes}>{content}</{element.tag}>"
