"""Formula text to syntax with source spans. Nothing here knows what a symbol means.

`lexer` makes tokens, and `habits` mends those that were set loosely. `rows` joins the rows that are
one line, `layout` cuts a formula into chains of relations and the words between them, and `parser`
reads each side of a chain.
"""
