import pytest

from derivations.grading import grader
from derivations.grading.pool import Pool, shown
from tests.grading.course import QUIZ, Last, section, write


@pytest.fixture
def quiz(tmp_path):
    return write(tmp_path, "quiz.md", QUIZ)


@pytest.fixture
def question(tmp_path):
    return lambda text, settings, above="": Last(tmp_path, above + section("9. Q", text, settings))


class LocalPool(Pool):
    def map(self, function, jobs, stage=""):
        return shown(self._progress, (function(*job) for job in jobs), len(jobs), stage)


@pytest.fixture
def in_process(monkeypatch):
    """Jobs run here, which spares each test the start of its workers."""
    monkeypatch.setattr(grader, "Pool", LocalPool)
    monkeypatch.setattr("derivations.grading.assigning.Pool", LocalPool)
