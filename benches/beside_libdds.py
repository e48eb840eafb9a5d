"""Times bridge double dummy beside Debian's libdds, on one thread and the same deals. It fails if tricks differ.

It needs `apt-get install libdds0` and `cargo build --release`. dealodds is timed as a whole process.
"""

import argparse
import csv
import ctypes
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# In the order of libdds.
STRAINS = ["spades", "hearts", "diamonds", "clubs", "no_trump"]
SEATS = ["north", "east", "south", "west"]
ROUNDS = 3
ONE_CONTRACT = """
[[table]]
name = "t"
values = { tricks = "bridge_tricks(cards(north), cards(east), cards(south), cards(west), strain, 'west')" }
"""


class Deal(ctypes.Structure):
    """The `dealPBN` of libdds."""

    _fields_ = (
        ("trump", ctypes.c_int),
        ("first", ctypes.c_int),
        ("current_trick", ctypes.c_int * 6),
        ("cards", ctypes.c_char * 80),
    )


class Plays(ctypes.Structure):
    """The `futureTricks` of libdds."""

    _fields_ = (("counts", ctypes.c_int * 2), ("cards", ctypes.c_int * 39), ("scores", ctypes.c_int * 13))


class TableDeal(ctypes.Structure):
    """The `ddTableDealPBN` of libdds."""

    _fields_ = (("cards", ctypes.c_char * 80),)


def their_contracts(dds: ctypes.CDLL, deals: list[str]) -> list[int]:
    """West's tricks in each deal, with the strains in turn."""
    tricks = []
    for number, deal in enumerate(deals):
        plays = Plays()
        board = Deal(trump=number % len(STRAINS), first=0, cards=deal.encode())
        assert dds.SolveBoardPBN(board, -1, 1, 1, ctypes.byref(plays), 0) == 1
        tricks.append(13 - plays.scores[0])
    return tricks


def their_tables(dds: ctypes.CDLL, deals: list[str]) -> list[int]:
    """The tricks for each deal, strain and declarer, with no trump first."""
    tricks = []
    for deal in deals:
        table = (ctypes.c_int * 20)()
        assert dds.CalcDDtablePBN(TableDeal(deal.encode()), table) == 1
        tricks += table[16:] + table[:16]
    return tricks


def contracts_scenario(deals: list[str]) -> str:
    """A scenario for what `their_contracts` gives."""
    text = "deck = 'bridge'\n"
    for number, deal in enumerate(deals):
        text += f"[[case]]\nname = 'deal {number}'\nstrain = '{STRAINS[number % len(STRAINS)]}'\n"
        for turn, hand in enumerate(deal[2:].split()):
            text += f"{SEATS[('NESW'.index(deal[0]) + turn) % 4]} = '{hand}'\n"
    return text + ONE_CONTRACT


def race(work: str, deals: int, ours: Callable[[], list[int]], theirs: Callable[[], list[int]]) -> None:
    """Print a row with the best time of each for a deal."""
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        answers = []
        for side, solve in enumerate([ours, theirs]):
            start = time.perf_counter()
            answers.append(solve())
            times[side].append(1000 * (time.perf_counter() - start) / deals)
        assert answers[0] == answers[1], work
    our_time, their_time = min(times[0]), min(times[1])
    print(f"| {work} | {our_time:.1f} ms | libdds | {their_time:.1f} ms | {their_time / our_time:.2f}x |", flush=True)


def main() -> None:
    """Print the rows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=Path("target/release/dealodds"))
    program = parser.parse_args().program.resolve()
    dds = ctypes.CDLL("libdds.so.0")
    dds.SetMaxThreads(1)

    with tempfile.TemporaryDirectory() as folder:

        def run(arguments: str) -> str:
            command = [str(program), *arguments.split(), "--threads=1", "--quiet"]
            return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout

        def column(arguments: str, name: str) -> list[int]:
            return [int(row[name]) for row in csv.DictReader(run(f"{arguments} --format=csv").splitlines())]

        zones = ", ".join(f"{seat} = 13" for seat in SEATS)
        Path(folder, "any.toml").write_text(f"deck = 'bridge'\ndeal = {{ {zones} }}\n")
        deals = re.findall(r'\[Deal "(.*)"\]', run("deal any.toml -n 200 --format=pbn"))
        Path(folder, "contracts.toml").write_text(contracts_scenario(deals))
        Path(folder, "tables.pbn").write_text(run("deal any.toml -n 40 --format=pbn"))

        race(
            "bridge, one contract, a deal",
            len(deals),
            lambda: column("run contracts.toml --table=t --fresh", "value"),
            lambda: their_contracts(dds, deals),
        )
        race(
            "bridge, all twenty contracts, a deal",
            40,
            lambda: column("solve tables.pbn", "tricks"),
            lambda: their_tables(dds, deals[:40]),
        )


if __name__ == "__main__":
    main()
    # libdds crashes as it is unloaded.
    os._exit(0)
