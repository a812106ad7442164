"""Laying one set of settings over another, as plain data."""

import re
from pathlib import Path
from typing import Any

from ...core.errors import InputError, suggest
from ...core.settings import NESTING_LIMIT, Settings, slug, tidy
from .differences import Data


def key_parts(key: str) -> list[str]:
    """`incidents[1].duration` is incidents, 1 and duration."""
    parts = [part.strip() for part in re.findall(r"[^.\[\]]+", key)]
    if not 0 < len(parts) <= NESTING_LIMIT:
        raise InputError(f'"{key[:100]}" is not a setting. Write it like fraud.rate.')
    return parts


def with_key(data: Data, key: str, value: Any, model: type[Settings]) -> Data:
    """`data` with one dotted key changed."""
    change: Any = value
    for part in reversed(key_parts(key)):
        change = {part: change}
    try:
        return merge(data, anchor_files(tidy(model, change), Path()))
    except InputError as error:
        raise error.within(key) from None


def merge(base: Any, top: Any) -> Any:
    """Tables merge key by key. A list is replaced, unless `top` picks its items by number, from 1,
    or by name."""
    if isinstance(base, dict) and isinstance(top, dict):
        return {**base, **{key: merge(base.get(key), value) for key, value in top.items()}}
    if isinstance(base, list) and isinstance(top, dict) and top:
        names = [slug(each["name"]) for each in base if isinstance(each, dict) and "name" in each]
        if names or all(map(str.isdecimal, top)):
            picked = {_position(key, names, len(base)): value for key, value in top.items()}
            return [merge(item, picked.get(n, item)) for n, item in enumerate(base)]
    return top


def anchor_files(data: Data, folder: Path) -> Data:
    """Rate files and logs are named relative to the file that names them."""
    fees, traffic = data.get("fees"), data.get("traffic")
    if isinstance(fees, dict) and isinstance(files := fees.get("files"), list | str):
        names = [files] if isinstance(files, str) else files
        fees["files"] = [str(folder / Path(str(name)).expanduser()) for name in names]
    if isinstance(traffic, dict) and isinstance(log := traffic.get("file"), str | Path):
        traffic["file"] = str((folder / Path(log).expanduser()).absolute())
        traffic.setdefault("digest", None)  # an earlier layer's was of another file
    return data


def _position(key: str, names: list[str], length: int) -> int:
    if key.isdecimal():
        if not 1 <= int(key) <= length:
            raise InputError(f"there is no number {key} in a list of {length}, from 1.")
        return int(key) - 1
    if slug(key) not in names:
        raise InputError(f'none is called "{key}". {suggest(slug(key), names)}')
    return names.index(slug(key))
