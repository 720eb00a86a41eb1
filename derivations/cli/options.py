"""The kinds of option, and the options that several commands share."""

from collections.abc import Callable
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
"""What is wrong with a file is said by whatever reads it."""


class Member(click.Choice[StrEnum]):
    """A member of an enumeration, typed as its value."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice)


class _Option(click.Option):
    def __init__(self, *names: Any, heading: str = "Options", **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.heading = heading


class Sectioned(click.Command):
    """Its help lists the options under their headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (each for each in self.params if isinstance(each, _Option))
        for heading, section in groupby(options, key=lambda each: each.heading):
            with formatter.section(heading):
                formatter.write_dl(list(filter(None, (x.get_help_record(ctx) for x in section))))


def option(*names: str, **settings: Any) -> Callable[[F], F]:
    return click.option(*names, cls=_Option, show_default=bool(settings.get("default")), **settings)
