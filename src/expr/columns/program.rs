//! A finished list of instructions, with columns assigned.

use itertools::Itertools;

use super::instruction::{Instruction, Opcode, Register, Width};
use super::lower::Lowering;
use super::readout::{ExactEvaluator, Readout};
use crate::base::vector::LookupTable;
use crate::expr::graph::{Graph, Grid, NodeId, Op};

/// One table, for results of either width.
#[derive(Debug)]
pub(super) struct TableEntries {
    pub narrow: LookupTable,
    pub wide: Vec<i64>,
}

impl TableEntries {
    fn new(wide: Vec<i64>) -> TableEntries {
        TableEntries { narrow: LookupTable::new(wide.iter().map(|&entry| entry as u16).collect()), wide }
    }
}

#[derive(Debug)]
pub struct Program {
    /// Each instruction and the column that it writes.
    pub(super) instructions: Vec<(Instruction, usize)>,
    pub(super) tables: Vec<TableEntries>,
    pub(super) evaluators: Vec<(ExactEvaluator, Grid)>,
    /// The narrow columns are the deal's, then these constants, then the working ones.
    pub(super) constants: Vec<u16>,
    pub(super) planes: usize,
    pub(super) dealt_columns: usize,
    /// The wide columns are these, which are filled before a run, and then the working ones.
    pub(super) supplied_wide_columns: usize,
    /// Columns that are read after a run, beside those of the readouts.
    pub(super) results: Vec<Register>,
    pub(super) narrow_columns: usize,
    pub(super) wide_columns: usize,
    pub readouts: Vec<Readout>,
}

impl Program {
    /// Keeps the deals that meet every condition, and computes each group of outputs for them.
    pub fn new(graph: &Graph, conditions: &[NodeId], outputs: &[Vec<NodeId>]) -> Program {
        let mut lowering = Lowering::new(graph);
        // Costly conditions come last, so that they see fewer rows.
        let cost = |id: NodeId| if let Op::Kernel(kernel) = &graph.node(id).op { kernel.cost() as usize } else { 1 };
        let total_cost = |condition: &NodeId| graph.below(&[*condition]).into_iter().map(cost).sum::<usize>();
        conditions.iter().copied().sorted_by_cached_key(total_cost).for_each(|condition| lowering.require(condition));
        let readouts = outputs.iter().map(|group| lowering.readout(group)).collect();
        let dealt_columns = graph.layout().stored().len() * lowering.planes;
        Program::assemble(lowering, [dealt_columns, 0], readouts, Vec::new())
    }

    /// `supplied` is the number of narrow and of wide columns that are filled before a run.
    pub(super) fn assemble(
        lowering: Lowering,
        supplied: [usize; 2],
        readouts: Vec<Readout>,
        results: Vec<Register>,
    ) -> Program {
        let Lowering { code, tables, evaluators, planes, .. } = lowering;
        let [dealt_columns, supplied_wide_columns] = supplied;
        let mut program = Program {
            instructions: Vec::new(),
            tables: tables.into_iter().map(TableEntries::new).collect(),
            evaluators,
            constants: Vec::new(),
            planes,
            dealt_columns,
            supplied_wide_columns,
            results,
            narrow_columns: 0,
            wide_columns: 0,
            readouts,
        };
        program.assign_columns(code);
        program
    }

