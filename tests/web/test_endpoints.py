"""The JSON endpoints and their guards, on a real server."""

import json
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivations
from derivations.cli import app
from derivations.tutor.curriculum import LESSONS

PAGE = (Path(__file__).parents[2] / "docs" / "site.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```http\n(\w+) (\S+)\n(.*?)```\s*```json\n(.*?)```", PAGE, re.DOTALL)
POINTS = [["-1", "1"], ["0", "3"], ["1", "2"]]
MARKUP = "<img src=x onerror=alert(1)>"


def shown_part(answer, shown):
    """The part of an answer that an example prints."""
    if isinstance(shown, dict):
        return {key: shown_part(answer[key], part) for key, part in shown.items()}
    if isinstance(shown, list):
        return [shown_part(*pair) for pair in zip(answer, shown, strict=True)]
    return answer


@pytest.mark.parametrize(
    ("method", "path", "body", "printed"), EXAMPLES, ids=lambda part: part[:30]
)
def test_documented_example(client, method, path, body, printed):
    answer = client.request(method, path, json=json.loads(body) if body.strip() else None).json()
    assert shown_part(answer, shown := json.loads(printed)) == shown


def test_every_endpoint_is_documented(client):
    assert EXAMPLES
    for path, methods in client.get("/api/openapi.json").json()["paths"].items():
        for method in methods:
            assert f"`{method.upper()} {path}" in PAGE


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_finished_by_hints_and_its_download_checks(client, name):
    lines = []
    for _ in range(client.get(f"/api/lessons/{name}").json()["steps"]):
        hints = client.post(f"/api/lessons/{name}/hints", json={"lines": lines}).json()["hints"]
        body = {"lines": lines, "line": hints[-1]["formula"]["text"]}
        answer = client.post(f"/api/lessons/{name}/step", json=body).json()
        assert "<code>" not in json.dumps([hints, answer]), "a formula was not typeset"
        lines.append(body["line"])
    assert answer["outcome"] == "goal"
    source = client.post(f"/api/lessons/{name}/latex", json={"lines": lines}).text
    counts = derivations.check(source, format="latex").counts
    assert counts["refuted"] == counts["doubtful"] == 0


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize(("seed", "line"), [(None, "Z'Zw + λw = Z'y"), (1, "(17/45, 29/45)")])
def test_the_download_compiles(client, tmp_path, seed, line):
    answer = client.post("/api/lessons/ridge/latex", json={"seed": seed, "lines": [line]})
    (tmp_path / "ridge.tex").write_bytes(answer.content)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "ridge.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0
    assert "Overfull" not in run.stdout


def test_a_false_line_is_never_written(client):
    answer = client.post("/api/lessons/ridge/latex", json={"lines": ["w = Z'y"]})
    assert (answer.status_code, answer.json()["error"][:8]) == (422, "lines.0:")


def test_only_the_planted_line_is_found(client):
    lines = client.get("/api/lessons/ridge/slip?seed=5").json()["lines"]
    guesses = (
        client.post("/api/lessons/ridge/slip", json={"seed": 5, "at": at}).json()
        for at in range(len(lines))
    )
    [(line, found)] = [pair for pair in zip(lines, guesses, strict=True) if pair[1]["found"]]
    assert found["mended"] != line


def test_a_document_includes_no_file(client, tmp_path):
    (included := tmp_path / "more.tex").write_text("$123 + 1 = 124$")
    body = {"text": rf"\input{{{included}}} $1 + 1 = 2$", "format": "latex"}
    answer = client.post("/api/check", json=body).json()
    assert len(answer["claims"]) == 1
    assert "only a file can include" in answer["remarks"][0]["message"]


def test_each_claim_has_one_mark_beside_its_row(client):
    text = (
        "Then\n$$\\begin{aligned} 4 &= 2 + 2 \\\\ &= 5 \\\\ \\end{aligned}$$\n\n|$x$|\n|-|\n|$1<2$|"
    )
    html = client.post("/api/check", json={"text": text}).json()["html"]
    places = re.findall(r'class="(display|mark \w+)"|<(td)>', html)
    assert ["".join(pair) for pair in places] == [
        *("display", "mark proved", "display", "mark refuted", "td", "mark proved")
    ]


