"""Card probabilities, counted exactly where that is feasible and sampled elsewhere.

>>> import dealodds
>>> table = dealodds.ask(deck="poker", deal={"hand": 5}, by={"made": "category(hand)"})
>>> table.rows[-1]["probability"]
Fraction(1, 649740)

`ask`, `equity` and `verify_table` need no file. `run` and `verify` take a scenario. None of them writes a file.
"""

from dealodds._floats import FloatPrecision
from dealodds._messages import InputError, InternalError, ScenarioWarning
from dealodds._native import VERSION as _VERSION
from dealodds._options import Options
from dealodds._questions import ask, equity, verify_table
from dealodds._results import Check, Checks, Reading, Table
from dealodds._scenario import Scenario, run, verify

__version__ = _VERSION

__all__ = [
    "Check",
    "Checks",
    "FloatPrecision",
    "InputError",
    "InternalError",
    "Options",
    "Reading",
    "Scenario",
    "ScenarioWarning",
    "Table",
    "ask",
    "equity",
    "run",
    "verify",
    "verify_table",
]
