//! The best hand in Omaha: two hole cards and three of the board.
//!
//! Without regard to suits, it is the best of the hand's pairs of ranks, each looked up with the ranks of the board. At most
//! one suit has three cards on the board. The best flush of that suit takes the highest cards of both, unless some two and
//! three make a straight.

use itertools::Itertools;

use super::evaluator::{Evaluator, Flushes, HandValue, pick, without_lowest};
use super::hand::layers_of;
use crate::base::vector::{Column, ROWS};
use crate::cards::{HandRange, PLANE_BITS, Rank};

pub const MOST_HOLE_CARDS: usize = 6;
const BOARD_CARDS: usize = 5;
/// The ranks are numbered from 1 here, and 0 stands for a card that a short hand or board lacks.
const RANKS: usize = 14;
/// Room for the 105 pairs of such ranks.
const PAIRS: usize = 128;
const SUIT_HOLDINGS: usize = 1 << 13;

/// What one hand is worth, by trying every two with every three. Sets of cards are words, as the deck is ordinary.
pub fn best_of_all_fives(evaluator: &Evaluator, value: HandValue, hole: u64, board: u64) -> u16 {
    let mut best = 0;
    HandRange::for_each_hand(hole, 2, &mut |two| {
        HandRange::for_each_hand(board, 3, &mut |three| {
            let suits = [0, 1, 2, 3].map(|suit| ((two | three) >> (suit * PLANE_BITS)) as u16);
            best = best.max(evaluator.value(value, suits, Flushes::Counted));
        });
    });
    best
}

#[derive(Debug)]
pub struct OmahaTable {
    /// By the place of a board's ranks and that of a pair, the best that they make without a flush.
    by_ranks: Vec<[u16; PAIRS]>,
    /// By the ranks of five cards of one suit.
    flushes: Box<[u16; SUIT_HOLDINGS]>,
    /// The ranks of each straight, the lowest first.
    straights: Vec<u16>,
}

/// The number of ways to choose `count` of the `ranks` lowest ranks, with repeats. Lists of ranks are numbered by sums of
/// these: the combinatorial number system.
const fn lists(count: usize, ranks: usize) -> usize {
    match count {
        0 => 1,
        _ => lists(count - 1, ranks) * (ranks + count - 1) / count,
    }
}

/// For the nth lowest card of a list, what each rank adds to the list's place.
const PLACES: [[u16; 16]; BOARD_CARDS] = {
    let (mut places, mut at) = ([[0; 16]; BOARD_CARDS], 0);
    while at < BOARD_CARDS * RANKS {
        places[at / RANKS][at % RANKS] = lists(at / RANKS + 1, at % RANKS) as u16;
        at += 1;
    }
    places
};

/// `ranks` are in rising order.
fn place_of(ranks: &[usize]) -> usize {
    ranks.iter().zip(&PLACES).map(|(&rank, places)| usize::from(places[rank])).sum()
}

