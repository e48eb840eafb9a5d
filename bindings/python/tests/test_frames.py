import io
import math
from fractions import Fraction

import pytest

import dealodds

pandas = pytest.importorskip("pandas")
polars = pytest.importorskip("polars")
pytest.importorskip("pyarrow")

HANDS = {"deck": "poker", "deal": {"hand": 5}, "by": {"made": "category(hand)"}}
ACES = {"deck": "poker", "deal": {"hand": 5}, "by": {"held": "len(hand & aces)"}}
SHORT_FLOATS = ["float32", "Float32", "float32[pyarrow]", "Sparse[float32]"]


def test_pandas_keeps_fractions_unless_asked_for_floats():
    table = dealodds.ask(**HANDS)
    exact = table.to_pandas()
    assert list(exact.columns) == table.columns
    assert exact["probability"].sum() == 1
    assert exact["probability"].iloc[-1] == Fraction(1, 649740)
    floats = table.to_pandas(floats=True)
    assert (floats["count"].dtype, floats["probability"].dtype) == ("int64", "float64")
    assert floats["probability"].iloc[-1] == 1 / 649740


@pytest.mark.parametrize("size", [7, 33, 34, 65, 66, 300])
def test_counts_and_their_sums_keep_every_digit(size):
    """At 34 and 66 each count fits 64 or 128 bits, and their sum does not."""
    table = dealodds.ask(deck={"cards": {"red": size, "black": size}}, deal={"hand": size}, by="len(hand & red)")
    counts = [math.comb(size, red) ** 2 for red in range(size + 1)]
    assert table.to_pandas(floats=True)["count"].tolist() == counts
    assert table.to_pandas()["count"].sum() == sum(counts)
    column = table.to_polars()["count"]
    assert column.to_list() == counts
    assert column.dtype == polars.Object or column.sum() == sum(counts)


def test_an_empty_cell_turns_no_integer_into_a_float():
    table = dealodds.ask({"whole": "9007199254740993", "root": "sqrt(2)", "truth": "true"})
    assert table.to_pandas()["numerator"][0] == 2**53 + 1
    assert table.to_polars()["numerator"].to_list() == [2**53 + 1, None, None]
    assert table.to_polars()["value"].to_list() == table.to_pandas()["value"].tolist() == [2**53 + 1, 2**0.5, True]


def test_our_own_floats_are_not_contradicted():
    table = dealodds.ask(**HANDS)
    columns = ["made", "count", "probability", "one_in"]
    floats = table.to_pandas(floats=True)[columns]
    short_floats = [floats.astype(dict.fromkeys(columns[1:], kind)) for kind in SHORT_FLOATS]
    widened = short_floats[0].astype(dict.fromkeys(columns[1:], "float64"))
    for frame in [table.to_pandas()[columns], floats, *short_floats, widened, table.to_polars()[columns]]:
        checks = dealodds.verify_table(frame, **HANDS)
        assert len(checks) == 30
        assert checks.passed, checks


PRINTED = {"held": [0, 1, 2, 3], "Probability": [0.6588, 0.2995, 0.0499, None]}


@pytest.mark.parametrize(
    "frame",
    [
        pandas.DataFrame(PRINTED),
        pandas.DataFrame(PRINTED).set_index("held"),
        pandas.DataFrame(PRINTED).set_index("held")["Probability"],
        pandas.DataFrame(PRINTED, index=[9, 7, 5, 3]),
        *[pandas.DataFrame(PRINTED).astype(kind) for kind in SHORT_FLOATS],
        pandas.DataFrame(PRINTED).astype("float32").astype("category"),
        pandas.DataFrame(PRINTED).astype("float32").astype("float64"),
        pandas.DataFrame(PRINTED).convert_dtypes(),
        pandas.DataFrame(zip(*PRINTED.values(), strict=True)),
        pandas.DataFrame(zip(*PRINTED.values(), strict=True)).set_index(0),
        pandas.DataFrame([PRINTED.keys(), *zip(*PRINTED.values(), strict=True)]),
        pandas.DataFrame({("Unnamed: 0_level_0", "held"): PRINTED["held"], ("Five", "Chance"): PRINTED["Probability"]}),
        pandas.Series(PRINTED["Probability"]),
        polars.DataFrame(PRINTED),
        polars.DataFrame(PRINTED).cast(polars.Float32),
    ],
)
def test_every_usual_frame_gives_the_same_verdicts(frame):
    checks = dealodds.verify_table(frame, **ACES)
    assert [(check.published, check.verdict) for check in checks] == [
        ("0.6588", "confirmed"),
        ("0.2995", "confirmed"),
        ("0.0499", "contradicted"),
    ]
    assert checks.to_pandas()["passed"].tolist() == checks.to_polars()["passed"].to_list() == [True, True, False]


