//! Values the best five of five to seven cards.
//!
//! A hand is four masks of ranks, one for each suit. Bit operations without branches reduce it to a *pattern*: its
//! category, the ranks that make it, and its kickers. So a column of hands is valued in vector lanes. A table gives
//! each pattern its strength. A lookup by the cards is quicker still, so for columns these rules only fill a
//! [`StrengthTable`].

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;

use super::category::{Category, Ranking};
use super::hand::layers_of;
use super::omaha::OmahaTable;
use super::strengths::StrengthTable;
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{Rank, Suited};

pub const HAND_SIZES: RangeInclusive<usize> = 5..=7;

/// Every index of a pattern fits 16 bits.
const PATTERNS: usize = 1 << 16;
/// The bit of the straight from ten to ace, in the result of `Rules::runs`.
pub const BROADWAY: u16 = 1 << 9;

/// What an evaluator is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandValue {
    Category,
    Strength,
}

/// Whether flushes count. The technique that counts by ranks first values every hand as if there were none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flushes {
    Counted,
    Ignored,
}

/// The order of hands in one deck under one ranking.
#[derive(Debug)]
pub struct Evaluator {
    ranking: Ranking,
    /// The ranks in the deck, as a mask.
    ranks: u16,
    /// For each category, its place in the ranking.
    places: [u16; 10],
    low_ace: u16,
    classes: OnceLock<Classes>,
    table: OnceLock<StrengthTable>,
    /// For each [`HandValue`].
    omaha_tables: [OnceLock<OmahaTable>; 2],
}

#[derive(Debug)]
struct Classes {
    /// The strength of each pattern, from 1.
    strengths: Box<[u16; PATTERNS]>,
    count: u16,
}

/// All that decides between two hands.
#[derive(Clone, Copy)]
struct Pattern {
    place: u16,
    /// The category's entry in `FORMS`.
    form: u16,
    made: u16,
    kickers: u16,
}

/// For each category: how many ranks make the hand, and how many are kickers.
const COUNTS: [(u16, u16); 10] = [(5, 0), (1, 3), (2, 1), (1, 2), (1, 0), (5, 0), (1, 1), (1, 1), (1, 0), (1, 0)];

/// For each category, three numbers packed into one 16-bit lane: the number of kickers in bits 0 and 1, that of the
/// made ranks in bits 2 to 4, and above them the first index of its patterns, a multiple of 32.
const FORMS: [u16; 10] = {
    let (mut forms, mut start, mut category) = ([0; 10], 0u16, 0);
    while category < 10 {
        let (made, kickers) = COUNTS[category];
        forms[category] = start | made << 2 | kickers;
        start += if made == 5 { 1 << 13 } else { 13u16.pow((made + kickers) as u32).next_multiple_of(32) };
        category += 1;
    }
    forms
};

/// An `if` without a branch.
#[inline(always)]
pub(super) fn pick(condition: bool, yes: u16, no: u16) -> u16 {
    std::hint::select_unpredictable(condition, yes, no)
}

#[inline(always)]
pub(super) fn without_lowest(mask: u16) -> u16 {
    mask & mask.wrapping_sub(1)
}

/// Keeps the highest `count` set bits of `mask`. With seven cards, at most two have to be dropped.
#[inline(always)]
fn highest(mask: u16, count: u16) -> u16 {
    let held = mask.count_ones() as u16;
    let mask = pick(held > count, without_lowest(mask), mask);
    pick(count == 0, 0, pick(held > count.wrapping_add(1), without_lowest(mask), mask))
}

/// The places of a mask's lowest bits, as the digits of a number in base 13.
#[inline(always)]
fn digits<const COUNT: usize>(mut mask: u16) -> u16 {
    let (mut code, mut unit) = (0u16, 1);
    for _ in 0..COUNT {
        // An empty mask has sixteen zeros, which makes the digit 0.
        let place = (!mask & mask.wrapping_sub(1)).count_ones() as u16 % 16;
        (code, unit, mask) = (code.wrapping_add(place.wrapping_mul(unit)), unit * 13, without_lowest(mask));
    }
    code
}

/// The bit of the ace when it plays low, in a mask that is shifted up by one as in `Rules::runs`.
pub fn low_ace(deck: &Suited) -> u16 {
    if deck.ranks[0] == Rank::SIX { 1 << Rank::SIX.bit() } else { 1 }
}

