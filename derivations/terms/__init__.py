"""Typed terms with shapes, statements about them, and the `Claim` that the engine judges.

`nodes` defines them and `build` makes them with their shapes checked. Equal nodes are one object
(`interning`), so a function of a node can be cached. `walk` traverses and substitutes; `latex` and
`to_sympy` translate. Nothing here evaluates or simplifies.
"""
