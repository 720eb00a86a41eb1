"""`derivations version`"""

from importlib import metadata

import click


def installed_version() -> str:
    return metadata.version("derivations")


@click.command()
def version() -> None:
    """Show the version."""
    print(f"derivations {installed_version()}")
