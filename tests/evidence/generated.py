"""Random true claims, by rewriting with sound rules, and false ones, by one mutation of those."""

from inspect import signature
from random import Random
from typing import NamedTuple

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.walk import rebuild, subtrees
from tests.evidence import blackboard as bb
from tests.evidence.blackboard import D, E, cos, det, exp, integral, ln, norm, sin, total, tr, var
from tests.evidence.oracle import NoAnswer, Oracle

lam, N, d, i, j, t, X, Y = bb.symbols(r"\lambda N d i j t X Y")
[w, target] = bb.symbols("w target", "d")
[W, S] = bb.symbols("W S", "d", "d")
[Z], [y] = bb.symbols("Z", "N", "d"), bb.symbols("y", "N")
q, xs, I, I_N = bb.family("q"), bb.family("x", "d"), bb.eye("d"), bb.eye("N")
[Q, P], [G, p] = bb.symbols("Q P", "d", "d"), bb.symbols("G p")
hadamard, diag, oo = bb.function("hadamard"), bb.diag, bb.oo
CONTEXT = (
    *(lam > 0, bb.has(S, "symmetric"), bb.has(Q, "orthogonal"), bb.has(P, "positive_definite")),
    *(bb.random(X), bb.random(Y), bb.random(G, n.Law.NORMAL, p, lam)),
)


def ridge(M):
    return M.T * M + lam * I


def soft(s):
    return bb.sign(s) * bb.larger(abs(s) - lam, 0)


def woodbury(M):
    return P**-1 - P**-1 * M * (I + M.T * P**-1 * M) ** -1 * M.T * P**-1


def softmax(v, M):
    return M * exp(v) / total(j, 1, d, exp(v[j]))


