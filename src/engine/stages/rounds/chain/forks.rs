//! What a block can do in some states. Chance deals one card at a time, so that the states of a long draw merge.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigInt;

use super::Meters;
use super::likeness::Likeness;
use crate::base::limits::OPTIONS;
use crate::base::number::{Whole, binomial};
use crate::base::vector::ROWS;
use crate::cards::CardSet;
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::rounds::flow::{Act, Choice, Draw, Field, Flow, Gone, Options, Test};
use crate::engine::stages::rounds::subgame::{Counts, Subgame};
use crate::engine::stages::state::{Group, Rows, selections};
use crate::expr::columns::{Active, LaneMachine, Lanes};

/// Rough nanoseconds to set up lanes and a machine.
pub const LANES_COST: f64 = 6000.0;

/// The branches of some states of one block.
#[derive(Clone)]
pub struct Forks {
    /// For each state, where its branches end.
    pub ends: Vec<usize>,
    /// The state of each branch, with what the block has given.
    pub rows: Rows,
    pub ways: Vec<Whole>,
    /// The exit that each takes. `None` for a draw that has more cards to come.
    pub exits: Vec<Option<u8>>,
}

struct Lister<'a> {
    flow: &'a Flow,
    block: usize,
    /// Without it, every card is told from every other.
    likeness: Option<&'a Likeness>,
    forks: Forks,
}

impl Forks {
    fn new(width: usize) -> Forks {
        Forks { ends: Vec::new(), rows: Rows::new(width), ways: Vec::new(), exits: Vec::new() }
    }

    fn push(&mut self, row: &[u64], ways: Whole, exit: Option<u8>) -> &mut [u64] {
        self.ways.push(ways);
        self.exits.push(exit);
        self.rows.push(row)
    }

    fn end_fork(&mut self) {
        self.ends.push(self.ways.len());
    }

    /// The branches of each state.
    pub fn branches(&self) -> impl Iterator<Item = Range<usize>> {
        [0].iter().chain(&self.ends).tuple_windows().map(|(&start, &end)| start..end)
    }

    pub fn only(&self, is_taken: &[bool]) -> Forks {
        let mut taken = Forks::new(self.rows.width());
        for branches in self.branches() {
            for branch in branches.filter(|&branch| is_taken[branch]) {
                taken.push(self.rows.get(branch), self.ways[branch].clone(), self.exits[branch]);
            }
            taken.end_fork();
        }
        taken
    }

    /// For a block that is no subgame.
    pub fn of(flow: &Flow, block: usize, rows: &Rows, likeness: Option<&Likeness>, meter: &Meter) -> Outcome<Forks> {
        let own = &flow.blocks[block];
        let mut lister = Lister { flow, block, likeness, forks: Forks::new(rows.width()) };
        if let Act::Test(test) = &own.act {
            lister.test(test, rows, meter)?;
            return Ok(lister.forks);
        }
        for row in rows.iter() {
            match &own.act {
                Act::Draw(draw) => lister.draw(draw, row),
                Act::Choice(choice) => lister.choice(choice, row)?,
                Act::Score(_) if own.exits.is_empty() => {}
                Act::Score(_) => _ = lister.forks.push(row, Whole::ONE, Some(0)),
                Act::Test(_) | Act::Subgame(_) => unreachable!("these are listed apart"),
            }
            lister.forks.end_fork();
            meter.hold(flow.step_at(block), 3 * 8 * lister.forks.rows.words().len())?;
        }
        meter.add(150.0 * rows.len() as f64 + 30.0 * lister.forks.ways.len() as f64);
        Ok(lister.forks)
    }

    pub fn of_a_subgame(
        flow: &Flow,
        subgame: &Subgame,
        rows: &Rows,
        counts: &Counts,
        meters: Meters,
    ) -> Outcome<Forks> {
        let mut forks = Forks::new(rows.width());
        for row in rows.iter() {
            let outcomes = counts.outcomes(subgame, &flow.game, row, meters.subgames)?;
            for (outcome, ways) in outcomes.rows.iter().zip(&outcomes.ways) {
                subgame.give(outcome, forks.push(row, ways.clone(), Some(0)));
            }
            forks.end_fork();
            meters.own.hold(subgame.steps.start, 3 * 8 * forks.rows.words().len())?;
        }
        meters.own.add(60.0 * forks.ways.len() as f64);
        Ok(forks)
    }
}

