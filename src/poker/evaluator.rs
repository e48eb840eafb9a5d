//! Values the best five of five to seven cards.
//!
//! A hand is four masks of ranks, one a suit. Bit operations without branches reduce it to a category and two masks,
//! the ranks that make the hand and its kickers, so a column of hands is valued in vector lanes. One table then
//! numbers the classes from weakest to strongest.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use itertools::Itertools;

use super::category::{Category, Ranking};
use crate::base::vector::{Column, ROWS};
use crate::cards::{Rank, Suited};

pub const HAND_SIZES: RangeInclusive<usize> = 5..=7;

/// Every index of a pattern fits 16 bits.
const PATTERNS: usize = 1 << 16;
/// Where a run of five ranks from the ten shows in the result of `runs`.
const BROADWAY: u16 = 1 << 9;

/// Counting by ranks first values every hand as if there were no flushes.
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
    /// Where the ace stands when it plays low, one bit up as in `runs`.
    low_ace: u16,
    classes: OnceLock<Classes>,
}

#[derive(Debug)]
struct Classes {
    /// The strength of each pattern, from 1.
    strengths: Box<[u16; PATTERNS]>,
    count: u16,
}

/// What decides between hands.
#[derive(Clone, Copy)]
struct Pattern {
    place: u16,
    /// Where the category's patterns start, and how many there are for each mask of `made`.
    start: u16,
    stride: u16,
    made: u16,
    kickers: u16,
}

/// For each category: how many ranks make it, how many kick, and how many codes each of those two masks can have.
const FORMS: [(u16, u16, u16, u16); 10] = [
    (5, 0, 1 << 13, 1),
    (1, 3, 13, 13 * 13 * 13),
    (2, 1, 13 * 13, 13),
    (1, 2, 13, 13 * 13),
    (1, 0, 13, 1),
    (5, 0, 1 << 13, 1),
    (1, 1, 13, 13),
    (1, 1, 13, 13),
    (1, 0, 13, 1),
    (1, 0, 13, 1),
];

const STARTS: [u16; 10] = {
    let mut starts = [0; 10];
    let mut category = 1;
    while category < 10 {
        starts[category] = starts[category - 1] + FORMS[category - 1].2 * FORMS[category - 1].3;
        category += 1;
    }
    starts
};

#[inline(always)]
fn pick(condition: bool, yes: u16, no: u16) -> u16 {
    std::hint::select_unpredictable(condition, yes, no)
}

#[inline(always)]
fn without_lowest(mask: u16) -> u16 {
    mask & mask.wrapping_sub(1)
}

/// The highest `count` bits. Seven cards never leave more than two too many.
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

impl Evaluator {
    /// Evaluators are kept, so that a sweep builds the tables once.
    pub fn new(deck: &Suited, ranking: Ranking) -> Arc<Evaluator> {
        static KEPT: LazyLock<Mutex<Vec<Arc<Evaluator>>>> = LazyLock::new(Mutex::default);
        let ranks = deck.ranks.iter().fold(0, |mask, rank| mask | 1 << rank.bit());
        let mut kept = KEPT.lock().expect("no panic while the list is held");
        if let Some(evaluator) = kept.iter().find(|kept| (kept.ranks, kept.ranking) == (ranks, ranking)) {
            return Arc::clone(evaluator);
        }
        let mut places = [0; 10];
        for (place, category) in ranking.order().into_iter().enumerate() {
            places[category as usize] = place as u16;
        }
        let low_ace = if deck.ranks[0] == Rank::SIX { 1 << Rank::SIX.bit() } else { 1 };
        kept.push(Arc::new(Evaluator { ranking, ranks, places, low_ace, classes: OnceLock::new() }));
        Arc::clone(&kept[kept.len() - 1])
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

    #[inline(always)]
    pub fn categories(&self, [a, b, c, d]: [&Column<u16>; 4], flushes: Flushes, out: &mut Column<u16>) {
        let rules = self.rules(flushes);
        for row in 0..ROWS {
            out[row] = rules.pattern([a[row], b[row], c[row], d[row]]).place;
        }
    }

    #[inline(always)]
    pub fn strengths(&self, [a, b, c, d]: [&Column<u16>; 4], flushes: Flushes, out: &mut Column<u16>) {
        let (rules, strengths) = (self.rules(flushes), &self.classes().strengths);
        let mut indices = Column([0; ROWS]);
        for row in 0..ROWS {
            indices[row] = rules.pattern([a[row], b[row], c[row], d[row]]).index();
        }
        look_up(strengths, &indices, out);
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
        let has_five_ranks =
            (self.start == STARTS[Category::HighCard as usize]) | (self.start == STARTS[Category::Flush as usize]);
        let made = pick(has_five_ranks, self.made, digits::<2>(self.made));
        self.start.wrapping_add(made.wrapping_mul(self.stride)).wrapping_add(digits::<3>(self.kickers))
    }
}

/// Kept out of the vector code, where the compiler would turn it into slower gathers.
#[inline(never)]
fn look_up(strengths: &[u16; PATTERNS], indices: &Column<u16>, out: &mut Column<u16>) {
    out.set(|row| strengths[usize::from(indices[row])]);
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
        let held = a | b | c | d;
        let twice = a & b | c & d | (a | b) & (c | d);
        let thrice = a & b & (c | d) | c & d & (a | b);
        let four_times = a & b & c & d;
        let long = |suit: u16| pick(suit.count_ones() as u16 >= self.flush_size, suit, 0);
        let flush = long(a) | long(b) | long(c) | long(d);
        let (straight, straight_flush) = (self.runs(held), self.runs(flush));
        let two_pairs = without_lowest(twice) != 0;

        let mut best = Pattern { place: 0, start: 0, stride: 1, made: held, kickers: 0 };
        let (mut made_count, mut kicker_count) = (5, 0);
        macro_rules! consider {
            ($category:ident, $holds:expr, $made:expr, $kickers:expr) => {
                let category = Category::$category as usize;
                let better = $holds & (self.places[category] > best.place);
                best = Pattern {
                    place: pick(better, self.places[category], best.place),
                    start: pick(better, STARTS[category], best.start),
                    stride: pick(better, FORMS[category].3, best.stride),
                    made: pick(better, $made, best.made),
                    kickers: pick(better, $kickers, best.kickers),
                };
                made_count = pick(better, FORMS[category].0, made_count);
                kicker_count = pick(better, FORMS[category].1, kicker_count);
            };
        }
        consider!(Pair, twice != 0, twice, held);
        consider!(TwoPair, two_pairs, twice, held);
        consider!(ThreeOfAKind, thrice != 0, thrice, held);
        consider!(Straight, straight != 0, straight, held);
        consider!(Flush, flush != 0, flush, held);
        consider!(FullHouse, (thrice != 0) & two_pairs, thrice, twice);
        consider!(FourOfAKind, four_times != 0, four_times, held);
        consider!(StraightFlush, straight_flush != 0, straight_flush, held);
        consider!(RoyalFlush, straight_flush >= BROADWAY, straight_flush, held);

        let made = highest(best.made, made_count);
        Pattern { made, kickers: highest(best.kickers & !made, kicker_count), ..best }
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
