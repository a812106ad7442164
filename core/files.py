"""Writing files, with errors that say which one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import InputError


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A write that fails, as on a full disk, does not itself know the name of its file."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise OSError(error.errno, f"could not be written ({cause}).", str(path)) from None


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yields where to write. However it ends, `path` holds all of that or what it held before."""
    with naming(path):
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must stay what it is
            yield path
            return
        target = Path(os.path.realpath(path))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            beside = TemporaryDirectory(prefix=".partial-", dir=target.parent)
        except OSError as error:
            problem = f"cannot be written ({error.strerror}). Choose another folder."
            raise InputError(problem, source=path) from None
        with beside as folder:
            yield (partial := Path(folder, target.name))
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(target)


def write_whole(path: Path, content: bytes) -> None:
    with atomically(path) as partial:
        partial.write_bytes(content)
