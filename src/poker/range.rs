//! Ranges of two-card hands, as players write them.
//!
//! ```text
//! range = item {("," | " ") item}
//! item  = hands [":" fraction | "@" percent] | "[" percent ["%"] "]" range "[/" percent ["%"] "]"
//! hands = "random" | percent "%" | card card | kind ["+"] | kind "-" kind
//! kind  = rank rank ["s" | "o"]
//! ```

use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;

use super::starting_hand::StartingHand;
use crate::base::error::{BadInput, Error, Result};
use crate::base::number::Number;
use crate::cards::{Card, CardSet, Deck, Rank, Suited, parse_ranks, written_suits};

const FORMS: &str =
    "a range lists hands such as `AA, AKs, AKo, AK, AhKd, TT+, ATs+, 22-55, A5s-A2s, JTs-76s, 15%, random`";
/// Weights are scaled to whole numbers up to this.
const FINEST_WEIGHT: i64 = 1_000_000_000;

#[derive(Debug, thiserror::Error)]
pub enum RangeError {
    #[error("`{0}` is not a hand or a range of hands")]
    NotHands(String),
    #[error("the ends of `{0}` do not lie on one line")]
    CrookedDash(String),
    #[error("`{0}` is not a weight")]
    BadWeight(String),
    #[error("a weight in brackets is not opened and closed alike at `{0}`")]
    BadBracket(String),
    #[error("the deck has no `{0}`")]
    NotInDeck(String),
    #[error("`{0}` needs the 52-card deck, for which the order of hands is worked out")]
    NoOrder(String),
    #[error("the range has no hands")]
    Empty,
    #[error("a range needs a deck with ranks and suits, and one copy of each card")]
    WrongDeck,
    #[error("every hand of this range needs a card that is known to be elsewhere")]
    Emptied,
    #[error("this range cannot be dealt beside the others: their hands always share a card")]
    Crowded,
}

impl BadInput for RangeError {}

/// Pairs of cards with whole weights, in a fixed order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HandRange(Vec<(CardSet, u64)>);

impl HandRange {
    /// A hand that is named twice counts once, with the weight given last.
    pub fn parse(text: &str, deck: &Deck) -> Result<HandRange> {
        let suited = deck.ordinary().ok_or(RangeError::WrongDeck)?;
        let tidy = text.replace(['–', '—', '−'], "-").replace('[', " [").replace(']', "] ");
        let tidy =
            ['-', ':', '@'].iter().fold(tidy, |text, &mark| text.split(mark).map(str::trim).join(&mark.to_string()));
        let (mut weights, mut bracket) = (BTreeMap::new(), None);
        for item in tidy.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty()) {
            if let Some(tag) = item.strip_prefix('[').and_then(|tag| tag.strip_suffix(']')) {
                let percent = weight(tag.trim_start_matches('/'), true)?;
                bracket = match (tag.starts_with('/'), bracket) {
                    (false, None) => Some(percent),
                    (true, Some(open)) if open == percent => None,
                    _ => return Err(bad_bracket(item)),
                };
                continue;
            }
            let (hands, own) = match item.find([':', '@']) {
                Some(_) if bracket.is_some() => return Err(bad_bracket(item)),
                Some(at) => (&item[..at], Some(weight(&item[at + 1..], item[at..].starts_with('@'))?)),
                None => (item, None),
            };
            let weight = own.or(bracket.clone()).unwrap_or(Number::ONE);
            weights.extend(combinations(hands, deck, suited)?.into_iter().map(|cards| (cards, weight.clone())));
        }
        if bracket.is_some() {
            return Err(bad_bracket(text));
        }
        weights.retain(|_, weight| !weight.is_zero());
        let denominators = weights.values().filter_map(Number::small_parts).map(|(_, denominator)| denominator);
        let scale =
            Number::from(denominators.reduce(|a, b| a.lcm(&b)).ok_or_else(|| RangeError::Empty.error().help(FORMS))?);
        Ok(HandRange(
            weights
                .into_iter()
                .map(|(cards, weight)| (cards, (&weight * &scale).to_i64().unwrap_or(1) as u64))
                .collect(),
        ))
    }

    /// Any two of `cards`.
    pub fn any_two(cards: CardSet) -> HandRange {
        HandRange(cards.iter().array_combinations::<2>().map(|pair| (pair.into_iter().collect(), 1)).sorted().collect())
    }

    pub fn hands(&self) -> &[(CardSet, u64)] {
        &self.0
    }

    pub fn total_weight(&self) -> u64 {
        self.0.iter().map(|&(_, weight)| weight).sum()
    }

    /// The hands that are made of `cards`.
    pub fn within(&self, cards: CardSet) -> HandRange {
        HandRange(self.0.iter().copied().filter(|(hand, _)| hand.is_subset(cards)).collect())
    }

    pub fn map(&self, change: impl Fn(CardSet) -> CardSet) -> HandRange {
        HandRange(self.0.iter().map(|&(hand, weight)| (change(hand), weight)).sorted().collect())
    }

    /// Whether each range can have a hand at once. A search that takes too long says yes, and leaves it to the count.
    pub fn can_be_dealt(ranges: &[&HandRange]) -> bool {
        fn search(ranges: &[&HandRange], taken: CardSet, steps: &mut usize) -> bool {
            let Some((first, others)) = ranges.split_first() else { return true };
            *steps += ranges.iter().map(|range| range.0.len()).sum::<usize>();
            let left = |range: &'_ &HandRange| {
                range.0.iter().map(|hand| hand.0).filter(|hand| hand.is_disjoint(taken)).collect_vec()
            };
            let has_cards = ranges.iter().flat_map(left).collect::<CardSet>().len() >= 2 * ranges.len();
            *steps > 5_000_000 || has_cards && left(first).into_iter().any(|hand| search(others, taken | hand, steps))
        }
        search(&ranges.iter().copied().sorted_by_key(|range| range.0.len()).collect_vec(), CardSet::EMPTY, &mut 0)
    }
}

