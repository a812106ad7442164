"""One set of invented payments, written in the layouts that labelled files come in."""

import numpy as np
import pandas as pd
import pytest

from fourparty.core.errors import InputError
from fourparty.core.vocabulary import Channel
from fourparty.fraud.labelled import read_labelled

ROW = pd.Series(range(90))
TIME = pd.Timestamp("2026-02-27 00:05") + pd.to_timedelta(ROW**2 * 7, unit="min")
SECONDS = (TIME - pd.Timestamp(0)) // pd.Timedelta("1s")
CARD, AMOUNT, FRAUD = ROW % 12, 5.25 + ROW, (ROW % 9 == 4).astype(int)
PLAIN = {"time": TIME, "card": CARD, "amount": AMOUNT, "is_fraud": FRAUD}


def spelled(layout):
    return TIME.dt.strftime(layout)


def words(genuine, fraud):
    return FRAUD.map({0: genuine, 1: fraud})


def without(*names):
    return {name: column for name, column in PLAIN.items() if name not in names}


@pytest.fixture
def read(tmp_path):
    def write_and_read(columns, suffix="csv", roles=None, **options):
        frame, file = pd.DataFrame(columns), tmp_path / f"data.{suffix}"
        frame.to_parquet(file) if suffix == "parquet" else frame.to_csv(file, index=False)
        return read_labelled(file, roles or {}, **options)

    return write_and_read


def assert_is_the_plain_file(data):
    assert data.attempts["time"].tolist() == SECONDS.tolist()
    assert data.attempts["card"].tolist() == CARD.tolist()
    assert data.attempts["amount"].tolist() == AMOUNT.tolist()
    assert data.attempts["is_reported"].tolist() == FRAUD.tolist()


TIMES = {
    "split": {"Year": TIME.dt.year, "Month": TIME.dt.month, "Day": TIME.dt.day}
    | {"Time": spelled("%H:%M")},
    "named month": {"year": spelled("%y"), "month": spelled("%b"), "day": spelled("%d")}
    | {"hour": TIME.dt.hour, "minute": TIME.dt.minute},
    "day of year": {"year": TIME.dt.year, "day_of_year": TIME.dt.day_of_year}
    | {"hour_of_day": TIME.dt.hour, "minute_of_hour": TIME.dt.minute},
    "compact": {"timestamp": spelled("%Y%m%d%H%M%S").astype(int)},
    "compact float": {"timestamp": spelled("%Y%m%d%H%M%S").astype(float)},
    "compact minutes": {"TXN_TS": spelled("%Y%m%d%H%M").astype(int)},
    "compact ISO": {"EVENT_TIMESTAMP": spelled("%Y%m%dT%H%M%SZ")},
    "HHMMSS": {"transactionDate": spelled("%Y%m%d").astype(int)}
    | {"transactionTime": spelled("%H%M%S").astype(int)},
    "HHMM": {"date": spelled("%d/%m/%Y"), "time": spelled("%H%M")},
    "seconds of the day": {"date": TIME.dt.date, "time": SECONDS % 86_400},
    "twelve hours": {"trans_date": spelled("%d-%b-%y"), "trans_time": spelled("%I:%M:%S %p")},
    "an hour beside it": {"Transaction Date": TIME, "Transaction Hour": TIME.dt.hour},
    "a sign-up": {"signup_time": TIME - pd.Timedelta("40D"), "purchase_time": TIME},
    "a booking": {"bookingdate": TIME + pd.to_timedelta(FRAUD * 30, "D"), "creationdate": TIME},
    "Portuguese": {"Dia": spelled("%Y-%m-%d"), "Hora": spelled("%H:%M:%S")},
    "by values alone": {"päivä": spelled("%d.%m.%Y"), "kello": spelled("%H:%M")},
    "milliseconds": {"ts": SECONDS * 1_000},
    "one offset": {"time": spelled("%Y-%m-%dT%H:%M:%S+05:45")},
}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("name", TIMES)
def test_a_time_however_it_is_split_or_spelled(read, name, suffix):
    assert_is_the_plain_file(read(without("time") | TIMES[name], suffix))


