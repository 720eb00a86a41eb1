"""What TeX does before it typesets: drop comments, follow includes and expand macros."""

import re
from collections.abc import Iterator
from pathlib import Path

from derivations.documents.cursor import Cursor, Tape
from derivations.documents.located import cut, join, normalised, rewrite, strip
from derivations.documents.model import InputError, Located
from derivations.documents.reading import Reading, first_file, folders_above, load_if_readable

DIRECTIVE_COMMENT = re.compile(r"(?<!\\)%+([ \t]*derivations:.*)")

_UNTYPESET = re.compile(
    r"\\begin\{(?P<block>(?:[vV]erbatim|semiverbatim|lstlisting|minted|alltt|comment|filecontents"
    r"|tikzpicture|pspicture|asy|thebibliography)\*?)\}(?s:.*?)(?:\\end\{(?P=block)\}|\Z)"
    r"|(?P<chunk>^<<.*>>=(?s:.*?)(?:^@|\Z))"
    r"|(?P<code>\\(?:verb\*?|lstinline(?:\[[^][\n]*\])?|mintinline\{\w+\})"
    r"(?:\{[^{}\n]*\}|(?P<mark>[^\sa-zA-Z{]).{0,500}?(?P=mark)))"
    r"|(?P<address>\\(?:url|href)\{[^{}]*\})"
    r"|\\.|%+[ \t]*derivations:.*"
    r"|(?P<comment>^[ \t]*%(?!%*[ \t]*derivations:).*\n?|(?<!\S)%.*|%.*(?=\n[ \t]*\n))"
    r"|(?P<joint>%.*\n?)",
    re.MULTILINE,
)
_CONDITIONAL = re.compile(
    r"\\(?:newif|let)\s*\\\w+(?:\s*=?\s*\\if\w+)?|(?P<never>\\iffalse\b|\\if0)"
    r"|(?P<other>\\if(?!f\b|thenelse)[a-zA-Z]*+(?!\{))|(?P<else>\\else\b)|(?P<fi>\\fi\b)|\\."
)
_BARE_NAME = re.compile(r"[^\s{}\\]+")
_ROOT_COMMENT = re.compile(
    r"^%\s*!\s*TEX\s+root\s*=\s*(.+?)\s*$|^\\documentclass\[(.+)\]\{subfiles\}", re.I | re.M
)
_DOCUMENT_CLASS = re.compile(r"^[ \t]*\\documentclass\b(?!.*\{subfiles\})", re.MULTILINE)
_FOLDERS_SEARCHED = 4

_INCLUDES = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_ENDS = (r"\end{document}", r"\endinput", "")
_STOPS = frozenset(
    (*_INCLUDES, *_PACKAGES, *_ENDS, r"\begin{document}", r"\IfFileExists", r"\InputIfFileExists")
)


def typeset_text(text: Located, reading: Reading) -> list[Located]:
    """The body of a document, in stretches that each come from one file.

    A chapter without a preamble is given the macros of the main file that includes it.
    """
    path = text.source.path
    root = path
    if path and not _DOCUMENT_CLASS.search(text.text):
        root = _learn_from_main_file(path, text.text, reading) or path
    return _Preprocessor(reading, root).body(text)


def _learn_from_main_file(chapter: Path, chapter_text: str, reading: Reading) -> Path | None:
    for main in _possible_main_files(chapter, chapter_text):
        trial = Reading(main.source.path)
        trial.authors_macros.macros.update(reading.authors_macros.macros)
        preprocessor = _Preprocessor(trial, main.source.path, until=chapter)
        try:
            preprocessor.body(main)
        except InputError:  # It is reported when the main file itself is checked.
            continue
        if preprocessor.arrived:
            reading.authors_macros.macros.update(trial.authors_macros.macros)
            return main.source.path
    return None


