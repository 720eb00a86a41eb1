"""The functions that every author takes as known: `\\ln`, `\\operatorname{tr}`, `\\mathbb{E}`…"""

from collections.abc import Callable, Sequence
from functools import partial

from derivations.meaning.definitions import binding_of, is_known
from derivations.meaning.entries import Drawn
from derivations.meaning.names import Name, mentions
from derivations.meaning.opaque import is_no_term
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Face, Kind, Syntax
from derivations.notation.vocabulary import FUNCTIONS
from derivations.terms import build
from derivations.terms.nodes import Expectation, Filled, Function, Negate, Number, Term

_ONE = build.number(1)
_PLAIN: dict[str, Function] = {
    **{str(function): function for function in Function if function.value in FUNCTIONS},
    "log": Function.LOG,
    "lg": Function.LOG,
    "sgn": Function.SIGN,
    "sqrt": Function.SQRT,
    "abs": Function.ABS,
    "trace": Function.TRACE,
}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "coth": "tanh"}
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan"}
_MOMENTS = ("var", "cov", "corr")
_OTHERS = ("max", "min", "relu", "sigmoid", "softmax", "logit", "gcd", "lcm", *_MOMENTS)
_UNREAD = ("pr", "dim", "ker", "deg", "re", "im", "arg", "sup", "inf", "limsup", "liminf")
LINEAR = ("expectation", "re", "im")
"""These have the shape of their argument."""


def known_function(s: Session, head: Syntax, following: Syntax | None) -> str | None:
    """The lower-case name of the function that this factor is, if the author has not taken it."""
    base = head.scripts[0]
    if base.kind is Kind.WORD:
        word = base.text.lower()
        known = word in _PLAIN or word in _RECIPROCALS or word in _OTHERS or word in _UNREAD
        return word if known and not binding_of(s, Name(base.text)) else None
    bracketed = following is not None and following.scripts[0].kind is Kind.FENCE
    if base.kind is Kind.NUMERAL and base.text == "1" and base.face is not Face.PLAIN:
        condition = head.scripts[1] or (following if bracketed else None)
        return "indicator" if condition and _has_relation(condition) else None
    if base.kind is not Kind.LETTER or following is None:
        return None
    if base.text == "I" and bracketed and _has_relation(following):
        return "indicator"
    if is_known(s, Name(base.text)) and base.face is Face.PLAIN:
        return None
    square = bracketed and following.scripts[0].text in ("[]", "‖‖", "||")
    marked = base.face is Face.DOUBLE or (bracketed and base.face is not Face.PLAIN)
    capitals = bracketed and head is base and _looks_random(s, following)
    if base.text == "E" and (marked or square or capitals) and not _labelled(head):
        return "expectation"
    if base.text == "V" and base.face is Face.DOUBLE:
        return "var"
    return (
        "gamma"
        if base.text == r"\Gamma" and head is base and bracketed and not s.survey.has_arrays
        else None
    )


def _looks_random(s: Session, bracket: Syntax) -> bool:
    """`E(X)` and `E(\\hat\\theta - \\theta)` are means, but `E(w)` may be an error."""
    if not bracket.texts.isdisjoint(("X", "Y", "Z", "E")):
        return True
    facts = (fact for name in mentions(bracket) for fact in s.scope.facts(name))
    if any(isinstance(fact.content, Drawn) for fact in facts):
        return True
    return s.scope.usage.averages and not bracket.texts.isdisjoint((r"\hat", r"\epsilon"))


def _labelled(head: Syntax) -> bool:
    below = head.scripts[1]
    return below is not None and below.kind is Kind.WORD


def _has_relation(tree: Syntax) -> bool:
    return any(node.kind is Kind.RELATION for node in tree.walk())


def has_term(
    s: Session, word: str, below: Syntax | None, inverted: bool, arguments: Syntax
) -> bool:
    """Whether terms can say what this is. If not, it can only be carried along."""
    conditional = arguments.kind is Kind.LIST and set(arguments.text) != {","}
    scripted = below is not None and word not in ("log", "ln", "lg", "expectation")
    scripted = scripted or (word == "expectation" and s.survey.has_several_laws)
    unknown = word in _UNREAD or (inverted and word not in _INVERSES)
    return not (conditional or scripted or unknown or is_no_term(arguments))


