"""The blocks of Markdown, as GitHub, MyST, Quarto, R Markdown and Jekyll write it.

A general Markdown parser takes a formula's `- b` for a list and its `=` for an underline, so the
text is read a line at a time, and each formula is taken whole when its opener is met.
"""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from derivations.documents.headings import looks_like_heading
from derivations.documents.located import cut, split, strip
from derivations.documents.markdown_inline import Inline, pieces
from derivations.documents.model import Directive, Formula, Heading, Located, Piece, Words
from derivations.documents.platforms import read_macro_file, read_yaml_macros
from derivations.documents.reading import Reading, first_file, folders_above, load_if_readable
from derivations.documents.sentences import Event, Gap, Place, table, tidy
from derivations.documents.vocabulary import theorem_kind

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=[\w\"' -]+:|#)(.*?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
_PREFIX = re.compile(r"(?P<quote>(?:[ \t]*> ?)*)(?P<indent>[ \t]*)(?P<rest>.*)")
_FENCE = re.compile(r"(?P<marks>`{3,}(?!.*`)|~{3,}|:{3,})[ \t]*(?P<info>.*)")
_FENCE_NAME = re.compile(r"\{?\s*(?:prf:)?([\w-]*)")
_OPTIONS = re.compile(r"---\n(?:[\w-]+:.*\n)+---\n|(?:[ \t>]*:[\w-]+:(?: .*)?\n)*")
_HEADING = re.compile(r"(#{1,6})[ \t]+|<h([1-6])\b[^<>]*>")
_UNDERLINE = re.compile(r"[ \t]*(={3,}|-{3,})[ \t]*$", re.M)
_UNSEEN_LINE = re.compile(
    r"(?:[-*_][ \t]*){3,}$|\[[^\]^]+\]:[ \t]*\S+(?: \".*\")?$|\([\w:.-]+\)=$|\+\+\+"
)
_ITEM = re.compile(
    r"(?:[-+*][ \t]+(?:\[[ xX]\] )?|[•◦▪‣][ \t]*"
    r"|(?P<number>(?:[0-9]{1,3}[.)]|[a-h]\)|\((?:[0-9]{1,2}|[a-h]|[ivx]{1,4})\))[ \t]+))(?=\S)"
)
_PIPE_RULE = re.compile(r"[ \t>]*(?=.*\|)(?=.*-)[-|: \t]+$", re.M)
_INCLUDE = re.compile(
    r"""(?:\{\{<\s*include|\{%-?\s*include(?:_relative)?)\s+("[^"]+"|[^\s"]+)[^{}]*[>%]\}"""
)
_CHILD = re.compile(r"""\bchild\s*[=:]\s*(?:c\()?["']([^"']+)["']""")
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?) +(\w+)|\[!\w+\]")
_OPENS_DISPLAY = re.compile(r"\$\$|\\\[|\\begin\{")
_LEADS_IN = re.compile(r"[\s>]*(?:\$\$|\\\[|\\begin\{|```\{?math|[a-z]|\$[^$\n]+\$[ .,]*$)", re.M)
_BLANK = re.compile(r"[ \t>]*(?:\n|\Z)")
_EMPTY_LINE = re.compile(r"\n[ \t]*\n")

_MACRO_SUFFIXES = (".tex", ".sty", ".html")
_PROSE_DIRECTIVES = re.compile(
    "admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|margin"
    "|sidebar|dropdown|toggle|card|tab-set|tab-item|table|topic|block2?"
)
_CODE_DIRECTIVES = frozenset(("code", "code-block", "code-cell", "literalinclude", "mermaid"))


@dataclass(frozen=True)
class _Item:
    number: int
    numbered: bool
    indent: int


@dataclass(frozen=True)
class _Container:
    """A fenced block of prose."""

    marks: str
    environment: str

    def is_closed_by(self, marks: str) -> bool:
        """Pandoc lets any run of colons close any other."""
        return marks.startswith(":::" if self.marks[0] == ":" else self.marks)


def read_markdown(text: Located, reading: Reading) -> list[Event]:
    return _Blocks(text, reading).read()


