"""LaTeX to tokens. What cannot be seen on the page leaves no token.

So spacing, labels and bare braces go, a typeface is noted on each letter, and every argument of a
command comes between `{` and `}` however it was typed.
"""

import re
import unicodedata
from itertools import accumulate

from derivations.notation import vocabulary as known
from derivations.notation.digits import NUMERAL, THOUSANDS, plain_digits
from derivations.notation.syntax import Face, Unreadable
from derivations.notation.tokens import Is, Token

MAX_NESTING = 60
MAX_DIGITS = 4000


_SIMPLE = {
    spelling: (kind, sign)
    for kind, table in (
        (Is.SEPARATOR, known.SEPARATORS),
        (Is.RELATION, known.RELATIONS),
        (Is.CONNECTIVE, known.CONNECTIVES),
        (Is.PROSE, known.SPOKEN),
        (Is.SIGN, known.SIGNS),
        (Is.OPERATOR, known.OPERATORS),
        (Is.MARK, known.MARKS),
        (Is.POSTFIX, known.POSTFIXES),
        (Is.OPEN, known.OPENING),
        (Is.CLOSE, known.CLOSING),
        (Is.BAR, known.BARS),
        (Is.CELL, {"&": "&"}),
        (Is.GAP, dict.fromkeys((r"\quad", r"\qquad", r"\hfill", r"\eqno"), "")),
    )
    for spelling, sign in table.items()
}
_PARTNERS = {rf"\{a}{bar}": rf"\{b}{bar}" for a, b in ("lr", "rl") for bar in ("vert", "Vert")}
"""One of these that has no partner looks like any bar, and authors use it so."""
_LEXEME = re.compile(r"\\[a-zA-Z]+|\\.|\.\.\.|:=|=:|<?==?>|->|<=|>=|==|<<|>>|\|\||.", re.DOTALL)
_WIDE = r"(?:0?\.[3-9]|[1-9])[\d.]* ?(?:cm|in|em)|(?:[3-9]|\d\d)[\d.]* ?(?:mm|ex)|\d\d[\d.]* ?p[tx]"
_WIDE_SPACE = re.compile(
    r"(?:(?:\\[; ]|~|\\enspace\b)\s*){2,}|\\hspace\*?\s*\{\s*(?:" + _WIDE + r")\s*\}"
)
_BLANK = re.compile(r"(?:\s|\\(?! \s*(?:\\[; ]|~))\s|[\u200b-\u200d\u2060-\u2064\ufeff])*")
"""Not the beginning of a wide space."""
_ESCAPED_SPACE = re.compile(r"\\\\[,;!]")
"""Some kinds of Markdown take a backslash away."""
_LINE_END = re.compile(r"[\s.}]*(?:$|\\\\|\\end|\\tag|\\label)(?<!\})")
_SPACED = re.compile(r" *(?:\\[,;: ]|~|\\q?quad)")
BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_LETTERS = re.compile(r"[A-Za-z]+")
_GLUED = re.compile(r"([a-zA-Z]?)(ln|log|exp|sin|cos|tan)([abnpqxyzLP]?)")
"""A function with no backslash, between single letters: `nlogn`, `sinx`."""
_WORD_LIKE = re.compile(r"[A-Z]?(?=[a-z]*[aeiou][a-z]*[aeiourlnst])[a-z]{4,}")
_NAME = re.compile(r"[A-Za-z](?:[A-Za-z0-9-]|\\_)*[A-Za-z0-9]")
_CALCULUS = re.compile(r"\\int|\\[dt]?frac\s*\{\s*(?:\\mathrm\s*\{)?d.*\}\s*\{\s*\\mathrm\s*\{d")
_SPACING = re.compile(r"\\[,;:! ]|~")
_ROW_SKIP = re.compile(r"\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")
_INFIX = re.compile(r"\\(over|choose)(?![a-zA-Z])")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿᵀ]+")
_SUBSCRIPTS = re.compile("[₀-₉ᵢⱼₖₙₜ]+")


def tokenize(text: str, face: Face = Face.PLAIN) -> list[Token]:
    lexer = _Lexer(text)
    lexer.run(len(text), face)
    return lexer.tokens


