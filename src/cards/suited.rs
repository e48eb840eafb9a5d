//! Decks of ranks and suits, and the slot that each card has in a set.

use itertools::Itertools;

use super::card::{Card, Rank, Suit};
use super::error::DeckError;
use super::notation::{JOKER, WrittenHand, parse_cards, parse_hand, parse_suits, take_out_jokers};
use super::set::{CardSet, NamedCards, PLANE_BITS, RANK_BITS, Slot};
use crate::base::error::{BadInput, Result};

/// The slots of an ordinary deck that no rank has. Its jokers take the first of them, so that it still fits a word.
pub const JOKER_SLOTS: u64 = !RANK_BITS as u64 * 0x0001_0001_0001_0001;

/// Every rank in every suit, `copies` times over, and some jokers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Suited {
    /// Lowest first.
    pub ranks: Vec<Rank>,
    pub suits: Vec<Suit>,
    pub copies: usize,
    pub jokers: usize,
    /// The ranks as they were written, if that was neither upwards nor downwards.
    pub other_order: Option<Vec<Rank>>,
}

impl Suited {
    fn single(lowest: Rank, suits: [Suit; 4]) -> Suited {
        Suited { ranks: lowest.and_above().collect(), suits: suits.to_vec(), copies: 1, jokers: 0, other_order: None }
    }

    pub fn poker() -> Suited {
        Suited::single(Rank::TWO, Suit::ALL)
    }

    pub fn short() -> Suited {
        Suited::single(Rank::SIX, Suit::ALL)
    }

    pub fn preference() -> Suited {
        Suited::single(Rank::SEVEN, [Suit::Spades, Suit::Clubs, Suit::Diamonds, Suit::Hearts])
    }

    pub fn skat() -> Suited {
        Suited::single(Rank::SEVEN, [Suit::Clubs, Suit::Spades, Suit::Hearts, Suit::Diamonds])
    }

    /// Whether each plane of a set is a suit, and each bit in it a rank or a joker. Other decks take the slots in turn.
    pub fn is_ordinary(&self) -> bool {
        self.copies == 1 && self.jokers <= JOKER_SLOTS.count_ones() as usize
    }

    /// Whether it has one copy of each card, and no jokers.
    pub fn is_plain(&self) -> bool {
        self.copies == 1 && self.jokers == 0
    }

    fn has_cards_of(&self, other: &Suited) -> bool {
        (&self.ranks, &self.suits, self.copies, self.jokers) == (&other.ranks, &other.suits, other.copies, other.jokers)
    }

    /// The ranks that it has, as a mask.
    pub fn rank_mask(&self) -> u16 {
        self.ranks.iter().fold(0, |mask, rank| mask | 1 << rank.bit())
    }

    /// Every copy of `card`; empty if the deck lacks it.
    pub fn copies_of(&self, card: Card) -> CardSet {
        self.slots_of(card).collect()
    }

    fn slots_of(&self, card: Card) -> impl Iterator<Item = Slot> + use<> {
        let suit = self.suits.iter().position(|&suit| suit == card.suit);
        let rank = self.ranks.iter().position(|&rank| rank == card.rank);
        let first = suit.zip(rank).map(|(suit, rank)| match self.is_ordinary() {
            true => suit * PLANE_BITS + card.rank.bit(),
            false => (suit * self.ranks.len() + rank) * self.copies,
        });
        first.map_or(0..0, |first| first..first + self.copies).map(Slot::new)
    }

    /// `None` for a joker.
    pub fn card(&self, slot: Slot) -> Option<Card> {
        if self.is_ordinary() {
            let rank = Rank::TWO.and_above().nth(slot.index() % PLANE_BITS)?;
            return Some(Card { rank, suit: self.suits[slot.plane()] });
        }
        let face = slot.index() / self.copies;
        Some(Card { rank: self.ranks[face % self.ranks.len()], suit: *self.suits.get(face / self.ranks.len())? })
    }

    pub fn joker_set(&self) -> CardSet {
        if self.is_ordinary() {
            return CardSet::from_words(&[JOKER_SLOTS]).iter().take(self.jokers).collect();
        }
        let first = self.ranks.len() * self.suits.len() * self.copies;
        (first..first + self.jokers).map(Slot::new).collect()
    }

    /// All but the jokers.
    pub fn naturals(&self) -> CardSet {
        self.suits.iter().map(|&suit| self.suit(suit)).collect()
    }

    pub fn suit(&self, suit: Suit) -> CardSet {
        self.ranks.iter().flat_map(|&rank| self.slots_of(Card { rank, suit })).collect()
    }

    pub fn rank(&self, rank: Rank) -> CardSet {
        self.suits.iter().flat_map(|&suit| self.slots_of(Card { rank, suit })).collect()
    }

    pub fn suit_sets(&self) -> Vec<CardSet> {
        self.suits.iter().map(|&suit| self.suit(suit)).collect()
    }

