"""What was understood of the log, and the controls that say how to read it."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import html

from ....core import formats
from ....core.settings import slug
from ....core.tables.questions import OpenQuestionsError
from ....core.units import format_duration
from ....sim.logs.roles import LOG_ROLES
from ....sim.report.run import log
from ... import kit
from ...dropping import DATE_ORDERS, ENCODINGS, NO_COLUMN
from ...questions import QuestionForm
from ...uploads import MOST_BYTES, MOST_KEPT
from ...workspace import workspace
from .reading import Reading

QUESTIONS = QuestionForm("runs")
_MAIN_ROLES = {
    "time": "Time",
    "date": "Date, if apart from the time",
    "amount": "Amount",
    "card": "Card",
    "merchant": "Merchant",
    "approved": "Approved or declined",
    "label": "Fraud label",
}


def panel(reading: Reading | None) -> kit.Node:
    if reading is None:
        return None
    trouble, is_there = reading.trouble, reading.file.is_file()
    if isinstance(trouble, OpenQuestionsError):
        told = [QUESTIONS.step(trouble.questions, trouble.settled)]
    elif trouble:
        told = [kit.error(reading.problems, "This log cannot be replayed yet")]
    else:
        waiting = kit.element("p", f"{reading.file.name} can be read. Mend the problems below.")
        told = [log.card(reading.account) or waiting, QUESTIONS.second_thoughts(reading.settled)]
    is_kept = reading.is_upload and is_there
    buttons = [
        _button("fit", "Download a fitted scenario") if reading.account else None,
        _button("delete", "Delete the uploaded log") if is_kept else None,
    ]
    return [
        *told,
        _chooser(reading) if is_there else None,
        kit.element("p.note", _where_it_is_kept()) if is_kept else None,
        kit.row(*buttons),
    ]


def fingerprint(reading: Reading | None) -> str:
    """While this stays the same, the panel is left alone, with whatever is half chosen in it."""
    return repr(reading and (reading.settings, str(reading.trouble), reading.account))


def chosen_keys(chosen: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of the scenario that the chooser's controls stand for. None removes one."""
    picked = {role: name for role in LOG_ROLES if (name := chosen.get(role))}
    order = chosen.get("order")
    return {
        "traffic.columns": {k: "" if v == NO_COLUMN else v for k, v in picked.items()} or None,
        "traffic.day_first": order == "day" if order else None,
        "traffic.time_unit": chosen.get("unit") or None,
        "traffic.encoding": chosen.get("encoding") or None,
    }


def _chooser(reading: Reading) -> kit.Node:
    settings, names = reading.settings, reading.column_names()
    given = {slug(role): name or NO_COLUMN for role, name in settings.columns.items()}
    found = reading.log.columns if reading.log else {}

    def select(key: str, label: str, data: Any, value: str | None, usual: str) -> kit.Node:
        about: dict[str, Any] = {"label": label, "data": data, "value": value, "placeholder": usual}
        return dmc.Select(id={"runs-reading": key}, searchable=True, clearable=True, **about)

    def column(role: str) -> kit.Node:
        options = [*dict.fromkeys([*names, given.get(role, NO_COLUMN), NO_COLUMN])]
        label = _MAIN_ROLES.get(role) or formats.words(role)
        return select(role, label, options, given.get(role), found.get(role, ""))

    order = {True: "day", False: "month", None: None}[settings.day_first]
    encodings = ({settings.encoding: settings.encoding} if settings.encoding else {}) | ENCODINGS
    step = format_duration(settings.time_unit) if settings.time_unit else ""
    hint = "Such as 1h, if time is a count"
    controls = kit.fields(
        *map(column, _MAIN_ROLES if names else ()),
        select("order", "Order of dates", kit.options(DATE_ORDERS), order, ""),
        dmc.TextInput(id={"runs-reading": "unit"}, label="One step", placeholder=hint, value=step),
        select("encoding", "Encoding", kit.options(encodings), settings.encoding, ""),
    )
    others = kit.fields(*(column(role) for role in LOG_ROLES if role not in _MAIN_ROLES))
    body = kit.stack(
        controls,
        kit.folded("Other columns", others) if names else None,
        kit.row(_button("read", "Read again")),
    )
    is_needed = any(problem.endswith(" below.") for problem in reading.problems)
    title = html.Summary("Choose the columns")
    return html.Details([title, body], className="folded", open=is_needed)


def _where_it_is_kept() -> str:
    return (
        f"A later comparison or rerun needs this log, so a copy that only your account can read is"
        f" kept in {workspace().uploads.folder}, and never in a run's folder. The newest"
        f" {MOST_KEPT} are kept, up to {MOST_BYTES / 1e9:g} GB in all."
    )


def _button(action: str, text: str) -> kit.Node:
    return dmc.Button(text, id={"runs-log": action}, variant="default", size="xs")
