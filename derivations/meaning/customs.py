"""Names that authors use without defining them: a mean `\\bar x`, an estimate `\\hat\\beta`."""

import re
from dataclasses import replace

from derivations.meaning.names import Name, syntax_of, with_symbols
from derivations.meaning.session import Session
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Term

_OTHER_MEANS = re.compile(
    "weight|geometric|harmonic|trimmed|moving|running|median|conjugate|加权|几何"
)
"""What else a bar may stand for than the arithmetic mean."""
_MEAN = r"\frac{1}{n} \sum_{i=1}^{n} x"
_LEAST_SQUARES = r"(X^\top X)^{-1} X^\top y"
_ITS_MARKS = ("ols", "ls", "lse")
_WEIGHTS = (r"\beta", r"\theta", "w")


def customary(s: Session, name: Name) -> Term | None:
    return _mean(s, name) or _estimate(s, name)


def _mean(s: Session, name: Name) -> Term | None:
    """Beside a sum of the `x_i`."""
    if name.accents != (r"\bar",) or s.survey.count is None or s.scope.declaration(name):
        return None
    if (caveat := s.scope.caveat(name)) and _OTHER_MEANS.search(caveat.words):
        return None
    plain = replace(name, accents=())
    if not any(len(other.indices) == 1 for other in s.survey.names if other.whole == plain):
        return None
    if not s.choose(f"{name.stem} as a mean", True, False):
        return None
    s.doubt(f"it is not said by a formula that {name.stem} is the mean")
    member = syntax_of(replace(plain, indices=(Syntax(Kind.LETTER, "i"),)))
    return s.term(with_symbols(parse(_MEAN), {"x": member, "n": s.survey.count}))


def _estimate(s: Session, name: Name) -> Term | None:
    """That of least squares, beside X and y: marked so, or if no other method was named."""
    if name.letter not in _WEIGHTS or name.accents != (r"\hat",) or s.scope.binding(name):
        return None
    if (declaration := s.scope.declaration(name)) and declaration.free:
        return None
    method = re.sub(r"\\mathrm|[^A-Za-z]", "", name.label + name.mark).lower()
    is_bare = not (name.label or name.mark) and s.scope.usage.methods == {"least squares"}
    data = {x.letter.replace("Y", "y"): x for x in s.survey.names if x.is_simple and not x.indices}
    if (
        not (is_bare or method in _ITS_MARKS)
        or not {"X", "y"} <= data.keys()
        or not s.setting.definitions
    ):
        return None
    if not s.choose(f"{name.stem} as the usual estimate", False, True):
        return None
    s.doubt(f"it is not said by a formula what {name.stem} is")
    return s.term(with_symbols(parse(_LEAST_SQUARES), {key: syntax_of(data[key]) for key in "Xy"}))
