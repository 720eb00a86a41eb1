"""Figures of exact results. Matplotlib is loaded only when one is drawn.

`of_data` has those of a data set, `of_topics` those of the lectures, and `constraints` the disc
and the diamond. A value becomes a float only to be placed on the page.
"""
