//! The hands that one item of a range names, such as `ATs+` or `15%`.

use std::fmt;

use itertools::Itertools;

use super::RANGE_SIZES;
use super::error::{RangeError, forms, omaha_size};
use super::item::WrittenItem;
use super::pattern::{OMAHA_CARDS, Pattern, has_any_card};
use super::weights::read_weight;
use crate::base::error::{BadInput, Result};
use crate::base::limits::RANGE_HANDS;
use crate::base::number::Number;
use crate::cards::{Card, CardSet, Deck, JOKER, Rank, Suited, parse_ranks, written_suits};
use crate::games::poker::StartingHand;

/// Two ranks, and whether the hand is suited if that is said.
#[derive(Clone, Copy)]
struct Kind {
    high: u8,
    low: u8,
    is_suited: Option<bool>,
}

impl Kind {
    fn parse(text: &str) -> Option<Kind> {
        let is_suited = text.ends_with(['s', 'S']).then_some(true).or(text.ends_with(['o', 'O']).then_some(false));
        let ranks = parse_ranks(&text[..text.len() - usize::from(is_suited.is_some())])
            .ok()
            .filter(|_| !text.contains(['-', '.', ';']))?;
        let [low, high] = ranks.into_iter().map(Rank::value).sorted().collect_array()?;
        (high != low || is_suited.is_none()).then_some(Kind { high, low, is_suited })
    }

    /// The kinds from `self` to `end`, if only the kicker moves or both ranks move together.
    fn line_to(self, end: Kind) -> Option<Vec<Kind>> {
        let (bottom, top) = if self.low <= end.low { (self, end) } else { (end, self) };
        let moves_both = top.high - top.low == bottom.high - bottom.low;
        let kind = |low: u8| Kind { high: if moves_both { low + top.high - top.low } else { top.high }, low, ..top };
        let is_line = moves_both || (top.high == bottom.high && top.low < top.high);
        (is_line && top.is_suited == bottom.is_suited).then(|| (bottom.low..=top.low).map(kind).collect())
    }

    fn starting_hands(self) -> impl Iterator<Item = StartingHand> {
        let ranks = Rank::new(self.high).zip(Rank::new(self.low));
        let is_named =
            move |&suited: &bool| self.is_suited.is_none_or(|own| own == suited) && !(suited && self.high == self.low);
        let hands = ranks.into_iter().cartesian_product([true, false].into_iter().filter(is_named));
        hands.map(|((high, low), is_suited)| StartingHand { high, low, is_suited })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in [self.high, self.low].into_iter().filter_map(Rank::new) {
            write!(f, "{}", rank.letter())?;
        }
        match self.is_suited {
            Some(true) => f.write_str("s"),
            Some(false) => f.write_str("o"),
            None => Ok(()),
        }
    }
}

/// Refuses `76s+`. Some tools raise only the kicker, which here cannot rise, and others raise both ranks.
fn check_connector(item: WrittenItem, suited: &Suited) -> Result<()> {
    let has_rank = |value: u8| suited.ranks.iter().any(|rank| rank.value() == value);
    let is_connector = |kind: &Kind| kind.high == kind.low + 1 && has_rank(kind.high) && has_rank(kind.low);
    let Some(kind) = item.hands.strip_suffix('+').and_then(Kind::parse).filter(is_connector) else { return Ok(()) };
    let higher_ranks = kind.high + 1..=Rank::ACE.value();
    let Some(high) = higher_ranks.rev().find(|&high| has_rank(high) && has_rank(high - 1)) else { return Ok(()) };
    let top = Kind { high, low: high - 1, ..kind };
    let (alone, line) = (item.offer([kind.to_string()]), item.offer([format!("{top}-{kind}")]));
    Err(item.two_readings(format!("write {alone} for that hand alone, or {line} for the higher connectors too")))
}

