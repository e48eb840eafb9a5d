"""The precision of a column of floats.

A float has lost the zeros at its end, so 0.7 may have been printed as 0.7000. But a table is printed to one precision
down a column, and the other floats of the column show which.
"""

from __future__ import annotations

import math
import numbers
import struct
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Literal

from dealodds._messages import InputError, mismatch
from dealodds._writing import SURE_DIGITS

# Below these, a float of so many bytes holds every whole number exactly.
EXACT_BELOW = {2: 2**11, 4: 2**24, 8: 2**53}
# Hardly a printed figure has so many digits, and nearly every float32 that was widened does.
WIDENED_DIGITS = 12
MOST_GIVEN = 300
# The caller's own context for `decimal` may round in any way. This one holds any float to any precision.
WIDE = Context(prec=1000)


@dataclass(frozen=True)
class FloatPrecision:
    """How a column of floats was printed, such as 4 decimals or 3 significant digits."""

    count: int
    unit: Literal["decimals", "significant digits"]

    def __str__(self) -> str:
        return f"{self.count} {self.unit.removesuffix('s') if self.count == 1 else self.unit}"


@dataclass(frozen=True)
class GivenPrecisions:
    """What the caller says of the floats."""

    for_all: FloatPrecision | None
    by_column: dict[Hashable, FloatPrecision]

    @classmethod
    def read(cls, decimals: object, significant_digits: object) -> GivenPrecisions:
        """Each argument is a number, a dict by column, or `None`."""
        precisions: dict[Hashable, FloatPrecision] = {}
        for label, count in _by_column(decimals).items():
            precisions[label] = FloatPrecision(_count("`decimals`", count, least=0), "decimals")
        for label, count in _by_column(significant_digits).items():
            if label in precisions:
                raise InputError("error: a column has either `decimals` or `significant_digits`, not both")
            precisions[label] = FloatPrecision(_count("`significant_digits`", count, least=1), "significant digits")
        return cls(precisions.pop(_EVERY_COLUMN, None), precisions)

    def require_columns(self, labels: Collection[Hashable]) -> None:
        """Refuse a precision that would apply to none of the columns of floats, which have these labels."""
        if len(labels) == 0 and (self.for_all is not None or self.by_column):
            raise InputError("error: `decimals` and `significant_digits` are for a frame's floats, and there are none")
        for label in self.by_column:
            if label not in labels:
                known = ", ".join(map(repr, labels))
                raise InputError(f"error: the frame has no column of floats {label!r}; it has {known}")


_EVERY_COLUMN = object()


def _by_column(given: object) -> Mapping[Hashable, object]:
    if given is None:
        return {}
    return given if isinstance(given, Mapping) else {_EVERY_COLUMN: given}


def _count(what: str, count: object, least: int) -> int:
    if isinstance(count, numbers.Integral) and not isinstance(count, bool) and least <= int(count) <= MOST_GIVEN:
        return int(count)
    raise mismatch(what, f"a whole number from {least} to {MOST_GIVEN}, or a dict of them by column", count)


class Floats:
    """The finite floats of one column, which have `size` bytes each."""

    def __init__(self, values: Sequence[float], size: int) -> None:
        if size == 8 and _are_widened(values):
            size = 4
        are_exact = all(value.is_integer() and abs(value) < EXACT_BELOW[size] for value in values)
        self._sure_digits = len(str(EXACT_BELOW[size])) if are_exact else SURE_DIGITS[size]
        # A zero shows no digits.
        self._numbers = [self._without_noise(value) for value in values if value != 0]
        self.most_decimals = max(map(_decimals, self._numbers), default=0)

    def shown_precision(self, decimals_of_table: int) -> FloatPrecision:
        """Its most decimals or its most significant digits, whichever more of its floats have in full."""
        if all(number == 1 for number in self._numbers):
            # A bare 0 or 1 would say "never" or "always", where the table said 0.000 or 1.000.
            return FloatPrecision(max(decimals_of_table, 1), "decimals")
        most_digits = max(map(_digits, self._numbers))
        with_all_decimals = sum(_decimals(number) == self.most_decimals for number in self._numbers)
        with_all_digits = sum(_digits(number) == most_digits for number in self._numbers)
        # Round figures such as 0.7, 0.3 and 0.05 all have one digit, and yet no table is printed so.
        if with_all_digits > with_all_decimals and most_digits > 1:
            return FloatPrecision(most_digits, "significant digits")
        return FloatPrecision(self.most_decimals, "decimals")

    def printed(self, value: float, precision: FloatPrecision) -> str:
        """One of them to this precision, but with no more digits than a float is sure of."""
        if value == 0:
            decimals = precision.count if precision.unit == "decimals" else max(self.most_decimals, precision.count)
            return f"{0:.{decimals}f}"
        number = self._without_noise(value)
        # These are powers of ten.
        first_digit = number.adjusted()
        last_digit = -precision.count if precision.unit == "decimals" else first_digit + 1 - precision.count
        last_digit = max(last_digit, first_digit + 1 - self._sure_digits)
        rounded = number.quantize(Decimal(f"1e{last_digit}"), context=WIDE)
        return f"{rounded:e}" if last_digit > 0 else f"{rounded:f}"

    def _without_noise(self, value: float) -> Decimal:
        return Decimal(f"{value:.{self._sure_digits}g}").normalize(WIDE)


def _are_widened(values: Sequence[float]) -> bool:
    """Whether they were float32 once, which has made 0.6588 into 0.6588000059127808."""
    has_long_one = any(not value.is_integer() and _digits(Decimal(repr(value))) >= WIDENED_DIGITS for value in values)
    return has_long_one and all(_narrowed(value) == value for value in values)


def _narrowed(value: float) -> float:
    try:
        return float(struct.unpack("<f", struct.pack("<f", value))[0])
    except OverflowError:
        return math.inf


def _decimals(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def _digits(number: Decimal) -> int:
    return len(number.as_tuple().digits)


def statement(precisions: Mapping[Hashable, FloatPrecision]) -> list[str]:
    """Lines that tell people how the floats were read."""
    lines = []
    for precision in dict.fromkeys(precisions.values()):
        labels = ", ".join(repr(label) for label, own in precisions.items() if own == precision)
        lines.append(f"The floats under {labels} were read to {precision}.")
    if lines:
        lines.append("If they were printed otherwise, give `decimals` or `significant_digits`, or the figures as text.")
    return lines
