import json
import os
from fractions import Fraction as F

import pytest

from derivations import InputError
from derivations.grading import assign, grade, marker
from derivations.grading.assignment.values import entries
from derivations.grading.marking.jobs import mark_response
from derivations.grading.marking.task import task_for
from derivations.grading.pool import Failure
from derivations.grading.reports import folder
from derivations.grading.variants import variant_of
from tests.grading.course import (
    QUIZ,
    rows_of,
    save_rows,
    section,
    snapshot,
    table,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("in_process")

DRAWN = "# Drawn\n\n" + section(
    "1. Fit",
    "Fit $<<y>>$ with $\\lambda = <<lambda>>$.",
    """
    data x: -1, 0, 1
    draw y: 3 of -2..9
    draw lambda: 0..7
    compute: priors.free-bias(x, y, lambda)
    largest: 9
    mistake: bias-penalised
    """,
)
DOUBLE = "# D\n\n" + section("1.", "Double <<a>>.", "draw a: 1..99\nkey: 2<<a>>")


@pytest.fixture
def run(quiz, tmp_path):
    def run(*rows, **options):
        answers = write(tmp_path, "answers.csv", table([("id", "1", "2"), *rows]))
        return grade(quiz, answers, tmp_path / "out", **options)

    return run


def totals(tmp_path):
    return {row["id"]: row["total"] for row in rows_of(tmp_path / "out" / "marks.csv")}


def rule(tmp_path, at, **cells):
    rows = rows_of(tmp_path / "out" / "review.csv")
    rows[at] |= {name.replace("_", " "): text for name, text in cells.items()}
    save_rows(tmp_path / "out" / "review.csv", rows)


def test_variants_are_small_and_tell_the_mistake_from_the_key(tmp_path):
    done = assign(write(tmp_path, "a.md", DRAWN), map(str, range(40)), tmp_path / "out")
    (question,) = done.assignment.questions
    variants = {variant_of(question, done.variants.data(done.assignment, id)) for id in done.new}
    assert len(variants) > 30
    for task in (task_for(question, variant) for variant in variants):
        assert max(max(abs(w.numerator), w.denominator) for w in entries(task.result)) <= 9
        assert task.result not in task.computed_mistake(question.mistakes[0])


def test_a_variant_rests_on_its_id_alone_and_then_on_what_is_stored(tmp_path):
    def drawn(name, text, ids):
        return assign(write(tmp_path, name, text), ids, tmp_path / "out").variants.drawn

    together = drawn("a.md", DRAWN, ["1", "2", "3"])
    assert drawn("b.md", DRAWN, ["3"]) == {"3": together["3"]}
    assert drawn("b.md", DRAWN, ["2", "1"]) == together
    later = drawn(
        "b.md",
        DRAWN.replace("-2..9", "1..5") + DOUBLE.removeprefix("# D").replace("1.", "2.", 1),
        None,
    )
    assert all(later[id] == together[id] | {"a": later[id]["a"]} for id in together)


def test_data_that_can_never_be_good_are_refused(tmp_path):
    with pytest.raises(InputError, match="'bias-penalised' does not give an answer different"):
        assign(
            write(tmp_path, "a.md", DRAWN.replace("0..7", "0").replace(": 9", ": 99")),
            ["1"],
            tmp_path / "out",
        )
    assert [path.name for path in tmp_path.iterdir()] == ["a.md"]


def test_sheets_hold_no_key_and_can_be_handed_back(tmp_path):
    text = section("1. Sum", "Add $1$. <!-- secret -->", "key: 987\nsolution: secret") + section(
        "2.", "More.", "key: 1"
    )
    assign(write(tmp_path, "a.md", text), None, tmp_path / "out")
    files = {name: data.decode() for name, data in snapshot(tmp_path / "out").items()}
    assert len(files) == 4
    for name, content in files.items():
        assert ("987" in content) == ("secret" in content) == name.startswith("solutions/")
    sheet = files["sheets/everyone.md"].replace("**Answer:**", "**Answer:** 987", 1)
    (script,) = grade(tmp_path / "a.md", write(tmp_path, "007.md", sheet)).handed_in
    assert [answer.mark.status for answer in script.answers.values()] == ["right", "no answer"]


def test_everyone_is_accounted_for(tmp_path):
    path = write(tmp_path, "a.md", DOUBLE)
    with pytest.raises(InputError, match="derivations assign"):
        grade(path, write(tmp_path, "s.csv", "id,1\n1,1"))
    drawn = assign(path, ["007", "008", "009", "010"], tmp_path / "sheets").variants.drawn
    right = {id: str(2 * data["a"]) for id, data in drawn.items()}
    rows = [("id", "1"), ("7", right["007"]), ("oo8", right["008"]), ("", right["009"])]
    answers = write(tmp_path, "s.csv", table(rows))
    grade(path, answers, tmp_path / "out")
    assert totals(tmp_path) == {
        "007": "1",
        "008": "",
        "009": "",
        "010": "",
        "no ID (s.csv:4)": "",
        "oo8": "",
    }
    rule(tmp_path, 0, read_as="008")
    rule(tmp_path, 1, read_as="009")
    assert not grade(path, answers, tmp_path / "out").open_cases
    assert totals(tmp_path) == {"007": "1", "008": "1", "009": "1", "010": ""}


def test_a_group_may_work_any_members_variant(tmp_path):
    path = write(tmp_path, "a.md", DOUBLE)
    drawn = assign(path, ["1", "2"], tmp_path / "sheets").variants.drawn
    assert drawn["1"] != drawn["2"]
    files = {
        "submission_metadata.yml": "submission_5:\n  :submitters:\n  - :sid: '1'\n  - :sid: '2'\n",
        "submission_5/hw.md": str(2 * drawn["2"]["a"]),
    }
    results = grade(path, write(tmp_path, "s.zip", zipped(files)))
    assert [script.total for script in results.scripts.values()] == [1, 1]


def test_one_ruling_covers_a_group_and_survives(run, tmp_path):
    rows = [("1", "0,833", "3a^2"), ("2", "$0,833$", "a"), ("3", "dunno ((", "3a^2")]
    assert [case.students for case in run(*rows).open_cases] == [("1", "2"), ("3",)]
    assert totals(tmp_path) == {"1": "", "2": "", "3": ""}
    rule(tmp_path, 0, read_as="0.833")
    rule(tmp_path, 1, points="0,5", comment="See me.")
    for _ in range(2):
        assert not run(*rows, ("4", "0,833", "")).open_cases
        assert totals(tmp_path) == {"1": "3", "2": "2", "3": "1.5", "4": "2"}
    assert "See me." in (tmp_path / "out" / "feedback" / "3.html").read_text()
    run(rows[0])
    assert run(*rows).scripts["3"].total == F(3, 2)
    assert run(("3", "something else ((", "")).scripts["3"].total is None


def test_points_given_under_another_key_are_pointed_out(run, quiz, tmp_path):
    run(("1", "((", ""))
    rule(tmp_path, 0, points="1")
    assert not run(("1", "((", "")).notes
    quiz.write_text(QUIZ.replace("5/6", "1/6"))
    results = run(("1", "((", ""))
    assert results.scripts["1"].total == 1
    assert "were given when the key was" in results.notes[0]


def test_a_row_of_ones_own_overrules_a_mark(run, tmp_path):
    rows = [("1", "1", "a"), ("2", "1", "((")]
    run(*rows)
    review = rows_of(tmp_path / "out" / "review.csv")
    own = dict.fromkeys(review[0], "") | {"question": "Q1", "students": "1", "points": "1"}
    save_rows(tmp_path / "out" / "review.csv", [*review, own])
    for _ in range(2):
        assert [script.earned for script in run(*rows).handed_in] == [1, 0]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"points": "3"}, "review.csv:2: points run from 0 to 2"),
        ({"points": "all"}, "points"),
        ({"format": "2"}, "format 2"),
    ],
)
def test_a_bad_ruling_stops_the_run(run, tmp_path, cells, message):
    run(("1", "((", ""))
    rule(tmp_path, 0, **cells)
    with pytest.raises(InputError, match=message):
        run(("1", "((", ""))


