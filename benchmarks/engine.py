"""Processor time to judge one claim, for each kind that the soundness test generates.

Run it from the project's root, as `python -m benchmarks.engine`.
"""

import time
from collections import defaultdict
from statistics import median, quantiles

from derivations.checking.judge import judge
from tests.evidence.generated import KINDS, case

WARM_UP, COUNT = 90, 720

if __name__ == "__main__":
    times = defaultdict(list)
    cases = [case(number) for number in range(WARM_UP + COUNT)]
    seen = set()
    for number, (claim, is_true) in enumerate(cases):
        start = time.process_time()
        judge(claim)
        if number >= WARM_UP and claim not in seen:
            times[KINDS[number // 2 % len(KINDS)], is_true].append(time.process_time() - start)
        seen.add(claim)
    for kind in KINDS:
        cells = (
            f"{1000 * median(x):.1f} ms | {1000 * quantiles(x, n=10)[-1]:.0f} ms"
            for x in (times[kind, True], times[kind, False])
        )
        print(f"| {kind} | {' | '.join(cells)} |")
