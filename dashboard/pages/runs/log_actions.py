"""Uploading a log, answering for it, fitting to it and deleting it. All but one edit the text."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dash import ALL, Input, Output, State, callback, ctx, set_props
from dash.exceptions import PreventUpdate

from ....core import formats
from ....core.errors import InputError
from ....core.tables.questions import UnaskedError
from ....sim.scenario.files import scenario_data
from ....sim.scenario.world import TrafficSettings
from ... import kit
from ...drafts.editing import edited, value_at
from ...drafts.opening import READING_KEYS
from ...dropping import dropped
from ...workspace import workspace
from .draft import Draft
from .editor import DRAFT, current_draft
from .log_panel import QUESTIONS, chosen_keys

_OF_ONE_LOG = dict.fromkeys(f"traffic.{key}" for key in (*READING_KEYS, "digest"))


@callback(
    Output("runs-log-news", "children"),
    Input("runs-upload", "contents"),
    Input({"runs-log": ALL}, "n_clicks"),
    QUESTIONS.confirm,
    State("runs-upload", "filename"),
    State("runs-opening", "data"),
    State({"runs-reading": ALL}, "value"),
    QUESTIONS.replies,
    *DRAFT,
    prevent_initial_call=True,
)
def act(contents: str | None, _: Any, __: Any, name: str, opening: str, *___: Any) -> kit.Node:
    if not any(trigger["value"] for trigger in ctx.triggered):  # the buttons were only drawn
        raise PreventUpdate
    if contents:
        set_props("runs-upload", {"contents": None})  # so that the same file can come again
    controls, replies, key = ctx.states_list[2:5]
    try:
        draft = current_draft()
        if draft.written is None:
            raise InputError("The scenario's text below cannot be read. Mend it, and try again.")
        if contents:
            is_blank = key["value"] == "built-in:baseline" and draft.text == opening
            return _upload(draft, name, dropped(contents), is_blank)
        if ctx.triggered_id == {"runs-log": "fit"}:
            return _fit(draft)
        if ctx.triggered_id == {"runs-log": "delete"}:
            return _delete(draft)
        if ctx.triggered_id == {"runs-log": "read"}:
            chosen = {each["id"]["runs-reading"]: each.get("value") for each in controls}
            return _read_again(draft, chosen)
        return _answer(draft, key["value"], QUESTIONS.answers_in(replies))
    except InputError as error:
        return kit.error(error.problems)


def _write(text: str, changes: Mapping[str, Any]) -> None:
    set_props("runs-text", {"value": edited(text, changes)})


def _upload(draft: Draft, name: str, data: bytes, is_blank: bool) -> None:
    uploads = workspace().uploads
    file = uploads.keep(name, data)
    changes: dict[str, Any] = {"traffic.file": uploads.name_of(file)}
    earlier = Path(str(value_at(draft.written, "traffic.file")))
    if earlier.parts[-2:] != file.parts[-2:]:
        changes = _OF_ONE_LOG | changes
    if value_at(draft.written, "name") in (None, earlier.stem):
        changes = {"name": file.stem, "description": None} | changes
    # The baseline's text only tells of traffic that the log replaces.
    _write("" if is_blank else draft.text, changes)
    # The text may be the same as before, when its log was missing.
    set_props("runs-agreed", {"data": ctx.states["runs-agreed.data"] | {"text": None}})


def _read_again(draft: Draft, chosen: Mapping[str, Any]) -> None:
    changes = chosen_keys(chosen)
    with kit.labelled({"time_unit": "One step"}):
        TrafficSettings.check({"time_unit": changes["traffic.time_unit"]})
    if changes["traffic.columns"] or changes["traffic.time_unit"]:  # then nothing is asked
        changes["traffic.answers"] = None
    _write(draft.text, changes)


def _answer(draft: Draft, key: str, answers: dict[str, str]) -> None:
    reading = Draft(key, edited(draft.text, {"traffic.answers": answers or None}), {}, {}).reading
    if reading and isinstance(reading.trouble, UnaskedError):  # one answer did away with another
        answers = {k: v for k, v in answers.items() if k not in reading.trouble.keys}
    _write(draft.text, {"traffic.answers": answers or None})


def _delete(draft: Draft) -> kit.Node:
    if not (draft.reading and draft.reading.file in workspace().uploads.files()):
        raise InputError("The scenario names no uploaded log.")
    file = draft.reading.file
    workspace().uploads.delete(file)
    name = {"name": None} if value_at(draft.written, "name") == file.stem else {}
    _write(draft.text, _OF_ONE_LOG | name | {"traffic.file": None})
    return kit.notice(f"The copy of {file.name} was deleted. Its runs are still there.")


def _fit(draft: Draft) -> kit.Node:
    from ....sim.fitting import fit_scenario  # which brings in the whole simulator

    if not (draft.scenario and draft.reading):
        raise InputError("Mend the scenario's problems first.")
    traffic, file = scenario_data(draft.scenario)["traffic"], draft.reading.file
    keys = (*READING_KEYS, "category", "remote_share")
    how = {f"traffic.{key}": traffic[key] for key in keys if key in traffic}
    name = formats.file_name(f"{file.stem} fitted", "toml")
    with TemporaryDirectory() as folder:
        fit = fit_scenario(file, Path(folder, name), overrides=how)
        text = fit.file.read_text(encoding="utf-8")
    set_props("runs-download", {"data": {"content": text, "filename": name}})
    told = f"{name} holds only rounded totals and shares of the log, and runs without it."
    if misses := ", ".join(formats.words(miss).lower() for miss in fit.misses):
        return kit.notice(f"{told} In a trial, it missed the log's {misses}.", tone="warning")
    return kit.notice(told, tone="good")
