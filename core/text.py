"""Reading the text of a user's file."""

from pathlib import Path

from .errors import InputError


class EncodingError(InputError):
    """Naming the right encoding mends this one."""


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
    return to_utf8(data, source)[0].decode("utf-8-sig")


def to_utf8(data: bytes, source: object, encoding: str | None = None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it was in. Only the three usual ones are found."""
    from charset_normalizer import from_bytes

    if encoding is None:
        # With an empty sample looks do not count: the first that can read every byte wins.
        usual = ["utf_8", "utf_16", "cp1252"]
        found = from_bytes(
            data, steps=1, chunk_size=0, cp_isolation=usual, preemptive_behaviour=False
        ).best()
        if found is None:
            raise EncodingError(
                "is not a text file in UTF-8, UTF-16 or cp1252. Save it as UTF-8.", source=source
            )
        if found.encoding == "utf_8":
            return data, "utf_8"
        encoding = found.encoding
    try:
        return data.decode(encoding).encode(), encoding
    except LookupError:
        raise EncodingError(f'"{encoding}" is not an encoding. Try cp1250 or shift_jis.') from None
    except UnicodeError:
        raise EncodingError(
            f"is not text in the encoding {encoding}. Name another.", source=source
        ) from None
