"""The text of an answer that was typed into a course platform's editor."""

import re
from html.parser import HTMLParser

from derivations.limits.budget import LimitExceeded
from derivations.limits.worker import run_bounded

_SHORT = 5000
"""The parser can take quadratic time, so a longer page is read where it can be stopped."""
_OPENS_HTML = re.compile(r"<(?:p|div|span)[ >]")
_BLOCKS = ("p", "div", "br", "li", "tr", "pre", "table")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("script", "style", "title")
_SCRIPTS = {"sup": "^{", "sub": "_{"}


def looks_like_html(text: str) -> bool:
    return _OPENS_HTML.match(text) is not None


def page_text(html: str) -> tuple[str, bool]:
    """Markdown, and whether something is missing from it, such as a picture that is no formula."""
    try:
        return run_bounded(_page_text, html) if len(html) > _SHORT else _page_text(html)
    except (LimitExceeded, AssertionError):  # The parser asserts that the markup is well formed.
        return html, True


def _page_text(html: str) -> tuple[str, bool]:
    page = _Page()
    page.feed(html)
    page.close()
    lines = "".join(page.parts).replace("\xa0", " ").split("\n")
    return "\n".join(filter(None, map(str.strip, lines))), page.has_pictures


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.has_pictures = self._unseen = False
        self._items: list[int] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen = self._unseen or tag in _UNSEEN
        if formula := dict(attrs).get("data-equation-content"):
            self.parts.append(f"${formula}$")
        elif tag in ("img", "math", "svg", "object", "iframe"):
            self.has_pictures = True
        elif tag == "ol":
            self._items.append(0)
        elif tag == "li" and len(self._items) == 1:
            self._items[0] += 1
            self.parts.append(f"\n{self._items[0]}. ")
        elif tag in _HEADINGS:
            self.parts.append("\n# ")
        else:
            self.parts.append("\n" if tag in _BLOCKS else _SCRIPTS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._unseen = self._unseen and tag not in _UNSEEN
        if tag == "ol":
            del self._items[-1:]
        self.parts.append("\n" if tag in _BLOCKS + _HEADINGS else "}" * (tag in _SCRIPTS))

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.parts.append(data)
