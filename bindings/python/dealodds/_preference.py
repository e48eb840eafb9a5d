"""Questions about one hand or one deal of preference. Values are in vists."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from dealodds import _native, _writing
from dealodds._messages import mismatch
from dealodds._options import Options, checked, whole
from dealodds._results import Table

Call = Literal["pass", "bid", "misere"]
Cards = str | Sequence[str]
Place = Literal["first", "second", "third"]
Seat = Literal["declarer", "left", "right"]
System = Literal["sochi", "leningrad", "rostov", "sochi_undivided"]


@dataclass(frozen=True, repr=False)
class _Answer:
    """It prints as the command's output does, and shows as tables in a notebook."""

    table: Table = field(compare=False)
    _shown: _native.Shown = field(compare=False)

    def __repr__(self) -> str:
        return self._shown["text"]

    def _repr_html_(self) -> str:
        return self._shown["html"]


@dataclass(frozen=True)
class BidValue:
    """The worth in open play of winning the auction with a bid. Above the lowest bid it is a floor.

    std_error: `None` if the result was the same in every layout that was tried.
    """

    bid: str
    vists: float
    std_error: float | None


@dataclass(frozen=True)
class MisereValue:
    """The worth of a misère in open play, which is a floor: at the table the defenders do not see the discard.

    made: The share of the deals tried in which it was made.
    """

    made: float
    vists: float
    std_error: float | None


@dataclass(frozen=True)
class AllPassValue:
    """The worth of an all-pass in which all three see every card.

    tricks: The hand's mean tricks. `None` if `pass_tricks` was given, and no all-pass was played.
    """

    tricks: float | None
    vists: float
    std_error: float | None


@dataclass(frozen=True)
class SeatValues:
    """What each call is worth in open play from one seat, and which to make.

    level: How high to go, if the call is "bid".
    auction: Each bid from the lowest up to the first that loses.
    misere: `None` if a misère is hopeless, or too late to bid.
    all_pass: `None` if passing is not in question.
    """

    seat: Place
    call: Call
    level: int | None
    auction: list[BidValue]
    misere: MisereValue | None
    all_pass: AllPassValue | None


@dataclass(frozen=True, repr=False)
class BidAnswer(_Answer):
    """What a hand is worth, and what it should call.

    call: Where that depends on a seat that was not given, it is the call of two seats, or else the middle one.
    level: How high to go, if the call is "bid".
    advice: The call with its reasons and doubts.
    tricks: Those of the hand by suit weights, before the talon.
    vists: The exact mean over all talons, by suit weights, of bidding one trick more: six at least, ten at most.
    all_pass_vists: The worth of an all-pass, if `pass_tricks` was given.
    seats: The values from open play, for the seat or for each. It is empty with `weights`.
    table: Every figure, one a row.
    """

    call: Call
    level: int | None
    advice: str
    tricks: int
    vists: Fraction
    all_pass_vists: Fraction | None
    seats: list[SeatValues]
    _bidder: _writing.WrittenBid = field(compare=False)
    _options: Options = field(compare=False)

    def talons(self) -> Table:
        """Compute every possible talon with its best discard, the best first. With `play`, it plays them out again."""
        with checked(self._options) as how:
            return Table(_native.talons(self._bidder, how))


