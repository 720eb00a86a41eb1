"""Time `derivations check`: its start, a real document beside Math-Verify, and growing inputs.

    python benchmarks/checking.py [--peer VENV/bin/python NOTES.md]

VENV has `math-verify` installed. Figures are the processor time and peak memory of a whole process,
the least of three runs.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from derivations.documents import read_file
from derivations.documents.model import Formula, Table

COMMAND = [sys.executable, "-m", "derivations"]
PARSE_ONLY = """
import json, logging, sys
from math_verify import parse
logging.disable()
for formula in json.load(open(sys.argv[1])):
    parse(f"${formula}$")
"""


def cost(*command: str | Path) -> tuple[float, float]:
    """Seconds and megabytes."""
    runs = []
    for _ in range(3):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0, command
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(runs)


def section(draw: random.Random) -> str:
    a, b, c = (draw.randint(2, 999) for _ in range(3))
    return (
        f"# Part {a}\n\nLet $X \\in \\mathbb{{R}}^{{n \\times d}}$, $t > 0$ and "
        f"$f(w) = {a}\\|Xw\\|^2 + {b} t w^\\top w$. Then $\\nabla f(w) = {2 * a} X^\\top X w + "
        f"{2 * b} t w$. Also $({c} + t)^2 = {c * c} + {2 * c} t + t^2$, and "
        f"${a}/{b} \\approx {a / b:.6f}$.\n\n"
    )


def chain(draw: random.Random, links: int) -> str:
    shifts = draw.sample(range(1, 10**6), links + 1)
    return "$$" + " \\\\ = ".join(f"(x + {k})^2 - {2 * k} x - {k * k}" for k in shifts) + "$$"


def distinct_formulas(path: Path) -> list[str]:
    pieces = []
    for block in read_file(path, "").blocks:
        rows = (block.header, *block.rows) if isinstance(block, Table) else [[block.pieces]]
        pieces += [piece for row in rows for cell in row for piece in cell]
    return list(dict.fromkeys(piece.text for piece in pieces if isinstance(piece, Formula)))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--peer", nargs=2, metavar=("PYTHON", "NOTES"))
    peer = options.parse_args().peer
    print(f"import sympy      {cost(sys.executable, '-c', 'import sympy')[0]:6.2f} s")
    print(f"--help            {cost(*COMMAND, '--help')[0]:6.2f} s")
    with tempfile.TemporaryDirectory() as scratch:
        path, draw = Path(scratch, "notes.md"), random.Random(0)
        texts = {f"{n} sections": "".join(section(draw) for _ in range(n)) for n in (30, 300)}
        texts |= {f"{n} links": chain(draw, n) for n in (100, 1000)}
        for name, text in texts.items():
            path.write_text(text)
            print("{:17} {:6.2f} s {:4.0f} MB".format(name, *cost(*COMMAND, "check", path)))
        if peer:
            python, notes = peer
            path.write_text(json.dumps(formulas := distinct_formulas(Path(notes))))
            # In turns, so that a slow spell of the machine meets both.
            commands = (*COMMAND, "check", notes), (python, "-c", PARSE_ONLY, path)
            turns = [[cost(*command)[0] for command in commands] for _ in range(3)]
            ours, theirs = map(min, zip(*turns, strict=True))
            print(f"check the notes   {ours:6.2f} s, ratio {ours / theirs:.3f}")
            print(f"Math-Verify       {theirs:6.2f} s, to parse {len(formulas)} formulas")


if __name__ == "__main__":
    main()
