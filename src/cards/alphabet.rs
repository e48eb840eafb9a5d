//! Writes cards and hands as players do, in Latin or Russian ranks.

use itertools::Itertools;

use super::notation::{JOKER, suit_of_letter, written_suits};
use super::{Card, CardSet, Deck, Rank, Suit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    Latin,
    Russian,
}

impl Alphabet {
    /// That which `text` is written in.
    pub fn of(text: &str) -> Alphabet {
        if text.contains(|letter| ('А'..='я').contains(&letter)) { Alphabet::Russian } else { Alphabet::Latin }
    }

    fn rank(self, rank: Rank) -> String {
        match (self, rank.value()) {
            (Alphabet::Russian, value @ 10..) => ["10", "В", "Д", "К", "Т"][usize::from(value) - 10].to_owned(),
            _ => rank.letter().to_string(),
        }
    }
}

impl Rank {
    /// The rank as the writer of the cards `text` would put it.
    pub(super) fn written_like(self, text: &str) -> String {
        if self == Rank::TEN && text.contains("10") { "10".to_owned() } else { Alphabet::of(text).rank(self) }
    }
}

impl Suit {
    /// Its letter if the cards `text` have such letters, and otherwise its sign.
    pub(super) fn written_like(self, text: &str) -> char {
        let has_letters = text.to_lowercase().contains(Suit::ALL.map(Suit::letter));
        if has_letters { self.letter() } else { self.sign() }
    }
}

impl Card {
    /// For a message about the cards `text`, whose writer may know no other notation.
    pub(super) fn written_like(self, text: &str) -> String {
        let (rank, suit) = (self.rank.written_like(text), self.suit.written_like(text));
        let has_suits_first = text.trim_start().starts_with(|first| suit_of_letter(first).is_some());
        if has_suits_first || written_suits(text) == 0 { format!("{suit}{rank}") } else { format!("{rank}{suit}") }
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
    fn a_message_names_a_card_in_the_notation_of_its_text() {
        let refusal = |text: &str| Deck::preference().take(text, CardSet::EMPTY).unwrap_err();
        let twice = [("ТТ7 ТВ9 10 ТКВ", "♠Т"), ("♦10 10", "♦10"), ("10h 10h", "10h"), ("A♥ A♥", "A♥"), ("TcTc", "Tc")];
        for (text, card) in twice {
            assert_eq!(refusal(text).message(), format!("the card {card} is used twice"));
        }
        let six = refusal("Т7 ТВ9 10 ТКВ6");
        assert_eq!(six.message(), "the deck has no card `♥6`");
        assert_eq!(six.advice(), Some("it has 7 8 9 10 В Д К Т in suits ♠ ♣ ♦ ♥"));
    }

    #[test]
    fn a_hand_is_echoed_in_either_alphabet() {
        let deck = Deck::named("preference").unwrap();
        let hand = deck.take("A7.AJT9..AKJ8", CardSet::EMPTY).unwrap();
        assert_eq!(deck.hand(hand, Alphabet::Latin), "♠A7 ♣AJT9 ♦- ♥AKJ8");
        assert_eq!(deck.hand(hand, Alphabet::Russian), "♠Т7 ♣ТВ109 ♦- ♥ТКВ8");
    }
}