impl Evaluator {
    /// Evaluators are cached, so that a sweep builds the tables once.
    pub fn new(deck: &Suited, ranking: Ranking) -> Arc<Evaluator> {
        static CACHE: Mutex<Vec<Arc<Evaluator>>> = Mutex::new(Vec::new());
        let ranks = deck.rank_mask();
        let mut cache = CACHE.lock().expect("no panic while the list is held");
        if let Some(evaluator) = cache.iter().find(|known| (known.ranks, known.ranking) == (ranks, ranking)) {
            return Arc::clone(evaluator);
        }
        let mut places = [0; 10];
        for (place, category) in ranking.order().into_iter().enumerate() {
            places[category as usize] = place as u16;
        }
        cache.push(Arc::new(Evaluator {
            ranking,
            ranks,
            places,
            low_ace: low_ace(deck),
            classes: OnceLock::new(),
            table: OnceLock::new(),
            omaha_tables: Default::default(),
        }));
        Arc::clone(&cache[cache.len() - 1])
    }

    /// The strength of the best hand, which is also the number of classes.
    pub fn strongest(&self) -> u16 {
        self.classes().count
    }

    /// The place of the hand's category in the ranking, from 0.
    #[inline(always)]
    pub fn category(&self, suits: [u16; 4], flushes: Flushes) -> u16 {
        self.pattern(suits, flushes).place
    }

    /// From 1 for the weakest hand; equal hands are equal.
    pub fn strength(&self, suits: [u16; 4], flushes: Flushes) -> u16 {
        self.classes().strengths[usize::from(self.pattern(suits, flushes).index())]
    }

    pub fn value(&self, value: HandValue, suits: [u16; 4], flushes: Flushes) -> u16 {
        match value {
            HandValue::Category => self.category(suits, flushes),
            HandValue::Strength => self.strength(suits, flushes),
        }
    }

    pub fn omaha_table(&self, value: HandValue) -> &OmahaTable {
        self.omaha_tables[value as usize].get_or_init(|| OmahaTable::new(self, value, self.low_ace))
    }

    /// The category or the strength of each hand of a column.
    #[inline(always)]
    pub fn values(&self, value: HandValue, suits: [&Column<u16>; 4], flushes: Flushes, out: &mut Column<u16>) {
        let rules = self.rules(flushes);
        if value == HandValue::Strength {
            return self.table().strengths(suits, rules.flush_size, out);
        }
        let [a, b, c, d] = suits;
        for row in 0..ROWS {
            out[row] = rules.pattern([a[row], b[row], c[row], d[row]]).place;
        }
    }

    fn table(&self) -> &StrengthTable {
        self.table.get_or_init(|| {
            StrengthTable::new(
                |suits, out| self.strengths_by_rules(suits, Flushes::Counted, out),
                |suits, out| self.strengths_by_rules(suits, Flushes::Ignored, out),
            )
        })
    }

    fn strengths_by_rules(&self, [a, b, c, d]: [&Column<u16>; 4], flushes: Flushes, out: &mut Column<u16>) {
        let (rules, strengths) = (self.rules(flushes), &self.classes().strengths);
        let mut indices = Column([0; ROWS]);
        Level::current().run(
            #[inline(always)]
            || {
                for row in 0..ROWS {
                    indices[row] = rules.pattern([a[row], b[row], c[row], d[row]]).index();
                }
            },
        );
        out.set(|row| strengths[usize::from(indices[row])]);
    }

    #[inline(always)]
    fn rules(&self, flushes: Flushes) -> Rules {
        let flush_size = if flushes == Flushes::Counted { 5 } else { u16::MAX };
        Rules { places: self.places, low_ace: self.low_ace, flush_size }
    }

    #[inline(always)]
    fn pattern(&self, suits: [u16; 4], flushes: Flushes) -> Pattern {
        self.rules(flushes).pattern(suits)
    }

