import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.checking.report import Edit, Report, Verdict
from derivations.documents import InputError
from derivations.output.fixes import as_diff, repairable, revise, write
from derivations.output.results import Results


def test_only_refuted_claims_with_an_edit_are_repaired(claim):
    edit = Edit(0, 1, "a", "b")
    claims = claim(edit=edit), claim(), claim(edit=edit, verdict=Verdict.DOUBTFUL)
    assert list(repairable(Results((Report(claims, path="a.md"),))).values()) == [[claims[0]]]


def test_nothing_else_changes(tmp_path, claim):
    target, link = tmp_path / "a.md", tmp_path / "link.md"
    target.write_bytes("\ufeffé\r\n$1 = 2$\r".encode())
    target.chmod(0o640)
    link.symlink_to(target)
    write(revise(link, [claim(edit=Edit(9, 10, "2", "1"))]))
    assert target.read_bytes() == "\ufeffé\r\n$1 = 1$\r".encode()
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [target, link]


def test_stale_and_overlapping_edits_are_left_out(tmp_path, claim):
    (path := tmp_path / "a.md").write_text("abcd")
    edits = Edit(0, 2, "ab", "X"), Edit(1, 3, "bc", "Y"), Edit(3, 4, "z", "Z")
    revision = revise(path, [claim(edit=edit) for edit in edits])
    assert (revision.new, revision.edits) == ("Xcd", 1)


def test_a_file_saved_meanwhile_is_kept(tmp_path, claim):
    (path := tmp_path / "a.md").write_text("a")
    revision = revise(path, [claim(edit=Edit(0, 1, "a", "b"))])
    path.write_text("newer")
    with pytest.raises(InputError, match="just changed"):
        write(revision)
    assert path.read_text() == "newer"


@given(st.lists(st.text('a"\\\né😀[,', max_size=4), min_size=3, max_size=3), st.booleans())
def test_a_notebook_keeps_its_layout(tmp_path_factory, claim, parts, ascii_only):
    before, old, after = parts

    def notebook(text):
        cells = [
            {"cell_type": "code", "source": [before], "metadata": {"source": "x"}},
            {"metadata": {"cells": []}, "source": [f"é{text}"], "cell_type": "markdown"},
        ]
        return json.dumps({"cells": cells}, indent=3, ensure_ascii=ascii_only)

    path = tmp_path_factory.getbasetemp() / "a.ipynb"
    path.write_bytes(notebook(before + old + after).encode())
    edit = Edit(1 + len(before), 1 + len(before + old), old, r"\top")
    assert revise(path, [claim(edit=edit, cell=2)]).new == notebook(before + r"\top" + after)


def test_an_edit_may_span_the_lines_of_a_cell(tmp_path, claim):
    cell = {"cell_type": "markdown", "source": ["a b\n", "c d"]}
    (path := tmp_path / "a.ipynb").write_text(json.dumps({"cells": [cell]}))
    new = revise(path, [claim(edit=Edit(2, 5, "b\nc", "X"), cell=1)]).new
    assert json.loads(new)["cells"][0]["source"] == ["a X d"]


def test_a_diff_marks_a_missing_last_newline(tmp_path, claim):
    (path := tmp_path / "a.md").write_bytes(b"x\r\na")
    diff = as_diff(revise(path, [claim(edit=Edit(3, 4, "a", "b"))]))
    missing = "\\ No newline at end of file\n"
    assert diff.endswith(f"@@ -1,2 +1,2 @@\n x\r\n-a\n{missing}+b\n{missing}")
