import gzip
import io
import uuid
import zipfile
from datetime import datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from fourparty.core.errors import InputError
from fourparty.core.tables import TableFile, write_csv
from fourparty.core.tables.cells import Cells
from fourparty.core.tables.times import AmbiguousDatesError, read_times
from fourparty.core.units import seconds_at

CLEAN = "Date,Item,Amount\n2026-03-01,Café,8.29\n2026-03-02,Tea,1200.00\n"


def cells(*texts):
    return Cells(pa.array(texts), np.arange(len(texts)) + 2, "Amount", "sales.csv")


def amounts(data):
    return TableFile(data).read(["amount", "DATE"])["amount"].numbers().tolist()


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.CSV", text)
    return data.getvalue()


def workbook(fill):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy"}) as book:
        fill(book)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN.replace("Amount", "Amount,,,"),
        CLEAN.replace("8.29", "8.29,,"),
        CLEAN.replace("Tea", '"Tea,\n""green"""'),
        CLEAN.replace("Amount\n", "Amount\n,,USD\n"),
        CLEAN.rstrip(),
        CLEAN.replace("Tea", "T\0ea"),
        CLEAN.replace("8.29\n", "8.29\nWeek 9 total,1,8.29\n"),
        CLEAN.replace("Café,8.29", ' "Café, hot", "8.29"'),
        "sep=,\n" + CLEAN,
        "Sales, March\nExported:,2026-04-01\n\n" + CLEAN,
        "Sales,,\n,,\n" + CLEAN,
        CLEAN + "Total,,1208.29\n",
        CLEAN + "Grand total,2,1208.29\nPrinted by the till\n",
        CLEAN.replace("8.29\n", "8.29\nDate,Item,Amount\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert amounts(text.encode(encoding)) == [8.29, 1200]


def test_one_column_with_decimal_commas_is_not_two_columns():
    column = TableFile(b"Takings\n\nAmount\n8,29\n12,50\n").read(["Amount"])["Amount"]
    assert column.numbers().tolist() == [8.29, 12.5]


def test_rows_are_numbered_as_in_a_spreadsheet():
    data = b"Title\n\nDate,Amount,Note\n1/1/26,1,a\n\n1/1/26,2\n1/1/26,3,c\n1/1/26,4,d\n"
    column = TableFile(data).read(["Amount"])["Amount"]
    assert (column.rows.tolist(), column.numbers().tolist()) == ([4, 6, 7, 8], [1, 2, 3, 4])


def test_a_shop_called_total_is_data():
    assert (
        len(TableFile(b"Shop,Amount\nTotal,5\nTotal Gym,\nShell,6\n").read(["Amount"])["Amount"])
        == 3
    )


def test_a_zip_of_parts_is_one_table():
    assert amounts(zipped(first=CLEAN, second=CLEAN)) == [8.29, 1200] * 2


def test_the_longest_sheet_of_a_workbook_is_read():
    def fill(book):
        book.add_worksheet("Cover").write("A1", "Our sales")
        sheet = book.add_worksheet("March")
        sheet.write("B2", "Sales")
        sheet.write_row("B4", ["Date", "Amount"])
        sheet.write_row("B5", [datetime(2026, 3, 1, 9, 30), 8.29])
        sheet.write_row("B6", [datetime(2026, 3, 2), "$1,200.00"])

    table = TableFile(workbook(fill))
    read = table.read(["Date", "Amount"])
    assert read["Amount"].numbers().tolist() == [8.29, 1200]
    assert read["Amount"].rows.tolist() == [5, 6]
    assert read_times(read["Date"])[0] == seconds_at(datetime(2026, 3, 1, 9, 30))
    assert "March" in table.notes[0]


def test_parquet_keeps_its_types():
    data = io.BytesIO()
    columns = {"date": [datetime(1970, 1, 2), None], "amount": [Decimal("1.234"), None]}
    pyarrow.parquet.write_table(pa.table(columns), data)
    read = TableFile(data.getvalue()).read(["Date", "Amount"])
    np.testing.assert_equal(read_times(read["Date"]), [86_400, np.nan])
    np.testing.assert_equal(read["Amount"].numbers(), [1.234, np.nan])


def test_a_parquet_column_of_any_type_reads_as_text():
    data, name = io.BytesIO(), uuid.UUID(int=2**127)
    columns = {"id": pa.array([name.bytes], pa.uuid()), "tags": [[1]], "amount": [1.5]}
    pyarrow.parquet.write_table(pa.table(columns), data)
    read = TableFile(data.getvalue()).read(columns)
    assert [column.text[0].as_py() for column in read.values()] == [str(name), "[1]", "1.5"]


def test_a_gzipped_table_is_unpacked():
    assert amounts(gzip.compress(CLEAN.encode())) == [8.29, 1200]


@pytest.mark.parametrize(("name", "encoding"), [("金額", "shift_jis"), ("Částka", "cp1250")])
def test_any_encoding_can_be_named(name, encoding):
    data = f"id,{name}\n1,5\n".encode(encoding)
    assert TableFile(data, encoding=encoding).names == ["id", name]
    with pytest.raises(InputError, match="is not text in the encoding utf-8"):
        TableFile(data, encoding="utf-8")
    with pytest.raises(InputError, match='"klingon" is not an encoding'):
        TableFile(data, encoding="klingon")


def test_placeholders_are_missing_but_not_blank():
    column = cells("", "NULL", "NA", "nan", "N/A", "None", "Nancy", "0")
    assert column.missing.tolist() == [True] * 6 + [False] * 2
    assert column.blank.tolist() == [True] + [False] * 7


def stray_cell(book):
    sheet = book.add_worksheet()
    sheet.write("A1", "Amount")
    sheet.write("XFD1048576", 1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\x00\x01\x02 and no more", "is not a table"),
        (b"%PDF-1.7", "is a PDF"),
        (b"PAR1 and no more", "cannot be read as a table"),
        (b"PK\x03\x04 and no more", "is damaged"),
        (b"2026-03-01,8.29\n2026-03-02,9.10\n", "no row of column names"),
        (CLEAN.replace("1200", "1,200").encode(), "row 3 has more cells"),
        (CLEAN.replace("Café", '"Café').encode(), "row 2 has a quotation mark"),
        (CLEAN.replace("Amount", "Sum").encode(), 'no column "amount". Its columns are: Date, It'),
        (b"x" * 100_001, "over the limit of 0.1 MB"),
        (zipped(big="0" * 100_001), "unpacks to over the limit of 0.1 MB"),
        (gzip.compress(b"0" * 100_001), "unpacks to over the limit of 0.1 MB"),
        (gzip.compress(CLEAN.encode())[:-12], "is damaged"),
        (zipped(first=CLEAN, second="A,B\n1,2\n"), "different columns"),
        (workbook(stray_cell), "reaches cell XFD1048576"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(data, message):
    with pytest.raises(InputError, match=message):
        TableFile(data, "sales.csv", limit_bytes=100_000).read(["amount"])


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "1,560.00": 1560,
        "1.560,00": 1560,
        "1\u00a0560,5 €": 1560.5,
        "CHF 1'560.50": 1560.5,
        "1,23,456.50": 123456.5,
        "1.234.567": 1234567,
        "¥4,800": 4800,
        "-$3.45": -3.45,
        "$-3.45": -3.45,
        "($1.03)": -1.03,
        "$ (1.03)": -1.03,
        "1.03-": -1.03,
        "−1.03": -1.03,
        "12.50 usd": 12.5,
        "kr. 12,50": 12.5,
        ".5": 0.5,
        "0.015": 0.015,
        "1.200E+02": 120,
        "5e-01": 0.5,
        "１２.５": 12.5,
        **dict.fromkeys(["", "n/a", "inf", "#REF!", "about 5", "1.2.3", "2026-03-01"], np.nan),
    }.items(),
)
def test_amounts(text, value):
    np.testing.assert_equal(cells(text).numbers(), [value])


def test_other_cells_settle_an_ambiguous_amount_or_it_is_named():
    assert cells("1.234", "5,50").numbers()[0] == 1234
    assert cells("1.234", "5.50").numbers()[0] == 1.234
    assert cells("1.234").numbers(",")[0] == 1234
    with pytest.raises(InputError, match=r'row 3, column "Amount": "1.234" could be thousands'):
        cells("5", "1.234").numbers()


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_every_cent_survives(cents, marks):
    texts = [f"{Decimal(c).scaleb(-2):,f}".translate(str.maketrans(",.", marks)) for c in cents]
    assert np.rint(cells(*texts).numbers() * 100).tolist() == cents


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-21 15:30:00",
        "2026-03-21T15:30:00Z",
        "2026-03-21 15:30:00 -0400",
        "2026-03-21T15:30:00.000+05:45",
        "2026/03/21 15:30",
        "21/03/2026 15:30",
        "3/21/26 3:30 PM",
        "21.03.2026, 15:30:00",
        "21 Mar 2026 15:30",
        "21-Mar-26 15:30",
        "March 21, 2026 3:30 pm",
        "46102.6458333",
        "1774107000",
        "1774107000000",
    ],
)
def test_times(text):
    np.testing.assert_equal(
        read_times(cells(text, "")), [seconds_at(datetime(2026, 3, 21, 15, 30)), np.nan]
    )


def test_the_order_of_day_and_month_is_never_guessed():
    february = seconds_at(datetime(2026, 2, 1))
    assert read_times(cells("01/02/2026", "13/02/2026"))[0] == february
    assert read_times(cells("01.02.2026"))[0] == february
    assert read_times(cells("20260201"))[0] == february
    assert read_times(cells("02/01/2026"), day_first=False)[0] == february
    with pytest.raises(AmbiguousDatesError, match="day first or month first"):
        read_times(cells("01/02/2026"))
    with pytest.raises(InputError, match="Write them one way"):
        read_times(cells("13/02/2026", "02/13/2026"))


def test_written_text_is_never_a_formula():
    written = write_csv(
        ["name", "cost"], [["=1+1", "-5.00"], [" @x", Decimal("-1.5")], ["é", None]]
    )
    assert written.decode("utf-8-sig") == "name,cost\r\n'=1+1,-5.00\r\n' @x,-1.5\r\né,\r\n"
