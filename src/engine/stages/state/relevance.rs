//! What can no longer matter in a state is forgotten, so that more states are alike.
//!
//! A player who has folded or bust loses whatever the dealer draws, and a hand that was redrawn is never read again.
//! This is liveness analysis with conditions: a node is *needed* unless the numbers of the state show that every `if`
//! above it goes the other way. Conditions on the future are judged by interval arithmetic.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::layout::{Holds, RowLayout};
use super::rows::Rows;
use crate::base::number::Operator;
use crate::base::stack;
use crate::engine::stages::game::Game;
use crate::engine::stages::meter::Meter;
use crate::expr::columns::{Field, RowProgram};
use crate::expr::graph::{Extreme, Gives, Graph, Node, NodeId, Op, Part};
use crate::expr::stages::Action;

/// The analysis goes through the graph once for each step.
const MOST_VISITS: usize = 200_000;

#[derive(Debug)]
pub struct Relevance {
    /// From a row to its flags, each of which says whether something is needed.
    program: RowProgram,
    flags: usize,
    masks: Vec<Mask>,
    skipping: Option<usize>,
}

/// Words that are set to `blank` unless a flag is up.
#[derive(Debug)]
struct Mask {
    flag: usize,
    words: Range<usize>,
    blank: u64,
}

/// What the steps from some step on read.
pub struct Future<'a> {
    game: &'a Game,
    /// What is needed in every deal.
    roots: Vec<NodeId>,
    /// For each step, what it reads if it is made, and whether it always is.
    steps: FxHashMap<usize, StepReads>,
}

struct StepReads {
    nodes: Vec<NodeId>,
    is_never_skipped: bool,
}

/// Bounds on a number of the future, as nodes over the numbers of a state.
#[derive(Clone, Copy)]
struct Interval {
    low: NodeId,
    high: NodeId,
}

struct Analysis<'a> {
    game: &'a Game,
    step: usize,
    layout: &'a RowLayout,
    /// Its leaves are the numbers of a state.
    graph: Graph,
    leaves: Vec<Field>,
    intervals: FxHashMap<NodeId, Interval>,
    /// For each node of the game, the conditions under any of which it is needed.
    needs: FxHashMap<NodeId, Vec<NodeId>>,
}

impl<'a> Future<'a> {
    /// `None` if the game is too large for the analysis.
    pub fn new(game: &'a Game, steps: Range<usize>, roots: &[NodeId]) -> Option<Future<'a>> {
        let future = Future { game, roots: roots.to_vec(), steps: FxHashMap::default() };
        (steps.len() * game.nodes().count() <= MOST_VISITS).then_some(future)
    }

    /// Adds the step before those that it has. `always` is needed even if the step is left out.
    pub fn add(&mut self, step: usize, reads: &[NodeId], always: &[NodeId], is_never_skipped: bool) {
        let written = &self.game.steps[step];
        let mut nodes = reads.to_vec();
        nodes.extend(written.pack().map(|pack| pack.barred));
        if let Action::Draw { size, .. } = written.action {
            nodes.push(size);
        }
        self.roots.extend(always.iter().chain([&written.fault]));
        let has_test_that_can_fail = matches!(written.action, Action::DrawUntil { fault, .. } if fault != Graph::FALSE);
        self.steps.insert(step, StepReads { nodes, is_never_skipped: is_never_skipped || has_test_that_can_fail });
    }
}

impl Relevance {
    /// `None` if everything always matters. The layout gets a word for skipping the step, if it needs one.
    pub fn find(future: &Future, step: usize, layout: &mut RowLayout) -> Option<Relevance> {
        let game = future.game;
        let graph = Graph::new(game.graph.layout().clone());
        let mut analysis = Analysis {
            game,
            step,
            layout,
            graph,
            leaves: Vec::new(),
            intervals: FxHashMap::default(),
            needs: FxHashMap::default(),
        };
        let is_step_needed = analysis.run(future);

        let mut flags: Vec<NodeId> = Vec::new();
        let mut flag_of = |condition: NodeId| {
            flags.iter().position(|&flag| flag == condition).unwrap_or_else(|| {
                flags.push(condition);
                flags.len() - 1
            })
        };
        let mut masks = Vec::new();
        for variable in &analysis.layout.variables {
            let (condition, blank) = match variable.holds {
                Holds::Node(node) if game.level(node) <= step => {
                    (analysis.need_of(node), game.graph.grid(node).map_or(0, |grid| grid.low as u64))
                }
                _ => (is_step_needed, 0),
            };
            if condition != Graph::TRUE {
                masks.push(Mask { flag: flag_of(condition), words: analysis.layout.words_of(variable), blank });
            }
        }
        let Analysis { graph, leaves, .. } = analysis;
        let can_be_skipped = is_step_needed != Graph::TRUE && !matches!(game.steps[step].action, Action::Draw { .. });
        let skipping = can_be_skipped.then(|| layout.add_skipping());
        masks.extend(skipping.map(|offset| Mask {
            flag: flag_of(is_step_needed),
            words: offset..offset + 1,
            blank: 1,
        }));

        let outputs = flags.iter().zip(0..).map(|(&node, offset)| Field { node, offset }).collect_vec();
        (!masks.is_empty()).then(|| Relevance {
            program: RowProgram::new(&graph, &leaves, &outputs),
            flags: flags.len(),
            masks,
            skipping,
        })
    }

