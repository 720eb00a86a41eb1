"""`derivations serve`: the site, on this machine alone unless told otherwise."""

import socket
from typing import Annotated

import typer

from derivations.documents.model import InputError

_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(help="A name or address that learners will type. Repeatable.", metavar="NAME"),
    ] = None,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes kept ready.")] = 3,
) -> None:
    """Learn proof steps, check a handout and explore a fit, in the browser."""
    if host in _EVERY_ADDRESS and not allow_host:
        raise InputError(f"--host {host} needs --allow-host with the name that learners will type")
    if any("*" in name or "/" in name for name in allow_host or ()):
        raise InputError("--allow-host takes a plain name or address, such as lab.example.edu")
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Without this, a reply sent in two parts waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    own = [] if host in _EVERY_ADDRESS else [f"[{host}]" if is_ipv6 else host]
    names = [*own, *(allow_host or ())]

    # Imported here, so that the other commands start without them.
    import uvicorn

    from derivations.web.app import create_app

    app = create_app(names, workers)
    typer.echo(f"Serving at http://{names[0]}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
    config = uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run(sockets=[listener])
