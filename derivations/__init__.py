"""Check mathematical derivations as written, in exact arithmetic."""