    pub fn forget(&self, rows: &mut Rows, meter: &Meter) {
        let flags = rows.outputs_of(&self.program, self.flags);
        meter.add(rows.len() as f64 * (self.program.cost() + self.masks.len() as f64));
        for (row, flags) in rows.iter_mut().zip(flags.iter()).filter(|(_, flags)| flags.contains(&0)) {
            for mask in self.masks.iter().filter(|mask| flags[mask.flag] == 0) {
                row[mask.words.clone()].fill(mask.blank);
            }
        }
    }

    #[inline]
    pub fn is_skipped(&self, row: &[u64]) -> bool {
        self.skipping.is_some_and(|offset| row[offset] != 0)
    }
}

impl Analysis<'_> {
    /// Passes needs down from the roots to the variables of the state. Returns the condition for the step itself.
    fn run(&mut self, future: &Future) -> NodeId {
        let game = self.game;
        let is_variable = |node: NodeId| self.layout.offset_of(node).is_some();
        let all = future.steps.values().flat_map(|reads| &reads.nodes).chain(&future.roots).copied().collect_vec();
        let mut nodes = game.graph.below_until(&all, is_variable);
        nodes.sort_by_key(|&node| Reverse((game.level(node), node)));
        future.roots.iter().for_each(|&root| self.require(root, Graph::TRUE));

        let mut is_needed = Graph::TRUE;
        let mut nodes = nodes.into_iter().peekable();
        for step in future.steps.keys().copied().sorted().rev() {
            let mut conditions = Vec::from_iter(future.steps[&step].is_never_skipped.then_some(Graph::TRUE));
            while let Some(node) = nodes.next_if(|&node| game.level(node) > step) {
                let condition = self.pass_down(node);
                let is_given_by_the_step = is_variable(node) || matches!(game.graph.node(node).op, Op::Step(_));
                conditions.extend(is_given_by_the_step.then_some(condition));
            }
            is_needed = self.graph.any(conditions);
            let is_from_before = |node: NodeId| game.level(node) <= step || is_variable(node);
            for node in game.graph.below_until(&future.steps[&step].nodes, is_from_before) {
                self.require(node, is_needed);
            }
        }
        nodes.for_each(|node| _ = self.pass_down(node));
        is_needed
    }

    fn require(&mut self, node: NodeId, condition: NodeId) {
        self.needs.entry(node).or_default().push(condition);
    }

    fn need_of(&mut self, node: NodeId) -> NodeId {
        match self.needs.get(&node) {
            Some(conditions) if conditions.contains(&Graph::TRUE) => Graph::TRUE,
            conditions => self.graph.any(conditions.into_iter().flatten().copied()),
        }
    }

    /// Returns when the node itself is needed.
    fn pass_down(&mut self, node: NodeId) -> NodeId {
        let needed = self.need_of(node);
        if self.layout.offset_of(node).is_none() {
            for (at, &operand) in self.game.graph.node(node).operands.iter().enumerate() {
                let may_count = self.may_count(node, at);
                let condition = if may_count == Graph::TRUE { needed } else { self.graph.all([needed, may_count]) };
                self.require(operand, condition);
            }
        }
        needed
    }

