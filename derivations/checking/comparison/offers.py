"""What kind of thing a key or an answer is, from its syntax alone."""

from dataclasses import dataclass, replace
from itertools import product

from derivations.checking.comparison.context import Name, head_of, mentions, name_of
from derivations.notation.syntax import Kind, Syntax, Unreadable, joined
from derivations.notation.typed import OR

MAX_MEMBERS = 32
_EQUALS = ("=", r"\equiv", ":=", r"\approx", r"\leftarrow")
_BOTH_SIGNS = {r"\pm": "+-", r"\mp": "-+"}


@dataclass(frozen=True)
class Chain:
    """`C = 9/4 + 1/9 ≈ 2.36`, or a value alone. `signs[k]` stands before `sides[k]`."""

    sides: tuple[Syntax, ...]
    signs: tuple[str, ...] = ("=",)

    @property
    def last(self) -> Syntax:
        return self.sides[-1]

    @property
    def name(self) -> Name | None:
        """What stands alone before the first sign: `w`, or the `f` of `f(x)`."""
        head = head_of(self.sides[0]) if len(self.sides) > 1 else None
        return head and head[0]

    def ending_in(self, last: Syntax) -> "Chain":
        return replace(self, sides=(*self.sides[:-1], last))


def chain_of(tree: Syntax) -> Chain | None:
    if tree.kind is Kind.LIST:
        return None
    if tree.kind is not Kind.RELATION:
        return Chain((tree,))
    sides, signs = tree.parts[::2], ("=", *(sign.text for sign in tree.parts[1::2]))
    if not set(signs) <= set(_EQUALS):
        return None
    return Chain(sides[1:], signs[1:]) if sides[0].kind is Kind.EMPTY else Chain(sides, signs)


def is_pair(tree: Syntax) -> bool:
    """Two things in brackets, which may be a vector or an interval."""
    return _is_bracketed_list(tree) and len(tree.parts[0].items) == 2


def _is_bracketed_list(tree: Syntax) -> bool:
    is_bracket = tree.kind is Kind.FENCE and tree.text in ("()", "[]", "[)", "(]")
    return is_bracket and tree.parts[0].kind is Kind.LIST and set(tree.parts[0].text) == {","}


def is_finite_set(tree: Syntax) -> bool:
    if tree.kind is not Kind.FENCE or tree.text != "{}":
        return tree.is_mark(r"\emptyset")
    return not any(item.kind is Kind.RELATION for item in tree.parts[0].items)


def is_infinite(tree: Syntax) -> bool:
    return (tree.parts[0] if tree.kind is Kind.SIGNED else tree).is_mark(r"\infty")


def is_region(tree: Syntax) -> bool:
    """Whether it can only be a set of numbers, and is not one that is listed."""
    if tree.kind is Kind.SUM:
        operators = {part.text for part in tree.parts[1:]}
        return bool(operators & {r"\cup", r"\cap", r"\setminus"}) or is_region(tree.parts[0])
    if is_pair(tree):
        return tree.text in ("[)", "(]") or any(map(is_infinite, tree.parts[0].items))
    if tree.kind is Kind.FENCE and tree.text == "{}":
        return not is_finite_set(tree)
    core = tree.core
    return core.kind is Kind.LETTER and core.text in "RZN" and core.face == r"\mathbb"


def members_of(tree: Syntax) -> list[Chain] | None:
    """The values of `{1, 2}`, `x = ±1`, `1 or 2`, `x_1 = 1, x_2 = 2`; one value is one member."""
    if tree.kind is Kind.RELATION and len(tree.parts) == 3 and tree.parts[1].text == r"\in":
        is_listed = name_of(tree.parts[0]) and is_finite_set(tree.parts[2])
        return members_of(tree.parts[2]) if is_listed else None
    if tree.kind is Kind.LIST and set(tree.text) <= {",", OR}:
        groups = [members_of(item) for item in tree.parts]
        members = [member for group in groups for member in group or ()]
        letters = {member.name.letter for member in members if member.name}
        if None in groups or len(letters) > 1:
            return None
        return _bounded(members, tree)
    chain = chain_of(tree)
    if chain is None or is_region(chain.last) or not _is_solved(chain):
        return None
    if not is_finite_set(chain.last):
        return _bounded(_with_each_sign(chain), tree)
    inside = chain.last.parts
    return [] if not inside or inside[0].kind is Kind.EMPTY else members_of(inside[0])


def _is_solved(chain: Chain) -> bool:
    if len(chain.sides) == 1:
        return True
    names = mentions(chain.sides[0])
    is_named = chain.name is not None or (chain.sides[0].kind is Kind.SUB and len(names) == 1)
    is_update = chain.signs[1] == r"\leftarrow"
    return is_named and (is_update or chain.name not in mentions(chain.last))


def _bounded(members: list[Chain], tree: Syntax) -> list[Chain]:
    if len(members) > MAX_MEMBERS:
        raise Unreadable(f"the set has more than {MAX_MEMBERS} members", tree.start)
    return members


def both_signs(tree: Syntax) -> list[str]:
    return [n.text for n in tree.walk() if n.kind is Kind.SIGNED and n.text in _BOTH_SIGNS]


def _with_each_sign(chain: Chain) -> list[Chain]:
    """Several ± vary each by itself, unless a ∓ ties them together."""
    signs = both_signs(chain.last)
    if not signs:
        return [chain]
    if 2 ** len(signs) > MAX_MEMBERS:
        raise Unreadable("there are too many ± in it", chain.last.start)
    tied = [(0,) * len(signs), (1,) * len(signs)]
    ways = tied if r"\mp" in signs else list(product((0, 1), repeat=len(signs)))
    return [
        replace(chain, sides=tuple(_signed(side, list(way)) for side in chain.sides))
        for way in ways
    ]


def _signed(tree: Syntax, ways: list[int]) -> Syntax:
    text = tree.text
    if tree.kind is Kind.SIGNED and text in _BOTH_SIGNS:
        text = _BOTH_SIGNS[text][ways.pop(0) if len(ways) > 1 else ways[0]]
    return replace(tree, text=text, parts=tuple(_signed(part, ways) for part in tree.parts))


def entries_of(tree: Syntax) -> list[Chain] | None:
    """The entries of a vector that is given as `w_0 = 1, w_1 = 2`, or as `1, 2`."""
    if tree.kind is not Kind.LIST or set(tree.text) != {","} or both_signs(tree):
        return None
    chains = [chain for item in tree.parts if (chain := chain_of(item)) and _is_solved(chain)]
    if len(chains) < len(tree.parts) or any(is_region(chain.last) for chain in chains):
        return None
    names = [chain.name for chain in chains]
    if not any(names[1:]):
        return chains
    return chains if all(names) and len(set(names)) == len(names) else None


def as_tuple(items: list[Syntax]) -> Syntax:
    return joined(Kind.FENCE, [joined(Kind.LIST, items, "," * (len(items) - 1))], "()")


def as_column(tree: Syntax) -> Syntax | None:
    """Where a vector is asked for, `⟨a, b⟩` and `\\binom{a}{b}` are one."""
    if tree.kind is Kind.BINOMIAL:
        return as_tuple(list(tree.parts))
    is_angled = tree.kind is Kind.FENCE and tree.text == "⟨⟩"
    return as_tuple(list(tree.parts[0].items)) if is_angled else None


def is_tuple(tree: Syntax) -> bool:
    return _is_bracketed_list(tree) and tree.text in ("()", "[]")
