"""Why a term has no value at a point. Each message can be shown to the author."""


class NoValue(Exception):
    pass


class Undefined(NoValue):
    """There is no such value: a division by zero, a derivative at a kink."""


class OutsideDomain(Undefined):
    """A logarithm or a root of a negative number."""


class Nonexistent(Undefined):
    """An inverse or a limit that no convention could give a value."""


class Divergent(Nonexistent):
    """A series or an integral. `heading` is the sign of the infinity that it tends to, or 0."""

    def __init__(self, message: str, heading: int = 0) -> None:
        super().__init__(message)
        self.heading = heading


class Undecided(NoValue):
    """There may be a value, but our methods do not give it with certainty."""


class Opaque(Undecided):
    """A value that is found numerically cannot show how it depends on an unknown."""
