//! Runs a program on a column of deals.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::instruction::{Instruction, Opcode, Register, Width};
use super::piles::PilesRead;
use super::program::Program;
use super::readout::Readout;
use crate::base::number::Number;
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{CardSet, top_rank};
use crate::expr::graph::{Extreme, Layout, SetColumns, quotient};

/// The most results that an evaluator remembers.
const REMEMBERED: usize = 1 << 15;

/// The deals that a machine will run on, for a dealer or an enumeration to fill.
pub struct DealColumns<'a> {
    /// One column for each plane of each stored place, place by place.
    pub cards: &'a mut [Box<Column<u16>>],
    /// 1 in the rows that hold a deal, 0 in the others.
    pub live: &'a mut Column<u16>,
}

pub struct Machine<'p> {
    program: &'p Program,
    level: Level,
    narrow: Bank<u16>,
    wide: Bank<i64>,
    live: Box<Column<u16>>,
    remembered: Vec<FxHashMap<Box<[i64]>, i64>>,
}

/// An instruction writes the spare column, which then changes places with the target. So a target may also be an input.
struct Bank<T> {
    columns: Vec<Box<Column<T>>>,
    spare: Box<Column<T>>,
}

impl<T: Element> Bank<T> {
    fn new(columns: usize) -> Bank<T> {
        Bank { columns: vec![Column::filled(T::of(0)); columns], spare: Column::filled(T::of(0)) }
    }

    /// The opcodes that mean the same in both widths.
    #[inline(always)]
    fn arithmetic(&mut self, Instruction { opcode, inputs, .. }: &Instruction) {
        let out = &mut *self.spare;
        if let Opcode::Constant(value) = opcode {
            return out.fill(T::of(*value));
        }
        let (a, b) = (&*self.columns[inputs[0].index], &*self.columns[inputs[1].index]);
        match *opcode {
            Opcode::AddTimes(1) => out.set(|row| b[row].plus(a[row])),
            Opcode::AddTimes(factor) => out.set(|row| b[row].plus(a[row].times(T::of(factor)))),
            Opcode::Multiply => out.set(|row| a[row].times(b[row])),
            Opcode::Extreme(Extreme::Min) => out.set(|row| T::pick(a[row].less(b[row]), a[row], b[row])),
            Opcode::Extreme(Extreme::Max) => out.set(|row| T::pick(a[row].less(b[row]), b[row], a[row])),
            Opcode::Less => out.set(|row| T::of(a[row].less(b[row]).into())),
            Opcode::Equal => out.set(|row| T::of((a[row] == b[row]).into())),
            Opcode::If => {
                let c = &*self.columns[inputs[2].index];
                out.set(|row| T::pick(a[row] != T::of(0), b[row], c[row]));
            }
            _ => unreachable!("the other opcodes have one width"),
        }
    }

    #[inline(always)]
    fn store(&mut self, target: usize) {
        std::mem::swap(&mut self.columns[target], &mut self.spare);
    }
}

