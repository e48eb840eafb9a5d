"""The endless work here would take years. Its time limit only ends a test that has failed to stop it."""

import multiprocessing
import os
import re
import select
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

import dealodds

ACES = {"deck": "poker", "deal": {"hand": 5}, "values": "E(len(hand & aces))"}
ENDLESS = {**ACES, "method": "sample", "samples": 10**18, "time_limit": 300}
PATIENCE = 60


@pytest.fixture(autouse=True)
def _ctrl_c_is_heard():
    """A script that starts the tests with `&` has them ignore Ctrl-C, and their children would too."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def mean_of_aces(size):
    return dealodds.ask(**{**ACES, "deal": {"hand": size}})


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_run_and_the_next_one_works(threads):
    """The timer can fire only if the run has let go of the GIL."""
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        dealodds.ask(**ENDLESS, threads=threads)
    assert dealodds.ask(**ACES, threads=threads).rows[0]["value"] == Fraction(5, 13)


def test_threads_ask_at_once():
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(mean_of_aces, range(1, 20)))
    assert [table.rows[0]["value"] for table in tables] == [Fraction(size, 13) for size in range(1, 20)]


def test_a_warning_reaches_the_call_that_caused_it():
    """As an error, a warning ends the very call that gets it."""

    def warning_of(pair):
        try:
            dealodds.equity([f"QQ+, {pair}:0.5", "2h3h"], board="2c 7c 8d 9d 4s")
        except dealodds.ScenarioWarning as warning:
            return re.search(r"`(..):0.5`", str(warning))[1]
        return None

    with warnings.catch_warnings(), ThreadPoolExecutor(8) as pool:
        warnings.simplefilter("error", dealodds.ScenarioWarning)
        assert list(pool.map(warning_of, ["KK", "JJ", "AA", "TT"] * 100)) == ["KK", None, "AA", None] * 100


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_computes_too():
    mean_of_aces(5)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        tables = pool.map_async(mean_of_aces, [1, 2]).get(PATIENCE)
    assert [table.rows[0]["value"] for table in tables] == [Fraction(1, 13), Fraction(2, 13)]


def test_a_terminal_sees_progress():
    ours, theirs = os.openpty()
    script = f"import dealodds; dealodds.ask(**{ENDLESS})"
    with subprocess.Popen([sys.executable, "-c", script], stderr=theirs) as child:
        has_written = select.select([ours], [], [], PATIENCE)[0]
        child.send_signal(signal.SIGINT)
        assert has_written
        assert re.match(rb"\rask: \d+% after ", os.read(ours, 100))
        assert child.wait(PATIENCE) == -signal.SIGINT


def test_the_command_saves_its_work_at_ctrl_c(program):
    Path("long.toml").write_text('deck = "poker"\ndeal.hand = 7\ntable = [{ name = "t", by = "category(hand)" }]')
    arguments = [program, "run", "long.toml", "--method=sample", "--time-limit=5m"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, encoding="utf-8") as child:
        deadline = time.monotonic() + PATIENCE
        while not list(Path().rglob("*.checkpoint")) and time.monotonic() < deadline:
            time.sleep(0.1)
        child.send_signal(signal.SIGINT)
        said = child.communicate(timeout=PATIENCE)[1]
    assert child.returncode == 130
    assert "Traceback" not in said
    assert list(Path().rglob("*.checkpoint"))
