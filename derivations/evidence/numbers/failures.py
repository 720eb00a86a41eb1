"""Why a term has no value at a point. Each message can be shown to the author."""


class NoValue(Exception):
    pass


class Undefined(NoValue):
    """There is no such value: a division by zero, a derivative at a kink."""


class OutsideDomain(Undefined):
    """A logarithm or a root of a negative number."""


class Nonexistent(Undefined):
    """An inverse or a limit that no convention could give a value."""


class Undecided(NoValue):
    """There may be a value, but our methods do not give it with certainty."""


class Opaque(Undecided):
    """A value that is found numerically cannot show how it depends on an unknown."""
