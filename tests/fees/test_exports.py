"""Invented rows in providers' layouts. Every expected total was added up from the rows."""

import csv
import io
import pickle
from datetime import date

import pytest

from fourparty.core.errors import InputError
from fourparty.core.vocabulary import Brand, Channel, Funding
from fourparty.fees.exports import reading
from fourparty.fees.exports.reading import read_sales
from fourparty.fees.exports.rows import MissingColumnError

SQUARE = """\
Date,Time,Time Zone,Gross Sales,Total Collected,Source,Card,Card Entry Methods,Cash,Fees,Net Total,Card Brand,Event Type,Customer Name
03/01/2026,09:00:00,Eastern Time (US & Canada),$7.00,$8.29,Point of Sale,$8.29,Tapped,$0.00,-$0.37,$7.92,Visa,Payment,Buyer One
03/02/2026,09:00:00,Eastern Time (US & Canada),$9.00,$9.00,Point of Sale,$0.00,N/A,$9.00,$0.00,$9.00,,Payment,
03/03/2026,09:00:00,Eastern Time (US & Canada),$50.00,$50.00,eCommerce Integrations,$30.00,Keyed,$20.00,($1.17),$48.83,American Express,Payment,
03/04/2026,09:00:00,Eastern Time (US & Canada),$0.00,$0.00,Virtual Terminal,"$1,149.00 ",Keyed,$0.00,-$40.37,$0.00,MasterCard,Payment,
03/30/2026,09:00:00,Eastern Time (US & Canada),$0.00,-$5.00,Point of Sale,-$5.00,Dipped,$0.00,$0.00,-$5.00,Visa,Refund,
"""
STRIPE_PAYMENTS = """\
id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Amount Refunded,Converted Currency,Fee,Taxes On Fee,Status,Payment Source Type,Card Funding,Card Issue Country,Customer Email
ch_1,2026-02-01 04:06:57,19.99,0.00,usd,true,19.99,0.00,usd,0.88,0.10,Paid,card,debit,US,buyer@example.com
ch_2,2026-02-02 04:06:57,60.00,60.00,eur,TRUE,65.00,65.00,usd,3.81,0.00,Refunded,three_d_secure_2,credit,DE,
ch_3,2026-02-03 04:06:57,70.00,0.00,usd,false,70.00,0.00,usd,0.00,0.00,Failed,card,credit,US,
ch_4,2026-02-03 04:06:57,70.00,70.00,usd,false,70.00,70.00,usd,0.00,0.00,Refunded,card,credit,US,
py_5,2026-02-04 04:06:57,80.00,0.00,usd,true,80.00,0.00,usd,0.64,0.00,Paid,us_bank_account,,,
,2026-02-05 04:06:57,90.00,,usd,,,,,,,requires_payment_method,,,,
"""
STRIPE_OLD = """\
id,Created (UTC),Amount,Amount Refunded,Currency,Fee,Status
ch_1,2018-02-01 04:06,4800,800,jpy,173,Paid
"""
STRIPE_HISTORY = """\
id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Available On (UTC),Description
txn_1,charge,ch_1,39.00,1.43,37.57,usd,2026-01-05 17:07,2026-01-07 00:00,Refund policy book
txn_2,payment,py_1,39.00,0.31,38.69,usd,2026-01-05 17:07,2026-01-07 00:00,
txn_3,stripe_fee,,-0.27,0.00,-0.27,usd,2026-01-05 17:07,2026-01-07 00:00,
txn_4,payout,po_1,-75.99,0.00,-75.99,usd,2026-01-05 17:07,2026-01-07 00:00,
"""
STRIPE_ITEMIZED = """\
balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,payment_method_type
txn_1,2026-01-05 17:07:58,usd,1.15,0.33,0.82,charge,card
txn_2,2026-01-05 17:07:58,usd,-1.15,0.00,-1.15,refund,card
txn_3,2026-01-05 17:07:58,eur,80.00,3.82,76.18,charge,card_present
txn_4,2026-01-05 17:07:58,eur,50.00,0.29,49.71,charge,ideal
txn_5,2026-01-05 17:07:58,usd,64.00,0.00,64.00,dispute_reversal,card
"""
PAYPAL = """\
Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net
29/03/2026,09:00:00,PST,Buyer One,General Authorization,Pending,USD,50.00,0.00,50.00
29/03/2026,09:00:00,PST,Buyer One,Express Checkout Payment,Completed,USD,50.00,-2.24,47.76
29/03/2026,09:00:00,PST,,Payment Hold,Completed,USD,-47.76,0.00,-47.76
29/03/2026,09:00:00,PST,,Payment Release,Completed,USD,47.76,0.00,47.76
29/03/2026,09:00:00,PST,Café,Website Payment,Partially Refunded,USD,"1,560.00",-54.93,"1,505.07"
29/03/2026,09:00:00,PST,Café,Payment Refund,Completed,USD,-60.00,0.00,-60.00
29/03/2026,09:00:00,PST,Supplier,Website Payment,Completed,USD,-34.99,0.00,-34.99
29/03/2026,09:00:00,PST,Supplier,Payment Refund,Completed,USD,34.99,0.00,34.99
29/03/2026,09:00:00,PST,Friend,Mobile Payment,Completed,USD,40.00,0.00,40.00
29/03/2026,09:00:00,PST,,Chargeback Reversal,Completed,USD,50.00,2.24,52.24
"""
PAYPAL_GERMAN = """\
Datum,Uhrzeit,Zeitzone,Beschreibung,Währung,Brutto,Entgelt,Netto
21.03.2026,09:12:35,CET,Website-Zahlung,EUR,"1.560,00","-47,03","1.512,97"
22.03.2026,09:12:35,CET,Rückzahlung,EUR,"-30,00","0,00","-30,00"
23.03.2026,09:12:35,CET,Allgemeine Abbuchung,EUR,"-900,00","0,00","-900,00"
"""
PAYPAL_FRENCH = """\
Date,Heure,Fuseau horaire,Nom,Type,État,Devise,Brut,Commission,Net
2/17/2020,09:12:35,CET,,Paiement sur site marchand,Terminé,EUR,"1 200,00","-35,15","1 164,85"
2/18/2020,09:12:35,CET,,Remboursement de paiement,Terminé,EUR,"-9,99","0,00","-9,99"
2/19/2020,09:12:35,CET,,Paiement standard,En attente,EUR,"20,00","-0,93","19,07"
"""
PAYPAL_SPANISH = """\
Fecha,Hora,Zona horaria,Descripción,Divisa,Bruto,Comisión,Neto,,
2/1/2020,11:05:56,Europe/Berlin,Pago estándar,EUR,"49,37","-1,78","47,59"
3/1/2020,11:05:56,Europe/Berlin,Reembolso de pago,EUR,"-9,37","0,00","-9,37"
3/1/2020,11:05:56,Europe/Berlin,Devolución de cargo,EUR,"-40,00","0,00","-40,00"
"""
SHOPIFY = """\
Transaction Date,Type,Card Brand,Card Source,Payout Status,Amount,Fee,Payment Method Name,Presentment Amount,Currency
2025-11-10 17:02:57 -0500,charge,master,stripe_terminal,pending,23.75,0.57,card,23.75,USD
2025-11-10 17:02:57 -0500,charge,master,stripe_terminal,paid,23.75,0.57,card,23.75,USD
2025-11-10 17:02:57 -0500,refund,visa,online,paid,-45.00,0.00,card,45.00,USD
2025-11-10 17:02:57 -0500,chargeback,visa,online,paid,-45.00,15.00,card,45.00,USD
"""
ADYEN = """\
Psp Reference,Payment Method,Creation Date,Type,Gross Credit (GC),Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),Markup (NC),Scheme Fees (NC),Interchange (NC)
1,visa,2026-06-03 11:26:49,Settled,5.00,GBP,,4.88,,0.04,0.01,0.07
2,ideal,2026-06-03 11:26:49,Settled,9.00,GBP,,8.75,0.25,,,
3,mc,2026-06-03 11:26:49,Refunded,,GBP,2.5,,,,,
,,2026-06-03 11:26:49,MerchantPayout,,GBP,11.13,,,,,
"""
TOAST = """\
Paid Date,Amount,Tip,Total,Swiped Card Amount,Keyed Card Amount,Status,Type,Card Type,Refund Amount,V/MC/D Fees
3/14/26 7:05 PM,40.00,8.00,48.00,48.00,0.00,CAPTURED,Credit,Visa,10.00,1.35
3/14/26 7:15 PM,20.00,0.00,20.00,0.00,0.00,CAPTURED,Cash,,,
3/14/26 7:25 PM,30.00,0.00,30.00,30.00,0.00,VOIDED,Credit,Visa,,
"""
SUMUP = """\
Datum,Transaktionsart,Status,Zahlungsmethode,Betrag inkl. MwSt.,Gebühr
14.03.2026,Umsatz,Erfolgreich,POS,"12,00 €","0,17 €"
14.03.2026,Rückerstattung,Erfolgreich,POS,"2,00 €","0,00 €"
14.03.2026,Auszahlung,Erfolgreich,,"9,83 €","0,00 €"
14.03.2026,Umsatz,Erfolgreich,Bar,"5,00 €","0,00 €"
"""
BRAINTREE = """\
Settlement Date,Transaction Type,Settlement Amount,Settlement Currency,Card Type,Card Issuing Country,Discount,Total Fee Amount
2026-01-01,sale,100.00,USD,Credit,USA,0.0190,2.20
2026-01-01,credit,50.00,USD,Credit,USA,0.0190,0.00
"""
SUBTOTALS = """\
Date,Item,Type,Amount,Paid by
2026-01-01,Beer,Bar,5,Card
2026-01-02,Wine,Returning customer,6,Card
2026-01-03,Wine,Bar,7,Cash
,January,,18,
2026-02-01,Beer,Bar,4,Card
,February,,4,
,Both months,,22,
"""
OWN = "Day,Amount (GBP)\n2026-03-01,10\n2026-03-02,20.5\n2026-03-03,-4\n,26.5\n"

