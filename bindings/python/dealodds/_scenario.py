"""Scenarios, and computing their tables and claims."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from dealodds import _native, _writing
from dealodds._messages import mismatch, warn
from dealodds._options import Options, checked
from dealodds._progress import say
from dealodds._results import Checks, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Scenario:
    """A scenario, read and checked for unknown keys and names. `Scenario.load` and `Scenario.parse` make one."""

    def __init__(self, native: _native.Scenario) -> None:
        if not isinstance(native, _native.Scenario):
            raise TypeError("a scenario is made by Scenario.load(path) or Scenario.parse(name, text)")
        self._native = native

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Scenario:
        """Read a scenario file. The scenario is named after it."""
        if not isinstance(path, str | os.PathLike) or "\n" in str(path):
            raise mismatch("the scenario", "a path, or Scenario.parse(name, text)", path)
        return cls(_native.Scenario.load(path))

    @classmethod
    def parse(cls, name: str, text: str) -> Scenario:
        """Read a scenario from its text. The files that it names are looked for in the current folder."""
        return cls(_native.Scenario.parse(_writing.text("`name`", name), _writing.text("`text`", text)))

    @property
    def name(self) -> str:
        """The name of the scenario."""
        return self._native.name()

    @property
    def title(self) -> str | None:
        """Its `title`, if it has one."""
        return self._native.title()

    @property
    def side_files(self) -> list[str]:
        """The files that it names: its deck list, and the published tables and errata of its claims."""
        return self._native.side_files()

    def attach(self, path: str, contents: str | bytes) -> None:
        """Give the contents of one of the `side_files`, which is then never looked for on disk."""
        if not isinstance(contents, bytes):
            contents = _writing.text("`contents`", contents).encode()
        self._native = self._native.with_file(_writing.text("`path`", path), contents)

    def __repr__(self) -> str:
        return f"<dealodds.Scenario {self.name!r}>"


def run(
    scenario: Scenario | str | os.PathLike[str],
    *,
    params: Mapping[str, object] | None = None,
    **options: Unpack[Options],
) -> dict[str, Table]:
    """Compute the tables of a scenario or of its file, and give them by name.

    params: Other values for its parameters, for this call. They are read as by `ask`.
    options: How to compute, such as `seed=2` or `threads=4`; see `Options`.
    """
    with checked(options) as how:
        tables = _prepared(scenario, params, options).run(how)
    return {table.name(): Table(table) for table in tables}


def verify(
    scenario: Scenario | str | os.PathLike[str],
    *,
    params: Mapping[str, object] | None = None,
    **options: Unpack[Options],
) -> Checks:
    """Compute the claims of a scenario or of its file, and judge each published figure.

    It takes what `run` does. A claim that fails raises nothing, and makes the result false.
    """
    with checked(options) as how:
        checks = Checks(_prepared(scenario, params, options).verify(how))
    if len(checks) == 0:
        warn(["there is no `[[claim]]` to check"])
    return checks


def with_parameters(native: _native.Scenario, parameters: Iterable[_writing.WrittenParameter]) -> _native.Scenario:
    """The same scenario with other values for these parameters."""
    for parameter in parameters:
        native = native.with_parameter(parameter.name, parameter.toml, parameter.fraction)
    return native


def _prepared(
    scenario: Scenario | str | os.PathLike[str], params: Mapping[str, object] | None, options: Options
) -> _native.Scenario:
    if not isinstance(scenario, Scenario):
        scenario = Scenario.load(scenario)
    native = with_parameters(scenario._native, _writing.parameters(params))
    summary = native.deck_list_summary()
    if summary is not None and not options.get("quiet"):
        say(summary)
    return native
