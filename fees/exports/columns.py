"""Which columns play which role, in a file that is read by evidence."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...core.tables.questions import Interview, Place, Question
from ...core.tables.survey import Survey
from ...core.tables.totals import is_called_total
from .layouts import vocabulary

Roles = dict[str, list[str]]  # the columns of each role, best first

# The words by which a column of each role is known.
TELLING = {
    "method": ("card", "card_hint", "cash", "not_card"),
    "type": ("sale", "refund", "payout", "dispute", "card_fee", "other"),
    "status": ("paid", "unpaid", "authorized", "settling", "refund"),
}
_TRAITS = {"brand": "brand", "funding": "funding", "entry": "channel"}
_BY_NAME = (
    "payment_id",
    "order_id",
    "item",
    "buyer",
    "note",
    "card_number",
    "source",
    "country",
    "void_note",
    "paid_date",
    "approval",
    "sales_count",
)
_WORDY = ("note", "item", "buyer", *_TRAITS)  # columns that may remark on a row as well
_MOST_TENDERS = 5
_LIKE_A_DATE = r"\d[-/. ]+\w+[-/., ]+\d|\pL{3}\.? \d\d?\pL*,? \d{4}"
_FLAGS = ("paid_flag", "void_flag", "refund_flag", "return_flag", "card_flag", "cash_flag")


def recognise_columns(survey: Survey, settled: Roles) -> Roles:
    """Every role but those of money. A role in `settled` keeps the columns that it has there."""
    taken = {name for role in ("amount", "fee", *TELLING) for name in settled.get(role, [])}
    filled = {name for name, cells in survey.columns.items() if not cells.missing.all()} - taken
    found: Roles = {
        role: [name for name in survey.named(role) if name in filled]
        for role in (*_BY_NAME, "period", "clock")
    }
    found |= {role: _id_columns(survey, found[role]) for role in ("payment_id", "order_id")}
    yes_or_no = vocabulary().pattern("yes", "no")
    for role in _FLAGS:
        found[role] = [
            name
            for name in survey.named(role)
            if name in filled and survey.share(name, yes_or_no) > 0.9
        ]
    ticked = {name for role in _FLAGS for name in found[role]}
    found["card_number"] = [name for name in found["card_number"] if name not in ticked]
    for role, name in _telling_columns(survey, taken | ticked):
        found.setdefault(role, []).append(name)
    found |= {role: _trait_column(survey, role) for role in _TRAITS}
    found["units"] = [name for name in survey.named("quantity") if name in survey.figures]
    found["date"] = _date_column(survey, taken)
    found["shipped"] = [
        name
        for name in survey.named("shipped")
        if name in filled and survey.figures.get(name, survey.rows).any()
    ]
    roles = found | settled
    placed = {name for role, names in roles.items() if role not in _WORDY for name in names}
    others = [n for n in survey.categories if n not in survey.named("unrelated", "status")]
    if not roles.get("status"):  # an order that was cancelled may never have been charged
        others += survey.named("fulfilment")
    remarks = dict.fromkeys([*roles["note"], *roles["item"], *others])
    roles["remark"] = [name for name in remarks if name not in placed]
    if roles["item"] and not any(map(roles.get, ("receipt", "payment_id", "order_id"))):
        spare = filled - placed - {*roles["item"], *survey.named("price", "year", "day", "hour")}
        runs = (n for n in survey.columns if n in spare and _numbers_receipts(survey, n, roles))
        roles["run_id"] = [*islice(runs, 1)]
    return roles


def ask_for_tender(survey: Survey, roles: Roles, interview: Interview) -> list[str]:
    """A column of a few unknown words may be the tender, if its name or the file's is strange."""
    placed = {name for role, names in roles.items() if role != "remark" for name in names}
    if survey.named("total", "amount", "takings", "subtotal", "date"):
        placed |= {*survey.columns} - {*survey.named("some_method")}
    spare = [
        name
        for name in survey.categories
        if name not in placed and 1 < len(survey.columns[name].codes()[1]) <= _MOST_TENDERS
    ]
    if not spare or len(survey.rows) <= _MOST_TENDERS:
        return []
    choices = {name: f'"{name}"' for name in spare} | {"none": "None: all were paid by card"}
    text = "Which column says how each sale was paid?"
    answer = interview.ask(Question("tender", text, choices, spare[0], Place.of(survey.rows)))
    return [name for name in spare if name == answer]


def currency_column(survey: Survey, amount: str) -> list[str]:
    """Of several, the one that is named like the amount, or else the plainest or the nearest."""
    named, order = survey.named("currency"), [*survey.columns]
    coded = [name for name in survey.categories if survey.holds_currencies(name)]
    stem = amount.lower().partition("amount")[0]

    def distance(name: str) -> tuple[bool, bool, int]:
        is_akin = bool(stem) and name.lower().startswith(stem)
        return not is_akin, name not in named, abs(order.index(name) - order.index(amount))

    return sorted([*named, *coded], key=distance)[:1]


