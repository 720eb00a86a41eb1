"""Time `compare` beside Math-Verify, on the same pairs and in the same run.

    python benchmarks/compare.py --peer VENV/bin/python [PAIRS.jsonl]

VENV has `math-verify` installed. Each line of PAIRS has `expected`, `given` and maybe `context`;
without it, the pairs of the tests are used. All figures are processor time, user plus system.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import gettempdir

ROOT = Path(__file__).parents[1]
ROUNDS = 5
COLD_PAIR = (r"\frac{3}{3+x}+\frac{2}{2+x}", r"\frac{12+5x}{x^2+5x+6}")

# Each round is a new process, so no pair meets a result of an earlier round. What a library
# imports on first use is loaded beforehand by pairs that are not timed.
_TIMED = """
import json, sys
{setup}
for warm in [("x^2-1", "(x-1)(x+1)"), ("u^2 < 9", "|u| < 3"), (r"\\sqrt{{2}}", "1.5")]:
    compare(*warm, "Let $u$ be real.")
for pair in json.load(sys.stdin):
    compare(pair["expected"], pair["given"], pair.get("context", ""))
"""
_OURS = "from derivations import compare"
_PEER = """
import logging
from math_verify import parse, verify
logging.disable()
def compare(key, answer, context):
    return verify(parse(f"${key}$"), parse(f"${answer}$"))
"""


def per_pair(python: str, setup: str, pairs: list[dict[str, str]]) -> float:
    """A run with the pairs less a run without, so that worker processes are counted too."""
    command = python, "-c", _TIMED.format(setup=setup)
    idle, busy = (whole_process(*command, given=json.dumps(some)) for some in ([], pairs))
    return (busy - idle) / len(pairs)


def whole_process(*command: str, given: str = "") -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=given.encode(), capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def load(path: Path | None) -> list[dict[str, str]]:
    if path is not None:
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    sys.path.insert(0, str(ROOT))
    from tests.checking.comparison.corpus import PAIRS

    return [{"expected": p.key, "given": p.answer, "context": p.question} for p in PAIRS]


def report(what: str, rounds: list[tuple[float, float]]) -> None:
    ours, peer = (median(column) * 1000 for column in zip(*rounds, strict=True))
    print(f"{what}: {ours:.1f} ms, Math-Verify {peer:.1f} ms, ratio {ours / peer:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="?", type=Path)
    parser.add_argument("--peer", required=True, help="a Python that has math-verify")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    args = parser.parse_args()
    # An installed package has its bytecode compiled, so a checkout gets that too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(Path(gettempdir(), "derivations-bytecode"))
    pairs, rounds = load(args.pairs), range(args.rounds)
    for python, setup in ((sys.executable, _OURS), (args.peer, _PEER)):
        per_pair(python, setup, pairs[:1])
    report(
        f"a pair, of {len(pairs)}",
        [
            (per_pair(sys.executable, _OURS, pairs), per_pair(args.peer, _PEER, pairs))
            for _ in rounds
        ],
    )
    ours = (sys.executable, "-m", "derivations", "compare", *COLD_PAIR)
    peer = (args.peer, "-c", f"{_PEER}\nassert compare(*{COLD_PAIR}, '')")
    for command in (ours, peer):
        whole_process(*command)
    report("whole process", [(whole_process(*ours), whole_process(*peer)) for _ in rounds])


if __name__ == "__main__":
    main()
