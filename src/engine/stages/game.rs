//! A script whose graph is arranged by the order of its steps.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::script::{Join, Script};
use crate::base::number::Number;
use crate::cards::{CardSet, Deck};
use crate::expr::graph::{Graph, Node, NodeId, Op, SetOperator};
use crate::expr::stages::{Action, Step, Ties};

const UNION: Op = Op::Combine(SetOperator::Union);

/// Every sum, extreme and union takes in its terms step by step. So what the steps so far add to it is one node, and a
/// state needs to hold only that.
pub struct Game {
    pub graph: Graph,
    pub deck: Deck,
    pub steps: Vec<Step>,
    pub no_cards: NodeId,
    /// Where the nodes of the script went.
    moved: FxHashMap<NodeId, NodeId>,
    /// Of each step, by its id.
    places: FxHashMap<usize, usize>,
    /// For each node, the number of steps after which it is known.
    levels: Vec<usize>,
}

impl Game {
    /// `more` are further nodes of the script that are wanted.
    pub fn new(script: &Script, more: &[NodeId]) -> Game {
        let mut graph = Graph::new(script.graph.layout().clone());
        let no_cards = graph.cards(CardSet::EMPTY);
        let mut game = Game {
            graph,
            deck: script.deck.clone(),
            steps: Vec::new(),
            no_cards,
            moved: FxHashMap::default(),
            places: script.steps.iter().enumerate().map(|(place, step)| (step.id, place)).collect(),
            levels: vec![0; no_cards.index() + 1],
        };
        game.moved = game.import(&script.graph, &[&script.nodes(), more].concat(), &[]);
        game.steps = script.steps.iter().map(|step| step.map(|id| game.node(id))).collect();
        game
    }

    /// A node of the script, in this graph.
    pub fn node(&self, of_script: NodeId) -> NodeId {
        self.moved[&of_script]
    }

    /// Copies `roots` from a graph of the same deal, in which some draws may be joined. Returns where each node went.
    pub fn import(&mut self, from: &Graph, roots: &[NodeId], joins: &[Join]) -> FxHashMap<NodeId, NodeId> {
        let mut moved: FxHashMap<NodeId, NodeId> = FxHashMap::default();
        for id in from.below(roots) {
            let Node { op, operands } = from.node(id);
            let terms = operands.iter().map(|operand| moved[operand]).collect_vec();
            let node = match op {
                Op::Sum { offset, factors } => self.sum(offset, factors, &terms),
                Op::Extreme(_) => self.extreme(op, terms),
                Op::Combine(SetOperator::Union) => self.union(terms),
                Op::If if from.is_set(id) => self.either_set(terms[0], [terms[1], terms[2]]),
                _ => match joins.iter().rfind(|join| join.whole == *op) {
                    Some(join) => {
                        let parts = join.parts.iter().map(|part| self.add(part.clone(), Vec::new())).collect();
                        self.union(parts)
                    }
                    None => self.add(op.clone(), terms),
                },
            };
            moved.insert(id, node);
        }
        moved
    }

