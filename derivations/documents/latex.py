"""The structure of a LaTeX document: sections, frames, lists, theorems and tables."""

import re
from dataclasses import dataclass, field, replace

from derivations.documents.cursor import Cursor, Tape
from derivations.documents.delimiters import OPENER, content_range, find_closer, is_display
from derivations.documents.latex_source import DIRECTIVE_COMMENT, typeset_text
from derivations.documents.located import cut, respelt, rewrite
from derivations.documents.model import Heading, Located, Piece
from derivations.documents.reading import Reading
from derivations.documents.sentences import Event, Gap, Place, table, tidy, words
from derivations.documents.vocabulary import REFERENCE, references, theorem_kind

_TOKEN = re.compile(
    r"(?=[\n$\\%&{}~`'])(?:(?P<paragraph>\n(?:[ \t]*\n)+)|(?P<wrap>\n)"
    rf"|(?P<math>{OPENER})|(?P<reference>{REFERENCE})"
    r"|\\begin\s*\{(?P<begin>[^{}]*)\}|\\end\s*\{(?P<end>[^{}]*)\}"
    r"|(?P<row>\\(?:\\\*?|tabularnewline)(?:\[[-0-9.]+ ?[a-z]{2}\])?)|(?P<cell>&)"
    r"|%+(?P<comment>.*)"
    r"|\\ifdefined\s*\\[a-zA-Z]+|\\(?P<command>[a-zA-Z]+)\*?(?:<[-+.,0-9]+>)?"
    r"|\\.|[{}~]|``|'')"
)
_OVERLAY = re.compile(r"<[^<>\n]{1,30}>")
_ITEM_MARKER = re.compile(r"\(?(?:[0-9]+|[a-zA-Z]|[ivx]+)[.)]*")

_SPELLINGS = {
    **{f"\\{character}": character for character in "%$&#_{}"},
    **dict.fromkeys(("~", "&", "\\ ", r"\,", r"\;", r"\:", r"\quad", r"\qquad", r"\hfill"), " "),
    **dict.fromkeys((r"\dots", r"\ldots", r"\textellipsis"), "..."),
    **dict.fromkeys(("``", "''"), '"'),
    r"\xmark": "✗",
    r"\LaTeX": "LaTeX",
    r"\ie": "i.e.",
    r"\eg": "e.g.",
}
_HEADING_LEVELS = {
    **dict.fromkeys(("part", "chapter", "section"), 1),
    **dict.fromkeys(("subsection", "frametitle"), 2),
    **dict.fromkeys(("subsubsection", "framesubtitle"), 3),
    **dict.fromkeys(("paragraph", "subparagraph"), 4),
}
_GAPS = {
    **dict.fromkeys(("par", "newpage", "clearpage", "framebreak"), Gap.PARAGRAPH),
    **dict.fromkeys(("smallskip", "medskip", "bigskip", "newline", "linebreak"), Gap.BREAK),
    "caption": Gap.BORDER,
}
_UNSEEN_ARGUMENTS = {
    name: count
    for count, names in {
        1: "label cite citep citet parencite textcite pageref index vspace hspace includegraphics"
        " color textcolor colorbox rowcolor cellcolor cline title subtitle author date institute"
        " pagestyle thispagestyle bibliography bibliographystyle phantom scalebox parbox column"
        " sout raisebox usetheme hypersetup lstinputlisting",
        2: "setlength addtolength setcounter addtocounter rule resizebox multirow fontsize",
        3: "definecolor addcontentsline",
    }.items()
    for name in names.split()
}
"""How many groups after a command are settings, not text."""

_LISTS = {
    **dict.fromkeys(("itemize", "description", "compactitem", "list"), False),
    **dict.fromkeys(("enumerate", "compactenum", "questions", "parts", "subparts", "tasks"), True),
}
"""Whether each is numbered."""
_ITEM_COMMANDS = ("item", "question", "part", "subpart", "task")
_TABLES = {"tabular": 1, "longtable": 1, "tabular*": 2, "tabularx": 2, "tabulary": 2, "tblr": 1}
_SETTINGS_OF_ENVIRONMENT = {
    **_TABLES,
    **dict.fromkeys(("minipage", "column", "multicols", "subfigure", "spacing"), 1),
    **dict.fromkeys(("wrapfigure", "list"), 2),
}
_MAX_NESTING = 20


