"""True and false claims of every kind, by topic."""

from derivations.terms.nodes import TRUE, Implies, Independent, Law
from tests.evidence.blackboard import (
    D,
    E,
    about,
    argmax,
    argmin,
    binom,
    cases,
    chebyshev,
    claim,
    column,
    cos,
    cov,
    det,
    either,
    every,
    exp,
    eye,
    factorial,
    family,
    has,
    integral,
    larger,
    least,
    legendre,
    limit,
    ln,
    matrix,
    most,
    norm,
    norm1,
    num,
    ones,
    oo,
    pi,
    random,
    rank,
    sign,
    sin,
    sqrt,
    symbols,
    total,
    tr,
    unknown,
    var,
)

a, b, c, p, s, t, x, y, z, lam, N, d, i, j, k, m = symbols(r"a b c p s t x y z \lambda N d i j k m")
u, v, w = symbols("u v w", "d")
[r] = symbols("r", "N")
A, B, C = symbols("A B C", "d", "d")
Z, U = symbols("Z U", "N", "d")
X, Y = symbols("X Y")
q, h, xs = family("q"), family("h"), family("x", "d")
f, g = unknown("f"), unknown("g")
I, half = eye("d"), num("1/2")
ridge = (Z.T * Z + lam * I) ** -1 * Z.T * r
soft = sign(z) * larger(abs(z) - lam, 0)
apart = Independent(("X", "Y"))
[pair] = symbols("e", 2)
[design] = symbols("Z", "N", 2)


def logistic(x):
    return 1 / (1 + exp(-x))


def bell(x, centre, width):
    return exp(-((x - centre) ** 2) / (2 * width**2)) / (sqrt(2 * pi) * width)


def mean(member):
    return total(i, 1, N, member(i)) / N


