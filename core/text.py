"""Reading the text of a user's file."""

from pathlib import Path

from .errors import InputError


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise InputError(
            f"cannot be read ({error.strerror}). Check the path.", source=path
        ) from None
    if len(data) > limit_bytes:
        raise InputError(f"is over the limit of {limit_bytes / 1e6:g} MB.", source=path)
    return data


def decode(data: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # The library ranks by looks, but bytes that are valid UTF-8 are almost never anything else.
    text = next((match for match in found if "utf_8" in match.could_be_from_charset), found.best())
    if text is None:
        raise InputError("is not a text file. Save it as UTF-8 text.", source=source)
    return str(text)
