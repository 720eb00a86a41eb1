import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from derivations.limits.budget import Budget, Limit, LimitExceeded
from derivations.limits.worker import Allowance, run_bounded


def test_a_result_or_an_error_comes_back():
    assert run_bounded(math.factorial, 5) == 120
    with pytest.raises(ValueError, match="negative"):
        run_bounded(math.factorial, -5)


def test_what_a_call_prints_does_not_corrupt_its_answer():
    assert run_bounded(print, "noise") is None


def test_a_call_that_does_not_return_is_killed_and_the_next_is_served():
    worker = run_bounded(os.getpid)
    with pytest.raises(LimitExceeded):
        run_bounded(pow, 9, 9**9, seconds=0.1)
    assert run_bounded(os.getpid) not in (worker, os.getpid())


def test_an_allowance_that_is_used_up_refuses_further_calls():
    allowance = Allowance(seconds=0.2)
    assert allowance.run(math.factorial, 5) == 120
    assert allowance.run(pow, 9, 9**9) is None
    assert allowance.run(math.factorial, 5) is None


def test_each_thread_gets_its_own_answer():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda k: run_bounded(abs, -k), range(20))) == list(range(20))


@pytest.mark.skipif(sys.platform == "win32", reason="it forks, and probes with signal 0")
def test_a_script_with_no_main_guard_may_use_a_pool_and_leaves_no_process(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import multiprocessing, os\n"
        "from derivations.limits.worker import run_bounded\n"
        "own = run_bounded(os.getpid)\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "    assert pool.apply(run_bounded, (os.getpid,)) != own\n"
        "print(own)\n"
    )
    worker = int(subprocess.check_output([sys.executable, script], timeout=60))
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_budget_names_the_limit_that_was_passed():
    budget = Budget(Limit(1000, "steps"))
    budget.spend(1000)
    with pytest.raises(LimitExceeded, match="past the limit of 1,000 steps"):
        budget.spend(1)
