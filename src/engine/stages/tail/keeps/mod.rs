//! The best cards to keep before a last draw, found without making a state of each option.
//!
//! The objective is added up once over all the draws to each set of kept cards. The draws that avoid a hand's discards
//! are then a signed sum over the subsets of that hand, by inclusion and exclusion:
//!
//! total(kept) = Σ (−1)^|Y| × sum(kept ∪ Y), over the subsets Y of the cards that are gone and not kept.

mod options;
mod table;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::objective::{Objective, Score};
use crate::base::bits::set_bits;
use crate::base::number::Whole;
use crate::engine::stages::fractions::Fractions;
use crate::engine::stages::meter::Meter;
use crate::engine::stages::state::{Frames, Holds, Move, RowSet, Rows, Variable};
use crate::expr::graph::{Node, NodeId, Op};
use crate::expr::stages::Ties;
use options::Options;
use table::Table;

/// Rough nanoseconds for one option.
const OPTION_COST: f64 = 8.0;
/// And so many more for about each pair of the cards that are gone and not in the hand.
const BLOCKED_OPTION_COST: f64 = 6.0;

pub struct Keeps {
    pub step: usize,
    /// The offsets of the hand, of the size if there is one, and of the cards that the draw cannot give.
    hand: usize,
    size: Option<usize>,
    barred: usize,
    /// The other words of a row that the draw reads. A *setting* is a row with only those, and the size of the hand.
    read: Vec<usize>,
    /// Whether only the union of the kept and the drawn cards is read.
    reads_the_union: bool,
    pack: u64,
    /// The pack, and all else that a hand can hold.
    cards: u64,
    score: Score,
    sign: i64,
    settings: Mutex<FxHashMap<Box<[u64]>, Arc<Setting>>>,
    bytes: AtomicUsize,
}

#[derive(Default)]
struct Setting {
    /// The states that have been asked about without a table.
    asked: AtomicUsize,
    /// `None` if it cannot have one.
    table: OnceLock<Option<Table>>,
}

impl Keeps {
    /// `None` unless the tree ends in a choice of cards and a draw.
    pub(super) fn new(frames: &Frames, objective: &Objective) -> Option<Keeps> {
        let (game, step) = (&*frames.game, frames.end.step.checked_sub(2)?);
        let (choice, last) = (frames.get(step)?, frames.at(step + 1));
        let (Move::Subset { of: hand, size }, Move::Draw { .. }) = (&choice.action, &last.action) else { return None };
        let is_past = |node: NodeId| game.level(node) <= step;
        let barred = last.layout.variable(Holds::Barred)?.initial;
        let barred = choice.layout.offset_of(barred).filter(|_| is_past(barred))?;
        let others = last.layout.variables.iter().filter(|variable| variable.holds != Holds::Barred).collect_vec();
        let is_variable = |node: NodeId| choice.layout.offset_of(node).is_some();
        let below = game.graph.below_until(&others.iter().map(|variable| variable.initial).collect_vec(), is_variable);
        let read = below
            .into_iter()
            .filter(|&node| is_past(node))
            .filter_map(|node| choice.layout.offset_of(node))
            .collect_vec();

        let kept = game.steps[step].result;
        let is_count = |node: NodeId| *game.graph.node(node) == Node { op: Op::Len, operands: vec![kept] };
        let reads_only_the_count =
            |node: NodeId| !game.graph.below_until(&[node], |id| is_past(id) || is_count(id)).contains(&kept);
        let (of_size, of_objective): (Vec<&Variable>, Vec<&Variable>) = others
            .into_iter()
            .partition(|variable| variable.holds == Holds::Left || Some(variable.offset) == last.fault);
        let is_united = |variable: &&Variable| match variable.grows {
            true => game.before_growing(variable.initial, step).is_some(),
            false => is_past(variable.initial),
        };
        let fits =
            choice.layout.set_words == 1 && frames.has_rule(step) && !read.contains(hand) && !read.contains(&barred);
        if !fits || !of_size.iter().all(|variable| reads_only_the_count(variable.initial)) {
            return None;
        }
        let fault_is_read = last.fault.is_some()
            && frames
                .end
                .layout
                .initials()
                .iter()
                .any(|&root| game.graph.below_until(&[root], is_past).contains(&game.steps[step + 1].fault));
        let pack = last.pack.words()[0];
        Some(Keeps {
            step,
            hand: *hand,
            size: *size,
            barred,
            read,
            reads_the_union: of_objective.iter().all(is_united) && !fault_is_read,
            pack,
            cards: pack | game.graph.set_bounds(kept).possible.words()[0],
            score: objective
                .in_rows(game, &frames.end.layout)
                .filter(|score| i32::try_from(score.grid.high - score.grid.low).is_ok())?,
            sign: objective.sign?,
            settings: Mutex::default(),
            bytes: AtomicUsize::new(0),
        })
    }

    /// What so many states like these take, if a table pays for them.
    pub fn cost(&self, frames: &Frames, rows: &Rows, states: f64, meter: &Meter) -> Option<f64> {
        let setting = self.setting_of(rows.get(0));
        let draw = self.draw_in(frames, &setting, meter)?;
        self.pays(frames, &setting, draw, states, meter)
            .then(|| self.table_cost(frames, &setting, draw) + states * self.cost_of_weighing(rows) / rows.len() as f64)
    }

