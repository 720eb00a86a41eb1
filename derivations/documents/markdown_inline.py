"""One line of Markdown: its formulas, and its words without their markup."""

import re
from dataclasses import replace

from derivations.documents.cursor import Cursor, Tape
from derivations.documents.definitions import DEFINERS, read_definition
from derivations.documents.delimiters import OPENER, content_range, find_closer, is_display
from derivations.documents.located import cut, respelt, rewrite
from derivations.documents.model import Formula, Located, Piece
from derivations.documents.platforms import script_macros
from derivations.documents.reading import Reading
from derivations.documents.sentences import Event, Gap, tidy, words
from derivations.documents.vocabulary import REFERENCE, references

_SPECIAL = re.compile(
    r"(?=[\n$\\`<{:\]!~|\t])(?:(?P<newline>\n)"
    rf"|(?P<math>\$`|\\\\[(\[]|{OPENER})"
    r"|(?P<code>(?:\{(?P<myst>[\w:-]{1,30})\}|:(?P<rst>\w{1,30}):)?(?P<ticks>`++))"
    r"|(?P<hidden><!--|<(?:script|style|pre|code|del)\b[^<>]*>|\{%-?\s*(?:comment|highlight)\b)"
    r"|(?P<unread>!\[[^\[\]$]*\]\([^()\n]*\)|(?<!\S)~~(?=[^\s~])[^~\n]+~~)"
    r"|(?P<break><br ?/?>|\\(?=\n))"
    r"|(?P<separator>[|\t])"
    r"|(?P<command>\\[a-zA-Z]+)"
    r"|\\.|\]\([^()\s]*\)|://[^\s<>|]+)"
)
_HIDDEN_END = {
    "<!--": "-->",
    "comment": r"\{%-?\s*endcomment\s*-?%\}",
    "highlight": r"\{%-?\s*endhighlight\s*-?%\}",
}
_REFERENCE_ROLES = ("eq", "eqref", "ref", "numref", "prf:ref")
_LABEL_AFTER = re.compile(
    r"\s*:eqlabel:`([^`\n]+)`|\s*\{#([\w:.-]+)[^{}\n]*\}"
    # MyST's `$$ (label)`. After a display of one line, a plain word is rather a remark.
    r"|(?:(?<=\n\$\$)|(?! *\([a-z]{4,}\)))[ \t]*\(([\w:.-]+)\)[ \t]*(?=\n|\Z)"
)
_BOOKDOWN_LABEL = re.compile(r"\(\\#(eq:[\w/:-]+)\)")
_ENTITY = r"&(?:[a-zA-Z]{2,8}|#[0-9]{1,6}|#x[0-9a-fA-F]{1,5});"
_MARKUP = re.compile(
    r"(?=[\\@\[\]!<{&*_~:])(?:"
    rf"(?P<reference>{REFERENCE})"
    r"|\\@ref\((?P<bookdown>[^()]*)\)"
    r"|(?<!\w)\[?@(?P<quarto>[eE]q-[\w-]*\w)\]?"
    r"|\[\]\(#(?P<myst>[^()]*)\)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    rf"|(?P<entity>{_ENTITY})"
    r"|(?P<kept>(?<=\s)[*_]+(?=\s)|(?<=[0-9a-zA-Z])(?:_++(?=[0-9a-zA-Z])|\*(?=[0-9])))"
    r"|\[\^[^\[\]]*\]:?|!?\[(?=[^\[\]]*(?:\][(\[{]|\Z))|\]\((?:[^()]|\([^()]*\))*\)|\]\[[^\[\]]*\]"
    r"|\]?\{[:#.][^{}]*\}|\{%[^{}]*%\}|\{\{[^{}]*\}\}|:end_tab:"
    r"|</?[a-zA-Z][a-zA-Z0-9]*(?:\s+[\w-]+=[^<>]*)?\s*/?>"
    r"|\\(?:begin|end|label)\{[^{}]*\}|[*_]+|~~)"
)
_FORMULA_ESCAPE = re.compile(
    r"\\(?:text|math|operatorname)[a-z]*\{[^{}]*\}|(?P<doubled>\\\\\\\\)|\\(?P<escaped>[_*<>])"
    r"|(?P<entity>&(?:lt|gt|amp|nbsp|#[0-9]{1,6});)|\\.|(?P<comment>(?<![0-9])%.*)"
)
_DOUBLED_BACKSLASH = re.compile(r"\\\\(?=[{}|,;!])")
_NORM_BAR = re.compile(r"\\\|")
_PROSE_WORD = re.compile(r"(?:^|[\s,])[a-zA-Z]{2,}[\s,.]|[^\x00-\u2e7f]")


