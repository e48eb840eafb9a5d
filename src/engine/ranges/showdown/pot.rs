//! Finds whether hands meet only in who has the best value, as they do when a pot is shared.
//!
//! The values that are compared are the contestants. Up to three belong to the hands that are counted on each board,
//! the sides. The others are known once the board is, and are called marks.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::trios::SIDES;
use crate::base::number::{Number, Operator};
use crate::engine::ranges::contest::common_grid;
use crate::engine::ranges::reads::Reads;
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Datum, Extreme, Graph, NodeId, Op, compute};

const MOST_MARKS: usize = 10;
/// The value of a hand that is not compared. Those of contestants are above it.
pub const NO_VALUE: u16 = 1;
/// Among the parties, the board comes after the sides.
pub const BOARD: usize = SIDES;

/// A bit for each side, and then one for each mark.
pub type Winners = u16;

/// The outputs as a function of the winners, and of what each side and the board are like alone.
pub struct Pot {
    /// The sides, and the board. A side that has no place reads nothing.
    pub parties: [Party; SIDES + 1],
    contestants: Winners,
    comparisons: FxHashMap<NodeId, Comparison>,
    /// The outputs, and then the parts of `given` that no party decides alone.
    roots: Vec<NodeId>,
    outputs: usize,
    evaluator: Evaluator,
    leaves: Vec<Leaf>,
}

#[derive(Default)]
pub struct Party {
    /// The parts of `given` that it decides alone.
    pub conditions: Vec<NodeId>,
    /// A side has one at most. Those of the board are the marks.
    pub values: Vec<Value>,
    /// All else that is read of it.
    pub tags: Vec<NodeId>,
    pub has_fixed_tags: bool,
}

pub struct Value {
    pub node: NodeId,
    /// What to add to its packed key to bring all values to one scale.
    pub shift: u16,
}

/// `<` or `==` between the best of some contestants and the best of some others.
#[derive(Clone, Copy)]
struct Comparison {
    is_less: bool,
    operands: [Winners; 2],
}

enum Leaf {
    Tag { party: usize, at: usize },
    Comparison(Comparison),
}

/// What the winners say about a node.
#[derive(Clone)]
enum Knowledge {
    Is(Number),
    /// The tags say the rest.
    WithTags,
    /// It may depend on the order among the losers.
    Open,
}

impl Comparison {
    /// `None` if it is between losers.
    fn holds(self, winners: Winners) -> Option<bool> {
        match self.operands.map(|operand| operand & winners != 0) {
            [false, false] => None,
            [first_wins, _] if self.is_less => Some(!first_wins),
            [first_wins, second_wins] => Some(first_wins && second_wins),
        }
    }
}

/// The values on each side of a comparison, if the node is one. Each side is one value or the greatest of several.
fn compared(graph: &Graph, id: NodeId) -> Option<[&[NodeId]; 2]> {
    let node = graph.node(id);
    if !matches!(node.op, Op::Less | Op::Equal) {
        return None;
    }
    Some([0, 1].map(|at| match graph.node(node.operands[at]) {
        greatest if greatest.op == Op::Extreme(Extreme::Max) => &greatest.operands[..],
        _ => &node.operands[at..=at],
    }))
}

/// The values of the finest comparison, which would make the worst tags, and those that other sides compare with them.
fn find_contestants(graph: &Graph, below: &[NodeId], reads: &Reads) -> Vec<NodeId> {
    let mut candidates = Vec::new();
    for &id in below.iter().filter(|&&id| reads.hands(id) != 0) {
        let Some(values) = compared(graph, id).map(|values| values.concat()) else { continue };
        let varying = values.iter().filter(|&&value| !graph.is_constant(value)).count();
        if varying >= 2 && values.iter().all(|&value| !reads.joins_hands(value)) {
            candidates.push((id, values));
        }
    }
    let fineness = |values: &[NodeId]| Some((common_grid(graph, values)?.points(), values.len()));
    let Some((_, finest)) = candidates.iter().max_by_key(|(_, values)| fineness(values)) else { return Vec::new() };

    let mut contestants = finest.iter().copied().unique().collect_vec();
    candidates.retain(|&(id, _)| reads.joins_hands(id));
    while let Some(at) = candidates.iter().position(|(_, values)| values.iter().any(|own| contestants.contains(own))) {
        let (_, values) = candidates.remove(at);
        contestants = contestants.into_iter().chain(values).unique().collect();
    }
    contestants
}

