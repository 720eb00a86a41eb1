"""Tokens to a syntax tree, by recursive descent. It consumes every token, or refuses the text."""

from collections.abc import Callable
from dataclasses import replace

from derivations.notation.habits import tokens_as_meant
from derivations.notation.lexer import MAX_NESTING
from derivations.notation.syntax import Face, Kind, Syntax, Unreadable, joined
from derivations.notation.tokens import Is, Token

_LEAVES = {
    Is.NUMERAL: Kind.NUMERAL,
    Is.LETTER: Kind.LETTER,
    Is.WORD: Kind.WORD,
    Is.PROSE: Kind.PROSE,
    Is.MARK: Kind.MARK,
}
_FENCES = {
    ("(", ")"): "()",
    ("[", "]"): "[]",
    ("[", ")"): "[)",
    ("(", "]"): "(]",
    (r"\{", r"\}"): "{}",
    (r"\langle", r"\rangle"): "⟨⟩",
    (r"\lfloor", r"\rfloor"): "⌊⌋",
    (r"\lceil", r"\rceil"): "⌈⌉",
    (r"\llbracket", r"\rrbracket"): "⟦⟧",
    (r"\lvert", r"\rvert"): "||",
    (r"\lVert", r"\rVert"): "‖‖",
    ("|", "|"): "||",
    (r"\|", r"\|"): "‖‖",
}
_STARTS_A_FACTOR = (*_LEAVES, Is.OPEN, Is.COMMAND, Is.BEGIN, Is.UNKNOWN)


def parse(text: str) -> Syntax:
    return parse_tokens(tokens_as_meant(text), len(text))


def parse_tokens(tokens: list[Token], end: int) -> Syntax:
    """`end` is where a message about a missing token points."""
    try:
        return _Parser(tokens, end).whole()
    except Unreadable:
        # In `||a| - |b||` and `|a||b|` the double bars are two single ones.
        typed = [token.text == r"\|" and token.end - token.start == 2 for token in tokens]
        if not any(typed) or not any(token.text == "|" for token in tokens):
            raise
        single = [
            half
            for token, split in zip(tokens, typed, strict=True)
            for half in ([token._replace(text="|")] * 2 if split else [token])
        ]
        return _Parser(single, end).whole()