class Inline:
    """Reads `text` a line at a time. A formula or a comment may carry a line over several."""

    def __init__(self, text: Located, reading: Reading) -> None:
        self._text = text
        self._tape = Tape(text)
        self._reading = reading
        self._never_closed: set[str] = set()

    def line(self, at: int, *, quotes: int = 0) -> tuple[list[Event], int]:
        """What stands from `at` to the end of the line, and where the next line begins.

        `quotes` is how many blockquotes the line is in.
        """
        cells, at = self.cells(at, "", quotes=quotes)
        return cells[0], at

    def cells(self, at: int, separator: str, *, quotes: int = 0) -> tuple[list[list[Event]], int]:
        """The same, divided wherever `separator` stands outside formulas and code."""
        text = self._text
        cells: list[list[Event]] = [[]]
        done = at
        while (found := _SPECIAL.search(text.text, at)) and found.lastgroup != "newline":
            read = ([], found.end()) if found[0] == separator else self._special(found, quotes)
            if read is None:
                at = found.end()
                continue
            cells[-1] += *self._words(done, found.start()), *read[0]
            done = at = read[1]
            if found[0] == separator:
                cells.append([])
        end = found.start() if found else len(text.text)
        cells[-1] += self._words(done, end)
        if separator == "|":
            cells = [[_without_escaped_pipe(event) for event in cell] for cell in cells]
        return cells, end + 1

    def formula(self, text: Located, display: bool, labels: list[str]) -> list[Event]:
        labels = labels + _BOOKDOWN_LABEL.findall(text.text)
        text = rewrite(text, _BOOKDOWN_LABEL, "")
        if r"\\}" in text.text:
            text = rewrite(text, _DOUBLED_BACKSLASH, "\\")
        text = self._reading.authors_macros.expand(rewrite(text, _FORMULA_ESCAPE, _unescaped))
        return [*self._reading.formula(text, display, labels)]

    def _special(self, found: re.Match[str], quotes: int) -> tuple[list[Event], int] | None:
        """What `found` begins and where that ends, or None if it is ordinary text."""
        match found.lastgroup:
            case "math":
                return self._math(found, quotes)
            case "code":
                return self._code(found)
            case "hidden":
                return self._hidden(found)
            case "unread":  # An image, or what is struck out.
                return [], found.end()
            case "break":
                return [Gap.BREAK], found.end()
            case "command" if found[0] in DEFINERS:
                return self._definition(found)
        return None

    def _words(self, start: int, end: int) -> list[Event]:
        if start >= end:
            return []
        return [words(rewrite(cut(self._text, start, end), _MARKUP, _plain))]

    def _math(self, opener: re.Match[str], quotes: int) -> tuple[list[Event], int] | None:
        text = self._text
        closer = find_closer(text.text, opener)
        if closer is None or (opener[0] == "$" and _is_next_opener(text.text, opener, closer)):
            if not _may_be_text(text.text, opener):
                self._reading.unclosed(text, opener)
            return None
        content = cut(text, *content_range(opener, closer))
        if opener[0] == r"\[" and re.fullmatch(r"(?=.*[a-zA-Z]{3})[\w ,.]*", content.text):
            return None  # Brackets escaped so that they make no link.
        if quotes:
            content = rewrite(content, re.compile(rf"\n(?:[ \t]*>){{1,{quotes}}}"), "\n")
        display = is_display(opener[0])
        label = _LABEL_AFTER.match(text.text, closer.end()) if display else None
        labels = [name for name in label.groups() if name] if label else []
        return self.formula(content, display, labels), (label or closer).end()

    def _code(self, opener: re.Match[str]) -> tuple[list[Event], int] | None:
        text = self._text
        ends = re.compile(rf"(?<!`){opener['ticks']}(?!`)|\n[ \t]*\n")
        closer = ends.search(text.text, opener.end())
        if closer is None or closer[0][0] != "`":
            return None
        content = cut(text, opener.end(), closer.start())
        role = opener["myst"] or opener["rst"]
        if role == "math":
            return self.formula(content, False, []), closer.end()
        if role in _REFERENCE_ROLES:
            spelling = references(content.text.rpartition("<")[2].rstrip(">"))
        else:
            spelling = "" if role else "code"
        return [words(respelt(text, opener.start(), closer.end(), spelling))], closer.end()

    def _hidden(self, opener: re.Match[str]) -> tuple[list[Event], int] | None:
        text = self._text
        name = re.findall(r"<!--|\w+", opener[0])[0]
        ends = re.compile(_HIDDEN_END.get(name, f"</{name}>"))
        closer = None if name in self._never_closed else ends.search(text.text, opener.end())
        if closer is None:
            self._never_closed.add(name)
            return None
        content = cut(text, opener.end(), closer.start())
        events: list[Event] = []
        if name == "<!--":
            events += self._reading.directive(content, lambda rest: pieces(rest, self._reading))
        elif name == "code":
            events.append(words(respelt(text, opener.start(), closer.end(), "code")))
        elif name == "script":
            self._reading.authors_macros.macros.update(script_macros(content.text))
        return events, closer.end()

    def _definition(self, definer: re.Match[str]) -> tuple[list[Event], int] | None:
        """Pandoc lets a macro be defined outside any formula."""
        read = read_definition(definer[0], Cursor(self._tape, definer.end()), {})
        if read is None:
            return None
        self._reading.authors_macros.expand(cut(self._text, definer.start(), read[1].at))
        return [], read[1].at


