"""Card probabilities, counted exactly where that is feasible and sampled elsewhere.

>>> import dealodds
>>> table = dealodds.ask(deck="poker", deal={"hand": 5}, by={"made": "category(hand)"})
>>> table.rows[-1]["probability"]
Fraction(1, 649740)

`ask`, `equity` and `verify_table` need no file, nor do `bid`, `declare` and `solve` for preference. `run` and `verify`
take a scenario. None of them writes a file.
"""

from dealodds._bridge import solve_bridge, solve_pbn
from dealodds._floats import FloatPrecision
from dealodds._messages import InputError, InternalError, ScenarioWarning
from dealodds._native import VERSION as _VERSION
from dealodds._options import Options
from dealodds._preference import (
    AllPassValue,
    BidAnswer,
    BidValue,
    Declaration,
    DeclareAnswer,
    MisereValue,
    SeatValues,
    SolveAnswer,
    Trick,
    bid,
    declare,
    solve,
)
from dealodds._questions import ask, equity, verify_table
from dealodds._results import Check, Checks, Reading, Table
from dealodds._scenario import Scenario, run, verify

__version__ = _VERSION

__all__ = [
    "AllPassValue",
    "BidAnswer",
    "BidValue",
    "Check",
    "Checks",
    "Declaration",
    "DeclareAnswer",
    "FloatPrecision",
    "InputError",
    "InternalError",
    "MisereValue",
    "Options",
    "Reading",
    "Scenario",
    "ScenarioWarning",
    "SeatValues",
    "SolveAnswer",
    "Table",
    "Trick",
    "ask",
    "bid",
    "declare",
    "equity",
    "run",
    "solve",
    "solve_bridge",
    "solve_pbn",
    "verify",
    "verify_table",
]