class _Blocks:
    """Each method that reads a block returns where the next line begins."""

    def __init__(self, text: Located, reading: Reading) -> None:
        self._text = text
        self._reading = reading
        self._inline = Inline(text, reading)
        self._events: list[Event] = [Gap.BORDER, Place()]
        self._items: list[_Item] = []
        self._containers: list[_Container] = []
        self._after_blank = True
        self._after_stop = True
        self._margin: int | None = None
        """How far the last prose was indented; four columns more make code."""

    def read(self) -> list[Event]:
        at = 0
        if front := _FRONT_MATTER.match(self._text.text):
            read_yaml_macros(cut(self._text, *front.span(1)), self._reading)
            at = front.end()
        while at < len(self._text.text):
            line = self._line_at(at)
            if line["rest"]:
                at = self._block(line)
            else:
                self._events.append(Gap.PARAGRAPH)
                at = line.end() + 1
            self._after_blank = not line["rest"]
        return [*self._events, Gap.BORDER]

    def _line_at(self, at: int) -> re.Match[str]:
        line = _PREFIX.match(self._text.text, at)
        assert line is not None
        return line

    def _block(self, line: re.Match[str]) -> int:
        text, start, end = self._text.text, *line.span("rest")
        indent = _indentation(line)
        if self._after_blank or (self._after_stop and not line["rest"][0].islower()):
            self._leave_items(indent + 1 if _ITEM.match(text, start) else indent)
        if fence := _FENCE.match(text, start, end):
            return self._fence(fence)
        if self._begins_tab_table(line):
            return self._table(line, "\t", line.end() + 1)
        if self._is_code(line, indent):
            return self._indented_code(line, indent)
        self._margin = indent
        if heading := _HEADING.match(text, start, end):
            events, at = self._inline.line(heading.end())
            self._heading(events, len(heading[1]) if heading[1] else int(heading[2]))
            return at
        if "|" in line["rest"] and (rule := _PIPE_RULE.match(text, end + 1)):
            return self._table(line, "|", rule.end() + 1)
        if include := _INCLUDE.match(text, start, end):
            self._include(cut(self._text, *include.span(1)))
        elif _ADMONITION.match(text, start, end):
            self._events.append(Gap.BORDER)
            self._margin = indent + 4
        elif text.startswith("%", start):  # A comment in MyST, and a title block in Pandoc.
            comment = cut(self._text, start + 1, end)
            self._events += self._reading.directive(comment, partial(pieces, reading=self._reading))
        elif _UNSEEN_LINE.match(text, start, end):
            self._events.append(Gap.PARAGRAPH)
        else:
            return self._prose(line, indent)
        return end + 1

    def _prose(self, line: re.Match[str], indent: int) -> int:
        text = self._text.text
        item = _ITEM.match(text, *line.span("rest"))
        if item and item["number"] and not self._may_begin_list(item["number"]):
            item = None
        start = item.end() if item else line.start("rest")
        events, at = self._inline.line(start, quotes=line["quote"].count(">"))
        if not item and self._after_blank and (rule := _UNDERLINE.match(text, at)):
            self._heading(events, 1 if "=" in rule[1] else 2)
            return rule.end() + 1
        if self._is_bare_heading(events, item, at):
            self._heading(events, 0)
            return at
        if item:
            self._leave_items(indent)
            number = next(self._reading.item_numbers)
            self._items.append(_Item(number, bool(item["number"]), indent))
            self._events += Gap.ITEM, self._place()
        self._events += *events, Gap.BREAK if line["rest"].endswith("  ") else Gap.WRAP
        self._after_stop = _ends_in_stop(events)
        return at

    def _may_begin_list(self, number: str) -> bool:
        """A number that a wrapped sentence has pushed to the start of a line begins no list."""
        is_first = number.strip() in ("1.", "1)", "a)", "(a)", "(i)")
        return is_first or self._after_blank or self._after_stop or bool(self._items)

    def _is_bare_heading(self, events: list[Event], item: re.Match[str] | None, at: int) -> bool:
        text = self._text.text
        if not (self._after_blank or self._after_stop) or _LEADS_IN.match(text, at):
            return False
        if item and (not item["number"] or self._items or _ITEM.match(text, at)):
            return False
        alone = self._after_blank and not item and _BLANK.match(text, min(at, len(text)))
        return at < len(text) and looks_like_heading(events, alone=bool(alone))

    def _heading(self, events: list[Event], level: int) -> None:
        self._items.clear()
        directives = (event for event in events if isinstance(event, Directive))
        self._events += Heading(tidy(events), level), *directives, self._place()
        self._after_stop = True

    def _leave_items(self, indent: int) -> None:
        """Close the list items that a line at this indentation is not inside."""
        while self._items and self._items[-1].indent >= indent:
            self._items.pop()
            self._events.append(self._place())

    def _place(self) -> Place:
        environment = self._containers[-1].environment if self._containers else ""
        if not self._items:
            return Place(environment=environment)
        return Place(self._items[-1].number, self._items[-1].numbered, environment)

    def _is_code(self, line: re.Match[str], indent: int) -> bool:
        if self._margin is None or self._items or self._containers or not self._after_blank:
            return False
        rest = line["rest"]
        return indent >= self._margin + 4 and not (rest[0] in "$\\<" or _ITEM.match(rest))

    def _indented_code(self, line: re.Match[str], indent: int) -> int:
        while line.end() < len(self._text.text):
            following = self._line_at(line.end() + 1)
            if following["rest"] and _indentation(following) < indent:
                break
            line = following
        self._events.append(Gap.BORDER)
        self._after_stop = True
        return line.end() + 1

    def _fence(self, fence: re.Match[str]) -> int:
        marks, info = fence["marks"], fence["info"].strip()
        name = _FENCE_NAME.findall(info)[0]
        self._after_stop = True
        if not info and self._containers and self._containers[-1].is_closed_by(marks):
            self._containers.pop()
            self._events += Gap.BORDER, self._place()
            return fence.end() + 1
        options = _OPTIONS.match(self._text.text, fence.end() + 1)
        assert options is not None
        if not _holds_prose(marks, info, name):
            return self._literal_block(fence, name, options)
        kinds = map(theorem_kind, [name, *re.findall(r"[.#]([a-zA-Z]+)", info)])
        environment = next(filter(None, kinds), self._place().environment)
        self._containers.append(_Container(marks, environment))
        self._events += Gap.BORDER, self._place()
        return options.end()

    def _literal_block(self, fence: re.Match[str], name: str, options: re.Match[str]) -> int:
        """A fence round mathematics, the name of a file to include, or code."""
        text, marks = self._text, fence["marks"]
        closing = re.compile(rf"^[ \t>]*{marks}{marks[0]}*[ \t]*$", re.MULTILINE)
        closer = closing.search(text.text, fence.end())
        if closer is None:
            message = f"{marks} is never closed, so the rest of the file is not checked"
            self._reading.note(cut(text, *fence.span("marks")), message)
            return len(text.text)
        argument = cut(text, fence.end() - len(fence["info"].partition("}")[2]), fence.end())
        if name == "math":
            labels = re.findall(r"(?:label|name): *(\S+)", options[0])
            body = cut(text, options.end(), closer.start())
            # In MyST's directive, unlike GitHub's fence, an empty line separates two equations.
            for part in [argument, *split(body, _EMPTY_LINE)] if "{" in fence["info"] else [body]:
                self._events += *self._inline.formula(part, True, labels), Gap.WRAP
        elif name == "include":
            self._include(argument)
        elif name == "r" and (child := _CHILD.search(text.text, fence.start(), closer.start())):
            self._include(cut(text, *child.span(1)))
        else:
            self._events.append(Gap.BORDER)
        return closer.end() + 1

    def _begins_tab_table(self, line: re.Match[str]) -> bool:
        """Two lines with the same number of tabs. The first cell of the header may be empty."""
        if "\t" not in line["rest"].rstrip() and "\t" not in line["indent"]:
            return False
        second = self._line_at(line.end() + 1)
        return (
            "\t" in second["rest"].rstrip()
            and line[0].count("\t") == second[0].count("\t")
            and not (_ITEM.match(line["rest"]) or _OPENS_DISPLAY.match(line["rest"]))
        )

    def _table(self, line: re.Match[str], separator: str, body: int) -> int:
        rows = [self._row(line, separator)]
        line = self._line_at(body)
        while separator in line["rest"]:
            rows.append(self._row(line, separator))
            line = self._line_at(line.end() + 1)
        self._events.append(table(rows))
        self._after_stop = True
        return line.start()

    def _row(self, line: re.Match[str], separator: str) -> list[tuple[Piece, ...]]:
        row = cut(self._text, line.end("quote"), line.end())
        if separator == "|":
            row = strip(row)
            row = cut(row, row.text.startswith("|"), len(row.text) - row.text.endswith("|"))
        cells, _ = Inline(row, self._reading).cells(0, separator)
        return [tidy(cell) for cell in cells]

    def _include(self, name: Located) -> None:
        name = strip(name)
        if not name.text:
            return
        candidates = _include_candidates(name.text.strip('"'), name.source.path)
        path = first_file(candidates)
        if path and path.suffix in _MACRO_SUFFIXES and (source := load_if_readable(path)):
            read_macro_file(source, self._reading)
            return
        with self._reading.included(name, candidates) as text:
            if text:
                self._events += *read_markdown(text, self._reading), self._place()


def _indentation(line: re.Match[str]) -> int:
    return len(line["indent"].expandtabs(4))


def _holds_prose(marks: str, info: str, name: str) -> bool:
    if marks[0] == ":":
        return name not in ("math", "include", *_CODE_DIRECTIVES)
    return info.startswith("{") and bool(_PROSE_DIRECTIVES.fullmatch(name) or theorem_kind(name))


def _ends_in_stop(events: list[Event]) -> bool:
    for event in reversed(events):
        if isinstance(event, Formula):
            return True
        if isinstance(event, Words) and event.text.strip():
            return event.text.rstrip().endswith((".", "?", "!", "。"))
    return False


def _include_candidates(name: str, includer: Path | None) -> list[Path]:
    """Beside the file; else from the root of the project, or in Jekyll's `_includes`."""
    if includer is None:
        return []
    name = name.lstrip("/")
    return [
        folder / place / name for folder in folders_above(includer) for place in ("", "_includes")
    ]
