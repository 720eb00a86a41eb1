"""Typed terms with shapes, statements about them, and the `Claim` that the engine judges."""
