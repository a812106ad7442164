from itertools import product

import pytest

from fourparty.core.text import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_as_it_was_saved_wherever_its_first_accent_is(encoding):
    starts = ["", "#", '"', "# coding: cp1252\n"]
    for start, odd, lines in product(starts, ["é", "£", "€", "“"], [0, 1, 3000]):
        plain = "Tea,4.50\n" * lines
        for text in (start + odd + plain, start + plain + odd + "\nTea", start + plain + odd):
            assert decode(text.encode(encoding), "file") == text
