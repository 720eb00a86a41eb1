"""Expanding macros, within a budget."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from derivations.documents.cursor import Cursor, Tape
from derivations.documents.definitions import DEFINERS, Form, Macro, read_definition
from derivations.documents.located import cut, join, standing_for
from derivations.documents.model import Located, Note, Span

CALL_BUDGET = 100_000
"""How many characters one call may produce, the calls within it included."""
TEXT_BUDGET = 5_000_000
"""The same for all the calls of a document."""
_CALL_COST = 50  # A call that produces nothing is still work.

_COMMAND = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\ifdefined\s*\\[a-zA-Z]+|\\[a-zA-Z]+|\\.")
_PARAMETER = re.compile("(#[1-9#])")
_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[a-zA-Z]+\Z")
_ARGUMENT_COUNTS = {
    f"\\{name}": count
    for count, names in {
        1: "sqrt hat widehat tilde widetilde bar overline dot vec mathbf boldsymbol bm",
        2: "frac dfrac tfrac binom",
    }.items()
    for name in names.split()
}
_LOOK_BACK = 40

STRUCTURE = frozenset(
    f"\\{name}"
    for name in (
        *("begin", "end", "item", "input", "include", "label", "tag", "ref", "eqref"),
        *("chapter", "section", "subsection", "subsubsection", "paragraph", "frametitle"),
        *("left", "right", "frac", "sqrt", "[", "]", "(", ")", "\\"),
        *("begin{document}", "end{document}", "begin{itemize}", "end{itemize}"),
        *("begin{enumerate}", "end{enumerate}", "begin{equation}", "end{equation}"),
    )
)
"""Authors redefine these to change how they look, never what they mean."""


@dataclass(frozen=True)
class _Call:
    """A macro call in the author's own text, and the output that came before it."""

    name: str
    start: int
    after: Cursor
    written: int
    spent: int


class Expander:
    """The macros defined so far. Text that passes through may define more."""

    def __init__(self, macros: dict[str, Macro], notes: list[Note]) -> None:
        self.macros = macros
        self._notes = notes
        self._spent = 0

    def expand(self, text: Located) -> Located:
        """`text` with its definitions taken out and its calls replaced."""
        names = _COMMAND.findall(text.text)
        if not any(name in self.macros or name in DEFINERS for name in names):
            return text
        return self.expand_until(Cursor(Tape(text)), frozenset())[0]

    def expand_until(self, cursor: Cursor, stops: Container[str]) -> tuple[Located, str, Cursor]:
        """The text up to the first command in `stops`, that command, and the cursor after it.

        At the end of the text the command is empty.
        """
        output: list[Located] = []
        call = None
        bare_arguments: set[tuple[Tape, int]] = set()
        while True:
            tape = cursor.tape
            found = self._next_command(cursor, stops)
            output.append(cut(tape.located, cursor.at, found.start() if found else None))
            if found is None:
                if cursor.then is None:
                    return _glued(tape.located, output), "", cursor.moved(len(tape.text))
                cursor = cursor.then
                continue
            name, written = found[0], cut(tape.located, *found.span())
            cursor = cursor.moved(found.end())
            if name in stops:
                return _glued(written, output), name, cursor
            if name in DEFINERS:
                cursor = self._define(written, cursor, output)
                continue
            if name not in self.macros:
                bare_arguments.update(_argument_ends(cursor, _ARGUMENT_COUNTS[name]))
                output.append(written)
                continue
            if cursor.then is None or call is None:
                call = _Call(name, found.start(), cursor, len(output), self._spent)
            cursor = self._call(written, cursor, output, (tape, cursor.at) in bare_arguments)
            if self._spent - call.spent > CALL_BUDGET or self._spent > TEXT_BUDGET:
                cursor = self._give_up(call, output)

    def _next_command(self, cursor: Cursor, stops: Container[str]) -> re.Match[str] | None:
        for found in _COMMAND.finditer(cursor.tape.text, cursor.at):
            name = found[0]
            if name in stops or name in DEFINERS or name in self.macros or name in _ARGUMENT_COUNTS:
                return found
        return None

    def _define(self, definer: Located, cursor: Cursor, output: list[Located]) -> Cursor:
        definition = read_definition(definer.text, cursor, self.macros)
        if definition is None:
            output.append(definer)
            return cursor
        macros, cursor = definition
        self.macros.update({name: macros[name] for name in macros if name not in STRUCTURE})
        return cursor

    def _call(
        self, name: Located, cursor: Cursor, output: list[Located], is_argument: bool
    ) -> Cursor:
        for form in self.macros[name.text]:
            if fitted := _arguments(form, cursor):
                break
        else:
            output.append(name)
            return cursor
        arguments, after = fitted
        whole = _whole_call(name, after)
        body = form.body
        if is_argument and not form.parameters and not form.final:
            body = f"{{{body}}}"  # TeX takes the unexpanded name as the whole argument.
        parts = _substitute(body, arguments, whole)
        size = sum(len(part.text) for part in parts)
        self._spent += size + _CALL_COST
        if size > CALL_BUDGET:
            return after
        if form.final:
            output += parts
            return after
        return Cursor(Tape(_glued(name, parts)), 0, after)

    def _give_up(self, call: _Call, output: list[Located]) -> Cursor:
        """Leave the call as written, and forget the macro so that it costs nothing again."""
        name = cut(call.after.tape.located, call.start, call.after.at)
        output[call.written :] = [name]
        self.macros.pop(call.name, None)
        message = f"{call.name} is left unexpanded: its expansion is too long or never ends"
        self._notes.append(Note(name.span(), message))
        return call.after


def _argument_ends(cursor: Cursor, count: int) -> Iterator[tuple[Tape, int]]:
    """Where the arguments of a command such as `\\frac` end, before any is expanded."""
    for _ in range(count):
        if read := cursor.argument():
            cursor = read[1]
            yield cursor.tape, cursor.at


def _arguments(form: Form, cursor: Cursor) -> tuple[list[Located], Cursor] | None:
    if form.prefix:
        if not (prefix := cursor.literal(form.prefix)):
            return None
        cursor = prefix[1]
    arguments = []
    for parameter in form.parameters:
        if not (read := parameter(cursor)):
            return None
        argument, cursor = read
        arguments.append(argument)
    return arguments, cursor


def _whole_call(name: Located, after: Cursor) -> Span:
    first = name.span()
    return Span(first.source, first.start, max(first.end, after.tape.located.ends[after.at - 1]))


def _substitute(body: str, arguments: list[Located], call: Span) -> list[Located]:
    by_parameter = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
    return [
        by_parameter.get(part)
        or standing_for("#" if part == "##" else part, call.source, call.start, call.end)
        for part in _PARAMETER.split(body)
    ]


def _glued(origin: Located, parts: list[Located]) -> Located:
    """Join parts, with a space wherever two tokens would otherwise run into one."""
    kept: list[Located] = []
    for part in parts:
        if not part.text:
            continue
        if kept and _run_together(kept[-1].text, part.text[0]):
            kept.append(standing_for(" ", part.source, part.starts[0], part.ends[0]))
        kept.append(part)
    return join(origin.source, kept)


def _run_together(before: str, following: str) -> bool:
    if following.isalpha():
        return _ENDS_IN_COMMAND.search(before[-_LOOK_BACK:]) is not None
    return before[-1] == following == "$"
