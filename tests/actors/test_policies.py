"""Each decision can be replaced, and each of several actors has settings of its own."""

from dataclasses import replace

import pytest

from fourparty.actors.messages.responses import Response
from fourparty.actors.policies import (
    AuthorizationPolicy,
    Policies,
    RetryPolicy,
    RoutingPolicy,
    ScreeningPolicy,
)
from fourparty.actors.settings import GatewaySettings, PosSettings
from fourparty.core.vocabulary import Decision
from fourparty.fraud.detector import Detector

SMALL_AND_LARGE = {"amount": 10_00}, {"at": "1min", "amount": 600_00}


def test_a_routing_policy_chooses_the_processor(play):
    class ByAmount(RoutingPolicy):
        def route(self, request, now):
            return "processor" if request.amount_minor < 100_00 else "backup-processor"

    routing = ByAmount(GatewaySettings(), ["processor", "backup-processor"])
    run = play(*SMALL_AND_LARGE, policies=Policies(routing=routing))
    assert list(run.payments.processor) == ["processor", "backup-processor"]


def test_a_screening_policy_needs_no_model(play):
    class Limit(ScreeningPolicy):
        def screen(self, request, now):
            return float(
                "nan"
            ), Decision.DECLINE if request.amount_minor > 500_00 else Decision.APPROVE

    run = play(*SMALL_AND_LARGE, policies=Policies(screening=Limit(Detector())))
    assert list(run.payments.response_code) == ["00", "59"]


def test_an_authorization_policy_sees_the_funds_and_cannot_change_the_request(play):
    class KeepHalf(AuthorizationPolicy):
        def authorize(self, request, available_minor):
            with pytest.raises(AttributeError):
                request.amount_minor = 1
            return super().authorize(request, available_minor // 2)

    run = play(*SMALL_AND_LARGE, policies=Policies(authorization=KeepHalf()))
    assert list(run.payments.response_code) == ["00", "51"]


def test_a_retry_policy_chooses_the_wait(play):
    class AfterPayday(RetryPolicy):
        def retry(self, request, response, retries):
            return 86_400 if response is Response.INSUFFICIENT_FUNDS and not retries else None

    policies, funds = (
        Policies(retry=AfterPayday(PosSettings(), 1)),
        {"funds": 100_00, "limit": 900_00},
    )
    run = play(
        {"amount": 500_00},
        settings={"duration": "2d"},
        policies=policies,
        daily_salary=800_00,
        **funds,
    )
    assert list(run.payments.response_code) == ["51", "00"]


def test_the_gateway_works_down_a_list_of_processors(play):
    def three(usual):
        return replace(
            usual, processors=usual.processors | {"third": usual.processors["processor"]}
        )

    down = [
        {"actor": name, "duration": "1h", "down": True}
        for name in ("processor", "backup-processor")
    ]
    settings = {"incidents": down, "gateway.failover_after": 1, "gateway.failback": "1h"}
    run = play({}, {"at": "1min"}, {"at": "2min"}, settings=settings, roster=three)
    assert list(run.payments.processor) == ["processor", "backup-processor", "third"]
    assert list(run.payments.response_code) == ["68", "68", "00"]


@pytest.mark.parametrize(("card", "latency_ms"), [("visa-signature", 350), ("amex", 1_250)])
def test_one_issuer_can_be_slower_than_another(play, card, latency_ms):
    def slow_amex(usual):
        amex = usual.issuers["amex"].model_copy(update={"service": 1.0})
        return replace(usual, issuers=usual.issuers | {"amex": amex})

    assert round(play({}, card=card, roster=slow_amex).payments.latency_ms[0]) == latency_ms


def test_a_merchant_charges_a_card_on_file_by_its_token(play):
    shown = {"merchant": [], "issuer": []}

    class AtTheMerchant(RetryPolicy):
        def retry(self, request, response, retries):
            shown["merchant"].append(request.card)

    class AtTheIssuer(AuthorizationPolicy):
        def authorize(self, request, available_minor):
            shown["issuer"].append(request.card)
            return Response.INSUFFICIENT_FUNDS

    policies = Policies(retry=AtTheMerchant(PosSettings(), 1), authorization=AtTheIssuer())
    play({"channel": "online", "charge_after": "1d"}, policies=policies)
    (sign_up, charge), [at_issuer] = shown.values()
    assert (charge.number, charge.security_code) == ("token-1", None)
    assert at_issuer.number == sign_up.number


def test_a_payment_records_who_carried_and_priced_it(play):
    run = play({}, {"at": "1s", "flaw": "mistyped-number"}, plan="stripe", card="amex")
    sent = run.payments.loc[0, ["processor", "network", "plan", "programme"]]
    assert list(sent) == ["processor", "amex", "stripe", "none"]
    assert list(run.payments.processor.isna()) == [False, True]  # the gateway answered
