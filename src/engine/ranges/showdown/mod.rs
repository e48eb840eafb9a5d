//! Recognises a showdown: a question in which the players' hands meet only in who has the best value.

mod contest;
mod reads;
mod winners;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::number::Number;
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Graph, NodeId, Op};
use contest::{Contest, common_grid};
use reads::Reads;
use winners::WinnerTest;
pub use winners::Winners;

/// The most players. The hands of any others are part of the board.
pub const PLAYERS: usize = 3;
/// The index of the board, where it is listed after the players.
pub const BOARD: usize = PLAYERS;
/// The value of a hand that is not compared. All others are above it.
pub const NO_VALUE: u16 = 1;
const MOST_BOARD_VALUES: usize = 10;

/// The outputs of a question as a function of the winners, and of the features of each player and of the board.
pub struct Showdown {
    /// For each player, and then the board.
    pub inputs: [Inputs; PLAYERS + 1],
    /// Its roots are the outputs, and then the conditions that read several players.
    evaluator: Evaluator,
    outputs: usize,
    leaves: Vec<Leaf>,
}

/// What the question reads of one player's hand with the board, or of the board alone.
#[derive(Default)]
pub struct Inputs {
    /// The parts of `given` that read nothing else.
    pub conditions: Vec<NodeId>,
    /// A player has one at most. The board has one for each known hand, for example.
    pub values: Vec<Value>,
    pub features: Vec<NodeId>,
    /// Whether the features are the same on every board.
    pub has_fixed_features: bool,
}

pub struct Value {
    pub node: NodeId,
    /// What to add to its packed key to bring all values to one scale.
    pub shift: u16,
}

enum Leaf {
    Feature { owner: usize, at: usize },
    Test(WinnerTest),
}

impl Inputs {
    /// That of a player's value. Without one the key is 0, and every hand gets [`NO_VALUE`].
    pub fn shift(&self) -> u16 {
        self.values.first().map_or(NO_VALUE, |value| value.shift)
    }
}

impl Showdown {
    /// Of players 0 and 1, in these places. The features of the board count among those of player 0.
    pub fn heads_up(graph: &Graph, outputs: &[NodeId], places: [usize; 2]) -> Option<Showdown> {
        let nodes = graph.below(outputs);
        let reads = Reads::new(graph, &nodes, &places.map(Some))?;
        let contest = Contest::heads_up(graph, &nodes, &reads);
        Showdown::new(graph, Graph::TRUE, outputs, &reads, &contest, 0)
    }

    /// Of the players that have a place, and the values of the board.
    pub fn multiway(
        graph: &Graph,
        given: NodeId,
        outputs: &[NodeId],
        places: [Option<usize>; PLAYERS],
    ) -> Option<Showdown> {
        let nodes = graph.below(&[&[given], outputs].concat());
        let reads = Reads::new(graph, &nodes, &places)?;
        let contest = Contest::multiway(graph, &nodes, &reads);
        Showdown::new(graph, given, outputs, &reads, &contest, BOARD)
    }

    /// What reads no player goes to the inputs of `board_owner`.
    fn new(
        graph: &Graph,
        given: NodeId,
        outputs: &[NodeId],
        reads: &Reads,
        contest: &Contest,
        board_owner: usize,
    ) -> Option<Showdown> {
        let owner_of = |id: NodeId| reads.only_player(id).unwrap_or(board_owner);
        let mut inputs: [Inputs; PLAYERS + 1] = Default::default();

        let mut bits = FxHashMap::<NodeId, Winners>::default();
        for &node in &contest.values {
            let owner = owner_of(node);
            let values = &mut inputs[owner].values;
            if values.len() == if owner == BOARD { MOST_BOARD_VALUES } else { 1 } {
                return None;
            }
            bits.insert(node, 1 << (owner + values.len()));
            let above_lowest = graph.grid(node)?.low - common_grid(graph, &contest.values)?.low;
            values.push(Value { node, shift: NO_VALUE + 1 + above_lowest as u16 });
        }

        let mut tests = FxHashMap::default();
        for comparison in &contest.comparisons {
            let is_less = graph.node(comparison.node).op == Op::Less;
            let operands = comparison.operands.map(|values| values.iter().fold(0, |all, value| all | bits[value]));
            tests.insert(comparison.node, WinnerTest { is_less, operands });
        }
        let mut needs_winners = FxHashSet::default();
        for id in graph.below(&[&[given], outputs].concat()) {
            if tests.contains_key(&id) || graph.node(id).operands.iter().any(|own| needs_winners.contains(own)) {
                needs_winners.insert(id);
            }
        }
        let is_feature = |id: NodeId| !needs_winners.contains(&id) && reads.is_of_one_hand(id);

        let mut roots = outputs.to_vec();
        for condition in graph.conjuncts(given) {
            match is_feature(condition) {
                true => inputs[owner_of(condition)].conditions.push(condition),
                false => roots.push(condition),
            }
        }
        let evaluator = Evaluator::new(graph, &roots, |id| tests.contains_key(&id) || is_feature(id));
        let mut leaves = Vec::new();
        for &id in evaluator.leaves() {
            if let Some(&test) = tests.get(&id) {
                leaves.push(Leaf::Test(test));
            } else if graph.is_set(id) {
                // A kernel may take two players' hands as separate sets, and a feature has to be a number.
                return None;
            } else {
                let owner = owner_of(id);
                leaves.push(Leaf::Feature { owner, at: inputs[owner].features.len() });
                inputs[owner].features.push(id);
            }
        }
        for own in &mut inputs {
            own.has_fixed_features = own.features.iter().all(|&feature| !reads.sees_board(feature));
        }

        let is_settled = winners::settle_all(graph, &roots, evaluator.leaves(), &tests, bits.values().sum());
        is_settled.then_some(Showdown { inputs, evaluator, outputs: outputs.len(), leaves })
    }

    /// The steps that [`Showdown::outputs`] takes.
    pub fn steps(&self) -> usize {
        self.evaluator.steps()
    }

    /// `features` are in the order of the inputs. `None` if `given` does not hold.
    pub fn outputs(&self, features: &[impl AsRef<[Number]>], winners: Winners) -> Option<Vec<Number>> {
        let leaves = self.leaves.iter().map(|leaf| match *leaf {
            Leaf::Feature { owner, at } => features[owner].as_ref()[at].clone(),
            // The order among the losers makes no difference.
            Leaf::Test(test) => test.holds(winners).unwrap_or(false).into(),
        });
        let mut outputs = self.evaluator.run(leaves, &[]);
        let conditions = outputs.split_off(self.outputs);
        conditions.iter().all(|holds| !holds.is_zero()).then_some(outputs)
    }
}
