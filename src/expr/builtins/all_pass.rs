//! The tricks of a preference all-pass with open cards.

use super::builtin::{Body, Builtin, Decks, Takes};
use super::hands_in_play::{named_cards, require_equal_sizes, require_no_shared_card};
use super::preference::{hand_in, named};
use crate::base::error::{BadInput, Result};
use crate::base::number::{Number, Operator};
use crate::base::source::Span;
use crate::base::vector::Column;
use crate::cards::CardSet;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::expr::graph::{Graph, Grid, Kernel, Op, Reads, SetColumns, SetFunction};
use crate::games::preference::Hand;
use crate::games::preference::all_pass::{self, AllPass};
use crate::games::preference::play::{Cards, Deal, MOST_CARDS, Seat, Strain};

pub const NAME: &str = "all_pass_tricks";
const HAND: Takes = Takes::Sized(0..=MOST_CARDS);
const TALON_CARD: Takes = Takes::Optional(&Takes::Sized(1..=1));
const SEATS: [(&str, ()); 3] = [("first", ()), ("second", ()), ("third", ())];
/// The kernel gives the tricks of the three as the digits of one number, so that they share a search.
const BASE: i64 = MOST_CARDS as i64 + 1;

pub const BUILTINS: &[Builtin] = &[Builtin {
    name: NAME,
    parameters: &[
        ("seat", Takes::Term),
        ("first", HAND),
        ("second", HAND),
        ("third", HAND),
        ("upper", TALON_CARD),
        ("lower", TALON_CARD),
    ],
    decks: Decks::Preference,
    help: "the tricks of `'first'`, `'second'` or `'third'` in an [all-pass](preference.md#the-all-pass) in which all three \
           see every card. The talon's cards `upper` and `lower` give the suits of the first two tricks; without them the \
           talon stays closed",
    body: Body::Native(all_pass_tricks),
}];

#[derive(Debug, thiserror::Error)]
#[error("`{NAME}` takes both cards of the talon, or neither")]
struct HalfATalon;

impl BadInput for HalfATalon {}

/// Of the three hands and the two cards of the talon, which are empty sets if it stays closed.
#[derive(Debug, PartialEq, Eq, Hash)]
struct AllPassTricks {
    /// The most cards in a hand. It serves only to estimate the cost.
    size: usize,
}

impl AllPassTricks {
    /// Hands that make no deal give 0.
    fn of([first, second, third, upper, lower]: [Cards; 5]) -> u16 {
        let hands = [first, second, third];
        if Deal::new(hands, Strain::NoTrump, Seat::Declarer).is_err() {
            return 0;
        }
        let suit = |card: Cards| card.iter().next().map(|card| card.suit());
        let talon_suits = suit(upper).zip(suit(lower)).map(Into::into);
        let tricks = all_pass::tricks(AllPass { hands, talon_suits });
        tricks.into_iter().fold(0, |digits, own| digits * BASE as u16 + u16::from(own))
    }
}

impl SetFunction for AllPassTricks {
    fn range(&self) -> Grid {
        Grid::whole(0, BASE.pow(3) - 1)
    }

    /// Each card fewer takes a quarter of the time, or less.
    fn cost(&self) -> f64 {
        200.0 + 5e6 / f64::from(1 << (2 * (MOST_CARDS - self.size)))
    }

    fn reads(&self) -> Reads {
        Reads::Cards
    }

    fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
        AllPassTricks::of(std::array::from_fn(|set| Hand::from(sets[set]).into()))
    }

    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        let cards = |row: usize| std::array::from_fn(|set| hand_in(columns.suits(set), row).into());
        out.set(|row| if columns.live[row] == 0 { 0 } else { AllPassTricks::of(cards(row)) });
    }

    fn is_search(&self) -> bool {
        true
    }
}

fn all_pass_tricks(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let is_seat = named(compiler, &arguments[0], "a seat", &SEATS)?;
    let sets = named_cards(&["first", "second", "third", "upper", "lower"], &arguments[1..])?;
    if sets.len() == SEATS.len() + 1 {
        return Err(HalfATalon.at(span));
    }
    require_equal_sizes(compiler, NAME, &sets[..SEATS.len()], "leave the talon out of the hands", span);
    require_no_shared_card(compiler, NAME, &sets, span);

    let graph = compiler.graph();
    let mut operands: Vec<_> = sets.iter().map(|set| set.cards).collect();
    operands.resize(SEATS.len() + 2, graph.cards(CardSet::EMPTY));
    let size = graph.set_bounds(operands[0]).most.min(MOST_CARDS);
    let digits = graph.add(Op::Kernel(Kernel::new(AllPassTricks { size })), operands);

    let mut tricks = Graph::FALSE;
    for (is_seat, place) in is_seat.into_iter().zip([BASE * BASE, BASE, 1]) {
        let graph = compiler.graph();
        let shifted = graph.linear(Number::ZERO, [(Number::fraction(1, place.into()), digits)]);
        let operands = [graph.add(Op::Apply(Operator::Floor), [shifted]), graph.number(BASE)];
        let digit = compiler.apply(Operator::Remainder, &operands, span);
        tricks = compiler.graph().choose(is_seat, digit, tricks);
    }
    Ok(Value::Number(tricks))
}
