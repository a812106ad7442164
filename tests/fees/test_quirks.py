"""Invented sheets with one quirk each, which a careless reading would get wrong without a sign."""

from decimal import Decimal

import pytest

from fourparty.core.errors import InputError
from fourparty.core.tables.questions import OpenQuestionsError
from fourparty.fees import read_sales

# Each holds two card sales, of $30 in all, and no refund.
PLAIN = {
    "tenders that are all brands": "Via,Amount/Square,10/Square,20/Venmo,5/Check,6",
    "a tender in a note": "Amount,Notes/10,/20,birthday/5,paid by check #12/6,venmo",
    "a processor and a transfer": "Via,Amount/Stripe,10/Stripe,20/e-transfer,5",
    "a sale and its void": "Type,Amount/Sale,10/Sale,99/Void,-99/Sale,20",
    "what was paid, beside its parts": "Sales,Tax,Extra,Tip,Paid/6,1,2,1,10/15,1,4,0,20",
    "an order's total twice": "Order,SKU,Order total/1,A,10/1,B,10/2,A,20",
    "a rare tender": "Amount,Method/10,Card/20,Card/5,Barter",
    "authorized, and no later stage": "Amount,Bank says/10,Authorised/20,Authorised/5,Declined",
    "authorized, and not captured": "Amount,Status/10,Captured/20,Captured/5,Authorized",
    "a sale that was charged back": "Amount,Status/10,Paid/20,Chargeback",
    "a code that is a kind of row": "Tran Code,Amount/Purchase,10/Purchase,20/Adjustment,5",
    "a tender in a status": "Amount,Status/10,Completed/20,Completed/5,Paid with Cash",
    "a till in training": "Amount,Training Mode/10,N/20,N/5,Y",
    "a deleted sale": "Amount,is_deleted/10,0/20,0/5,1",
    "an error beside a sale": "Amount,Errors?/10,/20,/5,Bad PIN",
    "a tick for an approval": "Amount,auth_ok/10,1/20,1/5,0",
    "who voided a sale": "Amount,Voided by/10,/20,/5,Manager",
    "a hold and its completion": "Type,Amount/Sale,10/Pre-Auth,25/Completion,20",
    "a ledger": "Category,Amount/Sales,10/Rent,500/Sales,20/Supplies,22",
    "goods that sound like costs": "Category,Amount/Supplies,10/Chairs,20",
    "fees that buyers pay": "Type,Amount,Method/Entry fee,10,Card/Donation,20,Card",
    "a price that is called a fee": "Student,Fee/Al,10/Bo,20",
    "a price beside a cost": "Qty,Unit cost,Sell price/1,3,10/1,6,20",
    "an amount by another name": "Pledge amount,Backers/10,3/20,4",
    "a part paid by gift card": "Total,Gift card amount,Card amount/15,5,10/9,9,0/20,0,20",
    "tips by card and in cash": "Amount,Card tip,Cash tip/8,2,/20,,4",
    "a tip as a percentage": "Bill,Tip %/8,25/16,25",
    "a tax as a percentage": "Subtotal,Tax (%)/8,25/16,25",
    "a tip beside a line's total": "Qty,Unit price,Tip,Line total/2,4,2,8/1,20,0,20",
    "a tip before the total": "Tip,Total/1,10/2,20",
    "a fee that the donor covered": "Donation,Fee covered,Card fee,Net/9.40,.60,.60,9.40/20,0,1,19",
    "the amount that settled": "Amount paid,Amount,Fee,Net/9.10,10,.60,9.40/20,20,.90,19.10",
    "items under one number": "Order,Date,Item,Price,Paid by/1,1.3.26,A,4,Card/,,B,6,"
    "/2,1.3.26,A,4,Cash/,,C,3,/3,2.3.26,D,20,Card",
    "items that are only described": "Txn,Description,Amount/1,Tea,4/1,Bun,6/2,Pie,20",
    "an invoice paid in part": "Invoice total,Payments,Balance due/10,10,0/50,20,30",
    "a count of items sold": "Unit price,No. sold/5,2/5,4",
    "stages on different days": "Order,Date,Status,Amount/1,1.3.26,Captured,10/1,3.3.26,Settled,10"
    "/2,3.3.26,Settled,20",
    "a sum brought forward": "Customer,Amount/Brought forward,950/Al,10/Bo,20",
    "a mean under the total": "Customer,Amount/Al,10/Bo,20/Sum,30/Average,15/Max,20",
    "a summary beside the table": "Amount,Method,Summary/10,Card,Card total/20,Card,Cash total",
}
# Sales of $150 in all, and the fees that each sheet shows.
FEES = {
    "Gross,Net/100,96.80/50,48.25": "4.95",
    "Amount,Discount fee,Transaction fee,Net/100,2.90,.30,96.80/50,1.45,.30,48.25": "4.95",
    "Amount,Platform fee,Processing fee,Net/100,5,3.20,91.80/50,2.50,1.75,45.75": "4.95",
    "Type,Amount/Sale,100/Fee,-3.20/Sale,50/Fee,-1.75": "4.95",
    "Amount,They took/100,3.20/40,1.46/10,.59": "5.25",
    "Total,Card charge/100,1.60/50,.80": "2.40",
    "Price,Commission/100,40/50,20": None,
    "Fee,Amount paid/100,100/80,50": None,
    "Netto,Brutto/97.47,100/48.73,50": None,
}
# The one question that each raises, and the sum of the sales with its likely answer.
DOUBTFUL = {
    "Amount,Method/10,Card/20,Cash + card": ("Method:Cash + card", 10),
    "Amount,Method/10,Card/20,crad": ("Method:crad", 30),
    "Amount,Method/10,Card/20,Acme/30,Acme": ("Method:Acme", 10),
    "Amount,Notes/10,/20,VOID - entered twice": ("Notes:VOID", 10),
    "Item,Amount/Tea,10/Refund of tea,10": ("Item:Refund", 10),
    "Amount,Delivery status/10,Delivered/20,Cancelled": ("Delivery status:Cancelled", 10),
    "TXN_AMT,RESP_CD/10,00/20,00/5,05": ("RESP_CD:05", 30),
    "Item,Qty,Rate/Tea,2,5/Pie,1,20": ("price", 30),
    "Amount,Scheme,Auth code/10,Visa,A1234/20,Visa,": ("Auth code:(blank)", 10),
    "Amount,Mode/10,live/20,test": ("Mode:test", 10),
    "Amount,Paid?/10,yes/20,": ("Paid?:(blank)", 10),
    "Type,Amount,Method/Payment,10,Visa/Deposit,20,Visa": ("Type:Deposit", 30),
    "Total,Tip/10,1/20,2": ("tip", 33),
    "Amount,Tender/10,VISA/20,ZQ-SSL": ("Tender:ZQ-SSL", 10),
    "Amount,Fee,Method/10,.60,Card/5,0,Card/7,0,Card/8,0,Card": ("zero-fee", 30),
    "Line,Amount/Payment,10/Goods,10/Payment,20/Goods,15/Goods,5": ("Line:Goods", 30),
    "Qty,Price,Extended,Tax/2,5,10,1/4,5,20,2": ("tax", 33),
    "Gross,Net/10,9/20,18": ("net", 30),
    "Amount,Fee/10,.60/20,.90/28.50,": ("no-fee", 30),
    "Amount/10/20/30/-60": ("negative", 60),
    "Amount/10/12.5O/20": ("unread", 30),
    "Who,Amount/Al,10/Bo,20//Supplier,Cost/Mill,45": ("second-table", 30),
    "Docket,Dish,Price/1,Tea,3/1,Bun,4/2,Pie,20/2,Jam,3": ("repeats", 30),
}
SUMMARIES = [
    "Item,Units sold,Sales/Latte,412,1854/Tea,120,360/Bun,233,699",
    "Batch,Count,Amount,Status/B1,52,412.50,Settled/B2,48,388,Settled/B3,61,501,Settled",
    "Date,Card takings/2.3.26,62.50/3.3.26,88.10/5.3.26,71",
    "Date,amount_cents/" + "/".join(f"{day}.3.26,{250_000 + day}" for day in range(1, 9)),
]


