"""`derivations serve`: the site, on this machine alone unless told otherwise."""

import socket

import click

from derivations.cli.options import option
from derivations.documents.model import InputError

_EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command()
@option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@option("--host", default="127.0.0.1", help="The address to listen on.")
@option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="A name or address that learners will type. Repeatable.",
)
@option("--workers", type=click.IntRange(1, 64), default=3, help="Processes kept ready.")
def serve(port: int, host: str, allow_host: tuple[str, ...], workers: int) -> None:
    """Learn proof steps, check a handout and explore a fit, in the browser."""
    if host in _EVERY_ADDRESS and not allow_host:
        raise InputError(f"--host {host} needs --allow-host with the name that learners will type")
    if any("*" in name or "/" in name for name in allow_host):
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
    names = [*own, *allow_host]

    # Imported here, so that the other commands start without them.
    import uvicorn

    from derivations.web.app import create_app

    app = create_app(names, workers)
    click.echo(f"Serving at http://{names[0]}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
    config = uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run(sockets=[listener])
