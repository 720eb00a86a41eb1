"""Certify a minimiser of wᵀGw − 2bᵀw + λ·Σ pⱼ|wⱼ|, however it was found."""

from collections.abc import Mapping, Sequence

from flint import fmpq, fmpq_mat

from exact.matrices import dot, rank, scatter, submatrix


def tight_variables(
    gram: fmpq_mat, moment: fmpq_mat, factors: Sequence[fmpq], lam: fmpq, w: fmpq_mat
) -> dict[int, int]:
    """The variables whose correlation is at its bound, each with the sign of that correlation.

    Raises `ArithmeticError` unless w meets the KKT conditions.
    """
    integers, scale = w.numer_denom()
    correlations = moment * scale - gram * fmpq_mat(integers)
    unit = lam * scale / 2
    tight = {}
    for j, (c, weight) in enumerate(zip(correlations.entries(), integers.entries(), strict=True)):
        size, bound = abs(c) * unit.q, factors[j] * unit.p
        if size > bound or (weight and c * unit.q != (bound if weight > 0 else -bound)):
            raise ArithmeticError(f"weight {j} fails its KKT condition")
        if size == bound:
            tight[j] = (c > 0) - (c < 0)
    return tight


def is_unique(gram: fmpq_mat, w: fmpq_mat, tight: Mapping[int, int]) -> bool:
    """Whether the minimiser w is the only one.

    All minimisers have the same correlations. So any other is w + h, where Gh = 0, h lies on the
    tight variables, and a weight that is zero moves only towards the sign of its correlation.
    """
    one_way = {j: sign for j, sign in tight.items() if sign and not w[j, 0]}
    two_way = [j for j in tight if j not in one_way]
    if rank(submatrix(gram, two_way, two_way)) < len(two_way):
        return False
    # Such an h can be scaled to Σ signⱼhⱼ = 1, and then hᵀGh + (Σ signⱼhⱼ − 1)² is zero.
    signs = fmpq_mat([[one_way.get(j, 0)] for j in range(gram.nrows())])
    h = _minimise_in_cone(gram + signs * signs.transpose(), signs, two_way, one_way)
    return dot(signs, h) != 1


def _minimise_in_cone(
    gram: fmpq_mat, moment: fmpq_mat, two_way: Sequence[int], one_way: Mapping[int, int]
) -> fmpq_mat:
    """Minimise hᵀGh − 2bᵀh subject to signⱼhⱼ ≥ 0, by Murty's least-index pivoting."""
    active = set(two_way)
    while True:
        basis = sorted(active)
        solution = submatrix(gram, basis, basis).solve(submatrix(moment, basis, [0]))
        h = scatter(solution, basis, gram.nrows())
        gradient = gram * h - moment
        wrong = [j for j, sign in one_way.items() if sign * (h[j, 0] + gradient[j, 0]) < 0]
        if not wrong:
            return h
        active ^= {min(wrong)}