def read(rows, **options):
    return read_sales(rows.replace("/", "\n").encode(), **options)


@pytest.mark.parametrize("name", PLAIN)
def test_a_plain_quirk_needs_no_question(name):
    (sold,) = read(PLAIN[name]).takings
    assert (sold.count, sold.gross, sold.refund_count) == (2, 30, 0)


@pytest.mark.parametrize("rows", FEES)
def test_the_card_fee_is_told_from_other_fees(rows):
    (sold,) = read(rows).takings
    assert (sold.gross, sold.fees_paid) == (150, FEES[rows] and Decimal(FEES[rows]))


@pytest.mark.parametrize("rows", DOUBTFUL)
def test_a_real_doubt_is_asked_about(rows):
    key, gross = DOUBTFUL[rows]
    with pytest.raises(OpenQuestionsError) as doubt:
        read(rows)
    (question,) = doubt.value.questions
    assert question.key == key
    assert read(rows, answers={key: question.likely}).takings[0].gross == gross


@pytest.mark.parametrize("rows", SUMMARIES)
def test_a_sum_of_many_sales_is_not_one_sale(rows):
    with pytest.raises(OpenQuestionsError, match="What is your average sale"):
        read(rows)
    assert read(rows, answers={"ticket": "5"}).takings[0].count > 40


