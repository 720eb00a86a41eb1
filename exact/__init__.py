"""Regularised least squares in exact rationals."""
