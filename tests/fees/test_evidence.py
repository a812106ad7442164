"""Files that are read by what their cells say, and the questions that their doubts raise.

The files in `sales` are invented. Every expected total was added up from the rows.
"""

import csv
import json
import shlex
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from fourparty.cli.main import app
from fourparty.core.errors import InputError
from fourparty.core.tables.questions import OpenQuestionsError
from fourparty.core.vocabulary import Channel, Funding
from fourparty.fees import Trade, compare_plans, read_sales
from fourparty.sim.report.fees.sales_file import describe_count, describe_fit, describe_takings

SALES = Path(__file__).with_name("sales")
EXPECTED = list(csv.reader((SALES / "expected.csv").read_text("utf-8").splitlines()))[1:]

# Each holds two card sales, of $30 in all.
PLAIN = {
    "a tender with no name": "X,Amount/card,10/paid by card,20/cash,5",
    "a status with no name": "X,Amount/Approved,10/Approved,20/Declined,5",
    "a buyer called Cash": "Who,Item,Amount/Johnny Cash,Birthday card,10/Al,Bar stool,20",
    "a spreadsheet's error": "Amount/10/#DIV!/20",
    "a sum by chance": "Amount,Paid by/15,Card/15,Card/1,Cash/2,Cash/4,Cash/8,Cash",
    "a tick for cards": "Amount,Card?/10,Y/20,Y/5,N",
    "a tick for cash": "Amount,Cash/10,/20,/5,x",
    "a note of cash": "Amount,Notes/10,/20,regular/5,paid cash",
    "a reason for a decline": "Amount,Decline reason/10,/20,/5,No funds",
    "a column for each brand": "Cash,Visa,Amex/,10,/,,20/5,,",
    "a total that is net": "Amount,Fee,Total/10,0.50,9.50/20,0.80,19.20",
    "a net and its fee": "Net,Fee/9.50,0.50/19.20,0.80",
    "a subtotal and its extras": "Subtotal,Tax,Tip,Delivery fee/7,1,1,1/15,2,2,1",
    "a price and a quantity": "Unit price,Qty/5,2/5,4",
    "a total on every line": "Order,Item,Total/1,A,10/1,B,10/1,C,10/2,A,20/2,B,20",
    "a tender on the first line": "Order,Item,Amount,Tender/1,A,4,Card/1,B,6,/2,A,20,Card",
    "the stages of a payment": "Order,Status,Amount/1,Captured,10/1,Settled,10/2,Settled,20",
    "a payment twice": "Transaction ID,Amount/a,10/a,10/b,20",
    "a payout among the notes": "Description,Amount/Tea,10/Tea,20/Payout to bank,-30",
    "an unknown language": "Määrä,Palkkio,Tilitetty/10.00,-0.50,9.50/20.00,-0.80,19.20",
}
# The key of the question, and the count and sum of the sales for each answer.
DOUBTFUL = {
    "Type,Amount/Sale,10/Sale,20/Zap,5": ("Type:Zap", {"skip": (2, 30), "sale": (3, 35)}),
    "Status,Amount/Paid,10/Hmm,5": ("Status:Hmm", {"skip": (1, 10), "sale": (2, 15)}),
    "Method,Amount/Cash,10/Acme,5": ("Method:Acme", {"sale": (1, 5)}),
    "Method,Amount/Card,10/,5": ("Method:(blank)", {"skip": (1, 10), "sale": (2, 15)}),
    "Amount,Fee/10,.5/5,/20,.8/6,/9,.4": ("no-fee", {"skip": (3, 39), "sale": (5, 50)}),
    "Amount,Tax/10,1/20,2": ("tax", {"added": (2, 33), "included": (2, 30)}),
    "Order,Amount/1,10/1,20": ("repeats", {"items": (1, 30), "separate": (2, 30)}),
    "Price,Qty/10,2/20,1": ("price", {"each": (2, 40), "all": (2, 30)}),
    "Amount,Currency/1250,usd": ("unit", {"cents": (1, 12.5), "whole": (1, 1250)}),
    "Alpha,Beta/10.50,7.25": ("amount", {"Alpha": (1, 10.5), "Beta": (1, 7.25)}),
    "Amount,Balance/10,110/20,130": ("bank", {"yes": None, "no": (2, 30)}),
}


