"""The double-dummy tricks of bridge deals."""

from __future__ import annotations

import os

from dealodds import _native, _writing
from dealodds._messages import mismatch
from dealodds._options import Options, checked
from dealodds._preference import Cards
from dealodds._results import Table


def solve_bridge(
    north: Cards, east: Cards, south: Cards, west: Cards, *, threads: int | None = None, quiet: bool = False
) -> Table:
    """Give the declarer's tricks in a bridge deal, double dummy, with a row for each strain and declarer.

    >>> rows = solve_bridge("AK...", ".AK..", "..AK.", "...AK").rows
    >>> [row["tricks"] for row in rows if row["strain"] == "spades"]
    [2, 0, 2, 0]

    north, east, south, west: Hands of one size, with suit signs, as four groups in the order ♠ ♥ ♦ ♣, or as lists.
    threads, quiet: As in `Options`.
    """
    seats = {"`north`": north, "`east`": east, "`south`": south, "`west`": west}
    hands = [_writing.cards(name, hand) for name, hand in seats.items()]
    with checked(Options(threads=threads, quiet=quiet)) as how:
        return Table(_native.solve_bridge(hands, how))


def solve_pbn(path: str | os.PathLike[str], *, threads: int | None = None, quiet: bool = False) -> Table:
    """Do the same as `solve_bridge` for every deal of a PBN file."""
    if not isinstance(path, str | os.PathLike):
        raise mismatch("`path`", "the path of a file", path)
    with checked(Options(threads=threads, quiet=quiet)) as how:
        return Table(_native.solve_pbn(os.fspath(path), how))
