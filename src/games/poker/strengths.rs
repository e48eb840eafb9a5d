//! The strength of every hand of up to seven cards, looked up for a column of hands at once.
//!
//! A hand becomes two keys. The first leads to a line of the table, and the second to a place in that line:
//!
//! | hand | first key | second key |
//! |---|---|---|
//! | a flush | always the same | its ranks |
//! | four of a kind | their rank | the other ranks |
//! | any other | how many it has of each low rank | how many of each high rank |
//!
//! The holdings of high ranks are listed by size, so a line ends where the hand would have more than seven cards.

use super::hand::layers_of;
use crate::base::vector::{Column, ROWS};

const MOST_CARDS: u32 = 7;
const RANKS: u32 = 13;
const LOW_RANKS: u32 = 7;
const HIGH_RANKS: u32 = RANKS - LOW_RANKS;
const LOW_MASK: u16 = (1 << LOW_RANKS) - 1;
const RANK_SETS: u16 = 1 << RANKS;

/// Where the keys of flushes and of four of a kind start, above those of other hands.
const FLUSH_KEYS: u16 = 1 << (2 * LOW_RANKS);
const FOURS_KEYS: u16 = FLUSH_KEYS + RANK_SETS;

/// The tables have room for every key, so that no index needs a check. Memory that is never touched costs nothing.
const KEYS: usize = 1 << 16;
const ENTRIES: usize = 3 * KEYS;

/// One mask of ranks for each suit.
type Suits = [u16; 4];

#[derive(Debug)]
pub struct StrengthTable {
    /// By first key, half of where its line starts, since the table has more than 2^16 entries.
    half_starts: Box<[u16; KEYS]>,
    /// By second key.
    places: Box<[u16; KEYS]>,
    /// Each strength less one, so that a row that holds no hand gets the weakest.
    entries: Box<[u16; ENTRIES]>,
}

/// Up to three cards of each rank. As a hand it has no regard for suits.
#[derive(Clone, Copy, Default)]
struct Holding {
    suits: Suits,
    cards: u32,
}

/// Every holding of the `ranks`, smallest first.
fn holdings(ranks: std::ops::Range<u32>) -> Vec<Holding> {
    let mut holdings = vec![Holding::default()];
    for rank in ranks {
        for at in 0..holdings.len() {
            let mut holding = holdings[at];
            for suit in 0..3.min(MOST_CARDS - holding.cards) {
                holding.suits[suit as usize] |= 1 << rank;
                holding.cards += 1;
                holdings.push(holding);
            }
        }
    }
    holdings.sort_by_key(|holding| holding.cards);
    holdings
}

/// The two keys of a hand. It is a flush if one suit has `flush_size` cards.
#[inline(always)]
fn keys([a, b, c, d]: Suits, flush_size: u16) -> [u16; 2] {
    let pick = std::hint::select_unpredictable::<u16>;
    let odd = a ^ b ^ c ^ d;
    let [held, twice, _, fours] = layers_of([a, b, c, d]);
    let long = |suit: u16| pick(suit.count_ones() as u16 >= flush_size, suit, 0);
    let flush = long(a) | long(b) | long(c) | long(d);

    let low = odd & LOW_MASK | (twice & LOW_MASK) << LOW_RANKS;
    let high = odd >> LOW_RANKS | twice >> LOW_RANKS << HIGH_RANKS;
    let first = pick(fours != 0, FOURS_KEYS.wrapping_add(fours), low);
    let second = pick(fours != 0, FOURS_KEYS.wrapping_add(held ^ fours), high);
    [pick(flush != 0, FLUSH_KEYS, first), pick(flush != 0, FLUSH_KEYS.wrapping_add(flush), second)]
}

fn zeros<const LENGTH: usize>() -> Box<[u16; LENGTH]> {
    vec![0; LENGTH].try_into().expect("as long as the array")
}

/// Appends the strengths of hands to the entries, a column at a time.
struct Filler<'a, F> {
    value: F,
    hands: [Column<u16>; 4],
    entries: &'a mut [u16],
    /// The entries so far, of which those of the last column are not valued yet.
    length: usize,
    valued: usize,
}