def read(rows, **options):
    return read_sales(rows.replace("/", "\n").encode(), **options)


def command(*arguments):
    arguments = ["fees", "compare", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row[0])
def test_a_plain_file_gives_its_totals_with_no_question(row):
    name, option, currency, *totals = row
    export = read_sales(SALES / name, currency=option.removeprefix("--currency "))
    (sold,) = (each for each in export.takings if each.currency == currency)
    figures = (sold.count, sold.gross, sold.refund_count, sold.refund_gross, sold.fees_paid or "")
    assert [*map(str, figures)] == totals


@pytest.mark.parametrize("name", PLAIN)
def test_a_column_is_known_by_its_values(name):
    (sold,) = read(PLAIN[name]).takings
    assert (sold.count, sold.gross, sold.refund_count) == (2, 30, 0)


@pytest.mark.parametrize("rows", DOUBTFUL)
def test_a_doubt_is_a_question_and_each_answer_is_honoured(rows):
    key, outcomes = DOUBTFUL[rows]
    with pytest.raises(OpenQuestionsError) as doubt:
        read(rows)
    assert [(each.key, each.likely) for each in doubt.value.questions] == [
        (key, next(iter(outcomes)))
    ]
    for answer, totals in outcomes.items():
        if totals is None:
            with pytest.raises(InputError, match="is a bank statement"):
                read(rows, answers={key: answer})
        else:
            (sold,) = read(rows, answers={key: answer}).takings
            assert (sold.count, sold.gross) == totals


def test_the_command_gives_the_option_that_answers_it(tmp_path):
    (file := tmp_path / "sales.csv").write_text("Row type,Amount\nSale,10\nSale,9\n$5 a=b,5\n")
    with pytest.raises(InputError, match=r"\(row 4\)") as doubt:
        command(file)
    option = str(doubt.value).partition("Card sales: add ")[2].splitlines()[0]
    assert json.loads(command(file, *shlex.split(option), "--json"))["sales"][0]["gross"] == "24.00"


def test_an_answer_is_never_ignored():
    with pytest.raises(InputError, match='raises no question "tip"'):
        read("Amount/5", answers={"tip": "added"})
    with pytest.raises(InputError, match="Choose from: added, included"):
        read("Amount,Tip/5,1", answers={"tip": "maybe"})
    with pytest.raises(InputError, match="leave --ticket out"):
        command(SALES / "stripe_link.csv", "--ticket", 5)


def test_what_was_counted_is_said_by_value_and_can_be_changed():
    export = read_sales(SALES / "sheet_cash_or_card.csv")
    assert describe_count(export) == "Counted 225 Card; left out 75 Cash."
    export = read_sales(SALES / "market_ewallet.csv", answers={"payment:ewallet": "sale"})
    assert describe_count(export) == "Counted 5 Credit card, 5 Ewallet; left out 5 Cash."
    assert read("Method,Amount/Visa 4111111111111111,5").counted == {"Visa": 1}


def test_only_a_sale_is_a_sale():
    (sold,) = read_sales(SALES / "sheet_row_kinds.csv").takings
    assert (sold.count, sold.gross) == (1, 100)


def test_a_blank_fee_is_not_known():
    export = read_sales(SALES / "sheet_half_the_fees.csv")
    (sold,) = export.takings
    assert (sold.count, sold.fees_paid, sold.known_fees.fees) == (225, None, Decimal("58.32"))
    assert "what you paid in all is not known" in describe_takings(sold)
    assert "you pay now" not in compare_plans(Trade.recorded(export)).answer


