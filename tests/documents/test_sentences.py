import pytest

from derivations.documents import read_text
from derivations.documents.model import Opening


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One. Two? Three! Four", ["One.", "Two?", "Three!", "Four"]),
        ("设$x$为实数。则$y$。", ["设⟨x⟩为实数。", "则⟨y⟩。"]),
        ("So $a = 1.$ Then $b$.", ["So ⟨a = 1.⟩", "Then ⟨b⟩."]),
        ("So $a.$ $b$ holds.", ["So ⟨a.⟩", "⟨b⟩ holds."]),
        ("We get\n\n$$a$$\n\nwhere $b$. Next.", ["We get ⟦a⟧ where ⟨b⟩.", "Next."]),
        ("We get $$a$$ Next.", ["We get ⟦a⟧", "Next."]),
        ("We get $$a$$$b$ is.", ["We get ⟦a⟧", "⟨b⟩ is."]),
        ("Done.\n\n$$a$$", ["Done.", "⟦a⟧"]),
        ("$$a. \\\\ $$\n$$b$$", ["⟦a. \\\\⟧", "⟦b⟧"]),
        ("得到\n\n$$a$$\n\n其中$b$。", ["得到 ⟦a⟧ 其中⟨b⟩。"]),
        ("得到\n\n$$a$$\n\n现在$b$。", ["得到 ⟦a⟧", "现在⟨b⟩。"]),
        ("Take $a$\n$= b$\nThus $c$\nso $d$", ["Take ⟨a⟩", "⟨= b⟩", "Thus ⟨c⟩ so ⟨d⟩"]),
        ("It is the\nGauss law of\n$x$.", ["It is the Gauss law of ⟨x⟩."]),
        ("Use ridge, lasso, etc. Then stop.", ["Use ridge, lasso, etc.", "Then stop."]),
        ("Call it x. Then stop.", ["Call it x.", "Then stop."]),
    ],
)
def test_where_sentences_end(outline, text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "So, i.e. $a$, e.g. Ridge, s.t. $b$.",
        "By Eq. 3 they are i.i.d. Gaussian, about 0.5 each.",
        r"So $$\left\{ a \right.$$ $$b$$",
        r"So $1, 2, ...$ $b$.",
        "There are 5! ways.",
        "By equation\n(3) we are done.",
    ],
)
def test_what_is_no_stop(outline, text):
    assert len(outline(text)) == 1


def test_openings():
    blocks = read_text("One. Two.\nThree.\n\nFour.\n- Five.").blocks
    assert [block.opening for block in blocks] == [
        Opening.PARAGRAPH,
        Opening.SPACE,
        Opening.LINE,
        Opening.PARAGRAPH,
        Opening.ITEM,
    ]
