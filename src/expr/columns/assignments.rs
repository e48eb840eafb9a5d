//! Works out some nodes from those that the lanes hold, and gives them to the lanes.

use std::hint::select_unpredictable;

use itertools::Itertools;

use super::instruction::{Register, Width};
use super::lanes::{Active, LaneLayout, Lanes, Storage};
use super::lower::Lowering;
use super::machine::Machine;
use super::piles::PilesRead;
use super::program::Program;
use crate::base::vector::{Column, Level, ROWS};
use crate::expr::graph::{Graph, NodeId};

/// Rough nanoseconds a lane, to copy a column and to add a slice to a pile.
const COPY_COST: f64 = 0.05;
const SLICE_COST: f64 = 1.5;

/// The target is to take the value of the source. That of a pile is a stack.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub target: NodeId,
    pub source: NodeId,
}

/// Some assignments that are made at once, so that each reads the old values.
#[derive(Debug)]
pub struct LaneProgram {
    program: Program,
    /// From the lanes to the machine, and from the program's results to the lanes.
    loads: Vec<Load>,
    stores: Vec<Store>,
    stacks: Vec<Stack>,
    /// The piles that the program reads.
    piles: Vec<usize>,
    /// The places of the faults among the results.
    faults: Vec<usize>,
    cost: f64,
}

#[derive(Debug)]
struct Load {
    column: usize,
    register: Register,
}

#[derive(Debug)]
struct Store {
    result: usize,
    column: usize,
}

#[derive(Debug)]
struct Stack {
    pile: usize,
    /// The single cards that it begins with. They are laid on the rest, so that the rest need not move.
    on_top: Vec<Single>,
    rest: Vec<Piece>,
}

/// Places among the results: of a card, and of whether it is taken.
#[derive(Clone, Copy, Debug)]
struct Single {
    card: usize,
    len: usize,
}

/// All but `source` are places among the results.
#[derive(Clone, Copy, Debug)]
enum Piece {
    Card(Single),
    Slice { source: usize, passed: usize, len: usize },
}

impl Stack {
    fn new(pile: usize, mut pieces: Vec<Piece>) -> Stack {
        let as_single = |piece: &Piece| if let Piece::Card(single) = *piece { Some(single) } else { None };
        let on_top = pieces.iter().map_while(as_single).collect_vec();
        Stack { pile, rest: pieces.split_off(on_top.len()), on_top }
    }
}

fn columns_of(storage: Storage) -> std::ops::Range<usize> {
    match storage {
        Storage::Narrow(column) | Storage::Wide(column) => column..column + 1,
        Storage::Set { first, planes } => first..first + planes,
        Storage::Pile(_) => 0..0,
    }
}

fn pile_number(layout: &mut LaneLayout, graph: &Graph, pile: NodeId) -> usize {
    let Storage::Pile(number) = layout.storage(graph, pile) else { unreachable!("it is a pile") };
    number
}

impl LaneProgram {
    /// Every way down from a source or a fault must end in a node that is `held`, or in a constant.
    pub fn new(
        graph: &Graph,
        layout: &mut LaneLayout,
        held: &[NodeId],
        assignments: &[Assignment],
        faults: &[NodeId],
    ) -> LaneProgram {
        let is_held = |node: NodeId| held.contains(&node) && !graph.is_constant(node);
        let assignments =
            assignments.iter().filter(|own| own.target != own.source || !is_held(own.target)).collect_vec();
        let faults = faults.iter().copied().filter(|&fault| fault != Graph::FALSE).unique().collect_vec();
        let roots = assignments.iter().map(|own| own.source).chain(faults.iter().copied()).collect_vec();

        let mut lowering = Lowering::new(graph);
        let mut supplied = [0, 0];
        let mut loads = Vec::new();
        for node in graph.leaves(&roots, is_held).into_iter().filter(|&node| !graph.is_pile(node)) {
            let columns = columns_of(layout.storage(graph, node));
            loads.extend(
                columns.zip(lowering.supply(node, &mut supplied)).map(|(column, register)| Load { column, register }),
            );
        }

        let mut results = Vec::new();
        let mut add_result = |register: Register| {
            results.push(register);
            results.len() - 1
        };
        let faults = faults.into_iter().map(|fault| add_result(lowering.count_in(fault))).collect();
        let (mut stores, mut stacks) = (Vec::new(), Vec::new());
        for &&Assignment { target, source } in &assignments {
            let storage = layout.storage(graph, target);
            let registers = match storage {
                Storage::Narrow(_) | Storage::Wide(_) => {
                    vec![lowering.result_on(source, graph.grid(target).expect("it is a number"))]
                }
                Storage::Set { planes, .. } => lowering.result_in(source, planes),
                Storage::Pile(pile) => {
                    let mut pieces = Vec::new();
                    for slice in graph.node(source).operands.chunks(3) {
                        let len = add_result(lowering.count_in(slice[2]));
                        let is_single =
                            !graph.is_pile(slice[0]) || graph.grid(slice[2]).is_some_and(|grid| grid.high <= 1);
                        pieces.push(match is_single {
                            true => Piece::Card(Single { card: add_result(lowering.card_of(slice)), len }),
                            false => {
                                let passed = add_result(lowering.count_in(slice[1]));
                                Piece::Slice { source: pile_number(layout, graph, slice[0]), passed, len }
                            }
                        });
                    }
                    layout.let_move(pile);
                    stacks.push(Stack::new(pile, pieces));
                    Vec::new()
                }
            };
            stores.extend(
                columns_of(storage)
                    .zip(registers)
                    .map(|(column, register)| Store { result: add_result(register), column }),
            );
        }
        let piles = lowering.piles.iter().map(|&pile| pile_number(layout, graph, pile)).collect();
        let program = Program::assemble(lowering, supplied, Vec::new(), results);
        let slices: usize = stacks.iter().map(|stack| stack.on_top.len() + stack.rest.len()).sum();
        let cost = program.step_cost() + COPY_COST * (loads.len() + stores.len()) as f64 + SLICE_COST * slices as f64;
        LaneProgram { program, loads, stores, stacks, piles, faults, cost }
    }