# Currency, sales, their sum, refunds, their sum, fees paid, rows skipped.
TOTALS = {
    SQUARE: ["USD 3 1187.29 1 5.00 41.91 1"],
    STRIPE_PAYMENTS: ["USD 2 84.99 1 65.00 4.79 4"],
    STRIPE_OLD: ["JPY 1 4800 1 800 173 0"],
    STRIPE_HISTORY: ["USD 1 39.00 0 0.00 1.43 3"],
    STRIPE_ITEMIZED: ["EUR 1 80.00 0 0.00 3.82 1", "USD 1 1.15 1 1.15 0.33 1"],
    PAYPAL: ["USD 2 1610.00 1 60.00 57.17 7"],
    PAYPAL_GERMAN: ["EUR 1 1560.00 1 30.00 47.03 1"],
    PAYPAL_FRENCH: ["EUR 1 1200.00 1 9.99 35.15 1"],
    PAYPAL_SPANISH: ["EUR 1 49.37 1 9.37 1.78 1"],
    SHOPIFY: ["USD 2 47.50 1 45.00 1.14 1"],
    ADYEN: ["GBP 1 5.00 1 2.50 0.12 2"],
    TOAST: ["USD 1 48.00 1 10.00 1.35 2"],
    SUMUP: ["EUR 1 12.00 1 2.00 0.17 2"],
    BRAINTREE: ["USD 1 100.00 1 50.00 2.20 0"],
    SUBTOTALS: ["USD 3 15.00 0 0.00 None 4"],
    OWN: ["GBP 2 30.50 1 4.00 None 1"],
}


