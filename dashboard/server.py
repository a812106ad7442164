"""Serving the dashboard to this machine alone."""

import errno
import logging
import socket
from collections.abc import Callable
from pathlib import Path

from waitress.server import create_server

from ..core.errors import InputError
from ..sim.scenario.files import BUILT_IN, load_scenario
from .progress import start_run
from .workspace import Workspace

HOST = "127.0.0.1"
REQUEST_LIMIT_BYTES = 300_000_000  # an upload of over 200 MB, as the browser encodes it


def serve(folder: Path | None, port: int, ready: Callable[[str], object]) -> None:
    """Serve until interrupted. `ready` is given the address. Port 0 is any free port."""
    place = Workspace.at(folder)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page asks for many files
    with _listen(port) as listener:
        try:
            if not place.runs():
                place.first_job = start_run(place, load_scenario(BUILT_IN / "baseline.toml"))
            from .app import create_app  # the pages load while the baseline runs
            from .pages.learn import warm_up

            limit = REQUEST_LIMIT_BYTES
            server = create_server(
                create_app(place), sockets=[listener], max_request_body_size=limit
            )
            ready(f"http://{HOST}:{listener.getsockname()[1]}/")
            warm_up()
            server.run()
        finally:
            place.jobs.cancel_all()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        other = port + 1 if 1024 <= port < 65535 else 8050
        raise InputError(f"Port {port} {cause}. Choose another, as in --port {other}.") from None