impl Pot {
    /// `places` has the place of each side. It may still turn out that the order among the losers matters.
    pub fn new(graph: &Graph, given: NodeId, outputs: &[NodeId], places: [Option<usize>; SIDES]) -> Option<Pot> {
        let below = graph.below(&[&[given], outputs].concat());
        let reads = Reads::new(graph, &below, &places.iter().flatten().copied().collect_vec())?;
        let absent = places.iter().take_while(|place| place.is_none()).count();
        let party_of = |id: NodeId| reads.hands(id).checked_ilog2().map_or(BOARD, |hand| absent + hand as usize);
        let mut parties: [Party; SIDES + 1] = Default::default();

        let contestants = find_contestants(graph, &below, &reads);
        let mut bits = FxHashMap::<NodeId, Winners>::default();
        for &node in &contestants {
            let party = party_of(node);
            let values = &mut parties[party].values;
            if values.len() == if party == BOARD { MOST_MARKS } else { 1 } {
                return None;
            }
            bits.insert(node, 1 << (party + values.len()));
            let above_lowest = graph.grid(node)?.low - common_grid(graph, &contestants)?.low;
            values.push(Value { node, shift: NO_VALUE + 1 + above_lowest as u16 });
        }

        let mut comparisons = FxHashMap::default();
        let mut contested = FxHashSet::default();
        let all_bits = |values: &[NodeId]| values.iter().try_fold(0, |all, value| Some(all | bits.get(value)?));
        for &id in &below {
            if let Some([Some(first), Some(second)]) = compared(graph, id).map(|values| values.map(all_bits)) {
                let is_less = graph.node(id).op == Op::Less;
                comparisons.insert(id, Comparison { is_less, operands: [first, second] });
                contested.insert(id);
            } else if graph.node(id).operands.iter().any(|operand| contested.contains(operand)) {
                contested.insert(id);
            }
        }
        let is_tag = |id: NodeId| !contested.contains(&id) && reads.is_of_one_hand(id);

        let mut roots = outputs.to_vec();
        for condition in graph.conjuncts(given) {
            match is_tag(condition) {
                true => parties[party_of(condition)].conditions.push(condition),
                false => roots.push(condition),
            }
        }
        let evaluator = Evaluator::new(graph, &roots, |id| comparisons.contains_key(&id) || is_tag(id));
        let mut leaves = Vec::new();
        for &id in evaluator.leaves() {
            if let Some(&comparison) = comparisons.get(&id) {
                leaves.push(Leaf::Comparison(comparison));
            } else if graph.is_set(id) {
                return None;
            } else {
                let party = party_of(id);
                leaves.push(Leaf::Tag { party, at: parties[party].tags.len() });
                parties[party].tags.push(id);
            }
        }
        for party in &mut parties {
            party.has_fixed_tags = party.tags.iter().all(|&tag| !reads.sees_board(tag));
        }
        let contestants = bits.values().sum();
        Some(Pot { parties, contestants, comparisons, roots, outputs: outputs.len(), evaluator, leaves })
    }

    /// Whether the winners and the tags settle every root. The work doubles with each contestant.
    pub fn is_settled_by_winners(&self, graph: &Graph) -> bool {
        let below = graph.below_until(&self.roots, |id| self.evaluator.leaves().binary_search(&id).is_ok());
        let mut known = FxHashMap::<NodeId, Knowledge>::default();
        for winners in (1..=self.contestants).filter(|winners| winners & !self.contestants == 0) {
            for &id in &below {
                let knowledge = match self.comparisons.get(&id).map(|comparison| comparison.holds(winners)) {
                    Some(Some(holds)) => Knowledge::Is(holds.into()),
                    Some(None) => Knowledge::Open,
                    None if self.evaluator.leaves().binary_search(&id).is_ok() => Knowledge::WithTags,
                    None => infer(graph, id, &known),
                };
                known.insert(id, knowledge);
            }
            if self.roots.iter().any(|root| matches!(known[root], Knowledge::Open)) {
                return false;
            }
        }
        true
    }

    pub fn steps(&self) -> usize {
        self.evaluator.steps()
    }

    /// `None` if `given` does not hold.
    pub fn outputs(&self, tags: &[Vec<Number>; SIDES + 1], winners: Winners) -> Option<Vec<Number>> {
        let leaves = self.leaves.iter().map(|leaf| match *leaf {
            Leaf::Tag { party, at } => tags[party][at].clone(),
            // What the losers do among themselves makes no difference.
            Leaf::Comparison(comparison) => comparison.holds(winners).unwrap_or(false).into(),
        });
        let mut outputs = self.evaluator.run(leaves, &[]);
        let conditions = outputs.split_off(self.outputs);
        conditions.iter().all(|holds| !holds.is_zero()).then_some(outputs)
    }
}

/// What is known of a node from what is known of its operands. It may say too little, but never too much.
fn infer(graph: &Graph, id: NodeId, known: &FxHashMap<NodeId, Knowledge>) -> Knowledge {
    let node = graph.node(id);
    let operands = node.operands.iter().map(|operand| &known[operand]).collect_vec();
    if let (Op::If, [Knowledge::Is(condition), yes, no]) = (&node.op, &operands[..]) {
        return if condition.is_zero() { (*no).clone() } else { (*yes).clone() };
    }

    // One operand with this value settles the node.
    let decisive = match (&node.op, graph.bounds(id)) {
        (Op::Apply(Operator::Multiply), Some(_)) => Some(Number::ZERO),
        (Op::Extreme(Extreme::Min), Some((low, _))) => Some(low),
        (Op::Extreme(Extreme::Max), Some((_, high))) => Some(high),
        _ => None,
    };
    let mut numbers = Vec::new();
    for operand in &operands {
        match operand {
            Knowledge::Is(number) if Some(number) == decisive.as_ref() => return Knowledge::Is(number.clone()),
            Knowledge::Is(number) => numbers.push(Datum::Number(number.clone())),
            Knowledge::WithTags | Knowledge::Open => {}
        }
    }

    if operands.iter().any(|operand| matches!(operand, Knowledge::Open)) {
        Knowledge::Open
    } else if numbers.len() < operands.len() || graph.is_set(id) {
        Knowledge::WithTags
    } else {
        Knowledge::Is(compute(&node.op, &numbers.iter().collect_vec(), &[]).number().clone())
    }
}