def _possible_main_files(chapter: Path, chapter_text: str) -> Iterator[Located]:
    """The file that the chapter names as its root, then those near it that may include it."""
    named = _ROOT_COMMENT.search(chapter_text)
    paths = _tex_names(chapter.parent, named[1] or named[2]) if named else []
    for folder in folders_above(chapter)[:_FOLDERS_SEARCHED]:
        paths += sorted(folder.glob("*.tex"))
    clues = (chapter.stem, f"{chapter.absolute().parent.name}/")
    for path in paths:
        source = load_if_readable(path)
        is_main = source is not None and _DOCUMENT_CLASS.search(source.text.lstrip("\ufeff"))
        if source and is_main and (named or any(clue in source.text for clue in clues)):
            yield normalised(source)


class _Preprocessor:
    """Reads a file and what it includes, or stops where it would include `until`."""

    def __init__(self, reading: Reading, root: Path | None, until: Path | None = None) -> None:
        self.arrived = False
        self._reading = reading
        self._root = root
        self._until = until and until.resolve()
        self._packages: set[Path] = set()

    def body(self, text: Located) -> list[Located]:
        cursor = Cursor(Tape(_without_false_branches(rewrite(text, _UNTYPESET, _what_is_left))))
        stretches: list[Located] = []
        while not self.arrived:
            stretch, stop, cursor = self._reading.authors_macros.expand_until(cursor, _STOPS)
            stretches.append(stretch)
            if stop in _ENDS:
                break
            if stop == r"\begin{document}":
                stretches = [
                    cut(preamble, *comment.span())
                    for preamble in stretches
                    for comment in DIRECTIVE_COMMENT.finditer(preamble.text)
                ]
            elif stop in _PACKAGES:
                cursor = self._load_packages(cursor, _PACKAGES[stop])
            else:
                included, cursor = self._include(stop, cursor)
                stretches += included
        return stretches

    def _include(self, command: str, cursor: Cursor) -> tuple[list[Located], Cursor]:
        folder = ""
        if command.endswith("import") and (first := cursor.group()):
            folder, cursor = first[0].text, first[1]
        if not (read := cursor.group() or cursor.matching(_BARE_NAME)):
            return [], cursor
        name, cursor = strip(self._reading.authors_macros.expand(read[0])), read[1]
        if not name.text:
            return [], cursor
        candidates = [
            path
            for base in self._folders(name)
            for path in _tex_names(base / folder, name.text.strip('"'))
        ]
        path = first_file(candidates)
        if command not in _INCLUDES and path is None:
            return [], cursor.optional("{")[1]
        if command == r"\IfFileExists":
            return [], cursor
        if path and path.resolve() == self._until:
            self.arrived = True
            return [], cursor
        with self._reading.included(name, candidates) as text:
            return self.body(text) if text else [], cursor

    def _load_packages(self, cursor: Cursor, suffix: str) -> Cursor:
        """Learn the macros of the packages that lie with the document, each once."""
        names, cursor = cursor.optional()[1].optional("{")
        if names is None:
            return cursor
        for name in names.text.split(","):
            path = first_file([base / (name.strip() + suffix) for base in self._folders(names)])
            if path and path.resolve() not in self._packages:
                self._packages.add(path.resolve())
                with self._reading.included(names, [path]) as text:
                    if text:
                        self.body(text)
        return cursor

    def _folders(self, name: Located) -> list[Path]:
        """TeX looks beside the main file; `import` and `subfiles` look beside the includer."""
        return [path.parent for path in (self._root, name.source.path) if path]


def _tex_names(folder: Path, name: str) -> list[Path]:
    return [folder / f"{name}.tex", folder / name]


def _what_is_left(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "block" | "chunk":
            return r"\par "
        case "code":
            return "code"
        case "comment" | "address":
            return ""
        case "joint":
            return " "
    return found[0]


def _without_false_branches(text: Located) -> Located:
    """Drop what `\\iffalse` hides. Both branches of any other conditional are read."""
    kept: list[Located] = []
    done = hidden_from = depth = 0
    for found in _CONDITIONAL.finditer(text.text):
        match found.lastgroup:
            case "never" if depth == 0:
                hidden_from, depth = found.start(), 1
            case "never" | "other" if depth:
                depth += 1
            case "fi" | "else" if depth == 1:
                kept.append(cut(text, done, hidden_from))
                done, depth = found.end(), 0
            case "fi" if depth:
                depth -= 1
    return join(text.source, [*kept, cut(text, done)]) if kept else text
