"""ISO 8583-style messages: the 1987 layout in ASCII, which is no real network's dialect."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import iso8583
from iso8583.specs import default_ascii

from ...core.money import format_money, major
from ...core.trades import CATEGORY_OF_MCC
from ...core.vocabulary import Channel
from .card_numbers import mask
from .responses import GOOD, Response

# A message's values by the number of their data element, with its type under "t".
Fields = dict[str, str]

# How the card was read, and the circumstances (second-hand: Visa's codes).
_ENTRY = {
    Channel.CHIP: ("051", "00"),
    Channel.CONTACTLESS: ("071", "00"),
    Channel.SWIPE: ("901", "00"),
    Channel.KEYED: ("012", "08"),
    Channel.ONLINE: ("012", "59"),
    Channel.RECURRING: ("102", "08"),
}
_VERIFICATION = "51"
_AUTHENTICATED = "3DS"  # each network has its own field and values for this
_ECHOED = ("2", "3", "4", "7", "11", "32", "37", "41", "42", "49")

_NAMES = {
    "t": "Message type",
    "p": "Bitmap",
    "1": "Second bitmap",
    "2": "Card number",
    "3": "Processing code",
    "4": "Amount",
    "7": "Transmission time",
    "11": "Trace number",
    "12": "Local time",
    "13": "Local date",
    "14": "Expiry",
    "18": "Merchant category",
    "22": "Entry mode",
    "25": "Condition",
    "32": "Acquirer",
    "37": "Retrieval reference",
    "38": "Approval code",
    "39": "Response code",
    "41": "Terminal",
    "42": "Merchant",
    "43": "Name and place",
    "48": "Additional data",
    "49": "Currency",
    "90": "Original message",
}
_MEANINGS = {
    "t": {
        "0100": "Authorization request",
        "0110": "Authorization response",
        "0120": "Advice",
        "0121": "Advice, repeated",
        "0130": "Advice acknowledged",
        "0400": "Reversal",
        "0401": "Reversal, repeated",
        "0410": "Reversal acknowledged",
    },
    "3": {"000000": "Purchase"},
    "18": {str(mcc): category.label for mcc, category in CATEGORY_OF_MCC.items()},
    "22": {
        "051": "Chip",
        "071": "Contactless",
        "901": "Magnetic stripe",
        "012": "Typed in",
        "102": "Card on file",
    },
    "25": {
        "00": "Face to face",
        "08": "Mail, phone or recurring",
        "59": "Online",
        _VERIFICATION: "Check only",
    },
    "39": {response.code: response.label for response in Response},
    "48": {_AUTHENTICATED: "Authenticated by 3-D Secure"},
    "49": {"840": "US dollars"},
}
_LAYOUTS = {
    "p": "One bit for each of fields 1 to 64",
    "1": "One bit for each of fields 65 to 128",
    "2": "Masked here; sent in full",
    "7": "Month, day, hour, minute, second",
    "11": "Matches an answer to its request",
    "12": "Hour, minute, second",
    "13": "Month, day",
    "14": "Year, month",
    "37": "Follows the payment through its life",
    "90": "Its type, trace number, time and acquirer",
}


class DataElement(NamedTuple):
    number: str  # blank for the type and the first bitmap
    name: str
    value: str
    meaning: str


@dataclass(frozen=True)
class IsoAuthorization:
    """What the messages about one attempt are made from."""

    number: str
    expires: datetime
    amount_minor: int
    sent: datetime
    local_time: datetime
    trace: int
    mcc: int
    channel: Channel
    terminal: str
    merchant_id: int
    merchant_name: str
    approval_code: str
    authenticated: bool = False
    acquirer: str = "123456"
    city: str = "Springfield"

    def request(self) -> Fields:
        entry, condition = _ENTRY[self.channel]
        return {
            "t": "0100",
            "2": self.number,
            "3": "000000",
            "4": f"{self.amount_minor:012d}",
            **_stamp(self.sent, self.trace),
            "12": f"{self.local_time:%H%M%S}",
            "13": f"{self.local_time:%m%d}",
            "14": f"{self.expires:%y%m}",
            "18": f"{self.mcc:04d}",
            "22": entry,
            "25": condition if self.amount_minor else _VERIFICATION,
            "32": self.acquirer,
            "37": f"{self.sent.year % 10}{self.sent:%j%H}{self.trace % 10**6:06d}",
            "41": self.terminal,
            "42": f"MERCH{self.merchant_id:010d}",
            "43": f"{_plain(self.merchant_name):25.25}{_plain(self.city):13.13}US",
            **({"48": _AUTHENTICATED} if self.authenticated else {}),
            "49": "840",
        }

    def answer(self, response: Response) -> Fields:
        approval = {"38": self.approval_code} if response in GOOD else {}
        return reply_to(self.request(), response) | approval

    def advice(self) -> Fields:
        return self.request() | self.answer(Response.APPROVED) | {"t": "0120"}

    def reversal(self, sent: datetime, trace: int) -> Fields:
        original = self.request()
        about = f"0100{original['11']}{original['7']}{self.acquirer:0>11}{'':0>11}"
        return _echo(original) | _stamp(sent, trace) | {"t": "0400", "90": about}


def reply_to(message: Fields, response: Response = Response.APPROVED) -> Fields:
    return _echo(message) | {"t": f"{int(message['t']) + 10:04d}", "39": response.code}


def repeat_of(message: Fields) -> Fields:
    return message | {"t": message["t"][:3] + "1"}


def encode(message: Fields) -> str:
    return iso8583.encode(dict(message), default_ascii)[0].decode("ascii")


def encode_masked(message: Fields) -> str:
    return encode(message | {"2": mask(message["2"])})


def describe(message: Fields) -> list[DataElement]:
    """Each field as it is decoded again, with the card number masked."""
    decoded = iso8583.decode(encode_masked(message).encode(), default_ascii)[0]
    return [
        DataElement(key if key.isdigit() else "", name, decoded[key], _meaning(key, decoded[key]))
        for key, name in _NAMES.items()
        if key in decoded
    ]


def _meaning(key: str, value: str) -> str:
    if key == "4":
        return format_money(major(int(value)))
    return _MEANINGS[key][value] if key in _MEANINGS else _LAYOUTS.get(key, "")


def _stamp(sent: datetime, trace: int) -> Fields:
    return {"7": f"{sent:%m%d%H%M%S}", "11": f"{trace % 10**6:06d}"}


def _echo(message: Fields) -> Fields:
    return {key: message[key] for key in _ECHOED}


def _plain(text: str) -> str:
    """In the capitals that the format allows: "Café" is "CAFE"."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.upper()) if " " <= c <= "~")
