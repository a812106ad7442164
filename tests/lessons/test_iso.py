from dataclasses import replace
from datetime import datetime

import iso8583
import pytest
from iso8583.specs import default_ascii

from fourparty.actors.messages import iso8583 as iso
from fourparty.actors.messages.card_numbers import passes_luhn
from fourparty.actors.messages.responses import Response
from fourparty.core.vocabulary import Channel

DINNER = iso.IsoAuthorization(
    number="4111111111111111",
    expires=datetime(2029, 12, 31),
    amount_minor=42_50,
    sent=datetime(2027, 1, 4, 17, 30, 5),
    local_time=datetime(2027, 1, 4, 12, 30, 5),
    trace=123,
    mcc=5812,
    channel=Channel.CHIP,
    terminal="TERM0001",
    merchant_id=1,
    merchant_name="Example Diner",
    approval_code="A1B2C3",
)
GADGET = replace(
    DINNER,
    amount_minor=129_99,
    sent=datetime(2027, 1, 4, 18, 15),
    local_time=datetime(2027, 1, 4, 13, 15),
    trace=124,
    mcc=5732,
    channel=Channel.ONLINE,
    terminal="WEB00001",
    merchant_id=2,
    merchant_name="Example Gadgets",
)
# Each text was also produced by a second, independent encoder.
EXAMPLES = [
    (
        DINNER.request(),
        "0100723C448108E0800016411111111111111100000000000000425001041730050001231230050104291258"
        "120510006123456700417000123TERM0001MERCH0000000001EXAMPLE DINER            SPRINGFIELD  "
        "US840",
    ),
    (
        DINNER.answer(Response.APPROVED),
        "0110722000010EC08000164111111111111111000000000000004250010417300500012306123456700417000"
        "123A1B2C300TERM0001MERCH0000000001840",
    ),
    (
        GADGET.request(),
        "0100723C448108E0800016411111111111111100000000000001299901041815000001241315000104291257"
        "320125906123456700418000124WEB00001MERCH0000000002EXAMPLE GADGETS          SPRINGFIELD  "
        "US840",
    ),
    (
        GADGET.answer(Response.INSUFFICIENT_FUNDS),
        "0110722000010AC08000164111111111111111000000000000012999010418150000012406123456700418000"
        "12451WEB00001MERCH0000000002840",
    ),
    (
        DINNER.reversal(datetime(2027, 1, 4, 17, 30, 40), 125),
        "0400F220000108C0800000000040000000001641111111111111110000000000000042500104173040000125"
        "06123456700417000123TERM0001MERCH0000000001840010000012301041730050000012345600000000000",
    ),
]


@pytest.mark.parametrize(("message", "text"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_examples_reproduce_byte_for_byte(message, text):
    assert iso.encode(message) == text


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("purchase", ["0100", "0110"]),
        ("timeout-reversal", ["0100", "0110", "0400", "0410"]),
        ("stand-in", ["0100", "0110", "0120", "0121", "0130"]),
        ("card-on-file", ["0100", "0110"]),
        ("three-party", ["0100", "0110"]),
    ],
)
def test_a_lessons_messages_decode_again(told, name, types):
    messages = [step.message for step in told(name).steps if step.message]
    assert list(dict.fromkeys(message["t"] for message in messages)) == types
    for message in messages:
        decoded, _ = iso8583.decode(iso.encode(message).encode(), default_ascii)
        assert {key: decoded[key] for key in decoded.keys() - {"p", "1"}} == message
        assert passes_luhn(message["2"])
        assert [field.value for field in iso.describe(message) if field.number == "2"] == [
            message["2"][:6] + "*" * (len(message["2"]) - 10) + message["2"][-4:]
        ]
        assert len(iso.describe(message)) == len(decoded)


def test_any_name_fits_the_message():
    message = replace(DINNER, merchant_name="Straße Café 東京 of a very long name").request()
    assert message["43"] == "STRASSE CAFE  OF A VERY LSPRINGFIELD  US"
