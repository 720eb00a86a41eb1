"""Properties of any text, however it is broken."""

from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.documents import read_text
from derivations.documents.model import Table

FRAGMENTS = [
    *"$`{}[]()|&%#*_>\\.:-=~•。 \t",
    *("$$", "\n", "\n", "\n\n", "    ", "x", "7", "So ", "and ", "- ", "1. ", "# ", "---", "|-|"),
    *("```", "```{math}", ":::", "```{include}", "<!--", "-->", "derivations: let ", "<br>"),
    *(r"\(", r"\)", r"\[", r"\]", r"\\", r"\a", r"\def\a", r"\newcommand", "#1", r"\let", r"\dv"),
    *(r"\begin{align}", r"\end{align}", r"\begin{tabular}", r"\end{tabular}", r"\begin{frame}"),
    *(r"\item", r"\input", r"\section", r"\footnote", r"\iffalse", r"\fi", r"\ref{}", r"\qty"),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)
formats = st.sampled_from(["markdown", "latex"])


def pieces(document):
    for block in document.blocks:
        rows = (block.header, *block.rows) if isinstance(block, Table) else [[block.pieces]]
        yield from (piece for row in rows for cell in row for piece in cell)


@settings(max_examples=300)
@given(texts, formats)
def test_every_character_points_into_the_source(text, format):
    for piece in pieces(read_text(text, format=format)):
        assert len(piece.text) == len(piece.starts) == len(piece.ends) > 0
        for character, start, end in zip(piece.text, piece.starts, piece.ends, strict=True):
            assert 0 <= start <= end <= len(text)
            assert character != "7" or "7" in text[start:end]


@settings(max_examples=200)
@given(texts, formats)
def test_crlf_and_a_bom_change_nothing(text, format):
    def seen(text):
        return [
            (piece.text, piece.source.position(piece.span().start))
            for piece in pieces(read_text(text, format=format))
        ]

    assert seen("\ufeff" + text.replace("\n", "\r\n")) == seen(text)
