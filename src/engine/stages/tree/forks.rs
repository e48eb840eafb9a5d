//! Where states can go next. Chance deals one card at a time, so a long draw is many short ones whose states merge.

use std::ops::Range;

use itertools::Itertools;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::frame::{Frame, Move};
use super::lumps::{Words, selections};
use crate::base::number::binomial;
use crate::cards::{CardSet, Slot};
use crate::engine::stages::meter::{Meter, Outcome, Stop, fault_in};
use crate::engine::stages::rows::Rows;

/// About how many branches are worked on together.
const BATCH_BRANCHES: usize = 1 << 13;
/// Of one choice.
const MOST_OPTIONS: f64 = 1e6;
/// A set of so few cards has too few subsets to be worth counting first.
const FEW_CARDS: usize = 12;

/// The branches of some states.
pub struct Forks {
    /// One for each state.
    pub forks: Vec<Fork>,
    /// States in which the step is over.
    pub leaving: Branches,
    /// States that have one more card.
    pub drawn: Branches,
}

/// A choice has several branches that leave. A player who may stop has one that leaves, and others that are drawn.
#[derive(Clone)]
pub struct Fork {
    pub leaving: Range<usize>,
    pub drawn: Range<usize>,
}

#[derive(Clone)]
pub struct Branches {
    pub rows: Rows,
    /// How many cards or options each stands for.
    pub ways: Vec<u64>,
}

impl Forks {
    fn new(width: usize) -> Forks {
        Forks { forks: Vec::new(), leaving: Branches::new(width), drawn: Branches::new(width) }
    }
}

impl Branches {
    fn new(width: usize) -> Branches {
        Branches { rows: Rows::new(width), ways: Vec::new() }
    }

    #[inline]
    fn push(&mut self, row: &[u64], ways: u64) -> &mut [u64] {
        self.ways.push(ways);
        self.rows.push(row)
    }
}

type Lot = SmallVec<[Slot; 4]>;

impl Frame {
    /// How many states like this one make a batch.
    pub fn batch_size(&self, row: &[u64]) -> usize {
        let branches = match &self.action {
            Move::Draw { .. } | Move::DrawUntil { .. } => self.lumps.classes.0.len(),
            Move::Subset { of, .. } => 1 << self.layout.cards(row, *of).len().min(20),
            Move::Item { present, .. } => present.len(),
        };
        BATCH_BRANCHES.div_ceil(branches)
    }

    /// About the least that it takes to draw all the cards that are left to a state, in nanoseconds.
    pub fn least_cost(&self, row: &[u64]) -> f64 {
        let Move::Draw { left } = self.action else { return 0.0 };
        let available = self.available(row);
        let left = (row[left] as usize).min(available.len());
        let ways = selections(self.lumps.classes.0.iter().map(|&class| (class & available).len()), left);
        ways.iter().sum::<f64>() / self.most_alike() * self.row_cost()
    }

    pub fn check_faults(&self, rows: &Rows) -> Outcome<()> {
        let Some(offset) = self.fault else { return Ok(()) };
        rows.iter().try_for_each(|row| fault_in(row[offset]))
    }

    /// For each state of a draw, whether the step must end there.
    pub fn are_done(&self, rows: &Rows, meter: &mut Meter) -> Outcome<Vec<bool>> {
        match &self.action {
            Move::Draw { left } => Ok(rows.iter().map(|row| row[*left] == 0).collect()),
            Move::DrawUntil { test, .. } => {
                let mut results = Rows::repeated(&[0, 0], rows.len());
                test.run(rows.words(), rows.width(), results.words_mut(), 2);
                meter.add(rows.len() as f64 * test.cost());
                let mut are_done = Vec::with_capacity(rows.len());
                for (row, result) in rows.iter().zip(results.iter()) {
                    fault_in(result[1])?;
                    are_done.push(result[0] != 0 || self.available(row).is_empty());
                }
                Ok(are_done)
            }
            Move::Subset { .. } | Move::Item { .. } => unreachable!("a choice draws no card"),
        }
    }

    /// `may_stop` says whether a draw may also end before its condition holds.
    pub fn forks(&self, rows: &Rows, may_stop: bool, meter: &mut Meter) -> Outcome<Forks> {
        self.check_faults(rows)?;
        let are_done = match self.action {
            Move::Draw { .. } | Move::DrawUntil { .. } => self.are_done(rows, meter)?,
            Move::Subset { .. } | Move::Item { .. } => Vec::new(),
        };
        let mut all = Forks::new(rows.width());
        for (at, row) in rows.iter().enumerate() {
            let (first_leaving, first_drawn) = (all.leaving.ways.len(), all.drawn.ways.len());
            match &self.action {
                Move::Draw { .. } | Move::DrawUntil { .. } => {
                    if are_done[at] || may_stop {
                        all.leaving.push(row, 1);
                    }
                    if !are_done[at] {
                        self.draw_each_card(row, &mut all.drawn);
                    }
                }
                Move::Subset { of, size } => {
                    let size = size.map(|offset| row[offset] as usize);
                    self.list_subsets(row, *of, size, &mut all.leaving)?;
                }
                Move::Item { present, result } => {
                    for item in present.iter().positions(|has| has.is_none_or(|offset| row[offset] != 0)) {
                        let option = all.leaving.push(row, 1);
                        if let Some(offset) = *result {
                            option[offset] = item as u64;
                        }
                    }
                }
            }
            all.forks.push(Fork {
                leaving: first_leaving..all.leaving.ways.len(),
                drawn: first_drawn..all.drawn.ways.len(),
            });
        }
        Ok(all)
    }

