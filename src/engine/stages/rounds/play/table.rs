//! One thread's lanes. It sweeps through the blocks again and again, and each block acts for the lanes that are at it.

use std::ops::Range;

use itertools::Itertools;

use super::RoundDealer;
use super::choices::Decisions;
use super::draws::{Stock, deal_from_a_set};
use crate::base::control::Control;
use crate::base::limits::PASSES;
use crate::base::number::Number;
use crate::base::vector::{Column, Level, ROWS};
use crate::engine::sample::{RandomWords, SingleWords};
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::engine::stages::rounds::chain::Meters;
use crate::engine::stages::rounds::flow::{Act, Block, Exit, Flow, Gone, Test, store};
use crate::engine::stages::sample::{Accepted, Batches};
use crate::engine::stages::state::Rows;
use crate::expr::columns::{Active, LaneMachine, Lanes};

/// Stands for the block of a lane that has no deal.
const IDLE: u16 = u16::MAX;
/// Deals wait at the end of an outermost round until they are so many, since what follows costs as much for a few lanes
/// as for all.
const FEWEST_LEAVING: usize = ROWS / 16;
/// Rough nanoseconds a lane: to pick the lanes of a block, to deal a card, and to tally a deal.
const BLOCK_COST: f64 = 0.8;
const CARD_COST: f64 = 5.0;
const DEAL_COST: f64 = 40.0;

pub struct Table<'a> {
    dealer: &'a RoundDealer,
    flow: &'a Flow,
    batch: usize,
    lanes: Lanes,
    /// For each lane: its block, the number of its deal, and the passes of that.
    blocks: Box<Column<u16>>,
    deals: [usize; ROWS],
    passes: Box<Column<u32>>,
    /// For each block.
    stations: Vec<Station<'a>>,
    entry: LaneMachine<'a>,
    active: Active,
    stock: Stock,
    decisions: Decisions,
    /// Rough nanoseconds of the work that does not depend on how many lanes have a deal.
    pub cost_of_columns: f64,
}

/// What one thread has for a block.
struct Station<'a> {
    waiting: usize,
    test: Option<LaneMachine<'a>>,
    exits: Vec<LaneMachine<'a>>,
    /// Of a test: the passes since each lane came to its round.
    passes: Box<Column<u32>>,
}

fn fault(code: u64) -> Stop {
    Stop::Fault(code.into())
}

impl<'a> Table<'a> {
    pub fn new(dealer: &'a RoundDealer, batch: usize) -> Table<'a> {
        let flow = &*dealer.flow;
        let station = |block: &'a Block| Station {
            waiting: 0,
            test: if let Act::Test(test) = &block.act { Some(LaneMachine::new(&test.program)) } else { None },
            exits: block.exits.iter().map(|exit| LaneMachine::new(&exit.program)).collect(),
            passes: Column::filled(0),
        };
        Table {
            dealer,
            flow,
            batch,
            lanes: Lanes::new(&flow.lanes),
            blocks: Column::filled(IDLE),
            deals: [0; ROWS],
            passes: Column::filled(0),
            stations: flow.blocks.iter().map(station).collect(),
            entry: LaneMachine::new(&flow.entry.program),
            active: Active::default(),
            stock: Stock::of(flow),
            decisions: Decisions::default(),
            cost_of_columns: 0.0,
        }
    }

    /// The last states of so many deals, in the order in which they began. The first to end would be the shorter ones.
    pub fn play(&mut self, deals: usize, words: &mut RandomWords, meters: Meters) -> Outcome<Rows> {
        self.stock.reset();
        self.blocks.fill(IDLE);
        self.stations.iter_mut().for_each(|station| station.waiting = 0);
        let mut ends = Rows::zeros(deals, self.flow.blocks[self.flow.last_block()].layout.width);
        let (mut begun, mut ended) = (0, 0);
        while ended < deals {
            meters.own.allow(0)?;
            let new = (deals - begun).min(ROWS - (begun - ended));
            self.begin(begun..begun + new, meters.own)?;
            begun += new;
            for block in 0..self.flow.last_block() {
                if self.stations[block].waiting > 0 {
                    self.act(block, words, meters)?;
                }
            }
            ended += self.finish(&mut ends, meters.own);
        }
        Ok(ends)
    }

    fn begin(&mut self, deals: Range<usize>, meter: &Meter) -> Outcome<()> {
        let Some(last) = (0..ROWS).filter(|&lane| self.blocks[lane] == IDLE).take(deals.len()).last() else {
            return Ok(());
        };
        let blocks = &self.blocks;
        self.active.select(|lane| blocks[lane] == IDLE && lane <= last);
        for (lane, deal) in self.active.lanes().zip(deals) {
            (self.deals[lane], self.passes[lane]) = (deal, 0);
            self.stations.iter_mut().for_each(|station| station.passes[lane] = 0);
        }
        self.entry.run(&mut self.lanes, &self.active).map_err(fault)?;
        self.arrive(&self.flow.entry, meter);
        Ok(())
    }

    /// Says how many deals have ended.
    fn finish(&mut self, ends: &mut Rows, meter: &Meter) -> usize {
        let last = self.flow.last_block();
        if std::mem::take(&mut self.stations[last].waiting) == 0 {
            return 0;
        }
        self.select(last);
        let held = self.flow.blocks[last].layout.held_fields();
        for lane in self.active.lanes() {
            store(&held, &self.lanes, lane, ends.get_mut(self.deals[lane]));
            self.blocks[lane] = IDLE;
        }
        meter.add(DEAL_COST * self.active.len() as f64);
        self.active.len()
    }

