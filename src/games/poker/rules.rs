//! The best hand among any cards, some of which may be wild. It has no branches, so it runs in vector lanes.

use std::hint::select_unpredictable as pick;

use super::category::{Category, Game};
use super::evaluator::{BROADWAY, Flushes, low_ace};
use super::hand::{Hand, Layers};
use crate::cards::{Suited, with_ace_lowest};

const ACE: u16 = 1 << 12;
const NO_FLUSH: u16 = u16::MAX;

/// What decides between hands, but for the ranks of a flush.
#[derive(Clone, Copy)]
pub struct Pattern {
    /// Of its category in the game's order.
    pub place: u16,
    /// The ranks that make the category.
    pub made: u16,
    pub kickers: u16,
}

/// Equal for equal hands, and greater for a higher one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassKey(u32);

impl Pattern {
    #[inline(always)]
    pub fn key(self) -> ClassKey {
        ClassKey(u32::from(self.place) << 26 | u32::from(self.made) << 13 | u32::from(self.kickers))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// For each category, its place in the game's order; 0 if the game lacks it.
    places: [u16; 11],
    /// The cards of a full hand.
    pub size: u16,
    /// Those of the deck. In ace to five the ace is the lowest bit.
    pub ranks: u16,
    /// Where the ace stands when it plays low, one bit up as in `runs`.
    low_ace: u16,
    /// The foot of each straight that the deck has.
    straights: u16,
    flush_size: u16,
    /// Whether a flush may have a card twice. In a deck without copies not even a wild card makes one.
    pub has_paired_flushes: bool,
}

#[inline(always)]
fn top_bit(mask: u16) -> u16 {
    let mut below = mask >> 1;
    below |= below >> 1;
    below |= below >> 2;
    below |= below >> 4;
    below |= below >> 8;
    mask & !below
}

/// The highest `count` bits, where `count` is at most `MOST`.
#[inline(always)]
fn highest<const MOST: u16>(mask: u16, count: u16) -> u16 {
    let mut taken = 0;
    for nth in 0..MOST {
        taken |= pick(nth < count, top_bit(mask & !taken), 0);
    }
    taken
}

/// The layers as they would be if `wilds` cards were added to each of `all`.
#[inline(always)]
fn lifted(layers: Layers, wilds: u16, all: u16) -> Layers {
    #[inline(always)]
    fn either(condition: bool, yes: Layers, no: Layers) -> Layers {
        let layer = |at: usize| pick(condition, yes[at], no[at]);
        [layer(0), layer(1), layer(2), layer(3), layer(4)]
    }
    let wilds = wilds.min(5);
    let layers = either(wilds & 1 != 0, [all, layers[0], layers[1], layers[2], layers[3]], layers);
    let layers = either(wilds & 2 != 0, [all, all, layers[0], layers[1], layers[2]], layers);
    either(wilds & 4 != 0, [all, all, all, all, layers[0]], layers)
}

impl Rules {
    pub fn new(deck: &Suited, game: Game) -> Rules {
        let mut places = [0; 11];
        for (place, category) in (0..).zip(game.order()) {
            places[category as usize] = place;
        }
        let size = game.hand_size() as u16;
        let has_flushes = deck.copies > 1 || deck.ranks.len() >= size.into();
        let mut rules = Rules {
            places,
            size,
            ranks: deck.rank_mask(),
            low_ace: if game == Game::DeuceToSeven { 0 } else { low_ace(deck) },
            straights: u16::MAX,
            flush_size: if has_flushes { size } else { NO_FLUSH },
            has_paired_flushes: deck.copies > 1,
        };
        rules.straights = rules.runs(rules.ranks, 0);
        if game == Game::AceToFive {
            return Rules { ranks: with_ace_lowest(rules.ranks), straights: 0, flush_size: NO_FLUSH, ..rules };
        }
        rules
    }

    #[inline(always)]
    pub fn with(self, flushes: Flushes) -> Rules {
        if flushes == Flushes::Counted { self } else { Rules { flush_size: NO_FLUSH, ..self } }
    }

    #[inline(always)]
    pub fn has_flushes(self) -> bool {
        self.flush_size != NO_FLUSH
    }

    #[inline(always)]
    pub fn place_of(self, category: Category) -> u16 {
        self.places[category as usize]
    }

    /// A bit at the foot of each straight that `fillers` more cards would complete, with every rank moved one up to
    /// make room for a low ace.
    #[inline(always)]
    fn runs(self, ranks: u16, fillers: u16) -> u16 {
        let ranks = ranks << 1 | pick(ranks & ACE != 0, self.low_ace, 0);
        // The feet above which more than none, one, two and so on of the next ranks are held.
        let mut feet: Layers = [0; 5];
        for above in 0..5 {
            let is_held = pick(above < self.size, ranks >> above, u16::MAX);
            let [one, two, three, four, five] = feet;
            feet = [
                one | is_held,
                two | one & is_held,
                three | two & is_held,
                four | three & is_held,
                five | four & is_held,
            ];
        }
        lifted(feet, fillers, u16::MAX)[4] & self.straights
    }

