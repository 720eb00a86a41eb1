import pytest

from derivations.documents import read_text
from derivations.documents.model import Directive, Formula, Heading, Sentence, Table


def spelt(pieces):
    """Inline formulas in ⟨⟩ and displays in ⟦⟧, with single spaces."""

    def one(piece):
        if not isinstance(piece, Formula):
            return piece.text
        text = " ".join(piece.text.split()) + "".join(f" #{label}" for label in piece.labels)
        return f"⟦{text}⟧" if piece.display else f"⟨{text}⟩"

    return "".join(map(one, pieces))


def outlined(block):
    match block:
        case Sentence():
            return spelt(block.pieces)
        case Heading():
            return f"#{block.level} {spelt(block.pieces)}"
        case Directive():
            return f"!{block.instruction} {spelt(block.pieces)}".strip()
        case Table():
            return [[spelt(cell) for cell in row] for row in (block.header, *block.rows)]


@pytest.fixture(scope="session")
def outline():
    """The blocks of a text, or of a document, as strings."""

    def read(text, format="markdown"):
        document = read_text(text, format=format) if isinstance(text, str) else text
        return [outlined(block) for block in document.blocks]

    return read


@pytest.fixture
def course(tmp_path):
    """Writes files into a new repository, and returns the path of the first."""
    (tmp_path / ".git").mkdir()

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        return tmp_path / next(iter(files))

    return write
