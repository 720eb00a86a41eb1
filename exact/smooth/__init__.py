"""Fits that need exp or a fractional power, to a proved number of digits. Loads mpmath.

Newton's method finds the weights, with exact linear algebra and mpmath's intervals for the scalar
functions. The error bound does not depend on how they were found: see `newton.pins_minimiser`.
"""

from exact.smooth.logistic_loss import logistic
from exact.smooth.newton import Approximation
from exact.smooth.power_penalty import lq

__all__ = ["Approximation", "logistic", "lq"]
