import itertools
import math
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import dealodds

POKER = {"deck": "poker", "deal": {"hand": 5}}
ACES = "len(hand & aces)"


def test_counts_are_integers_and_probabilities_fractions():
    table = dealodds.ask(**POKER, by={"held": ACES})
    assert [row["count"] for row in table.rows] == [math.comb(4, n) * math.comb(48, 5 - n) for n in range(5)]
    assert {name: type(cell) for name, cell in table.rows[4].items() if cell is not None} == {
        "held": int,
        "count": int,
        "total": int,
        "probability": Fraction,
        "one_in": Fraction,
        "method": str,
    }
    assert sum(row["probability"] for row in table.rows) == 1


def test_a_count_has_any_size():
    """Python refuses to read an integer of this many digits from text."""
    deal = {f"pile{at}": 128 for at in range(32)}
    [row] = dealodds.ask("deals(true)", deck={"cards": {"card": 4096}}, deal=deal).rows
    assert row["numerator"] == math.factorial(4096) // math.factorial(128) ** 32 > 10**5000


def test_each_kind_of_value_has_its_type():
    values = {"whole": "4 / 2", "part": "-1 / 3", "root": "sqrt(2)", "truth": "1 < 2"}
    found = [row["value"] for row in dealodds.ask(values).rows]
    assert found == [2, Fraction(-1, 3), math.sqrt(2), True]
    assert [type(value) for value in found] == [Fraction, Fraction, float, bool]


def test_a_sample_is_floats_and_is_that_of_the_command(command):
    table = dealodds.ask(**POKER, by={"held": ACES}, method="sample", samples=1e4, seed=2, rng="chacha", threads=3)
    assert {type(row[name]) for row in table.rows for name in ["probability", "one_in", "ci_low"]} == {float}
    flags = ["--method=sample", "--samples=1e4", "--seed=2", "--rng=chacha", "--format=csv"]
    assert table.to_csv() == command("ask", "--deck=poker", "--deal=hand=5", f"--by=held={ACES}", *flags).stdout


@pytest.mark.parametrize(("precision", "width"), [(0.0007, 0.0007), ("0.2%", 0.002 * 5 / 13)])
def test_a_sample_ends_at_its_precision(precision, width):
    [row] = dealodds.ask(f"E({ACES})", **POKER, method="sample", precision=precision).rows
    assert width / 10 < (row["ci_high"] - row["ci_low"]) / 2 < width * 1.01


def test_a_sample_ends_at_its_time_limit():
    with pytest.warns(dealodds.ScenarioWarning, match="the time limit ended the sample"):
        [row] = dealodds.ask(f"E({ACES})", **POKER, method="sample", samples=10**15, time_limit=0.1).rows
    assert 0 < row["samples"] < 10**15


def test_given_let_and_params_work_together():
    table = dealodds.ask(
        deck={"cards": {"land": "{lands}", "spell": "{10 - lands}"}},
        deal={"hand": 2},
        params={"lands": range(2, 5)},
        let={"held": "len(hand & land)", "least": 1},
        given=["held >= least"],
        values={"both": "P(held == 2)"},
    )
    expected = {lands: Fraction(math.comb(lands, 2), 45 - math.comb(10 - lands, 2)) for lands in range(2, 5)}
    assert {row["lands"]: row["value"] for row in table.rows} == expected


def test_a_parameter_is_the_number_that_was_written():
    rows = dealodds.ask("10 * x", params={"x": [0.1, Fraction(1, 8), 1e-7]}).rows
    assert [row["value"] for row in rows] == [1, Fraction(5, 4), Fraction(1, 10**6)]


def test_numpy_values_are_as_they_print():
    numpy = pytest.importorskip("numpy")
    for tenths in [numpy.linspace(0, 1, 11), numpy.arange(0, 1.05, 0.1), numpy.linspace(0, 1, 11, dtype="float32")]:
        assert [row["value"] for row in dealodds.ask("10 * x", params={"x": tenths}).rows] == list(range(11))
    params = {"yes": numpy.True_, "n": numpy.array(3), "m": numpy.int64(4)}
    assert dealodds.ask("if yes then n * m else 0", params=params).rows[0]["value"] == 12


def test_cards_may_be_a_list():
    assert dealodds.ask(f"E({ACES})", deck="poker", deal={"hand": ["Ah", "Ad", "2c"]}).rows[0]["value"] == 2
    assert dealodds.equity(["AhKh", "QsQd"], ["2h", "7h", "9c", "3s"]).rows[0]["equity"] == Fraction(15, 44)


def test_a_game_with_a_choice():
    deal = {"hand": 2, "kept": {"choose": "subsets(hand, 1)", "maximize": "len(kept & aces)"}}
    [row] = dealodds.ask("E(len(kept & aces))", deck="poker", deal=deal).rows
    assert row["value"] == 1 - Fraction(math.comb(48, 2), math.comb(52, 2))


@pytest.mark.parametrize("kind", [str, Path])
def test_a_deck_list_is_read_and_summed_up(kind, capsys):
    Path("mine.txt").write_text("4 Spark\n56 Fen\nSideboard\n2 Moth\n")
    question = {"deck": kind("mine.txt"), "deal": {"hand": 1}, "values": "P(len(hand & Spark) == 1)"}
    assert dealodds.ask(**question).rows[0]["value"] == Fraction(1, 15)
    assert "a main deck of 60 cards, 2 different; the 2 outside it" in capsys.readouterr().err
    dealodds.ask(**question, quiet=True)
    assert capsys.readouterr().err == ""