def read(text, **options):
    return read_sales(text.encode(), **options)


def totals(export):
    return sorted(" ".join(map(str, [*t.to_dict().values()][:7])) for t in export.takings)


def resaved(text):
    """With a title, semicolons, blank rows, and the columns reversed, added to and in capitals."""
    header, *rows = csv.reader(io.StringIO(text))
    out = io.StringIO()
    padded = [[*row, *[""] * (len(header) - len(row)), "x"][::-1] for row in rows]
    names = [name.upper() for name in [*header, "Mine"][::-1]]
    csv.writer(out, delimiter=";").writerows([["Our sales"], [], names, *padded, [], [""] * 3])
    return out.getvalue()


@pytest.mark.parametrize("text", TOTALS, ids=range(len(TOTALS)))
def test_totals_however_the_file_was_saved(text):
    assert totals(read(text)) == TOTALS[text]
    assert totals(read_sales(text.encode("utf-8-sig"))) == TOTALS[text]
    assert totals(read_sales(resaved(text).encode("cp1252"))) == TOTALS[text]


def test_each_skipped_row_has_its_reason():
    assert [(each.reason, each.where) for each in read(STRIPE_HISTORY).skipped] == [
        ("Not paid by card", "row 3"),
        ("Payout or transfer", "row 5"),
        ("Stripe's charge for another service", "row 4"),
    ]
    assert read("Amount\n5\nfive\n").skipped[0].reason == "The amount cannot be read"


