"""The question's prose, read once. This is the only file here that speaks to `meaning`."""

from dataclasses import dataclass

from derivations.documents import read_text
from derivations.meaning.interpret import Fault, Goal, Reading, readings
from derivations.meaning.reader import read
from derivations.meaning.roles import Answer, Question
from derivations.meaning.session import Setting
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Unreadable
from derivations.terms.latex import latex
from derivations.terms.nodes import Relation, Statement, Term


@dataclass(frozen=True)
class Line:
    tree: Term | Statement
    latex: str
    hypotheses: tuple[Statement, ...]
    declared: frozenset[str]


class Context:
    def __init__(self, prose: str = "") -> None:
        def note(question: Question) -> Answer:
            self.scope = question.scope
            return Answer()

        read(read_text("$0 = 0$", prose, "markdown"), note)

    def latex(self, text: str) -> str:
        return text

    def reading(self, text: str) -> Reading:
        found = next(readings(self.scope, Setting(), Goal(parse(text))))
        if isinstance(found, Fault):
            raise Unreadable(found.message, 0)
        return found

    def read(self, text: str) -> Line:
        is_term = parse(text).kind is not Kind.RELATION
        claim = self.reading(f"{text} = 0" if is_term else text).claim
        stated = claim.statement
        tree = stated.left if is_term and isinstance(stated, Relation) else stated
        return Line(tree, latex(tree), claim.context, claim.declared)