impl<F: Fn([&Column<u16>; 4], &mut Column<u16>)> Filler<'_, F> {
    fn new(entries: &mut [u16], length: usize, value: F) -> Filler<'_, F> {
        Filler { value, hands: std::array::from_fn(|_| Column([0; ROWS])), entries, length, valued: length }
    }

    #[inline]
    fn push(&mut self, hand: Suits) {
        for (column, ranks) in self.hands.iter_mut().zip(hand) {
            column[self.length - self.valued] = ranks;
        }
        self.length += 1;
        if self.length - self.valued == ROWS {
            self.flush();
        }
    }

    /// Returns half of where the line starts.
    fn start_line(&mut self) -> u16 {
        if self.length % 2 == 1 {
            self.push([0; 4]);
        }
        (self.length / 2) as u16
    }

    fn flush(&mut self) {
        let mut strengths = Column([0; ROWS]);
        (self.value)(self.hands.each_ref(), &mut strengths);
        for (entry, strength) in self.entries[self.valued..self.length].iter_mut().zip(strengths.0) {
            *entry = strength - 1;
        }
        self.valued = self.length;
    }
}

impl StrengthTable {
    /// The two functions give the strengths of a column of hands, from 1.
    pub fn new(
        with_flushes: impl Fn([&Column<u16>; 4], &mut Column<u16>),
        by_ranks: impl Fn([&Column<u16>; 4], &mut Column<u16>),
    ) -> StrengthTable {
        let (mut half_starts, mut places, mut entries) = (zeros(), zeros(), zeros());

        // The line of the flushes is the first, so its start is 0 as it stands.
        let mut filler = Filler::new(&mut entries[..], 0, with_flushes);
        for ranks in 0..RANK_SETS {
            places[usize::from(FLUSH_KEYS + ranks)] = ranks;
            filler.push([ranks, 0, 0, 0]);
        }
        filler.flush();

        let mut filler = Filler::new(&mut entries[..], RANK_SETS.into(), by_ranks);
        for kickers in 1..RANK_SETS {
            places[usize::from(FOURS_KEYS + kickers)] = kickers.ilog2() as u16;
        }
        for fours in (0..RANKS).map(|rank| 1 << rank) {
            half_starts[usize::from(FOURS_KEYS + fours)] = filler.start_line();
            for kicker in 0..RANKS {
                filler.push([fours | 1 << kicker, fours, fours, fours]);
            }
        }

        let highs = holdings(LOW_RANKS..RANKS);
        for (place, high) in highs.iter().enumerate() {
            let [_, second] = keys(high.suits, u16::MAX);
            places[usize::from(second)] = place as u16;
        }
        for low in holdings(0..LOW_RANKS) {
            let [first, _] = keys(low.suits, u16::MAX);
            half_starts[usize::from(first)] = filler.start_line();
            for high in highs.iter().take_while(|high| low.cards + high.cards <= MOST_CARDS) {
                filler.push(std::array::from_fn(|suit| low.suits[suit] | high.suits[suit]));
            }
        }
        filler.flush();
        StrengthTable { half_starts, places, entries }
    }

    #[inline(always)]
    pub fn strengths(&self, [a, b, c, d]: [&Column<u16>; 4], flush_size: u16, out: &mut Column<u16>) {
        let mut seconds = Column([0; ROWS]);
        for row in 0..ROWS {
            [out[row], seconds[row]] = keys([a[row], b[row], c[row], d[row]], flush_size);
        }
        self.look_up(out, &seconds);
        for strength in out.iter_mut() {
            *strength = strength.wrapping_add(1);
        }
    }

    /// Replaces each first key by its entry. Kept out of the vector code, where it would become slower gathers.
    #[inline(never)]
    fn look_up(&self, firsts: &mut Column<u16>, seconds: &Column<u16>) {
        let (half_starts, places, entries) = (&*self.half_starts, &*self.places, &*self.entries);
        for row in 0..ROWS {
            let start = 2 * usize::from(half_starts[usize::from(firsts[row])]);
            firsts[row] = entries[start + usize::from(places[usize::from(seconds[row])])];
        }
    }
}