def _id_columns(survey: Survey, named: list[str]) -> list[str]:
    """A "Tran Code" that mostly says "Purchase" is a kind of row."""
    sale = vocabulary().opening("sale") + r"\PN*$"
    return [n for n in named if n not in survey.categories or survey.share(n, sale) < 0.5]


def _telling_columns(survey: Survey, taken: set[str]) -> Iterator[tuple[str, str]]:
    """The columns that say how a row was paid, what it is or how it ended."""
    ranks = {role: survey.ranks(role) for role in TELLING}
    ids = _id_columns(survey, survey.named("order_id", "payment_id"))
    unrelated = {*survey.named("unrelated", "item"), *ids, *taken}
    # Where one column says whether the payment went through, the order's status does not.
    exact = [name for name, rank in ranks["status"].items() if rank == 0]
    for name in dict.fromkeys([*survey.named(*TELLING), *survey.categories]):
        is_coded = name in ranks["status"] or survey.figures.get(name, survey.rows).max() < 10
        if name in unrelated or not (
            name in survey.categories or is_coded or name in ranks["method"]
        ):
            continue
        cells = survey.columns[name]
        if cells.missing.all() or (name in survey.figures and not is_coded):
            continue
        if is_called_total(cells)[~cells.missing].mean() >= 0.5:  # a summary beside the table
            continue
        role = _role_of(survey, name, {r: ranks[r][name] for r in ranks if name in ranks[r]})
        if role and not (role == "status" and exact and name not in exact):
            yield role, name


def _role_of(survey: Survey, name: str, named: dict[str, int]) -> str | None:
    """The values decide. A name only lowers the bar, or stands in where no value is known."""

    def share(*meanings: str) -> float:
        return survey.share(name, vocabulary().pattern(*meanings))

    shares = {role: share(*meanings) for role, meanings in TELLING.items()}
    is_note = name in survey.named("note")
    plain, tenders = (
        survey.share(name, vocabulary().opening(*meanings))
        for meanings in (("card", "cash"), TELLING["method"])
    )
    names_a_tender = survey.share(name, vocabulary().pattern("noted_tender")) > 0
    is_ledger = all(survey.share(name, vocabulary().opening(m)) for m in ("sale", "spending"))
    is_ledger |= survey.share(name, "^payments?$") >= 0.25  # among a receipt's other lines
    fits = {
        "method": (plain > 0 or names_a_tender) and tenders >= (0.8 if is_note else 0.3),
        "type": share("sale") > 0 and (shares["type"] >= (0.8 if is_note else 0.5) or is_ledger),
        "status": share("paid", "authorized") > 0 and shares["status"] >= (0.8 if is_note else 0.6),
    }
    roles = [role for role in TELLING if fits[role] or (named and role in named and shares[role])]
    if name not in survey.categories and name not in survey.figures and max(shares.values()) < 0.5:
        return None  # such as "Paid by" with people's names
    if "type" in named and shares["status"] and not roles:
        roles = ["type"]
    if roles:
        return max(roles, key=lambda role: (shares[role], role in named))
    if name in survey.figures:
        named.pop("type", None)
    # "Type" alone is as often a kind of goods.
    return next((role for role, rank in named.items() if role != "type" or rank == 0), None)


def _numbers_receipts(survey: Survey, name: str, roles: Roles) -> bool:
    """Whatever its name: each of its numbers heads one short run of different items."""
    cells = survey.columns[name]
    steps, items = (np.diff(c.codes()[0]) for c in (cells, survey.columns[roles["item"][0]]))
    if not ((steps >= 0).all() and cells.holds(r"^\PN*\d[\w-]*$").all()):
        return False
    return 1 < (steps == 0).sum() <= 0.85 * len(steps) and (items[steps == 0] != 0).mean() > 0.8


def _trait_column(survey: Survey, role: str) -> list[str]:
    pattern, unrelated = vocabulary().pattern(_TRAITS[role]), survey.named("unrelated")
    shares = {n: survey.share(n, pattern) for n in survey.categories if n not in unrelated}
    if role == "funding":  # beside debit cards, "credit" is a kind of card too
        shares = {n: survey.share(n, "debit|credit") for n, share in shares.items() if share}
        shares = {n: s for n, s in shares.items() if not survey.share(n, "direct ?debit")}
    by_value = sorted((n for n in shares if shares[n] >= 0.2), key=lambda name: -shares[name])
    return [*(name for name in survey.named(role) if name in survey.categories), *by_value][:1]


def _date_column(survey: Survey, taken: set[str]) -> list[str]:
    named = [name for name in survey.named("date") if name not in taken]
    others = {*survey.named("other_date"), *survey.figures}
    spelled = (
        name
        for name, cells in survey.columns.items()
        if name not in others and cells.holds(_LIKE_A_DATE).sum() * 2 > len(cells)
    )
    dated = next((name for name in (*named, *spelled) if survey.holds_dates(name)), None)
    return (
        [dated] if dated else [name for name, rank in survey.ranks("date").items() if not rank][:1]
    )
