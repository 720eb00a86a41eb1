"""What we write, our own checker reads back and proves; and TeX sets it within the page."""

import re
from dataclasses import replace

import pytest

import derivations
from derivations.lecture.conventions import NOTATIONS, Notation
from derivations.lecture.topics import NAMES


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("topic", NAMES)
def test_every_step_of_a_topic_is_proved_as_written(topic, notation, lecture, unproved):
    assert unproved(lecture(topic, notation, "latex")) == []
    assert unproved(lecture(topic, notation, "markdown")) == []


@pytest.mark.parametrize("topic", ["closed-form", "degrees-of-freedom"])
def test_the_key_steps_are_proved_without_the_others(topic, unproved):
    assert unproved(derivations.write(topic, detail="key", to="markdown")) == []


def test_a_topic_is_proved_in_a_users_own_symbols(unproved):
    bold = Notation({"w": r"\mathbf{x}", "Z": "A", r"\lambda": r"\gamma"}, divisor=1)
    assert unproved(derivations.write("priors", notation=bold)) == []


def test_a_spoiled_document_is_not_proved(lecture, unproved):
    written = lecture("closed-form", "z", "markdown")
    vars(written)["text"] = written.text.replace(r"+ \lambda w &= 0", r"- \lambda w &= 0")
    assert any(r"- \lambda w" in fault for fault in unproved(written))


@pytest.mark.parametrize("notation", NOTATIONS)
def test_nothing_needs_retouching(notation, lecture):
    text = lecture("all", notation, "latex").text
    blemishes = r"\b1 \\cdot|\+ -|- -|(?<!-1\})\^\{1\}|\{1\}\{1\}|\(\([^()]*\)\)"
    assert re.findall(blemishes, text) == []


@pytest.mark.parametrize(("notation", "to"), [*((n, "latex") for n in NOTATIONS), ("z", "beamer")])
def test_the_whole_lecture_compiles_with_no_overfull_box(notation, to, lecture, overfull):
    written = lecture("all", notation, to)
    assert overfull(replace(written, figures=notation == "z")) == []


def test_a_fragment_fits_the_default_page(lecture, overfull):
    page = r"\documentclass[11pt]{article}\usepackage{amsmath,amssymb}\raggedright"
    page += "\\begin{document}\n%s\\end{document}"
    written = replace(lecture("all", "z", "latex"), fragment=True, figures=False)
    assert [box for box in overfull(written, page) if "in paragraph" not in box] == []