def inverse_of(word: str) -> str:
    if word not in _INVERSES:
        raise Unsupported(f"the inverse of {word} is not read")
    return _INVERSES[word]


def _call(s: Session, function: Function, *arguments: Term) -> Term:
    if function in (Function.TRACE, Function.DET):
        arguments = (s.square(arguments[0]),)
    elif function in (Function.EXP, Function.LOG, Function.SQRT):
        shape = s.shape(arguments[0])
        if not shape.is_scalar and not shape.is_vector:
            s.doubt(f"{function} of a matrix may not be meant entry by entry")
    return s.make(partial(build.call, function), *arguments)


def _logarithm(s: Session, word: str, argument: Term, base: Syntax | None) -> Term:
    natural = _call(s, Function.LOG, argument)
    if base is not None:
        divisor: Term | None = s.term(base)
    else:
        bases = {"ln": (None,), "log": s.scope.usage.log_bases, "lg": (10, 2)}[word]
        chosen = s.choose(f"base of {word}", *bases)
        divisor = None if chosen is None else build.number(chosen)
    return (
        natural
        if divisor is None
        else s.make(build.divide, natural, _call(s, Function.LOG, divisor))
    )


def _moment(s: Session, word: str, arguments: Sequence[Term]) -> Term:
    covariance: Callable[..., Term] = partial(s.make, build.covariance)
    if word != "corr":
        return covariance(arguments[0], arguments[-1])
    spreads = [_call(s, Function.SQRT, covariance(term, term)) for term in arguments]
    return s.make(build.divide, covariance(*arguments), s.make(build.multiply, *spreads))


def call(s: Session, word: str, arguments: Sequence[Term], below: Syntax | None) -> Term:
    first = arguments[0]
    if word == "expectation" and len(arguments) == 1:
        if below is not None:
            s.doubt("it is not clear over what the expectation is taken")
        return Expectation(first)
    if word in ("log", "ln", "lg") and len(arguments) == 1:
        return _logarithm(s, word, first, below)
    if below is not None or word in _UNREAD:
        raise Unsupported(f"{word} is not read" + " with a subscript" * (below is not None))
    if word in _MOMENTS and len(arguments) <= 2 and (word != "corr" or len(arguments) == 2):
        return _moment(s, word, arguments)
    if word in ("max", "min", "gcd") and len(arguments) > 1:
        return _call(s, Function(word), *arguments)
    if word == "lcm" and len(arguments) == 2:
        product = _call(s, Function.ABS, s.make(build.multiply, *arguments))
        return s.make(build.divide, product, _call(s, Function.GCD, *arguments))
    if word == "diag" and len(arguments) > 1:
        return _call(s, Function.DIAG, s.make(build.column, *arguments))
    if len(arguments) != 1 or word in ("max", "min", "gcd", "lcm", *_MOMENTS):
        raise Unsupported(f"{word} of {len(arguments)} arguments is not read")
    if (
        word in ("sin", "cos", "tan")
        and isinstance(first, Number)
        and first.value % 15 == 0 != first.value
    ):
        s.doubt("the angle may be meant in degrees")
    if word in _RECIPROCALS:
        return s.make(build.divide, _ONE, call(s, _RECIPROCALS[word], arguments, None))
    match word:
        case "gamma":
            return _call(s, Function.GAMMA, first)
        case "relu":
            return _call(s, Function.MAX, first, build.number(0))
        case "sigmoid":
            decay = _call(s, Function.EXP, Negate(first))
            return s.make(build.divide, _ONE, s.make(build.add, _ONE, decay))
        case "logit":
            odds = s.make(build.divide, first, s.make(build.subtract, _ONE, first))
            return _call(s, Function.LOG, odds)
        case "softmax":
            weights = _call(s, Function.EXP, first)
            total = s.make(build.inner, Filled(_ONE, first.shape), weights)
            return s.make(build.divide, weights, total)
    return _call(s, _PLAIN[word], first)