def test_variants_of_a_later_format_are_refused(run, tmp_path):
    write(tmp_path, "quiz.variants.json", json.dumps({"format": 2, "students": {}}))
    with pytest.raises(InputError, match="format 2"):
        run(("1", "1", "1"))


def test_a_wrong_key_is_noticed_and_its_repair_is_listed(run, quiz, tmp_path):
    quiz.write_text(QUIZ.replace("3a^2", "2a^2"))
    rows = [
        ("1", "5/6", "3a^2"),
        ("2", "5/6", "a*a + 2a^2"),
        ("3", "5/6", "3*a*a"),
        ("4", "1", "2a^2"),
        ("5", "2", "a"),
    ]
    (alert,) = run(*rows).alerts
    assert (alert.question, alert.message) == ("2", "3 of 5 students agree against the key")
    assert alert.message in (tmp_path / "out" / "report.html").read_text()
    quiz.write_text(QUIZ)
    results = run(*rows)
    assert not results.alerts
    changed = [
        (r["id"], r["before"], r["after"])
        for r in rows_of(tmp_path / "out" / "changes.csv")
        if r["question"] == "Q2"
    ]
    assert changed == [("1", "0", "1"), ("2", "0", "1"), ("3", "0", "1"), ("4", "1", "0")]


def test_a_key_at_fault_stops_before_anyone_is_graded(run, quiz, tmp_path):
    quiz.write_text(QUIZ.replace("3a^2", "3a^{"))
    with pytest.raises(InputError, match=r"quiz.md:\d+: question 2"):
        run(("1", "1", "1"))
    assert not (tmp_path / "out").exists()


