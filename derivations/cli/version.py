"""`derivations version`"""

from importlib import metadata


def installed_version() -> str:
    return metadata.version("derivations")


def version() -> None:
    """Show the version."""
    print(f"derivations {installed_version()}")
