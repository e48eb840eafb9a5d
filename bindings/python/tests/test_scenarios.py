import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import dealodds

ACES = """
title = "Тузы"
deck = "poker"
params = { size = 1 }
deal = { hand = "{size}" }
table = [{ name = "aces", by = { held = "len(hand & aces)" } }]
claim = [{ name = "book", table = "aces", file = "book.csv" }]
"""


def test_run_gives_the_committed_results_and_writes_nothing(project):
    tables = dealodds.run(project / "scenarios/poker/nicknames.toml")
    saved = {path.stem: path.read_bytes().decode() for path in (project / "results/nicknames").glob("*.csv")}
    assert saved
    assert {name: table.to_csv() for name, table in tables.items()} == saved
    assert list(Path().iterdir()) == []


def test_verify_gives_the_verdicts_of_the_command(project, command):
    path = project / "scenarios/poker/nicknames.toml"
    checks = dealodds.verify(str(path))
    assert isinstance(checks, list)
    assert checks.passed
    lines = command("verify", path, "--format=csv").stdout.splitlines()[1:]
    assert len(lines) > 10
    for check, line in zip(checks, lines, strict=True):
        assert f",{check.verdict},true,{check.method}," in line


def test_params_change_one_call_only():
    scenario = dealodds.Scenario.parse("aces", ACES)
    swept = dealodds.run(scenario, params={"size": range(1, 3)})["aces"]
    assert [(row["size"], row["count"]) for row in swept.rows] == [(1, 48), (1, 4), (2, 1128), (2, 192), (2, 6)]
    assert [row["count"] for row in dealodds.run(scenario)["aces"].rows] == [48, 4]
    with pytest.raises(dealodds.InputError, match="did you mean `size`"):
        dealodds.run(scenario, params={"sise": 2})


def test_a_file_is_attached_and_a_wrong_figure_fails():
    scenario = dealodds.Scenario.parse("aces", ACES)
    assert (scenario.name, scenario.title, scenario.side_files) == ("aces", "Тузы", ["book.csv"])
    scenario.attach("book.csv", "held,published\n0,12/13\n1,1/12\n")
    checks = dealodds.verify(scenario)
    assert [(check.claim, check.computed, check.verdict, check.passed) for check in checks] == [
        ("book[held=0]", Fraction(12, 13), "confirmed", True),
        ("book[held=1]", Fraction(1, 13), "contradicted", False),
    ]
    assert not checks.passed
    assert "contradicted: FAILED" in repr(pickle.loads(pickle.dumps(checks)))
    checks.pop()
    assert "contradicted" not in repr(checks)


def test_no_claims_are_no_pass():
    with pytest.warns(dealodds.ScenarioWarning, match="no `..claim..` to check"):
        assert not dealodds.verify(dealodds.Scenario.parse("empty", "")).passed


def claims(*published):
    lines = [f'{{ name = "c{at}", value = "1", published = "{figure}" }}' for at, figure in enumerate(published)]
    return dealodds.verify(dealodds.Scenario.parse("ones", f"claim = [{', '.join(lines)}]"))


def test_a_list_of_checks_is_true_only_if_it_passed():
    right, mixed = claims(1), claims(1, 5)
    assert all([right, mixed[:1], right + right, [*right] + right, right.copy()])  # noqa: RUF005
    assert not any([mixed, mixed[1:], right + mixed, [*mixed] + right, mixed.copy(), right[:0]])  # noqa: RUF005
    assert not pickle.loads(pickle.dumps(mixed))
    assert (len(mixed), mixed[1].published) == (2, "5")


def test_one_check_is_true_only_if_it_passed():
    mixed = claims(1, 5)
    assert [bool(check) for check in mixed] == [True, False]
    assert not all(mixed)


def test_a_claim_that_is_too_costly_is_unchecked_beside_the_others():
    text = """
    deck = "poker"
    deal = { a = 7, b = 7, c = 7, d = 7 }
    claim = [
        { name = "hard", value = "P(strength(a) > strength(b) > strength(c) > strength(d))", published = "4%" },
        { name = "easy", value = "E(len(a & aces))", published = "7/13" },
    ]
    """
    checks = dealodds.verify(dealodds.Scenario.parse("costly", text), method="exact")
    assert [check.verdict for check in checks] == ["unchecked", "confirmed"]
    assert not checks


def test_the_range_of_a_claim_is_warned_of():
    text = (
        'deck = "poker"\ndeal.a.range = "QQ+, KK:0.5"\nclaim = [{ name = "n", value = "E(len(a))", published = "2" }]'
    )
    with pytest.warns(dealodds.ScenarioWarning, match="two weights"):
        dealodds.verify(dealodds.Scenario.parse("range", text))


@pytest.mark.parametrize(
    ("declared", "values"),
    [
        ("0", 2),
        ("0", 0.1 + 0.2),
        ("0", Fraction(1, 3)),
        ("0", [2]),
        ("0", range(2, 5)),
        ("0", {"from": 1, "to": 2, "step": 0.5}),
        ("false", True),
        ("'a'", "4432"),
        ("'a'", "1..3"),
        ("'a'", "[1, 2]"),
        ("'a'", ["b", "c"]),
    ],
)
def test_ask_and_run_read_params_alike(declared, values):
    scenario = dealodds.Scenario.parse("s", f"params.n = {declared}\ntable = [{{ name = 't', values = 'n' }}]")
    rows = dealodds.run(scenario, params={"n": values})["t"].rows
    assert rows == dealodds.ask("n", params={"n": values}).rows
    assert not isinstance(values, str | Fraction) or rows[0]["value"] == values


@pytest.mark.parametrize(("declared", "values"), [("0", "2"), ("0", "1..3"), ("'a'", 2), ("'a'", Fraction(1, 3))])
def test_a_parameter_keeps_its_type(declared, values):
    scenario = dealodds.Scenario.parse("s", f"params.n = {declared}\ntable = [{{ name = 't', values = 'n' }}]")
    with pytest.raises(dealodds.InputError, match="does not suit the parameter `n`"):
        dealodds.run(scenario, params={"n": values})


@pytest.mark.parametrize(
    ("scenario", "cause"), [("no.toml", "cannot read no.toml"), (ACES, "Scenario.parse"), (5, "path")]
)
def test_what_is_no_scenario_is_refused(scenario, cause):
    with pytest.raises(dealodds.InputError, match=cause):
        dealodds.run(scenario)


@pytest.mark.parametrize("form", ["text", "bytes", "path", "name"])
def test_a_pasted_table_is_verified(form):
    text = "Hand\tFrequency\nQuads\t624\nBoat!\t3,744\nThree of a kind\t54,192\n"
    Path("table.txt").write_text(text)
    published = {"text": text, "bytes": text.encode("utf-16"), "path": Path("table.txt"), "name": "table.txt"}[form]
    checks = dealodds.verify_table(
        published, deck="poker", deal={"hand": 5}, by="category(hand)", labels={"Boat!": "full_house"}
    )
    assert [check.verdict for check in checks] == ["confirmed", "confirmed", "contradicted"]
