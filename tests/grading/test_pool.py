import os
import sys

import pytest

from derivations.grading.pool import Failure, Pool


def behave(how):
    while how == "hang":
        pass
    if how == "crash":
        os._exit(1)
    if how == "swell":
        return len(bytearray(2**30))
    return 1 / how


@pytest.mark.parametrize("fault", ["hang", "crash", 0, *["swell"] * (sys.platform == "linux")])
def test_a_fault_costs_only_its_own_job(fault):
    with Pool(1, seconds=0.3) as pool:
        results = list(pool.map(behave, [(1,), (fault,), *[(2,)] * 14]))
    assert isinstance(results.pop(1), Failure)
    assert results == [1, *[0.5] * 14]
