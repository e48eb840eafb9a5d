//! Where states can go next. Chance deals one card at a time, so a long draw is many short ones whose states merge.

use std::ops::Range;

use itertools::Itertools;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::frame::{Frame, Move};
use super::lumps::{Group, Words, group_of, selections};
use super::rows::Rows;
use crate::base::limits::OPTIONS;
use crate::base::number::binomial;
use crate::cards::CardSet;
use crate::engine::stages::meter::{Meter, Outcome, Stop, fault_in};

/// About how many branches are worked on together.
pub const BATCH_BRANCHES: usize = 1 << 12;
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
    pub fn new(width: usize) -> Forks {
        Forks { forks: Vec::new(), leaving: Branches::new(width), drawn: Branches::new(width) }
    }
}

impl Branches {
    fn new(width: usize) -> Branches {
        Branches { rows: Rows::new(width), ways: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, row: &[u64], ways: u64) -> &mut [u64] {
        self.ways.push(ways);
        self.rows.push(row)
    }
}

impl Frame {
    /// How many states like this one make a batch.
    pub fn batch_size(&self, row: &[u64]) -> usize {
        BATCH_BRANCHES.div_ceil(self.most_branches(row))
    }

    pub fn most_branches(&self, row: &[u64]) -> usize {
        match &self.action {
            Move::Draw { .. } | Move::DrawUntil { .. } => self.lumps.classes.0.len().max(1),
            Move::Subset { of, .. } => 1 << self.layout.cards(row, *of).len().min(20),
            Move::Item { present, .. } => present.len(),
            Move::Mean { .. } => 1,
        }
    }

    pub fn check_faults(&self, rows: &Rows) -> Outcome<()> {
        let Some(offset) = self.fault else { return Ok(()) };
        rows.iter().try_for_each(|row| fault_in(row[offset]))
    }

    /// For each state of a draw, whether the step must end there.
    pub fn are_done(&self, rows: &Rows, meter: &Meter) -> Outcome<Vec<bool>> {
        match &self.action {
            Move::Draw { left } => Ok(rows.iter().map(|row| row[*left] == 0).collect()),
            Move::DrawUntil { test, .. } => {
                let results = rows.outputs_of(test, 2);
                meter.add(rows.len() as f64 * test.cost());
                let mut are_done = Vec::with_capacity(rows.len());
                for (row, result) in rows.iter().zip(results.iter()) {
                    fault_in(result[1])?;
                    are_done.push(result[0] != 0 || self.is_skipped(row) || self.cards_left(row) <= self.reserved);
                }
                Ok(are_done)
            }
            Move::Subset { .. } | Move::Item { .. } | Move::Mean { .. } => {
                unreachable!("only a draw has cards to come")
            }
        }
    }