def test_what_the_file_says_of_each_card_is_kept():
    square = read(SQUARE).takings[0].sales
    assert square.brand.tolist() == [Brand.VISA, Brand.AMEX, Brand.MASTERCARD]
    assert square.channel.tolist() == [Channel.CONTACTLESS, Channel.ONLINE, Channel.KEYED]
    stripe = read(STRIPE_PAYMENTS).takings[0].sales
    assert stripe.funding.tolist() == [Funding.DEBIT, Funding.CREDIT]
    assert stripe.foreign.tolist() == [0, 1]


@pytest.mark.parametrize("text", [SQUARE, STRIPE_PAYMENTS, PAYPAL], ids=range(3))
def test_nothing_about_a_buyer_is_kept(text):
    assert b"buyer one" not in (kept := pickle.dumps(read(text)).lower())
    assert b"example.com" not in kept


def test_the_fit_finds_the_price_that_made_the_fees():
    fit = read("Amount,Fee\n10,0.59\n100,3.20\n200,6.10\n").takings[0].fit
    assert (fit.rate, fit.fixed, fit.r_squared) == pytest.approx((0.029, 0.30, 1))
    # By hand: the slope is 1/2 and the line explains a quarter of the variance.
    fit = read("Amount,Fee\n1,1\n2,3\n3,2\n", columns={"fee": "Fee"}).takings[0].fit
    assert (fit.rate, fit.fixed, fit.r_squared) == pytest.approx((0.5, 1, 0.25))
    assert read("Amount,Fee\n5,0.45\n5,0.45\n5,0.45\n").takings[0].fit is None


@pytest.mark.parametrize(
    ("first", "last", "months"),
    [("03-02", "03-28", 1), ("01-01", "12-31", 12), ("03-01", "03-07", 7 / 30.4375)],
)
def test_the_period(first, last, months):
    period = read(f"Date,Amount\n2026-{first},1\n2026-{last},2\n").period
    assert period.months == pytest.approx(months)


def test_an_assumed_date_order_is_named_and_can_be_set():
    export = read(PAYPAL_SPANISH)
    assert export.period.last_day == date(2020, 1, 3)
    assert "day first" in export.notes[0]
    assert read(PAYPAL_SPANISH, day_first=False).period.last_day == date(2020, 3, 1)


def test_columns_and_currency_can_be_chosen():
    text = "When,Haul,Cut\n2026-03-01,$5.00,$0.45\n"
    with pytest.raises(InputError, match=r"likely\): add --column amount=Haul"):
        read(text)
    with pytest.raises(MissingColumnError) as refusal:
        read("When,Who\n2026-03-01,Al\n")
    assert refusal.value.columns == ["When", "Who"]
    export = read(text, columns={"amount": "haul", "Fee": "Cut"}, currency="cad")
    assert totals(export) == ["CAD 1 5.00 0 0.00 0.45 0"]


def test_symbols_keep_currencies_apart():
    assert [t[:11] for t in totals(read("Amount\n$5\n€6\n"))] == ["EUR 1 6.00 ", "USD 1 5.00 "]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace(",Card,", ",Plastic,"), 'no "Card" column. Its columns are: Date, Time'),
        (STRIPE_PAYMENTS.replace("Converted Amount,", "X,"), 'no "Converted Amount" column'),
        (PAYPAL.replace("Gross", "Before"), "Its columns are: Date, Time"),
        (
            "Date,Time,Time Zone,Item,Qty,Gross Sales,Net Sales,Transaction ID\n"
            + "2026-03-01,09:00:00,Eastern,Tea,1,$10.00,$10.00,T1\n" * 3,
            "Export the Transactions report",
        ),
        ("Payout Date,Charges,Refunds,Adjustments,Total\n2026-03-01,9,0,0,9\n", "how many sales"),
        ("Date,Time Zone,Amount,Receipt ID,Balance\n1/1/17,PST,5,,5\n", "no fee column"),
        ("Amount,Method\n5,Cash\n", r"no card sales to price.*Not paid by card \(row 2\)"),
        ("Amount\n0.001\n", "Nothing was charged"),
        ("Amount,Fee\n", "no rows below"),
        ("Amount,Fee\n5,#REF!\n", 'row 2, column "Fee"'),
        ("Amount,Currency\n5,USD\n6,EUR\n7,\n", "row 4.* names no currency"),
        ("Amount\n4111111111111111\n", "too large to be one payment"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_priced_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(reading.FILE_LIMIT_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 500 MB"):
        read_sales(tmp_path / "big.csv")