    fn select(&mut self, block: usize) {
        let blocks = &self.blocks;
        self.active.select(|lane| blocks[lane] == block as u16);
    }

    fn act(&mut self, block: usize, words: &mut RandomWords, meters: Meters) -> Outcome<()> {
        let own = &self.flow.blocks[block];
        self.select(block);
        match &own.act {
            Act::Test(test) => return self.test(block, test, meters.own),
            Act::Draw(draw) => {
                let mut luck = SingleWords::new(words, Level::current());
                let cards = match draw.gone {
                    Gone::Count(dealt) => self.stock.deal(draw, dealt, &mut self.lanes, &self.active, &mut luck),
                    Gone::Cards(barred) => 3 * deal_from_a_set(draw, barred, &mut self.lanes, &self.active, &mut luck),
                };
                meters.own.add(CARD_COST * cards as f64);
            }
            Act::Choice(_) => {
                self.decisions.choose(self.dealer, block, &mut self.lanes, &self.active, words, meters)?
            }
            Act::Subgame(_) => {
                self.dealer.subgames.play(self.flow, block, &mut self.lanes, &self.active, words, meters)?
            }
            Act::Score(_) => unreachable!("only the last block of play is one"),
        }
        self.leave(block, 0, meters.own)
    }

    fn test(&mut self, block: usize, test: &Test, meter: &Meter) -> Outcome<()> {
        let machine = self.stations[block].test.as_mut().expect("a test has one");
        machine.run(&mut self.lanes, &self.active).map_err(fault)?;
        self.charge(test.program.cost(), meter);
        let (is_here, is_over) = (self.active.mask().clone(), self.lanes.column(test.is_over).clone());
        let leaving =
            is_here.iter().zip(is_over.iter()).fold(0u16, |sum, (is_here, is_over)| sum + (is_here & is_over)) as usize;
        let staying = self.active.len() - leaving;
        if leaving > 0 && (staying == 0 || leaving >= FEWEST_LEAVING || self.flow.outermost(block) != block) {
            self.active.select(|lane| is_here[lane] & is_over[lane] != 0);
            self.active.lanes().for_each(|lane| self.stations[block].passes[lane] = 0);
            self.leave(block, 1, meter)?;
        }
        if staying > 0 {
            if leaving > 0 {
                self.active.select(|lane| is_here[lane] & !is_over[lane] != 0);
            }
            if test.endless.is_some() {
                self.count_a_pass(block)?;
            }
            self.leave(block, 0, meter)?;
        }
        Ok(())
    }

    /// A deal that passes the limit is blamed on its round that has gone on for longest.
    fn count_a_pass(&mut self, block: usize) -> Outcome<()> {
        let mask = self.active.mask();
        for passes in [&mut self.passes, &mut self.stations[block].passes] {
            passes
                .iter_mut()
                .zip(mask.iter())
                .for_each(|(passes, &is_active)| *passes = passes.wrapping_add(is_active.into()));
        }
        if !self.passes.iter().fold(false, |is_past, &passes| is_past | (passes > PASSES as u32)) {
            return Ok(());
        }
        let lane = self.passes.iter().position_max().expect("there are lanes");
        let longest =
            self.stations.iter().position_max_by_key(|station| station.passes[lane]).expect("there are blocks");
        let Act::Test(Test { endless: Some(code), .. }) = self.flow.blocks[longest].act else {
            unreachable!("only rounds count passes")
        };
        Err(Stop::Fault(code.into()))
    }

    /// Takes the active lanes through an exit.
    fn leave(&mut self, block: usize, exit: usize, meter: &Meter) -> Outcome<()> {
        self.stations[block].exits[exit].run(&mut self.lanes, &self.active).map_err(fault)?;
        self.stations[block].waiting -= self.active.len();
        self.arrive(&self.flow.blocks[block].exits[exit], meter);
        Ok(())
    }

    fn arrive(&mut self, exit: &Exit, meter: &Meter) {
        let target = exit.target as u16;
        self.blocks
            .iter_mut()
            .zip(self.active.mask().iter())
            .for_each(|(block, &is_active)| *block = if is_active != 0 { target } else { *block });
        self.stations[exit.target].waiting += self.active.len();
        self.charge(exit.program.cost(), meter);
    }

    /// `cost` is that of a program for one lane.
    fn charge(&mut self, cost: f64, meter: &Meter) {
        meter.add((BLOCK_COST + cost) * self.active.len() as f64);
        self.cost_of_columns += (BLOCK_COST + cost.min(10.0)) * ROWS as f64 / 2.0;
    }

    /// Those of some last states that meet `given`, up to the last that is `wanted`.
    pub fn accept(&self, ends: &Rows, wanted: u64) -> Accepted {
        Accepted::of(ends, 0..ends.len(), ends.len(), wanted, |end| self.dealer.meets_given(end))
    }
}

impl Batches for Table<'_> {
    fn next(&mut self, words: &mut RandomWords, wanted: u64, control: Control) -> Option<Result<Accepted, Number>> {
        let resources = self.dealer.resources;
        let meter = Meter::new(resources, Control { is_parallel: false, ..control });
        match self.play(self.batch, words, Meters { own: &meter, subgames: &meter }) {
            Ok(ends) => Some(Ok(self.accept(&ends, wanted))),
            Err(stop) => self.dealer.fault_of(stop).map(Err),
        }
    }
}
