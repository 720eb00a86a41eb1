import json

from derivations.checking.report import Remark, Report, Verdict
from derivations.output.records import as_github, as_json, as_sarif
from derivations.output.results import Results


def test_json_lists_every_claim(claim):
    report = Report((claim(), claim(verdict=Verdict.GIVEN, path="b.md")), path="a.md")
    record = json.loads(as_json(Results((report,), ("c.md: gone",))))
    first, second = record["files"][0]["claims"]
    assert first["counterexample"] == {"values": {"x": "1"}, "left": "2", "right": "1"}
    assert (first["path"], second["path"], second["verdict"]) == ("a.md", "b.md", "given")
    assert (record["counts"]["refuted"], record["errors"]) == (1, ["c.md: gone"])


def test_sarif(claim):
    claims = claim(), claim(verdict=Verdict.PROVED), claim(verdict=Verdict.DOUBTFUL, cell=4)
    (run,) = json.loads(as_sarif(Results((Report(claims, path="é b.md"),)), "1.0"))["runs"]
    refuted, doubtful = run["results"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert refuted["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%C3%A9%20b.md"},
        "region": {"startLine": 3, "startColumn": 12, "endLine": 3, "endColumn": 17},
    }
    assert (refuted["level"], doubtful["level"]) == ("error", "warning")
    assert doubtful["message"]["text"].startswith("cell 4:3:12: ")
    assert {"id": refuted["ruleId"]} in run["tool"]["driver"]["rules"]


def test_github_escapes_what_would_end_a_command(claim):
    refuted = claim(message="5%\n::stop", counterexample=None)
    report = Report((refuted,), (Remark(1, 2, "gone"),), "a,b:c.md")
    assert as_github(Results((report,))).splitlines()[:-1] == [
        "::notice file=a%2Cb%3Ac.md,line=1,title=derivations note::gone",
        "::error file=a%2Cb%3Ac.md,line=3,endLine=3,title=derivations refuted/algebra,"
        "col=12,endColumn=17::refuted: 5%25 ::stop%0Afix: 2x",
    ]
