//! An item that lists a hand's cards, some of them by rank alone or as any card: `AAxx ds`, `AsKsQx`, `Ax`.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::error::omaha_size;
use super::item::WrittenItem;
use crate::base::error::Result;
use crate::cards::{
    Card, CardSet, Deck, HandRange, PLANE_BITS, RANK_BITS, Rank, Suit, Suited, parse_ranks, rank_of_letter,
    suit_of_letter,
};

/// The cards that a hand of a range may have.
pub const RANGE_SIZES: RangeInclusive<usize> = 2..=6;

/// The fewest cards of an Omaha hand.
pub const OMAHA_CARDS: usize = 4;
/// The last is Cyrillic.
const ANY_CARD: [char; 4] = ['x', 'X', '*', 'х'];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol {
    /// `*`, which is any card in every tool.
    Star,
    /// `x`, which is any card here, and a suit in some tools.
    Letter,
    Rank(Rank),
    Card(Card),
}

impl Symbol {
    fn is_any_card(self) -> bool {
        matches!(self, Symbol::Star | Symbol::Letter)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Symbol::Star => f.write_str("*"),
            Symbol::Letter => f.write_str("x"),
            Symbol::Rank(rank) => write!(f, "{}", rank.letter()),
            Symbol::Card(card) => write!(f, "{card}"),
        }
    }
}

/// What a suffix asks of the number of suits that a hand has more than once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Suitedness {
    Rainbow,
    Single,
    Double,
}

const OMAHA_SUFFIXES: [(&str, Suitedness); 3] =
    [("ds", Suitedness::Double), ("ss", Suitedness::Single), ("r", Suitedness::Rainbow)];
const HOLDEM_SUFFIXES: [(&str, Suitedness); 2] = [("s", Suitedness::Single), ("o", Suitedness::Rainbow)];

#[derive(Clone)]
pub struct Pattern {
    symbols: Vec<Symbol>,
    suits: Option<Suitedness>,
}

/// One thing that an `x` after a rank may mean, and the items that say so.
struct Reading {
    meaning: &'static str,
    patterns: Vec<Pattern>,
}

pub fn is_omaha_suffix(word: &str) -> bool {
    OMAHA_SUFFIXES.iter().any(|(suffix, _)| word.eq_ignore_ascii_case(suffix))
}

pub fn has_any_card(text: &str) -> bool {
    text.contains(ANY_CARD)
}

fn symbols(text: &str) -> Option<Vec<Symbol>> {
    let mut symbols = Vec::new();
    for letter in text.replace("10", "T").chars().filter(|c| !matches!(c, '\u{fe0e}' | '\u{fe0f}')) {
        match (rank_of_letter(letter), suit_of_letter(letter), symbols.last().copied()) {
            _ if letter == '*' => symbols.push(Symbol::Star),
            _ if ANY_CARD.contains(&letter) => symbols.push(Symbol::Letter),
            (Some(rank), ..) => symbols.push(Symbol::Rank(rank)),
            (_, Some(suit), Some(Symbol::Rank(rank))) => *symbols.last_mut()? = Symbol::Card(Card { rank, suit }),
            _ => return None,
        }
    }
    // This refuses a ten that could be a Russian ace, which no single letter shows.
    parse_ranks(&text.replace(|c| ANY_CARD.contains(&c) || suit_of_letter(c).is_some(), "")).ok()?;
    Some(symbols)
}

