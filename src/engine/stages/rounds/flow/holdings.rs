//! Finds what each block holds. It is the liveness analysis of a compiler: it goes backwards through the blocks, again
//! and again, until the tests of the rounds hold no more than before.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::stages::game::Game;
use crate::expr::graph::{NodeId, Op};
use crate::expr::stages::Step;

/// A block, before it has a layout and programs.
pub struct Draft {
    pub place: usize,
    pub kind: Kind,
    /// What its act reads, each as a field of its own.
    pub inputs: Vec<NodeId>,
    /// What it works out from its fields before it acts.
    pub reads: Vec<NodeId>,
    pub routes: Vec<Route>,
    pub held: Vec<NodeId>,
    /// What its act gives. That of a subgame depends on what is read later.
    pub given: Vec<NodeId>,
    /// What a subgame reads of the past.
    pub subgame_inputs: Vec<NodeId>,
}

#[derive(Clone)]
pub enum Kind {
    /// The places of the variables of its round.
    Test(Range<usize>),
    Step,
    /// The places of its steps.
    Subgame(Range<usize>),
    /// The place of its ending.
    Score(usize),
}

/// An exit, before it has a program.
#[derive(Default)]
pub struct Route {
    pub target: usize,
    /// The variables that get a value on the way.
    pub updates: FxHashMap<NodeId, Update>,
    pub faults: Vec<NodeId>,
    /// For each sum.
    pub increments: Vec<Option<NodeId>>,
}

#[derive(Clone, Copy)]
pub struct Update {
    pub value: NodeId,
    pub overflow: NodeId,
}

impl Route {
    pub fn source_of(&self, node: NodeId) -> NodeId {
        self.updates.get(&node).map_or(node, |update| update.value)
    }

    /// With the overflows of the variables that are among the `held` nodes of its target.
    pub fn faults_for(&self, held: &[NodeId]) -> Vec<NodeId> {
        let overflows = held.iter().filter_map(|node| self.updates.get(node)).map(|update| update.overflow);
        self.faults.iter().copied().chain(overflows).collect()
    }

    /// All that it works out.
    pub fn roots(&self, held: &[NodeId]) -> Vec<NodeId> {
        let sources = held.iter().map(|&node| self.source_of(node));
        sources.chain(self.faults_for(held)).chain(self.increments.iter().flatten().copied()).collect()
    }
}

pub fn find_holdings(game: &Game, drafts: &mut [Draft]) {
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for block in (0..drafts.len()).rev() {
            let of_routes = drafts[block].routes.iter().flat_map(|route| route.roots(&drafts[route.target].held));
            let needed = of_routes.chain(drafts[block].reads.iter().copied()).collect_vec();
            let draft = &mut drafts[block];
            let mut held = match draft.kind.clone() {
                Kind::Test(variables) => {
                    let is_a_variable =
                        |node: NodeId| is_a_leaf(game, node) && variables.contains(&(game.level(node) - 1));
                    game.graph.leaves(&needed, |node| is_known(game, node, variables.start) || is_a_variable(node))
                }
                Kind::Subgame(steps) => hold_for_a_subgame(game, draft, steps, &needed),
                Kind::Step | Kind::Score(_) => game.graph.leaves(&needed, |node| is_known(game, node, draft.place)),
            };
            held.extend(&draft.inputs);
            let held = held.into_iter().sorted().dedup().collect_vec();
            has_grown |= held != draft.held;
            draft.held = held;
        }
    }
}

fn is_a_leaf(game: &Game, node: NodeId) -> bool {
    matches!(game.graph.node(node).op, Op::Step(_))
}

/// A stack is only ever the next value of a variable.
fn can_be_held(game: &Game, node: NodeId) -> bool {
    let graph = &game.graph;
    graph.grid(node).is_some() || (graph.is_set(node) && (!graph.is_pile(node) || is_a_leaf(game, node)))
}

/// Whether the node can be held after so many steps.
fn is_known(game: &Game, node: NodeId, steps: usize) -> bool {
    (1..=steps).contains(&game.level(node)) && can_be_held(game, node)
}

/// Also finds what the subgame gives. That leaves out the numbers of the past that its steps do not read, so that one
/// count serves for all their values: it gives what a hand wins, and not the money after it.
fn hold_for_a_subgame(game: &Game, draft: &mut Draft, steps: Range<usize>, needed: &[NodeId]) -> Vec<NodeId> {
    let graph = &game.graph;
    let is_past = |node: NodeId| is_known(game, node, steps.start);
    let of_steps = game.steps[steps.clone()].iter().flat_map(Step::nodes).collect_vec();
    let read_by_steps = graph.leaves(&of_steps, is_past);
    let mut outside = FxHashSet::default();
    for node in graph.below_until(needed, is_past) {
        let is_outside = match is_past(node) {
            true => graph.is_pile(node) || (!graph.is_set(node) && !read_by_steps.contains(&node)),
            false => graph.node(node).operands.iter().any(|operand| outside.contains(operand)),
        };
        outside.extend(is_outside.then_some(node));
    }
    let is_given = |node: NodeId| game.level(node) > steps.start && can_be_held(game, node) && !outside.contains(&node);
    let (given, past): (Vec<NodeId>, Vec<NodeId>) =
        graph.leaves(needed, |node| is_past(node) || is_given(node)).into_iter().partition(|&node| is_given(node));
    draft.subgame_inputs = graph.leaves(&[&of_steps[..], &given].concat(), is_past);
    draft.given = given;
    [&past[..], &draft.subgame_inputs].concat()
}
