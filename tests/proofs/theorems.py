"""True claims for the provers, each under the words that its method must begin with."""

from derivations.terms import build
from derivations.terms.nodes import Law
from tests.evidence import blackboard as bb
from tests.evidence.blackboard import (
    D,
    E,
    argmax,
    argmin,
    binom,
    claim,
    cos,
    det,
    exp,
    factorial,
    floor,
    has,
    integral,
    larger,
    least,
    limit,
    ln,
    most,
    norm,
    norm1,
    num,
    oo,
    pi,
    sign,
    sin,
    sqrt,
    total,
    tr,
    var,
)

a, b, c, p, t, x, y, lam, i, j, k, m, N, d, X, Y = bb.symbols(
    r"a b c p t x y \lambda i j k m N d X Y"
)
u, v, w = bb.symbols("u v w", "d")
A, S = bb.symbols("A S", "d", "d")
[Z], [labels] = bb.symbols("Z", "N", "d"), bb.symbols("labels", "N")
I, z, q, r, f = bb.eye("d"), bb.family("z"), bb.family("q"), bb.family("r"), bb.unknown("f")
gamma, digamma, half = bb.function("Gamma"), bb.function("digamma"), num("1/2")
ridge, definite, whole = Z.T * Z + lam * I, has(S, "positive_definite"), has(m, "integer")
normmax = bb.function("normmax")
xs = bb.family("xs", "d")
in_range = (j >= 1, j <= N)


def distribution(family):
    return bb.every(i, 1, N, family(i) > 0), total(i, 1, N, family(i)) == 1


def remainder(dividend, divisor):
    return bb.Written(build.modulo(dividend.term, bb.term(divisor)))


