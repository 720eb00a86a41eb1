"""Small regression problems, most of them degenerate, and plain arithmetic to check them with."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

lams = st.fractions(0, 20, max_denominator=4)
positive_lams = st.fractions(Fraction(1, 4), 20, max_denominator=4)


@st.composite
def problems(draw, most_rows=6, most_columns=6):
    """Entries are so few that ties, zero columns and d > N are common; columns may repeat."""
    reach = draw(st.sampled_from([1, 2, 9]))
    rows = draw(st.integers(2, most_rows))
    column = st.lists(st.integers(-reach, reach), min_size=rows, max_size=rows)
    columns = draw(st.lists(column, min_size=1, max_size=most_columns - 1))
    if factor := draw(st.sampled_from([0, 0, 1, -1, 2])):
        columns.append([factor * entry for entry in draw(st.sampled_from(columns))])
    return [list(row) for row in zip(*columns, strict=True)], draw(column)


@st.composite
def penalised_problems(draw):
    Z, y = draw(problems())
    factor = st.sampled_from([1, 1, 1, 0, 2, Fraction(1, 2)])
    return Z, y, draw(st.lists(factor, min_size=len(Z[0]), max_size=len(Z[0])))


def decimal_data(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    Z = (random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))).round(2)
    return Z, (Z @ random.normal(size=columns) + random.normal(size=rows)).round(2)


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def residuals(Z, y, w):
    return [target - dot(row, w) for row, target in zip(Z, y, strict=True)]


def correlations(Z, y, w):
    """Zᵀ(y − Zw)."""
    return [dot(column, residuals(Z, y, w)) for column in zip(*Z, strict=True)]


def mean_squared_error(Z, y, w):
    return Fraction(sum(r * r for r in residuals(Z, y, w))) / len(y)


def floats(values):
    return [float(value) for value in values]