    fn cost_of_weighing(&self, rows: &Rows) -> f64 {
        let of_row = |row: &[u64]| {
            let others = f64::from((row[self.barred] & self.pack & !row[self.hand]).count_ones());
            let options = f64::from(row[self.hand].count_ones()).exp2();
            options * (OPTION_COST + BLOCKED_OPTION_COST * others * (others + 1.0))
        };
        rows.iter().map(of_row).sum()
    }

    /// The mean of each state under its best option. `expected` is how many states like these will be asked about.
    /// `None` if every option has to be worked out as a state.
    pub fn means(&self, frames: &Frames, rows: &Rows, expected: usize, meter: &Meter) -> Option<Fractions> {
        let (mut numerators, mut divisors) = (Vec::new(), Vec::new());
        self.weigh_all(frames, rows, expected, meter, |_, options| {
            numerators.push(Whole::from(self.sign * options.worths.iter().max().unwrap_or(&0)));
            divisors.push(Whole::from(options.denominator));
        })?;
        Some(Fractions::with_divisors(numerators, &divisors, &self.score.grid.scale.into()))
    }

    /// The same for the sets of cards that each state keeps.
    pub fn best(
        &self,
        frames: &Frames,
        rows: &Rows,
        expected: usize,
        ties: Ties,
        meter: &Meter,
    ) -> Option<Vec<Vec<u64>>> {
        let mut all = Vec::new();
        self.weigh_all(frames, rows, expected, meter, |row, options| {
            let cards_at = |place: usize| {
                set_bits(row[self.hand]).enumerate().map(|(nth, slot)| (place as u64 >> nth & 1) << slot).sum()
            };
            let most = options.worths.iter().max();
            let best = options.worths.iter().positions(|worth| Some(worth) == most).map(cards_at);
            let as_listed = |cards: &u64| (cards.count_ones(), Reverse(cards.reverse_bits()));
            all.push(match ties {
                Ties::Even => best.collect(),
                Ties::First => Vec::from_iter(best.min_by_key(as_listed)),
                Ties::Last => Vec::from_iter(best.max_by_key(as_listed)),
            });
        })?;
        Some(all)
    }

    fn weigh_all(
        &self,
        frames: &Frames,
        rows: &Rows,
        expected: usize,
        meter: &Meter,
        mut visit: impl FnMut(&[u64], &Options),
    ) -> Option<()> {
        let mut keys = RowSet::new(rows.width());
        let is_alike = |a: &&[u64], b: &&[u64]| {
            self.setting_words().all(|word| a[word] == b[word])
                && a[self.hand].count_ones() == b[self.hand].count_ones()
        };
        let mut numbers = Vec::with_capacity(rows.len());
        for (count, row) in rows.iter().dedup_by_with_count(is_alike) {
            numbers.extend(std::iter::repeat_n(keys.insert(&self.setting_of(row)), count));
        }
        let counts = numbers.iter().counts();
        let mut settings = Vec::new();
        for (number, key) in keys.rows().iter().enumerate() {
            // A setting that is rare among these rows says little about the others.
            let share = if counts[&number] >= 4 { counts[&number] * expected / rows.len() } else { 0 };
            settings.push(self.setting(frames, key, counts[&number], share, meter));
        }
        let tables: Vec<&Table> =
            settings.iter().map(|setting| setting.table.get()?.as_ref()).collect::<Option<_>>()?;

        let mut all_options = tables.iter().map(|_| Options::blank()).collect_vec();
        for (row, number) in rows.iter().zip(numbers) {
            let options = &mut all_options[number];
            self.weigh(tables[number], row, options)?;
            visit(row, options);
        }
        meter.add(self.cost_of_weighing(rows));
        Some(())
    }

    fn setting_words(&self) -> impl Iterator<Item = usize> {
        self.read.iter().copied().chain(self.size)
    }

    fn setting_of(&self, row: &[u64]) -> Vec<u64> {
        let mut setting = vec![0; row.len()];
        self.setting_words().for_each(|word| setting[word] = row[word]);
        setting[self.hand] = row[self.hand].count_ones().into();
        setting
    }

    /// Makes its table, once enough states have been asked about or are `to_come`.
    fn setting(&self, frames: &Frames, key: &[u64], asked: usize, to_come: usize, meter: &Meter) -> Arc<Setting> {
        let setting = Arc::clone(self.settings.lock().expect("no holder panics").entry(key.into()).or_default());
        let states = (setting.asked.fetch_add(asked, Ordering::Relaxed) + asked).max(to_come) as f64;
        if setting.table.get().is_none() && self.bytes.load(Ordering::Relaxed) < meter.resources.memory as usize / 8 {
            match self.draw_in(frames, key, meter) {
                Some(draw) if !self.pays(frames, key, draw, states, meter) => {}
                draw => _ = setting.table.get_or_init(|| self.table(frames, key, draw?, meter)),
            }
        }
        setting
    }
}
