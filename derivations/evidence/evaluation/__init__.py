"""The one evaluator: the value of a term, and the truth of a statement, at a point."""
