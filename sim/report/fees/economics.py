"""Fee and rewards economics in words and tables, for the terminal and the Rewards page alike."""

from collections.abc import Sequence
from dataclasses import astuple, replace

from ....core import formats
from ....core.units import DAY, format_percent
from ...economics.overview import Economics
from ...economics.profit import MONTHS_OUTSTANDING, BreakEven, Profit
from ...economics.transfers import BOSTON_FED, Way
from ..tables import Column, Table, columns, dollars, rate, signed

FEWEST_CARDHOLDERS = 500  # below this, a band of income or a card product has only a few
ADJUSTED = "After adjusting (assumed)"
NO_CREDIT = "Nobody in this run has a credit card"
PARTIES = {
    "shoppers": "Shoppers, through prices",
    "merchants": "Merchants",
    "providers": "Payment providers",
    "networks": "Card networks",
    "issuers": "Card issuers",
    "rewards_cardholders": "Rewards cardholders",
}


def basis(result: Economics) -> str:
    rules = (
        f"The run's payments under the regulation {result.regulation}, with earn rates at "
        f"{format_percent(result.earn_scale)} of the usual."
    )
    if result.adjusted and not _has_adjusted(result):
        return f"{rules} Adjusting changes nothing here."
    return f"{rules} {adjusting(result)}" if result.adjusted else rules


def adjusting(result: Economics) -> str:
    shares = {key: format_percent(share) for key, share in result.assumptions.items()}
    return (
        f"Adjusting is assumed, not simulated: flat prices follow "
        f"{shares['flat_rate_pass_through']} of the change in costs from today's US rules, rewards "
        f"{shares['pass_through']} of the change in interchange (but stop at zero), and shelf "
        f"prices {shares['price_pass_through']} of the change in fees. Nobody changes how they pay."
    )


def _has_adjusted(result: Economics) -> bool:
    return result.gains["adjusted"] != result.gains["immediate"]


def follow_the_money(result: Economics) -> str:
    kind = next((k for k in ("rewards-credit", "all-cards") if k in result.per_hundred), None)
    if kind is None:
        return "No sale cleared in this run, so there are no fees to follow."
    split = result.per_hundred[kind]
    card = "a rewards card" if kind == "rewards-credit" else "a card"
    assumed = result.adjusted and _has_adjusted(result)
    opening = "If prices and rewards adjust as assumed, then of" if assumed else "Of"
    return (
        f"{opening} $100 spent on {card}, the merchant pays {formats.money(split.merchant_fees)}. "
        f"The issuer gets {formats.money(split.issuers)} of that, "
        f"and the cardholder earns {formats.money(split.rewards)} in rewards."
    )


def per_hundred(result: Economics) -> Table:
    rows = [
        (
            *(formats.words(kind), s.merchant_fees, s.providers, s.processing),
            *(s.network_fees, s.issuers, s.rewards, s.partners, s.issuers_keep),
        )
        for kind, s in result.per_hundred.items()
    ]
    titles = ["Merchant pays", "To provider", "For processing", "To network", "To issuer"]
    titles += ["Rewards", "Partner's share", "Issuer keeps"]
    note = (
        "The fee includes monthly and dispute fees. The issuer's part is interchange, or the whole "
        "fee where a merchant deals with Amex itself. Rewards are as earned, before any lapse."
    )
    headings = [Column("Card"), *columns(formats.money, *titles)]
    return Table("Where the fee on $100 goes", headings, rows, note)


def averages(result: Economics) -> Table:
    names = {
        "credit_interchange": "Interchange on credit cards",
        "debit_interchange": "Interchange on debit cards",
        "regulated_share_of_debit": "Debit spending at large, regulated banks",
        "rewards_to_credit_interchange": "Rewards as a share of credit interchange",
    }
    rows = [(name, result.averages[key]) for key, name in names.items()]
    note = (
        "Downgrades (dearer rates for sales that missed a rule, such as clearing in time) added "
        f"{formats.round_money(result.downgrade_cost)} to the interchange on these payments."
    )
    headings = [Column("Figure"), Column("Share", rate)]
    return Table("Averages, with Amex left out", headings, rows, note)


def profit(rows: Sequence[Profit], by: str) -> Table:
    titles = ["Spending", "From merchants", "Annual fee", "Interest"]
    titles += ["Rewards", "Partner", "Fraud", "Credit losses", "Funds", "Account"]
    result = [Column("Profit", dollars), Column("Return on balances", formats.percent)]
    return Table(
        f"Issuer's yearly profit on a credit card, by {by}",
        [
            Column(by.capitalize()),
            *result,
            Column("Cards", formats.count),
            *columns(dollars, *titles),
        ],
        [(name, gain, share, *rest) for name, *rest, gain, share in map(astuple, rows)],
        "Before tax. From merchants come interchange and Amex's own fees. Rewards are net of "
        "points that lapse, with caps as in a whole quarter. Annual fees, interest, credit losses "
        "and the costs of funds and of the account come from assumed rates. Fraud is lumpy, so a "
        "small run gives a rough figure.",
        nothing=NO_CREDIT,
    )


