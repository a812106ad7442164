"""The rules and arithmetic behind a sale's fees, which a run does not keep."""

from ...core.money import major
from ...core.units import moment_at
from ...fees.quotes import Quote, quote
from ...fees.tariff import Tariff
from ..scenario.schema import Scenario
from .records import Attempt


def sale_quote(attempt: Attempt, scenario: Scenario) -> Quote | None:
    """The sale priced again, or None if nothing cleared."""
    payment, merchant = attempt.payment, attempt.merchant
    if not payment.cleared_minor:
        return None
    return quote(
        str(major(payment.cleared_minor)),
        merchant.plan,
        tariff=Tariff(scenario.fees),
        card=payment.card,
        category=payment.category,
        channel=payment.channel,
        volume=str(major(merchant.monthly_volume_minor)),
        address_checked=payment.address_checked,
        days_to_clear=payment.days_to_clear,
        date=moment_at(payment.time),
    )
