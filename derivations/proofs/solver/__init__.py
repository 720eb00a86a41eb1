"""Scalar statements decided by z3 over the reals, with every other part as a bounded unknown."""
