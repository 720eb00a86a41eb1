"""`derivations version`"""

import click


def installed_version() -> str:
    from importlib import metadata  # Slow to load, and few runs need it.

    return metadata.version("derivations")


@click.command()
def version() -> None:
    """Show the version."""
    print(f"derivations {installed_version()}")
