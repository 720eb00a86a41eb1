"""Intervals, unions and other sets of numbers, as conditions on a variable."""

from dataclasses import replace

from derivations.checking.comparison.context import any_of, name_of, related
from derivations.checking.comparison.offers import (
    chain_of,
    is_finite_set,
    is_infinite,
    is_pair,
    is_region,
    members_of,
)
from derivations.notation.syntax import Kind, Syntax, Unreadable, joined
from derivations.notation.typed import OR

_OPPOSITE = {"<": r"\ge", ">": r"\le", r"\le": ">", r"\ge": "<", "=": r"\ne", r"\ne": "="}


def all_of(parts: list[Syntax]) -> Syntax:
    return joined(Kind.LIST, parts, "," * (len(parts) - 1))


def is_set(tree: Syntax) -> bool:
    return is_region(tree) or is_pair(tree) or is_finite_set(tree)


def as_condition(tree: Syntax, subject: Syntax | None) -> Syntax:
    """Relations joined by "and" and "or". A set or a value that stands alone is about `subject`."""
    if tree.kind is Kind.LIST:
        return _listed(tree, subject)
    if tree.kind is Kind.FENCE and tree.text in ("()", "{}") and _is_statement(tree.parts[0]):
        return as_condition(tree.parts[0], subject)
    chain = chain_of(tree)
    if chain and len(chain.sides) == 2 and is_region(chain.last) and name_of(chain.sides[0]):
        return _inside(subject or chain.sides[0], chain.last)
    if chain and len(chain.sides) == 1:
        if subject is None:
            raise Unreadable("it does not say which variable it is about", tree.start)
        is_value = not is_set(chain.last)
        return related(subject, "=", chain.last) if is_value else _inside(subject, chain.last)
    parts = tree.parts
    if parts[0].kind is Kind.EMPTY and subject is not None:
        parts = (subject, *parts[1:])
    links = zip(parts[:-2:2], parts[1::2], parts[2::2], strict=True)
    return all_of([_link(left, sign.text, right) for left, sign, right in links])


def _is_statement(tree: Syntax) -> bool:
    is_joined = tree.kind is not Kind.LIST or set(tree.text) <= {",", OR}
    return is_joined and all(item.items[0].kind is Kind.RELATION for item in tree.items)


def _listed(tree: Syntax, subject: Syntax | None) -> Syntax:
    """In `x ≠ 1, 2` and `x < 1 or > 2` one variable serves all; in `a, b > 0` one sign."""
    if not set(tree.text) <= {",", OR}:
        raise Unreadable("a colon or a bar is out of place", tree.start)
    items = list(tree.parts)
    first, last = items[0], items[-1]
    if first.kind is Kind.RELATION and name_of(first.parts[0]):
        subject = first.parts[0]
        for at, item in enumerate(items):
            if first.parts[1].text == r"\ne" and not _is_statement(item):
                items[at] = related(subject, r"\ne", item)
    elif last.kind is Kind.RELATION and all(map(name_of, items[:-1])) and name_of(last.parts[0]):
        items[:-1] = [replace(last, parts=(item, *last.parts[1:])) for item in items[:-1]]
    parts = [as_condition(item, subject) for item in items]
    are_alternatives = OR in tree.text or all(map(is_set, items)) or _are_roots(tree)
    return any_of(parts) if are_alternatives else all_of(parts)


def _are_roots(tree: Syntax) -> bool:
    """`x = 1 and x = 2` lists solutions; `x_1 = 1, x_2 = 2` gives two variables their values."""
    members = members_of(tree)
    return members is not None and len({member.name for member in members} - {None}) < 2


def _link(left: Syntax, sign: str, right: Syntax) -> Syntax:
    if sign in (r"\in", r"\notin"):
        inside = _inside(left, right)
        return inside if sign == r"\in" else _denied(inside)
    for low, high in {"<": [(left, right)], ">": [(right, left)]}.get(_strict(sign), ()):
        is_endless = (is_infinite(low) and low.text == "-") or (
            is_infinite(high) and high.text != "-"
        )
        if is_endless:
            finite = high if is_infinite(low) else low
            return related(finite, "=", finite)
    return related(left, "=" if sign == r"\approx" else sign, right)


def _strict(sign: str) -> str:
    return {r"\le": "<", r"\ge": ">"}.get(sign, sign)


def _inside(member: Syntax, among: Syntax) -> Syntax:
    if among.kind is Kind.SUM:
        result = _inside(member, among.parts[0])
        for part in among.parts[1:]:
            if not part.parts:
                raise Unreadable(f"nothing follows {part.text}", part.start)
            other = _inside(member, part.parts[0])
            if part.text == r"\cup":
                result = any_of([result, other])
            elif part.text in (r"\cap", r"\setminus", "-"):
                result = all_of([result, other if part.text == r"\cap" else _denied(other)])
            else:
                raise Unreadable(f"{part.text} between sets is not read", part.start)
        return result
    if is_pair(among):
        low, high = among.parts[0].items
        signs = ["<" if bracket in "()" else r"\le" for bracket in among.text]
        ends = [_link(low, signs[0], member), _link(member, signs[1], high)]
        return all_of([end for end in ends if end != related(member, "=", member)] or ends[:1])
    if is_finite_set(among) and (members := members_of(among)) is not None:
        options = [related(member, "=", option.last) for option in members]
        return any_of(options) if options else related(member, r"\ne", member)
    if among.kind is Kind.FENCE and among.text in ("{}", "()"):
        return _built(member, among) if among.text == "{}" else _inside(member, among.parts[0])
    if among.kind is Kind.LETTER and among.text == "R":
        return related(member, "=", member)
    return related(member, r"\in", among)


def _built(member: Syntax, among: Syntax) -> Syntax:
    """`{x : x > 0}` and `{x ∈ ℤ | x > 0}`."""
    inside = among.parts[0]
    if inside.kind is not Kind.LIST or inside.text[0] not in ":|":
        return as_condition(inside, member)
    head, *conditions = inside.parts
    variable = head.parts[0] if head.kind is Kind.RELATION else head
    if name_of(variable) is None:
        raise Unreadable("only a set of the form {x : condition} is read", among.start)

    def renamed(tree: Syntax) -> Syntax:
        return member if tree == variable else replace(tree, parts=tuple(map(renamed, tree.parts)))

    stated = [head] * (head is not variable) + [joined(Kind.LIST, conditions, inside.text[1:])]
    return all_of([as_condition(renamed(condition), member) for condition in stated])


def _denied(condition: Syntax) -> Syntax:
    if condition.kind is Kind.LIST:
        parts = [_denied(part) for part in condition.parts]
        return all_of(parts) if OR in condition.text else any_of(parts)
    left, sign, right = condition.parts
    if sign.text not in _OPPOSITE:
        raise Unreadable("the complement of this set is not read", condition.start)
    return related(left, _OPPOSITE[sign.text], right)
