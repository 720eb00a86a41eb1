import pytest

from derivations.checking.report import CheckedClaim, Counterexample, Verdict


@pytest.fixture(scope="session")
def claim():
    """A refuted claim on line 3, with any field changed."""

    def build(**changes):
        fields = {
            "line": 3,
            "column": 12,
            "end_line": 3,
            "end_column": 17,
            "text": "= x^2",
            "verdict": Verdict.REFUTED,
            "code": "algebra",
            "message": "x + x is not x^2",
            "counterexample": Counterexample((("x", "1"),), "2", "1"),
            "fix": "2x",
            "latex": "x + x = x^2",
            "read_as": "x + x = x^{2}",
            "source_line": "Now $x + x = x^2$.",
        }
        return CheckedClaim(**fields | changes)

    return build
