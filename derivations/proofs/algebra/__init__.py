"""Proofs of equalities by normal forms, for all sizes, with no computer algebra system.

A scalar is a rational function of atoms (`ratios`), and a matrix a sum of words in letters
(`words`). `normal_form` takes each kind of term there, within a `scope` of hypotheses, and
`equality` decides whether a difference is zero.
"""

from derivations.proofs.algebra.equality import (
    canonical,
    differentiate,
    possible_zeros,
    prove_equality,
)

__all__ = ["canonical", "differentiate", "possible_zeros", "prove_equality"]
