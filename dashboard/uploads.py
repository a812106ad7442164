"""Uploaded logs, which may hold names and card numbers: kept apart from runs, and private."""

import hashlib
import os
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError

FOLDER = "uploaded-logs"
MOST_KEPT = 10
MOST_BYTES = 1_000_000_000
_DIGITS = 12
_CHANGING = threading.Lock()


@dataclass(frozen=True)
class Uploads:
    """A log's path follows from its content, so uploading it again gives it back to its runs."""

    folder: Path

    def keep(self, name: str, data: bytes) -> Path:
        """The oldest logs make room for it."""
        path = self.folder / hashlib.sha256(data).hexdigest()[:_DIGITS] / _harmless(name)
        partial = path.with_name(".partial")
        try:
            with _CHANGING:
                self.folder.mkdir(mode=0o700, exist_ok=True)
                self.folder.chmod(0o700)
                (self.folder / ".gitignore").write_text("*\n", encoding="utf-8")
                path.parent.mkdir(mode=0o700, exist_ok=True)
                with open(partial, "wb", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
                    file.write(data)
                partial.replace(path)
                self._make_room(path)
        except OSError as error:
            with suppress(OSError):
                partial.unlink()
            raise InputError(
                f"The log cannot be kept in {self.folder}: {error.strerror}."
            ) from None
        return path

    def files(self) -> list[Path]:
        """The newest first."""
        found = self.folder.glob(f"{'[0-9a-f]' * _DIGITS}/[!.]*")
        own = (path for path in found if path.is_file() and not path.is_symlink())
        return sorted(own, key=lambda path: path.stat().st_mtime_ns, reverse=True)

    def name_of(self, path: Path) -> str | None:
        """What a scenario's text calls it, if it is or was an upload."""
        is_ours = path.parent.parent == self.folder
        return f"{FOLDER}/{path.parent.name}/{path.name}" if is_ours else None

    def find(self, name: object) -> Path | None:
        """By that name or by its whole path, as a saved scenario file has it."""
        for path in self.files():
            if name in (self.name_of(path), str(path)):
                return path
        if isinstance(name, str) and name.startswith((f"{FOLDER}/", str(self.folder))):
            raise InputError(f"traffic.file: {no_longer_kept(Path(name))}")
        return None

    def delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        if not any(path.parent.iterdir()):
            path.parent.rmdir()

    def _make_room(self, newest: Path) -> None:
        held = newest.stat().st_size
        for count, path in enumerate([path for path in self.files() if path != newest], 2):
            held += path.stat().st_size
            if count > MOST_KEPT or held > MOST_BYTES:
                self.delete(path)


def no_longer_kept(log: Path) -> str:
    return f"{log.name} is no longer kept. Upload it again on the Runs page, under the same name."


def _harmless(name: str) -> str:
    """The browser's name for the file, as one that any system takes and that is no path."""
    last = re.split(r"[/\\]", name)[-1]
    return re.sub(r"[^\w .()-]", "_", last)[-60:].strip(". ") or "log"