    /// Whether an operand may have a bearing on its node. The operand that tells so always has one.
    fn may_count(&mut self, node: NodeId, operand: usize) -> NodeId {
        let graph = &self.game.graph;
        let Node { op, operands } = graph.node(node);
        let known = operands.iter().position(|&other| self.is_known(other)).filter(|&known| known != operand);
        match (op, known, graph.grid(node)) {
            (Op::If, ..) if operand > 0 => {
                let condition = self.interval(operands[0]);
                if operand == 1 { condition.high } else { self.graph.not(condition.low) }
            }
            (Op::Apply(Operator::Multiply), Some(known), _) => {
                let factor = self.interval(operands[known]).low;
                let is_zero = self.graph.equals(factor, 0);
                self.graph.not(is_zero)
            }
            (Op::Extreme(extreme), Some(known), Some(grid)) => {
                let furthest = grid.number(if *extreme == Extreme::Min { grid.low } else { grid.high });
                let so_far = self.interval(operands[known]).low;
                let is_decided = self.graph.equals(so_far, furthest);
                self.graph.not(is_decided)
            }
            _ => Graph::TRUE,
        }
    }

    /// Whether it is a number that the state holds.
    fn is_known(&self, node: NodeId) -> bool {
        let graph = &self.game.graph;
        let is_past = (1..=self.step).contains(&self.game.level(node));
        is_past && graph.grid(node).is_some() && self.layout.offset_of(node).is_some()
    }

    /// Of a number that has a grid.
    fn interval(&mut self, node: NodeId) -> Interval {
        if let Some(&interval) = self.intervals.get(&node) {
            return interval;
        }
        let grid = self.game.graph.grid(node).expect("only such numbers are bounded");
        let interval = match self.layout.offset_of(node).filter(|_| self.is_known(node)) {
            Some(offset) => {
                let gives = Gives::Part(Part::Digit(0), grid);
                let leaf = self.graph.result_of(offset, gives);
                self.leaves.push(Field { node: leaf, offset });
                Interval { low: leaf, high: leaf }
            }
            None => stack::descend(|| self.interval_from_operands(node)).unwrap_or_else(|| Interval {
                low: self.graph.number(grid.number(grid.low)),
                high: self.graph.number(grid.number(grid.high)),
            }),
        };
        self.intervals.insert(node, interval);
        interval
    }

    fn interval_from_operands(&mut self, node: NodeId) -> Option<Interval> {
        let game = self.game;
        let Node { op, operands } = game.graph.node(node);
        let is_bounded = matches!(op, Op::Sum { .. } | Op::Extreme(_) | Op::Less | Op::Equal | Op::If);
        if !is_bounded || operands.iter().any(|&operand| game.graph.grid(operand).is_none()) {
            return None;
        }
        let parts = operands.iter().map(|&operand| self.interval(operand)).collect_vec();
        let graph = &mut self.graph;
        let (lows, highs) =
            (parts.iter().map(|part| part.low).collect_vec(), parts.iter().map(|part| part.high).collect_vec());
        let (low, high) = match op {
            Op::Sum { factors, .. } => {
                let ends = |own: &[NodeId], other: &[NodeId]| {
                    let pick = |at: usize| if factors[at].is_negative() { other[at] } else { own[at] };
                    (0..factors.len()).map(pick).collect_vec()
                };
                (graph.add(op.clone(), ends(&lows, &highs)), graph.add(op.clone(), ends(&highs, &lows)))
            }
            Op::Less => (graph.less(highs[0], lows[1]), graph.less(lows[0], highs[1])),
            Op::Equal => {
                let surely = [graph.at_most(highs[0], lows[1]), graph.at_most(highs[1], lows[0])];
                let possibly = [graph.at_most(lows[0], highs[1]), graph.at_most(lows[1], highs[0])];
                (graph.all(surely), graph.all(possibly))
            }
            Op::If => {
                let mut bound = |ends: &[NodeId], extreme: Extreme| {
                    let either = graph.add(Op::Extreme(extreme), [ends[1], ends[2]]);
                    let unless_sure = graph.choose(highs[0], either, ends[2]);
                    graph.choose(lows[0], ends[1], unless_sure)
                };
                (bound(&lows, Extreme::Min), bound(&highs, Extreme::Max))
            }
            _ => (graph.add(op.clone(), lows), graph.add(op.clone(), highs)),
        };
        (graph.grid(low).is_some() && graph.grid(high).is_some()).then_some(Interval { low, high })
    }
}
