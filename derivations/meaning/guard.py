"""A solution may name things of its own, but may not assume anything of the question's symbols."""

from dataclasses import replace

from derivations.documents.model import Block, Table
from derivations.meaning.clauses import Mood, stream_of
from derivations.meaning.descriptions import Description
from derivations.meaning.names import mentions
from derivations.meaning.roles import Question, Role, defined_name
from derivations.meaning.scope import Scope
from derivations.notation.syntax import Syntax


class Guard:
    def __init__(self, scope: Scope, question: tuple[Block, ...]) -> None:
        self.scope = scope
        self.stems = {
            name.stem
            for block in question
            if not isinstance(block, Table)
            for phrase in stream_of(block.pieces).phrases
            for side in phrase.chain.sides
            if isinstance(side.tree, Syntax)
            for name in mentions(side.tree)
        }

    def forbids_words(self, told: Description) -> bool:
        return not told.subjects or any(name.stem in self.stems for name in told.subjects)

    def asked(self, asked: Question) -> Question:
        link = asked.link
        if asked.role not in (Role.GIVEN, Role.MENTION) or link.mood is Mood.WITHHELD:
            return asked
        head = defined_name(link)
        names = [head[0]] if head else [name for side in link.sides for name in mentions(side)]
        theirs = [name for name in names if name.stem in self.stems or self.scope.binding(name)]
        # Setting up an equation in the unknown is what the question asks for.
        if not theirs or (head and head[0].stem not in self.stems):
            return asked
        if any(map(self.scope.sought, names)) or link.mood is Mood.POSED:
            return asked
        checkable = link.sign not in (r"\in", r"\sim", r"\iid")
        return replace(asked, role=Role.MENTION if checkable else Role.GIVEN, unassumed=True)