    /// `may_stop` says whether a draw may also end before its condition holds.
    pub fn forks(&self, rows: &Rows, may_stop: bool, meter: &Meter) -> Outcome<Forks> {
        self.check_faults(rows)?;
        let are_done = match self.action {
            Move::Draw { .. } | Move::DrawUntil { .. } => self.are_done(rows, meter)?,
            Move::Subset { .. } | Move::Item { .. } | Move::Mean { .. } => Vec::new(),
        };
        let mut all = Forks::new(rows.width());
        all.forks.reserve_exact(rows.len());
        let drawing = are_done.iter().filter(|&&is_done| !is_done).count();
        all.drawn.rows = Rows::with_room_for(drawing * self.lumps.classes.0.len(), rows.width());
        for (at, row) in rows.iter().enumerate() {
            let (first_leaving, first_drawn) = (all.leaving.ways.len(), all.drawn.ways.len());
            match &self.action {
                Move::Draw { .. } | Move::DrawUntil { .. } => {
                    if are_done[at] || may_stop {
                        all.leaving.push(row, 1);
                    }
                    if !are_done[at] {
                        self.check_order(row)?;
                        self.draw_each_card(row, &mut all.drawn);
                    }
                }
                Move::Mean { .. } => _ = all.leaving.push(row, 1),
                Move::Subset { .. } | Move::Item { .. } if self.is_skipped(row) => _ = all.leaving.push(row, 1),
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
                let groups = self.groups(row, of);
                let taken_of_each = |&cards: &u64| {
                    let cards = CardSet::from_words(&[cards]);
                    groups.iter().map(|group| group.iter().filter(|&&card| cards.contains(card)).count()).collect_vec()
                };
                for (ways, taken) in options.iter().map(taken_of_each).sorted().dedup_with_count() {
                    let option = all.leaving.push(row, ways as u64);
                    for (group, count) in groups.iter().zip(taken) {
                        group[..count].iter().for_each(|&card| self.take(option, card));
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
        self.lumps.for_each_group(row, &available, |card, group| {
            let ways = group.map_or(1, |words| words.iter().map(|word| word.count_ones()).sum());
            self.take(drawn.push(row, ways.into()), card);
        });
    }

    /// How many different cards of a state may have been the last one drawn, as far as its sets tell.
    pub fn last_cards(&self, row: &[u64]) -> usize {
        let set_words = self.layout.set_words;
        let mut cards = Words::from_slice(&self.pack.words()[..set_words]);
        for offset in (0..self.layout.sets).map(|set| set * set_words) {
            let flip = match self.growing.contains(&offset) {
                true => 0,
                false if self.has_its_own_set => continue,
                false => u64::MAX,
            };
            cards.iter_mut().zip(&row[offset..]).for_each(|(cards, set)| *cards &= set ^ flip);
        }
        let mut groups = 0;
        self.lumps.for_each_group(row, &cards, |_, _| groups += 1);
        groups.max(1)
    }

    /// The set at the offset `of`, in groups of interchangeable cards.
    fn groups(&self, row: &[u64], of: usize) -> SmallVec<[Group; 8]> {
        let mut groups = SmallVec::<[Group; 8]>::new();
        self.lumps.for_each_group(row, &row[of..of + self.layout.set_words], |card, words| {
            groups.push(group_of(card, words))
        });
        groups
    }

    /// `of` is the offset of the set to take them from.
    fn list_subsets(&self, row: &[u64], of: usize, size: Option<usize>, options: &mut Branches) -> Outcome<()> {
        let groups = self.groups(row, of);
        let all_cards: usize = groups.iter().map(Group::len).sum();
        let sizes = size.map_or(0..all_cards + 1, |size| size..size + 1);
        if all_cards > FEW_CARDS {
            let different: f64 = selections(groups.iter().map(Group::len), sizes.end - 1)[sizes.clone()].iter().sum();
            let all_ways = sizes.clone().map(|size| binomial(all_cards, size)).sum::<num_bigint::BigUint>();
            if different > OPTIONS as f64 || all_ways.to_i64().is_none() {
                return Err(Stop::TooLarge(self.step));
            }
        }
        let mut subset = SmallVec::<[u64; 16]>::from_slice(row);
        let mut list_sizes = |sizes: Range<usize>| {
            let first = options.ways.len();
            let mut subsets = Subsets { frame: self, options, sizes };
            subsets.extend(&mut subset, &groups, Taken { cards: 0, ways: 1 }, all_cards);
            first..options.ways.len()
        };
        if !self.lists_as_written {
            list_sizes(sizes);
            return Ok(());
        }
        // `subsets` goes by size, and takes the lowest cards first where `extend` leaves them out first.
        let of_sizes = sizes.map(|size| list_sizes(size..size + 1)).collect_vec();
        of_sizes.into_iter().for_each(|branches| options.rows.reverse(branches));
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
    /// Lists `row` with every selection from `groups`, which have so many `cards_left`. It leaves `row` as it was.
    fn extend(&mut self, row: &mut [u64], groups: &[Group], taken: Taken, cards_left: usize) {
        let Some((group, later)) = groups.split_first().filter(|_| taken.cards + 1 < self.sizes.end) else {
            self.options.push(row, taken.ways);
            return;
        };
        let cards_later = cards_left - group.len();
        let most = group.len().min(self.sizes.end - 1 - taken.cards);
        let least = self.sizes.start.saturating_sub(taken.cards + cards_later);
        let before = SmallVec::<[u64; 16]>::from_slice(row);
        for count in 0..=most {
            if count > 0 {
                self.frame.take(row, group[count - 1]);
            }
            if count >= least {
                let ways = match count == 0 || count == group.len() {
                    true => taken.ways,
                    false => taken.ways * binomial(group.len(), count).to_u64().expect("all the ways fit a word"),
                };
                self.extend(row, later, Taken { cards: taken.cards + count, ways }, cards_later);
            }
        }
        row.copy_from_slice(&before);
    }
}