THEOREMS = {
    "sign rules": [
        claim(x**2 + exp(y) > 0),
        claim(1 / (1 + exp(-x)) < 1),
        claim(v.T * S * v >= 0, definite),
        claim(total(i, 1, N, z(i) ** 2) >= 0),
        claim(v[j] + 1 > 0, bb.every(i, 1, d, v[i] >= 0)),
        claim(det(ridge) > 0, lam > 0),
    ],
    "rules of definiteness": [
        claim(has(ridge, "invertible"), lam > 0),
        claim(has(A.T * S * A, "positive_semidefinite"), definite),
        claim(has(S**-1 + u * u.T, "positive_definite"), definite),
    ],
    "algebra": [
        claim(
            binom(m, k) + binom(m, k - 1) == binom(m + 1, k),
            whole,
            has(k, "integer"),
            k >= 1,
            m >= 0,
        ),
        claim(floor(x + m) == floor(x) + m, whole),
        claim(digamma(a + 1) == digamma(a) + 1 / a, a > 0),
    ],
    "matrix algebra": [
        claim(normmax(a * v) == abs(a) * normmax(-v)),
        claim(S**half * S**half == S, definite),
        claim(norm(S**-half * v) ** 2 == v.T * S**-1 * v, definite),
    ],
    "differentiation": [
        claim(
            D(ln(total(k, 1, N, exp(z(k)))), z(j)) == exp(z(j)) / total(k, 1, N, exp(z(k))),
            *in_range,
        ),
        claim(D(ln(gamma(a)), a) == digamma(a), a > 0),
    ],
    "real arithmetic": [
        claim(sqrt(a * b) <= (a + b) / 2, a > 0, b > 0),
        claim(ln(x) <= x - 1, x > 0),
        claim(a * c > b * c, a < b, c < 0),
        claim(bb.either(x == 1, x == -1), x**2 == 1),
        claim(norm(u + v) <= norm(u) + norm(v)),
        claim((u.T * v) ** 2 <= (u.T * S * u) * (v.T * S**-1 * v), definite),
        claim(norm(v) <= norm1(v)),
        claim(bb.cov(X, Y) ** 2 <= var(X) * var(Y), bb.random(X), bb.random(Y)),
    ],
    "convexity": [
        claim(
            argmin(w, total(i, 1, N, q(i) * (w.T * xs(i) - z(i)) ** 2) + w.T * w)
            == (total(i, 1, N, q(i) * xs(i) * xs(i).T) + I) ** -1
            * total(i, 1, N, q(i) * z(i) * xs(i)),
            bb.every(i, 1, N, q(i) > 0),
        ),
        claim(
            argmin(w, total(i, 1, N, (w.T * xs(i) - z(i)) ** 2) + lam * w.T * w)
            == (total(i, 1, N, xs(i) * xs(i).T) + lam * I) ** -1 * total(i, 1, N, z(i) * xs(i)),
            lam > 0,
        ),
        claim(
            argmin(w, norm(Z * w - labels) ** 2 + lam * w.T * w) == ridge**-1 * Z.T * labels,
            lam > 0,
        ),
        claim(
            argmin(w, norm(Z * w - labels) ** 2 + lam * w.T * w) == ridge**-1 * Z.T * labels,
            bb.either(lam > 0, lam == 0),
        ),
        claim(argmin(w, w.T * w, u.T * w == 1) == u / (u.T * u), u != 0),
        claim(argmax(p, a * ln(p) + b * ln(1 - p)) == a / (a + b), a > 0, b > 0),
        claim(least(w, w.T * S * w - 2 * u.T * w) == -u.T * S**-1 * u, definite),
    ],
    "comparison with every other point": [
        claim(
            argmin(t, (t - a) ** 2 / 2 + lam * abs(t)) == sign(a) * larger(abs(a) - lam, 0), lam > 0
        ),
    ],
    "an index at which it is attained": [
        claim(most(i, z(i), i >= 1, i <= N) >= total(k, 1, N, z(k)) / N),
        claim(least(i, v[i]) <= v[1]),
    ],
    "cases on the remainder": [
        claim(floor(m / 2) + floor((m + 1) / 2) == m, whole),
        claim(remainder(m**3 - m, 6) == 0, whole),
    ],
    "term by term": [
        claim(total(i, 1, N, q(i) * ln(q(i) / r(i))) >= 0, *distribution(q), *distribution(r)),
        claim(total(i, 1, N, abs(z(i))) >= total(i, 1, N, z(i))),
    ],
    "the least value of a quadratic": [
        claim(
            norm(Z * w) ** 2 + w.T * S * w - 2 * u.T * w >= -u.T * (Z.T * Z + S) ** -1 * u,
            definite,
            norm(w) <= 1,
        ),
    ],
    "Jensen": [claim(E(exp(X)) >= exp(E(X)), bb.random(X))],
    "induction": [
        claim(total(k, 1, m, k * factorial(k)) == factorial(m + 1) - 1),
        claim(total(k, 1, m, 1 / sqrt(k)) <= 2 * sqrt(m)),
    ],
    "the sign of a derivative": [
        claim(exp(x) >= 1 + x + x**2 / 2, x >= 0),
        claim(sin(x) >= x - x**3 / 6, x >= 0),
    ],
    "rules of limits": [
        claim(limit(m, oo, total(k, 1, m, (k / m) ** 2) / m) == num("1/3")),
        claim(
            limit(m, oo, var(total(k, 1, m, z(k)) / m)) == 0,
            bb.random(z(i), Law.MOMENTS, a, b, iid=True),
        ),
        claim(limit(lam, oo, ridge**-1 * Z.T * labels) == 0),
        claim(limit(lam, oo, tr(lam * ridge**-1)) == d),
        claim(limit(lam, 0, ridge**-1) == (Z.T * Z) ** -1, has(Z.T * Z, "invertible")),
        claim(limit(x, 0, (1 - cos(x)) / x**2) == half),
        claim(limit(m, oo, (1 + x / m) ** m) == exp(x)),
        claim(limit(p, 0, p * ln(p), side=1) == 0),
    ],
    "a Gaussian integral": [
        claim(
            integral(x, -oo, oo, x**2 * exp(-a * (x - b) ** 2))
            == sqrt(pi / a) * (b**2 + 1 / (2 * a)),
            a > 0,
        ),
        claim(integral(x, 0, oo, x * exp(-a * x**2)) == 1 / (2 * a), a > 0),
    ],
    "the gamma integral": [
        claim(integral(x, 0, oo, x ** (a - 1) * exp(-b * x)) == gamma(a) / b**a, a > 0, b > 0),
        claim(
            integral(x, 0, oo, (1 + x) * x**m * exp(-x)) == factorial(m) * (m + 2), whole, m >= 0
        ),
    ],
    "the beta integral": [
        claim(
            integral(x, 0, 1, x**a * (1 - x) ** (b - 1))
            == gamma(a + 1) * gamma(b) / gamma(a + b + 1),
            a > 0,
            b > 0,
        ),
    ],
    "an antiderivative": [
        claim(integral(x, a, b, D(f(x), x)) == f(b) - f(a)),
        claim(integral(x, 0, pi, x * sin(x)) == pi),
    ],
    "integration piece by piece": [claim(integral(x, -a, a, abs(x)) == a**2, a > 0)],
    "the binomial theorem": [
        claim(total(k, 0, m, k * binom(m, k) * p**k * (1 - p) ** (m - k)) == m * p)
    ],
    "SymPy": [claim(total(k, 0, oo, a**k / factorial(k)) == exp(a))],
    "rules of expectation": [
        claim(var(exp(X)) == exp(a) * (exp(a) - 1), bb.random(X, Law.NORMAL, 0, a)),
        claim(var(X) == a / b**2, bb.random(X, Law.GAMMA, a, b), a > 0, b > 0),
        claim(E(X) == a / (a + b), bb.random(X, Law.BETA, a, b), a > 0, b > 0),
    ],
    "the density": [
        claim(E(abs(X)) == sqrt(2 * a / pi), bb.random(X, Law.NORMAL, 0, a), a > 0),
        claim(E(1 / X) == b / a, bb.random(X, Law.GAMMA, a + 1, b), a > 0, b > 0),
        claim(E(abs(X - a)) == b, bb.random(X, Law.LAPLACE, a, b), b > 0),
    ],
    "textbook facts": [
        claim(integral(x, -1, 1, bb.legendre(m, x) ** 2) == 2 / (2 * m + 1), whole, m >= 0)
    ],
}
NEAR_MISSES = {
    "an invertible sum need not be definite": claim(
        norm(Z * v) ** 2 + lam * v.T * v > 0, v != 0, has(ridge, "invertible")
    ),
    "alternatives about different sides": claim(a >= 0, bb.either(a > 0, b == 0)),
    "no ridge": claim(has(ridge, "invertible"), lam >= 0),
    "a lost root": claim(x == 1, x**2 == 1),
    "a cancelled zero": claim(a == b, a * c == b * c),
    "a sign that may flip": claim(a * c < b * c, a < b),
    "not symmetric": claim(has(A * S, "positive_definite"), definite, has(A, "positive_definite")),
    "a saddle": claim(argmin(t, t**3) == 0),
    "two minimisers": claim(argmin(t, (t**2 - 1) ** 2) == 1),
    "no base": claim(2**m >= m**2, whole, m >= 0),
    "across a pole": claim(integral(x, -1, 1, 1 / x**2) == -2),
    "a divergent kernel": claim(integral(x, 0, oo, exp(-b * x)) == 1 / b),
    "a singular kernel": claim(integral(x, 0, oo, x ** (a - 1) * exp(-x)) == gamma(a)),
    "a divergent series": claim(total(k, 0, oo, p**k) == 1 / (1 - p)),
    "a singular limit": claim(limit(lam, 0, lam * ridge**-1) == 0),
    "one side only": claim(limit(x, 0, abs(x) / x) == 1),
    "an index out of range": claim(total(k, 1, N, exp(z(k))) >= exp(z(j))),
    "a real index": claim(floor(x / 2) + floor((x + 1) / 2) == x),
    "roots that do not commute": claim(
        (S + A) ** half == S**half + A**half, definite, has(A, "positive_definite")
    ),
    "dependence": claim(E(X * Y) == E(X) * E(Y), bb.random(X), bb.random(Y)),
    "a trace of a product": claim(tr(A * S) >= 0, definite),
}