    #[inline(always)]
    fn with_bugs_as_aces(self, Hand { mut layers, wilds, .. }: Hand) -> Layers {
        let mut aces = wilds.bugs;
        for layer in layers {
            aces = aces.wrapping_add(layer >> 12);
        }
        for (fewer, layer) in (0..5).zip(&mut layers) {
            *layer |= pick(aces > fewer, ACE, 0);
        }
        layers
    }

    #[inline(always)]
    pub fn pattern(self, hand: Hand) -> Pattern {
        let fillers = hand.wilds.full.wrapping_add(hand.wilds.bugs);
        let straight = self.runs(hand.layers[0], fillers);
        let (mut has_flush, mut straight_flush) = (false, 0);
        for suit in 0..4 {
            let is_long = hand.lengths[suit].wrapping_add(fillers) >= self.flush_size;
            has_flush |= is_long;
            straight_flush |= pick(is_long, self.runs(hand.suits[suit], fillers), 0);
        }

        // The best of a kind takes every wild card, so its kickers and the pair of a full house are natural.
        let layers = self.with_bugs_as_aces(hand);
        let [held, paired] = [layers[0], layers[1]];
        let [_, twice, thrice, four_times, five_times] = lifted(layers, hand.wilds.full, self.ranks);
        let has_two_pairs = paired & paired.wrapping_sub(1) != 0;

        let mut place = 0;
        let mut made = held | pick(hand.wilds.full > 0, top_bit(self.ranks), 0);
        let (mut made_count, mut kicker_count) = (5, 0);
        macro_rules! consider {
            ($category:ident, $holds:expr, $made:expr, $made_count:expr, $kicker_count:expr) => {
                let is_better = $holds & (self.place_of(Category::$category) > place);
                place = pick(is_better, self.place_of(Category::$category), place);
                made = pick(is_better, $made, made);
                made_count = pick(is_better, $made_count, made_count);
                kicker_count = pick(is_better, $kicker_count, kicker_count);
            };
        }
        consider!(Pair, twice != 0, twice, 1, 3);
        consider!(TwoPair, has_two_pairs, paired, 2, 1);
        consider!(ThreeOfAKind, thrice != 0, thrice, 1, 2);
        consider!(Straight, straight != 0, straight, 1, 0);
        consider!(Flush, has_flush, 0, 0, 0);
        consider!(FullHouse, (thrice != 0) & has_two_pairs, thrice, 1, 1);
        consider!(FourOfAKind, four_times != 0, four_times, 1, 1);
        consider!(StraightFlush, straight_flush != 0, straight_flush, 1, 0);
        consider!(RoyalFlush, straight_flush >= BROADWAY, straight_flush, 1, 0);
        consider!(FiveOfAKind, five_times != 0, five_times, 1, 0);

        let made = highest::<5>(made, made_count);
        let kickers = pick(place == self.place_of(Category::FullHouse), paired, held) & !made;
        Pattern { place, made, kickers: highest::<3>(kickers, kicker_count) }
    }

    /// Flushes compare card by card from the top, which masks cannot say where a card is there twice. They are rare, so
    /// this is done for one hand at a time. `copies` counts a card by its suit and the place of its rank's bit.
    #[inline]
    pub fn flush_key(self, hand: Hand, copies: impl Fn(usize, usize) -> u16) -> ClassKey {
        let all_fillers = hand.wilds.full.wrapping_add(hand.wilds.bugs);
        let mut best = 0;
        for suit in (0..4).filter(|&suit| hand.lengths[suit].wrapping_add(all_fillers) >= self.size) {
            let (mut digits, mut wanted, mut fillers) = (0u32, self.size, all_fillers);
            let mut ranks = if fillers > 0 { self.ranks } else { hand.suits[suit] };
            while wanted > 0 && ranks != 0 {
                let rank_bit = ranks.ilog2();
                ranks ^= 1 << rank_bit;
                let is_held = hand.suits[suit] >> rank_bit & 1;
                let (natural, wild) = match self.has_paired_flushes {
                    true => (copies(suit, rank_bit as usize), fillers),
                    false => (is_held, fillers.min(1 - is_held)),
                };
                fillers -= wild;
                for _ in 0..wanted.min(natural.saturating_add(wild)) {
                    digits = digits << 4 | rank_bit;
                    wanted -= 1;
                }
            }
            best = best.max(digits);
        }
        ClassKey(u32::from(self.place_of(Category::Flush)) << 26 | best)
    }

    /// The key of any hand, one at a time.
    #[inline]
    pub fn key(self, pattern: Pattern, hand: impl FnOnce() -> Hand, copies: impl Fn(usize, usize) -> u16) -> ClassKey {
        if pattern.place == self.place_of(Category::Flush) { self.flush_key(hand(), copies) } else { pattern.key() }
    }
}
