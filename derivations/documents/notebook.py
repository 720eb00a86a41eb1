"""Jupyter notebooks: the text of their Markdown cells, and where it stands in the file."""

import json
import re

from derivations.documents.model import InputError, Source

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[][{},]')
_JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")


def markdown_cells(notebook: Source) -> list[Source]:
    """Cells are numbered from 1, and code cells count."""
    try:
        content = json.loads(notebook.text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        place = f"{notebook.path}:{error.lineno}:{error.colno}"
        raise InputError(f"{place}: not a notebook: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{notebook.path}: not a notebook: its JSON is too deep or long") from None
    cells = content.get("cells") if isinstance(content, dict) else None
    if not isinstance(cells, list):
        raise InputError(f"{notebook.path}: not a notebook of format 4: it has no list of cells")
    texts = []
    for number, cell in enumerate(cells, 1):
        match cell:
            case {"cell_type": "markdown", "source": str() | list() as lines} if all(
                isinstance(line, str) for line in lines
            ):
                texts.append(Source("".join(lines), notebook.path, number))
            case {"cell_type": str(kind)} if kind != "markdown":
                pass
            case _:
                raise InputError(f"{notebook.path}: cell {number} has no type or no text")
    return texts


def character_places(notebook: str) -> dict[int, list[tuple[int, int]]]:
    """For each cell of a well-formed notebook, where the JSON spells each of its characters."""
    places: dict[int, list[tuple[int, int]]] = {}
    # The way down to the current token: the index in each array, the key in each object.
    path: list[int | str | None] = []
    for token in _JSON_TOKEN.finditer(notebook):
        match token[0], path:
            case "[", _:
                path.append(0)
            case "{", _:
                path.append(None)
            case "]" | "}", _:
                path.pop()
            case ",", [*_, last]:
                path[-1] = last + 1 if isinstance(last, int) else None
            case key, [*_, None]:
                path[-1] = json.loads(key)
            case _, ["cells", int(index), "source", *_]:
                characters = _JSON_CHARACTER.finditer(notebook, token.start() + 1, token.end() - 1)
                places.setdefault(index + 1, []).extend(found.span() for found in characters)
    return places
