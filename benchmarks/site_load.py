"""Thirty learners, each sending one step a second to a real `derivations serve`.

They are spread over all the lessons, and every third line has a slip. In the second run no two
lines are alike, so no cache of verdicts helps. Exits with 1 if a target is missed.

With `--cpu`, one worker judges the same steps in turn and its processor time is reported, which
other work on the machine hardly changes.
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
from itertools import chain, count, islice
from random import Random

from derivations.limits.worker import Worker
from derivations.terms import build
from derivations.terms.latex import latex
from derivations.terms.nodes import Relation
from derivations.tutor.curriculum import LESSONS
from derivations.tutor.planted import plant
from derivations.web.learn import Work, warm_up
from derivations.web.learn import step as judge_step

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


def processor_time(title: str, scripts: list[list[Step]]) -> bool:
    worker, times = Worker(), []
    worker.run(warm_up, seconds=60)
    for path, body, _ in chain.from_iterable(zip(*scripts, strict=True)):
        sent, before = json.loads(body), worker.run(time.process_time)
        worker.run(judge_step, Work(path.split("/")[3], None, tuple(sent["lines"])), sent["line"])
        times.append(1000 * (worker.run(time.process_time) - before))
    worker.stop()
    cuts = statistics.quantiles(times, n=100)
    print(
        f"{title}: mean {statistics.mean(times):.1f} ms, median {cuts[49]:.1f} ms,"
        f" 95th percentile {cuts[94]:.0f} ms, longest {max(times):.0f} ms",
        flush=True,
    )
    return cuts[94] < TARGET_MS


def under_load(title: str, scripts: list[list[Step]]) -> bool:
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
    measure = processor_time if "--cpu" in sys.argv else under_load
    runs = {"The lessons' own lines": count(1, 0), "No two lines alike": count(2)}
    met = [
        measure(title, [list(islice(steps(k, factors), SECONDS)) for k in range(LEARNERS)])
        for title, factors in runs.items()
    ]
    sys.exit(not all(met))