impl OmahaTable {
    pub fn new(evaluator: &Evaluator, value: HandValue, low_ace: u16) -> OmahaTable {
        let lists_of = |count: usize| (1..RANKS).combinations_with_replacement(count);
        let pairs = lists_of(2).collect_vec();
        let mut with_three = vec![[0; PAIRS]; lists(3, RANKS)];
        for (three, pair) in lists_of(3).cartesian_product(&pairs) {
            let mut suits = [0u16; 4];
            for rank in three.iter().chain(pair).map(|rank| 1 << (rank - 1)) {
                suits.iter_mut().filter(|suit| **suit & rank == 0).take(1).for_each(|suit| *suit |= rank);
            }
            with_three[place_of(&three)][place_of(pair)] = evaluator.value(value, suits, Flushes::Ignored);
        }
        // A board is as good as the best of those with one card fewer.
        let mut by_ranks = with_three;
        for cards in 4..=BOARD_CARDS {
            let mut longer = vec![[0; PAIRS]; lists(cards, RANKS)];
            for board in (0..RANKS).combinations_with_replacement(cards) {
                let best = &mut longer[place_of(&board)];
                for left_out in 0..cards {
                    let shorter = board.iter().enumerate().filter(|&(at, _)| at != left_out);
                    let place: u16 = shorter.zip(&PLACES).map(|((_, &rank), places)| places[rank]).sum();
                    best.iter_mut().zip(&by_ranks[usize::from(place)]).for_each(|(best, &own)| *best = own.max(*best));
                }
            }
            by_ranks = longer;
        }

        let flush = |ranks: usize| match ranks.count_ones() {
            5 => evaluator.value(value, [ranks as u16, 0, 0, 0], Flushes::Counted),
            _ => 0,
        };
        let wheel = (1 << Rank::ACE.bit()) | (0b1111 * low_ace);
        let straights = [wheel].into_iter().chain((0..9).map(|lowest| 0b11111 << lowest)).collect();
        OmahaTable { by_ranks, flushes: Box::new(std::array::from_fn(flush)), straights }
    }

    /// No row has more than `hole_cards` in the hole.
    #[inline(always)]
    pub fn values(&self, hole: [&Column<u16>; 4], board: [&Column<u16>; 4], hole_cards: usize, out: &mut Column<u16>) {
        let mut lines = Column([0; ROWS]);
        let mut ranks = Ranks::of(board);
        let mut rank = Column([0; ROWS]);
        for places in PLACES.iter().rev() {
            ranks.take_highest(&mut rank);
            for row in 0..ROWS {
                let of_rank = |sum: u16, (own, &place): (u16, &u16)| sum | pick(rank[row] == own, place, 0);
                lines[row] += (0..).zip(&places[..RANKS]).fold(0, of_rank);
            }
        }

        let mut ranks = Ranks::of(hole);
        let mut held: [Column<u16>; MOST_HOLE_CARDS] = std::array::from_fn(|_| Column([0; ROWS]));
        let held = &mut held[..hole_cards];
        held.iter_mut().for_each(|rank| ranks.take_highest(rank));
        self.find_flushes(hole, board, &mut rank);
        look_up_flushes(&self.flushes, &rank, out);
        for (at, high) in held.iter().enumerate() {
            for low in &held[at + 1..] {
                rank.set(|row| high[row] * (high[row] + 1) / 2 + low[row]);
                raise(&self.by_ranks, &lines, &rank, out);
            }
        }
    }

    /// The ranks of the best five of one suit, or fewer if there are none.
    #[inline(always)]
    fn find_flushes(&self, hole: [&Column<u16>; 4], board: [&Column<u16>; 4], fives: &mut Column<u16>) {
        let (mut own, mut shared) = (Column([0; ROWS]), Column([0; ROWS]));
        for (hole, board) in hole.into_iter().zip(board) {
            for row in 0..ROWS {
                let is_long = without_lowest(without_lowest(board[row])) != 0;
                own[row] = pick(is_long, hole[row], own[row]);
                shared[row] = pick(is_long, board[row], shared[row]);
            }
        }
        fives.set(|row| highest::<2, MOST_HOLE_CARDS>(own[row]) | highest::<3, BOARD_CARDS>(shared[row]));
        for &straight in &self.straights {
            for row in 0..ROWS {
                let is_made =
                    ((own[row] | shared[row]) & straight == straight) & ((own[row] & straight).count_ones() == 2);
                fives[row] = pick(is_made, straight, fives[row]);
            }
        }
    }
}

/// The `KEPT` highest of at most `MOST` ranks.
#[inline(always)]
fn highest<const KEPT: u16, const MOST: usize>(mut ranks: u16) -> u16 {
    let count = ranks.count_ones() as u16;
    for dropped in KEPT..MOST as u16 {
        ranks = pick(count > dropped, without_lowest(ranks), ranks);
    }
    ranks
}

/// The ranks that each row has once, twice, three times and four times or more.
struct Ranks([Column<u16>; 4]);

