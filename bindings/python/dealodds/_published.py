"""A data frame as a published table: text with tabs, which is how a page gives one."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from dealodds import _writing
from dealodds._floats import FloatPrecision, Floats, GivenPrecisions
from dealodds._messages import mismatch

INDEX_HELP = "the frame's index has no name, so it was left out; if it holds the keys, name it with `rename_axis`"


@dataclass(frozen=True)
class Published:
    """A frame as text, with what was lost on the way."""

    text: str
    # Of each column of floats, by its label.
    precisions: dict[Hashable, FloatPrecision]
    # Whether an index of whole numbers was taken for the numbers of the rows.
    lost_index: bool


@dataclass(frozen=True)
class Column:
    """A column of a frame, or a level of its index."""

    label: Hashable
    # One part for each header row. A column that only has a number for its label has none.
    header: tuple[str, ...]
    # Floats are finite, and all else is text.
    cells: list[str | float]
    # The size of its shortest float.
    float_bytes: int
    is_index: bool = False

    def floats(self) -> Floats | None:
        """Its floats, if it has any that may be rounded figures. Those of an index are keys."""
        values = [cell for cell in self.cells if isinstance(cell, float)]
        return Floats(values, self.float_bytes) if values and not self.is_index else None


def of_frame(frame: Any, decimal_mark: str, given: GivenPrecisions) -> Published:
    """Write a frame of pandas or polars, or a series of pandas."""
    packages = {kind.__module__.partition(".")[0] for kind in type(frame).__mro__}
    if "pandas" in packages and hasattr(frame, "index"):
        is_series = frame.ndim == 1
        keeps_index = is_series or frame.index.names != [None] or frame.index.dtype.kind not in "iu"
        columns = _columns_of_pandas(frame.to_frame() if is_series else frame, keeps_index)
        return _written(columns, decimal_mark, given, lost_index=not keeps_index)
    if "polars" in packages and hasattr(frame, "get_columns"):
        return _written(_columns_of_polars(frame), decimal_mark, given, lost_index=False)
    raise mismatch("the published table", "a data frame, text, bytes or a path", frame)


def _columns_of_pandas(frame: Any, keeps_index: bool) -> list[Column]:
    index_names = list(frame.index.names) if keeps_index else []
    parts = [frame.index.get_level_values(level) for level in range(len(index_names))]
    parts += [series for _, series in frame.items()]

    # A table that came with no header has the labels 0, 1, 2… The keys of a grid look so too, but have a name or
    # stand beside an index of keys.
    labels = [name for name in index_names if name is not None] + list(frame.columns)
    may_be_grid = frame.columns.names != [None] or (None in index_names and len(frame.columns) > 1)
    has_header = may_be_grid or set(labels) != set(range(len(labels)))
    depth = frame.columns.nlevels if has_header else 0

    columns = []
    for place, (label, part) in enumerate(zip([*index_names, *frame.columns], parts, strict=True)):
        cells = ["" if is_missing else _cell(cell) for cell, is_missing in zip(part.array, part.isna(), strict=True)]
        # The cells of some types, such as float32[pyarrow], come widened. In an array of numpy they keep their size.
        floats = [cell for cell in part.dropna().to_numpy() if _writing.is_float(cell)]
        float_bytes = min(map(_writing.float_bytes, floats), default=8)
        columns.append(Column(label, _header(label, depth), cells, float_bytes, is_index=place < len(index_names)))
    return columns


def _header(label: object, depth: int) -> tuple[str, ...]:
    """A part that spans several header rows stands in the last of them."""
    parts = label if isinstance(label, tuple) else (label,)
    texts = [_key(_cell(part), _writing.float_bytes(part)) for part in parts]
    # pandas makes up a name for an empty cell.
    named = [text for text in dict.fromkeys(texts) if text and not text.startswith("Unnamed: ")]
    return ("",) * (depth - len(named)) + tuple(named[:depth])


def _columns_of_polars(frame: Any) -> list[Column]:
    columns = []
    for series in frame.get_columns():
        float_bytes = {"Float16": 2, "Float32": 4}.get(str(series.dtype), 8)
        columns.append(Column(series.name, (series.name,), [_cell(cell) for cell in series], float_bytes))
    return columns


def _cell(value: Any) -> str | float:
    if value is None:
        return ""
    if not _writing.is_float(value):
        return str(value)
    if math.isnan(value):
        return ""
    return float(value) if math.isfinite(value) else str(value)


def _key(cell: str | float, float_bytes: int) -> str:
    """A key is exact, so it has no zeros at its end."""
    return cell if isinstance(cell, str) else f"{cell:.{_writing.SURE_DIGITS[float_bytes]}g}"


def _written(columns: list[Column], decimal_mark: str, given: GivenPrecisions, lost_index: bool) -> Published:
    floats_by_column = [column.floats() for column in columns]
    decimals_of_table = max((floats.most_decimals for floats in floats_by_column if floats is not None), default=0)
    precisions = {}
    texts_by_column = []
    for column, floats in zip(columns, floats_by_column, strict=True):
        if floats is not None:
            precision = given.by_column.get(column.label, given.for_all)
            precisions[column.label] = precision or floats.shown_precision(decimals_of_table)
        texts = list(column.header)
        for cell in column.cells:
            if isinstance(cell, str):
                texts.append(cell)
            elif floats is None:
                texts.append(_key(cell, column.float_bytes).replace(".", decimal_mark))
            else:
                texts.append(floats.printed(cell, precisions[column.label]).replace(".", decimal_mark))
        texts_by_column.append(texts)
    given.require_columns(precisions)

    table = io.StringIO()
    csv.writer(table, delimiter="\t", lineterminator="\n").writerows(zip(*texts_by_column, strict=True))
    return Published(table.getvalue(), precisions, lost_index)
