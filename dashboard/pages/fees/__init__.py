"""The Fees page: which plan is cheapest for one merchant. It needs no run."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, callback, clientside_callback, ctx, dcc

from ....core import formats
from ....core.errors import InputError
from ....core.units import format_percent
from ....fees.explorer.businesses import presets
from ....fees.explorer.comparison import PlanCost
from ....sim.economics.merchant_trade import merchants_with_sales
from ....sim.report.fees import one_plan, ranking, switching
from ....sim.report.tables import minor_money
from ... import kit
from ...visit import QUERY, Visit
from . import upload
from .asking import Enquiry
from .form import COUNTS, DEFAULTS, QUOTES, SHARES, Form, control_id, only, plan_labels

TRADE = Input({"fees": "trade", "name": ALL}, "value")
SALE = Input({"fees": "sale", "name": ALL}, "value")
SALES_FILE = Input("fees-sales", "data")


def layout(visit: Visit) -> kit.Node:
    form = Form(visit.query)
    asked = visit.query.get("merchant", "")
    merchant = dmc.Select(
        id=control_id("merchant"),
        label=f"Merchant in the run {visit.run_name}",
        value=asked if asked.isdecimal() else None,
        searchable=True,
        allowDeselect=False,
        limit=50,
    )
    enquiry = kit.card(
        None,
        kit.row(form.source()),
        only("file", upload.controls()),
        only("run", kit.element("div", merchant, hidden=not visit.run_name)),
        form.basics(),
        kit.element(".folds", only("business file", form.mix()), form.quotes()),
    )
    sale = kit.card("One sale", form.sale(), kit.slot("fees-sale"))
    close_up = kit.section("One plan up close", form.plan(), kit.grid(kit.slot("fees-bill"), sale))
    return kit.element(
        ".stack.fees",
        kit.header("Fees", "Which way of taking cards is cheapest for you?"),
        enquiry,
        kit.slot("fees-answer"),
        kit.slot("fees-switching"),
        kit.element(".close-up", close_up),
        dcc.Store(id="fees-defaults", data=DEFAULTS),
    )


@callback(
    *(Output(f"fees-{part}", "children") for part in ("answer", "switching", "bill", "sale")),
    *(TRADE, SALE, SALES_FILE, QUERY),
)
def redraw(_: list[Any], __: list[Any], sales: Any, search: str) -> tuple[Any, ...]:
    """One callback fills the page, so that a change prices the trade once."""
    controls = [item for group in ctx.inputs_list if isinstance(group, list) for item in group]
    values = {control["id"]["name"]: control.get("value") for control in controls}
    enquiry = Enquiry(values, sales, Visit(search))
    if not enquiry.has_sales:
        return _nothing_yet(enquiry.source, Visit(search)), None, None, None
    try:
        return _answer(enquiry), switching.section(enquiry.comparison), *_up_close(enquiry)
    except InputError as error:
        return kit.error(error.problems), None, None, None


def _answer(enquiry: Enquiry) -> kit.Node:
    verdict = ranking.verdict(enquiry.comparison, enquiry.with_usual_mix)
    left_out = kit.error(enquiry.problems, "A quote is left out") if enquiry.problems else None
    return [left_out, verdict, ranking.table(enquiry.comparison)]


def _nothing_yet(source: str, visit: Visit) -> kit.Node:
    if source == "file":
        why = kit.empty("No sales yet", "Once a file is read, every plan is priced on its sales.")
    elif visit.run_name:
        why = kit.empty("No merchant yet", "Choose one that made sales in the run.")
    else:
        start = kit.link_button("Choose a scenario", "/runs")
        why = kit.empty("There is no run yet", "Run a scenario to load its merchants.", start)
    return kit.card(None, why)


def _up_close(enquiry: Enquiry) -> tuple[kit.Node, kit.Node]:
    if not (comparison := enquiry.comparison).costs:
        return None, None
    name = enquiry.typed.get("plan", comparison.costs[0].plan.name)
    if not (cost := next((cost for cost in comparison.costs if cost.plan.name == name), None)):
        advice = "Give the quote a price above, or choose a plan in your currency."
        return kit.card(None, kit.empty("That plan is not in the ranking", advice)), None
    return one_plan.bill(comparison, cost), _sale(enquiry, cost)


@callback(
    [Output(control_id(field), "placeholder") for field in ("volume", "ticket", *SHARES, *COUNTS)],
    Input(control_id("business"), "value"),
    Input(control_id("source"), "value"),
    Input(control_id("currency"), "value"),
    SALES_FILE,
)
def show_assumptions(name: str, source: str, currency: str, sales: Any) -> list[str]:
    """An empty field shows the figure that stands in for it."""
    business = presets().business(name)
    mix = (
        business.mix.for_file(sales["online_share"]) if source == "file" and sales else business.mix
    )
    sums = (business.volume_minor, business.ticket_minor)
    return [
        *(minor_money(minor, currency, 0) for minor in sums),
        *(format_percent(getattr(mix, field)) for field in SHARES),
        *(formats.count(getattr(mix, field)) for field in COUNTS),
    ]


@callback(
    Output(control_id("merchant"), "data"),
    Output(control_id("merchant"), "value"),
    Input(control_id("source"), "value"),
    State(control_id("merchant"), "value"),
    QUERY,
)
def list_merchants(source: str, chosen: str | None, search: str) -> tuple[Any, str | None]:
    visit = Visit(search)
    if source != "run" or not visit.run_name:
        return [], None
    labels = {str(number): label for number, label in merchants_with_sales(visit.run).items()}
    return kit.options(labels), chosen if chosen in labels else next(iter(labels), None)


@callback(
    Output(control_id("current"), "data"),
    Output(control_id("plan", "sale"), "data"),
    *(Input(control_id(f"quote{number}.name"), "value") for number in QUOTES),
    prevent_initial_call=True,
)
def name_quotes(*names: str | None) -> tuple[Any, Any]:
    options = kit.options(plan_labels(names))
    return options, options


clientside_callback("feesPage.remember", TRADE, SALE, State("fees-defaults", "data"))


def _sale(enquiry: Enquiry, cost: PlanCost) -> kit.Node:
    try:
        return one_plan.sale(enquiry.comparison, cost, enquiry.typed)
    except InputError as error:  # the other fields are lists
        return kit.error(error.within("Amount").problems)
