"""Minima, maxima and the points that attain them."""