class _Parser:
    def __init__(self, tokens: list[Token], end: int) -> None:
        self.tokens = [*_without_layout(tokens), Token(Is.END, "", end, end)]
        self.at = 0
        self.open: list[str] = []

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def sees(self, *kinds: Is) -> bool:
        return self.next.kind in kinds

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def refuse(self, expected: str) -> Unreadable:
        token = self.next
        if token.kind is Is.UNKNOWN:
            return Unreadable(f"{token.text} is not known", token.start)
        found = f"before {token.text}" if token.text not in ("", "}") else "at the end"
        return Unreadable(f"{expected} is missing {found}", token.start)

    def leaf(self, kind: Kind) -> Syntax:
        token = self.take()
        return Syntax(kind, token.text, (), token.face, token.start, token.end)

    def since(self, first: Token, kind: Kind, text: str, *parts: Syntax) -> Syntax:
        return Syntax(kind, text, parts, start=first.start, end=self.tokens[self.at - 1].end)

    def whole(self) -> Syntax:
        tree = self.listing()
        if self.at < len(self.tokens) - 1:
            raise Unreadable(f"{self.next.text or 'this'} is out of place", self.next.start)
        return tree

    def listing(self) -> Syntax:
        items, separators = [self.relation()], ""
        while self.sees(Is.SEPARATOR) or (self.sees(Is.BAR) and not self.closes()):
            separator = self.take().text[-1]
            if self.sees(Is.CLOSE, Is.CELL, Is.ROW, Is.END) and separator in ",.;":
                break
            if separator == ".":
                raise Unreadable("a full stop is out of place", self.tokens[self.at - 1].start)
            separators += separator
            items.append(self.relation())
        return joined(Kind.LIST, items, separators)

    def relation(self) -> Syntax:
        parts = [self.empty() if self.sees(Is.RELATION) else self.sum()]
        while self.sees(Is.RELATION, Is.CONNECTIVE):
            parts += [self.leaf(Kind.MARK), self.sum()]
        return joined(Kind.RELATION, parts)

    def empty(self) -> Syntax:
        return Syntax(Kind.EMPTY, start=self.next.start, end=self.next.start)

    def sum(self) -> Syntax:
        parts = [self.signed()]
        while self.sees(Is.SIGN):
            parts.append(self.signed())
        return joined(Kind.SUM, parts)

    def signed(self) -> Syntax:
        if not self.sees(Is.SIGN):
            return self.factors()
        sign = self.take()
        if self.sees(Is.CLOSE, Is.SEPARATOR):
            return self.since(sign, Kind.MARK, sign.text)
        return self.since(sign, Kind.SIGNED, sign.text, self.nested(self.signed, ""))

    def factors(self) -> Syntax:
        if self.sees(Is.OPERATOR) and self.tokens[self.at + 1].kind not in _STARTS_A_FACTOR:
            return self.leaf(Kind.MARK)
        parts = [self.scripted()]
        while True:
            if self.sees(Is.OPERATOR):
                parts.append(self.leaf(Kind.MARK))
                if self.sees(Is.SIGN):
                    sign = self.take()
                    parts.append(self.since(sign, Kind.SIGNED, sign.text, self.scripted()))
                elif not self.sees(Is.CLOSE) or not parts[-1].is_mark("*"):
                    parts.append(self.scripted())
            elif self.sees(*_STARTS_A_FACTOR) or self.bar_opens():
                parts.append(self.scripted())
            elif self.evaluation_bar():
                parts.append(self.with_scripts(self.next, self.leaf(Kind.MARK)))
            else:
                return joined(Kind.FACTORS, _with_derivatives(parts))

    def closes(self) -> bool:
        return bool(self.open) and self.open[-1] == self.next.text

    def evaluation_bar(self) -> bool:
        stray = self.sees(Is.BAR) and not self.closes()
        return stray and self.tokens[self.at + 1].kind is Is.SCRIPT

    def bar_opens(self) -> bool:
        """After a factor, a bar opens if the bars that are left at this depth pair up."""
        if not self.sees(Is.BAR) or self.closes() or self.evaluation_bar():
            return False
        depth = bars = 0
        for token in self.tokens[self.at :]:
            depth += (token.kind is Is.OPEN) - (token.kind is Is.CLOSE)
            if depth < 0:
                break
            bars += depth == 0 and token.kind is Is.BAR and token.text == self.next.text
        return bars % 2 == 0

    def scripted(self) -> Syntax:
        return self.with_scripts(self.next, self.atom())

    def with_scripts(self, first: Token, base: Syntax) -> Syntax:
        for _ in range(MAX_NESTING):
            if self.sees(Is.POSTFIX):
                base = self.since(first, Kind.POSTFIX, self.take().text, base)
            elif not self.sees(Is.SCRIPT):
                return base
            elif self.take().text == "_":
                base = _with_subscript(base, self.argument(), self.tokens[self.at - 1].end)
            else:
                base = self.with_mark_above(first, base)
                script = self.argument()
                if all(part.is_mark(r"\prime") for part in script.factors):
                    for _ in script.factors:
                        base = self.since(first, Kind.POSTFIX, "'", base)
                elif script.kind is not Kind.EMPTY:
                    base = self.since(first, Kind.SUP, "", base, script)
        raise Unreadable(f"more than {MAX_NESTING} scripts are on one base", first.start)

    def with_mark_above(self, first: Token, base: Syntax) -> Syntax:
        """The `*` of `w^{*\\top}`, or the `(i)` of `x^{(i)\\top}`, is a script of its own."""
        texts = [token.text for token in self.tokens[self.at + 1 : self.at + 6]]
        length = 1 if texts[:1] == ["*"] else 3 if texts[:3:2] == ["(", ")"] else 0
        if not length or texts[length : length + 2] not in ([r"\top", "}"], ["T", "}"], ["2", "}"]):
            return base
        opening = self.take()
        mark = self.leaf(Kind.MARK) if length == 1 else self.fence()
        self.at -= 1
        self.tokens[self.at] = opening
        return self.since(first, Kind.SUP, "", base, mark)

    def nested(self, rule: Callable[[], Syntax], opening: str) -> Syntax:
        if len(self.open) >= MAX_NESTING:
            raise Unreadable(f"brackets are nested more than {MAX_NESTING} deep", self.next.start)
        self.open.append(opening or (self.open[-1] if self.open else ""))
        inside = rule()
        self.open.pop()
        return inside

    def argument(self) -> Syntax:
        self.take()
        inside = self.empty() if self.next.text == "}" else self.nested(self.listing, "{")
        if self.next.text != "}":
            raise self.refuse("}")
        self.take()
        return inside

    def atom(self) -> Syntax:
        first = self.next
        if first.kind is Is.WORD and first.text == "arg":
            self.take()
            name = "arg" + (self.take().text if self.next.text in ("min", "max") else "")
            return self.since(first, Kind.WORD, name)
        if first.kind in _LEAVES:
            return self.leaf(_LEAVES[first.kind])
        if first.kind in (Is.OPEN, Is.BAR):
            return self.fence()
        if first.kind is Is.BEGIN:
            return self.nested(self.grid, "{")
        if first.kind is not Is.COMMAND:
            raise self.refuse("a term")
        self.take()
        if first.text == r"\sqrt":
            degree = (self.fence().parts[0],) if self.next.text == "[" else ()
            radicand = self.fence() if self.next.text == "(" else self.argument()
            return self.since(first, Kind.ROOT, "", radicand, *degree)
        if first.text in (r"\frac", r"\binom"):
            kind = Kind.FRACTION if first.text == r"\frac" else Kind.BINOMIAL
            return self.since(first, kind, "", self.argument(), self.argument())
        return _with_accent(self.since(first, Kind.ACCENT, first.text, self.argument()))

    def fence(self) -> Syntax:
        opening = self.take()
        inside = self.empty() if self.sees(Is.CLOSE) else self.nested(self.listing, opening.text)
        if (pair := _FENCES.get((opening.text, self.next.text))) is None:
            if self.sees(Is.END, Is.CLOSE):
                raise Unreadable(f"this {opening.text} is never closed", opening.start)
            raise self.refuse("a closing bracket")
        self.take()
        if pair == "||" and inside.kind is Kind.FENCE and inside.text == "||":
            pair, inside = "‖‖", inside.parts[0]
        return self.since(opening, Kind.FENCE, pair, inside)

    def grid(self) -> Syntax:
        opening = self.take()
        rows = []
        while not self.sees(Is.END):
            first, cells = self.next, [self.cell()]
            while self.sees(Is.CELL):
                self.take()
                cells.append(self.cell())
            if any(cell.kind is not Kind.EMPTY for cell in cells):
                rows.append(self.since(first, Kind.LIST, "&", *cells))
            if self.sees(Is.ROW):
                self.take()
            elif not self.sees(Is.END):
                raise self.refuse("the end of a row")
        if not rows or self.at == len(self.tokens) - 1:
            raise Unreadable("this matrix is empty or never ended", opening.start)
        self.take()
        return self.since(opening, Kind.GRID, opening.text, *rows)

    def cell(self) -> Syntax:
        while self.sees(Is.SEPARATOR):
            self.take()
        return self.empty() if self.sees(Is.CELL, Is.ROW, Is.END) else self.listing()


