import doctest
import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import pytest

import dealodds


def test_it_is_an_installed_wheel_for_every_python_with_its_types(project):
    assert not Path(dealodds.__file__).is_relative_to(project / "bindings")
    package = importlib.metadata.distribution("dealodds")
    assert "Tag: cp310-abi3-" in package.read_text("WHEEL")
    assert {"py.typed", "_native.pyi"} <= {file.name for file in package.files}
    assert package.version == dealodds.__version__


def test_pandas_and_polars_are_optional():
    script = "import dealodds, sys; print(dealodds.ask('1')); assert not {'pandas', 'polars'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert all("extra ==" in requirement for requirement in importlib.metadata.requires("dealodds"))


def test_the_command_has_the_exit_statuses_and_warnings_of_the_program(command):
    assert command("--version").stdout == f"dealodds {dealodds.__version__}\n"
    assert command("nonsense").returncode == 2
    Path("wrong.toml").write_text('claim = [{ name = "n", value = "1", published = "5" }]')
    assert command("verify", "wrong.toml").returncode == 1
    assert "two weights" in command("equity", "QQ+, KK:0.5", "AhKh", "--board=2c 7c Ad").stderr


def test_the_examples_in_docstrings_hold():
    outcomes = [doctest.testmod(module) for module in [dealodds, dealodds._questions, dealodds._preference]]
    assert all(outcome.attempted > 0 and outcome.failed == 0 for outcome in outcomes)


def test_the_examples_of_the_manual_hold(project, command, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setenv("MPLBACKEND", "agg")
    command("examples", "scenarios")
    page = (project / "docs/python.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0))
    assert outcome.attempted > 10
    assert outcome.failed == 0
    assert Path("lands.png").read_bytes().startswith(b"\x89PNG")
