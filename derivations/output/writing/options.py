"""The choices of `write` by name, apart from the writer so that a command line can list them."""

from enum import StrEnum


class Format(StrEnum):
    LATEX = "latex"
    BEAMER = "beamer"
    MARKDOWN = "markdown"
    HTML = "html"
    PDF = "pdf"


class Detail(StrEnum):
    KEY = "key"
    FULL = "full"