@pytest.mark.parametrize(
    "columns",
    [
        {"User": CARD // 2, "Card": CARD % 2, "Amount": "$" + AMOUNT.astype(str)}
        | {"Is Fraud?": words("No", "Yes")},
        {"user_id": ROW, "card_number": "400000******01" + CARD.astype(str)}
        | {"eur_amount": AMOUNT, "is_credit": ROW % 2 == 0, "has_cbk": FRAUD == 1},
        {"CustomerId": CARD, "card": "Visa", "Value": AMOUNT, "FraudResult": FRAUD},
        {"Cardnum": CARD + 5 * 10**9, "Amount": AMOUNT, "class": "retail", "Fraud": FRAUD},
        {"accountNumber": CARD, "chargeback_amount": AMOUNT * FRAUD, "purchase_value": AMOUNT}
        | {"Previous_Fraudulent_Activity": ROW % 2, "Fraud_Label": FRAUD, "fraud_score": ROW / 90},
        {"Cartão": CARD, "Valor": AMOUNT, "CBK": words("Não", "Sim")},
        {"ENTITY_ID": CARD, "order_price": AMOUNT, "EVENT_LABEL": words("legit", "fraud")},
        {"Sender_account": CARD, "Amount Paid": AMOUNT, "Is_laundering": FRAUD},
    ],
    ids=lambda columns: list(columns)[-1],
)
def test_other_roles_by_their_names_and_values(read, columns):
    assert_is_the_plain_file(read({"time": TIME} | columns, "csv.gz"))


def test_a_column_that_is_mostly_blank_keeps_its_role(read):
    data = read(PLAIN | {"dist1": AMOUNT.where(ROW % 10 == 0), "device": "mobile"})
    assert data.attempts["distance_km"][10] == 15.25 and "device" not in data.columns
    assert "kinds of device" in data.notes[0]


def test_the_channel_is_found_by_its_words(read):
    chip = ROW.map(lambda row: ["Chip Transaction", "Online Transaction", "Tap"][row % 3])
    found = read(PLAIN | {"Use Chip": chip, "Transaction Type": "purchase"}).attempts["channel"]
    assert found[:3].tolist() == [Channel.CHIP, Channel.ONLINE, Channel.CONTACTLESS]


@pytest.mark.parametrize(
    ("layout", "zones"),
    [
        ("%Y-%m-%dT%H:%M:%S", {"+09:00": 9, "-07:00": -7, "Z": 0, "+05:45": 5.75}),
        ("%Y-%m-%d %H:%M:%S.000", {"+01": 1, " -0330": -3.5}),
        ("%m/%d/%Y %I:%M %p", {" EST": -5, " PDT": -7, " GMT+2": 2}),
        ("%Y%m%dT%H%M%S", {"+0900": 9, "Z": 0}),
    ],
)
def test_instants_decide_the_order(read, layout, zones):
    zone = ROW.map(lambda row: list(zones)[row % len(zones)])
    local = TIME + pd.to_timedelta(zone.map(zones), unit="h")
    assert_is_the_plain_file(read(PLAIN | {"time": local.dt.strftime(layout) + zone}))


def test_a_typed_zone_keeps_its_order_as_the_clocks_change(read):
    local = TIME.dt.tz_localize("UTC").dt.tz_convert("America/New_York")
    assert_is_the_plain_file(read(PLAIN | {"time": local}, "parquet"))


@pytest.mark.parametrize("nothing", ["NULL", "NA", "nan", "N/A", "unknown", "-1", ""])
def test_a_placeholder_is_no_card(read, nothing):
    data = read(PLAIN | {"card": CARD.astype(str).mask(CARD == 0, nothing)})
    assert len(np.unique(data.attempts["card"])) == 11 + 8
    assert data.notes == ["The card is blank in 8 of the rows, so each has a new one."]


@pytest.mark.parametrize(
    ("columns", "roles", "message"),
    [
        (
            PLAIN | {"card": words("VISA", "Mastercard")},
            {},
            'brands or kinds of card such as "VISA"',
        ),
        (PLAIN | {"card": "4.11111E+15"}, {}, '"4.11111E\\+15" that a spreadsheet has rounded'),
        (PLAIN | {"pan": "4,11111E+15"}, {"card": "pan"}, "a spreadsheet has rounded"),
        (PLAIN | {"time": "2.02606E+13"}, {}, "rounded by a spreadsheet"),
        (PLAIN | {"time": spelled("%H:%M")}, {}, "has no day.*--column date=NAME"),
        (PLAIN | {"time": spelled("%F %T") + words("+01:00", " IST")}, {}, "row 6.*no offset"),
        (
            without("is_fraud") | {"weekend": ROW % 2, "y": FRAUD},
            {},
            "could be --column label=y or",
        ),
        (without("is_fraud") | {"fraud_check": 1 - FRAUD}, {}, "looks like the label"),
        (without("is_fraud") | {"has_cbk": FRAUD, "fraud_ind": FRAUD}, {}, "several columns like"),
        (without("time") | {"a": TIME, "b": TIME}, {}, "could be --column time=a or"),
        (without("time") | TIMES["split"] | {"Day": 30}, {}, '"2026 2 30" is no day'),
        (PLAIN | {"h": TIME.dt.hour}, {"hour": "h"}, '"h" adds nothing'),
    ],
)
def test_a_doubt_is_named(read, columns, roles, message):
    with pytest.raises(InputError, match=message):
        read(columns, roles=roles)


def test_hidden_dates_are_counted_in_days(read):
    hidden = {"locdt": SECONDS // 86_400 - 20_000, "loctm": spelled("%H%M%S").astype(float)}
    data = read(without("time") | hidden, roles={"date": "locdt", "time": "loctm"})
    assert data.attempts["time"].tolist() == (SECONDS - 20_000 * 86_400).tolist()
