"""One payment's fee in words: the rules that match, the arithmetic and each party's share."""

from functools import partial

from ....core.formats import percent
from ....core.money import format_money
from ....fees.quotes import Quote
from ....fees.working import WorkingStep, exact_money

_PARTIES = {
    "issuer": "Card issuer (interchange)",
    "network": "Card network",
    "gateway": "Gateway",
    "provider": "Payment provider",
    "amex": "Amex, dealt with directly",
}


def quote_lines(result: Quote, net: bool) -> list[str]:
    money = partial(exact_money, currency=result.currency)
    fee, kept = money(result.merchant_fee), money(result.net)
    if result.amount < 0:
        headline = f"On a refund of {money(-result.amount)}, {_refund_outcome(result)}."
        if result.fee_kept is not None:
            headline += f" With the sale, the fees come to {money(result.fee_kept)}."
    elif net:
        headline = f"Charge {money(result.amount)}: the fee is {fee} and the merchant keeps {kept}."
    else:
        share = f" ({percent(result.merchant_fee / result.amount, 2)})" if result.amount else ""
        headline = (
            f"On {money(result.amount)} the fee is {fee}{share} and the merchant keeps {kept}."
        )
    lines = [headline, f"{result.plan}: {result.card}, {result.category}, {result.channel}"]
    lines += result.notes

    lines += ["", f"Merchant fee: {fee}, rounded once", *_steps(result.working["merchant_fee"])]
    if result.costs_passed_on:
        lines.append(f"  Card costs passed on: {money(result.costs_passed_on)}")
    if result.interchange is None:
        return [*lines, "", "Interchange and network fees are on file only for US dollars."]
    for title, key in [("Interchange", "interchange"), ("Network fees", "network_fees")]:
        if steps := result.working[key]:
            lines += ["", f"{title}: {money(getattr(result, key))}", *_steps(steps)]
    title = "Who gains or loses by the refund" if result.amount < 0 else "Who keeps the fee"
    shares = result.rounded_shares.items()
    return [*lines, "", title, *(f"  {_PARTIES[party]:<27}{money(s)}" for party, s in shares)]


def citation(step: WorkingStep) -> str:
    return ", ".join(str(part) for part in (step.source, step.as_of, step.status) if part)


def _refund_outcome(result: Quote) -> str:
    fee = format_money(abs(result.merchant_fee), result.currency)
    if result.merchant_fee < 0:
        return f"{fee} of the fee comes back"
    return "no fee comes back" + f", and the refund itself costs {fee}" * bool(result.merchant_fee)


def _steps(steps: list[WorkingStep]) -> list[str]:
    lines = []
    for step in steps:
        lines.append(f"  {step.rule}: {step.arithmetic}")
        if cited := citation(step):
            lines.append(f"    Source: {cited}")
    return lines
