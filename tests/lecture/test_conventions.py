import pytest

from derivations import InputError
from derivations.lecture import shown, verify
from derivations.lecture.conventions import NOTATIONS, notation_named
from derivations.lecture.topics import closed_form, lagrange, priors


def restated(derivation, notation):
    result = notation.restate(derivation, notation.renaming([derivation]))
    assert verify(result).holds
    return [shown(line) for line in (*result.definitions, *(s.statement for s in result.claims))]


def from_file(tmp_path, text):
    (path := tmp_path / "ours.toml").write_text(text, encoding="utf-8")
    return notation_named(str(path))


def test_halving_in_place_of_averaging_cancels_the_twos():
    lines = restated(closed_form.SOLVE, NOTATIONS["phi"])
    assert lines[0] == r"E_D(w) = \frac{\lVert \Phi w - t \rVert^{2}}{2}"
    assert lines[2:4] == [
        r"\Phi^\top \Phi w - \Phi^\top t + \lambda w = \mathbf{0}",
        r"(\Phi^\top \Phi + \lambda I) w = \Phi^\top t",
    ]


def test_an_n_that_counts_the_points_stays():
    assert r"\frac{N}{N + \lambda}" in "".join(restated(priors.FREE_BIAS, NOTATIONS["phi"]))


def test_a_symbol_whose_letter_is_needed_gets_another():
    assert r"\beta_{ridge}(\frac{\alpha}{\kappa})" in restated(priors.GAUSSIAN, NOTATIONS["x"])[-1]
    assert r"k^\top w = 0" in restated(lagrange.TANGENT, NOTATIONS["phi"])


def test_own_symbols(tmp_path):
    text = "divisor = 1\n[symbols]\nZ = 'A'\ny = 'b'\nw = '\\mathbf{x}'\nlambda = 'γ'\nE_in = 'J'"
    lines = restated(closed_form.SOLVE, from_file(tmp_path, text))
    assert lines[0] == r"J(\mathbf{x}) = \lVert A \mathbf{x} - b \rVert^{2}"
    assert lines[-1] == r"\mathbf{x} = (A^\top A + \gamma I)^{-1} A^\top b"


def test_two_letters_can_be_swapped(tmp_path):
    swapped = from_file(tmp_path, "[symbols]\nw = 'y'\ny = 'w'")
    assert restated(closed_form.SOLVE, swapped)[-1] == r"y = (Z^\top Z + \lambda I)^{-1} Z^\top w"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[symbols]\nZ = '\\input{x}'", "is no symbol"),
        ('[symbols]\nw = "\\theta"', "single quotes"),
        ("[symbols]\nZ = 'A'\ny = 'A'", "both be written A"),
        ("[symbols]\nZ = 'I'", "I is the identity"),
        ("Z = 'A'", "'Z' is none of base"),
        ("divisor = 3", "1 or 2"),
        ("divisor = true", "1 or 2"),
        ("base = 'greek'", "base is one of"),
        ("[symbols", "ours.toml: Expected"),
    ],
)
def test_a_faulty_file_is_refused(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        from_file(tmp_path, text)
