from pathlib import Path

import pytest

from derivations.checking import kinds
from derivations.limits import budget
from tests.proofs.theorems import THEOREMS

DOCS = Path(__file__).parents[2] / "docs"
VERDICTS, PROOFS = ((DOCS / name).read_text("utf-8") for name in ("verdicts.md", "proofs.md"))


@pytest.mark.parametrize("limit", [x for x in vars(budget).values() if type(x) is budget.Limit])
def test_each_limit_is_stated_with_its_value(limit):
    words = limit.unit.removeprefix("for the ")
    [row] = [line for line in VERDICTS.splitlines() if line.startswith(f"| {words}")]
    assert row.endswith(f"| {limit.most:,} |")


def test_each_kind_of_claim_and_each_method_is_explained():
    assert [code for code, _ in kinds._KINDS if f"| `{code}` |" not in VERDICTS] == []
    assert [method for method in THEOREMS if method not in PROOFS] == []