/// The hands of `size` cards that an item names, each as a word.
pub fn combinations(item: WrittenItem, deck: &Deck, suited: &Suited, size: usize) -> Result<Vec<u64>> {
    let text = item.hands;
    if suited.jokers > 0 && text.contains(JOKER) {
        let help = "only `x` can be a joker in a range; write `KJ` for a king and a jack";
        return Err(RangeError::NotHands(text.to_owned()).error().help(help));
    }
    let is_random = text.eq_ignore_ascii_case("random");
    let pattern = if is_random { Some(Pattern::any(size)) } else { Pattern::parse(text) };
    if size == 2
        && !is_random
        && !has_any_card(text)
        && pattern.as_ref().is_none_or(|pattern| pattern.size() < OMAHA_CARDS)
    {
        check_connector(item, suited)?;
        return holdem_hands(text, deck, suited);
    }
    let pattern = pattern.ok_or_else(|| RangeError::NotHands(text.to_owned()).error().help(forms(size)))?;
    pattern.check_suit_letters(item, suited, size)?;
    if pattern.size() != size {
        let help = match pattern.size() {
            found @ OMAHA_CARDS.. if size == 2 && RANGE_SIZES.contains(&found) => omaha_size(found),
            _ => forms(size),
        };
        return Err(RangeError::WrongSize { item: text.to_owned(), found: pattern.size(), size }.error().help(help));
    }
    let mut hands = Vec::new();
    // One more than the limit is enough to be refused.
    pattern.for_each_hand(suited, &mut |hand| hands.extend((hands.len() <= RANGE_HANDS).then_some(hand)))?;
    if hands.is_empty() {
        return Err(RangeError::NoSuchHand(text.to_owned())
            .error()
            .help("check its ranks, and that its suits can be so"));
    }
    Ok(hands)
}

fn holdem_hands(text: &str, deck: &Deck, suited: &Suited) -> Result<Vec<u64>> {
    let not_hands = || RangeError::NotHands(text.to_owned()).error().help(forms(2));
    let cards_of = |hand: StartingHand| {
        let cards = hand
            .combinations(&suited.suits)
            .map(|pair| pair.into_iter().map(|card: Card| suited.copies_of(card).words()[0]).sum());
        cards.filter(|cards: &u64| cards.count_ones() == 2)
    };
    if text.ends_with('%') {
        let wanted = &read_weight(text, true).map_err(|_| not_hands())? * &1326.into();
        if suited.ranks.len() * suited.suits.len() != 52 {
            return Err(RangeError::NoOrder(text.to_owned()).error().help("list the hands"));
        }
        let take = |mut taken: Vec<u64>, hand| {
            if Number::from(taken.len()) < wanted {
                taken.extend(cards_of(hand));
            }
            taken
        };
        return Ok(StartingHand::by_equity().fold(Vec::new(), take));
    }
    let (from, to) = match (text.split_once('-'), text.strip_suffix('+')) {
        (Some((from, to)), _) => Kind::parse(from).zip(Kind::parse(to)).ok_or_else(not_hands)?,
        (None, Some(from)) => {
            let from = Kind::parse(from).ok_or_else(not_hands)?;
            let is_pair = from.high == from.low;
            let to = if is_pair { Kind { high: 14, low: 14, ..from } } else { Kind { low: from.high - 1, ..from } };
            (from, to)
        }
        (None, None) => match Kind::parse(text) {
            Some(kind) => (kind, kind),
            // Each card has its own suit, so that `AKh` is not taken for two hearts.
            None if written_suits(text) == 2 && !text.contains(['.', ';']) => {
                let cards = deck.take(text, CardSet::EMPTY)?;
                return if cards.len() == 2 { Ok(vec![cards.words()[0]]) } else { Err(not_hands()) };
            }
            None => return Err(not_hands()),
        },
    };
    let help = "join two pairs (`22-55`), two kickers (`A5s-A2s`) or two hands with one gap (`JTs-76s`)";
    let kinds = from.line_to(to).ok_or_else(|| RangeError::CrookedDash(text.to_owned()).error().help(help))?;
    let of_kind = |kind: Kind| kind.starting_hands().flat_map(cards_of);
    if of_kind(from).next().is_none() || (text.contains('-') && of_kind(to).next().is_none()) {
        return Err(RangeError::NotInDeck(text.to_owned()).error().help("check the deck's ranks"));
    }
    Ok(kinds.into_iter().flat_map(of_kind).collect())
}
