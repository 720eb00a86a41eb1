"""Which comparison fits a key and an answer, each of whatever kind."""

from dataclasses import replace
from typing import cast

from derivations.checking.comparison import offers
from derivations.checking.comparison.chains import compare_chain, is_label
from derivations.checking.comparison.conditions import compare_conditions
from derivations.checking.comparison.context import mentions, name_of, related
from derivations.checking.comparison.members import compare_members
from derivations.checking.comparison.numbers import approximation
from derivations.checking.comparison.offers import Chain, chain_of, entries_of, members_of
from derivations.checking.comparison.question import Question
from derivations.checking.comparison.regions import as_condition, is_set
from derivations.checking.comparison.result import Comparison, different, undecided, unreadable
from derivations.checking.judge import disproves
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.terms import nodes as n
from derivations.terms.claim import Claim

ANY_NUMBER = Syntax(Kind.LETTER, r"\xi")
"""The variable that two sets are about when neither names one."""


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
        return _with_value(question, value, answer)
    keys, members = members_of(key), members_of(answer)
    if value is None and keys is not None and members is not None:
        return _with_members(question, [member.last for member in keys], members, answer)
    return _by_solutions(question, key if value is None else value, answer)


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
    named = chain_of(question.key)
    if (entries := entries_of(answer)) and _is_array(question, value):
        return _with_entries(question, value, entries)
    chain = chain_of(answer)
    if chain and (column := offers.as_column(chain.last)) and _is_array(question, value):
        chain = chain.ending_in(column)
    is_plain = chain and not (offers.both_signs(chain.last) or offers.is_finite_set(chain.last))
    if _is_about_the_name(question, named, chain, answer):
        return _by_solutions(question, question.key, answer)
    if chain and is_plain and not offers.is_region(chain.last):
        result = compare_chain(question, value, chain)
        return _unless_an_interval(question, value, chain.last, result)
    members = members_of(answer)
    if members is None:
        return _wrong_kind(question, answer, "it is a condition or a set, and a value is asked for")
    if answer.kind is Kind.LIST and set(answer.text) == {","} and not members[-1].name:
        raise Unreadable("it is a list, and one value is asked for; a decimal takes a point", 0)
    if len(members) > 1 and _is_array(question, value) and not offers.both_signs(answer):
        listed = compare_chain(
            question, value, Chain((offers.as_tuple([m.last for m in members]),))
        )
        if listed.outcome.is_right:
            return _shown(unreadable("ambiguous", "it is a set, and a vector is asked for"), listed)
    return compare_members(question, [value], members)


def _wrong_kind(question: Question, answer: Syntax, message: str) -> Comparison:
    """Only what can be read is called wrong."""
    line = question.context.line(as_condition(answer, ANY_NUMBER))
    result = question.stranger_in(answer) or different("kind", message)
    return replace(result, term=line.tree)


def _is_about_the_name(
    question: Question, key: Chain | None, chain: Chain | None, answer: Syntax
) -> bool:
    """Whether the key `y = 2x` is answered by another equation, or an inequality, in y."""
    if key is None or key.name is None or name_of(key.sides[0]) is None:
        is_stated = chain is None or (
            len(chain.sides) > 1 and not is_label(question, chain.sides[0])
        )
        return bool(entries_of(question.key)) and is_stated and members_of(answer) is None
    if key.name not in mentions(answer) or key.name in mentions(key.last):
        return False
    if chain is None:
        return members_of(answer) is None
    if len(chain.sides) == 1:
        return False
    is_reused = key.name in mentions(chain.last)
    return is_reused or not is_label(question, chain.sides[0])


def _is_array(question: Question, value: Syntax) -> bool:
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
    return _shown(undecided("kind", message), result)


def _shown(result: Comparison, reading: Comparison) -> Comparison:
    return replace(result, read_as=reading.read_as, term=reading.term)


def _with_members(
    question: Question, keys: list[Syntax], members: list[Chain], answer: Syntax
) -> Comparison:
    result = compare_members(question, keys, members)
    if result.outcome.is_right:
        return result
    if len(members) == 1 and offers.is_tuple(members[0].last):
        listed = compare_members(
            question, keys, [Chain((x,)) for x in members[0].last.parts[0].items]
        )
        if listed.outcome.is_right:
            message = "brackets make a vector or an interval, and a set is asked for"
            return _shown(unreadable("ambiguous", message), result)
    if any(
        offers.both_signs(item).count(r"\pm") > 1
        for t in (question.key, answer)
        for item in _items(t)
    ):
        return _shown(undecided("ambiguous", "it is not clear whether the ± go together"), result)
    return result


def _items(tree: Syntax) -> list[Syntax]:
    """The last side of each thing that is listed."""
    if tree.kind is Kind.LIST:
        return [inner for item in tree.parts for inner in _items(item)]
    last = tree.parts[-1] if tree.kind is Kind.RELATION else tree
    return _items(last.parts[0]) if offers.is_finite_set(last) and last.parts else [last]


def _by_solutions(question: Question, key: Syntax, answer: Syntax) -> Comparison:
    if answer.kind is Kind.RELATION and len(answer.parts) > 3 and (chain := chain_of(answer)):
        first = chain.sides[0]
        if is_label(question, first) and not set(mentions(first)) <= set(mentions(key)):
            answer = replace(answer, parts=answer.parts[2:])
    subject = _subject(key, answer)
    if subject is None and not _is_stated(answer):
        return _wrong_kind(question, answer, "it is a value or a set, and a relation is asked for")
    return compare_conditions(question, as_condition(key, subject), as_condition(answer, subject))


def _is_stated(tree: Syntax) -> bool:
    """Whether it has a relation of its own, and is not just a set or a value."""
    if tree.kind is Kind.LIST or (tree.kind is Kind.FENCE and tree.text == "()"):
        return any(map(_is_stated, tree.parts))
    if tree.kind is not Kind.RELATION or tree.parts[0].kind is Kind.EMPTY:
        return False
    return not (tree.parts[1].text == "=" and offers.is_region(tree.parts[-1]))


def _subject(key: Syntax, answer: Syntax) -> Syntax | None:
    """The variable that a set stands for: the one that only the side with a relation has."""
    if not _is_stated(key) and not _is_stated(answer):
        return ANY_NUMBER
    stated, other = (key, answer) if _is_stated(key) else (answer, key)
    variables = _variables(stated)
    if len(variables) > 1 and (is_set(other) or not _is_stated(key)):
        variables = [tree for tree in variables if tree not in _variables(other)]
    return variables[0] if len(variables) == 1 else None


def _variables(tree: Syntax) -> list[Syntax]:
    if (name := name_of(tree)) is not None:
        return [] if name.stem in ("e", r"\pi") or offers.is_region(tree) else [tree]
    return list(dict.fromkeys(found for part in tree.parts for found in _variables(part)))