impl Ranks {
    #[inline(always)]
    fn of([a, b, c, d]: [&Column<u16>; 4]) -> Ranks {
        let mut times: [Column<u16>; 4] = std::array::from_fn(|_| Column([0; ROWS]));
        for row in 0..ROWS {
            let [held, twice, thrice, four_times] = layers_of([a[row], b[row], c[row], d[row]]);
            times[0][row] = held;
            times[1][row] = twice;
            times[2][row] = thrice;
            times[3][row] = four_times;
        }
        Ranks(times)
    }

    /// Takes one card of the highest rank out of each row.
    #[inline(always)]
    fn take_highest(&mut self, ranks: &mut Column<u16>) {
        let [once, twice, thrice, four_times] = &mut self.0;
        for row in 0..ROWS {
            let mut up_to = once[row] & (SUIT_HOLDINGS as u16 - 1);
            for shift in [1, 2, 4, 8] {
                up_to |= up_to >> shift;
            }
            ranks[row] = up_to.count_ones() as u16;
            let others = up_to >> 1;
            once[row] &= others | twice[row];
            twice[row] &= others | thrice[row];
            thrice[row] &= others | four_times[row];
            four_times[row] &= others;
        }
    }
}

/// The lookups are kept out of the vector code, where they would become slower gathers.
#[inline(never)]
fn raise(by_ranks: &[[u16; PAIRS]], lines: &Column<u16>, pairs: &Column<u16>, best: &mut Column<u16>) {
    for row in 0..ROWS {
        best[row] = best[row].max(by_ranks[usize::from(lines[row])][usize::from(pairs[row]) % PAIRS]);
    }
}

#[inline(never)]
fn look_up_flushes(flushes: &[u16; SUIT_HOLDINGS], fives: &Column<u16>, out: &mut Column<u16>) {
    out.set(|row| flushes[usize::from(fives[row]) % SUIT_HOLDINGS]);
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::{IndexedRandom, SliceRandom};

    use super::*;
    use crate::base::vector::Level;
    use crate::cards::{Deck, Suited};
    use crate::games::poker::Ranking;

    #[test]
    fn the_table_agrees_with_trying_every_five() {
        let mut random = crate::testing::generator(1);
        let short_deck = Suited { ranks: Suited::poker().ranks[4..].to_vec(), ..Suited::poker() };
        let decks = [Suited::poker(), short_deck, Suited::preference()];
        let values = [HandValue::Strength, HandValue::Category];
        for (deck, (_, ranking), value) in itertools::iproduct!(decks, Ranking::NAMED, values) {
            let evaluator = Evaluator::new(&deck, ranking);
            let all = Deck::Suited(deck).cards().iter().map(|slot| 1u64 << slot.index()).collect_vec();
            let mut deal = || {
                // With few suits or few ranks, flushes and full houses are common.
                let few =
                    *[u64::MAX, 0xffff_ffff, 0xffff_1fff_0000, 0x1e0f_1e0f_1e0f_1e0f].choose(&mut random).unwrap();
                let mut cards = all.iter().copied().filter(|card| card & few != 0).collect_vec();
                cards.shuffle(&mut random);
                [&cards[..random.random_range(4..=6)], &cards[6..random.random_range(9..=11)]]
                    .map(|cards| cards.iter().sum())
            };
            for level in Level::available() {
                let deals: [[u64; 2]; ROWS] = std::array::from_fn(|_| deal());
                let [hole, board] = [0, 1]
                    .map(|zone| [0, 16, 32, 48].map(|suit| Column(deals.map(|deal| (deal[zone] >> suit) as u16))));
                let mut found = Column([0; ROWS]);
                level.run(|| evaluator.omaha_table(value).values(hole.each_ref(), board.each_ref(), 6, &mut found));
                assert_eq!(found.0, deals.map(|[hole, board]| best_of_all_fives(&evaluator, value, hole, board)));
            }
        }
    }
}
