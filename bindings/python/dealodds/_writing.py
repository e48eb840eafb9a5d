"""Python's values, written as a scenario has them."""

import itertools
import json
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, cast

from dealodds._messages import mismatch

# No sweep has more points, and an endless iterator must not fill the memory.
MOST_ITEMS = 1_000_000
# No scenario nests half as deep, and a list may hold itself.
MOST_LEVELS = 10
# The digits of a float that are not noise, by its size in bytes.
SURE_DIGITS = {2: 3, 4: 6, 8: 15}


@dataclass(frozen=True)
class WrittenParameter:
    """One entry of `params`, as `[params]` has it."""

    name: str
    toml: str
    # TOML has no form for a number such as 1/3. It is then here, and `toml` only comes close.
    fraction: str | None = None


@dataclass(frozen=True)
class WrittenQuestion:
    """The arguments of `ask`, as the command takes them. A name of `None` leaves the expression to name itself."""

    deck: str | None
    ranking: str | None
    deal: list[tuple[str, str]]
    given: list[str]
    params: list[tuple[str, str]]
    definitions: list[tuple[str, str]]
    by: list[tuple[str | None, str]]
    values: list[tuple[str | None, str]]


@dataclass(frozen=True)
class WrittenClaim:
    """How to read a published table, as the command takes it."""

    file: str
    sheet: str | None
    roles: list[str]
    tolerance: str | None
    round_to: float | None
    source_samples: int | None
    observed: bool
    published_column: str | None
    column: str | None
    key_columns: list[tuple[str, str]]
    unit: str | None
    labels: list[tuple[str, str]]
    decimal: str | None


@dataclass(frozen=True)
class WrittenGame:
    """What `bid` and `declare` share."""

    system: str
    players: int
    layouts: int | None


@dataclass(frozen=True)
class WrittenBid:
    """The arguments of `bid`, with cards and names as text."""

    hand: str
    seen: str
    pass_tricks: str | None
    seat: str | None
    weights: bool
    play: bool
    lowest_bid: str | None
    game: WrittenGame


def text(what: str, value: object) -> str:
    """The value, if it is text. `what` names it in an error."""
    if not isinstance(value, str):
        raise mismatch(what, "text", value)
    return value


def optional_text(what: str, value: object) -> str | None:
    """As `text`, or `None`."""
    return None if value is None else text(what, value)


def entries(what: str, mapping: object) -> dict[str, object]:
    """A mapping by names, which `None` leaves empty."""
    if mapping is None:
        return {}
    if not isinstance(mapping, Mapping):
        raise mismatch(what, "a dict", mapping)
    return {text(f"a key of {what}", key): value for key, value in mapping.items()}


def items(what: str, value: object) -> list[object]:
    """The items of a list or the like. Anything else is one item, and `None` is none."""
    if value is None:
        return []
    if not _is_list(value):
        return [value]
    assert isinstance(value, Iterable)
    listed = list(itertools.islice(value, MOST_ITEMS + 1))
    if len(listed) > MOST_ITEMS:
        raise mismatch(what, f"at most {MOST_ITEMS:,} items", value)
    return listed


def is_float(value: object) -> bool:
    """Whether it is a float, of Python or of numpy."""
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational)


def float_bytes(number: object) -> int:
    """The size of a float, or of numpy's type for it. Anything longer than Python's own counts as that."""
    return min(getattr(number, "itemsize", 8), 8)


def sure_digits(number: object) -> str:
    """A float without its noise: `0.1 + 0.2` is 0.3."""
    return f"{number:.{SURE_DIGITS[float_bytes(number)]}g}"


def parameters(params: object) -> list[WrittenParameter]:
    """The argument `params`, which every function reads alike."""
    written = []
    for name, values in entries("`params`", params).items():
        what = f"the parameter `{name}`"
        if isinstance(values, Fraction) and values.denominator != 1:
            written.append(WrittenParameter(name, toml(what, float(values)), str(values)))
        else:
            written.append(WrittenParameter(name, toml(what, values)))
    return written


def cards(what: str, value: object) -> str:
    """Cards in one text, or in a list."""
    return " ".join(text(what, card) for card in items(what, value))


def zone(name: str, value: object) -> str:
    """A zone in TOML."""
    what = f"the zone `{name}`"
    return toml(what, cards(what, value) if _is_list(value) else value)


def toml(what: str, value: object, level: int = 0) -> str:
    """The value in TOML, on one line."""
    if level > MOST_LEVELS:
        raise mismatch(what, "less nesting", value)
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Fraction):
        return _decimal(what, value)
    if is_float(value):
        return sure_digits(value)
    if isinstance(value, numbers.Integral | Decimal):
        return str(value).lower()
    if _is_numpy_scalar(value):
        return toml(what, cast(Any, value).item(), level + 1)
    if isinstance(value, Mapping):
        pairs = [f"{toml(what, key)} = {toml(what, own, level + 1)}" for key, own in entries(what, value).items()]
        return "{ " + ", ".join(pairs) + " }"
    if _is_list(value):
        return "[" + ", ".join(toml(what, item, level + 1) for item in items(what, value)) + "]"
    raise mismatch(what, "a number, a truth value, text, a list or a dict", value)


def bare(what: str, value: object) -> str:
    """As `toml`, but text has no quotes and any fraction will do, as in an expression."""
    return str(value) if isinstance(value, str | Fraction) else toml(what, value)


def expression(what: str, value: object) -> str:
    """An expression is text, or a bare number or truth value."""
    if not isinstance(value, str | numbers.Number):
        raise mismatch(what, "an expression as text", value)
    return bare(what, value)


def expressions(what: str, value: object) -> list[tuple[str | None, str]]:
    """A dict of expressions by name, or one or several that name themselves."""
    if isinstance(value, Mapping):
        return [(name, expression(what, own)) for name, own in entries(what, value).items()]
    return [(None, expression(what, own)) for own in items(what, value)]


def deck(value: object) -> str | None:
    """A name or a path in text is left for the library to tell apart."""
    if value is None or isinstance(value, str):
        return value
    return toml("`deck`", {"list": value} if isinstance(value, os.PathLike) else value)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping) and not _is_numpy_scalar(value)


def _is_numpy_scalar(value: object) -> bool:
    return getattr(value, "shape", None) == () and hasattr(value, "item")


def _decimal(what: str, fraction: Fraction) -> str:
    if fraction.denominator == 1:
        return str(fraction.numerator)
    places = fraction.denominator.bit_length()
    digits = fraction * 10**places
    if digits.denominator != 1:
        raise mismatch(what, "a fraction whose decimals end (an expression can have any, as in 1 / 3)", fraction)
    return f"{digits.numerator}e-{places}"
