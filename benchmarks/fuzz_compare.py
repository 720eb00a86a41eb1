"""Fuzz `Key.compare` with atheris: no text may raise, hang, or pass for a key that it cannot know.

python benchmarks/fuzz_compare.py CORPUS_FOLDER -max_total_time=600 -timeout=20
"""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))
with atheris.instrument_imports(
    include=["derivations.notation", "derivations.checking.comparison"]
):
    from derivations.checking.comparison import Key
from tests.checking.comparison.corpus import PAIRS

QUESTION = r"Let $x,y$ be real, $\lambda>0$, $w\in\mathbb{R}^n$ and $A\in\mathbb{R}^{n\times n}$."
SECRET = 918_273_645_546
KEYS = [
    Key(form.replace("#", str(SECRET)), QUESTION)
    for form in ("#x", "y = #x", "(#, x)", "(0, #)", "x > #", r"\{#, 1\}", "#Aw", "# + i")
]


def one_input(data: bytes) -> None:
    text = data[1:].decode(errors="ignore")
    result = KEYS[data[0] % len(KEYS) if data else 0].compare(text)
    assert result.code != "internal-error", result.message
    assert not result.outcome.is_right or str(SECRET)[:2] in text
    assert result.canonical or result.value is None


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for number, pair in enumerate(PAIRS):
        (folder / f"seed-{number}").write_bytes(bytes([number % len(KEYS)]) + pair.answer.encode())
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
