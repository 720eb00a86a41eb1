"""The questions put to SymPy. This module is imported in the worker process only."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import assert_never

import sympy

from derivations.proofs.calculus.oracle import Task
from derivations.terms.nodes import Statement, Symbol, Term
from derivations.terms.to_sympy import NoCounterpart, condition_from_sympy, from_sympy, to_sympy

Answer = tuple[Term, Statement]
"""A value, and the condition under which SymPy gives it."""

_GIVING_UP = (
    NoCounterpart,
    NotImplementedError,
    ArithmeticError,
    ValueError,
    TypeError,
    sympy.PoleError,
    sympy.polys.polyerrors.BasePolynomialError,
    RecursionError,
)


def answers(
    task: Task,
    body: Term,
    x: Symbol,
    ends: tuple[Term, ...],
    traits: Mapping[Term, tuple[str, ...]],
) -> list[Answer]:
    """`traits` lists the parts that SymPy sees as symbols, with its own words for what they are."""
    symbols = {
        part: sympy.Symbol(f"p{at}", real=True, **dict.fromkeys(known, True))
        for at, (part, known) in enumerate(traits.items())
    }
    terms = {symbol: part for part, symbol in symbols.items()}
    try:
        results = _results(task, *(to_sympy(term, symbols) for term in (body, x, *ends)))
    except _GIVING_UP:
        return []
    found = []
    for value, condition in (branch for result in results for branch in _branches(result)):
        with suppress(NoCounterpart):
            found.append((from_sympy(value, terms), condition_from_sympy(condition, terms)))
    return found


def _results(task: Task, body: sympy.Expr, x: sympy.Expr, *ends: sympy.Expr) -> list[sympy.Expr]:
    match task:
        case Task.ROOTS:
            return [root for root in sympy.solve(body, x) if root.is_real is not False]
        case Task.ANTIDERIVATIVE:
            return [sympy.integrate(body, x, conds="none")]
        case Task.INTEGRAL:
            return [sympy.simplify(sympy.integrate(body, (x, *ends)))]
        case Task.SUM:
            return [sympy.simplify(sympy.summation(body, (x, *ends)))]
        case Task.LIMIT:
            at, side = ends
            return [sympy.limit(body, x, at, "+" if side > 0 else "-")]
        case _:
            assert_never(task)


def _branches(result: sympy.Expr) -> Iterator[tuple[sympy.Expr, sympy.Basic]]:
    """Each value of a piecewise result, with the condition under which it is the one taken."""
    folded = sympy.piecewise_fold(result)
    passed = sympy.true
    for value, condition in folded.args if folded.is_Piecewise else [(folded, sympy.true)]:
        yield value, sympy.And(passed, condition)
        passed = sympy.And(passed, sympy.Not(condition))
