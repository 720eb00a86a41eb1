"""Every pair of the corpus has the outcome that it is labelled with."""

from collections import defaultdict

import pytest

from derivations import compare
from tests.checking.comparison.corpus import PAIRS, Pair

BY_KEY: dict[tuple[str, str], list[Pair]] = defaultdict(list)
for _pair in PAIRS:
    BY_KEY[_pair.question, _pair.key].append(_pair)


@pytest.mark.parametrize("pairs", BY_KEY.values(), ids=lambda pairs: pairs[0].place)
def test_the_answers_to_one_key(pairs):
    found = {
        pair.answer: str(compare(pair.key, pair.answer, pair.question).outcome) for pair in pairs
    }
    assert found == {pair.answer: pair.outcome for pair in pairs}
