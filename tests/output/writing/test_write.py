import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import derivations
from derivations import InputError, NotVerified, write
from derivations.lecture import Derivation, Eq, Remark, Scalar, Step
from derivations.output.writing import pdf

x = Scalar("x")
AWKWARD = r"a_b 5% \input{x} <script>alert(1)</script> & $1 #[y]*z* ~^`|"


def square(title="A square", reason="expand", right=x**2 + 2 * x + 1):
    return Derivation(title, (Step(Eq((x + 1) ** 2, right), reason, "Multiply out."),))


def text_of(html):
    class Reader(HTMLParser):
        def handle_data(self, data):
            words.append(data)

        def handle_starttag(self, tag, attributes):
            assert tag != "script"

    words = []
    Reader().feed(html)
    return "".join(words)


def test_a_fragment_is_a_sentence_and_a_display():
    assert write(square(), to="markdown", fragment=True).text == (
        "Let $x \\in \\mathbb{R}$. Expand:\n\n$$\n(x + 1)^{2} = x^{2} + 2 x + 1.\n$$\n"
    )


def test_nothing_is_written_that_did_not_check():
    with pytest.raises(NotVerified, match="step 1 of “A square” is refuted"):
        write(square(right=x**2 + 1))


def test_short_steps_are_aligned_with_their_reasons(lecture):
    text = lecture("closed-form", "z", "latex").text
    assert r"(Z^\top Z + \lambda I) w &= Z^\top y && \text{(collect the terms in $w$)} \\" in text
    assert r"= \frac{83}{108} \approx 0.769" in text


def test_a_step_says_where_it_is_defined():
    cancel = Derivation("Cancelling", (Step(Eq(x**2 / x, x), "cancel", ""),))
    assert r"Cancel. If $x \ne 0$, then" in write(cancel).text


def test_tidying_does_not_hide_what_a_step_shows():
    shown = Derivation("Powers", (Step(Eq(x * x, x**2), "a square", ""),))
    assert "x x = x^{2}" in write(shown).text


def test_a_long_line_is_broken_before_a_sign():
    long = sum((k * x**k for k in range(2, 30)), x)
    steps = (Step(Eq(x * (long / x), long), "cancel", "", assuming=(x > 0,)),)
    rows = write(Derivation("Long", steps), to="markdown").text.split(r"\\")
    assert len(rows) > 4
    assert sum(r"\qquad +" in row for row in rows) > 2


def test_key_steps_leave_out_those_that_others_rest_on():
    key = write("closed-form", detail="key").text
    assert "cancel the common factor" not in key.lower()
    assert r"w = (Z^\top Z + \lambda I)^{-1} Z^\top y" in key


def test_slides_reveal_one_step_at_a_time(lecture):
    frame = lecture("closed-form", "z", "beamer").text.split(r"\begin{frame}")[2]
    assert re.findall(r"\\onslide<(\d)->", frame)[:3] == ["1", "2", "3"]
    assert r"\uncover<" in lecture("closed-form", "z", "beamer").text


def test_a_web_page_holds_its_figures_and_fetches_nothing(lecture):
    page = lecture("legendre", "z", "html").text
    assert re.findall(r'(?:src|href)="(\w+):', page) == ["data"]
    assert "<code>" not in page
    assert "\\" not in text_of(page)


def test_a_worksheet_leaves_out_what_its_key_has(tmp_path):
    sheet, key = write(square(), to="markdown", blanks=True).save(tmp_path / "sheet.md")
    assert key.name == "sheet-key.md"
    assert "Hint: Multiply out." in sheet.read_text()
    assert "2 x" not in sheet.read_text()
    assert "2 x" in key.read_text()


def test_figures_are_saved_beside_the_document(lecture, tmp_path):
    written = lecture("legendre", "z", "markdown")
    document, figure = written.save(tmp_path / "week 3.md")
    assert "](week-3-figures/legendre.svg)" in document.read_text()
    assert figure == tmp_path / "week-3-figures" / "legendre.svg"
    assert "legendre.svg" not in written.text


def test_without_tex_the_source_is_kept_and_no_file_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "ENGINES", ())
    (tmp_path / "notes.tex").write_text("mine")
    with pytest.raises(pdf.TexFailed, match=r"install TeX Live.*kept in .*notes-2\.tex"):
        write(square(), to="pdf").save(tmp_path / "notes.pdf")
    assert (tmp_path / "notes.tex").read_text() == "mine"
    assert r"\begin{document}" in (tmp_path / "notes-2.tex").read_text()


@pytest.mark.usefixtures("overfull")
def test_a_pdf_is_the_same_every_time(tmp_path):
    first, second = (write(square(), to="pdf").save(tmp_path / n)[0] for n in ("a.pdf", "b.pdf"))
    assert first.read_bytes() == second.read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pdf", "b.pdf"]


@pytest.fixture
def awkward(tmp_path):
    (data := tmp_path / "data.tsv").write_text(f"{AWKWARD[:27]}\t{AWKWARD}\n1\t2\n2\t5\n4\t4\n")
    own = Derivation(AWKWARD, (*square(reason=AWKWARD).steps, Remark(AWKWARD)))
    return lambda to: write(own, data=data, title=AWKWARD, to=to)


def test_names_and_titles_stay_text_on_a_page(awkward):
    assert text_of(awkward("html").text).count(AWKWARD[1:]) >= 5
    rendered = MarkdownIt("commonmark", {"html": True}).render(awkward("markdown").text)
    assert text_of(rendered).count(AWKWARD[1:]) >= 5


@pytest.mark.parametrize("to", ["latex", "beamer"])
def test_names_and_titles_stay_text_in_tex(to, awkward, overfull):
    written = awkward(to)
    assert r"\input" not in written.text
    assert r"a\_b 5\% \textbackslash{}input\{x\} \textless{}script" in written.text
    assert overfull(written) == []


def test_jupyter_shows_a_derivation_or_what_fails_in_it():
    assert "<math" in square()._repr_html_()
    failing = square(right=x**2 + 1)._repr_html_()
    assert "refuted" in failing
    assert "<math" not in failing


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"to": "docx"}, "to is one of latex"),
        ({"to": "pdf", "fragment": True}, "cannot be a fragment"),
        ({"lam": -1}, "negative"),
        ({"notation": "greek"}, "none of z, phi, x"),
        ({"standardize": True}, "need a data file"),
    ],
)
def test_a_fault_in_the_call_is_named(options, message):
    with pytest.raises(InputError, match=message):
        derivations.write(square(), **options)