def test_a_rounded_grid_with_zeros_passes():
    question = {**ACES, "deal": {"hand": "{n}"}, "params": {"n": [5, 6, 7]}}
    frame = dealodds.ask(**question).to_pandas(floats=True)
    for values in ["probability", ["probability"]]:
        checks = dealodds.verify_table(frame.pivot(index="n", columns="held", values=values).round(2), **question)
        assert [check.verdict for check in checks] == ["confirmed"] * 15


def aces(*probabilities):
    return pandas.DataFrame({"held": range(len(probabilities)), "Probability": probabilities})


@pytest.mark.parametrize(
    ("figures", "read", "precision", "passed"),
    [
        ([0.7, 0.3, 0.0399, 0.0017, 0.0], "0.7000 0.3000 0.0399 0.0017 0.0000", "4 decimals", [0, 0, 1, 1, 1]),
        ([0.7, 0.3, 0.04], "0.70 0.30 0.04", "2 decimals", [0, 1, 1]),
        ([0.659, 0.299, 0.04, 0.002, 0.0], "0.659 0.299 0.040 0.002 0.000", "3 decimals", [1] * 5),
        ([0.66, 0.3, 0.04, 0.0017, 1.8e-5], "0.66 0.30 0.040 0.0017 0.000018", "2 significant digits", [1] * 5),
        ([0.7, 0.3], "0.7 0.3", "1 decimal", [1, 1]),
    ],
)
def test_a_column_of_floats_has_one_precision_which_the_result_states(figures, read, precision, passed):
    checks = dealodds.verify_table(aces(*figures), **ACES)
    assert [check.published for check in checks] == read.split()
    assert [check.passed for check in checks] == passed
    assert str(checks.precisions["Probability"]) == precision
    assert f"'Probability' were read to {precision}." in repr(checks)
    assert precision in checks._repr_html_()


@pytest.mark.parametrize(("most", "figures", "read"), [([3, 2], [1.0, 0.9982], "1.0000"), ([3], [1.0], "1.0")])
def test_a_float_of_one_is_a_rounded_figure(most, figures, read):
    question = {"deck": "poker", "deal": {"hand": 5}, "params": {"n": most}, "values": "P(len(hand & aces) <= n)"}
    checks = dealodds.verify_table(pandas.DataFrame({"n": most, "Probability": figures}, dtype="float64"), **question)
    assert (checks[0].published, checks[0].verdict) == (read, "confirmed")
    assert checks


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ({"decimals": 4}, ["0.7000", "0.3000"]),
        ({"decimals": {"Probability": 3}}, ["0.700", "0.300"]),
        ({"significant_digits": 2}, ["0.70", "0.30"]),
    ],
)
def test_the_caller_can_give_the_precision(given, read):
    checks = dealodds.verify_table(aces(0.7, 0.3), **ACES, **given)
    assert [check.published for check in checks] == read
    assert not checks


def test_large_floats_are_rounded_to_their_significant_digits():
    frame = pandas.DataFrame({"held": [0, 3, 4], "1 in": [1.52, 576.0, 54100.0]})
    checks = dealodds.verify_table(frame, **ACES)
    assert [check.verdict for check in checks] == ["confirmed"] * 3
    assert checks.precisions == {"1 in": dealodds.FloatPrecision(3, "significant digits")}


@pytest.mark.parametrize(
    ("published", "given", "cause"),
    [
        (aces(0.7), {"decimals": {"Chance": 2}}, "no column of floats 'Chance'; it has 'Probability'"),
        (aces(0.7), {"decimals": -1}, "for `decimals`"),
        (aces(0.7), {"decimals": ","}, "for `decimals`"),
        (aces(0.7), {"decimals": 2, "significant_digits": 2}, "not both"),
        (aces("0.7"), {"decimals": 2}, "there are none"),
        ("held,Probability\n0,0.7\n", {"decimals": 2}, "there are none"),
    ],
)
def test_a_precision_that_cannot_apply_is_refused(published, given, cause):
    with pytest.raises(dealodds.InputError, match=cause):
        dealodds.verify_table(published, **ACES, **given)


def test_floats_get_the_decimal_mark_of_the_table():
    frame = pandas.read_csv(io.StringIO("Aces;1 in\n0;1,518\n1;3,339\n2;25,044\n"), sep=";", decimal=",")
    assert dealodds.verify_table(frame, decimal=",", **ACES).passed


def test_keys_in_an_index_with_no_name_are_asked_for():
    frame = pandas.DataFrame({"Probability": [0.2995, 0.0399], "Count": [778320, 103776]}, index=[1, 2])
    with pytest.raises(dealodds.InputError, match="rename_axis"):
        dealodds.verify_table(frame, **ACES)
    assert dealodds.verify_table(frame.rename_axis("aces"), **ACES).passed


def test_what_is_no_table_is_refused():
    with pytest.raises(dealodds.InputError, match="expected a data frame"):
        dealodds.verify_table(PRINTED, **ACES)