def _holds(tokens: list[Token], *kinds: Is) -> bool:
    """Outside all brackets."""
    depths = accumulate((x.kind is Is.OPEN) - (x.kind is Is.CLOSE) for x in tokens)
    return any(x.kind in kinds and not at for x, at in zip(tokens, depths, strict=True))


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.tokens: list[Token] = []
        self.nesting = 0
        self.brackets = 0
        self.lefts: list[str] = []
        self.environments: list[bool] = []

    def emit(self, kind: Is, text: str, start: int, face: Face = Face.PLAIN) -> None:
        self.brackets += (kind is Is.OPEN and text != "{") - (kind is Is.CLOSE and text != "}")
        self.tokens.append(Token(kind, text, start, self.at, face))

    def take(self, pattern: re.Pattern[str]) -> str:
        if (found := pattern.match(self.text, self.at)) is None:
            return ""
        self.at = found.end()
        return found[0]

    def next_is(self, text: str) -> bool:
        self.take(_BLANK)
        return self.text.startswith(text, self.at)

    def run(self, end: int, face: Face) -> None:
        self.take(_BLANK)
        while self.at < end:
            face = self.one(face, single=False)
            self.take(_BLANK)

    def group_end(self) -> int:
        """Where the brace that opens here closes."""
        depth = 0
        for brace in BRACE.finditer(self.text, self.at):
            depth += {"{": 1, "}": -1}.get(brace.group(), 0)
            if depth == 0:
                return brace.start()
            if depth > MAX_NESTING:
                raise Unreadable(f"braces are nested more than {MAX_NESTING} deep", self.at)
        raise Unreadable("this { is never closed", self.at)

    def raw_argument(self) -> str:
        if not self.next_is("{"):
            return self.take(_LEXEME)
        start, self.at = self.at, self.group_end() + 1
        return self.text[start + 1 : self.at - 1]

    def content(self, face: Face) -> None:
        """The tokens of one argument, without braces."""
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise Unreadable(f"commands are nested more than {MAX_NESTING} deep", self.at)
        if self.next_is("{"):
            end = self.group_end()
            first, self.at = len(self.tokens), self.at + 1
            self.run(end, face)
            self.at = end + 1
            self.join_infix(first)
        elif self.at < len(self.text) and not self.next_is("}"):
            self.one(face, single=True)
        else:
            raise Unreadable("an argument is missing", self.at - 1)
        self.nesting -= 1

    def join_infix(self, first: int) -> None:
        """`{a \\over b}` is `\\frac{a}{b}`."""
        for at, token in enumerate(self.tokens[first:], first):
            if token.kind is Is.UNKNOWN and _INFIX.fullmatch(token.text):
                start = self.tokens[first].start
                name = r"\frac" if token.text == r"\over" else r"\binom"
                opening = Token(Is.OPEN, "{", start, start)
                closing = Token(Is.CLOSE, "}", self.at - 1, self.at - 1)
                above, below = self.tokens[first:at], self.tokens[at + 1 :]
                command = Token(Is.COMMAND, name, start, start)
                self.tokens[first:] = [command, opening, *above, closing, opening, *below, closing]
                return

    def argument(self, face: Face) -> None:
        self.take(_BLANK)
        self.emit(Is.OPEN, "{", self.at)
        self.content(face)
        self.emit(Is.CLOSE, "}", self.at)

    def wrapped(self, start: int, face: Face) -> None:
        """An argument whose command leaves no token, but belongs to the span of what it wraps.

        Round a whole relation it belongs to neither side.
        """
        first = len(self.tokens)
        self.content(face)
        inside = self.tokens[first:]
        if inside and not (inside[1:] and _holds(inside, Is.RELATION)):
            self.tokens[first] = self.tokens[first]._replace(start=start)
            self.tokens[-1] = self.tokens[-1]._replace(end=self.at)

    def braced(self, start: int, face: Face) -> None:
        """In `\\exp{a + b}` the braces are meant as brackets, though they are not seen."""
        first = len(self.tokens)
        is_an_argument = first and self.tokens[-1].text in known.FUNCTIONS
        is_averaged = first and (self.tokens[-1].text, self.tokens[-1].face) == ("E", Face.DOUBLE)
        self.wrapped(start, face)
        inside = self.tokens[first:]
        if (is_averaged and inside[1:] and inside[0].kind is not Is.OPEN) or (
            is_an_argument
            and _holds(inside, Is.SIGN, Is.SEPARATOR)
            and not _holds(inside, Is.RELATION)
        ):
            self.tokens.insert(first, Token(Is.OPEN, "(", start, start + 1))
            self.tokens.append(Token(Is.CLOSE, ")", self.at - 1, self.at))

    def one(self, face: Face, single: bool) -> Face:
        """Read one sign or command, and return the typeface that holds after it."""
        start, char = self.at, self.text[self.at]
        if char == "{":
            self.braced(start, face)
        elif "0" <= char <= "9" or (char == "." and NUMERAL.match(self.text, start)):
            self.numeral(face, single)
        elif char.isascii() and char.isalpha():
            self.letters(face, single)
        elif char == "!" and self.text.startswith(" != ", start - 1):
            self.at += 2
            self.emit(Is.RELATION, r"\ne", start)
        elif self.take(_ESCAPED_SPACE):
            pass
        elif not single and self.take(_WIDE_SPACE):
            self.emit(Is.GAP, "", start)
        elif (lexeme := self.take(_LEXEME)) in known.FACE_SWITCHES:
            return known.FACES[lexeme]
        elif lexeme in known.LETTERS:
            self.emit(Is.LETTER, known.LETTERS[lexeme], start, face)
        elif lexeme in _PARTNERS and _PARTNERS[lexeme] not in self.text:
            self.emit(Is.BAR, r"\|" if "V" in lexeme else "|", start)
        elif lexeme in _SIMPLE:
            self.emit(*_SIMPLE[lexeme], start)
        elif lexeme in "^_":
            self.emit(Is.SCRIPT, lexeme, start)
            self.argument(Face.PLAIN)
        elif lexeme in known.BOXES and not _LINE_END.match(self.text, self.at):
            self.emit(Is.MARK, "?", start)
        elif lexeme in known.UNSEEN:
            pass
        elif char == "\\":
            self.command(lexeme, start, face)
        else:
            self.unicode(start, face)
        return face

    def numeral(self, face: Face, single: bool) -> None:
        start = self.at
        if single:
            digits = self.take(_LEXEME)
        else:
            # Between brackets, 1,000 may as well be a pair.
            digits = (self.take(THOUSANDS) if self.brackets <= 0 else "") or self.take(NUMERAL)
        if len(digits) > MAX_DIGITS:
            raise Unreadable(f"a numeral has more than {MAX_DIGITS} digits", start)
        self.emit(Is.NUMERAL, digits if digits.isdigit() else plain_digits(digits), start, face)

    def letters(self, face: Face, single: bool) -> None:
        start = self.at
        run = self.take(_LEXEME if single else _LETTERS)
        if run in known.CONNECTING_WORDS and (
            face is Face.UPRIGHT or _SPACED.match(self.text, self.at)
        ):
            self.emit(Is.PROSE, run, start)
            return
        if run == "sqrt" and self.next_is("("):
            self.emit(Is.COMMAND, r"\sqrt", start)
            return
        if (glued := _GLUED.fullmatch(run)) and any(glued.group(1, 3)) and face is Face.PLAIN:
            for part, kind in enumerate((Is.LETTER, Is.WORD, Is.LETTER), 1):
                low, high = (start + at for at in glued.span(part))
                self.tokens += [Token(kind, glued[part], low, high)] * (high > low)
            return
        named = run in known.FUNCTIONS and (len(run) > 2 or self.next_is("(") or run == "ln")
        upright = face is Face.UPRIGHT and len(run) > 1
        upright = upright and not (re.fullmatch("d[a-z]", run) and _CALCULUS.search(self.text))
        if named or upright or run in known.ABBREVIATIONS or _WORD_LIKE.fullmatch(run):
            self.emit(Is.WORD, run, start)
            return
        for at, letter in enumerate(run, start):
            self.tokens.append(Token(Is.LETTER, letter, at, at + 1, face))

    def unicode(self, start: int, face: Face) -> None:
        self.at = start
        for sign, pattern in (("^", _SUPERSCRIPTS), ("_", _SUBSCRIPTS)):
            if script := self.take(pattern):
                self.respell(f"{sign}{{{unicodedata.normalize('NFKC', script)}}}", start)
                return
        char = self.take(_LEXEME)
        plain, name = unicodedata.normalize("NFKC", char), unicodedata.name(char, "")
        if char == "√":
            self.emit(Is.COMMAND, r"\sqrt", start)
            if not self.next_is("("):
                self.argument(face)
        elif char == "°":
            self.respell(r"^\circ", start)
        elif "FRACTION" in name and plain.count("⁄") == 1:
            self.respell(r"\frac{" + plain.replace("⁄", "}{") + "}", start)
        elif plain in known.LETTERS or (len(plain) == 1 and plain.isascii() and plain.isalpha()):
            faces = {"BOLD": Face.BOLD, "DOUBLE": Face.DOUBLE, "SCRIPT": Face.SCRIPT}
            face = next((faces[word] for word in faces if word in name), face)
            self.emit(Is.LETTER, known.LETTERS.get(plain, plain), start, face)
        elif name.startswith("CJK"):
            self.emit(Is.PROSE, char + self.take(re.compile("[\u4e00-\u9fff]*")), start)
        else:
            self.emit(Is.UNKNOWN, char, start)

    def respell(self, latex: str, start: int) -> None:
        self.tokens += [token._replace(start=start, end=self.at) for token in tokenize(latex)]

    def command(self, name: str, start: int, face: Face) -> None:
        if name in known.FACES:
            self.at += self.text.startswith("*", self.at)
            inner = known.FACES[name]
            self.wrapped(start, face if face is Face.BOLD and inner is Face.UPRIGHT else inner)
        elif name in known.TEXTS:
            self.words(name, start)
        elif name in known.SIZES:
            self.sized(known.SIZES[name], start)
        elif name in known.FRACTIONS:
            self.emit(Is.COMMAND, known.FRACTIONS[name], start)
            self.argument(face)
            self.argument(face)
        elif name in known.ACCENTS:
            self.emit(Is.COMMAND, known.ACCENTS[name], start)
            self.argument(face)
        elif name == r"\sqrt":
            self.emit(Is.COMMAND, name, start)
            if self.next_is("[") and (end := self.text.find("]", self.at)) > 0:
                self.run(end + 1, Face.PLAIN)
            self.argument(face)
        elif name[1:] in known.FUNCTIONS:
            self.emit(Is.WORD, name[1:], start)
        elif name in known.UNSEEN_WITH_ARGUMENT:
            self.at += self.text.startswith("*", self.at)
            self.raw_argument()
        elif name in known.WRAPPERS or name in (r"\textcolor", r"\cancelto", r"\substack"):
            self.decorated(name, start, face)
        elif name in (r"\overset", r"\stackrel", r"\underset"):
            self.stacked(name, start, face)
        elif name in (r"\begin", r"\end"):
            self.environment(name, start)
        elif name in ("\\\\", r"\cr", r"\newline"):
            self.take(_ROW_SKIP)
            self.emit(Is.ROW, "multline" * (r"\begin{multline" in self.text), start)
        elif name in (r"\not", r"\centernot"):
            self.negated(start)
        else:
            self.emit(Is.UNKNOWN, name, start)

    def negated(self, start: int) -> None:
        self.take(_BLANK)
        lexeme = self.raw_argument()
        if lexeme in known.CONNECTIVES:
            self.emit(Is.PROSE, known.SPOKEN[r"\nRightarrow"], start)
        else:
            sign = known.RELATIONS.get(lexeme, "")
            self.emit(Is.RELATION, known.NEGATED.get(sign, r"\not" + sign), start)

    def words(self, name: str, start: int) -> None:
        raw = self.raw_argument()
        text = _SPACING.sub(" ", raw)
        stripped = text.strip()
        if name.endswith("intertext"):
            self.emit(Is.ROW, "", start)
        if len(stripped) == 1 and stripped.isascii() and stripped.isalpha():
            self.emit(Is.LETTER, stripped, start, Face.BOLD if name == r"\textbf" else Face.UPRIGHT)
        elif stripped in known.SEPARATORS or NUMERAL.fullmatch(stripped):
            self.respell(stripped, start)
        elif _NAME.fullmatch(text) and text not in known.CONNECTING_WORDS:
            self.emit(Is.WORD, text, start)
        elif raw.count("$") >= 2:
            offset = self.at - 1 - len(raw)
            for at, part in enumerate(raw.split("$")):
                if at % 2:
                    self.tokens += [
                        token._replace(start=token.start + offset, end=token.end + offset)
                        for token in tokenize(
                            part, Face.BOLD if r"\boldmath" in raw else Face.PLAIN
                        )
                    ]
                elif part.strip() not in known.UNSEEN:
                    self.respell(rf"\text{{ {part} }}", start)
                offset += len(part) + 1
        elif stripped:
            self.emit(Is.WORD if stripped in known.FUNCTIONS else Is.PROSE, stripped, start)

    def sized(self, side: str, start: int) -> None:
        self.take(_BLANK)
        lexeme = self.take(re.compile(r"\\[a-zA-Z]+|\\.|."))
        lexeme = {"<": r"\langle", ">": r"\rangle"}.get(lexeme, lexeme)
        opened_by = self.lefts.pop() if side == "r" and self.lefts else ""
        self.lefts += [lexeme] * (side == "l")
        if lexeme in known.BARS and side in ("l", "r"):
            name = "vert" if known.BARS[lexeme] == "|" else "Vert"
            if side == "r" and (self.brackets <= 0 or opened_by == "."):
                self.emit(Is.BAR, known.BARS[lexeme], start)
            else:
                self.emit(Is.OPEN if side == "l" else Is.CLOSE, f"\\{side}{name}", start)
        elif lexeme == "." and side == "r" and self.tokens and self.tokens[-1].kind is Is.END:
            self.brace_as_cases()
        elif lexeme != ".":
            self.emit(*_SIMPLE.get(lexeme, (Is.UNKNOWN, lexeme)), start)

    def brace_as_cases(self) -> None:
        """A grid with a brace on its left alone."""
        depth = 0
        for at in range(len(self.tokens) - 1, 0, -1):
            depth += (self.tokens[at].kind is Is.END) - (self.tokens[at].kind is Is.BEGIN)
            if depth == 0:
                if self.tokens[at - 1].text == r"\{":
                    self.brackets -= 1
                    self.tokens[at - 1 : at + 1] = [
                        self.tokens[at - 1]._replace(kind=Is.BEGIN, text="cases")
                    ]
                    self.tokens[-1] = self.tokens[-1]._replace(end=self.at)
                return

    def decorated(self, name: str, start: int, face: Face) -> None:
        if name in (r"\textcolor", r"\cancelto"):
            self.raw_argument()
        first = len(self.tokens)
        self.wrapped(start, face)
        added = self.tokens[first:]
        if name in (r"\boxed", r"\fbox") and all(token.kind is Is.GAP for token in added):
            self.emit(Is.MARK, "?", start)  # A blank to fill in.
        elif name.endswith("cancel") and [token.text for token in added] == ["="]:
            self.tokens[-1] = added[0]._replace(text=r"\ne")
        elif name == r"\substack":
            self.tokens[first:] = [
                token._replace(kind=Is.SEPARATOR, text=",") if token.kind is Is.ROW else token
                for token in self.tokens[first:]
            ]
        elif name.endswith("brace") and (self.next_is("_") or self.next_is("^")):
            self.at += 1
            label = len(self.tokens)
            self.content(face)
            del self.tokens[label:]
            if label > first and self.tokens[first].start == start:
                self.tokens[-1] = self.tokens[-1]._replace(end=self.at)

    def stacked(self, name: str, start: int, face: Face) -> None:
        """A note on a relation sign, or the subscript of an operator."""
        self.take(_BLANK)
        note_at, note = self.at, self.raw_argument()
        self.wrapped(start, face)
        if not self.tokens:
            return
        last = self.tokens[-1]
        if last.kind is Is.WORD and name == r"\underset":
            end, self.at = self.at, note_at
            self.emit(Is.SCRIPT, "_", note_at)
            self.argument(Face.PLAIN)
            self.at = end
        elif last.text == "=" and note.strip() in ("!", "?"):
            self.tokens[-1] = last._replace(text=note.strip() + "=")
        elif last.text == "=" and re.search(r"(?<![:\w-])def\b|\\Delta|\\triangle", note):
            self.tokens[-1] = last._replace(text=":=")
        elif last.text == r"\sim" and "iid" in note.replace(".", ""):
            self.tokens[-1] = last._replace(text=r"\iid")

    def environment(self, command: str, start: int) -> None:
        name = self.raw_argument().rstrip("*")
        if command == r"\begin":
            if self.next_is("[") and re.compile(r"\[[tbc]\]").match(self.text, self.at):
                self.at += 3
            if name in ("array", "alignat", "alignedat"):
                self.raw_argument()
        opening, closing = known.GRIDS.get(name, ("", ""))
        after_brace = bool(self.tokens) and self.tokens[-1].text == r"\{"
        if name not in known.GRIDS and name not in known.CASES and name not in known.ROWS:
            self.emit(Is.UNKNOWN, f"{command}{{{name}}}", start)
        elif command == r"\begin":
            self.environments.append(name not in known.ROWS or after_brace)
            if opening:
                self.emit(Is.OPEN, opening, start)
            if self.environments[-1]:
                self.emit(Is.BEGIN, "cases" if name in known.CASES else "matrix", start)
        elif not self.environments:
            raise Unreadable(f"\\end{{{name}}} has no \\begin", start)
        else:
            if self.environments.pop():
                self.emit(Is.END, "", start)
            if closing:
                self.emit(Is.CLOSE, closing, start)
