//! Writes a hand as players do, in Latin or Russian ranks.

use itertools::Itertools;

use super::notation::JOKER;
use super::{Card, CardSet, Deck, Rank, Suit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    Latin,
    Russian,
}

impl Alphabet {
    fn rank(self, rank: Rank) -> String {
        match (self, rank.value()) {
            (Alphabet::Russian, value @ 10..) => ["10", "В", "Д", "К", "Т"][usize::from(value) - 10].to_owned(),
            _ => rank.letter().to_string(),
        }
    }
}

impl Deck {
    /// The cards as players write a hand, such as `♠A7 ♣AJ9 ♦- ♥K`.
    pub fn hand(&self, cards: CardSet, alphabet: Alphabet) -> String {
        let Deck::Suited(suited) = self else { return self.list(cards) };
        let group = |(suit, held): (&Suit, Vec<Card>)| {
            let ranks: String = held.iter().map(|card| alphabet.rank(card.rank)).collect();
            format!("{}{}", suit.sign(), if ranks.is_empty() { "-" } else { &ranks })
        };
        let jokers = format!(" {JOKER}").repeat((cards & suited.joker_set()).len());
        suited.suits.iter().zip(suited.by_suit(cards)).map(group).join(" ") + &jokers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_is_echoed_in_either_alphabet() {
        let deck = Deck::named("preference").unwrap();
        let hand = deck.take("A7.AJT9..AKJ8", CardSet::EMPTY).unwrap();
        assert_eq!(deck.hand(hand, Alphabet::Latin), "♠A7 ♣AJT9 ♦- ♥AKJ8");
        assert_eq!(deck.hand(hand, Alphabet::Russian), "♠Т7 ♣ТВ109 ♦- ♥ТКВ8");
    }
}
