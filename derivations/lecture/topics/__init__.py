"""The two lectures on regularisation, one module a topic. `regression` holds what they share."""

from importlib import import_module

from derivations.lecture import Topic

NAMES = (
    "hypothesis-sets",
    "lagrange",
    "closed-form",
    "augmented-error",
    "weight-decay",
    "legendre",
    "degrees-of-freedom",
    "regularisers",
    "priors",
    "noise",
    "exercises",
)


class UnknownTopic(LookupError):
    """The message lists the topics that there are."""


def load(name: str) -> Topic:
    """The topic with one of the `NAMES`. Its numbers are computed when it is first loaded."""
    if name not in NAMES:
        raise UnknownTopic(f"there is no topic {name!r}; the topics are {', '.join(NAMES)}")
    topic: Topic = import_module(f"{__name__}.{name.replace('-', '_')}").TOPIC
    return topic
