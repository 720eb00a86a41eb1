"""HTML pages that need no script and no download."""

import re
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from derivations.documents.delimiters import OPENER, content_range, find_closer, is_display
from derivations.grading.mark import printed
from derivations.output.mathml import typeset
from derivations.output.printable import printable

_OPENER = re.compile(rf"\\[$\\]|(?P<math>{OPENER})")
_SLOT = "\ue000"
_COMMENT = re.compile(r"<!--.*?-->\n?", re.DOTALL)


def without_comments(markdown: str) -> str:
    return _COMMENT.sub("", markdown).strip()


@lru_cache(maxsize=4096)
def formula(latex: str) -> Markup:
    return Markup(typeset(printable(latex)))


@lru_cache(maxsize=4096)
def prose(markdown: str) -> Markup:
    """The lecturer's Markdown. Formulas come out first, or `_` would be read as emphasis."""
    text, at = without_comments(markdown).replace(_SLOT, ""), 0
    parts, formulas = [], []
    for opener in _OPENER.finditer(text):
        if opener["math"] and opener.start() >= at and (closer := find_closer(text, opener)):
            start, end = content_range(opener, closer)
            kind = "display" if is_display(opener[0]) else "inline"
            formulas.append(f'<span class="{kind}">{formula(text[start:end])}</span>')
            parts.append(text[at : opener.start()])
            at = closer.end()
    html = _markdown().render(_SLOT.join([*parts, text[at:]]))
    typeset_formulas = iter(formulas)
    return Markup(re.sub(_SLOT, lambda _: next(typeset_formulas), html))


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"formula": formula, "prose": prose, "points": printed}
    return environment


def page(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.html").render(**values)
