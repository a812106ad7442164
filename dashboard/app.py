"""The Dash application, with the guards that keep it to its own user's browser."""

from pathlib import Path

import dash_mantine_components as dmc
from dash import Dash
from flask import Flask, Response, abort, request, send_file

from ..sim import lessons
from ..sim.report.document import ASSETS, PLOTLY
from ..sim.store.reader import REPORT
from . import news, shell
from .workspace import Workspace, workspace

LOCAL_HOSTS = ["127.0.0.1", "localhost"]
PLAYER = Path(lessons.__file__).parent / "assets"
# The styles and scripts that offline files have too, in the order in which they load.
SHARED = {
    path.name: path
    for path in (
        ASSETS / "theme.css",
        PLAYER / "player.css",
        PLOTLY,
        ASSETS / "charts.js",
        PLAYER / "player.js",
    )
}
# The browser itself refuses any request to another site, and any framing by one.
POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval';"
    " frame-ancestors 'none'; form-action 'self'"
)


def create_app(place: Workspace) -> Flask:
    server = Flask(__name__, static_folder=None)
    server.config.update(WORKSPACE=place)
    server.before_request(_refuse_strangers)
    server.after_request(_add_policy)
    server.add_url_rule("/shared/<name>", view_func=_shared_file)
    server.add_url_rule("/report.html", view_func=_report)
    server.add_url_rule("/pulse", view_func=news.pulse)
    dmc.pre_render_color_scheme()
    app = Dash(
        __name__,
        server=server,  # pyright: ignore[reportArgumentType]
        title="fourparty",
        update_title=None,
        assets_folder=str(Path(__file__).parent / "assets"),
        use_pages=False,
        external_stylesheets=[f"/shared/{name}" for name in SHARED if name.endswith(".css")],
        external_scripts=[f"/shared/{name}" for name in SHARED if name.endswith(".js")],
        suppress_callback_exceptions=True,
        on_error=shell.report_trouble,
        add_log_handler=False,
        enable_mcp=False,
    )
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", '<link rel="icon" href="/assets/icon.svg">'
    )
    app.layout = shell.frame()
    return server


def _refuse_strangers() -> None:
    """Another site's page can reach this port under its own name, or post to it."""
    if request.host.partition(":")[0].lower() not in LOCAL_HOSTS:
        abort(400, "This dashboard answers only at 127.0.0.1 and localhost.")
    if request.origin not in (None, request.host_url.rstrip("/")):
        abort(403, "This dashboard answers only its own pages.")


def _add_policy(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _shared_file(name: str) -> Response:
    return send_file(SHARED.get(name) or abort(404))


def _report() -> Response:
    name = request.args.get("run", "")
    folder = workspace().runs().get(name)
    if folder is None or not (folder / REPORT).is_file():
        abort(404, "This run has no report.")
    return send_file(folder / REPORT, as_attachment=True, download_name=f"{name}.html")
