"""A slow call costs its own request, and no other."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from derivations.limits.budget import LimitExceeded
from derivations.web.pool import Pool


@pytest.fixture
def pool():
    pool = Pool(os.getpid, least=1, most=2)
    pool.start()
    yield pool
    pool.stop()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it blocks on a named pipe")
def test_a_call_is_answered_while_the_only_worker_is_stuck(pool, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        stuck = threads.submit(pool.run, Path.read_text, pipe, seconds=5)
        with pipe.open("w") as release:  # It opens once the worker is reading.
            assert pool.run(abs, -1, seconds=5) == 1
            assert not stuck.done()
            release.write("free")
        assert stuck.result() == "free"


def test_an_endless_call_is_stopped_and_its_worker_replaced(pool):
    before = pool.run(os.getpid, seconds=5)
    with pytest.raises(LimitExceeded):
        pool.run(sum, range(10**15), seconds=0.1)
    assert pool.run(os.getpid, seconds=5) != before
