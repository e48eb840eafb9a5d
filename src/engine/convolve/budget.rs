//! Work is counted, not timed, so an attempt fails or succeeds alike on every machine.

use crate::expr::graph::NodeId;

/// Why a convolution was given up, with the node to blame.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// The node reads several blocks at once.
    Opaque(NodeId),
    TooSlow(Option<NodeId>),
    TooLarge(Option<NodeId>),
}

impl Failure {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Failure::Opaque(node) => Some(node),
            Failure::TooSlow(node) | Failure::TooLarge(node) => node,
        }
    }

    pub fn blame(self, node: Option<NodeId>) -> Failure {
        match self {
            Failure::TooSlow(None) => Failure::TooSlow(node),
            Failure::TooLarge(None) => Failure::TooLarge(node),
            blamed => blamed,
        }
    }
}

#[derive(Debug)]
pub struct Budget {
    /// In the nanoseconds of the cost model.
    limit: f64,
    pub spent: f64,
    /// In bytes.
    memory: u64,
}

impl Budget {
    pub fn new(limit: f64, memory: u64) -> Budget {
        Budget { limit, spent: 0.0, memory }
    }

    pub fn left(&self) -> f64 {
        self.limit - self.spent
    }

    /// To be called before the work, which is then not started if it is too much.
    pub fn spend(&mut self, cost: f64) -> Result<(), Failure> {
        if cost > self.left() {
            return Err(Failure::TooSlow(None));
        }
        self.spent += cost;
        Ok(())
    }

    pub fn hold(&self, items: usize, bytes_each: usize) -> Result<(), Failure> {
        if items.saturating_mul(bytes_each) as u64 > self.memory { Err(Failure::TooLarge(None)) } else { Ok(()) }
    }
}
