"""`fourparty dashboard`: serve the pages and open them in a browser."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from .output import console


def dashboard(
    run_dir: Annotated[
        Path | None,
        typer.Argument(help="A run, or a folder of runs. Left out, it is the runs folder here."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any free port.")] = 8050,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Explore runs, fees and lessons in the browser. With no run yet, it runs the baseline."""
    from ..dashboard.server import serve

    def ready(address: str) -> None:
        console.print(f"The dashboard is at {address} (Ctrl-C stops it).", soft_wrap=True)
        if browser:  # some browsers hold their caller until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(run_dir, port, ready)
