"""Dropping in a file of sales, and the account of what was understood of it."""

import base64
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, callback, ctx, dcc, html, set_props
from dash.exceptions import PreventUpdate

from ....core.errors import InputError
from ....fees.explorer import wording
from ....fees.exports.reading import Export, read_sales
from ....fees.exports.rows import ROLES, MissingColumnError
from ....sim.report import formats
from ... import kit
from ...server import REQUEST_LIMIT_BYTES
from . import parcel
from .form import CURRENCIES

LIMIT_BYTES = REQUEST_LIMIT_BYTES * 2 // 3  # the browser sends a file at four thirds of its size
NO_COLUMN = "(None of them)"

_DATE_ORDERS = {"day": "Day first: 31/01/2026", "month": "Month first: 01/31/2026"}
_TOO_LARGE = (
    f"That file is over this page's limit of {LIMIT_BYTES / 1e6:g} MB. Export a shorter period,"
    " or run: fourparty fees compare FILE"
)


def controls() -> kit.Node:
    invitation = kit.element(
        ".drop",
        kit.element("button.button", "Choose a file", type="button"),
        kit.element(
            "p.note",
            "Or drop one here: an export from Square, Stripe, PayPal or Shopify, or any CSV or"
            " Excel file with an amount column. It stays on this computer and is not kept.",
        ),
    )
    columns = [
        dmc.Select(id={"fees-column": role}, label=label, data=[], searchable=True)
        for role, label in ROLES.items()
    ]
    orders: Any = [{"value": key, "label": words} for key, words in _DATE_ORDERS.items()]
    dates = dmc.Select(id="fees-dates", label="Order of dates", data=orders, placeholder="Found")
    chooser = html.Details(
        [
            html.Summary("Choose the columns"),
            kit.fields(*columns, dates),
        ],
        id="fees-chooser",
        className="folded",
        hidden=True,
    )
    drop = dcc.Upload(invitation, id="fees-upload", max_size=LIMIT_BYTES)
    return kit.stack(
        kit.element("div", drop, data_upload_limit=LIMIT_BYTES, data_too_large=_TOO_LARGE),
        html.P("Reading your file…", id="fees-reading", role="status", hidden=True),
        kit.slot("fees-understood"),
        chooser,
        dcc.Store(id="fees-sales"),
    )


@callback(
    Output("fees-sales", "data"),
    Output("fees-understood", "children"),
    Output({"fees-column": ALL}, "value"),
    Output("fees-dates", "value"),
    Output("fees-file-currency", "value"),
    Input("fees-upload", "contents"),
    Input({"fees-column": ALL}, "value"),
    Input("fees-dates", "value"),
    Input("fees-file-currency", "value"),
    State("fees-upload", "filename"),
    running=[(Output("fees-reading", "hidden"), False, True)],
    prevent_initial_call=True,
)
def read(
    contents: str | None, chosen: list[Any], order: str | None, currency: str | None, name: str
) -> tuple[Any, ...]:
    if contents is None:
        raise PreventUpdate
    if ctx.triggered_id == "fees-upload":  # choices made for one file do not carry to the next
        chosen, order, currency = [None] * len(ROLES), None, None
    choices = (chosen, order, currency)
    columns = {r: "" if c == NO_COLUMN else c for r, c in zip(ROLES, chosen, strict=True) if c}
    try:
        export = read_sales(
            base64.b64decode(contents.partition(",")[2]),
            columns=columns,
            currency=currency,
            day_first=order == "day" if order else None,
            name=name,
        )
    except InputError as error:
        if isinstance(error, MissingColumnError):
            _offer_columns(error.columns, {})
        elif ctx.triggered_id == "fees-upload":
            set_props("fees-chooser", {"hidden": True})
        return None, kit.error(error.problems, "This file cannot be priced yet"), *choices
    sold = {takings.currency: takings for takings in export.takings if takings.count}
    takings = sold.get(currency or "", export.takings[0])
    currencies = [*sold] if "currency" in export.columns or len(sold) > 1 else CURRENCIES
    _offer_columns(export.all_columns, export.columns)
    set_props("fees-file-currency", {"data": currencies, "placeholder": takings.currency})
    return parcel.pack(export, takings), _understood(export, name, takings.currency), *choices


def _offer_columns(names: list[str], found: dict[str, str]) -> None:
    options = [*dict.fromkeys([*names, NO_COLUMN])]
    for role in ROLES:
        set_props({"fees-column": role}, {"data": options, "placeholder": found.get(role, "")})
    set_props("fees-chooser", {"hidden": False, **({} if found else {"open": True})})


def _understood(export: Export, name: str, currency: str) -> kit.Node:
    facts: list[tuple[str, kit.Node]] = [
        ("File", f"{name}: {export.layout}, {wording.describe_period(export.period)}"),
        (
            "Columns",
            "; ".join(
                f'{ROLES[r]}: "{export.columns[r]}"'
                for r in ("amount", "fee")
                if r in export.columns
            ),
        ),
    ]
    for takings in export.takings:
        if takings.count or takings.refund_count:
            words = [wording.describe_takings(takings), wording.describe_fit(takings)]
            facts.append((f"Sales in {takings.currency}", " ".join(filter(None, words))))
    notes = list(export.notes)
    if sum(bool(takings.count) for takings in export.takings) > 1:
        notes.append(f"Currencies are never added together. The plans are compared in {currency}.")
    columns = [kit.Column("Reason"), kit.Column("Rows", formats.count), kit.Column("Where")]
    skipped = kit.folded(
        f"{formats.counted(sum(each.count for each in export.skipped), 'row')} skipped",
        kit.bare_table(columns, [(s.reason, s.count, s.where) for s in export.skipped]),
    )
    return [
        kit.facts(facts + [("Note", note) for note in notes]),
        skipped if export.skipped else None,
    ]
