"""The place where a file is dropped or chosen, and what a reader may have to be told about it."""

import base64

from dash import dcc

from . import kit
from .server import REQUEST_LIMIT_BYTES

LIMIT_BYTES = REQUEST_LIMIT_BYTES * 2 // 3  # the browser sends a file at four thirds of its size
NO_COLUMN = "(None of them)"
DATE_ORDERS = {"day": "Day first: 31/01/2026", "month": "Month first: 01/31/2026"}
ENCODINGS = {
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp1257": "Baltic (cp1257)",
    "cp874": "Thai (cp874)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (cp949)",
    "gb18030": "Simplified Chinese (GB)",
    "big5": "Traditional Chinese (Big5)",
    "mac_roman": "Old Macintosh",
}


def drop_zone(name: str, button: str, note: str, slot: str, instead: str) -> kit.Node:
    """Of a file that is too large, assets/dropping.js says so in `slot`, and to run `instead`."""
    invitation = kit.element(
        ".drop", kit.element("button.button", button, type="button"), kit.element("p.note", note)
    )
    too_large = (
        f"That file is over this page's limit of {LIMIT_BYTES / 1e6:g} MB. Export a shorter period,"
        f" or run: {instead}"
    )
    return kit.element(
        "div",
        dcc.Upload(invitation, id=name, max_size=LIMIT_BYTES),
        data_upload_limit=LIMIT_BYTES,
        data_too_large=too_large,
        data_slot=slot,
    )


def dropped(contents: str) -> bytes:
    return base64.b64decode(contents.partition(",")[2])
