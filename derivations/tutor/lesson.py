"""A lesson: symbols, definitions and givens, and one route from them to a goal.

Lines are kept as written, with defined names in them. `Lesson.claim` is what the engine sees.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

from derivations.lecture import Derivation, Step
from derivations.lecture.conversion import READ, Reader, declared_facts
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Statement, Term
from derivations.terms.walk import T, Tree, free_names, rebuild, substitute, subtrees

NABLA = r"\nabla "
"""Before the name of a function, it names that function's gradient."""

Link = Relation | n.Has
Line = tuple[Link, ...]
"""The links of one chain, of which a = b ≤ c has two; or one remark such as "A is invertible"."""


def relations(links: Iterable[Link]) -> list[Relation]:
    return [link for link in links if isinstance(link, Relation)]


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[n.Symbol, ...]
    written: Term
    body: Term
    """With every defined name in it replaced."""

    @property
    def head(self) -> Term:
        if self.parameters:
            return n.Apply(self.name, self.parameters, self.body.shape)
        return n.Symbol(self.name, self.body.shape)

    @property
    def equation(self) -> Relation:
        return Relation(n.Sign.EQUAL, self.head, self.written)


@dataclass(frozen=True)
class RouteStep:
    statement: Relation
    reason: str
    hint: str
    sources: tuple[int, ...] = ()
    """The places in the route of the steps that it rests on."""

    @property
    def rule(self) -> str:
        return f"{self.reason.removeprefix('so ')}. {self.hint}"


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    task: str
    """What to do, in words, with LaTeX between dollar signs."""
    symbols: tuple[n.Symbol, ...]
    declared: tuple[Statement, ...]
    """What the symbols are by nature, such as a size being a positive integer."""
    definitions: Mapping[str, Definition]
    givens: tuple[Statement, ...]
    route: tuple[RouteStep, ...]
    lemmas: tuple[RouteStep, ...] = ()
    """Shown as known. The engine does not take them on trust."""
    collects: str | None = None
    """A symbol that a finished line may hold no more often than the goal does."""
    values: Mapping[str, Term] = field(default_factory=dict)
    """Numbers for the symbols. With them the lesson is an exercise, whose answer is not shown."""

    @property
    def goal(self) -> Relation:
        return self.route[-1].statement

    @cached_property
    def _everything(self) -> Statement:
        return self.unfolded(n.And((*self.givens, *(step.statement for step in self.route))))

    @property
    def in_use(self) -> list[n.Symbol]:
        """The symbols that are more than an index or a parameter."""
        names = free_names(self._everything)
        return [symbol for symbol in self.symbols if symbol.name in names]

    @property
    def numbers(self) -> list[Relation]:
        """The `values`, as equations."""
        known = (symbol for symbol in self.in_use if symbol.name in self.values)
        return [Relation(n.Sign.EQUAL, symbol, self.values[symbol.name]) for symbol in known]

    @cached_property
    def functions(self) -> frozenset[str]:
        """The functions of which nothing is known."""
        return frozenset(p.name for p in subtrees(self._everything) if isinstance(p, n.Apply))

    @property
    def has_legendre(self) -> bool:
        calls = (part for part in subtrees(self._everything) if isinstance(part, n.Call))
        return any(call.function is n.Function.LEGENDRE for call in calls)

    def unfolded(self, tree: T) -> T:
        """With each defined name replaced by its formula."""
        inside = cast(Tree, rebuild(tree, self.unfolded))
        match inside:
            case n.Apply(name, (at,)) if name.startswith(NABLA):
                inside = self._gradient(name.removeprefix(NABLA), at)
            case n.Symbol(name) if name in self.definitions:
                inside = self.definitions[name].body
            case n.Apply(name, arguments) if name in self.definitions:
                definition = self.definitions[name]
                names = (parameter.name for parameter in definition.parameters)
                inside = substitute(definition.body, dict(zip(names, arguments, strict=False)))
        return cast(T, inside)

    def claim(self, line: Statement, givens: tuple[Statement, ...] | None = None) -> Claim:
        """That the line holds under these givens; by default, under all of the lesson's."""
        statement, *context = (
            substitute(self.unfolded(part), self.values)
            for part in (line, *(self.givens if givens is None else givens))
        )
        names = free_names(n.And((statement, *context)))
        declared = (fact for fact in self.declared if free_names(fact) <= names)
        return Claim(statement, (*declared, *context))

    def _gradient(self, function: str, at: Term) -> Term:
        if definition := self.definitions.get(function):
            return n.Derivative(definition.body, definition.parameters[0], at)
        variable = at if isinstance(at, n.Symbol) else n.Symbol(r"\chi", at.shape)
        return n.Derivative(n.Apply(function, (variable,)), variable, at)


def tidied(tree: T) -> T:
    """With the gradient of a named function written ∇f(u), and no needless dummy variable."""
    inside = cast(Tree, rebuild(tree, tidied))
    match inside:
        case n.Derivative(body, dummy, n.Symbol() as at) if at.name not in free_names(body):
            inside = n.Derivative(tidied(substitute(body, {dummy.name: at})), at, at)
    match inside:
        case n.Derivative(n.Apply(name, (argument,), shape), variable, point) if (
            argument == variable and shape.is_scalar and variable.shape.is_vector
        ):
            inside = n.Apply(NABLA + name, (point,), variable.shape)
    return cast(T, inside)


def as_written(value: object) -> Tree:
    return tidied(Reader(as_written=True).tree(value))


def lesson_of(
    derivation: Derivation, task: str, *, lemmas: tuple[Step, ...] = (), collects: str | None = None
) -> Lesson:
    """The lesson whose goal is the last step. What any step assumes is given from the start."""
    steps = derivation.claims
    assumed = (*derivation.hypotheses, *(line for step in steps for line in step.assuming))
    givens = tuple(dict.fromkeys(cast(Statement, as_written(line)) for line in assumed))
    labels = [step.label for step in steps]
    route = tuple(
        replace(_route_step(step), sources=tuple(map(labels.index, step.sources))) for step in steps
    )
    return Lesson(
        derivation.title,
        task,
        symbols=tuple(map(READ.variable, derivation.declarations)),
        declared=tuple(fact for s in derivation.declarations for fact in declared_facts(s)),
        definitions=_definitions(derivation, n.And((*givens, *(s.statement for s in route)))),
        givens=givens,
        route=route,
        lemmas=tuple(map(_route_step, lemmas)),
        collects=collects,
    )


def _route_step(step: Step) -> RouteStep:
    statement = as_written(step.statement)
    if not isinstance(statement, Relation):
        raise ValueError(f"{step.reason}: each step of a lesson is one equation or inequality")
    return RouteStep(statement, step.reason, step.hint)


def _definitions(derivation: Derivation, lines: Statement) -> dict[str, Definition]:
    """A name keeps only the parameters that the lesson ever gives it: E_aug(w), and plain w_REG."""
    sides = [equation.args for equation in derivation.definitions]
    texts = (lines, *(as_written(body) for _, body in sides))
    calls = [part for text in texts for part in subtrees(text) if isinstance(part, n.Apply)]
    definitions = {}
    for head, body in sides:
        own = (len(call.arguments) for call in calls if call.name.removeprefix(NABLA) == head.name)
        parameters = tuple(map(READ.variable, head.args[2][: max(own, default=0)]))
        if not head.name.startswith(NABLA):
            written = cast(Term, as_written(body))
            definitions[head.name] = Definition(head.name, parameters, written, READ.term(body))
    return definitions