# A rule gives two equal terms. Its parameters are holes, whose first letter tells their shape.
LEAVES = {
    "s": [*bb.symbols("a b c"), lam, bb.num(2), bb.num("1/3")],
    "v": [*bb.symbols("u v", "d"), Z.T * y],
    "M": [*bb.symbols("A B", "d", "d"), S, Z.T * Z],
}
RULES = {
    "algebra": [
        ("s", lambda s, s2: (s + s2, s2 + s)),
        ("s", lambda s, s2, s3: (s * (s2 - s3), s * s2 - s3 * s)),
        ("s", lambda s, s2: ((s + s2) ** 2, s**2 + 2 * s * s2 + s2**2)),
        ("s", lambda s, s2: (s / lam + s2, (s + lam * s2) / lam)),
        ("s", lambda s: (1 - 1 / (1 + s**2), s**2 / (s**2 + 1))),
        ("s", lambda s, s2: (2 * bb.larger(s, s2), s + s2 + abs(s - s2))),
        ("s", lambda s, s2: (abs(s * s2), abs(s) * abs(s2))),
        ("s", lambda s: (ln(lam * (1 + s**2)), ln(lam) + ln(s**2 + 1))),
        ("s", lambda s: (exp(sin(s) + lam), exp(lam) * exp(sin(s)))),
        ("s", lambda s: (sin(2 * s), 2 * sin(s) * cos(s))),
        ("s", lambda s: (bb.sqrt(lam * s**2), bb.sqrt(lam) * abs(s))),
        ("s", lambda s: (soft(s), bb.cases((s - lam, s > lam), (s + lam, s < -lam), (0, n.TRUE)))),
    ],
    "matrix": [
        ("M", lambda M, M2: ((M * M2).T, M2.T * M.T)),
        ("M", lambda M, M2: ((M + M2) ** 2, M**2 + M * M2 + M2 * M + M2**2)),
        ("M", lambda M: ((M * S).T, S * M.T)),
        ("M", lambda M: (lam * (M.T * M + lam * I) ** -1, I - M.T * M * (M.T * M + lam * I) ** -1)),
        ("M", lambda v, v2: ((v * v2.T) ** 2, (v2.T * v) * v * v2.T)),
        ("v", lambda M, v, v2: (M * (v - v2), M * v - M * v2)),
        ("v", lambda s, M, v: ((M + s * I) * v, M * v + s * v)),
        ("v", lambda: ((Z.T * Z + lam * I) ** -1 * Z.T * y, Z.T * (Z * Z.T + lam * I_N) ** -1 * y)),
        ("s", lambda M, v, v2: (v.T * M * v2, v2.T * M.T * v)),
        ("s", lambda M, M2: (tr(M * M2), tr(M2 * M))),
        ("s", lambda M, M2: (det(M * M2), det(M2.T) * det(M))),
        ("s", lambda v, v2: (det(I + v * v2.T), 1 + v2.T * v)),
        ("s", lambda v, v2: (norm(v - v2) ** 2, v.T * v - 2 * v.T * v2 + norm(v2) ** 2)),
        ("s", lambda v: (norm(Q * v) ** 2, v.T * v)),
        ("s", lambda M: (tr(Q.T * M * Q), tr(M))),
        ("v", lambda v, v2: (diag(v) * v2, hadamard(v2, v))),
        ("M", lambda M: ((P + M * M.T) ** -1, woodbury(M))),
        ("v", lambda v: ((P + v * v.T) ** -1 * v, P**-1 * v / (1 + v.T * P**-1 * v))),
    ],
    "gradient": [
        ("M", lambda M: (D(ln(det(W)), W, ridge(M)), ridge(M) ** -1)),
        ("M", lambda M, v: (D(M * w + v, w, v), M)),
        ("M", lambda M, v: (D(D(w.T * M * w, w), w, v), M + M.T)),
        ("v", lambda v, v2: (D(ln(1 + exp(-v.T * w)), w, v2), -v / (1 + exp(v.T * v2)))),
        ("v", lambda v: (D(ln(total(i, 1, d, exp(w[i]))), w, v), softmax(v, I))),
        ("v", lambda M, v: (D(w.T * M * w, w, v), (M + M.T) * v)),
        ("v", lambda v: (D(norm(Z * w - y) ** 2, w, v), 2 * Z.T * (Z * v - y))),
        ("v", lambda v, v2: (D(sin(v.T * w), w, v2), cos(v.T * v2) * v)),
        ("v", lambda v: (D(ln(1 + w.T * w), w, v), 2 * v / (1 + norm(v) ** 2))),
        ("M", lambda M, M2: (D(tr(M * W), W, M2), M.T)),
        ("M", lambda v, M: (D(norm(W * v) ** 2, W, M), 2 * M * v * v.T)),
    ],
    "sum": [
        ("s", lambda s: (bb.product(i, 1, N, s * q(i)), s**N * bb.product(j, 1, N, q(j)))),
        ("s", lambda s: (total(i, 1, N, bb.cases((s * q(i), i == N), (0, n.TRUE))), q(N) * s)),
        ("s", lambda s: (total(i, 1, N, total(j, 1, i, s)), s * N * (N + 1) / 2)),
        ("s", lambda s, s2: (total(i, 1, N, s * q(i) + s2), s * total(j, 1, N, q(j)) + N * s2)),
        ("s", lambda s: (total(i, 1, N, s * (q(i) - q(i - 1))), s * (q(N) - q(0)))),
        ("s", lambda s: (total(i, 1, N, q(i) * s), total(j, 0, N - 1, s * q(j + 1)))),
        ("s", lambda v, v2: (total(i, 1, d, v[i] * v2[i]), v.T * v2)),
        ("s", lambda M, M2: (total(i, 1, d, total(j, 1, d, M[i, j] * M2[i, j])), tr(M.T * M2))),
        ("s", lambda s: (total(i, 1, N, i * s), s * N * (N + 1) / 2)),
        (
            "v",
            lambda v: (total(i, 1, N, (v.T * xs(i)) * xs(i)), total(j, 1, N, xs(j) * xs(j).T) * v),
        ),
    ],
    "calculus": [
        ("s", lambda s: (bb.limit(t, 0, ((s + t) ** 2 - s**2) / t), 2 * s)),
        ("s", lambda s: (bb.limit(t, oo, (s * t + 1) / (lam * t + 2)), s / lam)),
        ("s", lambda s: (total(i, 0, oo, s / 3**i), 3 * s / 2)),
        ("s", lambda s, s2: (integral(t, 0, s, 3 * t**2 + s2), s**3 + s * s2)),
        ("s", lambda s: (integral(t, -1, 1, (t + s) ** 2), 2 * s**2 + bb.num("2/3"))),
        ("s", lambda s, s2: (D((s * t + 1) ** 3, t, s2), 3 * s * (s * s2 + 1) ** 2)),
        ("s", lambda s: (D(t / (lam + t**2), t, s), (lam - s**2) / (lam + s**2) ** 2)),
        ("s", lambda s: (D(t * sin(t), t, s), sin(s) + s * cos(s))),
    ],
    "expectation": [
        ("s", lambda s: (E((G - s) ** 2), lam + (p - s) ** 2)),
        ("s", lambda s: (E(s * G**3), s * p * (p**2 + 3 * lam))),
        ("s", lambda s, s2: (E(s * X + s2 * Y), s * E(X) + s2 * E(Y))),
        ("s", lambda s, s2: (var(s * X + s2), s**2 * var(X))),
        ("s", lambda s: (E((X - s) ** 2), var(X) + (E(X) - s) ** 2)),
        ("s", lambda s: (var(X + s * Y), var(X) + 2 * s * bb.cov(X, Y) + s**2 * var(Y))),
    ],
    "optimum": [
        ("s", lambda s: (bb.argmin(t, (t - s) ** 2 / 2 + lam * abs(t)), soft(s))),
        ("s", lambda s: (bb.argmin(t, (t - s) ** 2 + lam * t**2), s / (1 + lam))),
        ("v", lambda v: (bb.argmin(w, lam * w.T * w / 2 - v.T * w), v / lam)),
        (
            "v",
            lambda: (
                bb.argmin(w, norm(Z * w - y) ** 2 + lam * w.T * w),
                (Z.T * Z + lam * I) ** -1 * Z.T * y,
            ),
        ),
    ],
}
INEQUALITIES = [
    lambda s, s2: (2 * s * s2, s**2 + s2**2),
    lambda s, v: (s, s + lam * norm(v) ** 2),
    lambda s, s2: (abs(s + s2), abs(s) + abs(s2)),
    lambda v, v2: ((v.T * v2) ** 2, norm(v) ** 2 * norm(v2) ** 2),
    lambda M, v: (v.T * v * lam, v.T * (M.T * M + lam * I) * v),
    lambda s: (1 + s, exp(s)),
    lambda v: (bb.num(0), v.T * P**-1 * v),
    lambda s: (s**2 / (lam + s**2), bb.num(1)),
]
STEPS = [
    lambda v, v2: (v + v2, target + v2),
    lambda v, M: (M * v, M * target),
    lambda v, s: ((s * v) / lam, s * target / lam),
    lambda v: (norm(v) ** 2, target.T * v),
]
KINDS = (*RULES, "inequality", "step")