def test_text_stays_text():
    name = '<script>"\\\x7f\n[run]😀'
    table = dealodds.ask(params={"word": [name]}, values={name: "if word == word then 1 else 0"})
    assert (table.rows[0]["word"], table.rows[0]["name"]) == (name, name)
    assert "&lt;script&gt;" in table._repr_html_()
    assert "<script>" not in table._repr_html_()


def test_a_table_shows_and_is_saved_as_by_the_command(command):
    table = dealodds.ask(**POKER, by="category(hand)")
    arguments = ["ask", "--deck=poker", "--deal=hand=5", "--by=category(hand)"]
    assert repr(table) == command(*arguments).stdout.rstrip()
    table.to_csv("saved.csv")
    assert Path("saved.csv").read_bytes().decode() == command(*arguments, "--format=csv").stdout


def test_a_table_can_be_pickled():
    table = dealodds.ask(**POKER, by=ACES)
    copy = pickle.loads(pickle.dumps(table))
    assert (copy.rows, copy.to_csv(), repr(copy)) == (table.rows, table.to_csv(), repr(table))


def test_equity_is_that_of_the_command(command):
    table = dealodds.equity(["AhKh", "QQ+"], board="2c 7c As")
    assert table.to_csv() == command("equity", "AhKh", "QQ+", "--board=2c 7c As", "--format=csv").stdout
    assert [type(row["equity"]) for row in table.rows] == [Fraction, Fraction]
    assert sum(row["equity"] for row in table.rows) == 1


def test_sampled_equity_does_not_pass_for_exact():
    rows = dealodds.equity(["AA", "random"], by="category", game="short", method="sample", samples=1000).rows
    assert {(type(row["equity"]), row["method"]) for row in rows} == {(float, "sample")}


def test_omaha_ranges_on_a_flop_are_counted():
    rows = dealodds.equity(["AAxx", "9s8s7d6d"], "Ts5d2c", game="omaha").rows
    assert rows[0]["equity"] == Fraction(793954, 1042425)


def test_bad_input_has_the_message_of_the_command(command):
    with pytest.raises(ValueError, match="did you mean `category`") as raised:
        dealodds.ask(**POKER, by="categry(hand)")
    assert raised.type is dealodds.InputError
    assert str(raised.value) == command("ask", "--deck=poker", "--deal=hand=5", "--by=categry(hand)").stderr.rstrip()


def endless_list():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"values": None}, "(?s)there is no question.*give `values`"),
        ({"values": len}, "an expression as text"),
        ({"deck": "pokr"}, "did you mean `poker`"),
        ({"deal": [5]}, "for `deal`, expected a dict"),
        ({"deal": {"hand": None}}, "for the zone `hand`"),
        ({"deal": {"hand": 60}}, "needs 60 cards"),
        ({"params": {"n": itertools.count()}}, "at most 1,000,000 items"),
        ({"params": {"n": endless_list()}}, "less nesting"),
        ({"params": {"n": [Fraction(1, 3)]}}, "decimals end"),
        ({"params": {"n": math.nan}}, "a finite number"),
        ({"values": "(" * 100_000}, "nest"),
        ({"seed": -1}, "for `seed`"),
        ({"samples": 1.5}, "for `samples`"),
        ({"samples": 0}, "samples from 1"),
        ({"threads": 0}, "from 1 to 4096 threads"),
        ({"method": "exakt"}, "did you mean `exact`"),
        ({"precision": "fine"}, "for `precision`"),
        ({"precision": -1}, "a precision above zero"),
        ({"time_limit": math.inf}, "a year at most"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(dealodds.InputError, match=cause):
        dealodds.ask(**{**POKER, "values": f"E({ACES})", **arguments})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"players": "AhKh QQ"}, "expected a list"),
        ({"players": ["AhKh"]}, "two to ten players, found 1"),
        ({"players": ["AhKh", "QQ+"], "board": "2c 7c Ah"}, "Ah is used twice"),
        ({"players": ["AA", "KK"], "game": "stud"}, "unknown game"),
        ({"players": ["AAxx", "KK"]}, 'add `game="omaha"`'),
        ({"players": ["AAxx", "KKxx"], "game": "omaha", "by": "starting_hand"}, 'try `by="category"`'),
        ({"players": ["AA", "KK"], "board": [2]}, "for `board`"),
    ],
)
def test_a_bad_question_of_equity_is_named(arguments, cause):
    with pytest.raises(dealodds.InputError, match=cause):
        dealodds.equity(**arguments)


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="'sed'"):
        dealodds.ask("1", sed=2)


def test_warnings_are_pythons_and_point_at_the_caller():
    with pytest.warns(dealodds.ScenarioWarning, match="division by zero") as undefined:
        rows = dealodds.ask("1 / n", params={"n": [0, 1]}).rows
    with pytest.warns(dealodds.ScenarioWarning, match="two weights") as doubtful:
        dealodds.equity(["QQ+, KK:0.5", "AhKh"], board="2c 7c Ad")
    assert [row["value"] for row in rows] == [None, 1]
    assert [warning.filename for warning in [*undefined, *doubtful]] == [__file__, __file__]
