from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exact
from exact.rationals import DataError, in_full, matrix, rational, rows_of, vector


@pytest.mark.parametrize(
    "tenth",
    [0.1, "0.1", " 1e-1 ", "1/10", Decimal("0.1"), sympy.Rational(1, 10), np.float32(0.1)],
)
def test_every_kind_of_number_means_the_decimal_it_prints_as(tenth):
    assert rational(tenth) == F(1, 10)


@pytest.mark.parametrize(
    "table",
    [
        np.array([[1, 0.1], [2, -0.25]]),
        np.array([[1, 0.1], [2, -0.25]], dtype="float32"),
        np.array([["1", "0.1"], ["2", "-1/4"]]),
        pd.DataFrame({"a": [1.0, 2.0], "b": [0.1, -0.25]}),
        pd.DataFrame({"a": [1, 2], "b": np.array([0.1, -0.25], dtype="float32")}),
        pd.DataFrame({"a": [1, 2], "b": [0.1, -0.25]}).convert_dtypes(),
        sympy.Matrix([[1, sympy.Rational(1, 10)], [2, sympy.Rational(-1, 4)]]),
        (row for row in [(1, 0.1), (2, "-0.25")]),
    ],
)
def test_every_kind_of_table(table):
    assert rows_of(matrix(table, "Z")) == ((1, F(1, 10)), (2, F(-1, 4)))


@pytest.mark.parametrize(
    "values",
    [pd.Series([1, 0]), pd.DataFrame([1, 0]), np.array([True, False]), sympy.Matrix([1, 0])],
)
def test_every_kind_of_vector(values):
    assert vector(values, "y") == (1, 0)


def test_a_long_integer_beside_a_float_column_keeps_its_digits():
    assert rows_of(matrix(pd.DataFrame({"a": [2**60 + 1], "b": [0.5]}), "Z"))[0][0] == 2**60 + 1


short_decimals = st.builds(
    lambda k, places: k / 10**places, st.integers(-(10**16), 10**16), st.integers(0, 17)
)


@given(st.lists(short_decimals | st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_the_fast_path_for_arrays_agrees_with_printing(values):
    assert vector(np.array(values), "y") == tuple(F(repr(value)) for value in values)


@pytest.mark.parametrize(
    ("Z", "y", "lam", "message"),
    [
        (np.array([[1, np.nan]]), [1], 1, r"Z\[0\]\[1\]: 'nan' is not a finite"),
        ([[1], [None]], [1, 2], 1, r"Z\[1\]\[0\]: 'None' is not a rational"),
        ([[1]], [sympy.sqrt(2)], 1, r"y\[0\]: 'sqrt\(2\)' is not a rational"),
        ([[1]], ["1/0"], 1, "divides by zero"),
        ([[1]], ["1e999999999"], 1, "exponent"),
        ([[1, 2], [3]], [1, 2], 1, r"Z\[1\] has 1 entries"),
        ([1, 2], [1, 2], 1, r"Z\[0\] must be a sequence"),
        ([[1], [2]], "12", 1, "y must be a sequence"),
        ([[1]], [1, 2], 1, "1 rows, but y has 2"),
        ([], [], 1, "Z is empty"),
        ([[1]], [1], -1, "λ must not be negative"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(Z, y, lam, message):
    with pytest.raises(DataError, match=message):
        exact.ridge(Z, y, lam)


def test_thousands_of_digits_can_be_printed_and_read_back():
    fit = exact.ridge([[F(10**3000 + 1, 10**3000)]], [1], 1)
    assert len(repr(fit)) < 200
    assert len(in_full(fit.weights[0])) > 10_000
    assert rational(in_full(fit.weights[0])) == fit.weights[0]
