"""The pages, as Jinja templates that escape all that they are given."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from derivations.web.shown import prose

_PAGES = Environment(
    loader=PackageLoader("derivations.web", "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters["prose"] = lambda text: Markup(prose(text)["html"])


def render(page: str, **values: object) -> str:
    return _PAGES.get_template(page).render(values)
