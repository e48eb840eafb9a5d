//! Makes the choices of the lanes: at random, or among the options that the advisor takes.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::RoundDealer;
use crate::base::vector::Level;
use crate::engine::convolve::Randomness;
use crate::engine::sample::{RandomWords, SingleWords};
use crate::engine::stages::meter::Outcome;
use crate::engine::stages::rounds::advisor::Advisor;
use crate::engine::stages::rounds::chain::{Forks, Meters};
use crate::engine::stages::rounds::flow::{Act, Choice, Options, store};
use crate::engine::stages::sample::draw_subset;
use crate::engine::stages::state::{RowSet, Rows};
use crate::engine::tally::Weight;
use crate::expr::columns::{Active, Lanes};

/// Past so many states of a choice, what was taken in them is forgotten.
const MOST_REMEMBERED: usize = 1 << 16;
/// Rough nanoseconds a lane.
const CHOICE_COST: f64 = 60.0;

/// What the advisor has said, for each block.
#[derive(Default)]
pub struct Decisions(FxHashMap<usize, Remembered>);

struct Remembered {
    /// As the model holds them.
    states: RowSet,
    /// For each of those, the results of the options that are taken.
    taken: Vec<Rows>,
}

impl Decisions {
    pub fn choose(
        &mut self,
        dealer: &RoundDealer,
        block: usize,
        lanes: &mut Lanes,
        active: &Active,
        words: &mut RandomWords,
        meters: Meters,
    ) -> Outcome<()> {
        let own = &dealer.flow.blocks[block];
        let Act::Choice(choice @ Choice { result: Some(result), .. }) = &own.act else { return Ok(()) };
        meters.own.add(CHOICE_COST * active.len() as f64);
        let (mut rows, held) = (Rows::zeros(active.len(), own.layout.width), own.layout.held_fields());
        active.lanes().zip(rows.iter_mut()).for_each(|(lane, row)| store(&held, lanes, lane, row));
        let mut luck = SingleWords::new(words, Level::current());
        let Some(advisor) = dealer.advisor.as_ref().filter(|_| choice.asked.is_some()) else {
            for (lane, row) in active.lanes().zip(rows.iter_mut()) {
                choose_at_random(choice, row, &mut luck);
                lanes.write(result.storage, lane, &row[result.words()]);
            }
            return Ok(());
        };

        let model = dealer.model.as_ref().expect("an advisor has one");
        let own_block = model.flow.block_of(choice.id);
        let width = model.flow.blocks[own_block].layout.width;
        let remembered = self.0.entry(block).or_insert_with(|| Remembered::new(width));
        if remembered.taken.len() > MOST_REMEMBERED || remembered.taken.len() < remembered.states.len() {
            *remembered = Remembered::new(width);
        }
        let states = model
            .translate(&dealer.flow, choice, &rows)
            .iter()
            .map(|state| remembered.states.insert(state))
            .collect_vec();
        if remembered.taken.len() < remembered.states.len() {
            remembered.ask(&mut advisor.lock().expect("no holder panics"), own_block, meters)?;
        }
        for (lane, state) in active.lanes().zip(states) {
            let taken = &remembered.taken[state];
            let option = if taken.len() == 1 { 0 } else { (taken.len() as u64).draw_below(|| luck.word()) };
            lanes.write(result.storage, lane, taken.get(option as usize));
        }
        Ok(())
    }
}

impl Remembered {
    fn new(width: usize) -> Remembered {
        Remembered { states: RowSet::new(width), taken: Vec::new() }
    }

    /// Asks about the states that are new.
    fn ask(&mut self, advisor: &mut Advisor, block: usize, meters: Meters) -> Outcome<()> {
        let flow = Arc::clone(&advisor.model.flow);
        let Act::Choice(Choice { result: Some(result), .. }) = flow.blocks[block].act else {
            unreachable!("it has options")
        };
        let new = self.states.rows().picked(self.taken.len()..self.states.len());
        // The advisor's work is done once, however many deals there are.
        let meters = Meters { own: meters.subgames, ..meters };
        let forks = Forks::of(&flow, block, &new, None, meters.own)?;
        let taken = forks.only(&advisor.best(block, forks.clone(), meters)?);
        for options in taken.branches() {
            let mut results = Rows::new(result.words().len());
            options.for_each(|option| _ = results.push(&taken.rows.get(option)[result.words()]));
            self.taken.push(results);
        }
        Ok(())
    }
}

/// Every option is as likely.
fn choose_at_random(choice: &Choice, row: &mut [u64], luck: &mut SingleWords) {
    let result = choice.result.expect("it has options");
    let mut below = |limit: usize| (limit as u64).draw_below(|| luck.word()) as usize;
    match choice.options {
        Options::Items(ref are_present) => {
            let items = are_present.iter().positions(|present| present.number(row) != 0).collect_vec();
            result.set_number(row, items[below(items.len())] as i64);
        }
        Options::Numbers { low, high, .. } => {
            let more = (((high.number(row) - low.number(row)) as u64) + 1).draw_below(|| luck.word());
            result.set_number(row, low.number(row) + more as i64);
        }
        Options::Subsets { of, size } => {
            let size = size.map(|size| size.number(row) as usize);
            draw_subset(&of.set(row), size, below, |card| result.insert(row, card));
        }
    }
}
