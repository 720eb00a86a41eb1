"""Proofs that a claim holds for all sizes and values. Finding none says nothing about its truth.

`prove` is the entry. `search` keeps the budget and tries the methods in the order of `tactics`;
each method is a module or a package here, and may put side questions to the others. `forms`,
`hypotheses` and `domains` are what they share. No code is shared with `evidence`.
"""
