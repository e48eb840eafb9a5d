//! One deal, and how its hands are read.

use itertools::Itertools;

use crate::base::error::{BadInput, Error, Result};
use crate::cards::{Alphabet, CardSet, Deck, Suited};
use crate::games::bridge::{Deal, HAND_SIZE, Hand, Seat};
use crate::questions::error::QuestionError;

/// What PBN has in place of a hand that is not given.
const UNKNOWN_HAND: &str = "-";

#[derive(Clone, Debug)]
pub struct Board {
    /// Its number in a file.
    pub name: String,
    pub deal: Deal,
}

/// A hand as people read it.
pub fn written(hand: Hand) -> String {
    deck().hand(CardSet::from_planes(hand.0), Alphabet::Latin)
}

fn deck() -> Deck {
    Deck::Suited(Suited::poker())
}

/// The hands go clockwise from north, or from the seat whose initial stands before the first, as in `E:AKQ.…`.
pub fn read_deal(mut texts: [&str; 4]) -> Result<Deal> {
    if let Some((initial, first_hand)) = texts[0].split_once(':')
        && let Some(seat) = Seat::NAMED.iter().position(|(name, _)| name[..1].eq_ignore_ascii_case(initial.trim()))
    {
        texts[0] = first_hand;
        texts.rotate_right(seat);
    }

    let known = texts.map(|text| Some(text).filter(|&text| text != UNKNOWN_HAND));
    let in_hand = |error: Error, place: usize| error.note(format!("in the hand `{}`", Seat::NAMED[place].0));
    let mut hands = deck().take_hands(known, in_hand)?;

    let rest = deck().cards() - hands.into_iter().collect::<CardSet>();
    match texts.iter().positions(|&text| text == UNKNOWN_HAND).collect_vec()[..] {
        [] => {}
        [seat] if rest.len() == HAND_SIZE => hands[seat] = rest,
        _ => return Err(QuestionError::UnknownHands.error().help("one hand may be `-`, if the others have 39 cards")),
    }
    Deal::new(hands.map(|hand| Hand(hand.suits()))).ok_or_else(|| why_no_deal(hands))
}

fn why_no_deal(hands: [CardSet; 4]) -> Error {
    let shared = |((first, a), (second, b)): ((&'static str, Seat), (&'static str, Seat))| {
        let card = (hands[a as usize] & hands[b as usize]).first()?;
        Some(QuestionError::SharedCard(deck().list(card.into()), [first, second]))
    };
    let cause = match Seat::NAMED.into_iter().tuple_combinations().find_map(shared) {
        Some(shared) => shared,
        None if hands.iter().all(CardSet::is_empty) => QuestionError::NoCards,
        None => QuestionError::UnequalBridgeHands(hands.map(|hand| hand.len())),
    };
    let read = hands.map(|hand| written(Hand(hand.suits()))).join(", ");
    cause.error().note(format!("from north clockwise, the hands were read as {read}"))
}