    pub fn level(&self, node: NodeId) -> usize {
        self.levels[node.index()]
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.levels.len()).map(NodeId::new)
    }

    /// The place of the step with this id, if the game has it.
    pub fn place_of(&self, id: usize) -> Option<usize> {
        self.places.get(&id).copied()
    }

    /// Whether a step takes the first or the last of equally good subsets, so that their order matters.
    pub fn breaks_ties_among_subsets(&self, step: usize) -> bool {
        let Step { action, rule, .. } = &self.steps[step];
        matches!(action, Action::Subset { .. }) && rule.as_ref().is_some_and(|rule| rule.ties != Ties::Even)
    }

    /// If `step` gives the node, or it is the union of the step's cards with a set that is known before: what it is
    /// before the step.
    pub fn before_growing(&self, node: NodeId, step: usize) -> Option<NodeId> {
        let result = self.steps.get(step)?.result;
        match self.graph.node(node) {
            _ if self.level(node) != step + 1 => None,
            Node { op: Op::Step(_), .. } => Some(if self.graph.is_set(node) { self.no_cards } else { Graph::FALSE }),
            Node { op, operands } if *op == UNION && operands.contains(&result) => {
                operands.iter().copied().find(|&operand| self.level(operand) <= step)
            }
            _ => None,
        }
    }

    fn add(&mut self, op: Op, operands: Vec<NodeId>) -> NodeId {
        let level = match &op {
            Op::Step(result) => self.places[&result.step] + 1,
            _ => operands.iter().map(|&operand| self.level(operand)).max().unwrap_or(0),
        };
        let id = self.graph.add_as_it_is(Node { op, operands });
        if id.index() == self.levels.len() {
            self.levels.push(level);
        }
        id
    }

    fn sum(&mut self, offset: &Number, factors: &[Number], terms: &[NodeId]) -> NodeId {
        let add_up = |game: &mut Game, terms: &[(NodeId, Number)]| {
            let (operands, factors) = terms.iter().cloned().unzip();
            (game.add(Op::Sum { offset: Number::ZERO, factors }, operands), Number::ONE)
        };
        let terms = terms.iter().copied().zip(factors.iter().cloned()).collect();
        let (operands, factors) = self.grouped_by_step(terms, |(node, _)| *node, add_up).into_iter().unzip();
        self.add(Op::Sum { offset: offset.clone(), factors }, operands)
    }

    fn extreme(&mut self, op: &Op, terms: Vec<NodeId>) -> NodeId {
        let operands = self.grouped_by_step(terms, |&node| node, |game, terms| game.add(op.clone(), terms.to_vec()));
        self.add(op.clone(), operands)
    }

    /// Regroups terms of several steps as two: all that the earlier steps add, and what the last adds. `join` makes one
    /// term of several.
    fn grouped_by_step<T: Clone>(
        &mut self,
        mut terms: Vec<T>,
        node_of: impl Fn(&T) -> NodeId,
        join: impl Fn(&mut Game, &[T]) -> T,
    ) -> Vec<T> {
        let level_of = |term: &T| self.level(node_of(term));
        terms.sort_by_key(level_of);
        let of_levels = terms.chunk_by(|a, b| level_of(a) == level_of(b)).collect_vec();
        let mut as_one = |terms: &[T]| if let [only] = terms { only.clone() } else { join(self, terms) };
        let mut so_far = Vec::new();
        for of_level in of_levels {
            // What a step adds is one node too, so that it may be all that is read of the step's cards.
            so_far = match so_far.is_empty() {
                true => of_level.to_vec(),
                false => vec![as_one(&so_far), as_one(of_level)],
            };
        }
        so_far
    }

    /// A set that has to wait for the other is emptied as soon as it is known not to be wanted.
    fn either_set(&mut self, condition: NodeId, mut sets: [NodeId; 2]) -> NodeId {
        let last = self.level(sets[0]).max(self.level(sets[1]));
        for (side, set) in sets.iter_mut().enumerate() {
            if self.level(condition) < last && (1..last).contains(&self.level(*set)) {
                let mut branches = [self.no_cards; 2];
                branches[side] = *set;
                *set = self.add(Op::If, vec![condition, branches[0], branches[1]]);
            }
        }
        self.add(Op::If, vec![condition, sets[0], sets[1]])
    }

    /// Known cards come last, so that no state has to hold them. A step's own result comes first of its level.
    pub fn union(&mut self, sets: Vec<NodeId>) -> NodeId {
        let mut terms = self.graph.union_terms(&sets);
        terms.retain(|&term| term != self.no_cards);
        let turn = |&term: &NodeId| {
            let is_result = matches!(self.graph.node(term).op, Op::Step(_));
            (self.level(term) == 0, self.level(term), !is_result)
        };
        let in_turn = terms.into_iter().sorted_by_key(turn);
        in_turn.reduce(|so_far, term| self.add(UNION, vec![so_far, term])).unwrap_or(self.no_cards)
    }
}
