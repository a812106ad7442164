"""Dropping in a file of sales, and the account of what was understood of it."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, callback, ctx, dcc, html, set_props
from dash.exceptions import PreventUpdate

from ....core.errors import InputError
from ....core.tables.questions import OpenQuestionsError, UnaskedError
from ....core.text import EncodingError
from ....fees.exports.reading import ENCODING_FIX, UnpricedError, read_sales
from ....fees.exports.rows import ROLES, MissingColumnError
from ....sim.report.fees import sales_file
from ... import kit
from ...dropping import DATE_ORDERS, ENCODINGS, NO_COLUMN, drop_zone, dropped
from ...questions import QuestionForm
from . import parcel
from .form import CURRENCIES, control_id

QUESTIONS = QuestionForm("fees")
_SETTINGS = ("dates", "file-currency", "encoding")
_INVITATION = (
    "Or drop one here: an export from Square, Stripe, PayPal or Shopify, or any CSV or Excel file"
    " with an amount column. It stays on this computer, and is forgotten when you close this tab."
)


def controls() -> kit.Node:
    columns = [
        dmc.Select(id={"fees-column": role}, label=label, data=[], searchable=True)
        for role, label in ROLES.items()
    ]
    dates, encoding = (
        dmc.Select(id=name, label=label, data=kit.options(choices), placeholder="Found")
        for name, label, choices in [
            ("fees-dates", "Order of dates", DATE_ORDERS),
            ("fees-encoding", "Encoding", ENCODINGS),
        ]
    )
    chooser = html.Details(
        [html.Summary("Choose the columns"), kit.fields(*columns, dates, encoding)],
        id="fees-chooser",
        className="folded",
        hidden=True,
    )
    command = "fourparty fees compare FILE"
    return kit.stack(
        drop_zone("fees-upload", "Choose a file", _INVITATION, "fees-understood", command),
        html.P("Reading your file…", id="fees-reading", role="status", hidden=True),
        kit.slot("fees-understood"),
        chooser,
        dcc.Store(id="fees-sales"),
        dcc.Store(id="fees-answers", data={}),
    )


@callback(
    Output("fees-sales", "data"),
    Output("fees-understood", "children"),
    Output("fees-answers", "data"),
    Output({"fees-column": ALL}, "value"),
    *(Output(f"fees-{name}", "value") for name in _SETTINGS),
    Input("fees-upload", "contents"),
    QUESTIONS.confirm,
    Input({"fees-column": ALL}, "value"),
    *(Input(f"fees-{name}", "value") for name in _SETTINGS),
    State("fees-upload", "filename"),
    State("fees-answers", "data"),
    QUESTIONS.replies,
    running=[(Output("fees-reading", "hidden"), False, True)],
    prevent_initial_call=True,
)
def read(
    contents: str | None,
    clicks: list[int | None],
    chosen: list[Any],
    order: str | None,
    currency: str | None,
    encoding: str | None,
    name: str,
    answers: dict[str, str],
    _: list[Any],
) -> tuple[Any, ...]:
    is_confirmed = "fees-confirm" in str(ctx.triggered_id)
    if contents is None or not ctx.triggered_id or (is_confirmed and not any(clicks)):
        raise PreventUpdate
    if is_confirmed:
        answers = QUESTIONS.answers_in(ctx.states_list[-1])
    elif ctx.triggered_id == "fees-upload":  # choices made for one file do not carry to the next
        answers, chosen, order, currency, encoding = {}, [None] * len(ROLES), None, None, None
        set_props(control_id("months"), {"value": ""})
    elif ctx.triggered_id == "fees-encoding":  # the columns have other names now
        answers, chosen = {}, [None] * len(ROLES)
    data = dropped(contents)
    picked = [(role, column) for role, column in zip(ROLES, chosen, strict=True) if column]
    options = {
        "columns": {role: "" if column == NO_COLUMN else column for role, column in picked},
        "day_first": order == "day" if order else None,
        "currency": currency,
        "encoding": encoding,
        "name": name,
    }
    return *_outcome(data, answers, options), chosen, order, currency, encoding


def _outcome(data: bytes, answers: dict[str, str], options: dict[str, Any]) -> tuple[Any, ...]:
    """The parcel of sales if there is one, what to show, and the answers that still apply."""
    try:
        export = read_sales(data, answers=answers, **options)
    except UnaskedError as error:  # another choice has done away with their questions
        return _outcome(data, {k: v for k, v in answers.items() if k not in error.keys}, options)
    except InputError as error:
        return None, _trouble(error), answers
    sold = {takings.currency: takings for takings in export.takings if takings.count}
    takings = sold.get(options["currency"], export.takings[0])
    currencies = [*sold] if "currency" in export.columns or len(sold) > 1 else CURRENCIES
    _offer_columns(export.all_columns, export.columns)
    set_props("fees-file-currency", {"data": currencies, "placeholder": takings.currency})
    understood = sales_file.understood(export, options["name"], takings.currency)
    shown = [*understood, QUESTIONS.second_thoughts(export.questions)]
    return parcel.pack(export, takings), shown, answers


def _trouble(error: InputError) -> kit.Node:
    is_garbled = isinstance(error, EncodingError) or any(ENCODING_FIX in p for p in error.problems)
    if isinstance(error, MissingColumnError):
        _offer_columns(error.columns, {})
    elif ctx.triggered_id == "fees-upload":
        _offer_columns([], {})
        set_props("fees-chooser", {"hidden": not is_garbled, "open": is_garbled})
    advice = "Choose the file's encoding below."
    problems = [problem.replace(ENCODING_FIX, advice) for problem in error.problems]
    if isinstance(error, OpenQuestionsError):
        remarks = [kit.element("p.note", text) for text in problems[len(error.questions) :]]
        return [QUESTIONS.step(error.questions, error.settled), remarks]
    settled = error.settled if isinstance(error, UnpricedError) else []
    problems += [advice] * isinstance(error, EncodingError)
    refusal = kit.error(problems, "This file cannot be priced yet")
    return [refusal, QUESTIONS.second_thoughts(settled)]


def _offer_columns(names: list[str], found: dict[str, str]) -> None:
    options = [*dict.fromkeys([*names, NO_COLUMN])]
    for role in ROLES:
        set_props({"fees-column": role}, {"data": options, "placeholder": found.get(role, "")})
    set_props("fees-chooser", {"hidden": False, **({} if found else {"open": True})})
