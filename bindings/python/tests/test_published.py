"""Every figure of a published table is accounted for, and the caller can see how."""

from pathlib import Path

import pytest

import dealodds

HANDS = {"deck": "short", "deal": {"hand": 3}, "by": {"made": "three_card_category(hand)"}}
ACES = {"deck": "bridge", "deal": {"hand": 13}, "by": {"held": "len(hand & aces)"}}
WORKBOOK = Path(__file__).parents[3] / "tests/data/tables/html-xlsx/table.xlsx"


def test_an_unchecked_column_fails_until_the_suggested_roles_waive_it():
    table = "Hand\tWays\tIndex\nPair\t1728\t1.2\nFlush\t304\t2.2\n"
    checks = dealodds.verify_table(table, **HANDS)
    assert not checks
    assert [(check.published, check.method) for check in checks if check.verdict == "unchecked"] == [
        ("1.2", None),
        ("2.2", None),
    ]
    [reading] = checks.readings
    assert (reading.checked, reading.figures) == (2, 4)
    assert reading.headers == ["Hand", "Ways", "Index"]
    assert reading.rows[0] == ["Pair", "1728", "1.2"]
    assert reading.summary in repr(checks)

    waived = dealodds.verify_table(table, **HANDS, roles=reading.roles)
    assert waived
    assert "`Index` (waived)" in waived.readings[0].summary


def test_a_workbook_is_read_from_its_path_or_its_bytes():
    for workbook in [WORKBOOK, WORKBOOK.read_bytes()]:
        assert dealodds.verify_table(workbook, **HANDS, sheet="Plain")
        assert not dealodds.verify_table(workbook, **HANDS, sheet=1)
        with pytest.raises(dealodds.InputError, match="has 2 tables"):
            dealodds.verify_table(workbook, **HANDS)


@pytest.mark.parametrize(
    ("table", "allowance"),
    [
        ("Aces\tChance\n0\t28.75%\n1\t45.40%\n", {"source_samples": 2000}),
        ("Aces\tChance\n0\t28.75%\n1\t45.40%\n", {"tolerance": 0.02}),
        ("Aces\tChance\n0\t28.75%\n1\t45.40%\n", {"tolerance": "6%"}),
        ("Aces\tChance\n4\t1 in 400\n", {"round_to": 100}),
        ("Aces\tHands\n0\t575\n1\t908\n2\t425\n3\t88\n4\t4\nTotal\t2000\n", {"observed": True}),
    ],
)
def test_a_source_is_allowed_what_the_caller_says(table, allowance):
    assert not dealodds.verify_table(table, **ACES)
    assert dealodds.verify_table(table, **ACES, **allowance)
