"""The worked example, on numbers whose answers are found here by other means."""

import random
import re

import pytest
from sklearn.linear_model import Lasso, Ridge

from derivations import write


def table(path, rows):
    header = [f"x{k}" for k in range(len(rows[0]) - 1)] + ["y"]
    path.write_text("\n".join(",".join(map(str, row)) for row in [header, *rows]))
    return path


def cells(text, name):
    rows = re.findall(rf"^\| {name} \|(.*)", text, re.MULTILINE)
    return [[float(cell) for cell in re.findall(r"(-?[\d.]+)\$", row)] for row in rows]


def test_two_points_by_hand(tmp_path, unproved):
    written = write(data=table(tmp_path / "two.csv", [[-1, 0], [1, 2]]), lam=4, to="markdown")
    for line in (
        r"\begin{bmatrix} 2 & 0 \\ 0 & 2 \end{bmatrix}",
        r"\begin{bmatrix} 1/3 \\ 1/3 \end{bmatrix} \approx \begin{bmatrix} 0.333 \\ 0.333",
        r"= \frac{8}{9} \approx 0.889",
        r"\nabla E_{\mathrm{in}}(w_{\mathrm{REG}}) + \lambda w_{\mathrm{REG}} = 0",
    ):
        assert line in written.text
    assert cells(written.text, "x0") == [[0.333, 0]]
    assert unproved(written) == []


def test_a_free_bias_is_the_mean_of_the_targets():
    text = write("closed-form", notation="phi", to="markdown").text
    assert r"\begin{bmatrix} 2 \\ 1/3 \end{bmatrix}" in text
    assert "Three points" not in text


@pytest.mark.parametrize("notation", ["z", "phi", "x"])
def test_decimal_data_stay_decimals(notation, tmp_path, unproved):
    data = table(
        tmp_path / "plants.csv", [[2.5, 0.5, 4.1], [3, 1, 6], [4.5, 0.5, 6.4], [6, 2, 8.25]]
    )
    written = write(data=data, lam="0.5", notation=notation)
    assert r"1 & 2.5 & 0.5 \\" in written.text
    assert unproved(written) == []


def test_large_data_give_a_summary_that_agrees_with_scikit_learn(tmp_path, overfull):
    draw = random.Random(1)
    rows = [[round(draw.gauss(0, 1), 3) for _ in range(20)] for _ in range(300)]
    rows = [[*row, round(3 * row[0] - row[1] + draw.gauss(5, 1), 3)] for row in rows]
    options = {"data": table(tmp_path / "wide.csv", rows), "lam": 60, "free_bias": True}
    text = write(**options, to="markdown").text
    X, y = [row[:-1] for row in rows], [row[-1] for row in rows]
    ridge, lasso = Ridge(alpha=60).fit(X, y), Lasso(alpha=60 / 600, tol=1e-10).fit(X, y)
    (weight, downhill, pull), both = cells(text, "x0")
    assert both == [round(ridge.coef_[0], 3), round(lasso.coef_[0], 3)]
    assert downhill == pull == pytest.approx(2 * 60 * weight / 300, abs=1e-3)
    assert len(text) < 3500
    assert overfull(write(**options)) == []


def test_dependent_columns_are_said_to_leave_a_choice(tmp_path):
    data = table(tmp_path / "twins.csv", [[1, 1, 2], [2, 2, 3], [3, 3, 7]])
    assert "Other weights do just as well" in write(data=data, lam=0).text