impl Lister<'_> {
    fn groups(&self, row: &[u64], cards: CardSet) -> Vec<Group> {
        match self.likeness {
            Some(likeness) => likeness.groups(self.block, &self.flow.blocks[self.block].layout, row, cards),
            None => cards.iter().map(|card| Group::from_slice(&[card])).collect(),
        }
    }

    fn test(&mut self, test: &Test, rows: &Rows, meter: &Meter) -> Outcome<()> {
        let layout = &self.flow.blocks[self.block].layout;
        let (mut lanes, mut active) = (Lanes::new(&self.flow.lanes), Active::default());
        let mut machine = LaneMachine::new(&test.program);
        for batch in &rows.iter().chunks(ROWS) {
            let batch = batch.collect_vec();
            batch.iter().enumerate().for_each(|(lane, row)| layout.load(row, &mut lanes, lane));
            active.select(|lane| lane < batch.len());
            machine.run(&mut lanes, &active).map_err(|code| Stop::Fault(code.into()))?;
            for (lane, row) in batch.into_iter().enumerate() {
                self.forks.push(row, Whole::ONE, Some(lanes.number(test.is_over, lane) as u8));
                self.forks.end_fork();
            }
        }
        meter.add(LANES_COST + (30.0 + test.program.cost()) * rows.len() as f64);
        Ok(())
    }

    fn draw(&mut self, draw: &Draw, row: &[u64]) {
        let (Gone::Cards(barred), Some(own)) = (&draw.gone, draw.set) else { unreachable!("a count deals sets") };
        let (size, drawn) = (draw.size.number(row) as usize, own.set(row));
        if size == 0 {
            self.forks.push(row, Whole::ONE, Some(0));
            return;
        }
        for group in self.groups(row, draw.pack - barred.set(row) - drawn) {
            let branch = self.forks.push(row, (group.len() as u64).into(), (drawn.len() + 1 == size).then_some(0));
            own.insert(branch, group[0]);
            if let Some(pile) = draw.pile {
                pile.put(branch, drawn.len(), group[0]);
            }
        }
    }

    fn choice(&mut self, choice: &Choice, row: &[u64]) -> Outcome<()> {
        let numbers = match choice.options {
            Options::Subsets { of, size } => return self.subsets(choice, row, of, size),
            Options::Items(ref are_present) => {
                are_present.iter().positions(|present| present.number(row) != 0).map(|item| item as i64).collect_vec()
            }
            Options::Numbers { low, high, too_many } if high.number(row) - low.number(row) >= OPTIONS as i64 => {
                return Err(Stop::Fault(too_many.into()));
            }
            Options::Numbers { low, high, .. } => (low.number(row)..=high.number(row)).collect(),
        };
        for number in numbers {
            let branch = self.forks.push(row, Whole::ONE, Some(0));
            choice.result.iter().for_each(|result| result.set_number(branch, number));
        }
        Ok(())
    }

    /// They come by size, and with single cards in the order in which `subsets` lists them.
    fn subsets(&mut self, choice: &Choice, row: &[u64], of: Field, size: Option<Field>) -> Outcome<()> {
        let cards = of.set(row);
        let groups = self.groups(row, cards).into_iter().sorted().collect_vec();
        let sizes = size.map_or(0..=cards.len(), |size| size.number(row) as usize..=size.number(row) as usize);
        let options: f64 = selections(groups.iter().map(Group::len), *sizes.end())[sizes.clone()].iter().sum();
        if options > OPTIONS as f64 {
            return Err(Stop::TooLarge(self.flow.step_at(self.block)));
        }
        let result = choice.result.expect("a subset is never the same in every deal");
        sizes.for_each(|size| self.add_subsets(result, row.to_vec(), &groups, size, Whole::ONE));
        Ok(())
    }

    /// Adds every way to take so many more cards from the groups.
    fn add_subsets(&mut self, result: Field, row: Vec<u64>, groups: &[Group], wanted: usize, ways: Whole) {
        if wanted == 0 {
            self.forks.push(&row, ways, Some(0));
            return;
        }
        let mut cards_later: usize = groups.iter().map(Group::len).sum();
        for (nth, group) in groups.iter().enumerate() {
            cards_later -= group.len();
            let mut subset = row.clone();
            for (taken, &card) in (1..=wanted).zip(group) {
                result.insert(&mut subset, card);
                if taken + cards_later >= wanted {
                    let own_ways =
                        if group.len() == 1 { Whole::ONE } else { BigInt::from(binomial(group.len(), taken)).into() };
                    self.add_subsets(result, subset.clone(), &groups[nth + 1..], wanted - taken, &ways * &own_ways);
                }
            }
        }
    }
}
