//! A deck of either sort, and the cards that text names in it.

use std::sync::Arc;

use itertools::Itertools;

use super::error::DeckError;
use super::kinds::Kinds;
use super::notation::is_lone_ranks;
use super::set::{CardSet, NamedCards};
use super::suited::Suited;
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::DECK_CARDS;
use crate::base::suggest::suggestion;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Deck {
    Suited(Suited),
    Kinds(Arc<Kinds>),
}

impl Deck {
    pub const NAMES: [&str; 5] = ["poker", "bridge", "short", "preference", "skat"];

    pub fn named(name: &str) -> Result<Deck> {
        Ok(Deck::Suited(match name {
            "poker" | "bridge" => Suited::poker(),
            "short" => Suited::short(),
            "preference" => Suited::preference(),
            "skat" => Suited::skat(),
            _ => return Err(DeckError::Unknown(name.to_owned()).error().help(suggestion(name, Deck::NAMES))),
        }))
    }

    pub fn with_suits(mut deck: Suited) -> Result<Deck, DeckError> {
        let is_in_order = deck.ranks.is_sorted() || deck.ranks.iter().rev().is_sorted();
        deck.other_order = (!is_in_order).then(|| deck.ranks.clone());
        deck.ranks.sort();
        let repeated_rank = deck.ranks.iter().duplicates().map(|rank| rank.plural());
        if let Some(name) = repeated_rank.chain(deck.suits.iter().duplicates().map(|suit| suit.name())).next() {
            return Err(DeckError::Repeated(name));
        }
        let naturals = (deck.ranks.len() * deck.suits.len()) as u128 * deck.copies as u128;
        check_size(if naturals == 0 { 0 } else { naturals + deck.jokers as u128 })?;
        Ok(Deck::Suited(deck))
    }

    /// Each kind of card, with how many there are of it.
    pub fn with_kinds(counts: Vec<(String, usize)>) -> Result<Deck, DeckError> {
        check_size(counts.iter().map(|&(_, count)| count as u128).sum())?;
        Ok(Deck::Kinds(Arc::new(Kinds::new(counts))))
    }

    pub fn preference() -> Deck {
        Deck::Suited(Suited::preference())
    }

    /// The deck of a scenario of pure formulas.
    pub fn none() -> Deck {
        Deck::Kinds(Arc::default())
    }

    pub fn suited(&self) -> Option<&Suited> {
        if let Deck::Suited(suited) = self { Some(suited) } else { None }
    }

    pub fn kinds(&self) -> Option<&Kinds> {
        if let Deck::Kinds(kinds) = self { Some(kinds) } else { None }
    }

    /// The deck, if it [is ordinary](Suited::is_ordinary).
    pub fn ordinary(&self) -> Option<&Suited> {
        self.suited().filter(|suited| suited.is_ordinary())
    }

    pub fn cards(&self) -> CardSet {
        match self {
            Deck::Suited(suited) => suited.naturals() | suited.joker_set(),
            Deck::Kinds(kinds) => kinds.cards(),
        }
    }

    /// The copies of each different card, in the order of [`Deck::list`].
    pub fn faces(&self) -> Vec<CardSet> {
        match self {
            Deck::Suited(suited) => suited.faces(),
            Deck::Kinds(kinds) => kinds.faces(),
        }
    }

    /// Each set of several cards that have one name: the copies of a card, or of one of its printings.
    pub fn sets_of_copies(&self) -> Vec<CardSet> {
        let printings = self.kinds().into_iter().flat_map(Kinds::printings);
        self.faces().into_iter().chain(printings).filter(|copies| copies.len() > 1).collect()
    }

    fn look_up(&self, text: &str, elsewhere: CardSet) -> Result<Vec<NamedCards>> {
        match self {
            Deck::Suited(suited) => suited.look_up(text, elsewhere),
            Deck::Kinds(kinds) => kinds.look_up(text),
        }
    }

    /// One copy of each card that `text` names, from the cards that are not `taken`.
    pub fn take(&self, text: &str, taken: CardSet) -> Result<CardSet> {
        self.take_beside(text, taken, CardSet::EMPTY)
    }

    /// The same, where an `x` is not to be one of the cards that are `elsewhere` either.
    pub fn take_beside(&self, text: &str, taken: CardSet, elsewhere: CardSet) -> Result<CardSet> {
        let mut hand = CardSet::EMPTY;
        for NamedCards { name, copies } in self.look_up(text, taken | elsewhere)? {
            if let Some(slot) = (copies - taken - hand).first() {
                hand.insert(slot);
                continue;
            }
            let card = self.suited().and_then(|deck| deck.card(copies.first()?));
            let name = card.map_or(name, |card| card.written_like(text));
            return Err(match copies.len() {
                1 => DeckError::UsedTwice(name).error().help("a card can be in one place only"),
                copies => DeckError::NoCopyLeft { card: name, copies }.into(),
            });
        }
        Ok(hand)
    }