    /// Drops what nothing reads and reuses a column after its last reader, so that the columns stay in the cache.
    fn assign_columns(&mut self, code: Vec<Instruction>) {
        let mut last_reader = vec![None; code.len()];
        self.readouts
            .iter()
            .flat_map(|readout| &readout.columns)
            .chain(&self.results)
            .for_each(|out| last_reader[out.index] = Some(usize::MAX));
        for (at, instruction) in code.iter().enumerate().rev() {
            if instruction.opcode == Opcode::Require {
                last_reader[at] = Some(at);
            }
            if last_reader[at].is_some() {
                instruction
                    .inputs
                    .iter()
                    .for_each(|input| last_reader[input.index] = last_reader[input.index].or(Some(at)));
            }
        }
        let mut assigned = vec![None; code.len()];
        for (at, instruction) in code.iter().enumerate().filter(|&(at, _)| last_reader[at].is_some()) {
            match (&instruction.opcode, instruction.width) {
                (Opcode::Dealt(column), _) => assigned[at] = Some(*column),
                (Opcode::Constant(value), Width::Narrow) => {
                    assigned[at] = Some(self.dealt_columns + self.constants.len());
                    self.constants.push(*value as u16);
                }
                _ => {}
            }
        }
        let reserved = [self.dealt_columns + self.constants.len(), self.supplied_wide_columns];
        let (mut free, mut used) = ([Vec::new(), Vec::new()], reserved);
        let column_of = |assigned: &[Option<usize>], register: &Register| Register {
            index: assigned[register.index].expect("a column is written before it is read"),
            ..*register
        };
        for (at, instruction) in code.into_iter().enumerate() {
            if last_reader[at].is_none() || assigned[at].is_some() {
                continue;
            }
            for input in instruction.inputs.iter().unique().filter(|input| last_reader[input.index] == Some(at)) {
                let column = column_of(&assigned, input);
                if column.index >= reserved[column.width as usize] {
                    free[column.width as usize].push(column.index);
                }
            }
            let bank = instruction.width as usize;
            let target = free[bank].pop().unwrap_or_else(|| {
                used[bank] += 1;
                used[bank] - 1
            });
            if instruction.opcode == Opcode::Require {
                free[bank].push(target);
            }
            assigned[at] = Some(target);
            let inputs = instruction.inputs.iter().map(|input| column_of(&assigned, input)).collect();
            self.instructions.push((Instruction { inputs, ..instruction }, target));
        }
        for column in self.readouts.iter_mut().flat_map(|readout| &mut readout.columns).chain(&mut self.results) {
            *column = column_of(&assigned, column);
        }
        [self.narrow_columns, self.wide_columns] = used;
    }

    /// Rough nanoseconds a deal, tallying included. The figures are fixed, so that plans are the same everywhere.
    pub fn cost(&self) -> f64 {
        let tally = |readout: &Readout| if readout.packed_keys.is_some() { 1.0 } else { 25.0 };
        self.step_cost() + self.readouts.iter().map(tally).sum::<f64>()
    }

    /// The part of the cost that goes to searches: in the conditions, and after them.
    pub fn search_costs(&self) -> [f64; 2] {
        let outputs =
            self.instructions.iter().rposition(|(instruction, _)| instruction.opcode == Opcode::Require).unwrap_or(0);
        let search = |(instruction, _): &(Instruction, usize)| match &instruction.opcode {
            Opcode::Kernel(kernel) if kernel.is_search() => kernel.cost(),
            _ => 0.0,
        };
        [&self.instructions[..outputs], &self.instructions[outputs..]]
            .map(|instructions| instructions.iter().map(search).sum())
    }

    /// The place of the first slow search, if a condition comes after it.
    pub(super) fn first_slow_condition(&self) -> Option<usize> {
        let opcodes = || self.instructions.iter().map(|(instruction, _)| &instruction.opcode);
        let first_slow = opcodes().position(|opcode| matches!(opcode, Opcode::Kernel(kernel) if kernel.is_slow()))?;
        opcodes().skip(first_slow).contains(&Opcode::Require).then_some(first_slow)
    }

    /// The cost without tallying.
    pub fn step_cost(&self) -> f64 {
        let cost = |(instruction, _): &(Instruction, usize)| match (&instruction.opcode, instruction.width) {
            (Opcode::Kernel(kernel), _) => kernel.cost(),
            (Opcode::Evaluate(index), _) => 15.0 + 5.0 * self.evaluators[*index].0.evaluator.steps() as f64,
            (Opcode::Lookup(_), _) => 0.4,
            (Opcode::CardAt(_) | Opcode::Quotient, _) => 1.5,
            (Opcode::Weigh { .. }, _) => 10.0,
            (_, Width::Wide) => 0.25,
            (Opcode::CountBits { .. } | Opcode::TopRank, _) => 0.08,
            (_, Width::Narrow) => 0.04,
        };
        self.instructions.iter().map(cost).sum()
    }
}