    fn classes(&self) -> &Classes {
        self.classes.get_or_init(|| {
            let ranks = (0..13).filter(|bit| self.ranks >> bit & 1 == 1);
            let mut patterns = Vec::new();
            for hand in ranks.combinations_with_replacement(5).filter(|hand| hand[0] != hand[4]) {
                // Neighbours go to different suits, so equal ranks never collide and no flush arises.
                let mut suits = [0; 4];
                hand.iter().enumerate().for_each(|(card, bit)| suits[card % 4] |= 1 << bit);
                patterns.push(self.pattern(suits, Flushes::Counted));
                let held = suits.iter().fold(0, |held, suit| held | suit);
                if held.count_ones() == 5 {
                    patterns.push(self.pattern([held, 0, 0, 0], Flushes::Counted));
                }
            }
            patterns.sort_by_key(|pattern| (pattern.place, pattern.made, pattern.kickers));
            let mut strengths = Box::<[u16; PATTERNS]>::try_from(vec![1; PATTERNS]).expect("as long as the array");
            for (weaker, pattern) in patterns.iter().enumerate() {
                strengths[usize::from(pattern.index())] = weaker as u16 + 1;
            }
            Classes { strengths, count: patterns.len().max(1) as u16 }
        })
    }
}

impl Pattern {
    /// Different classes have different indices. Rows that hold no hand get some index, and do no harm.
    #[inline(always)]
    fn index(self) -> u16 {
        let (start, made_count, kicker_count) = (self.form & !31, self.form >> 2 & 7, self.form & 3);
        let made = pick(made_count == 5, self.made, digits::<2>(self.made));
        let stride = pick(kicker_count & 1 == 1, 13, 1).wrapping_mul(pick(kicker_count >= 2, 13 * 13, 1));
        start.wrapping_add(made.wrapping_mul(stride)).wrapping_add(digits::<3>(self.kickers))
    }
}

/// What `pattern` reads, by value, so that a loop over rows keeps it in registers.
#[derive(Clone, Copy)]
struct Rules {
    places: [u16; 10],
    low_ace: u16,
    flush_size: u16,
}

impl Rules {
    /// A bit at the foot of each run of five ranks, with every rank moved one up to make room for a low ace.
    #[inline(always)]
    fn runs(self, ranks: u16) -> u16 {
        let ranks = ranks << 1 | pick(ranks & 1 << Rank::ACE.bit() != 0, self.low_ace, 0);
        let pairs = ranks & ranks >> 1;
        pairs & pairs >> 2 & ranks >> 4
    }

    #[inline(always)]
    fn pattern(self, [a, b, c, d]: [u16; 4]) -> Pattern {
        let [held, twice, thrice, four_times] = layers_of([a, b, c, d]);
        let long = |suit: u16| pick(suit.count_ones() as u16 >= self.flush_size, suit, 0);
        let flush = long(a) | long(b) | long(c) | long(d);
        let (straight, straight_flush) = (self.runs(held), self.runs(flush));
        let two_pairs = without_lowest(twice) != 0;

        let is_full = (thrice != 0) & two_pairs;
        // Some rankings put three of a kind above a straight. Of the categories that rankings order differently, only
        // these two can be in the same seven cards.
        let trips_beat_straight =
            (thrice != 0) & (self.places[Category::ThreeOfAKind as usize] > self.places[Category::Straight as usize]);

        let (mut place, mut form, mut made) = (0, FORMS[Category::HighCard as usize], held);
        macro_rules! consider {
            ($category:ident, $holds:expr, $made:expr) => {
                place = pick($holds, self.places[Category::$category as usize], place);
                form = pick($holds, FORMS[Category::$category as usize], form);
                made = pick($holds, $made, made);
            };
        }
        consider!(Pair, twice != 0, twice);
        consider!(TwoPair, two_pairs, twice);
        consider!(ThreeOfAKind, thrice != 0, thrice);
        consider!(Straight, (straight != 0) & !trips_beat_straight, straight);
        consider!(Flush, flush != 0, flush);
        consider!(FullHouse, is_full, thrice);
        consider!(FourOfAKind, four_times != 0, four_times);
        consider!(StraightFlush, straight_flush != 0, straight_flush);
        consider!(RoyalFlush, straight_flush >= BROADWAY, straight_flush);

        let made = highest(made, form >> 2 & 7);
        let kickers = pick(form == FORMS[Category::FullHouse as usize], twice, held) & !made;
        Pattern { place, form, made, kickers: highest(kickers, form & 3) }
    }
}

impl PartialEq for Evaluator {
    fn eq(&self, other: &Evaluator) -> bool {
        (self.ranking, self.ranks) == (other.ranking, other.ranks)
    }
}

impl Eq for Evaluator {}

impl Hash for Evaluator {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.ranking, self.ranks).hash(state);
    }
}