class Case(NamedTuple):
    claim: Claim
    is_true: bool


def _filled(rule, seeded, depth, given=None):
    """The two sides of the rule, with an equal pair of terms in each hole."""
    holes = {name: _pair(name[0], seeded, depth) for name in signature(rule).parameters} | (
        given or {}
    )
    return tuple(rule(*(pair[side] for pair in holes.values()))[side] for side in (0, 1))


def _pair(shape, seeded, depth):
    if depth == 0 or seeded.random() < 0.6:
        return (seeded.choice(LEAVES[shape]),) * 2
    rules = [rule for gives, rule in RULES["algebra"] + RULES["matrix"] if gives == shape]
    return _filled(seeded.choice(rules), seeded, depth - 1)[:: seeded.choice((1, -1))]


def true_claim(seeded, kind):
    depth = seeded.choice((0, 1, 1, 2))
    if kind == "inequality":
        left, right = _filled(seeded.choice(INEQUALITIES), seeded, depth)
        return Claim(left <= right, CONTEXT)
    if kind == "step":
        before, after = _pair("v", seeded, depth)
        left, right = _filled(seeded.choice(STEPS), seeded, depth // 2, {"v": (after, before)})
        return Claim(left == right, (*CONTEXT, before == target))
    left, right = _filled(seeded.choice(RULES[kind])[1], seeded, depth)
    return Claim(left == right, CONTEXT)


def _mutations(part):
    yield n.Negate(part)
    yield build.multiply(build.number(2), part)
    if part.shape.is_square and not part.shape.is_scalar:
        yield n.Transpose(part)
    match part:
        case n.Number(value):
            yield build.number(value + 1)
        case n.Add(terms):
            yield from terms
        case n.Multiply(factors):
            yield from factors
            if all(factor.shape.is_square for factor in factors):
                yield n.Multiply(factors[::-1])
        case n.Transpose(inside) | n.Negate(inside) | n.Power(inside) | n.Call(_, (inside,)):
            yield inside
        case n.Expectation(n.Multiply((first, second))):
            yield n.Multiply((n.Expectation(first), n.Expectation(second)))
        case n.Symbol():
            yield from (leaf.term for leaves in LEAVES.values() for leaf in leaves)


def _mutated(relation, seeded):
    """One occurrence of one part is changed, but never the variable of a binder or an index."""

    def walk(node):
        is_bound = isinstance(node, n.Symbol) and node.name in "tijwW"
        if node is old and not is_bound and not changed and seeded.random() < 0.6:
            changed.append(node)
            return new
        return rebuild(node, walk)

    old = seeded.choice([part for part in subtrees(relation) if isinstance(part, n.Term)])
    new = seeded.choice([other for other in _mutations(old) if other.shape == old.shape])
    changed = []
    is_count = old in (N.term, d.term)
    return relation if is_count and new != n.Multiply((build.number(2), old)) else walk(relation)


def oracle_for(claim, seeded):
    oracle = Oracle(seeded)
    for premise in claim.context[len(CONTEXT) :]:
        oracle.values["target", ()] = oracle.value(premise.left, {})
    return oracle


def _is_confirmed_false(claim, seeded):
    for _ in range(2):
        try:
            if oracle_for(claim, seeded).fails(claim.statement):
                return True
        except NoAnswer:
            continue
    return False


def case(number):
    """Even numbers give true claims, and odd ones false claims that the oracle has confirmed."""
    seeded = Random(number)
    kind = KINDS[number // 2 % len(KINDS)]
    while True:
        claim = true_claim(seeded, kind)
        if number % 2 == 0:
            return Case(claim, True)
        mutant = Claim(_mutated(claim.statement, seeded), claim.context)
        if mutant != claim and _is_confirmed_false(mutant, seeded):
            return Case(mutant, False)
