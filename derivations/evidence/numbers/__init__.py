"""Number systems: exact rationals and balls, and what is built over them.

Dual numbers differentiate, polynomials integrate, germs find every threshold along a line, and
mpmath floats replay a counterexample. A matrix may hold any of them.
"""