@pytest.mark.parametrize(
    "rows",
    [
        "Order,Amount,Status/1,10,Paid/2,20,Paid/2,20,Refunded",
        "Sale,Refund/10,/20,/,20",
        "Qty,Total/1,10/1,20/-1,20",
        "Total,Is return/10,No/20,No/20,Yes",
    ],
)
def test_a_refund_with_a_row_of_its_own_is_no_sale(rows):
    (sold,) = read(rows).takings
    assert (sold.count, sold.gross, sold.refund_count, sold.refund_gross) == (2, 30, 1, 20)


def test_subtotals_are_known_by_their_sums_alone():
    (sold,) = read("Who,Amount/A,10/B,20/Week 1,30/C,30/D,40/Week 2,70").takings
    assert (sold.count, sold.gross) == (4, 100)


def test_a_total_for_each_tender_may_end_the_table():
    rows = "Who,Amount,Method/" + "Al,4,Card/" * 5 + "Bo,3,Cash/All card,20,Card/All cash,3,Cash"
    assert read(rows).takings[0].gross == 20


def test_one_foreign_sale_does_not_make_them_all_foreign():
    with pytest.raises(InputError, match="names no currency"):
        read("Amount,Currency/10,/2000,JPY/30,")


def test_currencies_may_be_spelled_out():
    export = read("Amount,Paid in/10,Dollars/20,Euros")
    assert {sold.currency: sold.gross for sold in export.takings} == {"USD": 10, "EUR": 20}


@pytest.mark.parametrize(
    "rows",
    [
        "Date,Amount/1 Dec,5/9 Jan,6/28 Feb,7",
        "Placed;Amount/Monday, December 01, 2025;5/Friday, January 09, 2026;6"
        "/Saturday, February 28, 2026;7",
        "Seen,Amount/Dec 1 2025,5/Jan 9 2026,6/Feb 28 2026,7",
        "Year,Month,Day,Amount/2025,12,1,5/2026,1,9,6/2026,2,28,7",
        "Date,Amount/2025-12-01 @ 10:00,5/2026-01-09 @ 11:00,6/2026-02-28 @ 12:00,7",
    ],
)
def test_a_winter_is_three_months_however_it_is_dated(rows):
    assert read(rows).period.months == 3