def pieces(text: Located, reading: Reading) -> tuple[Piece, ...]:
    """The words and formulas of a short text that has no blocks."""
    inline = Inline(text, reading)
    events: list[Event] = []
    at = 0
    while at < len(text.text):
        line, at = inline.line(at)
        events += *line, words(cut(text, at - 1, at))
    return tidy(events)


def _is_next_opener(text: str, opener: re.Match[str], closer: re.Match[str]) -> bool:
    """Whether the second of two dollar signs begins a price or a formula, and so closes nothing."""
    content = text[opener.end() : closer.start()]
    following = text[closer.end() : closer.end() + 1]
    is_latex = re.search(r"[\\^_{]", content) is not None
    opens = content[-1].isspace() and (following.isalnum() or following == "\\")
    if content[0].isdigit():
        is_prose = re.search(r"\s(?:[a-zA-Z]{3,}|or|to)\b", content) and not re.search(
            "[=<>+]", content
        )
        return not is_latex and (opens or following.isdigit() or bool(is_prose))
    is_suffix = text[opener.start() - 1 : opener.start()].isdigit() and content[0] in " ,.)"
    return is_suffix or (opens and _PROSE_WORD.search(content) is not None)


def _may_be_text(text: str, opener: re.Match[str]) -> bool:
    """Whether an opener that is never closed is likely a currency sign or an escaped bracket."""
    following = text[opener.end() : opener.end() + 1]
    return opener[0].startswith("\\\\") or (
        opener[0] == "$" and not (following.isalpha() or following == "\\")
    )


def _plain(markup: re.Match[str]) -> str:
    match markup.lastgroup:
        case "reference":
            return references(markup["labels"])
        case "bookdown" | "myst":
            return references(markup[markup.lastgroup])
        case "quarto":
            return references("e" + markup["quarto"][1:])
        case "escaped" | "kept":
            return markup[markup.lastgroup]
        case "entity":
            return _character(markup[0])
    return ""


def _unescaped(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "doubled":
            return r"\\"
        case "escaped":
            return found["escaped"]
        case "entity":
            return _character(found[0])
        case "comment":
            return ""
    return found[0]


def _character(entity: str) -> str:
    from html import unescape  # Its table of names is slow to load and seldom needed.

    return unescape(entity).replace("\u00a0", " ")


def _without_escaped_pipe(event: Event) -> Event:
    """In a pipe table a lone `\\|` is an escaped bar, while a pair is read as a norm."""
    if not isinstance(event, Formula) or event.text.count(r"\|") != 1:
        return event
    text = rewrite(event, _NORM_BAR, "|")
    return replace(event, text=text.text, starts=text.starts, ends=text.ends)