def break_even(result: Economics) -> Table:
    def row(even: BreakEven) -> tuple[object, ...]:
        if even.too_close:
            return even.name, even.margin, even.yearly_cost, "too close to call", None
        spending = "never" if even.yearly_spending is None else even.yearly_spending
        return even.name, even.margin, even.yearly_cost, spending, even.credit_limit

    headings = [
        Column("Card product"),
        Column("Issuer keeps of spending", rate),
        Column("Yearly cost, less fee", dollars),
        Column("Yearly spending needed", lambda s: s if isinstance(s, str) else dollars(s)),
        Column("Credit limit needed", dollars),
    ]
    note = (
        "For someone who pays in full and so brings no interest. A bonus stops at its cap, and "
        "fraud is at this run's rate on all credit cards. Assumed: the cost of an account, and "
        f"that a limit must hold {MONTHS_OUTSTANDING} months of spending."
    )
    if any(even.too_close for even in result.break_even):
        note += " Too close to call: what the issuer keeps is within the error of that fraud rate."
    rows, nothing = [*map(row, result.break_even)], "Nobody in this run used a rewards card"
    return Table("When a rewards card breaks even", headings, rows, note, nothing=nothing)


def who_pays_method(result: Economics) -> str:
    shares = {key: format_percent(share) for key, share in result.assumptions.items()}
    return (
        "A shop has one price for everyone. A person gains the payment costs that they cause, less "
        "those that they pay in prices, plus rewards, so the gains add up to the rewards paid. "
        "Interest and annual fees are left out. "
        f"Assumed: {shares['price_pass_through']} of costs go into prices, and "
        f"{shares['cash_share']} of spending is cash, which costs a shop "
        f"{shares['cash_cost']}."
    )


def by_income(result: Economics) -> Table:
    ways = [f"On {way.label.lower()}" for way in Way]
    headings = [Column("Income"), Column("Spending", dollars), *columns(signed, *ways, "Net gain")]
    rows = [
        (t.name, t.spending, *t.gain_by_way.values(), t.gain) for t in result.transfers.by_income
    ]
    note = "A run has no cash, so everyone is assumed to spend the same sum in it."
    return Table("Yearly gain or loss a person, by income and way of paying", headings, rows, note)


def beside_boston_fed(result: Economics) -> Table:
    transfers = result.transfers
    gains = {band.name: band.gain for band in transfers.by_income}
    rows = [
        ("Pays by cash or debit", transfers.cash_and_debit, BOSTON_FED["cash_and_debit"]),
        ("Pays by credit card", transfers.credit, BOSTON_FED["credit"]),
        ("Income under $20k", gains.get("Under $20k"), BOSTON_FED["lowest_income"]),
        ("Income of $150k and over", gains.get("$150k and over"), BOSTON_FED["highest_income"]),
    ]
    headings = [Column("Who"), *columns(signed, "Here, a person", "Boston Fed, a household")]
    note = (
        "The first two rows are for someone of average spending who always pays in that way. "
        f"Published in {BOSTON_FED['source']}. It counts households, in the dollars of its day."
    )
    return Table("Yearly gain or loss, beside the Boston Fed's", headings, rows * bool(gains), note)


def gains(result: Economics) -> Table:
    immediate, adjusted = result.gains["immediate"], result.gains["adjusted"]
    rows = [(name, immediate[key], adjusted[key]) for key, name in PARTIES.items()]
    return Table(
        "Change from today's US rules",
        [Column("Party"), *columns(signed, "At once", ADJUSTED)],
        rows * any(immediate.values()),
        f"Over the whole run, with rewards net of points that lapse. {adjusting(result)}",
    )


def sampling(one_in: int) -> str | None:
    return f"Changes are estimated from one payment in {one_in}." if one_in > 1 else None


def yearly_caveat(result: Economics) -> str | None:
    """Why this run is a poor guide to a year, if it is."""
    people = result.cardholders
    doubts = {
        f"are scaled up from only {formats.duration(result.days * DAY)}": result.days < 7,
        f"rest on only {formats.counted(people, 'cardholder')}": people < FEWEST_CARDHOLDERS,
        "take this run's special events to recur all year": result.eventful,
    }
    found = " and ".join(doubt for doubt, holds in doubts.items() if holds)
    return f"Yearly figures {found}, so they are rough." if found else None


def economics_tables(result: Economics) -> list[Table]:
    incomes = by_income(result)
    return [
        per_hundred(result),
        gains(result),
        averages(result),
        profit(result.profit_by_programme, "card product"),
        profit(result.profit_by_score, "credit score"),
        break_even(result),
        replace(incomes, note=f"{who_pays_method(result)} {incomes.note}"),
        beside_boston_fed(result),
    ]
