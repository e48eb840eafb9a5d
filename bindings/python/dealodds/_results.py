"""Tables and verdicts."""

from __future__ import annotations

import copy
import dataclasses
import html
import os
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from dealodds import _floats, _frames, _native

if TYPE_CHECKING:
    import pandas
    import polars


class Table:
    """A computed table, with the columns of its CSV file. Printed, or in a notebook, it shows as the command does.

    name: The table's name in its scenario.
    columns: The names of the columns.
    """

    def __init__(self, native: _native.Table) -> None:
        self._native = native
        self.name: str = native.name()
        self.columns: list[str] = native.columns()

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each row, by the names of the columns.

        Counts are `int`. Exact probabilities and values are `Fraction`; sampled and irrational ones are `float`.
        Labels are `str`, truth values are `bool`, and a cell that does not apply or is undefined is `None`.
        """
        return self._native.rows()

    def to_pandas(self, *, floats: bool = False) -> pandas.DataFrame:
        """The rows as a data frame of pandas.

        Exact values stay `Fraction`s, unless `floats` is true, as plotting needs. Counts are exact either way.
        """
        return _frames.to_pandas(self.columns, self.rows, floats)

    def to_polars(self) -> polars.DataFrame:
        """The rows as a data frame of polars.

        It has no type for fractions, so they become floats. `count` and `total`, or `numerator` and `denominator`,
        still give them exactly.
        """
        return _frames.to_polars(self.columns, self.rows)

    @overload
    def to_csv(self) -> str: ...

    @overload
    def to_csv(self, path: str | os.PathLike[str]) -> None: ...

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """Give the CSV file that the command would write, or write it to `path`."""
        if path is None:
            return self._csv
        Path(path).write_bytes(self._csv.encode())
        return None

    @cached_property
    def _csv(self) -> str:
        return self._native.csv()

    @cached_property
    def _shown(self) -> _native.Shown:
        return self._native.shown()

    def __repr__(self) -> str:
        return self._shown["text"]

    def _repr_html_(self) -> str:
        return self._shown["html"]

    def __getstate__(self) -> dict[str, object]:
        """The native table cannot be pickled, so all that comes from it is."""
        return {"name": self.name, "columns": self.columns, "rows": self.rows, "_csv": self._csv, "_shown": self._shown}


@dataclasses.dataclass(frozen=True)
class Check:
    """One published figure beside the computed one, as a row of `claims.csv`. It is true only if it `passed`.

    claim: The claim's name; for a cell of a table, `NAME[key=value]`.
    published: The figure as it was printed.
    computed: A `Fraction` if it is exact, a `float` if it is sampled or irrational, and `None` if it is undefined.
    passed: Whether the verdict is acceptable or, for a known erratum, the correction is confirmed.
    """

    scenario: str
    claim: str
    published: str
    computed: Fraction | float | str | bool | None
    std_error: float | None
    verdict: Literal["confirmed", "consistent", "near", "contradicted", "inconclusive", "unchecked"]
    passed: bool
    method: Literal["exact", "sample"] | None
    source: str
    note: str

    def __bool__(self) -> bool:
        return self.passed


@dataclasses.dataclass(frozen=True)
class Reading:
    """How a published table was read, and how much of it was checked.

    headers: Those of its columns, from the left.
    roles: For each column, the word for `roles`: the one that it was read in, or the one that is suggested.
    rows: Its first rows as they were cut into cells, its last, and the first of those whose cells are in doubt.
    figures: How many it has. Keys, pays and the numbers in notes, formulas and titles are none.
    checked: How many of them were set against a computed value. The others were waived, or do not pass.
    summary: One line that says so, and names what was not checked.
    """

    file: str
    headers: list[str]
    roles: list[str]
    rows: list[list[str]]
    figures: int
    checked: int
    summary: str


class Checks(list[Check]):
    """A list of checks, which is true only if it `passed`. So are its slices, copies and sums.

    Printed, or in a notebook, it shows the verdicts as the command does.

    readings: One for each published table of the call that gave the checks.
    precisions: For a data frame, the precision that each column of floats was taken to have.
    """

    def __init__(self, native: _native.Verdicts) -> None:
        super().__init__(Check(**fields) for fields in native.checks())
        self.readings = [Reading(**fields) for fields in native.readings()]
        self.precisions: dict[Hashable, _floats.FloatPrecision] = {}
        self._shown = native.shown()
        self._shown_checks = list(self)

    @property
    def passed(self) -> bool:
        """Whether there are checks, and all of them passed."""
        return len(self) > 0 and all(check.passed for check in self)

    def __bool__(self) -> bool:
        return self.passed

    @overload
    def __getitem__(self, place: SupportsIndex) -> Check: ...

    @overload
    def __getitem__(self, place: slice) -> Checks: ...

    def __getitem__(self, place: SupportsIndex | slice) -> Check | Checks:
        if isinstance(place, slice):
            return self._holding(super().__getitem__(place))
        return super().__getitem__(place)

    def __add__(self, other: list[Check]) -> Checks:  # type: ignore[override]
        return self._holding([*self, *other]) if isinstance(other, list) else NotImplemented

    def __radd__(self, other: list[Check]) -> Checks:
        return self._holding([*other, *self]) if isinstance(other, list) else NotImplemented

    def copy(self) -> Checks:
        """The same checks in a list of their own."""
        return copy.copy(self)

    def _holding(self, checks: Iterable[Check]) -> Checks:
        """A plain list would be true whenever it is not empty."""
        other = self.copy()
        other[:] = checks
        return other

    def to_pandas(self, *, floats: bool = False) -> pandas.DataFrame:
        """As `Table.to_pandas`, with a row for each check."""
        return _frames.to_pandas(_CHECK_COLUMNS, [vars(check) for check in self], floats)

    def to_polars(self) -> polars.DataFrame:
        """As `Table.to_polars`, with a row for each check."""
        return _frames.to_polars(_CHECK_COLUMNS, [vars(check) for check in self])

    def _is_as_shown(self) -> bool:
        """A list can be changed, and then the verdicts that were worded are no longer its own."""
        return len(self) > 0 and self == self._shown_checks

    def __repr__(self) -> str:
        if not self._is_as_shown():
            return super().__repr__()
        return "\n".join([self._shown["text"], *_floats.statement(self.precisions)])

    def _repr_html_(self) -> str | None:
        if not self._is_as_shown():
            return None
        lines = _floats.statement(self.precisions)
        return self._shown["html"] + "".join(f"<p>{html.escape(line)}</p>" for line in lines)


_CHECK_COLUMNS = [field.name for field in dataclasses.fields(Check)]
