"""The frame around every page: the menu, and the choice of page from the address."""

import logging
from importlib import import_module
from typing import Any
from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import Input, Output, callback, clientside_callback, ctx, dcc, html, no_update, set_props

from ..core.errors import InputError
from . import kit
from .pages import GROUPS, PAGES, Page
from .progress import watch
from .visit import Visit
from .workspace import workspace

# Mantine's scales, from light to dark, in the hues of theme.css.
BLUES = "#e7f0fa #d0e2f5 #a3c6ec #7fb6ec #5aa7ee #3687d4 #1769b5 #135c9f #1d6fbb #175c9c"
DARKS = "#e9edf3 #c3ccd9 #9ca8ba #7d899b #3a4555 #2a3240 #212834 #181d25 #13171e #0f1318"
THEME: Any = {"colors": {"blue": BLUES.split(), "dark": DARKS.split()}, "defaultRadius": 6}

STOPPED = (
    "The dashboard has stopped, so this page can no longer answer. Start it again with"
    ' "fourparty dashboard", and the page will carry on.'
)

# Importing a page registers its callbacks, which must all be known before the first request.
MODULES = {page: import_module(f".pages.{page.module}", __package__) for page in PAGES}


def frame() -> dmc.MantineProvider:
    name: Any = {"aria-label": "Switch between light and dark"}
    toggle = dmc.ColorSchemeToggle(
        lightIcon="◐", darkIcon="◐", variant="subtle", color="gray", **name
    )
    masthead = html.Div([html.Span("fourparty", className="brand"), toggle], className="masthead")
    tools = kit.element(
        ".tools",
        kit.copy_link(),
        kit.element("button.quiet-button", "Reset page", type="button", data_action="reset"),
    )
    beside = [masthead, html.Nav(id="menu"), tools, html.Div(id="under-way", className="live")]
    above = [
        kit.element("div", kit.notice(STOPPED, tone="bad"), id="stopped", hidden=True),
        html.Div(id="trouble"),
        html.Div(id="news", className="live"),
    ]
    main = html.Main([html.Div(above, className="above"), html.Div(id="page")], className="content")
    children = [
        dcc.Location(id="address", refresh=False),
        *(dcc.Store(id=name) for name in ("pin", "redirect", "arrived", "pulse")),
        html.Div([html.Aside(html.Div(beside), className="sidebar"), main], className="shell"),
    ]
    return dmc.MantineProvider(children, theme=THEME, defaultColorScheme="auto")


@callback(
    Output("page", "children"),
    Output("menu", "children"),
    Output("trouble", "children"),
    Output("arrived", "data"),
    Input("address", "pathname"),
    Input("address", "search"),
)
def show(path: str, search: str) -> tuple[kit.Node, ...]:
    visit = Visit(search)
    if visit.run_name and "run" not in visit.query:
        # Pinned in the address, the run stays the same when a newer one is saved.
        set_props("pin", {"data": f"?{urlencode(visit.query | {'run': visit.run_name})}"})
        return no_update, no_update, no_update, no_update
    page = next((page for page in PAGES if page.path == (path.rstrip("/") or "/")), None)
    # A new key gives each visit fresh controls, where React would keep the last page's.
    fixed = {k: v for k, v in visit.query.items() if not page or k not in page.redrawn_by}
    content = kit.element(".stack", _content(page, visit), key=f"{path}?{urlencode(fixed)}")
    arrived = {
        "title": page.title if page else "No such page",
        "key": content.attributes["key"],
        "choices": page.controls if page else {},
        "upload": page and page.upload,
        "pagesOfRun": [page.path for page in PAGES if page.needs_run],
    }
    return content, _menu(page, visit), None, arrived


for _page in PAGES:
    for _key, _control in _page.controls.items():
        kit.keep_in_address(_control, _key)
clientside_callback("fourparty.pin", Input("pin", "data"), prevent_initial_call=True)
clientside_callback("fourparty.arrive", Input("arrived", "data"), prevent_initial_call=True)
clientside_callback(
    "uploads.bringBack",
    Output("page", "children", allow_duplicate=True),
    Input("arrived", "data"),
    prevent_initial_call=True,
)
clientside_callback("fourparty.go", Input("redirect", "data"), prevent_initial_call=True)


def report_trouble(error: Exception) -> Any:
    """What a callback did not handle takes the place of its old answer, or else tops the page."""
    message = kit.error(_problems(error))
    outputs = ctx.outputs_list
    if isinstance(outputs, dict) and outputs["property"] == "children":
        return message
    set_props("trouble", {"children": message})
    return None


def _content(page: Page | None, visit: Visit) -> kit.Node:
    if page is None:
        home = kit.link_button("Go to the overview", visit.address("/"))
        nothing = kit.empty("Nothing is here", None, home)
        return [kit.header("No such page"), kit.card(None, nothing)]
    if page.needs_run and visit.run_name is None:
        return [kit.header(page.title), _no_run()]
    try:
        return MODULES[page].layout(visit)
    except Exception as error:
        runs = kit.row(kit.link_button("See all runs", "/runs")) if page.needs_run else None
        return [kit.header(page.title), kit.error(_problems(error), "This cannot be shown"), runs]


def _no_run() -> kit.Node:
    job = workspace().first_job
    if job and job.state != "cancelled":
        why = "There is no finished run yet, so the baseline was started. It opens here when done."
        return [kit.notice(why), watch(job)]
    start = kit.link_button("Choose a scenario", "/runs", primary=True)
    advice = "Run a scenario to see its results."
    return kit.card(None, kit.empty("There is no run yet", advice, start))


def _menu(current: Page | None, visit: Visit) -> list[kit.Node]:
    def entry(page: Page) -> kit.Node:
        link = kit.link(page.title, visit.address(page.path))
        return kit.element(".as-left", link, aria_current="page" if page == current else None)

    menu = []
    for group in GROUPS:
        menu += [kit.element("p.group", group), *(entry(p) for p in PAGES if p.group == group)]
    return menu


def _problems(error: Exception) -> list[str]:
    if isinstance(error, InputError):
        return error.problems
    logging.getLogger(__name__).error("A page failed", exc_info=error)
    return [
        "Either the run's files are damaged or this is a fault in fourparty."
        " The terminal that started the dashboard has the details."
    ]