def _without_layout(tokens: list[Token]) -> list[Token]:
    """Gaps mean nothing inside a term, nor do rows and cells outside a grid."""
    kept, grids = [], 0
    for token in tokens:
        grids += (token.kind is Is.BEGIN) - (token.kind is Is.END)
        if token.kind is not Is.GAP and (grids or token.kind not in (Is.ROW, Is.CELL)):
            kept.append(token)
    return kept


def _with_derivatives(factors: list[Syntax]) -> list[Syntax]:
    """`dy/dx` and `\\partial f(w)/\\partial w` are fractions, whatever stands beside them."""
    for at in range(1, len(factors) - 2):
        if not factors[at].is_mark("/") or (d := factors[at + 1].text) not in ("d", r"\partial"):
            continue
        starts = [k for k in range(max(0, at - 3), at) if factors[k].core.text == d]
        if starts and factors[at + 2].core.kind is Kind.LETTER:
            end = at + 3
            while d != "d" and len(factors) > end + 1 and factors[end].text == d:
                end += 2
            halves = factors[starts[-1] : at], factors[at + 1 : end]
            fraction = joined(Kind.FRACTION, [joined(Kind.FACTORS, half) for half in halves])
            return [*factors[: starts[-1]], fraction, *_with_derivatives(factors[end:])]
    return factors


def _with_subscript(base: Syntax, script: Syntax, end: int) -> Syntax:
    if script.kind is Kind.EMPTY:
        return base
    if base.kind is Kind.SUP or (base.kind is Kind.POSTFIX and base.text == "'"):
        inner = _with_subscript(base.parts[0], script, end)
        return replace(base, parts=(inner, *base.parts[1:]), end=end)
    return Syntax(Kind.SUB, "", (base, script), start=base.start, end=end)


def _with_accent(accented: Syntax) -> Syntax:
    """`\\hat{\\beta_1}` is `\\hat{\\beta}_1`."""
    inside = accented.parts[0]
    if accented.text == r"\underline" and inside.text in ("0", "1"):
        return replace(inside, face=Face.BOLD, start=accented.start, end=accented.end)
    if inside.kind is not Kind.SUB:
        return accented
    base, script = inside.parts
    return replace(
        accented, kind=Kind.SUB, text="", parts=(replace(accented, parts=(base,)), script)
    )