trait Element: Copy + Eq {
    fn of(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn less(self, other: Self) -> bool;

    #[inline(always)]
    fn pick(condition: bool, yes: Self, no: Self) -> Self {
        std::hint::select_unpredictable(condition, yes, no)
    }
}

macro_rules! element {
    ($stored:ty, $signed:ty) => {
        impl Element for $stored {
            #[inline(always)]
            fn of(value: i64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
            #[inline(always)]
            fn less(self, other: Self) -> bool {
                (self as $signed) < other as $signed
            }
        }
    };
}
element!(u16, i16);
element!(i64, i64);

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, level: Level) -> Machine<'p> {
        let mut narrow = Bank::new(program.narrow_columns);
        for (column, &value) in narrow.columns[program.dealt_columns..].iter_mut().zip(&program.constants) {
            column.fill(value);
        }
        let remembered = vec![FxHashMap::default(); program.evaluators.len()];
        Machine { program, level, narrow, wide: Bank::new(program.wide_columns), live: Column::filled(0), remembered }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn deals(&mut self) -> DealColumns<'_> {
        let cards = &mut self.narrow.columns[..self.program.dealt_columns];
        DealColumns { cards, live: &mut self.live }
    }

    pub(super) fn narrow_column(&mut self, index: usize) -> &mut Column<u16> {
        &mut self.narrow.columns[index]
    }

    pub(super) fn wide_column(&mut self, index: usize) -> &mut Column<i64> {
        &mut self.wide.columns[index]
    }

    pub(super) fn narrow_result(&self, register: Register) -> &Column<u16> {
        &self.narrow.columns[register.index]
    }

    pub(super) fn wide_result(&self, register: Register) -> &Column<i64> {
        &self.wide.columns[register.index]
    }

    pub fn dealt(&self) -> &[Box<Column<u16>>] {
        &self.narrow.columns[..self.program.dealt_columns]
    }

    /// After a run, 1 in the rows that met every condition. Outputs mean nothing in the other rows.
    pub fn live(&self) -> &Column<u16> {
        &self.live
    }

    /// Ends all live rows after the first `count`. Returns the number of rows up to the last one kept, if it got so far.
    pub fn keep_first(&mut self, count: u64) -> usize {
        if count > ROWS as u64 {
            return ROWS;
        }
        let end = (0..ROWS).filter(|&row| self.live[row] != 0).nth(count as usize - 1).map_or(ROWS, |last| last + 1);
        self.live[end..].fill(0);
        end
    }

    /// The cards of a stored place in one row.
    pub fn place(&self, place: usize, row: usize) -> CardSet {
        let planes = self.program.planes;
        CardSet::from_planes(self.narrow.columns[place * planes..][..planes].iter().map(|column| column[row]))
    }

    /// The cards of every place in one row.
    pub fn deal(&self, layout: &Layout, row: usize) -> Vec<CardSet> {
        let mut places: Vec<CardSet> = (0..layout.stored().len()).map(|place| self.place(place, row)).collect();
        places.push(layout.free - places.iter().copied().collect());
        places
    }

    /// The keys of a packed readout.
    pub fn keys(&self, readout: &Readout) -> &Column<u16> {
        &self.narrow.columns[readout.columns[0].index]
    }

    /// The columns of a readout that is not packed.
    pub fn numerators(&self, readout: &Readout) -> impl Iterator<Item = &Column<i64>> {
        readout.columns.iter().map(|column| &*self.wide.columns[column.index])
    }

    /// What tells one row of a readout from another, packed or not.
    pub fn row_key(&self, readout: &Readout, row: usize) -> Vec<i64> {
        match readout.packed_keys {
            Some(_) => vec![self.keys(readout)[row].into()],
            None => self.numerators(readout).map(|column| column[row]).collect(),
        }
    }

    /// The outputs in one row.
    pub fn values(&self, readout: &Readout, row: usize) -> Vec<Number> {
        if readout.packed_keys.is_some() {
            return readout.unpack(self.keys(readout)[row].into());
        }
        readout.values(&self.row_key(readout, row))
    }

    /// Returns the number of live rows.
    pub fn run(&mut self) -> usize {
        self.run_for(u64::MAX)
    }

    /// The same, but it may end the live rows after the first `wanted` that meet the conditions.
    pub fn run_for(&mut self, wanted: u64) -> usize {
        self.run_on(wanted, &PilesRead::NONE)
    }

    /// If a condition takes a slow search, tests those before it, and ends the live rows after the first `most` that meet
    /// them. Returns the number of rows up to the last one kept, if it got so far.
    pub fn screen(&mut self, most: u64) -> usize {
        let Some(first_slow) = self.program.first_slow_condition() else { return ROWS };
        self.run_first(first_slow, u64::MAX, &PilesRead::NONE);
        self.keep_first(most)
    }

    /// As `run_for`, for a program that reads piles.
    pub(super) fn run_on(&mut self, wanted: u64, piles: &PilesRead) -> usize {
        self.run_first(self.program.instructions.len(), wanted, piles)
    }

    fn run_first(&mut self, instructions: usize, wanted: u64, piles: &PilesRead) -> usize {
        let last_condition = self
            .program
            .instructions
            .iter()
            .rposition(|(instruction, _)| matches!(instruction.opcode, Opcode::Require));
        self.level.run(
            #[inline(always)]
            || {
                for (at, (instruction, target)) in self.program.instructions[..instructions].iter().enumerate() {
                    if matches!(instruction.opcode, Opcode::Require) {
                        let holds = &self.narrow.columns[instruction.inputs[0].index];
                        self.live.iter_mut().zip(holds.iter()).for_each(|(live, holds)| *live &= holds);
                        if self.live_rows() == 0 {
                            return 0;
                        }
                        if Some(at) == last_condition {
                            self.keep_first(wanted);
                        }
                    } else if instruction.width == Width::Narrow {
                        self.run_narrow(instruction, piles);
                        self.narrow.store(*target);
                    } else {
                        self.run_wide(instruction, piles);
                        self.wide.store(*target);
                    }
                }
                self.live_rows()
            },
        )
    }

    #[inline(always)]
    pub fn live_rows(&self) -> usize {
        self.live.iter().fold(0u16, |rows, &live| rows.wrapping_add(live)).into()
    }

    #[inline(always)]
    fn run_narrow(&mut self, instruction: &Instruction, piles: &PilesRead) {
        let (columns, out) = (&self.narrow.columns, &mut *self.narrow.spare);
        let inputs = &instruction.inputs;
        if let Opcode::Convert | Opcode::Quarter(_) = instruction.opcode {
            let wide = &*self.wide.columns[inputs[0].index];
            let shift = if let Opcode::Quarter(quarter) = instruction.opcode { 16 * quarter } else { 0 };
            return out.set(|row| (wide[row] as u64 >> (shift % 64)) as u16);
        }
        let (a, b) = (&*columns[inputs[0].index], &*columns[inputs[1.min(inputs.len() - 1)].index]);
        match instruction.opcode {
            Opcode::And => out.set(|row| a[row] & b[row]),
            Opcode::Or => out.set(|row| a[row] | b[row]),
            Opcode::AndNot => out.set(|row| a[row] & !b[row]),
            Opcode::LowestBit => out.set(|row| a[row] & a[row].wrapping_neg()),
            Opcode::ShiftRight(shift) => out.set(|row| a[row] >> (shift % 16)),
            Opcode::TopRank => out.set(|row| top_rank(a[row])),
            Opcode::CountBits { mask, times } if mask.is_power_of_two() => {
                out.set(|row| b[row].wrapping_add(u16::pick(a[row] & mask != 0, times, 0)));
            }
            Opcode::CountBits { mask, times } => {
                out.set(|row| b[row].wrapping_add(((a[row] & mask).count_ones() as u16).wrapping_mul(times)));
            }
            Opcode::Lookup(table) => self.program.tables[table].narrow.look_up(self.level, a, out),
            Opcode::CardAt(pile) => piles.cards_at(pile, a, out),
            Opcode::Kernel(ref kernel) => {
                let all: SmallVec<[&Column<u16>; 16]> = inputs.iter().map(|input| &*columns[input.index]).collect();
                kernel.run(self.level, &SetColumns { all: &all, live: &self.live }, out);
            }
            _ => self.narrow.arithmetic(instruction),
        }
    }

    #[inline(always)]
    fn run_wide(&mut self, instruction: &Instruction, piles: &PilesRead) {
        match instruction.opcode {
            Opcode::Convert => {
                let narrow = &*self.narrow.columns[instruction.inputs[0].index];
                self.wide.spare.set(|row| (narrow[row] as i16).into());
            }
            Opcode::Lookup(table) => {
                let (table, at) =
                    (&self.program.tables[table].wide, &*self.narrow.columns[instruction.inputs[0].index]);
                self.wide.spare.set(|row| table[usize::from(at[row]) & (table.len() - 1)]);
            }
            Opcode::Weigh { pile, table } => {
                let slice = [0, 1].map(|input| &*self.narrow.columns[instruction.inputs[input].index]);
                piles.weigh(pile, slice, &self.program.tables[table].wide, &mut self.wide.spare);
            }
            Opcode::Quotient => {
                let [a, b] = [0, 1].map(|input| &*self.wide.columns[instruction.inputs[input].index]);
                self.wide.spare.set(|row| quotient(a[row], b[row]));
            }
            Opcode::Evaluate(evaluator) => self.evaluate(evaluator, &instruction.inputs),
            _ => self.wide.arithmetic(instruction),
        }
    }

    fn evaluate(&mut self, evaluator: usize, inputs: &[Register]) {
        let ((exact, grid), remembered) = (&self.program.evaluators[evaluator], &mut self.remembered[evaluator]);
        if remembered.len() > REMEMBERED {
            remembered.clear();
        }
        let mut numerators = Vec::with_capacity(inputs.len());
        for row in (0..ROWS).filter(|&row| self.live[row] != 0) {
            numerators.clear();
            numerators.extend(inputs.iter().map(|input| self.wide.columns[input.index][row]));
            self.wide.spare[row] = remembered.get(&numerators[..]).copied().unwrap_or_else(|| {
                let value =
                    grid.numerator(&exact.run(numerators.iter().copied())[0]).expect("a node's value is on its grid");
                remembered.insert(numerators[..].into(), value);
                value
            });
        }
    }
}
