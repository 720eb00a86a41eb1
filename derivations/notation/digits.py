"""How numerals are written: marks between thousands, decimal commas, periods, exponents."""

import re

_DECIMALS = r"(?:\.\d*\\(?:overline|bar)\s*(?:\{\d+\}|\d)|\.\d+|\{,\}\d+)?(?:e[-+]?\d+(?![\w.^]))?"
NUMERAL = re.compile(rf"(?=\.?\d)\d*(?:(?:\{{,\}}|\\,|,\\!\s*)\d{{3}}(?!\d))*{_DECIMALS}", re.ASCII)
_SPACE = r"\\[; ]|[~ ]"
THOUSANDS = re.compile(rf"[1-9]\d{{0,2}}(?:(?:,|{_SPACE})\d{{3}})+(?!\d){_DECIMALS}", re.ASCII)


def plain_digits(digits: str) -> str:
    """Without marks between thousands, and with a period in brackets."""
    digits = re.sub(rf"(?:\{{,\}}|\\,|,\\!\s*|,|{_SPACE})(?=\d{{3}}(?!\d))", "", digits)
    digits = digits.replace("{,}", ".")
    return re.sub(r"\\[a-z]+\s*\{?(\d+)\}?", r"(\1)", digits)
