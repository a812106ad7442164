"""The Payments page: find any payment of a run, and step through it."""

from functools import partial
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Input, clientside_callback

from ...actors.messages.responses import Response
from ...core import formats
from ...core.errors import InputError
from ...core.money import major
from ...core.units import seconds_at
from ...core.vocabulary import Category, Channel
from ...sim.lessons import exports
from ...sim.lessons.figures import card_label
from ...sim.lessons.outcomes import outcome
from ...sim.lessons.records import parse_id
from ...sim.lessons.search import KINDS, ORDERS, Found, Search, search_payments
from ...sim.lessons.story import Story, tell
from ...sim.report.tables import Column, Table, csv_button, rate
from .. import kit
from ..visit import Visit, fills
from .learn import downloads

ANY = "any"
MOST_LINKS = 2  # to other attempts, beside the title. The table below the story has them all
TYPED = {
    "payment": "Payment id",
    "card": "Card id",
    "merchant": "Merchant or its id",
    "day": "Day",
    "least": "Smallest amount",
    "most": "Largest amount",
}
CHOSEN = {
    "show": ("Show", {ANY: "All attempts"} | {key: label for key, (label, _) in KINDS.items()}),
    "response": ("Answer", {ANY: "Any"} | {r.slug: f"{r.code} {r.label}" for r in Response}),
    "category": ("Category", {ANY: "Any"} | {term.slug: term.label for term in Category}),
    "channel": ("Channel", {ANY: "Any"} | {term.slug: term.label for term in Channel}),
    "order": ("Order", {key: label for key, (label, _) in ORDERS.items()}),
}
FILTERS = [*TYPED, *CHOSEN]
CONTROLS = [Input(f"payments-{key}", "value") for key in FILTERS]
LABELS = TYPED | {key: label for key, (label, _) in CHOSEN.items()} | {"page": "Page"}


def layout(visit: Visit) -> kit.Node:
    query = {key: visit.query[key] for key in [*FILTERS, "page"] if key in visit.query}
    if "id" in visit.query:
        return _one_payment(visit, query)
    hints = {"day": f"Like {visit.run.scenario.start:%Y-%m-%d}"}
    typed = [
        dmc.TextInput(
            id=f"payments-{key}",
            label=label,
            value=query.get(key, ""),
            placeholder=hints.get(key, "Any"),
            debounce=120,
        )
        for key, label in TYPED.items()
    ]
    chosen = [
        kit.choice(f"payments-{key}", label, options, query.get(key) or next(iter(options)))
        for key, (label, options) in CHOSEN.items()
    ]
    return [
        visit.header("Payments", "Find any attempt to pay, and open it to follow it step by step."),
        kit.card(None, kit.element(".filters", chosen), kit.element(".filters", typed)),
        kit.slot("payments-found", _results(visit, query)),
    ]


@fills("payments-found", *CONTROLS)
def find(visit: Visit, *values: str) -> kit.Node:
    given = zip(FILTERS, values, strict=True)
    query = {key: value for key, value in given if value and value.strip() and value != ANY}
    return _results(visit, query)


clientside_callback(
    ClientsideFunction("lessons", "keepFilters"), *CONTROLS, prevent_initial_call=True
)


@kit.shows_errors
def _results(visit: Visit, query: dict[str, str]) -> kit.Node:
    with kit.labelled(LABELS):
        search = Search.check(query)
    found = search_payments(visit.run, search)
    if not visit.run.summary["payments"]:
        return kit.card(None, kit.empty("No payment was attempted", "Try a longer run."))
    if not found.total:
        return kit.card(None, kit.empty("No attempt matches", "Try fewer filters."))
    columns = [
        Column("Payment", partial(_opener, visit, query), numeric=False),
        Column("Time", lambda time: formats.moment(seconds_at(time)), numeric=False),
        Column("Card", str),
        Column("Merchant"),
        Column("Category", formats.words),
        Column("Channel", formats.words),
        Column("Amount", formats.money),
        Column("Outcome", _outcome, numeric=False),
        Column("Fraud score", rate),
        Column("In truth", _truth, numeric=False),
    ]
    rows = [_cells(row, row) for row in found.rows]
    saved = [[*_cells(row, row["response_code"]), outcome(row)] for row in found.rows]
    header = ["Answer" if column.title == "Outcome" else column.title for column in columns]
    csv = csv_button(f"Attempts, page {found.page}", [*header, "Outcome"], saved)
    title = formats.counted(found.total, "attempt")
    return kit.card(title, Table(None, columns, rows), action=_pager(visit, query, found, csv))