def test_feedback_gives_the_key_only_on_request(run, tmp_path):
    def page(**options):
        run(("1", "1/7", "a"), **options)
        return (tmp_path / "out" / "feedback" / "1.html").read_text()

    assert "<code>1/7</code>" in page()
    assert "<mn>5</mn>" not in page()
    assert "5/6" not in page()
    assert "<mn>5</mn>" in page(show_keys=True)


def test_what_students_write_stays_text(run, tmp_path):
    script = r"<script>alert(1)</script>"
    run(
        ("../../up", script, rf"\text{{{script}}}"),
        ("=1+1", "@SUM(A1)", "+cmd|x"),
        (script, "", ""),
    )
    files = snapshot(tmp_path / "out")
    assert sum(name.startswith("feedback/") for name in files) == 3
    assert not any(b"<script" in data for name, data in files.items() if name.endswith(".html"))
    for name in ("marks.csv", "review.csv"):
        cells = [cell for row in rows_of(tmp_path / "out" / name) for cell in row.values()]
        assert not any(cell.startswith(("=", "+", "@")) for cell in cells)


def test_an_answer_that_stops_its_worker_goes_to_review(run, monkeypatch):
    def mark(question, variant, response, earlier):
        stopped = Failure("checking it stopped")
        return (
            stopped if response.text == "1" else mark_response(question, variant, response, earlier)
        )

    monkeypatch.setattr(marker, "mark_response", mark)
    results = run(("1", "1", "3a^2"), ("2", "5/6", "3a^2"))
    assert [(s.earned, s.total) for s in results.handed_in] == [(1, None), (3, 3)]


def test_an_interrupted_run_leaves_the_earlier_outputs_whole(run, tmp_path, monkeypatch):
    run(("1", "5/6", "a"))
    before = snapshot(tmp_path / "out")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(folder, "feedback_page", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(("2", "1", "3a^2"))
    assert snapshot(tmp_path / "out") == before
    assert not any(name.startswith(".") for name in os.listdir(tmp_path / "out"))  # noqa: PTH208


def test_a_ruling_made_during_a_run_is_not_lost(run, tmp_path):
    run(("1", "((", ""))

    def meanwhile(steps, total, stage):
        rule(tmp_path, 0, points="1")
        return steps

    with pytest.raises(InputError, match="edited during this run"):
        run(("1", "((", ""), progress=meanwhile)
    assert run(("1", "((", "")).scripts["1"].total == 1


def test_a_canvas_gradebook_is_filled_in(quiz, tmp_path):
    rows = [
        ["Student", "ID", "SIS User ID", "Section", "Essay (70)", "Quiz (71)"],
        ["    Points Possible", "", "", "", "5,00", "10,00"],
        ["First", "551", "007", "A", "4,00", ""],
        ["Second", "552", "008", "A", "3,00", ""],
        ["Third", "553", "009", "A", "", ""],
    ]
    files = {"first_551_1_hw.md": "Q1: 5/6\nQ2: a", "second_552_2_scan.pdf": b"%PDF"}
    book = write(tmp_path, "book.csv", "\ufeff" + table(rows, ";"))
    grade(quiz, write(tmp_path, "s.zip", zipped(files)), tmp_path / "out", gradebook=book)
    rows[2][-1] = "6,67"
    assert (tmp_path / "out" / "gradebook.csv").read_bytes().decode() == "\ufeff" + table(rows, ";")
    assert totals(tmp_path) == {"007": "2", "008": "", "009": ""}


@pytest.mark.parametrize(
    ("header", "participant"),
    [
        ("Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed", "Participant "),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden",
            "Teilnehmer/in",
        ),
    ],
)
def test_a_moodle_worksheet_is_filled_in(quiz, tmp_path, header, participant):
    text = (
        f"{header}\r\n{participant}31,First,-,,3.00,Yes\r\n{participant}32,Second,-,,3.00,Yes\r\n"
    )
    files = {"Second_32_assignsubmission_file/hw.md": "Q1: 5/6\nQ2: 3a^2"}
    book = write(tmp_path, "book.csv", text)
    grade(quiz, write(tmp_path, "s.zip", zipped(files)), tmp_path / "out", gradebook=book)
    filled = (tmp_path / "out" / "gradebook.csv").read_bytes().decode()
    assert filled == text.replace("Second,-,,", "Second,-,3,")


def test_a_column_of_another_title_is_not_overwritten(run, tmp_path):
    book = write(tmp_path, "book.csv", "Student,ID,Section,Essay (70)\nFirst,1,A,4\n")
    with pytest.raises(InputError, match="--gradebook-column"):
        run(("1", "1", "1"), gradebook=book)
