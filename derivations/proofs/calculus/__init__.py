"""Limits, integrals and series: each is replaced by its value, and the claim is proved anew."""