def every_html(value):
    if isinstance(value, dict):
        yield from [value["html"]] if "html" in value else []
    for part in value.values() if isinstance(value, dict) else value:
        yield from every_html(part) if isinstance(part, dict | list) else ()


@pytest.mark.parametrize("format", ["markdown", "latex"])
def test_users_text_stays_text(client, format):
    text = (
        rf"See {MARKUP} &lt;img src=x&gt; $1 + \text{{{MARKUP}}} = 2$ $\href{{javascript:1}}{{x}}=$"
    )
    answers = [
        client.post("/api/check", json={"text": text, "format": format}).json(),
        client.post("/api/lessons/ridge/step", json={"line": rf"w = \text{{{MARKUP}}}"}).json(),
    ]
    html = "".join(every_html(answers))
    assert "&lt;img" in html
    assert "<img" not in html
    assert " href=" not in html


@pytest.mark.parametrize(
    ("path", "body", "status", "said"),
    [
        ("lessons/nothing/step", {"line": "w"}, 404, "ridge"),
        ("lessons/ridge/step", {}, 422, "line"),
        ("lessons/ridge/step", {"line": "w" * 601}, 422, "600"),
        ("lessons/ridge/step", {"line": "w", "lines": ["("]}, 422, "lines"),
        ("lessons/ridge/why", {}, 422, "no line"),
        ("lessons/ridge/why", {"lines": ["w = 0"]}, 422, "not known to hold"),
        ("lessons/ridge/slip", {"seed": 1, "at": 4}, 422, "only 4 lines"),
        ("check", {"text": "x" * 200_001}, 422, "200000"),
        ("check", {"text": "", "format": "word"}, 422, "latex"),
        ("explore", {"points": POINTS, "value": "-1"}, 422, "λ must not be negative"),
        ("explore", {"points": POINTS, "value": "1e400"}, 422, "at most"),
        ("explore", {"points": POINTS, "control": "C", "value": "0"}, 422, "no finite λ"),
        ("explore", {"points": [["1", "1"], ["1", "2"]], "value": "1"}, 422, "two different x"),
        ("explore", {"points": [["1", "1"], ["2", "two"]], "value": "1"}, 422, "y of point 2"),
    ],
)
def test_a_bad_request_is_told_why(client, path, body, status, said):
    answer = client.post(f"/api/{path}", json=body)
    assert answer.status_code == status
    assert said in answer.json()["error"]


def test_a_large_body_is_refused_whether_or_not_it_says_its_length(client):
    headers = {"Content-Type": "application/json"}
    for content in (b" " * 1_000_001, iter([b" " * 600_000] * 2)):
        assert client.post("/api/check", content=content, headers=headers).status_code == 413


@pytest.mark.parametrize(("host", "status"), [("localhost:1", 200), ("other.example", 400)])
def test_the_host_header_is_checked(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_pages_may_load_nothing_from_elsewhere(client):
    for path in ("/", "/check", "/explore", "/learn/ridge", "/nowhere"):
        page = client.get(path)
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        assert not re.search(r'(?:src|href)="(?!/\w|/"|#)', page.text)


def test_an_irrational_strength_is_not_called_exact(client):
    fit = client.post("/api/explore", json={"points": POINTS, "control": "C", "value": "3"}).json()
    assert (fit["ridge"]["lambda"]["exact"], fit["ridge"]["lambda"]["decimal"]) == (None, "0.5560")
    assert (fit["ridge"]["C"]["exact"], fit["lasso"]["lambda"]["exact"]) == ("3", "0")


def test_all_targets_zero(client):
    fit = client.post(
        "/api/explore", json={"points": [["0", "0"], ["1", "0"]], "value": "1"}
    ).json()
    assert [weight["exact"] for weight in fit["lasso"]["weights"]] == ["0", "0"]


def test_serve_says_why_it_cannot_start():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(app, ["serve", "--port", str(taken.getsockname()[1])])
    assert "cannot listen on 127.0.0.1" in str(result.exception)
    assert "--allow-host" in str(CliRunner().invoke(app, ["serve", "--host", "0.0.0.0"]).exception)