TRUE_CLAIMS = {
    "fractions": claim(num("1/6") + num("1/3") == half),
    "odd root": claim(num(-8) ** num("2/3") == 4),
    "irrational identity": claim(sqrt(2) * sqrt(3) == sqrt(6)),
    "rounding": claim(pi == about("3.142")),
    "rounding at a tie": claim(num("1/8") == about("0.12")),
    "rounded vector": claim(column(1, 2) / 3 == column(about("0.33"), about("0.67"))),
    "rounded root": claim(lam == about("1.41"), lam**2 == 2, lam > 0),
    "pinned": claim(a * N == 6, a == 2, N == 3),
    "logarithms": claim(ln(a * b * c) == ln(a) + ln(b) + ln(c)),
    "signs": claim((y - s) ** 2 == (1 - y * s) ** 2, either(y == 1, y == -1)),
    "push-through": claim(ridge == Z.T * (Z * Z.T + lam * eye("N")) ** -1 * r, lam > 0),
    "orthogonal": claim(norm(A * v) == norm(v), has(A, "orthogonal")),
    "orthonormal columns": claim(ridge == Z.T * r / (1 + lam), Z.T * Z == I, lam > 0),
    "scaled Gram": claim(norm(Z * v) ** 2 == N * norm(v) ** 2, Z.T * Z / N == I),
    "centred and orthonormal": claim(
        ones("N").T * Z * v + norm(Z * v) == norm(v), Z.T * Z == I, Z.T * ones("N") == 0
    ),
    "stated Gram": claim(
        (design.T * design + eye(2)) ** -1 * design.T * r == column(num("3/2"), num("1/3")),
        design.T * design == matrix([3, 0], [0, 2]),
        design.T * r == column(6, 1),
    ),
    "projection": claim(A**3 == A, A * A == A),
    "commuting": claim((A + B) ** 2 == A**2 + 2 * A * B + B**2, A * B == B * A),
    "eigenvector": claim(A * A * v == lam**2 * v, A * v == lam * v, v != 0),
    "unit vector": claim((v * v.T) ** 2 == v * v.T, norm(v) == 1),
    "definite": claim(has(Z.T * Z + lam * I, "positive_definite"), lam > 0),
    "ordered matrices": claim(tr(A) >= tr(B), has(A - B, "positive_semidefinite")),
    "gradient": claim(D(w.T * A * w, w) == (A + A.T) * w),
    "log det": claim(D(ln(det(A)), A) == (A**-1).T, det(A) > 0),
    "Hessian": claim(
        D(D(-ln(logistic(w.T * v)), w), w) == logistic(w.T * v) * logistic(-w.T * v) * v * v.T
    ),
    "softmax": claim(
        D(ln(total(k, 1, d, exp(w[k]))), w)[j] == exp(w[j]) / total(k, 1, d, exp(w[k]))
    ),
    "member": claim(D(total(i, 1, N, q(i) ** 2), q(j)) == 2 * q(j)),
    "chain rule": claim(D(f(g(x)), x) == D(f(t), t, g(x)) * D(g(x), x)),
    "stationary": claim(D(f(w), w) == -2 * lam * w, D(f(w) + lam * w.T * w, w) == 0),
    "Legendre norm": claim(integral(x, -1, 1, legendre(k, x) ** 2) == 2 / (2 * k + 1)),
    "Gaussian integral": claim(integral(x, -oo, oo, exp(-a * x**2)) == sqrt(pi / a), a > 0),
    "kinked integral": claim(integral(x, -1, 2, abs(x)) == num("5/2")),
    "singular integrand": claim(integral(x, 0, 1, 1 / sqrt(x)) == 2),
    "double integral": claim(integral(x, 0, 1, integral(y, 0, x, x * y)) == num("1/8")),
    "fundamental theorem": claim(D(integral(t, 0, x, exp(-(t**2))), x) == exp(-(x**2))),
    "limit at zero": claim(limit(p, 0, p * ln(p), 1) == 0),
    "limit at infinity": claim(limit(m, oo, (1 + x / m) ** m) == exp(x)),
    "infinite limit": claim(limit(x, oo, ln(x)) == oo),
    "difference quotient": claim(limit(t, 0, (sin(x + t) - sin(x)) / t) == cos(x)),
    "matrix limit": claim(limit(lam, oo, norm(ridge)) == 0),
    "geometric series": claim(total(k, 0, oo, p**k) == 1 / (1 - p), abs(p) < 1),
    "exponential series": claim(total(k, 0, oo, x**k / factorial(k)) == exp(x)),
    "Basel": claim(total(k, 1, oo, 1 / k**2) == pi**2 / 6),
    "alternating": claim(total(k, 1, oo, (-1) ** (k + 1) / k) == ln(2)),
    "binomial theorem": claim(total(k, 0, m, binom(m, k) * x**k) == (1 + x) ** m),
    "simplex": claim(
        total(i, 1, N, q(i) ** 2) <= 1, every(i, 1, N, q(i) >= 0), total(i, 1, N, q(i)) == 1
    ),
    "margins": claim(
        total(i, 1, N, h(i) * w.T * xs(i)) >= N,
        every(i, 1, N, h(i) * w.T * xs(i) >= 1),
        every(i, 1, N, either(h(i) == 1, h(i) == -1)),
    ),
    "recurrence": claim(q(m) == 2**m * q(0), every(i, 0, oo, q(i + 1) == 2 * q(i)), m >= 0),
    "for every": claim(every(k, 1, oo, 2**k > k)),
    "Cauchy-Schwarz": claim(u.T * v <= norm(u) * norm(v)),
    "tangent": claim(ln(x) <= x - 1, x > 0),
    "never one": claim(logistic(x) < 1),
    "narrow range": claim(c / a**2 < 1, a > 0, c > 0, c < a**2),
    "both roots": claim(Implies(x**2 - x - 6 == 0, either(x == 3, x == -2))),
    "system": claim(a == 2, 2 * a + 3 * b == 7, a - b == 1),
    "nonlinear system": claim(a + b == 7, a * b == 12, a**2 + b**2 == 25, a > 0),
    "tolerance": claim(
        s == sqrt(ln(2 / p) / (2 * N)), p == 2 * exp(-2 * N * s**2), s > 0, N > 0, p > 0, p < 1
    ),
    "normal equations": claim(w == ridge, Z.T * (Z * w - r) + lam * w == 0, lam > 0),
    "branch": claim(x == z + lam, x - z + lam * sign(x) == 0, z < -lam, lam > 0),
    "ridge": claim(argmin(w, norm(Z * w - r) ** 2 + lam * norm(w) ** 2) == ridge, lam > 0),
    "soft threshold": claim(argmin(x, (x - z) ** 2 / 2 + lam * abs(x)) == soft, lam > 0),
    "clipped": claim(argmin(x, (x - 3) ** 2, abs(x) <= 1) == 1),
    "likelihood": claim(argmax(p, a * ln(p) + b * ln(1 - p)) == a / (a + b), a > 0, b > 0),
    "nested minimum": claim(least(a, least(b, (a - 1) ** 2 + (a - b) ** 2 + c)) == c),
    "lasso": claim(
        argmin(w, norm(w - v) ** 2 / 2 + lam * norm1(w))[j]
        == sign(v[j]) * larger(abs(v[j]) - lam, 0),
        lam > 0,
    ),
    "ball": claim(argmin(w, norm(w - v) ** 2, norm(w) ** 2 <= 1) == v / larger(norm(v), 1)),
    "sphere": claim(most(w, v.T * w, w.T * w == 1) == norm(v), v != 0),
    "hyperplane": claim(argmin(w, w.T * w, v.T * w == 1) == v / (v.T * v), v != 0),
    "diamond": claim(
        argmin(pair, norm(pair - column(3, 1)) ** 2, norm1(pair) <= 1) == column(1, 0)
    ),
    "smooth": claim(argmin(w, total(k, 1, d, exp(w[k]) - w[k])) == 0),
    "linearity": claim(E(a * X + Y) == a * E(X) + E(Y), random(X), random(Y)),
    "independence": claim(var(X - Y) == var(X) + var(Y), random(X), random(Y), apart),
    "fourth moment": claim(E(X**4) == 3 * s**4, random(X, Law.NORMAL, 0, s**2)),
    "lognormal": claim(E(exp(X)) == exp(m + s**2 / 2), random(X, Law.NORMAL, m, s**2), s > 0),
    "Poisson": claim(var(X) == lam, random(X, Law.POISSON, lam)),
    "binomial": claim(var(X) == m * p * (1 - p), random(X, Law.BINOMIAL, m, p)),
    "sample mean": claim(var(mean(q)) == s**2 / N, random(q(i), Law.MOMENTS, m, s**2, iid=True)),
    "noise": claim(
        E((Z + U).T * (Z + U)) == Z.T * Z + N * s**2 * I, random(U, Law.MOMENTS, 0, s**2, iid=True)
    ),
    "covariance": claim(E(u * u.T) == C + v * v.T, random(u, Law.NORMAL, v, C)),
    "stated moments": claim(E((X + c) ** 2) == c**2 + s**2, random(X), E(X) == 0, E(X**2) == s**2),
    "standardised": claim(var(2 * X) == 4, random(X), E(X) == 0, E(X**2) == 1),
    "Jensen": claim(E(ln(X)) <= ln(E(X)), random(X), X > 0),
    "pairs": claim(binom(m, 2) >= 0),
    "Pascal": claim(binom(m + 1, k + 1) == binom(m, k) + binom(m, k + 1), k <= m),
    "Chebyshev weight": claim(
        integral(x, -1, 1, chebyshev(k, x) ** 2 / sqrt(1 - x**2)) == pi / 2, k >= 1
    ),
    "half factorial": claim(integral(x, 0, oo, exp(-x) / sqrt(x)) == sqrt(pi)),
    "normal density": claim(integral(x, -oo, oo, bell(x, m, s)) == 1, s > 0),
    "normal mean": claim(integral(x, -oo, oo, x * bell(x, m, s)) == m, s > 0),
    "whole waves": claim(integral(x, 0, 2 * pi, sin(k * x)) == 0, has(k, "integer")),
    "slow limit": claim(limit(x, 0, x**a, 1) == 0, a > 0, declared="a"),
    "slow growth": claim(limit(x, oo, ln(x) / x**a) == 0, a > 0, declared="a"),
    "unstated ratio": claim(total(k, 0, oo, p**k) == 1 / (1 - p)),
    "entropy": claim(
        argmax(w, -total(k, 1, d, w[k] * ln(w[k])), ones("d").T * w == 1) == ones("d") / d
    ),
    "nonnegative part": claim(
        argmin(w, norm(w - v) ** 2, every(k, 1, d, w[k] >= 0)) == larger(v, 0)
    ),
    "Gibbs": claim(
        total(i, 1, N, q(i) * ln(q(i) / h(i))) >= 0,
        *(every(i, 1, N, member(i) > 0) for member in (q, h)),
        *(total(i, 1, N, member(i)) == 1 for member in (q, h)),
    ),
    "Markov": claim(E(cases((1, a <= X), (0, TRUE))) <= E(X) / a, random(X), X >= 0, a > 0),
    "absolute moment": claim(E(abs(X)) == s * sqrt(2 / pi), random(X, Law.NORMAL, 0, s**2), s > 0),
    "dropout": claim(E(X * a / p) == a, random(X, Law.BERNOULLI, p), p > 0),
    "uniform": claim(var(X) == (b - a) ** 2 / 12, random(X, Law.UNIFORM, a, b)),
    "exponential": claim(var(X) == 1 / lam**2, random(X, Law.EXPONENTIAL, lam)),
    "Laplace": claim(E(abs(X - m)) + var(X) == b + 2 * b**2, random(X, Law.LAPLACE, m, b)),
    "generating function": claim(E(2**X) == exp(lam), random(X, Law.POISSON, lam)),
    "singular": claim(rank(A) < d, det(A) == 0),
    "skew": claim(v.T * A * v == 0, A.T == -A),
    "active constraint": claim(lam * c == -w.T * u, u + lam * w == 0, w.T * w == c, lam > 0),
    "large size": claim(tr(I) >= 40, d >= 40),
    "stated covariance": claim(
        var(X + Y) == 7, random(X, Law.MOMENTS, a, 2), random(Y, Law.MOMENTS, b, 3), cov(X, Y) == 1
    ),
    "sample size": claim(m >= 185, 2 * exp(-m / 50) <= num("1/20"), has(m, "integer")),
    "moving mean": claim(D(E(X**2), m) == 2 * m, random(X, Law.NORMAL, m, 1)),
}

