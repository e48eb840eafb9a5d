//! Which players' hands each node of a question depends on.

use rustc_hash::FxHashMap;

use crate::expr::graph::{Graph, NodeId, Selection};

pub struct Reads(FxHashMap<NodeId, Read>);

#[derive(Clone, Copy, Default)]
struct Read {
    /// A bit for each player.
    players: u8,
    board: bool,
}

impl Reads {
    /// `nodes` is a part of the graph with operands first, and `places` has the place of each player who is there.
    /// `None` if a set of cards depends on several players.
    pub fn new(graph: &Graph, nodes: &[NodeId], places: &[Option<usize>]) -> Option<Reads> {
        let undealt = graph.layout().stored().len();
        let all_players = (0..places.len()).filter(|&player| places[player].is_some()).map(|player| 1 << player).sum();
        let mut reads = FxHashMap::<NodeId, Read>::default();
        for &id in nodes {
            let mut own = Read::default();
            for operand in &graph.node(id).operands {
                own.players |= reads[operand].players;
                own.board |= reads[operand].board;
            }
            for place in graph.selection(id).into_iter().flat_map(Selection::places_read) {
                match places.iter().position(|&own| own == Some(place)) {
                    Some(player) => own.players |= 1 << player,
                    // The undealt cards depend on all the others.
                    None if place == undealt => own = Read { players: all_players, board: true },
                    None => own.board = true,
                }
            }
            if own.players.count_ones() > 1 && graph.is_set(id) {
                return None;
            }
            reads.insert(id, own);
        }
        Some(Reads(reads))
    }

    /// How many players the node depends on.
    pub fn players(&self, id: NodeId) -> u32 {
        self.0[&id].players.count_ones()
    }

    /// The player that the node depends on, if there is just one.
    pub fn only_player(&self, id: NodeId) -> Option<usize> {
        (self.players(id) == 1).then(|| self.0[&id].players.ilog2() as usize)
    }

    pub fn sees_board(&self, id: NodeId) -> bool {
        self.0[&id].board
    }

    /// Whether the node varies, and can be worked out from the board and one hand at most.
    pub fn is_of_one_hand(&self, id: NodeId) -> bool {
        self.players(id) == 1 || (self.players(id) == 0 && self.sees_board(id))
    }
}
