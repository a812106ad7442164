"""Sheets that people lay out themselves. Each holds card sales of $100 in all."""

import pytest

from fourparty.core.errors import InputError
from fourparty.fees import read_sales

BY_CUSTOMER = "Date,Customer,Amount/"
SHEETS = {
    "headings among the dates": BY_CUSTOMER
    + "3.1.26,A,10/4.1.26,B,20/Week 1,,30/20.1.26,C,30/21.1.26,D,40/Week 2,,70/,,100",
    "subtotals above their rows": BY_CUSTOMER
    + ",Week 1,30/3.1.26,A,10/4.1.26,B,20/,Week 2,70/20.1.26,C,30/21.1.26,D,40",
    "subtotals of subtotals": BY_CUSTOMER
    + "3.1.26,A,15/,,15/4.2.26,B,15/,,15/20.2.26,C,30/21.2.26,D,40/,,70/,February,85/,,100",
    "subtotals of cards alone": "Date,Paid by,Amount/"
    + "3.1.26,card,10/4.1.26,card,20/4.1.26,cash,7/,,30/20.1.26,card,30/21.1.26,card,40/,,70",
    "totals with dates": BY_CUSTOMER
    + "3.1.26,A,10/3.1.26,B,20/3.1.26,Daily total,30/4.1.26,C,30/4.1.26,D,40/4.1.26,Day total,70",
    "totals and no dates": "Customer,Amount/A,10/B,20/Week 1 total,30/C,30/D,40/Week 2 total,70",
    "sales after the last total": "Customer,Amount/A,10/B,20/Total,30/C,15/Total,15/D,55",
    "a subtotal that is out of date": BY_CUSTOMER
    + "3.1.26,A,10/4.1.26,B,20/,,25/20.1.26,C,30/21.1.26,D,40/,,70",
    "figures below the table": BY_CUSTOMER
    + "3.1.26,A,10/4.1.26,B,20/20.1.26,C,30/21.1.26,D,40//,Total,100/,Average,25/,Tax due,8.25",
    "a date on each day's first row": BY_CUSTOMER + "3.1.26,A,10/,B,10/20.1.26,C,40/,D,40",
    "the same, with totals": BY_CUSTOMER + "3.1.26,A,10/,B,20/,,30/20.1.26,C,30/,D,40/,,70",
    "a forgotten date": BY_CUSTOMER + "3.1.26,A,10/4.1.26,B,20/,C,31/21.1.26,D,39",
    "goods named like totals": "Item,Amount/Tea,10/Dim sum,20/Colgate Total,31/Tea,39",
    "tips": "Amount,Tip,Total/8,2,10/18,2,20/30,0,30/35,5,40",
    "a column for cash": "Cash,Card,Total/5,10,15/0,20,20/9,0,9/0,30,30/0,40,40",
    "cents": "amount_cents/1000/2000/3000/4000",
    "capitals that are no currency": "Amount (VAT),Fee (%)/10,2.9/20,2.9/30,2.9/40,2.9",
}


def read(rows):
    return read_sales(rows.replace("/", "\n").encode())


@pytest.mark.parametrize("name", SHEETS)
def test_each_sale_counts_once(name):
    (sold,) = read(SHEETS[name]).takings
    assert (sold.currency, sold.count, sold.gross, sold.fees_paid) == ("USD", 4, 100, None)


def test_yen_are_known_by_their_sign():
    (sold,) = read('Amount/"1,200円"/800円').takings
    assert (sold.currency, sold.gross) == ("JPY", 2000)


def test_a_days_takings_are_not_silently_one_sale():
    with pytest.raises(InputError, match="a row for each day"):
        read("Date,Transactions,Amount/2026-03-01,100,800")
    days = "/".join(f"2026-03-{day:02},{800 + day}" for day in range(1, 29))
    with pytest.raises(InputError, match="What is your average sale"):
        read(f"Date,Amount/{days}")
