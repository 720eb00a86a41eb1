"""`sum(d**2 / (d**2 + lam))`: in a program, what is done to a vector is done to each entry."""

from collections.abc import Callable, Iterator

from derivations.notation.typed.names import Names
from derivations.notation.typed.pieces import Piece, Pieces, Sort

_OF_A_WHOLE = ("sum", "mean", "norm", "len", "size", "dot")
_NOT_ENTRYWISE = ("@", "'", ".'", "_", "[", "for", "=", "%*%")
_PLAIN_SIGNS = {".*": "*", "./": "/", ".^": "^"}
_INDICES = "ijkn"


class Broadcast:
    """The body of a sum, with an index on each of its vectors."""

    def __init__(self, body: Pieces, letter: Callable[[str], str | None], names: Names) -> None:
        self._letter, self._names = letter, names
        pieces = list(_within(body))
        letters = [x for piece in pieces if piece.sort is Sort.WORD and (x := letter(piece.text))]
        self.index = next((index for index in _INDICES if index not in letters), "")
        self.vectors = [x for x in letters if self._is_a_vector(x)]
        has_a_matrix = any(x in names.arrays and x not in self.vectors for x in letters)
        is_algebra = any(x.text in _NOT_ENTRYWISE or x.sort is Sort.METHOD for x in pieces)
        is_algebra = is_algebra or any(x.text in (",", "T") for x in body)
        self.applies = bool(self.vectors and self.index) and not (has_a_matrix or is_algebra)
        self.body = tuple(self._indexed(body)) if self.applies else ()

    def _is_a_vector(self, letter: str) -> bool:
        sizes = self._names.arrays.get(letter)
        if sizes is None:
            return any((letter, index) in self._names.subscripts for index in _INDICES)
        return len(sizes) == 1 or (not sizes and letter.islower())

    def _indexed(self, pieces: Pieces) -> Iterator[Piece]:
        for before, piece in zip((None, *pieces), pieces, strict=False):
            if piece.inside and not _takes_a_whole(before):
                yield piece._replace(inside=tuple(self._indexed(piece.inside)))
            elif piece.sort is Sort.WORD and self._letter(piece.text) in self.vectors:
                below = (
                    Piece(Sort.SIGN, "_", piece.start),
                    Piece(Sort.WORD, self.index, piece.start),
                )
                yield Piece(Sort.GROUP, "(", piece.start, piece.gap, (piece, *below), "()")
            else:
                yield piece._replace(text=_PLAIN_SIGNS.get(piece.text, piece.text))


def _takes_a_whole(word: Piece | None) -> bool:
    return word is not None and word.text.rpartition(".")[2] in _OF_A_WHOLE


def _within(pieces: Pieces) -> Iterator[Piece]:
    for before, piece in zip((None, *pieces), pieces, strict=False):
        yield piece
        yield from () if _takes_a_whole(before) else _within(piece.inside)