fn bad_bracket(text: &str) -> Error {
    RangeError::BadBracket(text.to_owned()).error().help("write `[25%]AKs, AQs[/25%]`, with no other weight inside")
}

fn weight(text: &str, is_percent: bool) -> Result<Number> {
    let (digits, is_percent) = text.strip_suffix('%').map_or((text, is_percent), |digits| (digits, true));
    let weight = Number::parse(digits).map(|number| &number * &Number::fraction(1, if is_percent { 100 } else { 1 }));
    let is_valid =
        |weight: &Number| (Number::ZERO..=Number::ONE).contains(weight) && (weight * &FINEST_WEIGHT.into()).is_whole();
    let help = "write `AQs:0.75` from 0 to 1, or `AQs@75` from 0 to 100, with nine decimals at most";
    weight.filter(is_valid).ok_or_else(|| RangeError::BadWeight(text.to_owned()).error().help(help))
}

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

    fn includes(self, hand: StartingHand) -> bool {
        (self.high, self.low) == (hand.high.value(), hand.low.value())
            && self.is_suited.is_none_or(|suited| suited == hand.is_suited)
    }
}

fn combinations(text: &str, deck: &Deck, suited: &Suited) -> Result<Vec<CardSet>> {
    let not_hands = || RangeError::NotHands(text.to_owned()).error().help(FORMS);
    let cards_of = |hand: StartingHand| {
        let cards = hand
            .combinations(&suited.suits)
            .map(|pair| pair.into_iter().map(|card: Card| suited.copies_of(card)).collect());
        cards.filter(|cards: &CardSet| cards.len() == 2)
    };
    if text.eq_ignore_ascii_case("random") {
        return Ok(StartingHand::all().flat_map(cards_of).collect());
    }
    if text.ends_with('%') {
        let wanted = &weight(text, true).map_err(|_| not_hands())? * &1326.into();
        if suited.ranks.len() * suited.suits.len() != 52 {
            return Err(RangeError::NoOrder(text.to_owned()).error().help("list the hands"));
        }
        let take = |mut taken: Vec<CardSet>, hand| {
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
            (
                from,
                if from.high == from.low {
                    Kind { high: 14, low: 14, ..from }
                } else {
                    Kind { low: from.high - 1, ..from }
                },
            )
        }
        (None, None) => match Kind::parse(text) {
            Some(kind) => (kind, kind),
            // Each card has its own suit, so that `AKh` is not taken for two hearts.
            None if written_suits(text) == 2 && !text.contains(['.', ';']) => {
                let cards = deck.take(text, CardSet::EMPTY)?;
                return if cards.len() == 2 { Ok(vec![cards]) } else { Err(not_hands()) };
            }
            None => return Err(not_hands()),
        },
    };
    let help = "join two pairs (`22-55`), two kickers (`A5s-A2s`) or two hands with one gap (`JTs-76s`)";
    let kinds = from.line_to(to).ok_or_else(|| RangeError::CrookedDash(text.to_owned()).error().help(help))?;
    let of_kind = |kind: Kind| StartingHand::all().filter(move |&hand| kind.includes(hand)).flat_map(cards_of);
    if of_kind(from).next().is_none() || (text.contains('-') && of_kind(to).next().is_none()) {
        return Err(RangeError::NotInDeck(text.to_owned()).error().help("check the deck's ranks"));
    }
    Ok(kinds.into_iter().flat_map(of_kind).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<HandRange> {
        HandRange::parse(text, &Deck::Suited(Suited::poker()))
    }

    #[test]
    fn each_form_has_its_number_of_hands() {
        let sizes = [
            ("AA", 6),
            ("AKs", 4),
            ("AKo", 12),
            ("AK", 16),
            ("AhKd", 1),
            ("A♡K♢", 1),
            ("random", 1326),
            ("100%", 1326),
            ("0.1%", 6),
            ("TT+", 30),
            ("ATs+", 16),
            ("32+", 16),
        ];
        for (text, hands) in sizes {
            assert_eq!(parse(text).unwrap().hands().len(), hands, "{text}");
        }
    }

    #[test]
    fn spellings_of_one_range_are_equal() {
        let pairs = [
            ("22-55", "55 44,33 , 22"),
            ("55 - 22", "22-55"),
            ("A5s-A2s", "a2S-a5s"),
            ("A2s-A5s", "A5s A4s A3s A2s"),
            ("JTs-76s", "J10s,109s,98s,87s,76s"),
            ("KTo+", "KQo KJo TKo"),
            ("AA, QQ+, AhAs", "QQ+"),
            ("AA, AKs:0.25", "AA [25%]AKs[/25%]"),
            ("AA, AKs@25, KK:0", "AA,[25]AKs[/25]"),
            ("QQ+, AA:0.5", "QQ, KK, AA@50"),
            ("3%", "88+"),
        ];
        for (a, b) in pairs {
            assert_eq!(parse(a).unwrap(), parse(b).unwrap(), "{a}");
        }
    }

    #[test]
    fn weights_are_scaled_to_whole_numbers() {
        assert_eq!(
            parse("KK, QQ:0.7").unwrap().hands().iter().map(|hand| hand.1).sorted().dedup().collect_vec(),
            [7, 10]
        );
    }

    #[test]
    fn nothing_else_is_a_range() {
        let texts = [
            "",
            "A",
            "AAs",
            "AKx",
            "AKQ",
            "AKh",
            "AhAh",
            "AhKdQc",
            "AK++",
            "AK-",
            "22-AK",
            "AKs-AQo",
            "AKs-T8s",
            "AA-A2",
            "AA:2",
            "AA@150",
            "AA:",
            "AA:-1",
            "101%",
            "[25%]AA",
            "AA[/25%]",
            "[25%]AA[/50%]",
            "[25%]AA:0.5[/25%]",
            "AA:0",
            "AA;KK",
            "A.K",
            "AA:0.5:0.5",
            "any",
        ];
        for text in texts {
            assert!(parse(text).is_err(), "{text}");
        }
        assert!(HandRange::parse("22+", &Deck::Suited(Suited::short())).is_err());
    }
}
