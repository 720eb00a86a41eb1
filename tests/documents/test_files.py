import json

import pytest

from derivations.documents import InputError, read_file, read_text
from derivations.documents.settings import settings_for

PREAMBLE = "\\documentclass{article}\n"


def test_latex_includes_are_read_in_place(course, outline):
    main = course(
        {
            "main.tex": PREAMBLE + r"\usepackage{amsmath,mine}\input defs "
            r"\begin{document}$\a$. \include{parts/one} $\c$.\end{document}",
            "mine.sty": r"\RequirePackage{mine}\newcommand{\a}{1}",
            "defs.tex": r"\def\b{2}",
            "parts/one.tex": r"$\b$. \input{parts/two.tex}",
            "parts/two.tex": r"\def\c{3}\endinput $4$",
        }
    )
    document = read_file(main)
    assert outline(document) == ["⟨1⟩.", "⟨2⟩.", "⟨3⟩."]
    assert document.blocks[1].pieces[0].source.path == main.parent / "parts/one.tex"
    assert not document.notes


def test_a_missing_include_is_a_note(course, outline):
    document = read_file(course({"a.tex": r"\IfFileExists{x}{\input{x}}{}\input{gone} $a$"}))
    assert outline(document) == ["⟨a⟩"]
    assert [note.message for note in document.notes] == ["gone is not read: no such file"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": r"\input{b}", "b.tex": r"\input{a}"},
        {"a.qmd": "{{< include b.qmd >}}", "b.qmd": "{{< include a.qmd >}}"},
    ],
)
def test_a_cycle_is_an_error(course, files):
    with pytest.raises(InputError, match=r"b\.\w+:1:\d+: a.* includes itself"):
        read_file(course(files))


def test_an_unreadable_include_is_a_note(course, outline):
    document = read_file(course({"a.md": "{% include b.png %}\n$a$", "b.png": "\0"}))
    assert outline(document) == ["⟨a⟩"]
    assert "binary" in document.notes[0].message


def test_includes_that_multiply_are_refused(course):
    files = {f"{n}.tex": rf"\input{{{n + 1}}}" * 2 for n in range(20)} | {"20.tex": ""}
    with pytest.raises(InputError, match="more than 1000 includes"):
        read_file(course(files))


def test_a_string_includes_nothing(course, outline):
    path = course({"a.tex": "$a$"})
    document = read_text(rf"\input{{{path}}}", format="latex")
    assert outline(document) == []
    assert "only a file can include" in document.notes[0].message


def test_a_chapter_has_the_macros_that_its_main_file_defines_before_it(course, outline):
    chapter = course(
        {
            "parts/one.tex": r"$\w$",
            "another.tex": PREAMBLE + r"\def\w{u} % not one",
            "main.tex": PREAMBLE + r"\def\w{v}\begin{document}$x$\input{parts/one}\def\w{z}",
        }
    )
    assert outline(read_file(chapter)) == ["⟨v⟩"]


def test_a_chapter_may_name_its_main_file(course, outline):
    chapter = course(
        {
            "a/one.tex": "% !TEX root = ../b/main.tex\n$\\w$",
            "b/main.tex": PREAMBLE + r"\def\w{v}\input{../a/one}",
        }
    )
    assert outline(read_file(chapter)) == ["⟨v⟩"]


