"""Loose settings that readers take at once: `\\Sigma_{i=1}`, `<u, v>`, `[1 \\; 2]`."""

from collections.abc import Iterator

from derivations.notation.lexer import tokenize
from derivations.notation.tokens import Is, Token

_BIG = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_BEFORE_A_TERM = (Is.RELATION, Is.SIGN, Is.OPERATOR, Is.OPEN, Is.CONNECTIVE)
_AFTER_A_TERM = (Is.RELATION, Is.CLOSE, Is.SEPARATOR, Is.ROW, Is.SCRIPT)
_LONGEST = 60
"""Tokens between two signs that make a pair."""


def tokens_as_meant(text: str) -> list[Token]:
    tokens = tokenize(text)
    for at, token in enumerate(tokens):
        if token.text in _BIG and _has_a_first_index(tokens[at + 1 : at + 5]):
            tokens[at] = token._replace(kind=Is.MARK, text=_BIG[token.text])
        elif token.text == "<":
            _mend_angles(tokens, at)
        elif token.text == "|" and token.kind is Is.SEPARATOR and _begins_a_term(tokens, at):
            _mend_bars(tokens, at)
        elif token.text == "[" and not (at and tokens[at - 1].kind in (Is.LETTER, Is.WORD)):
            _mend_row(tokens, at)
    return tokens


def _has_a_first_index(following: list[Token]) -> bool:
    texts = [token.text for token in following]
    return texts[:2] == ["_", "{"] and texts[3:] == ["="]


def _begins_a_term(tokens: list[Token], at: int) -> bool:
    return at == 0 or tokens[at - 1].kind in _BEFORE_A_TERM


def _beside(tokens: list[Token], start: int) -> Iterator[int]:
    """The places after `start` at its depth, up to and with the bracket that closes that."""
    depth = 0
    for at in range(start + 1, min(len(tokens), start + _LONGEST)):
        if depth == 0:
            yield at
        kind = tokens[at].kind
        depth += (kind in (Is.OPEN, Is.BEGIN)) - (kind in (Is.CLOSE, Is.END))
        if depth < 0:
            return


def _mend_angles(tokens: list[Token], start: int) -> None:
    """`<u, v>`, where no term stands before it or after it. `0 < a, b > 1` has both."""
    marks = [at for at in _beside(tokens, start) if tokens[at].kind in (Is.RELATION, Is.SEPARATOR)]
    if [tokens[at].text for at in marks[:2]] != [",", ">"]:
        return
    end = marks[1]
    ends_a_term = all(x.kind in _AFTER_A_TERM or x.text == "+" for x in tokens[end + 1 : end + 2])
    if ends_a_term or (start > 0 and _begins_a_term(tokens, start)):
        tokens[start] = tokens[start]._replace(kind=Is.OPEN, text=r"\langle")
        tokens[end] = tokens[end]._replace(kind=Is.CLOSE, text=r"\rangle")


def _mend_bars(tokens: list[Token], start: int) -> None:
    """`\\mid x \\mid`"""
    ends = (at for at in _beside(tokens, start) if tokens[at][:2] == tokens[start][:2])
    if (end := next(ends, start)) > start + 1:
        tokens[start] = tokens[start]._replace(kind=Is.OPEN, text=r"\lvert")
        tokens[end] = tokens[end]._replace(kind=Is.CLOSE, text=r"\rvert")


def _mend_row(tokens: list[Token], start: int) -> None:
    """`[a \\quad b]`: wide spaces between terms that have no operation in them."""
    inside = list(_beside(tokens, start))
    plain = (Is.GAP, Is.LETTER, Is.NUMERAL, Is.SCRIPT, Is.OPEN, Is.COMMAND, Is.CLOSE)
    gaps = [at for at in inside if tokens[at].kind is Is.GAP]
    is_negative = {
        at + 1 for at in (start, *gaps) if at + 1 in inside and tokens[at + 1].text == "-"
    }
    others = (tokens[at] for at in inside if at not in is_negative)
    is_plain = all(token.kind in plain or token.text == r"\dots" for token in others)
    if is_plain and gaps and tokens[inside[-1]].text == "]":
        for at in gaps:
            is_between = tokens[at - 1].kind not in (Is.OPEN, Is.GAP, Is.SEPARATOR, Is.SIGN)
            if is_between and at + 1 != inside[-1]:
                tokens[at] = tokens[at]._replace(kind=Is.SEPARATOR, text=",")