@dataclass(frozen=True)
class _Environment:
    name: str
    place: Place


@dataclass
class _Tabular:
    """A table being read. Its open cell is every event from `start` on."""

    start: int
    depth: int
    rows: list[list[tuple[Piece, ...]]] = field(default_factory=lambda: [[]])
    span: int = 1


def read_latex(text: Located, reading: Reading) -> list[Event]:
    scanner = _Scanner(reading)
    for stretch in typeset_text(text, reading):
        scanner.read(stretch)
    return scanner.finish()


class _Scanner:
    def __init__(self, reading: Reading, nesting: int = 0) -> None:
        self._reading = reading
        self._nesting = nesting
        self._events: list[Event] = []
        self._footnotes: list[Event] = []
        self._open = [_Environment("", Place())]
        self._tabular: _Tabular | None = None

    def read(self, text: Located) -> None:
        tape, at = Tape(text), 0
        while found := _TOKEN.search(text.text, at):
            if at < found.start():
                self._events.append(words(cut(text, at, found.start())))
            at = self._token(found, Cursor(tape, found.end())).at
        if at < len(text.text):
            self._events.append(words(cut(text, at)))

    def finish(self) -> list[Event]:
        if self._tabular:
            self._end_table(self._tabular)
        return self._events + self._footnotes

    def _inner(self, text: Located) -> list[Event]:
        """The events of an argument, such as a title."""
        if self._nesting > _MAX_NESTING:
            return [words(text)]
        scanner = _Scanner(self._reading, self._nesting + 1)
        scanner.read(text)
        return scanner.finish()

    def _token(self, found: re.Match[str], after: Cursor) -> Cursor:
        text = after.tape.located
        match found.lastgroup:
            case "paragraph":
                self._events += Gap.PARAGRAPH, *self._footnotes
                self._footnotes.clear()
            case "wrap":
                self._events += self._spelt(text, found, " "), Gap.WRAP
            case "math":
                return self._math(found, after)
            case "reference":
                self._events.append(self._spelt(text, found, references(found["labels"])))
            case "begin":
                return self._begin(found["begin"], after)
            case "end":
                self._end(found["end"])
            case "row" if self._tabular:
                self._end_cell(self._tabular, ends_row=True)
            case "row":
                self._events.append(Gap.BREAK)
            case "cell" if self._tabular:
                self._end_cell(self._tabular, ends_row=False)
            case "comment":
                self._directive(cut(text, *found.span("comment")))
            case _ if found[0] in _SPELLINGS:
                self._events.append(self._spelt(text, found, _SPELLINGS[found[0]]))
            case "command":
                return self._command(found["command"], after)
        return after

    @staticmethod
    def _spelt(text: Located, found: re.Match[str], spelling: str) -> Event:
        return words(respelt(text, *found.span(), spelling))

    def _directive(self, comment: Located) -> None:
        self._events += self._reading.directive(comment, lambda rest: tidy(self._inner(rest)))

    def _math(self, opener: re.Match[str], after: Cursor) -> Cursor:
        text = after.tape.located
        closer = find_closer(text.text, opener)
        if closer is None:
            self._reading.unclosed(text, opener)
            return after
        content = cut(text, *content_range(opener, closer))
        for comment in DIRECTIVE_COMMENT.finditer(content.text):
            self._directive(cut(content, *comment.span(1)))
        content = rewrite(content, DIRECTIVE_COMMENT, "")
        self._events += self._reading.formula(content, is_display(opener[0]))
        return after.moved(closer.end())

    def _command(self, name: str, cursor: Cursor) -> Cursor:
        """An unknown command is dropped, and its arguments are read as text."""
        if name == "item" or (name in _ITEM_COMMANDS and self._open[-1].name in _LISTS):
            return self._item(cursor)
        if name in _GAPS:
            self._events.append(_GAPS[name])
        elif name in _UNSEEN_ARGUMENTS:
            return _past_settings(cursor, _UNSEEN_ARGUMENTS[name])
        elif name == "cmidrule":
            return _past_settings(cursor.optional("(")[1], 1)
        elif read := cursor.optional()[1].group():
            return self._command_with_argument(name, *read) or cursor
        return cursor

    def _command_with_argument(self, name: str, argument: Located, after: Cursor) -> Cursor | None:
        if name in _HEADING_LEVELS:
            self._events.append(Heading(tidy(self._inner(argument)), _HEADING_LEVELS[name]))
        elif name == "ensuremath":
            self._events += self._reading.formula(argument, display=False)
        elif name == "footnote":  # It waits for the end of the paragraph, to split no sentence.
            self._footnotes += Gap.BORDER, *self._inner(argument), Gap.BORDER
        elif name == "multicolumn":
            if self._tabular and re.fullmatch("[1-9][0-9]?", argument.text):
                self._tabular.span = int(argument.text)
            return _past_settings(after, 1)
        else:
            return None
        return after

    def _item(self, cursor: Cursor) -> Cursor:
        label, cursor = cursor.optional()
        is_marker = label is not None and _ITEM_MARKER.fullmatch(label.text) is not None
        innermost = self._open[-1]
        place = replace(
            innermost.place,
            item=next(self._reading.item_numbers),
            numbered=is_marker or _is_numbered(innermost.name),
        )
        if innermost.name:
            self._open[-1] = replace(innermost, place=place)
        self._events += Gap.ITEM, place
        if label and not is_marker:
            self._events += *self._inner(label), Gap.WRAP
        return cursor

    def _begin(self, name: str, cursor: Cursor) -> Cursor:
        if overlay := cursor.matching(_OVERLAY):
            cursor = overlay[1]
        cursor = _past_settings(cursor, _SETTINGS_OF_ENVIRONMENT.get(name, 0))
        kind = theorem_kind(name)
        is_frame = "frame" in name and name not in ("framed", "mdframed")
        if (is_frame or name.endswith("block")) and (title := cursor.group()):
            pieces, cursor = tidy(self._inner(title[0])), title[1]
            kind = theorem_kind(title[0].text.partition(" ")[0])
            self._events += [Heading(pieces, 2)] if is_frame else [Gap.BORDER, *pieces, Gap.BORDER]
        place = self._open[-1].place
        self._open.append(_Environment(name, replace(place, environment=kind) if kind else place))
        if name in _TABLES and self._tabular is None:
            self._tabular = _Tabular(len(self._events), len(self._open))
        elif kind or is_frame:
            self._events += Gap.BORDER, self._open[-1].place
        return cursor

    def _end(self, name: str) -> None:
        """An environment that was left open within this one ends with it."""
        names = [environment.name for environment in self._open[-_MAX_NESTING:]]
        if not name or name not in names:
            return
        inside = self._open[-1].place
        del self._open[-1 - names[::-1].index(name) :]
        if self._tabular and len(self._open) < self._tabular.depth:
            self._end_table(self._tabular)
        if self._open[-1].place != inside or name.endswith(("frame", "block", "figure", "table")):
            self._events += Gap.BORDER, self._open[-1].place

    def _end_cell(self, tabular: _Tabular, *, ends_row: bool) -> None:
        tabular.rows[-1] += tidy(self._events[tabular.start :]), *[()] * (tabular.span - 1)
        del self._events[tabular.start :]
        tabular.span = 1
        if ends_row:
            tabular.rows.append([])

    def _end_table(self, tabular: _Tabular) -> None:
        self._end_cell(tabular, ends_row=False)
        if rows := [row for row in tabular.rows if any(row)]:
            self._events.append(table(rows))
        self._tabular = None


def _is_numbered(environment: str) -> bool:
    return _LISTS.get(environment, environment.startswith("enum"))


def _past_settings(cursor: Cursor, groups: int) -> Cursor:
    """Skip some groups in braces, and the options in square brackets before each."""
    cursor = cursor.optional()[1]
    for _ in range(groups):
        cursor = cursor.optional()[1].optional("{")[1]
    return cursor
