"""Points that meet a context, and that cover it.

Values are drawn within what the hypotheses say of each name alone. Each hypothesis that is still
unmet is then mended by moving some value, and at the end all are checked.
"""