    /// The forks of a choice of cards, with only the given options of each state. Options that differ only in
    /// interchangeable cards are one branch.
    pub fn forks_to(&self, rows: &Rows, options: &[Vec<u64>]) -> Forks {
        let Move::Subset { of, .. } = self.action else { unreachable!("only such a choice keeps cards") };
        let mut all = Forks::new(rows.width());
        for (row, options) in rows.iter().zip(options) {
            let first = all.leaving.ways.len();
            if let [only] = options[..] {
                self.take_all(all.leaving.push(row, 1), only);
            } else {
                let lots = self.lots(row, of);
                let taken_of_each = |&cards: &u64| {
                    let cards = CardSet::from_words(&[cards]);
                    lots.iter().map(|lot| lot.iter().filter(|&&card| cards.contains(card)).count()).collect_vec()
                };
                for (ways, taken) in options.iter().map(taken_of_each).sorted().dedup_with_count() {
                    let option = all.leaving.push(row, ways as u64);
                    for (lot, count) in lots.iter().zip(taken) {
                        lot[..count].iter().for_each(|&card| self.take(option, card));
                    }
                }
            }
            all.forks.push(Fork { leaving: first..all.leaving.ways.len(), drawn: 0..0 });
        }
        all
    }

    fn draw_each_card(&self, row: &[u64], drawn: &mut Branches) {
        let pack = &self.pack.words()[..self.layout.set_words];
        let available: Words = pack.iter().zip(row).map(|(pack, barred)| pack & !barred).collect();
        self.lumps.for_each_lot(row, &available, |card, lot| {
            let ways = lot.map_or(1, |words| words.iter().map(|word| word.count_ones()).sum());
            self.take(drawn.push(row, ways.into()), card);
        });
    }

    /// The set at the offset `of`, in groups of interchangeable cards.
    fn lots(&self, row: &[u64], of: usize) -> SmallVec<[Lot; 8]> {
        let mut lots = SmallVec::<[Lot; 8]>::new();
        self.lumps.for_each_lot(row, &row[of..of + self.layout.set_words], |card, lot| {
            lots.push(lot.map_or_else(|| Lot::from_slice(&[card]), |lot| CardSet::from_words(lot).iter().collect()));
        });
        lots
    }

    /// `of` is the offset of the set to take them from.
    fn list_subsets(&self, row: &[u64], of: usize, size: Option<usize>, options: &mut Branches) -> Outcome<()> {
        let lots = self.lots(row, of);
        let all_cards: usize = lots.iter().map(Lot::len).sum();
        let sizes = size.map_or(0..all_cards + 1, |size| size..size + 1);
        if all_cards > FEW_CARDS {
            let different: f64 = selections(lots.iter().map(Lot::len), sizes.end - 1)[sizes.clone()].iter().sum();
            let all_ways = sizes.clone().map(|size| binomial(all_cards, size)).sum::<num_bigint::BigUint>();
            if different > MOST_OPTIONS || all_ways.to_u64().is_none() {
                return Err(Stop::TooLarge(self.step));
            }
        }
        let mut subset = SmallVec::<[u64; 16]>::from_slice(row);
        Subsets { frame: self, options, sizes }.extend(&mut subset, &lots, Taken { cards: 0, ways: 1 }, all_cards);
        Ok(())
    }
}

struct Subsets<'a> {
    frame: &'a Frame,
    options: &'a mut Branches,
    sizes: Range<usize>,
}

#[derive(Clone, Copy)]
struct Taken {
    cards: usize,
    ways: u64,
}

impl Subsets<'_> {
    /// Lists `row` with every selection from `lots`, which have so many `cards_left`. It leaves `row` as it was.
    fn extend(&mut self, row: &mut [u64], lots: &[Lot], taken: Taken, cards_left: usize) {
        let Some((lot, later)) = lots.split_first().filter(|_| taken.cards + 1 < self.sizes.end) else {
            self.options.push(row, taken.ways);
            return;
        };
        let cards_later = cards_left - lot.len();
        let most = lot.len().min(self.sizes.end - 1 - taken.cards);
        let least = self.sizes.start.saturating_sub(taken.cards + cards_later);
        let before = SmallVec::<[u64; 16]>::from_slice(row);
        for count in 0..=most {
            if count > 0 {
                self.frame.take(row, lot[count - 1]);
            }
            if count >= least {
                let ways = match count == 0 || count == lot.len() {
                    true => taken.ways,
                    false => taken.ways * binomial(lot.len(), count).to_u64().expect("all the ways fit a word"),
                };
                self.extend(row, later, Taken { cards: taken.cards + count, ways }, cards_later);
            }
        }
        row.copy_from_slice(&before);
    }
}