    /// Rough nanoseconds a lane.
    pub fn cost(&self) -> f64 {
        self.cost
    }
}

pub struct LaneMachine<'p> {
    program: &'p LaneProgram,
    /// It is made when it is first needed.
    machine: Option<Machine<'p>>,
}

impl<'p> LaneMachine<'p> {
    pub fn new(program: &'p LaneProgram) -> LaneMachine<'p> {
        LaneMachine { program, machine: None }
    }

    /// The error is the code of a fault that an active lane has. Nothing is assigned then.
    pub fn run(&mut self, lanes: &mut Lanes, active: &Active) -> Result<(), u64> {
        let own = self.program;
        if own.program.results.is_empty() && own.stacks.is_empty() {
            return Ok(());
        }
        let machine = self.machine.get_or_insert_with(|| Machine::new(&own.program, Level::current()));
        machine.deals().live.0 = active.mask().0;
        for &Load { column, register } in &own.loads {
            match register.width {
                Width::Narrow => machine.narrow_column(register.index).0 = lanes.narrow[column].0,
                Width::Wide => machine.wide_column(register.index).0 = lanes.wide[column].0,
            }
        }
        machine.run_on(u64::MAX, &PilesRead { piles: Some(&lanes.piles), numbers: &own.piles, rows: active.list() });
        machine.level().run(
            #[inline(always)]
            || own.assign(machine, lanes, active),
        )
    }
}

impl LaneProgram {
    #[inline(always)]
    fn assign(&self, machine: &Machine, lanes: &mut Lanes, active: &Active) -> Result<(), u64> {
        let (mask, rows) = (active.mask(), active.list());
        let narrow = |result: usize| machine.narrow_result(self.program.results[result]);
        for &fault in &self.faults {
            let code =
                narrow(fault).iter().zip(mask.iter()).map(|(code, is_active)| code * is_active).fold(0, u16::max);
            if code != 0 {
                return Err(code.into());
            }
        }
        for &Store { result, column } in &self.stores {
            match self.program.results[result] {
                Register { width: Width::Narrow, .. } => blend(&mut lanes.narrow[column], narrow(result), mask),
                register => blend(&mut lanes.wide[column], machine.wide_result(register), mask),
            }
        }
        for &Stack { pile, ref rest, .. } in &self.stacks {
            lanes.piles.begin(pile);
            for (nth, &piece) in rest.iter().enumerate() {
                match piece {
                    Piece::Card(Single { card, len }) => lanes.piles.add_card(pile, narrow(card), narrow(len), rows),
                    Piece::Slice { source, passed, len } if nth == 0 && source == pile => {
                        lanes.piles.add_own_slice(pile, [narrow(passed), narrow(len)], rows);
                    }
                    Piece::Slice { source, passed, len } => {
                        lanes.piles.add_slice(pile, source, [narrow(passed), narrow(len)], rows)
                    }
                }
            }
        }
        // These cards may take the places of old ones, which is safe only now that all slices have been copied.
        for stack in &self.stacks {
            for single in stack.on_top.iter().rev() {
                lanes.piles.lay_on_top(stack.pile, narrow(single.card), narrow(single.len), rows);
            }
            lanes.piles.commit(stack.pile, mask);
        }
        Ok(())
    }
}

#[inline(always)]
fn blend<T: Copy>(target: &mut Column<T>, source: &Column<T>, mask: &Column<u16>) {
    for lane in 0..ROWS {
        target[lane] = select_unpredictable(mask[lane] != 0, source[lane], target[lane]);
    }
}
