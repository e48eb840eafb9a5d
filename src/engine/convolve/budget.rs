//! Work is counted, not timed, so an attempt fails or succeeds alike on every machine.

use crate::expr::graph::NodeId;

/// Why a convolution was abandoned, with the node to blame.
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

#[derive(Clone, Debug)]
pub struct WorkBudget {
    /// In modelled nanoseconds.
    pub limit: f64,
    pub spent: f64,
    /// After a refusal: the forecast total, which is what was spent plus what was refused.
    pub wanted: f64,
    /// In bytes.
    memory: u64,
}

impl WorkBudget {
    pub fn new(limit: f64, memory: u64) -> WorkBudget {
        WorkBudget { limit, spent: 0.0, wanted: 0.0, memory }
    }

    /// The same, with no more than `more` left.
    pub fn with_at_most(&self, more: f64) -> WorkBudget {
        WorkBudget { limit: self.limit.min(self.spent + more), wanted: 0.0, ..self.clone() }
    }

    pub fn left(&self) -> f64 {
        self.limit - self.spent
    }

    /// Charges `cost` before the work is done. Fails, and charges nothing, if that exceeds the limit.
    pub fn spend(&mut self, cost: f64) -> Result<(), Failure> {
        if cost > self.left() {
            self.wanted = self.spent + cost;
            return Err(Failure::TooSlow(None));
        }
        self.spent += cost;
        Ok(())
    }

    /// After a refusal, forecasts that the remaining work is `times` the refused cost.
    pub fn project(&mut self, times: f64) {
        if self.wanted > self.spent {
            self.wanted = self.spent + (self.wanted - self.spent) * times;
        }
    }

    /// Fails if so many items do not fit the memory.
    pub fn hold(&self, items: usize, bytes_each: usize) -> Result<(), Failure> {
        if items.saturating_mul(bytes_each) as u64 > self.memory { Err(Failure::TooLarge(None)) } else { Ok(()) }
    }
}