FALSE_CLAIMS = {
    "last digit": claim(num(2) ** 400 + 1 == num(2) ** 400),
    "tiny difference": claim(1 + exp(-500) == 1),
    "wrong rounding": claim(pi == about("3.141")),
    "rounded vector": claim(column(1, 2) / 3 == column(about("0.33"), about("0.66"))),
    "rounded root": claim(lam == about("1.41"), lam**2 == 2),
    "no inverse": claim(matrix([1, 2], [2, 4]) ** -1 == matrix([4, -2], [-2, 1])),
    "root of a square": claim(sqrt(x**2) == x),
    "lost domain": claim(ln(x**2) == 2 * ln(x), declared="x"),
    "far domain": claim(ln((x + 500) ** 2) == 2 * ln(x + 500), declared="x"),
    "far threshold": claim(larger(x, 1234) == 1234),
    "one point": claim(cases((1, x == 17), (0, TRUE)) == 0),
    "right at one": claim(
        (Z.T * Z + I) * w == Z.T * r, (Z.T * Z + lam * I) * w == Z.T * r, lam > 0
    ),
    "right when square": claim(det(Z.T * Z + lam * I) == det(Z * Z.T + lam * eye("N")), lam > 0),
    "right when tall": claim(has(Z.T * Z, "invertible")),
    "hat matrix": claim(eye("N") == Z * (Z.T * Z) ** -1 * Z.T, has(Z, "full_column_rank"), d < N),
    "orthonormal rows": claim(eye("N") == Z * Z.T, Z.T * Z == I),
    "reflection": claim(det(A) == 1, has(A, "orthogonal")),
    "symmetric product": claim(has(A * B, "symmetric"), has(A, "symmetric"), has(B, "symmetric")),
    "null vector": claim(v.T * Z.T * Z * v > 0, v != 0, Z != 0),
    "cancelled matrix": claim(u == v, A * u == A * v),
    "concrete eigenvector": claim(pair == 0, matrix([2, 1], [1, 3]) * pair == lam * pair),
    "projection": claim(either(A == 0, A == I), A * A == A),
    "semidefinite": claim(det(A) > 0, has(A, "positive_semidefinite")),
    "gradient": claim(D(w.T * A * w, w) == 2 * A * w),
    "kink": claim(D(abs(x) ** 3, x) == 3 * x**2),
    "product rule": claim(D(f(x) * g(x), x) == D(f(x), x) * D(g(x), x)),
    "Legendre slope": claim(D(legendre(k, x), x, 1) == 2 * k - 1, k >= 1),
    "integral": claim(integral(x, -1, 1, x * exp(x)) == 3 / exp(1)),
    "tail": claim(integral(x, 10, oo, exp(-(x**2))) == 0),
    "limit": claim(limit(m, oo, (1 - 1 / m) ** m) == 1),
    "jump": claim(limit(x, 0, abs(x) / x) == 1),
    "divergent series": claim(total(k, 0, oo, 2**k) == -1),
    "series": claim(total(k, 1, oo, p**k) == 1 / (1 - p), p > 0, p < 1),
    "right up to three": claim(total(k, 0, 3, binom(m, k)) == 2**m, m >= 1),
    "right up to thirty": claim(m**3 + 40 * m**2 < 70 * m**2, has(m, "integer"), m >= 1),
    "ratio of sums": claim(
        total(i, 1, N, q(i) / h(i)) / N == mean(q) / mean(h), every(i, -oo, oo, h(i) > 0)
    ),
    "outside the range": claim(q(0) > 0, every(i, 1, N, q(i) > 0)),
    "equality case": claim(exp(x) > 1 + x),
    "shifted equality case": claim((x - num("17/3")) ** 2 > 0),
    "parallel": claim(u.T * v < norm(u) * norm(v), u != 0, v != 0),
    "below one": claim(x**2 >= x, x > 0),
    "narrow": claim(x * exp(-x / 7) <= num("2.575")),
    "lost root": claim(x == 1, x**2 == x),
    "lost irrational root": claim(x == sqrt(2), x**2 == 2),
    "cancelled zero": claim(a == b, a * c == b * c),
    "branch": claim(x - z + lam == 0, x - z + lam * sign(x) == 0, z < -lam, lam > 0),
    "forgotten root": claim(
        1 + lam == a / c, (1 + lam) ** 2 == a**2 / c, a > 0, c > 0, c < a**2, lam >= 0
    ),
    "ridge": claim(argmin(w, norm(Z * w - r) ** 2 / N + lam * norm(w) ** 2) == ridge, lam > 0),
    "median": claim(argmin(x, abs(1 - x) + abs(2 - x) + abs(9 - x)) == 4),
    "infeasible": claim(argmin(x, (x - 3) ** 2, abs(x) <= 1) == 3),
    "maximum": claim(argmin(x, -(x**2) + 2 * x) == 1),
    "threshold": claim(argmin(x, (x - z) ** 2 + lam * abs(x)) == soft, lam > 0),
    "lasso": claim(argmin(w, norm(w - v) ** 2 / 2 + lam * norm1(w)) == v - lam * sign(v), lam > 0),
    "ball": claim(argmin(w, norm(w - v) ** 2, norm(w) ** 2 <= 1) == v / norm(v), v != 0),
    "sphere": claim(argmin(w, v.T * w, w.T * w == 1) == v / norm(v), v != 0),
    "dependence": claim(E(X * Y) == E(X) * E(Y), random(X), random(Y)),
    "dependent moments": claim(
        var(X + Y) == 2, random(X, Law.MOMENTS, 0, 1), random(Y, Law.MOMENTS, 0, 1)
    ),
    "uncorrelated": claim(E(X**2 * Y) == E(X**2) * E(Y), random(X), random(Y), cov(X, Y) == 0),
    "not normal": claim(E(X**4) == 3, random(X, Law.MOMENTS, 0, 1)),
    "sample size": claim(m >= 186, 2 * exp(-m / 50) <= num("1/20"), has(m, "integer")),
    "any ratio": claim(total(k, 0, oo, p**k) == 1 / (1 - p), declared="p"),
    "Chebyshev weight": claim(integral(x, -1, 1, chebyshev(k, x) ** 2 / sqrt(1 - x**2)) == pi / 2),
    "tall null vector": claim(v.T * Z.T * Z * v > 0, v != 0, Z != 0, d < N),
    "off the axes": claim((x - 2 * y - 17) ** 2 + (y - 23) ** 2 > 0),
    "slack constraint": claim(w.T * w == c, lam * (w.T * w - c) == 0, w.T * w <= c, lam >= 0),
    "inequality times a negative": claim(a * c < b * c, a < b, c != 0),
    "right up to four": claim(norm1(v) <= 2 * norm(v)),
    "lognormal": claim(E(exp(X)) == exp(m), random(X, Law.NORMAL, m, s**2), s > 0),
    "bias": claim(
        E(total(j, 1, N, (q(j) - mean(q)) ** 2) / N) == s**2,
        random(q(i), Law.MOMENTS, m, s**2, iid=True),
    ),
    "noise": claim(E(U.T * U) == d * s**2 * I, random(U, Law.NORMAL, 0, s**2, iid=True)),
}
