"""Read the prose of a question, in which some things last longer than in a document."""

from collections import defaultdict
from collections.abc import Iterator

from derivations.checking.comparison import wording
from derivations.documents import read_text
from derivations.documents.model import Document, Formula, Table
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue
from derivations.meaning.entries import Extent, Standing
from derivations.meaning.links import ORDER_SIGNS
from derivations.meaning.names import Name, mentions, name_of
from derivations.meaning.reader import read
from derivations.meaning.roles import Answer, Question
from derivations.meaning.scope import Scope
from derivations.notation.layout import Chain, lay_out
from derivations.notation.syntax import Face, Syntax


def read_prose(prose: str) -> tuple[Scope, list[Chain]]:
    """What holds for the answer, and every formula in the text."""
    document = read_text("", prose)
    scope, chains = _scope_of(document, prose), list(_chains(document))
    firsts = (chain.sides[0].tree for chain in chains)
    for name in (name for tree in firsts if isinstance(tree, Syntax) for name in mentions(tree)):
        for binding in list(scope.bindings(name)):
            # The value in a closing "at λ = 1" is for the student to put in.
            if binding.is_value and binding.firm_for is Extent.SENTENCE:
                binding.standing = Standing.GONE
    return scope, chains


def _scope_of(document: Document, prose: str) -> Scope:
    """In a document, "for λ > 0" ends with its sentence, and a question assumes nothing.

    Here such a range holds for the answer, unless the symbol is given several.
    """
    ranges: dict[tuple[Name, ...], set[str]] = defaultdict(set)

    def note(question: Question) -> Answer:
        link = question.link
        is_bound = link.sign in ORDER_SIGNS and any(side.text in ("0", "1") for side in link.sides)
        is_typed = link.sign == r"\in" and link.sides[1].core.face is Face.DOUBLE
        are_names = any(all(map(name_of, side.items)) for side in link.sides)
        is_passing = link.mood is Mood.WITHHELD or (link.mood is Mood.LOCAL and link.cue is Cue.AT)
        if is_passing and (is_bound or is_typed) and are_names:
            ranges[mentions(link.tree)].add(link.latex)
        return Answer()

    scope = read(document, note)
    sentences = [f"Let ${min(said)}$. " for said in ranges.values() if len(said) == 1]
    if wording.SEVERAL_CASES.search(prose):
        scope.end(Extent.SENTENCE)
    elif sentences and not wording.IN_DOUBT.search(prose):
        return read(read_text("", "".join(sentences) + prose), lambda question: Answer())
    return scope


def _chains(document: Document) -> Iterator[Chain]:
    for block in document.context:
        rows = (block.header, *block.rows) if isinstance(block, Table) else ((block.pieces,),)
        for piece in (piece for row in rows for cell in row for piece in cell):
            if isinstance(piece, Formula):
                yield from (item for item in lay_out(piece.text) if isinstance(item, Chain))