def _opener(visit: Visit, query: dict[str, str], payment_id: int) -> kit.Node:
    return kit.link(str(payment_id), visit.address("/payments", **query, id=payment_id))


def _cells(row: dict[str, Any], answer: object) -> list[Any]:
    facts = ("payment_id", "time", "card_id", "merchant", "category", "channel")
    amount = major(row["amount_minor"])
    return [*(row[name] for name in facts), amount, answer, row["fraud_score"], row["fraud_type"]]


def _outcome(row: dict[str, Any]) -> kit.Node:
    """The page has room for one column: why it was declined, or what became of the approval."""
    return _answer(row["response_code"]) if row["fate"] == "declined" else outcome(row)


def _pager(visit: Visit, query: dict[str, Any], found: Found, csv: kit.Node) -> kit.Node:
    def turn(label: str, page: int) -> kit.Node:
        address = visit.address("/payments", **query | {"page": page})
        return kit.link_button(label, address) if 1 <= page <= found.pages else None

    place = f"Page {formats.count(found.page)} of {formats.count(found.pages)}"
    turns = turn("Previous", found.page - 1), turn("Next", found.page + 1)
    return kit.element(".pager", kit.element("span.note", place), turns, csv)


def _answer(code: str) -> kit.Node:
    response = Response.from_code(code)
    return response.label if response is Response.APPROVED else f"{response.label} ({code})"


def _truth(fraud_type: str) -> kit.Node:
    return "Genuine" if fraud_type == "none" else kit.badge(formats.words(fraud_type), "bad")


def _one_payment(visit: Visit, query: dict[str, str]) -> kit.Node:
    back = kit.link_button("All payments", visit.address("/payments", **query))
    try:
        payment_id = parse_id(visit.query["id"])
        story = tell(visit.run, payment_id)
    except InputError as error:
        return [visit.header("Payments", None, back), kit.error(error.problems)]
    payment = next(a.payment for a in story.attempts if a.payment.payment_id == payment_id)
    links = [
        kit.link_button("This card", visit.address("/payments", card=payment.card_id)),
        kit.link_button("This merchant", visit.address("/payments", merchant=payment.merchant_id)),
    ]
    others = [
        kit.link_button(
            f"Attempt {attempt.payment.attempt}",
            visit.address("/payments", **query, id=attempt.payment.payment_id),
        )
        for attempt in story.attempts
        if attempt.payment is not payment
    ]
    files = downloads(story, f"payment-{payment_id}")
    stage = exports.full_window(story, others[:MOST_LINKS], files, links, back)
    return [stage, _attempts(visit, query, story, payment_id), _details(story)]


def _attempts(visit: Visit, query: dict[str, str], story: Story, opened_id: int) -> kit.Node:
    if len(story.attempts) == 1:
        return None
    columns = [
        Column("Payment", partial(_opener, visit, query), numeric=False),
        Column("Card"),
        Column("Answer", _answer, numeric=False),
        Column("Outcome"),
    ]
    rows = [
        [a.payment.payment_id, card_label(a), a.response.code, outcome(a.payment.cells)]
        for a in story.attempts
    ]
    table = Table(None, columns, rows, highlight=[row[0] for row in rows].index(opened_id))
    return kit.card("Attempts at this purchase", table)


def _details(story: Story) -> kit.Node:
    timing, score, fees, *order = (
        kit.card(title, Table.of_text(header, rows) if rows else None, note=note)
        for title, note, header, rows in story.details
    )
    return [kit.grid(timing, score), fees, order]
