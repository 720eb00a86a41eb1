"""Thirty learners, each sending one step a second to a real `derivations serve`.

They are spread over all the lessons, and every third line has a slip. In the second run no two
lines are alike, so no cache of verdicts helps. Exits with 1 if a target is missed.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count, islice
from random import Random

from derivations.terms import build
from derivations.terms.latex import latex
from derivations.terms.nodes import Relation
from derivations.tutor.curriculum import LESSONS
from derivations.tutor.planted import plant

LEARNERS, SECONDS, TARGET_MS = 30, 40, 100

Step = tuple[str, bytes, bool]
"""The path, the body, and whether the line is false."""


def scaled(line: Relation, factor: int) -> Relation:
    if factor == 1:
        return line
    sides = (build.multiply(build.number(factor), side) for side in (line.left, line.right))
    return build.relation(line.sign, *sides)


def steps(learner: int, factors: Iterator[int]) -> Iterator[Step]:
    """Through one lesson after another, with a slip before every other right line."""
    seeded, names = Random(learner), list(LESSONS)
    for turn in count(learner):
        lesson = LESSONS[name := names[turn % len(names)]]
        lines: list[str] = []
        for step in lesson.route:
            planted = plant(lesson, seeded.randrange(1000))
            slips = [planted.lines[planted.at]] * (seeded.random() < 0.5)
            for line in (*slips, step.statement):
                text = latex(scaled(line, next(factors)))
                body = json.dumps({"lines": lines, "line": text}).encode()
                yield f"/api/lessons/{name}/step", body, line in slips
            lines.append(text)


@contextmanager
def server() -> Iterator[int]:
    command = [
        sys.executable,
        "-c",
        "from derivations.cli import main; main()",
        "serve",
        "--port=0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(re.findall(r":(\d+)/", process.stdout.readline())[0])
            (first := HTTPConnection("127.0.0.1", port)).request("GET", "/")
            first.getresponse().read()
            yield port
        finally:
            process.terminate()


def learn(port: int, start: float, script: list[Step]) -> list[tuple[float, bool]]:
    """Each time counts from when the step was due, so a late answer also delays the next."""
    connection, results = HTTPConnection("127.0.0.1", port), []
    for second, (path, body, is_false) in enumerate(script):
        time.sleep(max(0, start + second - time.perf_counter()))
        try:
            connection.request("POST", path, body, {"Content-Type": "application/json"})
            outcome = json.load(connection.getresponse()).get("outcome")
        except (OSError, HTTPException, ValueError):
            outcome = None
        expected = ("wrong",) if is_false else ("step", "goal", "leap", "repeat")
        results.append((1000 * (time.perf_counter() - start - second), outcome in expected))
    return results


def run(title: str, factors: Iterator[int]) -> bool:
    scripts = [list(islice(steps(learner, factors), SECONDS)) for learner in range(LEARNERS)]
    load = os.getloadavg()[0]
    with server() as port, ThreadPoolExecutor(LEARNERS) as threads:
        now, seeded = time.perf_counter(), Random(0)
        learners = [threads.submit(learn, port, now + seeded.random(), it) for it in scripts]
        times, right = zip(*(row for learner in learners for row in learner.result()), strict=True)
    cuts = statistics.quantiles(times, n=100)
    print(
        f"{title}: {len(times)} steps, {right.count(False)} failed; median {cuts[49]:.0f} ms,"
        f" 95th percentile {cuts[94]:.0f} ms, longest {max(times):.0f} ms;"
        f" load {load:.1f} before and {os.getloadavg()[0]:.1f} after, on {os.cpu_count()} cores"
    )
    return all(right) and cuts[94] < TARGET_MS


if __name__ == "__main__":
    met = [run("The lessons' own lines", count(1, 0)), run("No two lines alike", count(2))]
    sys.exit(not all(met))