@pytest.mark.parametrize(
    ("head", "files"),
    [
        ("{{< include ../m.qmd >}}", {"m.qmd": r"$$\def\w{v}$$"}),
        ("{{< include /m.tex >}}", {"m.tex": r"\def\w{v}"}),
        ("{% include m.md %}", {"_includes/m.md": r"$$\def\w{v}$$"}),
        ("```{include} m.md\n```", {"p/m.md": r"$\def\w{v}$"}),
        ("```{r, child='m.Rmd'}\n```", {"p/m.Rmd": r"\def\w{v}"}),
        ("---\nmath:\n  '\\w': 'v'\n---", {}),
        ("---\nheader-includes:\n  - \\newcommand{\\w}{v}\n---", {}),
        ("---\ninclude-in-header:\n  - text: \\def\\w{v}\n---", {}),
        (
            "---\noutput:\n  pdf:\n    includes:\n      in_header: m.tex\n---",
            {"p/m.tex": r"\def\w{v}"},
        ),
        ('<script>MathJax = {tex: {macros: {w: "v"}}}</script>', {}),
        ("", {"_config.yml": "sphinx:\n  config:\n    tex:\n      macros:\n        w: [v, 0]"}),
        ("", {"myst.yml": "project:\n  math:\n    '\\w': {macro: v}"}),
        (
            "",
            {"_quarto.yml": "format:\n  pdf:\n    include-in-header: m.tex", "m.tex": r"\def\w{v}"},
        ),
        ("", {"_includes/head.html": r"""Macros: {b: ["{\\bf #1}", 1], w: 'v'}"""}),
        ("", {"conf.py": r"""config = {"macros": {"w": r"v"}}"""}),
        ("", {"derivations.toml": 'macros = ["m.sty"]', "m.sty": "\\def\\w{v}\n%\\def\\w{u}"}),
        ("", {"pyproject.toml": '[tool.derivations]\nmacros = "m.tex"', "m.tex": r"\def\w{v}"}),
    ],
)
def test_where_a_page_gets_its_macros(course, outline, head, files):
    document = read_file(course({"p/page.md": f"{head}\n\n$\\w$", **files}))
    assert outline(document) == ["⟨v⟩"]
    assert not document.notes


def test_course_wide_declarations_come_before_the_callers(course):
    page = course({"p/a.md": "", "derivations.toml": "context = 'First.'"})
    assert [block.pieces[0].text for block in read_file(page, "Second.").context] == [
        "First.",
        "Second.",
    ]


def test_exclusions(course):
    page = course({"a.md": "", "derivations.toml": "exclude = ['old/', 'p/*.tex', '*.draft.md']"})
    names = ["a.md", "old/a.md", "q/old/a.md", "p/a.tex", "q/p/a.tex", "q/a.draft.md", "older.md"]
    kept = [name for name in names if not settings_for(page).excludes(page.parent / name)]
    assert kept == ["a.md", "q/p/a.tex", "older.md"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("macro = []", "unknown setting 'macro'"),
        ("exclude = 3", "'exclude' must be a string"),
        ("macros = ['gone.tex']", "gone.tex, which is not a file"),
        ("macros = [", "not valid TOML"),
    ],
)
def test_bad_settings(course, settings, cause):
    with pytest.raises(InputError, match=rf"derivations\.toml: .*{cause}"):
        read_file(course({"a.md": "", "derivations.toml": settings}))


def test_a_notebook_is_read_by_cell(course, outline):
    cells = [
        {"cell_type": "markdown", "source": r"$\def\w{v}$"},
        {"cell_type": "code", "source": ["'$a$'"]},
        {"cell_type": "markdown", "source": ["One.\n", r"So $\w$"]},
    ]
    document = read_file(course({"a.ipynb": json.dumps({"cells": cells})}))
    assert outline(document) == ["One.", "So ⟨v⟩"]
    span = document.blocks[1].pieces[1].span()
    assert (span.source.cell, span.source.position(span.start)) == (3, (2, 5))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", b"ok\ncaf\xe9", r"a\.md:2: not UTF-8"),
        ("a.md", b"a\0b", "binary"),
        ("a.ipynb", b"{\n  oops", r"a\.ipynb:2:3: not a notebook"),
        ("a.ipynb", b"[]", "no list of cells"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": [1]}]}', "cell 1"),
    ],
)
def test_unreadable_files(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_file(tmp_path / name)


def test_a_missing_file_and_an_unknown_format(tmp_path):
    with pytest.raises(InputError, match=r"gone\.md: No such file"):
        read_file(tmp_path / "gone.md")
    with pytest.raises(InputError, match="unknown format 'rst'"):
        read_text("", format="rst")
