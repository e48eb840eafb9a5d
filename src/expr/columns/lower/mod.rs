//! Turns the nodes of a graph into instructions.

mod slices;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::instruction::{Instruction, Opcode, Register, Width};
use super::readout::{ExactEvaluator, Readout};
use crate::base::number::{Number, Operator};
use crate::base::vector::SHORT_TABLE;
use crate::expr::graph::{
    Extreme, Graph, Grid, Node, NodeId, Op, PileOp, Selection, SetOperator, TABLE_SIZE, shape_factors,
};

/// Readouts with at most this many possible rows are packed into one narrow column.
const PACKED_KEYS: u64 = 1 << 16;

/// The bits of `register` that are in `mask`. The mask is applied late, because counting bits does it for free.
#[derive(Clone, Copy)]
struct Plane {
    register: Register,
    mask: u16,
}

pub struct Lowering<'a> {
    graph: &'a Graph,
    /// The planes of a deal.
    pub planes: usize,
    pub code: Vec<Instruction>,
    pub tables: Vec<Vec<i64>>,
    pub evaluators: Vec<(ExactEvaluator, Grid)>,
    emitted: FxHashMap<Instruction, Register>,
    numbers: FxHashMap<NodeId, Register>,
    sets: FxHashMap<NodeId, Vec<Plane>>,
    /// The piles that are read, in the order in which a run takes them.
    pub piles: Vec<NodeId>,
}

