"""Grade 10,000 and 100,000 answers to the example assignment, and the larger class twice.

Exits with 1 if a mark is wrong, memory passes 768 MB, the cost per answer grows, or the two runs
differ. Linux only, since memory is read from /proc. An argument sets the larger number.
"""

import csv
import filecmp
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

from derivations.grading import assign
from derivations.grading.assignment.values import entries
from derivations.grading.marking.task import task_for
from derivations.grading.variants import variant_of

EXAMPLE = Path(__file__).parents[1] / "examples" / "assignment" / "regularisation.md"
QUESTIONS = 8
MEMORY_MB = 768

FORMULAS = {
    "4": ("inv(K*Z'*Z + K*lambda*I)*K*Z'*y", "(Z^T Z + K lambda I)^-1 Z^T y"),
    "6": ("sign(a)*max(K*abs(a) - K*lambda/2, 0)/K", "sign(a)*max(abs(a) - K*lambda, 0)"),
    "7": ("c", "a"),
}
WORKED = (
    "beta*Phi'*(Phi*w - t) + alpha*w = 0\n"
    "K*(beta*Phi'*Phi + alpha*I)*w = SIGN K*beta*Phi'*t\n"
    "w = SIGN beta*inv(beta*Phi'*Phi + alpha*I)*Phi'*t"
)


def answer(question, data, is_right: bool, chance: random.Random, students: int) -> str:
    """A factor that cancels makes texts differ, in the same share at every size of class."""
    if question.steps:
        factor = str(chance.randrange(2, 3 + students // 100))
        return WORKED.replace("K", factor).replace("SIGN ", "" if is_right else "-")
    factor = chance.randrange(2, 3 + students // 4)
    if question.id in FORMULAS:
        return FORMULAS[question.id][not is_right].replace("K", str(factor))
    key = entries(task_for(question, variant_of(question, data)).result)
    values = key if is_right else [value + Fraction(1000 + factor, 7) for value in key]
    factor = 1 if question.form == "lowest terms" else factor
    cells = [f"{v.numerator * factor}/{v.denominator * factor}".removesuffix("/1") for v in values]
    return cells[0] if len(cells) == 1 else f"({', '.join(cells)})"


def make_class(folder: Path, students: int) -> tuple[dict[tuple[str, str], bool], float]:
    """Which answers are right, and the share of them that are distinct as text."""
    folder.mkdir()
    ids = [f"{number:06}" for number in range(students)]
    done = assign(shutil.copy(EXAMPLE, folder), ids, folder / "assigned")
    shutil.rmtree(folder / "assigned")
    chance, truth, distinct = random.Random(0), {}, set()
    questions = done.assignment.questions
    with (folder / "answers.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", *(question.name for question in questions)])
        for id in ids:
            data, row = done.variants.data(done.assignment, id), [id]
            for question in questions:
                truth[id, question.name] = is_right = chance.random() < 0.7
                row.append(answer(question, data, is_right, chance, students))
                distinct.add((question.id, row[-1]))
            writer.writerow(row)
    return truth, len(distinct) / len(truth)


def resident_kb(pid: int) -> int:
    """Of a process and all below it. Shared pages count once for each."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") // 1024 + sum(map(resident_kb, children))


def grade(folder: Path, out: str) -> tuple[float, float, float]:
    """Processor seconds, seconds by the clock, and the peak of memory in MB."""
    command = [sys.executable, "-m", "derivations", "grade", EXAMPLE.name, "answers.csv"]
    before, peak = os.times(), 0
    process = subprocess.Popen(
        [*command, "--out", out, "--jobs", "2"], cwd=folder, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, resident_kb(process.pid))
        time.sleep(0.1)
    if process.returncode:
        sys.exit("grading failed")
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), after.elapsed - before.elapsed, peak / 1024


def misgraded(folder: Path, truth: dict[tuple[str, str], bool]) -> int:
    """Right answers without full points, wrong ones with them, and answers left in review."""
    full = dict(zip(range(1, 9), "21221214", strict=True))
    with (folder / "first" / "marks.csv").open(encoding="utf-8-sig") as file:
        marks = {row["id"]: row for row in csv.DictReader(file)}
    return sum(
        marks[id][name] == "review" or (marks[id][name] == full[int(name[1:])]) != is_right
        for (id, name), is_right in truth.items()
    )


def identical(first: Path, second: Path) -> bool:
    names = [
        {p.relative_to(each) for p in each.rglob("*") if p.is_file()} for each in (first, second)
    ]
    return names[0] == names[1] and all(filecmp.cmp(first / n, second / n, False) for n in names[0])


def main(most: int) -> bool:
    costs, holds = [], True
    with tempfile.TemporaryDirectory() as scratch:
        for answers in (most // 10, most):
            folder = Path(scratch, str(answers))
            truth, distinct = make_class(folder, answers // QUESTIONS)
            seconds, elapsed, memory = grade(folder, "first")
            wrong = misgraded(folder, truth)
            costs.append(1000 * seconds / len(truth))
            holds = holds and memory < MEMORY_MB and not wrong and distinct >= 1 / 3
            print(
                f"{len(truth):,} answers, {distinct:.0%} distinct: {seconds:.1f} s of CPU, "
                f"{costs[-1]:.2f} ms each, {elapsed:.0f} s, {memory:.0f} MB, {wrong} misgraded",
                flush=True,
            )
        grade(folder, "second")
        same = identical(folder / "first", folder / "second")
        print("two runs give identical files" if same else "two runs differ")
    return holds and same and costs[1] <= costs[0]


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
