"""How to compute."""

import numbers
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypedDict

from dealodds._messages import mismatch
from dealodds._progress import Meter
from dealodds._writing import optional_text


class Options(TypedDict, total=False):
    """The keyword arguments that say how to compute. They override a scenario's `[run]`.

    method: "auto" counts where that takes a few seconds at most, and samples elsewhere; "exact" and "sample" insist.
    samples: How many deals that meet `given` a sample has; 1,000,000 by default.
    precision: End a sample when every 95% interval is within this of its value, such as 0.0001 or "1%".
    time_limit: The seconds that the samples share.
    seed: The seed of a sample; 1 by default.
    rng: The random generator.
    threads: One for each core by default. Results do not depend on it.
    max_memory: The bytes for the states of one count, and for the tallies of one table.
    quiet: Show nothing on standard error: neither the progress of a long run, nor how a deck list was read.
    """

    method: Literal["auto", "exact", "sample", "enumerate", "reject"] | None
    samples: int | float | None
    precision: float | str | None
    time_limit: float | None
    seed: int | None
    rng: Literal["xoshiro", "chacha"] | None
    threads: int | None
    max_memory: int | float | None
    quiet: bool


@dataclass(frozen=True)
class CheckedOptions:
    """The options in the types that the native module takes."""

    method: str | None
    samples: int | None
    precision: float | None
    relative_precision: float | None
    time_limit: float | None
    seed: int | None
    rng: str | None
    threads: int | None
    max_memory: int | None
    report: Callable[[str, float], None]


@contextmanager
def checked(options: Options) -> Iterator[CheckedOptions]:
    """Give the options for one call of the native module, and clear its line of progress afterwards."""
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
    precision = options.get("precision")
    meter = Meter(is_wanted=not options.get("quiet"))
    try:
        yield CheckedOptions(
            method=optional_text("`method`", options.get("method")),
            samples=whole("`samples`", options.get("samples")),
            precision=None if isinstance(precision, str) else real("`precision`", precision),
            relative_precision=_percentage("`precision`", precision) if isinstance(precision, str) else None,
            time_limit=real("`time_limit`", options.get("time_limit")),
            seed=whole("`seed`", options.get("seed")),
            rng=optional_text("`rng`", options.get("rng")),
            threads=whole("`threads`", options.get("threads")),
            max_memory=whole("`max_memory`", options.get("max_memory")),
            report=meter.report,
        )
    finally:
        meter.clear()


def whole(what: str, value: object) -> int | None:
    """A float such as 1e9 will do."""
    if value is None:
        return None
    is_whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, numbers.Integral | float) and is_whole and 0 <= int(value) < 2**64:
        return int(value)
    raise mismatch(what, "a whole number from 0 to 2**64 - 1", value)


def real(what: str, value: object) -> float | None:
    if value is None:
        return None
    if isinstance(value, numbers.Real):
        return float(value)
    raise mismatch(what, "a number", value)


def _percentage(what: str, text: str) -> float:
    error = mismatch(what, 'a number, or a percentage such as "1%"', text)
    if not text.endswith("%"):
        raise error
    try:
        return float(text.removesuffix("%")) / 100
    except ValueError:
        raise error from None