impl Pattern {
    pub fn parse(text: &str) -> Option<Pattern> {
        let with_suffix = |&(suffix, suits): &(&str, Suitedness)| {
            let (cards, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
            let symbols = symbols(cards).filter(|_| end.eq_ignore_ascii_case(suffix))?;
            Some(Pattern { symbols, suits: Some(suits) })
        };
        let whole = symbols(text).map(|symbols| Pattern { symbols, suits: None });
        let omaha = || OMAHA_SUFFIXES.iter().filter_map(with_suffix).find(|pattern| pattern.size() > 2);
        let holdem = || HOLDEM_SUFFIXES.iter().filter_map(with_suffix).find(|pattern| pattern.size() == 2);
        whole.or_else(omaha).or_else(holdem)
    }

    /// `random`.
    pub fn any(size: usize) -> Pattern {
        Pattern { symbols: vec![Symbol::Star; size], suits: None }
    }

    pub fn size(&self) -> usize {
        self.symbols.len()
    }

    pub fn is_any_hand(&self) -> bool {
        self.suits.is_none() && self.symbols.iter().all(|symbol| symbol.is_any_card())
    }

    /// Whether it has an `x` that many would take for a suit, as in `AxKQJ` and `AsKsQsJx`, but not in `AKQJx`.
    pub fn may_have_suit_letter(&self) -> bool {
        let is_suit_letter = |at: usize| match self.symbols.get(at + 1) {
            Some(next) => !next.is_any_card(),
            None => self.symbols[..at - 1].iter().all(|symbol| matches!(symbol, Symbol::Card(_))),
        };
        self.letters_after_ranks().any(is_suit_letter)
    }

    /// The places of each `x` that stands right after a rank, where a suit could.
    fn letters_after_ranks(&self) -> impl Iterator<Item = usize> {
        (1..self.size()).filter(|&at| matches!(self.symbols[at - 1..=at], [Symbol::Rank(_), Symbol::Letter]))
    }

    /// Refuses `AxKx` and `AxKxQJ`. Some tools read the `x` as one suit, some as any suits, and some as any card.
    pub fn check_suit_letters(&self, item: WrittenItem, deck: &Suited, size: usize) -> Result<()> {
        self.check_last_spade(item)?;
        let letters = self.letters_after_ranks().collect_vec();
        let cards = self.size() - letters.len();
        let is_doubtful = match letters.len() {
            0 => false,
            // As a card, the `x` would be one too many.
            1 => cards >= if size == 2 { OMAHA_CARDS } else { size } && self.may_have_suit_letter(),
            _ => true,
        };
        // An item with too many cards has no reading at all.
        if !is_doubtful || !RANGE_SIZES.contains(&cards) {
            return Ok(());
        }
        if size == 2 && cards == 2 {
            return Err(item.two_readings(self.holdem_readings(item)));
        }
        let readings = self.omaha_readings(&letters, deck, size);
        let offer = |reading: &Reading| {
            let hands = item.offer(reading.patterns.iter().map(Pattern::plainly));
            match reading.patterns[0].size() {
                own if own == size => format!("{hands} if `x` is {}", reading.meaning),
                own => format!("{hands} if `x` is {}, in a hand of {own}", reading.meaning),
            }
        };
        let Some(first) = readings.first() else { return Ok(()) };
        let error = item.two_readings(format!("write {}", readings.iter().map(offer).join("; or ")));
        Err(if size == 2 { error.note(omaha_size(first.patterns[0].size())) } else { error })
    }

    fn holdem_readings(&self, item: WrittenItem) -> String {
        let ranks = self.symbols.iter().filter(|symbol| !symbol.is_any_card()).join("");
        let any_suits = item.offer([ranks.clone()]);
        match ranks.chars().all_equal() {
            true => format!("write {any_suits}"),
            false => format!("write {} for one suit, or {any_suits} for any suits", item.offer([ranks + "s"])),
        }
    }

    /// The readings that name some hand. `letters` are the places of those that may be suits.
    fn omaha_readings(&self, letters: &[usize], deck: &Suited, size: usize) -> Vec<Reading> {
        // With suits for its letters, the item is a whole hand or is filled up to one.
        let hand = match self.size() - letters.len() {
            cards @ OMAHA_CARDS.. => cards,
            _ if size == 2 => OMAHA_CARDS,
            _ => size,
        };
        let with_suit = |suit: Option<Suit>| {
            let kept = self.symbols.iter().enumerate().filter(|(at, _)| !letters.contains(at));
            let symbols = kept.map(|(at, &symbol)| match (symbol, suit) {
                (Symbol::Rank(rank), Some(suit)) if letters.contains(&(at + 1)) => Symbol::Card(Card { rank, suit }),
                _ => symbol,
            });
            Pattern { symbols: symbols.pad_using(hand, |_| Symbol::Letter).collect(), suits: self.suits }
        };
        let is_named =
            |suit: &Suit| self.symbols.iter().any(|own| matches!(own, Symbol::Card(card) if card.suit == *suit));
        let suits = deck.suits.iter().filter(|suit| letters.len() > 1 && !is_named(suit));
        let mut readings = vec![
            Reading { meaning: "any suit", patterns: vec![with_suit(None)] },
            Reading { meaning: "one suit", patterns: suits.map(|&suit| with_suit(Some(suit))).collect() },
        ];
        if self.size() == hand {
            readings[0].meaning = "any suit or any card";
        } else if RANGE_SIZES.contains(&self.size()) {
            readings.push(Reading { meaning: "any card", patterns: vec![self.clone()] });
        }
        for reading in &mut readings {
            reading.patterns.retain(|pattern| pattern.has_hand(deck));
        }
        readings.retain(|reading| !reading.patterns.is_empty());
        readings
    }

    fn has_hand(&self, deck: &Suited) -> bool {
        let mut is_found = false;
        self.for_each_hand(deck, &mut |_| is_found = true).is_ok() && is_found
    }

    /// The item, written so that it has one reading.
    fn plainly(&self) -> String {
        let mut pattern = self.clone();
        pattern.symbols.sort_by_key(|symbol| (symbol.is_any_card(), matches!(symbol, Symbol::Rank(_))));
        let cards = pattern.symbols.iter().join("");
        let cards = if pattern.may_have_suit_letter() { cards.replace('x', "*") } else { cards };
        match OMAHA_SUFFIXES.iter().find(|&&(_, suits)| Some(suits) == self.suits) {
            Some((suffix, _)) => format!("{cards} {suffix}"),
            None => cards,
        }
    }

    /// Refuses `AKQJs`. In Omaha's tools that has the jack of spades, but a player of hold'em means one suit.
    fn check_last_spade(&self, item: WrittenItem) -> Result<()> {
        let [ranks @ .., Symbol::Card(card)] = &self.symbols[..] else { return Ok(()) };
        let are_ranks = ranks.len() > 1 && ranks.iter().all(|symbol| matches!(symbol, Symbol::Rank(_)));
        if !are_ranks || self.suits.is_some() || !item.hands.ends_with('s') {
            return Ok(());
        }
        let help =
            format!("write `{card}` first if it is that card; for the suits, put `ds`, `ss` or `r` after the ranks");
        Err(item.two_readings(help))
    }

    /// Calls `visit` with each hand once.
    pub fn for_each_hand(&self, deck: &Suited, visit: &mut impl FnMut(u64)) -> Result<()> {
        let card = |symbol: &Symbol| if let Symbol::Card(card) = symbol { Some(card.to_string()) } else { None };
        let whole = Deck::Suited(deck.clone());
        let known = whole.take(&self.symbols.iter().filter_map(card).join(" "), CardSet::EMPTY)?;
        let rank = |symbol: &Symbol| if let Symbol::Rank(rank) = symbol { Some(*rank) } else { None };
        let ranks = self.symbols.iter().filter_map(rank).sorted().dedup_with_count();
        let ranks = ranks.map(|(count, rank)| Wanted { among: deck.rank(rank).words()[0], count }).collect_vec();

        let any = self.symbols.iter().filter(|symbol| symbol.is_any_card()).count();
        extend(known.words()[0], (whole.cards() - known).words()[0], &ranks, any, &mut |hand| {
            if self.suits.is_none_or(|suits| suits == suitedness_of(hand)) {
                visit(hand);
            }
        });
        Ok(())
    }
}

/// So many cards of one rank.
struct Wanted {
    among: u64,
    count: usize,
}

/// The cards that stand for a rank are the hand's lowest of it, so that no hand comes up twice.
fn extend(hand: u64, pool: u64, ranks: &[Wanted], any: usize, visit: &mut dyn FnMut(u64)) {
    let Some((wanted, later)) = ranks.split_first() else {
        return HandRange::for_each_hand(pool, any, &mut |others| visit(hand | others));
    };
    HandRange::for_each_hand(pool & wanted.among, wanted.count, &mut |cards| {
        let up_to_highest = u64::MAX >> cards.leading_zeros();
        extend(hand | cards, pool & !(wanted.among & up_to_highest), later, any, visit);
    });
}

fn suitedness_of(hand: u64) -> Suitedness {
    let is_repeated = |suit: &usize| ((hand >> (suit * PLANE_BITS)) as u16 & RANK_BITS).count_ones() > 1;
    match (0..4).filter(is_repeated).count() {
        0 => Suitedness::Rainbow,
        1 => Suitedness::Single,
        _ => Suitedness::Double,
    }
}