def test_rounding_alone_is_not_a_second_price():
    (sold,) = read("Amount,Fee/3.10,0.23/3.30,0.24/3.65,0.24/4.10,0.26").takings  # 2.6% + 15c
    assert "not all on one price" not in describe_fit(sold)
    (sold,) = read("Amount,Fee/10,0.41/20,0.96/30,0.93").takings
    assert "not all on one price" in describe_fit(sold)


def test_takings_by_the_day_need_the_average_sale():
    with pytest.raises(InputError, match="add --ticket AMOUNT"):
        command(SALES / "sheet_daily_takings.csv")
    (sold,) = read_sales(SALES / "sheet_daily_takings.csv", answers={"ticket": "$10"}).takings
    assert (sold.count, sold.gross) == (984, 9840)


def test_three_busy_weeks_are_not_a_month():
    trade = Trade.recorded(read_sales(SALES / "sheet_three_weeks.csv"))
    assert trade.volume_minor == pytest.approx(2157_64 / 21 * 30.4375)


def test_a_stray_year_is_named():
    with pytest.raises(OpenQuestionsError, match=r'"2062-03-16".*\(row 4\)'):
        read_sales(SALES / "sheet_year_typo.csv")
    export = read_sales(SALES / "sheet_year_typo.csv", answers={"stray-dates": "ignore"})
    assert (export.period.last_day, export.takings[0].count) == (date(2026, 3, 30), 5)
    assert read_sales(SALES / "sheet_year_typo.csv", months=2).period.months == 2


def test_an_unused_column_may_be_of_any_type():
    assert read_sales(SALES / "uuid_first_column.parquet").takings[0].gross == 6


def test_where_and_how_a_card_was_used():
    assert Trade.recorded(read_sales(SALES / "etsy_sold_orders.csv")).mix.online == 1
    toast = read_sales(SALES / "toast_error_and_open.csv").takings[0].sales
    assert toast.channel.tolist() == [Channel.CHIP, Channel.ONLINE]
    sumup = read("Card type,Process as,Amount/VISA,DEBIT,5/VISA,CREDIT,6").takings[0].sales
    assert sumup.funding.tolist() == [Funding.DEBIT, Funding.CREDIT]
    unsaid = read_sales(SALES / "sheet_cash_or_card.csv")
    assert compare_plans(Trade.recorded(unsaid)).caveat.startswith("If your sales are online")
    assert "online" not in compare_plans(Trade.recorded(unsaid, "cafe")).caveat


def test_braintrees_estimated_fees_are_read():
    header = "Settlement Amount,Card Issuing Country,Discount,Est. Total Fee Amount"
    assert read(f"{header}/10.00,USA,0.00,0.25").takings[0].fees_paid == Decimal("0.25")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("金額,支払方法\n500,カード\n300,現金\n", "shift_jis"),
        ("Částka,Platba\n500,Karta\n300,Hotově\n", "cp1250"),
    ],
)
def test_another_encoding_is_named_as_the_trouble(tmp_path, text, encoding):
    (file := tmp_path / "sales.csv").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        command(file)
    assert read_sales(file, encoding=encoding).takings[0].gross == 500


@settings(derandomize=True, max_examples=15, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Card", "Visa", "Cash", "Zelle"]),
            st.sampled_from(["Paid", "Failed"]),
            st.integers(1, 9999),
        ),
        max_size=4,
    ),
    st.permutations(range(3)),
)
def test_every_row_is_counted_or_accounted_for(rows, order):
    rows = [("Card", "Paid", 1), *rows]
    cells = [("A", "B", "Amount"), *((how, end, f"{cents / 100:.2f}") for how, end, cents in rows)]
    export = read("/".join(",".join(row[at] for at in order) for row in cells))
    sales = [cents for how, end, cents in rows if how in ("Card", "Visa") and end == "Paid"]
    assert export.takings[0].gross * 100 == sum(sales)
    assert len(sales) + sum(each.count for each in export.skipped) == len(rows)
