"""Turns rows, frames and Parquet into JSON Lines. What the columns mean is for the command to say."""

import os
import sys
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import IO, TYPE_CHECKING, Any, Protocol

from ._errors import SetupError
from ._steps import Steps
from ._values import is_a, to_json


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class PandasFrame(Protocol):
    @property
    def iloc(self) -> Any: ...


if TYPE_CHECKING:
    AnyPath = str | os.PathLike[str]
else:
    AnyPath = str | os.PathLike
Cases = AnyPath | Iterable[Mapping[str, Any]] | PandasFrame | ArrowTable

_ROWS_AT_ONCE = 2000


def _require_distinct(columns: list[Any]) -> None:
    for column in columns:
        if columns.count(column) > 1:
            raise SetupError(f"two columns are named {column!r}. Drop or rename one.")


def _were_integers(floats: list[Any]) -> bool:
    """In pandas one gap makes floats of a column of integers. A reference of 42 would no longer equal "42"."""
    known = [number for number in floats if isinstance(number, float) and number == number]
    return len(known) < len(floats) and all(number.is_integer() and abs(number) < 2**53 for number in known)


def _restored(column: Any) -> Any:
    if column.dtype.kind != "f":
        return column
    if _were_integers(column.tolist()):
        return column.astype("Int64")
    return column.astype(str).where(column.notna()).astype(float) if column.dtype.itemsize < 8 else column


def _rows_of_frame(frame: Any) -> Iterator[dict[Any, Any]]:
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if levels:
        frame = frame.reset_index(levels)
    names = list(frame.columns)
    _require_distinct(names)
    columns = [_restored(column) for _, column in frame.items()]
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        parts = (column.iloc[start : start + _ROWS_AT_ONCE].astype(object).tolist() for column in columns)
        for cells in zip(*parts, strict=True):
            yield dict(zip(names, cells, strict=True))


def _arrow() -> Any:
    from importlib import import_module

    try:
        import_module("pyarrow.parquet")
    except ImportError as error:
        raise SetupError("Parquet files and Arrow or Polars tables need pyarrow. Install it.") from error
    return sys.modules["pyarrow"]


def _rows_of_batches(batches: Iterable[Any], integers: Container[str] = ()) -> Iterator[dict[Any, Any]]:
    for batch in batches:
        _require_distinct(batch.schema.names)
        for number, field in enumerate(batch.schema):
            if field.name in integers:
                batch = batch.set_column(number, field.name, batch[number].cast("int64"))
            elif field.type == "float32":
                batch = batch.set_column(number, field.name, batch[number].cast("string").cast("float64"))
        for start in range(0, len(batch), _ROWS_AT_ONCE):
            yield from batch.slice(start, _ROWS_AT_ONCE).to_pylist()


def _rows_of_parquet(path: str) -> Iterator[dict[Any, Any]]:
    arrow = _arrow()
    try:
        with arrow.parquet.ParquetFile(path) as file:
            schema = file.schema_arrow
            floats = [field.name for field in schema if field.type == "float64" and schema.pandas_metadata]
            integers = [name for name in floats if _were_integers(file.read([name])[0].to_pylist())]
            yield from _rows_of_batches(file.iter_batches(_ROWS_AT_ONCE), integers)
    except (OSError, arrow.ArrowException) as error:
        raise SetupError(f"{path}: cannot read it as Parquet: {error}") from error


def path_of(path: AnyPath | None) -> str | None:
    if path is not None and not isinstance(path, str | os.PathLike):
        raise SetupError(f"a path is needed, and this is a {type(path).__name__}.")
    return file_of(path)


def file_of(source: object) -> str | None:
    """None for rows that are in memory."""
    return os.path.expanduser(source) if isinstance(source, str | os.PathLike) else None


def is_parquet(path: str) -> bool:
    return path.lower().endswith((".parquet", ".pq"))


def _rows_of(source: Any) -> Iterable[Any]:
    if (path := file_of(source)) is not None:
        return _rows_of_parquet(path)
    if is_a(source, "pandas", "DataFrame"):
        return _rows_of_frame(source)
    if hasattr(source, "__arrow_c_stream__") and not is_a(source, "pandas", "Series"):
        return _rows_of_batches(_arrow().RecordBatchReader.from_stream(source))
    if isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        return source
    raise SetupError(f"cases are a list of dicts, a DataFrame or a path, and this is a {type(source).__name__}.")


def _line_of(row: object, number: int) -> bytes:
    try:
        line = to_json(row)
    except (TypeError, ValueError, RecursionError) as error:
        raise SetupError(f"row {number}: {error}. Convert that value to text, or drop its column.") from error
    if line[0] != "{":
        raise SetupError(f"row {number} is a {type(row).__name__}. Each case is a dict of its columns.")
    return line.encode()


def write_rows(source: Cases, file: IO[bytes]) -> Steps[None]:
    """Row N is on line N, so the command's messages point at it."""
    for number, row in enumerate(_rows_of(source), 1):
        file.write(_line_of(row, number))
        file.write(b"\n")
        if number % 256 == 0:
            yield None
    file.flush()
