"""Writing a data set as CSV or Parquet, so that the file appears whole or not at all."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...core.errors import InputError
from ...core.files import atomically
from ...fraud.features.catalogue import PROFILED, FeatureUnit
from ..store.parquet import TableWriter
from ..store.reader import FILES, is_run
from ..store.schema import as_arrow

Table = Mapping[str, pa.Array]

FEATURE_COLUMNS = [f"feature_{feature.name}" for feature in PROFILED]
# Fixed decimals are easier to read than a float's shortest spelling, and twice as quick to write.
_PLACES_OF_UNIT = {
    FeatureUnit.YES_NO: 0,
    FeatureUnit.SECONDS: 0,
    FeatureUnit.KM: 1,
    FeatureUnit.MONEY: 2,
    FeatureUnit.SHARE: 5,
}
_PLACES = {
    name: _PLACES_OF_UNIT.get(feature.unit, 3)
    for name, feature in zip(FEATURE_COLUMNS, PROFILED, strict=True)
}


@contextmanager
def writing(path: Path) -> Iterator[Callable[[Table], None]]:
    writer = {".csv": _csv_writer, ".parquet": _parquet_writer}.get(path.suffix.lower())
    if writer is None or path.is_dir():
        raise InputError("is not a file name that ends in .csv or .parquet.", source=path)
    if path.name.lower() in FILES and is_run(path.parent):
        raise InputError("is one of a run's own files. Choose another name.", source=path)
    with atomically(path) as partial, writer(partial) as write:
        yield write


@contextmanager
def _parquet_writer(path: Path) -> Iterator[Callable[[Table], None]]:
    with TableWriter(path) as writer:
        yield writer.write


@contextmanager
def _csv_writer(path: Path) -> Iterator[Callable[[Table], None]]:
    # Every text is one of our own words, so none needs quotes.
    options = pyarrow.csv.WriteOptions(include_header=False, batch_size=4_096, quoting_style="none")

    def write(columns: Table) -> None:
        if not file.tell():
            file.write((",".join(columns) + "\n").encode())
        rounded = {name: _fixed(columns[name], _PLACES[name]) for name in columns.keys() & _PLACES}
        pyarrow.csv.write_csv(pa.table({**columns, **rounded}), file, options)

    with path.open("wb") as file:
        yield write


def _fixed(values: pa.Array, places: int) -> pa.Array:
    scaled = as_arrow(np.rint(np.from_dlpack(values).astype(float) * 10**places).astype(np.int64))
    return scaled.view(pa.decimal64(18, places)) if places else scaled
