"""`derivations compare`: whether one answer is the key."""

from enum import StrEnum
from typing import TYPE_CHECKING

import click

from derivations.cli.options import Member, option
from derivations.output.printable import printable

if TYPE_CHECKING:
    from derivations.checking.comparison import Comparison

_EXIT_CODES = {"equal": 0, "rounded": 0, "different": 1, "unreadable": 2, "undecided": 2}


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


# An answer may begin with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("key", help="The right answer.")
@click.argument("answer", help="In LaTeX, plain typing, NumPy, MATLAB or Unicode.")
@option(
    "--context", default="", help="The question, in prose with $LaTeX$: it declares the symbols."
)
@option("--format", type=Member(Format), default="text", help="JSON has every field.")
def compare(key: str, answer: str, context: str, format: Format) -> None:
    """Say whether an answer is the key: equal, rounded, different, unreadable or undecided.

    Exit 0: equal or rounded; 1: different; 2: unreadable or undecided.
    """
    from derivations.checking.comparison import Key

    result = Key(key, context).compare(answer)
    print(_as_json(result) if format is Format.JSON else "\n".join(map(printable, _lines(result))))
    raise SystemExit(_EXIT_CODES[result.outcome])


def _lines(result: "Comparison") -> list[str]:
    lines = [f"{result.outcome}: {result.message}"]
    if result.read_as:
        lines.append(f"  read as: {result.read_as}")
    if example := result.counterexample:
        point = ", ".join(f"{name} = {value}" for name, value in example.values)
        sides = example.left and f"the key is {example.left}, the answer {example.right}"
        lines.append("  " + ": ".join(filter(None, (point and f"at {point}", sides))))
    if result.conditions:
        lines.append(f"  where: {', '.join(result.conditions)}")
    return [line for line in lines if line.strip()]


def _as_json(result: "Comparison") -> str:
    import json

    record = {name: value for name, value in vars(result).items() if name != "term"}
    if example := result.counterexample:
        sides = {"key": example.left, "answer": example.right}
        record["counterexample"] = {"values": dict(example.values), **sides}
    return json.dumps(record, ensure_ascii=False, indent=2)
