"""Verified derivations as documents: LaTeX, beamer slides, Markdown, HTML and PDF.

`handout` verifies the derivations and lays them out as `blocks`, which each `as_…` module sets in
its own format. `api.write` is the way in.
"""
