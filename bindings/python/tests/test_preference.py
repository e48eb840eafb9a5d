import pickle
from fractions import Fraction

import pytest

import dealodds

ARTICLE = "A7.AJ9.T.AKJ8"
WEAK = "KQ9.QJ9.KJ.QJ"
TWELVE = "A7.AJ9.T87.AKJ8"
# Only a diamond lead gives the declarer a trick.
KOVALEVSKAYA = ("T987.8.987.98", "AK.QJT.A.AKQT", "QJ.97.KQJT.J7")


def test_a_bid_is_that_of_the_command(command):
    answer = dealodds.bid(ARTICLE, seen=["7h"], system="rostov", players=3, pass_tricks=(4, 5), weights=True)
    flags = ["--seen=7h", "--system=rostov", "--players=3", "--pass-tricks=4-5", "--weights"]
    assert answer.table.to_csv() == command("bid", ARTICLE, *flags, "--format=csv").stdout
    assert answer.talons().to_csv() == command("bid", ARTICLE, *flags, "--format=csv", "--talons").stdout
    assert repr(answer) == command("bid", ARTICLE, *flags).stdout.rstrip()
    assert answer.advice in answer._repr_html_()


def test_the_fields_of_a_bid_are_exact_and_agree_with_its_talons():
    answer = dealodds.bid(ARTICLE, pass_tricks=4, weights=True)
    talons = answer.talons().rows
    assert (answer.call, answer.level, answer.tricks) == ("bid", 6, 5)
    assert len(talons) == 231
    assert answer.vists == sum(row["vists"] for row in talons) / 231
    assert {type(answer.vists), type(answer.all_pass_vists)} == {Fraction}
    assert answer.seats == []
    assert pickle.loads(pickle.dumps(answer)).talons().rows == talons


def test_advice_names_arguments_and_no_flags():
    answer = dealodds.bid(WEAK, weights=True)
    assert (answer.call, answer.level, answer.all_pass_vists) == ("pass", None, None)
    assert "`pass_tricks` weighs that" in answer.advice
    assert "--" not in repr(answer) + answer.table.to_csv()


def test_open_play_values_each_bid():
    # So few cards are unseen that there are only three talons.
    seen = "KQJT98.KQT87.AKQJ9.QT9"
    answer = dealodds.bid(ARTICLE, seen=seen, play=True, seat="second", lowest_bid="6d", layouts=16, seed=2)
    rows = {(row["section"], row["name"]): row["value"] for row in answer.table.rows}
    auction = answer.seats[0].auction
    assert auction[0].bid == "6♦"
    assert [value.vists for value in auction] == [rows["auction", value.bid] for value in auction]
    assert type(rows["auction", "6♦"]) is float
    assert len(answer.talons().rows) == 3


def test_a_clean_misere_is_bid():
    answer = dealodds.bid("789TJQ.789.7.-", seen="AK.AKQJT.AKQJT9.AKQJT9", seat="second", layouts=16)
    [values] = answer.seats
    assert (answer.call, values.seat, values.call, values.misere.made) == ("misere", "second", "misere", 1)


def test_a_weak_hand_is_weighed_against_an_all_pass():
    [values] = dealodds.bid("J97.K8.QT8.97", seat="first").seats
    assert (values.call, values.misere) == ("pass", None)
    assert values.all_pass.tricks < 3


def test_bridge_deals_are_solved_from_hands_and_from_a_file(tmp_path, command):
    hands = ["AQ...2", "32...3", "54...A", "K6...4"]
    path = tmp_path / "ending.pbn"
    path.write_text(f'[Deal "N:{" ".join(hands)}"]')
    printed = command("solve", *hands, "--format=csv").stdout
    assert dealodds.solve_bridge(*hands).to_csv() == dealodds.solve_pbn(path).to_csv() == printed
    assert "1,no_trump,south,3" in printed


def test_a_declaration_is_that_of_the_command(command):
    answer = dealodds.declare(TWELVE, seat="third", bid="7c", layouts=32, seed=3)
    printed = command("declare", TWELVE, "--seat=third", "--bid=7c", "--layouts=32", "--seed=3", "--format=csv")
    assert answer.table.to_csv() == printed.stdout
    assert [own.vists for own in answer.declarations] == [row["vists"] for row in answer.table.rows]
    assert f"play {answer.declarations[0].contract}" in answer.advice
    assert all(len(own.discard) == 2 and own.contract[0] != "6" for own in answer.declarations)


def test_a_solved_deal_has_its_leads_and_a_line():
    answer = dealodds.solve(*KOVALEVSKAYA, strain="misere", leader="right")
    assert answer.tricks == 1
    assert {card for card, tricks in answer.leads.items() if tricks == 1} == {"Kd", "Qd", "Jd", "Td"}
    assert [trick.winner for trick in answer.line].count("declarer") == 1
    assert len({card for trick in answer.line for card in trick.cards}) == 30
    assert repr(answer).startswith("The declarer takes 1 of 10")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dealodds.bid(TWELVE), "has 10 cards, but this one has 12"),
        (lambda: dealodds.bid(10), "for `hand`"),
        (lambda: dealodds.bid(ARTICLE, seen="As"), "`seen` is for cards"),
        (lambda: dealodds.bid(ARTICLE, play=True), "needs the seat"),
        (lambda: dealodds.bid(ARTICLE, lowest_bid="7d", weights=True), "no lowest bid"),
        (lambda: dealodds.bid(ARTICLE, system="sochy"), "did you mean `sochi`"),
        (lambda: dealodds.bid(ARTICLE, players=5), "3 or 4 players"),
        (lambda: dealodds.bid(ARTICLE, pass_tricks=(5, 4)), "a rising range"),
        (lambda: dealodds.bid(ARTICLE, pass_tricks=(3, 4, 5)), "for `pass_tricks`"),
        (lambda: dealodds.bid(ARTICLE, layouts=2), "from 16"),
        (lambda: dealodds.declare(ARTICLE, seat="first"), "`dealodds.bid` is for the ten cards"),
        (lambda: dealodds.declare(TWELVE, seat="fourth"), "is not a seat"),
        (lambda: dealodds.declare(TWELVE, seat="first", bid="5h"), "from 6 to 10"),
        (lambda: dealodds.solve("As", "Ks", "As", strain="spades", leader="left"), "in two hands"),
        (lambda: dealodds.solve("As", "Ks", "Qs", strain="spaids", leader="left"), "is not a strain"),
    ],
)
def test_a_bad_question_is_named_without_flags(call, cause):
    with pytest.raises(dealodds.InputError, match=cause) as raised:
        call()
    assert "--" not in str(raised.value)
