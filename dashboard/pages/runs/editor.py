"""The scenario's text, checked as it is typed, with the fields and the log that follow it."""

from collections.abc import Mapping
from typing import Any

from dash import (
    ALL,
    Input,
    Output,
    State,
    callback,
    clientside_callback,
    ctx,
    dcc,
    no_update,
    set_props,
)

from ....core.errors import InputError
from ... import kit
from ...drafts.marks import Mark, marks
from ...drafts.opening import opening_text
from ...dropping import drop_zone
from ...workspace import workspace
from . import fields, log_panel
from .draft import Draft

# A callback that ends with these gets the `Draft` from `current_draft`.
DRAFT = (
    State("runs-scenario", "value"),
    State("runs-text", "value"),
    State({"setting": ALL}, "value"),
    State("runs-agreed", "data"),
)
_LABELS = {key: label for key, (label, _) in fields.MAIN_SETTINGS.items()}
_INVITATION = (
    "Or drop one here, to replay your own payments: a CSV, Excel or Parquet file with a time and"
    " an amount in each row. It stays on this computer."
)
_HINT = "TOML, as in a scenario file. The fields above write here. What it leaves out is as usual."


def layout(key: str, query: Mapping[str, str]) -> kit.Node:
    opening = opening_text(key, workspace())
    asked = {name: query[name] for name in fields.MAIN_SETTINGS if name in query}
    draft = Draft(key, query.get("text", opening), asked, {})
    box = dcc.Textarea(id="runs-text", value=draft.text, wrap="off", spellCheck=False)
    command = "fourparty run baseline --set traffic.file=FILE"
    return [
        drop_zone("runs-upload", "Upload a log", _INVITATION, "runs-log-news", command),
        kit.slot("runs-log", log_panel.panel(draft.reading)),
        kit.slot("runs-log-news"),
        fields.controls(draft.fields()),
        kit.element(
            "div",
            kit.element("label.editor-label", "The whole scenario", htmlFor="runs-text"),
            kit.element("p.note", _HINT),
            kit.element(
                ".editor", kit.element("div", kit.element(".gutter", aria_hidden="true"), box)
            ),
        ),
        kit.slot("runs-marks", marked(draft)),
        dcc.Store(id="runs-opening", data=opening),
        dcc.Store(id="runs-agreed", data=draft.agreed()),
        dcc.Store(id="runs-log-shown", data=log_panel.fingerprint(draft.reading)),
        *(dcc.Store(id=f"runs-{name}") for name in ("asked", "checked")),
    ]


def current_draft() -> Draft:
    """With any change to a field that is too new to have reached the text."""
    key, text, controls, agreed = ctx.states_list[-len(DRAFT) :]
    typed = {control["id"]["setting"]: control.get("value") for control in controls}
    return Draft(key["value"], text["value"], typed, agreed["value"]["fields"])


def marked(draft: Draft) -> kit.Node:
    """assets/editor.js marks the line of each button here."""

    def row(mark: Mark) -> kit.Node:
        (problem,) = InputError(mark.problem).labelled(_LABELS).problems
        if problem.startswith("Cardholders: does nothing"):  # whose field is not on offer
            problem = mark.problem
        about = {"type": "button", "data_line": mark.line}
        line = mark.line and kit.element("button.link-button", f"Line {mark.line}", **about)
        return kit.element(".mark", line, kit.element("p", problem))

    rows = [*map(row, marks(draft.text, draft.problems))]
    return kit.notice(rows, tone="bad") if rows else None


@callback(
    Output("runs-checked", "data"),
    Output("runs-marks", "children"),
    Output("runs-log", "children"),
    Output("runs-log-shown", "data"),
    Input("runs-asked", "data"),
    State("runs-scenario", "value"),
    State("runs-agreed", "data"),
    State("runs-log-shown", "data"),
    prevent_initial_call=True,
)
def check(asked: dict[str, Any], key: str, agreed: dict[str, Any], shown: str) -> tuple[Any, ...]:
    draft = Draft(key, asked["text"], asked["fields"], agreed["fields"])
    checked = {"asked": asked, "agreed": draft.agreed(), "fields": draft.fields()}
    if draft.scenario:
        set_props("runs-problems", {"children": None})
    reading = log_panel.fingerprint(draft.reading)
    if reading == shown or draft.written is None:  # half a line does not take the log away
        return checked, marked(draft), no_update, no_update
    return checked, marked(draft), log_panel.panel(draft.reading), reading


clientside_callback(
    "scenarioEditor.changed",
    Input("runs-text", "value"),
    Input({"setting": ALL}, "value"),
    Input("runs-agreed", "data"),
    State("runs-opening", "data"),
    prevent_initial_call=True,
)
clientside_callback(
    "scenarioEditor.checked", Input("runs-checked", "data"), prevent_initial_call=True
)