    /// The hands of one deal, where an `x` is no card that another hand has. A hand with no text is empty.
    /// `locate` is given an error with the place of its hand.
    pub fn take_hands<const N: usize>(
        &self,
        texts: [Option<&str>; N],
        locate: impl Fn(Error, usize) -> Error,
    ) -> Result<[CardSet; N]> {
        let named_in = |text: &str| self.suited().map_or(CardSet::EMPTY, |deck| deck.named_in(text));
        let mut elsewhere: CardSet = texts.into_iter().flatten().map(named_in).collect();
        let mut hands = [CardSet::EMPTY; N];
        for (place, text) in texts.into_iter().enumerate() {
            let Some(text) = text else { continue };
            hands[place] = self.take_beside(text, CardSet::EMPTY, elsewhere).map_err(|error| locate(error, place))?;
            elsewhere |= hands[place];
        }
        Ok(hands)
    }

    /// Every copy of each card that `text` names, one by one or by whole suits, ranks or a group.
    pub fn every_copy(&self, text: &str) -> Result<CardSet> {
        if let Some(whole) = self.suited().and_then(|deck| deck.whole_sets(text)) {
            return whole;
        }
        if let Some(named) = self.kinds().and_then(|kinds| kinds.named_set(text)) {
            return named;
        }
        if self.suited().is_some() && is_lone_ranks(text) {
            let help = "give each card its suit, as in `As Kh`, or name the ranks, as in `aces kings`";
            return Err(DeckError::LoneRanks(text.to_owned()).error().help(help));
        }
        let found = self.look_up(text, CardSet::EMPTY)?;
        if let Some(twice) = found.iter().duplicates().next() {
            let help = "`cards` means every copy; name a card once";
            return Err(DeckError::UsedTwice(twice.name.clone()).error().help(help));
        }
        Ok(found.into_iter().map(|named| named.copies).collect())
    }

    /// What stands between the cards of a [list](Deck::list).
    pub fn separator(&self) -> &'static str {
        self.kinds().map_or(" ", Kinds::separator)
    }

    /// The cards one by one, suit by suit and high to low, as `As Ks 7h`.
    pub fn list(&self, cards: CardSet) -> String {
        match self {
            Deck::Suited(suited) => suited.list(cards),
            Deck::Kinds(kinds) => kinds.list(cards),
        }
    }
}

fn check_size(cards: u128) -> Result<(), DeckError> {
    match cards {
        0 => Err(DeckError::Empty),
        _ if cards > DECK_CARDS as u128 => Err(DeckError::TooLarge(cards)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_decks_have_their_sizes() {
        assert_eq!(Deck::NAMES.map(|name| Deck::named(name).unwrap().cards().len()), [52, 52, 36, 32, 32]);
    }

    #[test]
    fn copies_are_different_cards() {
        let deck = Deck::Suited(Suited { copies: 2, ..Suited::short() });
        let first = deck.take("As", CardSet::EMPTY).unwrap();
        assert_eq!(first | deck.take("As", first).unwrap(), deck.every_copy("As").unwrap());
        assert_eq!(deck.list(deck.take("Th As As", CardSet::EMPTY).unwrap()), "As As Th");
        assert!(deck.take("As As As", CardSet::EMPTY).unwrap_err().message().contains("the 2 times"));
    }

    #[test]
    fn jokers_are_read_and_written_in_any_deck_that_has_them() {
        for (copies, jokers) in [(1, 2), (1, 13), (2, 4)] {
            let deck = Deck::Suited(Suited { copies, jokers, ..Suited::poker() });
            assert_eq!(deck.cards().len(), 52 * copies + jokers);
            assert_eq!(deck.every_copy("Jk").unwrap().len(), jokers);
            for text in ["Jk As Jk Kh", "JkAsJkKh", "joker, JK, ♠A ♥K", "A.K.. jk 🃏"] {
                assert_eq!(deck.list(deck.take(text, CardSet::EMPTY).unwrap()), "As Kh Jk Jk", "{text}");
            }
            assert_eq!(deck.list(deck.take("Jks", CardSet::EMPTY).unwrap()), "Ks Js");
        }
        let refusal = Deck::named("poker").unwrap().take("As Jk", CardSet::EMPTY).unwrap_err();
        assert_eq!(refusal.message(), "the deck has no card `Jk`");
    }
}
