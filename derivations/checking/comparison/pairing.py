"""Which comparison fits a key and an answer, each of whatever kind."""

from typing import cast

from derivations.checking.comparison import offers
from derivations.checking.comparison.chains import compare_chain, is_label
from derivations.checking.comparison.context import mentions, name_of, related
from derivations.checking.comparison.members import compare_members, compare_sets
from derivations.checking.comparison.numbers import approximation
from derivations.checking.comparison.offers import Chain, chain_of, entries_of, members_of
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.result import Comparison, undecided, unreadable
from derivations.checking.comparison.solutions import compare_solutions, wrong_kind
from derivations.checking.judge import disproves
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.terms import nodes as n
from derivations.terms.claim import Claim


def value_of(key: Syntax) -> Syntax | None:
    """The key's one value, without its name; None for a set or a condition."""
    if (entries := entries_of(key)) and all(entry.name for entry in entries):
        return offers.as_tuple([entry.last for entry in entries])
    chain = chain_of(key)
    if chain is None or offers.is_finite_set(chain.last) or members_of(key) != [chain]:
        return None
    return chain.last


def compare_trees(question: Question, answer: Syntax) -> Comparison:
    key = question.key
    value = value_of(key)
    if value is not None and not _is_an_interval(question, value, answer):
        return _unless_roots(question, answer, _with_value(question, value, answer))
    if value is None and (result := compare_sets(question, answer)):
        return result
    return compare_solutions(question, key if value is None else value, answer)


def _is_an_interval(question: Question, value: Syntax, answer: Syntax) -> bool:
    """`(0, 1)` is a vector, unless the question or the answer shows it to be an interval."""
    if not offers.is_pair(value) or entries_of(question.key):
        return False
    chain = chain_of(answer)
    is_a_set = (
        offers.is_region(chain.last) if chain else not (entries_of(answer) or members_of(answer))
    )
    if not (is_a_set or question.asks_for_an_interval):
        return False
    # Read as an interval, (2, 1) would be empty, and so the same as (5, 3).
    low, high = value.parts[0].items
    empty = question.context.line(related(high, r"\le", low))
    return disproves(Claim(cast(n.Statement, empty.tree), empty.hypotheses))


def _with_value(question: Question, value: Syntax, answer: Syntax) -> Comparison:
    if (entries := entries_of(answer)) and _is_a_vector(question, value):
        return _with_entries(question, value, entries)
    chain = chain_of(answer)
    if chain and (column := offers.as_column(chain.last)) and _is_a_vector(question, value):
        chain = chain.ending_in(column)
    is_plain = chain and not (offers.both_signs(chain.last) or offers.is_finite_set(chain.last))
    if _is_another_equation(question, answer):
        return compare_solutions(question, question.key, answer)
    if chain and is_plain and not offers.is_region(chain.last):
        result = compare_chain(question, value, chain)
        return _unless_an_interval(question, value, chain.last, result)
    members = members_of(answer)
    if members is None:
        return wrong_kind(question, answer, "it is a condition or a set, and a value is asked for")
    if answer.kind is Kind.LIST and set(answer.text) == {","} and not members[-1].name:
        raise Unreadable("it is a list, and one value is asked for; a decimal takes a point", 0)
    if len(members) > 1 and _is_a_vector(question, value) and not offers.both_signs(answer):
        in_order = Chain((offers.as_tuple([member.last for member in members]),))
        if (listed := compare_chain(question, value, in_order)).outcome.is_right:
            return unreadable("ambiguous", "it is a set, and a vector is asked for").of(listed)
    return compare_members(question, [value], members)


def _is_another_equation(question: Question, answer: Syntax) -> bool:
    """Whether the key `y = 2x`, or `x = 1, y = 2`, is answered by a relation in its names."""
    key, chain = chain_of(question.key), chain_of(answer)
    if chain is None:
        is_stated = members_of(answer) is None
    else:
        is_stated = len(chain.sides) > 1 and not is_label(question, chain.sides[0])
    if key is None:
        return is_stated and members_of(answer) is None
    name = name_of(key.sides[0]) if len(key.sides) > 1 else None
    if name is None or name not in mentions(answer) or name in mentions(key.last):
        return False
    return is_stated or (
        chain is not None and len(chain.sides) > 1 and name in mentions(chain.last)
    )


def _unless_roots(question: Question, answer: Syntax, result: Comparison) -> Comparison:
    """The key `x_1 = 2, x_2 = 3` may number roots, whose order does not matter."""
    if result.outcome.is_right or question.asks_for_a_vector or not entries_of(question.key):
        return result
    as_sets = compare_sets(question, answer)
    if as_sets is None or not as_sets.outcome.is_right:
        return result
    return undecided("kind", "it has the right values, but the key gives them an order").of(result)


def _is_a_vector(question: Question, value: Syntax) -> bool:
    term = question.context.line(value).tree
    return not isinstance(term, n.Statement) and term.shape.is_vector


def _with_entries(question: Question, value: Syntax, entries: list[Chain]) -> Comparison:
    """`w_1 = 2, w_0 = 1` is put in the order of the key's names, or else of the indices."""
    names = [entry.name for entry in entries]
    wanted = [entry.name for entry in entries_of(question.key) or ()]
    stems = [name.single.stem for name in names if name]
    if all(names) and set(wanted) == set(names):
        entries = [entries[names.index(name)] for name in wanted]
    elif all(name and name.is_numbered for name in names):
        places = [[int(index.text) for index in name.indices] for name in names if name]
        entries = [entries[places.index(place)] for place in sorted(places)]
    elif all(names) and (wanted or stems != sorted(stems)):
        raise Unreadable("it is not clear which name is which entry", 0)
    width = max(len(entry.sides) - bool(entry.name) for entry in entries)
    sides = tuple(
        offers.as_tuple([e.sides[max(len(e.sides) - back, bool(e.name))] for e in entries])
        for back in range(width, 0, -1)
    )
    is_approximate = all(entry.signs[-1] == r"\approx" for entry in entries)
    signs = (*["="] * (width - 1), r"\approx" if is_approximate else "=")
    return compare_chain(question, value, Chain(sides, signs))


def _unless_an_interval(
    question: Question, value: Syntax, answer: Syntax, result: Comparison
) -> Comparison:
    """`[0, 1]` and `(0, 1)` are one vector, but two intervals."""
    if not (result.outcome.is_right and offers.is_pair(value) and offers.is_pair(answer)):
        return result
    is_a_vector = question.asks_for_a_vector or bool(entries_of(question.key))
    is_open = value.text == "()" and not question.context.is_empty
    is_a_vector = is_a_vector or (is_open and not question.may_ask_for_a_set)
    if value.text == answer.text or is_a_vector or not isinstance(result.term, n.Matrix):
        return result
    low, high = (approximation(cell) for row in result.term.rows for cell in row)
    if low is None or high is None or low >= high:
        return result
    message = "it is right as a vector but not as an interval: say in the question which is meant"
    return undecided("kind", message).of(result)
