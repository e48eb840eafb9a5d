"""Questions that need no scenario file."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from dealodds import _floats, _native, _published, _writing
from dealodds._messages import InputError, mismatch
from dealodds._options import Options, checked, real, whole
from dealodds._results import Checks, Table
from dealodds._scenario import Scenario, run, verify, with_parameters

if TYPE_CHECKING:
    import pandas
    import polars
    from typing_extensions import Unpack

Deck = str | os.PathLike[str] | Mapping[str, object]
Expressions = str | Sequence[str] | Mapping[str, str]

# What messages call a published table that is no file.
PUBLISHED = "published"


def ask(
    values: Expressions | None = None,
    *,
    deck: Deck | None = None,
    deal: Mapping[str, object] | None = None,
    by: Expressions | None = None,
    given: str | Sequence[str] | None = None,
    let: Mapping[str, object] | None = None,
    params: Mapping[str, object] | None = None,
    ranking: str | None = None,
    **options: Unpack[Options],
) -> Table:
    """Answer one question. Each argument holds what the key of its name does in a scenario.

    >>> ask("E(len(hand & aces))", deck="poker", deal={"hand": 5}).rows[0]["value"]
    Fraction(5, 13)

    values: Numbers over all deals, such as "P(…)" and "E(…)": one expression, a list, or a dict by name.
    deck: "poker", "bridge", "short", "preference" or "skat", the path of a deck list, or a dict such as
        {"cards": {"land": 24, "spell": 36}}.
    deal: The zones in order, each a number of random cards, known cards such as "Ah Kh", or a dict such as
        {"known": "Ah", "size": 5}.
    by: The expressions to tally the deals by, in the forms of `values`.
    given: A condition that the deals must meet, or several.
    let: Your own names and functions.
    params: Parameters. A list or a range is swept, and text is always text.
    ranking: The order of poker hands: "standard", "short" or "short_trips".
    options: How to compute, such as `seed=2` or `threads=4`; see `Options`.
    """
    scenario = _scenario(
        values=values, deck=deck, deal=deal, by=by, given=given, let=let, params=params, ranking=ranking, claim=None
    )
    [table] = run(scenario, **options).values()
    return table


def verify_table(
    published: pandas.DataFrame | pandas.Series[Any] | polars.DataFrame | str | bytes | os.PathLike[str],
    *,
    values: Expressions | None = None,
    deck: Deck | None = None,
    deal: Mapping[str, object] | None = None,
    by: Expressions | None = None,
    given: str | Sequence[str] | None = None,
    let: Mapping[str, object] | None = None,
    params: Mapping[str, object] | None = None,
    ranking: str | None = None,
    sheet: str | int | None = None,
    roles: Sequence[str] | None = None,
    published_column: str | None = None,
    column: str | None = None,
    key_columns: Mapping[str, str] | None = None,
    unit: Literal["%", "one_in", "odds", "plain"] | None = None,
    labels: Mapping[str, object] | None = None,
    decimal: Literal[".", ","] | None = None,
    tolerance: float | str | None = None,
    round_to: float | None = None,
    source_samples: int | None = None,
    observed: bool = False,
    decimals: int | Mapping[Hashable, int] | None = None,
    significant_digits: int | Mapping[Hashable, int] | None = None,
    **options: Unpack[Options],
) -> Checks:
    """Judge each figure of a published table against the answer to a question, which is put as to `ask`.

    published: A data frame, the table's text or bytes, or its path. Text with no line break is a path.
    sheet: Which table of a workbook or a web page, by its name or its number from 1.
    tolerance: The accuracy that the source claims: a number, or a percentage of each figure such as "2%".
    round_to: The unit that the figures were rounded to.
    source_samples: The number of trials behind the figures, if the source estimated them.
    observed: Whether the counts are of real deals, whose sum is the size of that sample. It adds a test of fit.
    decimals, significant_digits: How a frame's floats were printed: one number for all of them, or a dict by column.
        By default each column has the precision that its floats show. The result's `precisions` says which that was.

    The rest is needed only where the table's headers do not say enough:

    roles: What each column is, from the left, such as ["key", "pays", "count", "skip"]. An index of keys comes first.
    published_column: The header of the one column to check. It waives the others.
    column: Which of our columns that is, such as "count" or "one_in".
    key_columns: Their header for each of our keys.
    unit: What bare numbers are.
    labels: Their word for one of our labels, or for a list of them.
    decimal: The decimal mark.
    """
    is_path = isinstance(published, os.PathLike) or (
        isinstance(published, str) and "\n" not in published and "\r" not in published
    )
    label_pairs = []
    for theirs, ours in _writing.entries("`labels`", labels).items():
        label_pairs += [(theirs, _writing.bare("`labels`", label)) for label in _writing.items("`labels`", ours)]
    headers = _writing.entries("`key_columns`", key_columns)
    if not isinstance(observed, bool):
        raise mismatch("`observed`", "True or False", observed)
    if isinstance(roles, str):
        raise mismatch("`roles`", 'a list such as ["key", "count"]', roles)
    claim = _writing.WrittenClaim(
        file=str(published) if is_path else PUBLISHED,
        sheet=None if sheet is None else _writing.bare("`sheet`", sheet),
        roles=[_writing.text("`roles`", role) for role in _writing.items("`roles`", roles)],
        tolerance=None if tolerance is None else _writing.bare("`tolerance`", tolerance),
        round_to=real("`round_to`", round_to),
        source_samples=whole("`source_samples`", source_samples),
        observed=observed,
        published_column=_writing.optional_text("`published_column`", published_column),
        column=_writing.optional_text("`column`", column),
        key_columns=[(key, _writing.text("`key_columns`", header)) for key, header in headers.items()],
        unit=_writing.optional_text("`unit`", unit),
        labels=label_pairs,
        decimal=_writing.optional_text("`decimal`", decimal),
    )
    scenario = _scenario(
        values=values, deck=deck, deal=deal, by=by, given=given, let=let, params=params, ranking=ranking, claim=claim
    )
    precisions = _floats.GivenPrecisions.read(decimals, significant_digits)
    if not is_path and not isinstance(published, str | bytes):
        return _verify_frame(scenario, _published.of_frame(published, decimal or ".", precisions), options)
    precisions.require_columns([])
    if not is_path and isinstance(published, str | bytes):
        scenario.attach(PUBLISHED, published)
    return verify(scenario, **options)


def _verify_frame(scenario: Scenario, frame: _published.Published, options: Options) -> Checks:
    scenario.attach(PUBLISHED, frame.text)
    try:
        checks = verify(scenario, **options)
    except InputError as error:
        if frame.lost_index and PUBLISHED in str(error):
            raise InputError(f"{error}\nnote: {_published.INDEX_HELP}") from None
        raise
    checks.precisions = frame.precisions
    return checks


def equity(
    players: Sequence[str],
    board: str | Sequence[str] = "",
    *,
    dead: str | Sequence[str] = "",
    game: Literal["holdem", "omaha", "omaha_hilo", "short", "short_trips"] = "holdem",
    by: Literal["starting_hand", "category"] | None = None,
    **options: Unpack[Options],
) -> Table:
    """Give the wins, ties and equity of poker hands and ranges against each other, with a row for each player.

    >>> equity(["AhKh", "QsQd"], board="2h 7h 9c 3s").rows[0]["equity"]
    Fraction(15, 44)

    players: Two to ten: known cards such as "AhKh", a range such as "QQ+, AKs", or "random".
    board: The cards on the board so far.
    dead: Cards that are out of play.
    game: Omaha has four to six cards a hand, as many as are given. The short games have 36 cards.
    by: Split each player's figures by starting hand or by final category.
    options: How to compute, such as `seed=2` or `threads=4`; see `Options`.
    """
    if isinstance(players, str):
        raise mismatch("`players`", 'a list such as ["AhKh", "QQ+"]', players)
    hands = [_writing.text("a player", player) for player in _writing.items("`players`", players)]
    board = _writing.cards("`board`", board)
    dead = _writing.cards("`dead`", dead)
    split = _writing.optional_text("`by`", by)
    with checked(options) as how:
        return Table(_native.equity(hands, board, dead, _writing.text("`game`", game), split, how))


def _scenario(
    *,
    values: object,
    deck: object,
    deal: object,
    by: object,
    given: object,
    let: object,
    params: object,
    ranking: object,
    claim: _writing.WrittenClaim | None,
) -> Scenario:
    zones = _writing.entries("`deal`", deal)
    parameters = _writing.parameters(params)
    definitions = _writing.entries("`let`", let)
    question = _writing.WrittenQuestion(
        deck=_writing.deck(deck),
        ranking=_writing.optional_text("`ranking`", ranking),
        deal=[(name, _writing.zone(name, cards)) for name, cards in zones.items()],
        given=[_writing.expression("`given`", condition) for condition in _writing.items("`given`", given)],
        params=[(parameter.name, parameter.toml) for parameter in parameters],
        definitions=[(name, _writing.expression(f"`{name}` in `let`", body)) for name, body in definitions.items()],
        by=_writing.expressions("`by`", by),
        values=_writing.expressions("`values`", values),
    )
    fractions = [parameter for parameter in parameters if parameter.fraction is not None]
    return Scenario(with_parameters(_native.ask(question, claim), fractions))
