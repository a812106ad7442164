"""Formats, charts and page parts, without a browser."""

import json
import re
import subprocess
import sys
from decimal import Decimal
from html import unescape

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourparty.core import formats
from fourparty.sim.report import charts, document, parts
from fourparty.sim.report.elements import element, to_html
from fourparty.sim.report.run import reliability
from fourparty.sim.report.tables import Column, Table


@pytest.mark.parametrize(
    ("spell", "value", "text"),
    [
        (formats.count, 1234567, "1,234,567"),
        (formats.count, -0.2, "0"),
        (formats.number, 0.000012345, "0.0000123"),
        (formats.number, 12345.6, "12,346"),
        (formats.percent, 0.96847, "96.8%"),
        (formats.percent, 0.0003, "0.03%"),
        (formats.percent, 0.9999, "99.99%"),
        (formats.percent, 1, "100.0%"),
        (formats.money, "-1234.505", "-$1,234.51"),
        (formats.round_money, "12.5", "$12.50"),
        (formats.round_money, Decimal("446575.66"), "$446,576"),
        (formats.round_money, "-19711432.04", "-$19.7M"),
        (formats.round_money, 2.5e9, "$2.50B"),
        (formats.duration, 0.25, "250 ms"),
        (formats.duration, 100, "100 s"),
        (formats.duration, 1_800, "30 min"),
        (formats.duration, 30 * 86_400, "30 days"),
        (formats.milliseconds, 1_500, "1.5 s"),
        (formats.moment, 86_400 + 3_660, "2 Jan 1970, 01:01"),
        (formats.words, "card_testing", "Card testing"),
    ],
)
def test_formats(spell, value, text):
    assert (spell(value), spell(None), spell(np.nan)) == (text, "–", "–")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(alphabet="<>&\"'/ab =", min_size=1))
def test_text_never_becomes_markup(text):
    written = to_html(element("p", text, title=text))
    match = re.fullmatch(r'<p title="([^"<>]*)">([^<>]*)</p>', written)
    assert [unescape(part) for part in match.groups()] == [text, text]


def test_every_label_of_a_chart_is_escaped():
    bad, axis = "<a href='x'>", charts.NUMBER("<a href='x'>")
    series = [charts.Series(bad, [1])]
    figures = [
        charts.bars([bad], [1], axis),
        charts.stacked_bars([bad], series, axis),
        charts.lines([bad], series, axis, charts.CATEGORY),
        charts.heat_map([bad], [bad], [[1]], axis),
        charts.mark(charts.shade(charts.lines([0], series, axis), [(0, 1)], bad), bad, y=1),
    ]
    assert ["<a" in json.dumps(figure) for figure in figures] == [False] * 5


def test_what_is_not_a_number_is_a_gap_in_a_line():
    series = charts.Series("Share", [Decimal("1.5"), None, np.nan, np.inf])
    (trace,) = charts.lines(range(4), [series], charts.NUMBER)["data"]
    assert (trace["x"], trace["y"]) == ([0, 1_000, 2_000, 3_000], [1.5, None, None, None])


def test_a_tables_download_has_plain_values_and_no_formula():
    columns = [Column("Merchant"), Column("Fees", formats.money)]
    written = to_html(Table("Fees", columns, [("=1+1", Decimal("-1234.50")), ("A", np.nan)]))
    text = json.loads(unescape(re.search(r'data-text="([^"]*)"', written)[1]))
    assert text == "\ufeffMerchant,Fees\r\n'=1+1,-1234.50\r\nA,\r\n"
    assert ">-$1,234.50<" in written


def test_a_document_carries_plotly_only_for_a_chart():
    chart = parts.chart("Sales", charts.bars(["A"], [1], charts.COUNT))
    assert len(document.page("Title", "<figure")) < 50_000 < len(document.page("Title", chart))


def test_the_bottleneck_is_named_only_when_the_run_names_one():
    actor = {"actor": "Issuer 1", "peak_load": 1.4, "peak_queue": 500, "turned_away": 1}
    assert reliability.bottleneck({"actors": [actor], "bottleneck": "Issuer 1"}) == (
        "Issuer 1 was the bottleneck, at 140% of capacity with up to 500 waiting."
        " It turned away 1 message."
    )
    idle = {"actors": [actor | {"peak_load": 0.2}], "bottleneck": None}
    assert reliability.bottleneck(idle).startswith("There was no bottleneck")


def test_the_report_says_what_it_rests_on(small_run):
    text = (small_run.folder / "report.html").read_text(encoding="utf-8")
    for part in ("Findings", "<dt>Seed</dt><dd>1</dd>", "Interchange as of", "fraud.rate = 2%"):
        assert part in text
    assert text.count(">Passed<") == len(small_run.summary["audit"]["checks"])


def test_writing_a_report_imports_neither_dash_nor_plotlys_objects():
    code = "import sys; from fourparty.sim.report import write_report; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"dash", "flask", "plotly.graph_objs"} & set(modules)
