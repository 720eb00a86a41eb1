"""Processor time of `verify`, `write` and `fit --plot`, as whole commands with their imports."""

import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

RIDGE = r"\|Xw - y\|^2 + \lambda \|w\|^2"
CONTEXT = r"Let $X \in \mathbb{R}^{n \times p}$, $w \in \mathbb{R}^p$ and $\lambda > 0$."
COMMANDS = (
    ("verify",),
    ("write", "closed-form", "--no-figures"),
    ("write", "all", "-o", "all.html"),
    ("write", "--minimize", RIDGE, "--context", CONTEXT),
    ("write", "--data", "20000x10.csv", "--no-figures"),
    ("write", "--data", "1000x100.csv", "--no-figures"),
    ("fit", "1000x100.csv", "--lambda", "1", "--plot"),
)


def seconds(folder: Path, *arguments: str) -> tuple[float, float]:
    """Processor time with that of its children, and elapsed time: the least of three runs."""
    runs = []
    for _ in range(3):
        before = os.times()
        subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
        after = os.times()
        runs.append((sum(after[2:4]) - sum(before[2:4]), after.elapsed - before.elapsed))
    return min(used for used, _ in runs), min(elapsed for _, elapsed in runs)


def save_table(folder: Path, rows: int, columns: int) -> None:
    draw = random.Random(0)
    lines = (",".join(f"{draw.gauss(0, 1):.2f}" for _ in range(columns + 1)) for _ in range(rows))
    (folder / f"{rows}x{columns}.csv").write_text("\n".join(lines))


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        save_table(Path(name), 20000, 10)
        save_table(Path(name), 1000, 100)
        unit, _ = seconds(Path(name), "-c", "import sympy")
        print(f"{unit:5.2f} s  import sympy")
        for command in COMMANDS:
            time, elapsed = seconds(Path(name), "-m", "derivations", *command)
            print(
                f"{time:5.2f} s  {time / unit:4.1f} imports  {elapsed:5.2f} s elapsed ",
                *command[:3],
            )