def bid(
    hand: Cards,
    *,
    seen: Cards = "",
    system: System = "sochi",
    players: int = 4,
    pass_tricks: int | tuple[int, int] | None = None,
    seat: Place | None = None,
    weights: bool = False,
    play: bool = False,
    lowest_bid: str | None = None,
    layouts: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> BidAnswer:
    """Say whether ten cards should bid for the talon, bid misère or pass, by playing deals out with open cards.

    >>> answer = bid("AKQJT987.AK.-.-")
    >>> answer.call, answer.level
    ('bid', 10)

    hand: Text with suit signs or as four groups in the order ♠ ♣ ♦ ♥, or a list of cards such as "As".
    seen: Cards that are known to be in the other hands.
    system, players: How the game is scored, and whether 3 or 4 sit at the table.
    pass_tricks: What the hand would take in an all-pass: a number, or the least and the most. By default it is played.
    seat: The hand's place in the order of play. The first hand leads. By default the advice is for each.
    weights: Advise by the talon article's model, which counts suit weights and plays no deal.
    play: Play every talon out, and not only as many deals as the call needs. It needs `seat`.
    lowest_bid: The lowest bid that the auction leaves open, such as "7d"; "6s" by default.
    layouts: Play every talon out on so many layouts of the defenders' cards, 16 or more. `play` takes 80 to 160.
    seed, threads, quiet: As in `Options`.
    """
    for name, flag in [("`weights`", weights), ("`play`", play)]:
        if not isinstance(flag, bool):
            raise mismatch(name, "True or False", flag)
    bidder = _writing.WrittenBid(
        hand=_writing.cards("`hand`", hand),
        seen=_writing.cards("`seen`", seen),
        pass_tricks=_pass_tricks(pass_tricks),
        seat=_writing.optional_text("`seat`", seat),
        weights=weights,
        play=play,
        lowest_bid=_writing.optional_text("`lowest_bid`", lowest_bid),
        game=_game(system, players, layouts),
    )
    options = Options(seed=seed, threads=threads, quiet=quiet)
    with checked(options) as how:
        fields = _native.bid(bidder, how)
    return BidAnswer(
        table=Table(fields.pop("table")),
        seats=[_seat_values(seat) for seat in fields.pop("seats")],
        _shown=fields.pop("shown"),
        _bidder=bidder,
        _options=options,
        **fields,
    )


@dataclass(frozen=True)
class Declaration:
    """A discard and a contract, with how they did in open play.

    contract: Such as "7♥", "6NT" or "misère".
    tricks, vists: The declarer's means in the layouts that were tried.
    made: The share of those layouts in which the contract was made.
    std_error: That of `vists`; `None` if the result was the same in every layout.
    """

    seat: Place
    discard: list[str]
    contract: str
    tricks: float
    made: float
    vists: float
    std_error: float | None


@dataclass(frozen=True, repr=False)
class DeclareAnswer(_Answer):
    """What to discard and play.

    declarations: All that were tried: seat by seat, and for each the best first.
    advice: What to do, and what else is as good.
    table: The declarations, one a row.
    """

    declarations: list[Declaration]
    advice: str


def declare(
    cards: Cards,
    *,
    seat: Place | None = None,
    bid: str = "6s",
    system: System = "sochi",
    players: int = 4,
    layouts: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> DeclareAnswer:
    """Say what a hand should discard and play, once it has the talon.

    >>> best = declare("AKQJT987.AK.7.7", seat="first", layouts=16).declarations[0]
    >>> best.discard, best.contract
    (['7d', '7h'], '10♠')

    cards: The hand and the talon: twelve cards, written as for `bid`.
    bid: The bid that won the auction, such as "7c", "6nt" or "misere".
    layouts: The layouts of the defenders' cards to try, 16 or more; 1,000 by default, and 400 for a misère.

    The rest is as for `bid`.
    """
    twelve = _writing.cards("`cards`", cards)
    place = _writing.optional_text("`seat`", seat)
    game = _game(system, players, layouts)
    with checked(Options(seed=seed, threads=threads, quiet=quiet)) as how:
        fields = _native.declare(twelve, place, _writing.text("`bid`", bid), game, how)
    return DeclareAnswer(
        table=Table(fields["table"]),
        declarations=[Declaration(**declaration) for declaration in fields["declarations"]],
        advice=fields["advice"],
        _shown=fields["shown"],
    )


@dataclass(frozen=True)
class Trick:
    """One trick. Its `cards` are in the order in which they are played."""

    leader: Seat
    cards: list[str]
    winner: Seat


@dataclass(frozen=True, repr=False)
class SolveAnswer(_Answer):
    """How a deal goes if everybody sees all the cards and plays best.

    tricks: The declarer's.
    leads: The declarer's tricks after each card that may be led.
    line: A best line of play.
    table: A row for the deal, one for each lead and one for each trick of the line.
    """

    tricks: int
    leads: dict[str, int]
    line: list[Trick]


def solve(
    declarer: Cards,
    left: Cards,
    right: Cards,
    *,
    strain: Literal["spades", "clubs", "diamonds", "hearts", "no_trump", "misere"],
    leader: Seat,
) -> SolveAnswer:
    """Play a deal with open cards. The defenders play as one side.

    >>> solve("As Ks 7h", "Qs 8h 9h", "7s 8s Ah", strain="spades", leader="declarer").tricks
    2

    declarer, left, right: Hands of one size, ten cards or fewer, written as for `bid`. They play in this order.
    leader: Who leads to the first trick.
    """
    hands = [_writing.cards("`declarer`", declarer), _writing.cards("`left`", left), _writing.cards("`right`", right)]
    fields = _native.solve(hands, _writing.text("`strain`", strain), _writing.text("`leader`", leader))
    return SolveAnswer(
        table=Table(fields["table"]),
        tricks=fields["tricks"],
        leads=dict(fields["leads"]),
        line=[Trick(**trick) for trick in fields["line"]],
        _shown=fields["shown"],
    )


def _seat_values(fields: dict[str, Any]) -> SeatValues:
    misere, all_pass = fields.pop("misere"), fields.pop("all_pass")
    return SeatValues(
        auction=[BidValue(**value) for value in fields.pop("auction")],
        misere=MisereValue(**misere) if misere else None,
        all_pass=AllPassValue(**all_pass) if all_pass else None,
        **fields,
    )


def _game(system: object, players: object, layouts: object) -> _writing.WrittenGame:
    seated = whole("`players`", players)
    if seated is None:
        raise mismatch("`players`", "3 or 4", players)
    return _writing.WrittenGame(_writing.text("`system`", system), seated, whole("`layouts`", layouts))


def _pass_tricks(tricks: object) -> str | None:
    if tricks is None:
        return None
    ends = _writing.items("`pass_tricks`", tricks)
    if len(ends) not in (1, 2):
        raise mismatch("`pass_tricks`", "a number, or the least and the most, as in (4, 5)", tricks)
    return "-".join(str(whole("`pass_tricks`", end)) for end in ends)
