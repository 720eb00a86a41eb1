import subprocess
import sys
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact.rounding import brief, decimal, rounds_to, significant


@pytest.mark.parametrize(
    ("printed", "correct"), [("0.12", True), ("0.13", True), ("0.11", False), ("0.14", False)]
)
def test_a_tie_may_go_either_way(printed, correct):
    assert rounds_to(F(1, 8), F(printed), F(1, 100)) is correct


def test_truncating_is_not_rounding():
    assert not rounds_to(F(2, 3), F("0.666"), F(1, 1000))


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [
        (F(-1, 8), 2, "-0.13"),
        (F(-1, 1000), 2, "0.00"),
        (F(999, 1000), 2, "1.00"),
        (F(1250), -2, "1300"),
        (F(1, 10**9), 10, "0.0000000010"),
    ],
)
def test_decimal(value, places, text):
    assert decimal(value, places) == text


@given(st.fractions(), st.integers(-3, 12))
def test_every_decimal_is_a_correct_rounding(value, places):
    assert rounds_to(value, F(decimal(value, places)), F(10) ** -places)


def test_long_numbers_pass_pythons_limit_on_digits():
    assert decimal(F(1, 3), 5000) == "0." + "3" * 5000
    assert brief(F(10**5000 + 1, 3 * 10**5000)) == "≈0.3333333333"
    assert significant(F(10**5000, 3), 3) == "3.33e+4999"


def test_importing_and_solving_load_no_heavy_library():
    script = (
        "import sys, exact.rounding; assert 'flint' not in sys.modules; exact.ridge([[1]], [1], 1);"
        "assert not {'sympy', 'mpmath', 'numpy', 'pandas'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