    pub fn rank_sets(&self) -> Vec<CardSet> {
        self.ranks.iter().map(|&rank| self.rank(rank)).collect()
    }

    /// The copies of each different card, suit by suit and high to low, and then the jokers.
    pub(super) fn faces(&self) -> Vec<CardSet> {
        let cards = self.suits.iter().cartesian_product(self.ranks.iter().rev());
        let mut faces = cards.map(|(&suit, &rank)| self.copies_of(Card { rank, suit })).collect_vec();
        faces.extend((self.jokers > 0).then(|| self.joker_set()));
        faces
    }

    /// The set that a name such as `hearts`, `aces` or `jokers` stands for; empty if the deck lacks it.
    pub fn named_set(&self, name: &str) -> Option<CardSet> {
        if name == "jokers" {
            return Some(self.joker_set());
        }
        let suit = Suit::ALL.into_iter().find(|suit| suit.name() == name).map(|suit| self.suit(suit));
        suit.or_else(|| Rank::TWO.and_above().find(|rank| rank.plural() == name).map(|rank| self.rank(rank)))
    }

    /// The cards of a list of whole suits and ranks, as `h`, `♥ ♦` or `aces kings`. `None` for any other text.
    pub(super) fn whole_sets(&self, text: &str) -> Option<Result<CardSet>> {
        let set = |word: &str| {
            let suit = || parse_suits(word).ok()?.into_iter().exactly_one().ok().map(|suit| self.suit(suit));
            let cards = self.named_set(&word.to_lowercase()).or_else(suit)?;
            Some(if cards.is_empty() { Err(DeckError::NoSuchCard(word.to_owned()).into()) } else { Ok(cards) })
        };
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        Some(words.map(set).collect::<Option<Vec<_>>>()?.into_iter().collect())
    }

    /// The cards that `text` names outright, and not by an `x`. None, if it cannot be read.
    pub fn named_in(&self, text: &str) -> CardSet {
        let named = parse_hand(text, &self.suits).map_or(Vec::new(), |written| written.named);
        named.into_iter().map(|card| self.copies_of(card)).collect()
    }

    /// Each `x` is the lowest card of its suit that is neither named nor `elsewhere`.
    fn with_small_cards(&self, text: &str, elsewhere: CardSet) -> Result<Vec<Card>> {
        let WrittenHand { named: mut cards, small } = parse_hand(text, &self.suits)?;
        for suit in small {
            let is_left = |card: &Card| !cards.contains(card) && self.copies_of(*card).is_disjoint(elsewhere);
            let lowest = self.ranks.iter().map(|&rank| Card { rank, suit }).find(is_left);
            cards.push(lowest.ok_or_else(|| DeckError::NoSmallCard(suit.name()))?);
        }
        Ok(cards)
    }

    /// Each card that `text` names.
    pub(super) fn look_up(&self, text: &str, elsewhere: CardSet) -> Result<Vec<NamedCards>> {
        let written = take_out_jokers(text);
        // With no joker in the deck, `JK` can only be two ranks.
        let (cards, jokers) = match self.jokers {
            // Only in preference is `x` a small card. In poker it is any card, and `Axs` must not pass for two spades.
            0 if self.has_cards_of(&Suited::preference()) => (self.with_small_cards(text, elsewhere), 0),
            0 => (parse_cards(text, &self.suits), 0),
            _ => (parse_cards(&written.text, &self.suits), written.jokers),
        };
        if cards.is_err() && jokers < written.jokers && parse_cards(&written.text, &self.suits).is_ok() {
            let help = "a deck with one is written `deck = { jokers = 1 }`";
            return Err(DeckError::NoSuchCard(JOKER.to_owned()).error().help(help));
        }

        let mut found = vec![NamedCards { name: JOKER.to_owned(), copies: self.joker_set() }; jokers];
        for card in cards? {
            let copies = self.copies_of(card);
            if copies.is_empty() {
                let ranks = self.ranks.iter().map(|rank| rank.written_like(text)).join(" ");
                let suits = self.suits.iter().map(|suit| suit.written_like(text)).join(" ");
                let help = format!("it has {ranks} in suits {suits}");
                return Err(DeckError::NoSuchCard(card.written_like(text)).error().help(help));
            }
            found.push(NamedCards { name: card.to_string(), copies });
        }
        Ok(found)
    }

    /// The cards of each suit, high to low.
    pub(super) fn by_suit(&self, cards: CardSet) -> Vec<Vec<Card>> {
        let held = cards.iter().filter_map(|slot| self.card(slot)).collect_vec();
        self.suits.iter().map(|&suit| held.iter().rev().copied().filter(|card| card.suit == suit).collect()).collect()
    }

    pub(super) fn list(&self, cards: CardSet) -> String {
        let naturals = self.by_suit(cards).into_iter().flatten().map(|card| card.to_string());
        let jokers = cards.iter().filter(|&slot| self.card(slot).is_none()).map(|_| JOKER.to_owned());
        naturals.chain(jokers).join(" ")
    }
}
