"""The pages, as Jinja templates that escape all that they are given."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_PAGES = Environment(
    loader=PackageLoader("derivations.web", "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(page: str, **values: object) -> str:
    return _PAGES.get_template(page).render(values)
