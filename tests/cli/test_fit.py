import csv
import io
import json
import sys
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import exact
from derivations.cli import main
from tests.exact.strategies import decimal_data


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["derivations", "fit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return err if status else out

    return run


@pytest.fixture
def fits(run):
    return lambda *arguments: json.loads(run(*arguments, "--format", "json"))["fits"]


@pytest.fixture
def table(tmp_path):
    X, y = decimal_data(30, 3)
    frame = pd.DataFrame(X, columns=list("abc")).assign(y=y, train=np.arange(30) % 3 > 0)
    frame.to_csv(tmp_path / "t.csv", sep=";", decimal=",")
    return tmp_path / "t.csv", X, y, frame.train.to_numpy()


def exact_weights(fit):
    return tuple(exact.rational(weight["exact"]) for weight in fit["weights"])


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ("", (2, F(1, 2))),
        ("--lambda 1", (F(3, 2), F(1, 3))),
        ("--lambda 1 --free-bias", (2, F(1, 3))),
        ("--C 85/36", (F(3, 2), F(1, 3))),
        ("--penalty odd --lambda 1 --degree 2", (3, F(1, 3), F(-3, 2))),
        ("--penalty doubling --lambda 1", (F(3, 2), F(1, 4))),
        ("--penalty lasso --lambda 3", (F(3, 2), 0)),
        ("--penalty lasso --C 1.5", (F(3, 2), 0)),
        ("--penalty elastic-net --lambda 2", (F(11, 8), F(1, 6))),
        ("--penalty subset --C 1", (2, 0)),
        ("--degree 2 --basis legendre", (F(5, 2), F(1, 2), -1)),
        ("--degree 0", (2,)),
    ],
)
def test_the_three_point_example(fits, options, weights):
    [fit] = fits(*options.split())
    assert exact_weights(fit) == weights


@pytest.mark.parametrize("option", ["--standardize", "--standardize-all"])
def test_standardising_and_testing_agree_with_scikit_learn(fits, table, option):
    path, X, y, train = table
    basis = X if option.endswith("all") else X[train]
    scaled = (X - basis.mean(0)) / basis.std(0, ddof=1)
    [fit] = fits(path, option, "--C", "0.1", "--free-bias")
    theirs = Ridge(float(fit["lambda"]["decimal"])).fit(scaled[train], y[train])
    weights = [float(weight["decimal"]) for weight in fit["weights"]]
    assert weights == pytest.approx([theirs.intercept_, *theirs.coef_])
    assert theirs.coef_ @ theirs.coef_ == pytest.approx(0.1)
    test_error = ((theirs.predict(scaled[~train]) - y[~train]) ** 2).mean()
    assert float(fit["test_error"]["decimal"]) == pytest.approx(test_error)


def test_a_standardised_lasso_says_what_is_certified(run, table):
    assert "no weight by more than 1e-2" in run(
        table[0], "--penalty=lasso", "--path", "--standardize"
    )


def test_a_solution_that_is_not_unique_says_so(run):
    assert "not unique" in run("--degree", 3)
    assert "not unique" not in run("--degree", 3, "--lambda", 1)


def test_long_fractions_are_whole_in_json_and_absent_from_the_table(run, fits, tmp_path):
    x = np.random.default_rng(0).uniform(-1, 1, 25)
    pd.DataFrame({"x": x, "y": abs(x)}).to_csv(tmp_path / "t.csv")
    options = tmp_path / "t.csv", "--degree", 19, "--lambda", 1
    assert len(run(*options)) < 1500
    [fit] = fits(*options)
    assert len(fit["weights"][0]["exact"]) > 2 * sys.get_int_max_str_digits()
    Z = exact.legendre.features(x, 19, "monomial")
    assert exact_weights(fit) == exact.ridge(Z, abs(x), 1).weights


def test_column_names_stay_text(run, tmp_path):
    (tmp_path / "t.csv").write_text('=1+1,"a;@SUM(1)",\x1b[2Jb,y\n1,2,0,3\n4,1,1,5\n2,2,7,1\n')
    options = tmp_path / "t.csv", "--penalty", "lasso", "--path"
    assert "\x1b" not in run(*options)
    text = run(*options, "--format", "csv")
    assert "w[=1+1]" in text
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not any(cell.startswith(("=", "@", "+")) for cell in cells)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("missing.csv", "missing.csv: No such file"),
        ("--lambda -1", "--lambda must not be negative"),
        ("--lambda much", "--lambda: 'much' is not a rational"),
        ("--lambda 1 --C 1", "needs one strength"),
        ("--penalty lasso", "needs one strength"),
        ("--penalty subset --lambda 1", "--C or --path"),
        ("--penalty none --path", "takes no --path"),
        ("--l1-ratio 1", "belongs to --penalty elastic-net"),
        ("--C 0", "no finite λ"),
        ("--target y", "need a data file"),
        ("--degree 999999999", "the limit is 201"),
    ],
)
def test_a_faulty_call_gets_one_line_and_exit_2(run, options, message):
    [line] = run(*options.split(), status=2).splitlines()
    assert message in line
