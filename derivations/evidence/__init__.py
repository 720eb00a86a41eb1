"""Evidence by evaluation: draw points that meet a claim's context, and look for one where it fails.

`numbers` holds the number systems, `evaluation` the one evaluator that serves them all, and
`sampling` finds points. Nothing here knows of proofs, so that each path checks the other.
"""
