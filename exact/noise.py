"""How much regularisation noise calls for: the expected E_out of Legendre ridge, exactly."""

from flint import fmpq, fmpq_mat

from exact import legendre
from exact.functions import RationalFunction
from exact.l2 import NormalEquations
from exact.l2_path import interpolate
from exact.matrices import diagonal, dot, submatrix, trace
from exact.rationals import Number, Vector, column, fractions, matrix, nonnegative, to_flint


def expected_e_out(
    x: Vector,
    degree: int,
    target: Vector,
    noise_variance: Number,
    *,
    penalty: Vector | None = None,
    free_bias: bool = False,
) -> RationalFunction:
    """E[E_out] as a function of λ, for ridge on L_0…L_degree at the fixed inputs `x`.

    The target is f = Σ a_q·L_q with a = `target`, of any order. Labels carry independent noise of
    mean 0 and variance σ², and test inputs are uniform on [−1, 1]. With D = diag 1/(2q + 1), the
    mean squares of the L_q, and M = ZᵀZ + λP, the result is

        (w̄ − a)ᵀD(w̄ − a) + σ²·tr(D·M⁻¹ZᵀZ·M⁻¹) + σ²,        w̄ = M⁻¹Zᵀf(x),

    in which the a_q beyond `degree` count in full: they are the deterministic noise.
    """
    points = fractions(column(x, "x"))
    variance = to_flint(nonnegative(noise_variance, "noise_variance"))
    given = column(target, "target").entries()
    a = fmpq_mat([[entry] for entry in given + [fmpq()] * (degree + 1 - len(given))])
    clean = matrix(legendre.features(points, a.nrows() - 1), "Z") * a
    equations = NormalEquations.of(
        legendre.features(points, degree), clean.entries(), penalty, None, free_bias
    )
    mean_squares = diagonal([fmpq(1, 2 * q + 1) for q in range(a.nrows())])
    embedding = submatrix(diagonal([1] * a.nrows()), range(a.nrows()), range(degree + 1))

    def cleared(lam: fmpq) -> list[fmpq]:
        system = equations.regular(lam)
        inverse = embedding * system.inv()
        bias = inverse * equations.problem.moment - a
        covariance = inverse * equations.problem.gram * inverse.transpose()
        error = dot(bias, mean_squares * bias) + variance * (trace(mean_squares * covariance) + 1)
        denominator = system.det() ** 2
        return [error * denominator, denominator]

    return RationalFunction.of(*interpolate(cleared, 2 * (degree + 1)))