impl<'a> Lowering<'a> {
    pub fn new(graph: &'a Graph) -> Lowering<'a> {
        Lowering {
            graph,
            planes: graph.layout().free.planes(),
            code: Vec::new(),
            tables: Vec::new(),
            evaluators: Vec::new(),
            emitted: FxHashMap::default(),
            numbers: FxHashMap::default(),
            sets: FxHashMap::default(),
            piles: Vec::new(),
        }
    }

    pub fn require(&mut self, condition: NodeId) {
        self.lower_below(&[condition]);
        let holds = self.number(condition, Grid::TRUTH, Width::Narrow);
        self.emit(Opcode::Require, Width::Narrow, [holds]);
    }

    pub fn readout(&mut self, outputs: &[NodeId]) -> Readout {
        self.lower_below(outputs);
        let graph = self.graph;
        let exact = ExactEvaluator::new(graph, outputs, |id| graph.grid(id).is_some());
        let keys = exact.grids.iter().try_fold(1, |keys: u64, grid| keys.checked_mul(grid.points()));
        let leaves = exact.evaluator.leaves().iter().copied().zip(exact.grids.iter().copied());
        let Some(keys) = keys.filter(|&keys| keys <= PACKED_KEYS) else {
            let columns = leaves.map(|(leaf, grid)| self.number(leaf, grid, Width::Wide)).collect();
            return Readout { exact, columns, packed_keys: None };
        };
        let (mut terms, mut offset, mut stride) = (Vec::new(), 0i64, 1);
        for (leaf, grid) in leaves {
            terms.push((stride, self.number(leaf, grid, Width::Narrow)));
            offset = offset.wrapping_sub(grid.low.wrapping_mul(stride));
            stride *= grid.points() as i64;
        }
        let key = self.linear(offset, terms, Width::Narrow);
        Readout { exact, columns: vec![key], packed_keys: Some(keys as usize) }
    }

    /// Takes a node from the next of the `supplied` columns of each width. A set has one for each plane.
    pub fn supply(&mut self, id: NodeId, supplied: &mut [usize; 2]) -> Vec<Register> {
        let mut next_column = |lowering: &mut Self, width: Width| {
            let index = supplied[width as usize];
            supplied[width as usize] += 1;
            (lowering.emit(Opcode::Dealt(index), width, []), Register { index, width })
        };
        if let Some(grid) = self.graph.grid(id) {
            let (register, column) = next_column(self, Width::of(grid));
            self.numbers.insert(id, register);
            return vec![column];
        }
        let (mut planes, mut columns) = (Vec::new(), Vec::new());
        for _ in 0..self.graph.set_bounds(id).possible.planes() {
            let (register, column) = next_column(self, Width::Narrow);
            planes.push(Plane { register, mask: u16::MAX });
            columns.push(column);
        }
        self.sets.insert(id, planes);
        columns
    }

    /// The column of a number that has a grid, or those of a set.
    pub fn result(&mut self, id: NodeId) -> Vec<Register> {
        self.lower_below(&[id]);
        match self.numbers.get(&id) {
            Some(&register) => vec![register],
            None => (0..self.sets[&id].len()).map(|plane| self.bits(id, plane)).collect(),
        }
    }

    /// The column of a number as its numerator on another grid, which has all its values.
    pub fn result_on(&mut self, id: NodeId, grid: Grid) -> Register {
        self.lower_below(&[id]);
        self.number(id, grid, Width::of(grid))
    }

    /// The narrow column of a whole number that is small, though its grid may not show that.
    pub fn count_in(&mut self, id: NodeId) -> Register {
        self.result_on(id, Grid::TRUTH)
    }

    /// The columns of so many planes of a set.
    pub fn result_in(&mut self, id: NodeId, planes: usize) -> Vec<Register> {
        self.lower_below(&[id]);
        (0..planes).map(|plane| self.bits(id, plane)).collect()
    }

    fn emit(&mut self, opcode: Opcode, width: Width, inputs: impl Into<Vec<Register>>) -> Register {
        let instruction = Instruction { opcode, width, inputs: inputs.into() };
        *self.emitted.entry(instruction).or_insert_with_key(|instruction| {
            self.code.push(instruction.clone());
            Register { index: self.code.len() - 1, width }
        })
    }

    fn narrow(&mut self, opcode: Opcode, inputs: impl Into<Vec<Register>>) -> Register {
        self.emit(opcode, Width::Narrow, inputs)
    }

    fn constant(&mut self, value: i64, width: Width) -> Register {
        self.emit(Opcode::Constant(if width == Width::Narrow { (value as i16).into() } else { value }), width, [])
    }

    fn constant_in(&self, register: Register) -> Option<i64> {
        if let Opcode::Constant(value) = self.code[register.index].opcode { Some(value) } else { None }
    }

    fn lower_below(&mut self, roots: &[NodeId]) {
        let done = |id: NodeId| self.numbers.contains_key(&id) || self.sets.contains_key(&id) || self.graph.is_pile(id);
        for id in self.graph.above_leaves(roots, done) {
            if self.graph.is_set(id) {
                let planes = (0..self.graph.set_bounds(id).possible.planes()).map(|plane| self.lower_plane(id, plane));
                let planes = planes.collect();
                self.sets.insert(id, planes);
            } else if let Some(grid) = self.graph.grid(id) {
                let register = self.lower_number(id, grid).unwrap_or_else(|| self.evaluate(id, grid));
                self.numbers.insert(id, register);
            }
        }
    }

    /// A number that has been lowered, as its numerator on `grid`, in a column of `width`.
    fn number(&mut self, id: NodeId, grid: Grid, width: Width) -> Register {
        let factor = grid.scale / self.graph.grid(id).expect("only numbers with a grid have a column").scale;
        let register = self.converted(self.numbers[&id], width);
        self.linear(0, [(factor, register)], width)
    }

    fn converted(&mut self, register: Register, width: Width) -> Register {
        match self.constant_in(register) {
            _ if register.width == width => register,
            Some(value) => self.constant(value, width),
            None => self.emit(Opcode::Convert, width, [register]),
        }
    }

    fn linear(&mut self, offset: i64, terms: impl IntoIterator<Item = (i64, Register)>, width: Width) -> Register {
        let mut sum = self.constant(offset, width);
        for (factor, term) in terms {
            sum = match (self.constant_in(sum), self.constant_in(term)) {
                (Some(sum), Some(term)) => self.constant(sum.wrapping_add(term.wrapping_mul(factor)), width),
                (Some(0), None) if factor == 1 => term,
                _ => self.emit(Opcode::AddTimes(factor), width, [term, sum]),
            };
        }
        sum
    }

    /// `None` where the node cannot be done in machine integers.
    fn lower_number(&mut self, id: NodeId, grid: Grid) -> Option<Register> {
        let graph = self.graph;
        let Node { op, operands } = graph.node(id);
        let width = Width::of(grid);
        Some(match op {
            Op::Constant(_) => self.constant(grid.low, width),
            Op::Sum { offset, factors } => self.lower_sum(offset, factors, operands, grid)?,
            Op::Extreme(extreme) => {
                let (width, columns) = self.on_one_grid(operands)?;
                columns.into_iter().reduce(|a, b| self.emit(Opcode::Extreme(*extreme), width, [a, b]))?
            }
            Op::Less | Op::Equal => {
                let (width, columns) = self.on_one_grid(operands)?;
                self.emit(if *op == Op::Less { Opcode::Less } else { Opcode::Equal }, width, columns)
            }
            Op::If => {
                let (width, branches) = self.on_one_grid(&operands[1..])?;
                let condition = self.number(operands[0], Grid::TRUTH, width);
                self.emit(Opcode::If, width, [condition, branches[0], branches[1]])
            }
            Op::Apply(Operator::Multiply) => {
                let factors = operands.iter().map(|factor| self.converted(self.numbers[factor], width)).collect_vec();
                self.emit(Opcode::Multiply, width, factors)
            }
            Op::Table(table) => {
                let domain = graph.grid(operands[0]).filter(|domain| domain.points() <= TABLE_SIZE as u64)?;
                // An argument indexes the table by its low bits, which differ within so short a range.
                let size = (domain.points() as usize).next_power_of_two().max(SHORT_TABLE);
                let mut entries = vec![grid.low; size];
                for numerator in domain.low..=domain.high {
                    entries[numerator as usize % size] = grid.numerator(table.get(&domain.number(numerator)))?;
                }
                let index = self.table(entries);
                let argument = self.number(operands[0], domain, Width::Narrow);
                self.emit(Opcode::Lookup(index), width, [argument])
            }
            Op::Shape { most } => {
                let (_, mut lengths) = self.on_one_grid(operands)?;
                for (a, b) in (0..lengths.len()).tuple_combinations() {
                    [lengths[a], lengths[b]] = [Extreme::Max, Extreme::Min]
                        .map(|end| self.narrow(Opcode::Extreme(end), [lengths[a], lengths[b]]));
                }
                let lengths = lengths.into_iter().map(|length| self.converted(length, width)).collect_vec();
                self.linear(0, shape_factors(operands.len(), *most).into_iter().zip(lengths), width)
            }
            Op::Len => {
                let zero = self.constant(0, Width::Narrow);
                self.count(operands[0], 1, zero)
            }
            Op::TopRank => {
                let ranks = self.ranks(operands[0]);
                self.narrow(Opcode::TopRank, [ranks])
            }
            Op::Holding { shift } => {
                let ranks = self.ranks(operands[0]);
                self.narrow(Opcode::ShiftRight(*shift), [ranks])
            }
            Op::Kernel(kernel) => {
                let mut inputs = Vec::new();
                for &operand in operands {
                    match graph.grid(operand) {
                        Some(count) => inputs.push(self.number(operand, count, Width::Narrow)),
                        None => inputs.extend((0..kernel.planes()).map(|plane| self.bits(operand, plane))),
                    }
                }
                self.narrow(Opcode::Kernel(kernel.clone()), inputs)
            }
            Op::Within(_) => self.lower_within(operands[0], grid)?,
            Op::Quotient => {
                let common = graph.grid(operands[0])?.union(graph.grid(operands[1])?)?;
                let inputs = operands.iter().map(|&operand| self.number(operand, common, Width::Wide)).collect_vec();
                self.emit(Opcode::Quotient, Width::Wide, inputs)
            }
            Op::Pile(PileOp::Weigh(weights)) => self.weigh(operands, weights),
            Op::Input(_) | Op::Apply(_) | Op::Fails(_) | Op::Digit(_) => return None,
            Op::Step(_) => unreachable!("a step is supplied"),
            Op::Cards(_) | Op::Combine(_) | Op::Lowest | Op::WithoutLowest | Op::Pile(_) => {
                unreachable!("a set has no grid")
            }
        })
    }

    fn table(&mut self, entries: Vec<i64>) -> usize {
        self.tables.iter().position(|known| *known == entries).unwrap_or_else(|| {
            self.tables.push(entries);
            self.tables.len() - 1
        })
    }

    /// `None` if the number may lie between the points of the grid.
    fn lower_within(&mut self, id: NodeId, grid: Grid) -> Option<Register> {
        let both = self.graph.grid(id)?.union(grid).filter(|both| both.scale == grid.scale)?;
        let width = Width::of(both);
        let number = self.number(id, both, width);
        let [low, high] = [grid.low, grid.high].map(|end| self.constant(end, width));
        let is_above = self.emit(Opcode::Less, width, [high, number]);
        let at_least_low = self.emit(Opcode::Extreme(Extreme::Max), width, [number, low]);
        Some(self.emit(Opcode::If, width, [is_above, low, at_least_low]))
    }

    fn on_one_grid(&mut self, numbers: &[NodeId]) -> Option<(Width, Vec<Register>)> {
        let grid = numbers.iter().map(|&id| self.graph.grid(id)).reduce(|a, b| a?.union(b?))??;
        let width = Width::of(grid);
        Some((width, numbers.iter().map(|&id| self.number(id, grid, width)).collect()))
    }

    fn lower_sum(&mut self, offset: &Number, factors: &[Number], terms: &[NodeId], grid: Grid) -> Option<Register> {
        let width = Width::of(grid);
        let mut sum = self.constant(grid.numerator(offset)?, width);
        for (factor, &term) in factors.iter().zip(terms) {
            let times = grid.numerator(&(factor * &self.graph.grid(term)?.number(1)))?;
            sum = match self.graph.node(term) {
                // A count that is supplied comes without its set.
                Node { op: Op::Len, operands } if width == Width::Narrow && self.sets.contains_key(&operands[0]) => {
                    self.count(operands[0], times as u16, sum)
                }
                _ => {
                    let term = self.converted(self.numbers[&term], width);
                    self.linear(0, [(1, sum), (times, term)], width)
                }
            };
        }
        Some(sum)
    }

    fn evaluate(&mut self, id: NodeId, grid: Grid) -> Register {
        let graph = self.graph;
        let exact = ExactEvaluator::new(graph, &[id], |below| below != id && graph.grid(below).is_some());
        let leaves = exact.evaluator.leaves().iter().map(|leaf| self.converted(self.numbers[leaf], Width::Wide));
        let leaves = leaves.collect_vec();
        self.evaluators.push((exact, grid));
        self.emit(Opcode::Evaluate(self.evaluators.len() - 1), Width::Wide, leaves)
    }

    /// `sum` plus `times` the size of `set`.
    fn count(&mut self, set: NodeId, times: u16, sum: Register) -> Register {
        let planes = self.sets[&set].clone().into_iter().filter(|plane| plane.mask != 0);
        planes
            .fold(sum, |sum, Plane { register, mask }| self.narrow(Opcode::CountBits { mask, times }, [register, sum]))
    }

    fn ranks(&mut self, set: NodeId) -> Register {
        let suits = (0..4).map(|suit| self.bits(set, suit)).collect_vec();
        self.union(suits)
    }

    fn union(&mut self, columns: Vec<Register>) -> Register {
        let columns = columns.into_iter().filter(|&column| self.constant_in(column) != Some(0)).collect_vec();
        let union = columns.into_iter().reduce(|a, b| self.narrow(Opcode::Or, [a, b]));
        union.unwrap_or_else(|| self.constant(0, Width::Narrow))
    }

    fn bits(&mut self, set: NodeId, plane: usize) -> Register {
        match self.sets[&set].get(plane) {
            Some(&plane) => self.masked(plane),
            None => self.constant(0, Width::Narrow),
        }
    }

    fn masked(&mut self, Plane { register, mask }: Plane) -> Register {
        match (mask, self.constant(mask.into(), Width::Narrow)) {
            (0, zero) => zero,
            (u16::MAX, _) => register,
            (_, mask) => self.narrow(Opcode::And, [register, mask]),
        }
    }

    fn lower_plane(&mut self, set: NodeId, plane: usize) -> Plane {
        let graph = self.graph;
        let Node { op, operands } = graph.node(set);
        let register = match op {
            Op::Cards(selection) => return self.select(selection, plane),
            Op::Combine(SetOperator::Intersection) if operands.iter().any(|&side| graph.is_constant(side)) => {
                let varying = operands[usize::from(graph.is_constant(operands[0]))];
                return Plane {
                    register: self.bits(varying, plane),
                    mask: graph.set_bounds(set).possible.plane(plane),
                };
            }
            Op::Combine(operator) => {
                let sides = [self.bits(operands[0], plane), self.bits(operands[1], plane)];
                match operator {
                    SetOperator::Union => self.union(sides.to_vec()),
                    SetOperator::Intersection => self.narrow(Opcode::And, sides),
                    SetOperator::Difference => self.narrow(Opcode::AndNot, sides),
                }
            }
            Op::If => {
                let condition = self.number(operands[0], Grid::TRUTH, Width::Narrow);
                let inputs = [condition, self.bits(operands[1], plane), self.bits(operands[2], plane)];
                self.narrow(Opcode::If, inputs)
            }
            Op::Lowest | Op::WithoutLowest => {
                let earlier = (0..plane).map(|earlier| self.bits(operands[0], earlier)).collect();
                let (earlier, bits) = (self.union(earlier), self.bits(operands[0], plane));
                let (zero, lowest) = (self.constant(0, Width::Narrow), self.narrow(Opcode::LowestBit, [bits]));
                let lowest = self.narrow(Opcode::If, [earlier, zero, lowest]);
                if *op == Op::Lowest { lowest } else { self.narrow(Opcode::AndNot, [bits, lowest]) }
            }
            Op::Pile(_) => self.plane_of_slice(operands, plane),
            Op::Step(_) => unreachable!("a step is supplied"),
            Op::Within(_)
            | Op::Quotient
            | Op::Digit(_)
            | Op::Constant(_)
            | Op::Input(_)
            | Op::Sum { .. }
            | Op::Extreme(_)
            | Op::Less
            | Op::Equal
            | Op::Apply(_)
            | Op::Fails(_)
            | Op::Table(_)
            | Op::Shape { .. }
            | Op::Len
            | Op::TopRank
            | Op::Holding { .. }
            | Op::Kernel(_) => unreachable!("a number has no planes"),
        };
        Plane { register, mask: u16::MAX }
    }

    fn select(&mut self, selection: &Selection, plane: usize) -> Plane {
        let (certain, free) = (selection.certain().plane(plane), self.graph.layout().free.plane(plane));
        let mut parts = Vec::new();
        for (places, mask) in selection.runs() {
            let mask = mask.plane(plane) & !certain;
            if mask != 0 {
                let mask = if mask | certain & free == free { u16::MAX } else { mask };
                parts.extend(places.map(|place| Plane { register: self.dealt(place, plane), mask }));
            }
        }
        if let ([only], 0) = (&parts[..], certain) {
            return *only;
        }
        let mut columns = parts.into_iter().map(|part| self.masked(part)).collect_vec();
        columns.push(self.constant(certain.into(), Width::Narrow));
        let register = self.union(columns);
        Plane { register, mask: if self.constant_in(register) == Some(0) { 0 } else { u16::MAX } }
    }

    fn dealt(&mut self, place: usize, plane: usize) -> Register {
        let layout = self.graph.layout();
        if place < layout.stored().len() {
            return self.narrow(Opcode::Dealt(place * self.planes + plane), []);
        }
        let others = (0..place).map(|other| self.dealt(other, plane)).collect();
        let inputs = [self.constant(layout.free.plane(plane).into(), Width::Narrow), self.union(others)];
        self.narrow(Opcode::AndNot, inputs)
    }
}
