//! Expressions with names, functions and folds expanded, as one graph in which equal nodes are the same node.
//!
//! Nodes are simplified as they are added, to a form that does not depend on how the expression was written. That is
//! what lets the planner find structure in it.

mod bounds;
mod build;
mod compute;
pub mod digits;
mod extremes;
mod facts;
mod growth;
mod kernel;
mod layout;
mod longest;
mod node;
mod selection;
mod simplify;
mod sizes;
mod walks;

use rustc_hash::FxHashMap;

pub use bounds::{Grid, SetBounds, quotient};
pub use build::TABLE_SIZE;
pub use compute::{Datum, compute, shape_code};
pub use extremes::Extremes;
pub use kernel::{Kernel, Reads, SetColumns, SetFunction, SuitColumns};
pub use layout::Layout;
pub use node::{Extreme, Gives, Node, NodeId, Op, Part, PileOp, SetOperator, StepResult, shape_factors};
pub use selection::Selection;

use crate::base::number::Number;

#[derive(Clone, Debug)]
pub struct Graph {
    layout: Layout,
    nodes: Vec<Node>,
    facts: Vec<Facts>,
    /// Every node asked for so far, and what it came to.
    known: FxHashMap<Node, NodeId>,
    effort: Effort,
}

/// What is known of a node before any deal is made.
#[derive(Clone, Debug)]
pub struct Facts {
    pub bounds: Bounds,
    pub depends_on_deal: bool,
    pub depends_on_inputs: bool,
}

#[derive(Clone, Debug)]
pub enum Bounds {
    /// `bits` bounds the size of numerator and denominator.
    Number {
        grid: Option<Grid>,
        bits: u64,
    },
    Set(Box<SetBounds>),
}

/// The work of building a graph, which for a formula is that of working it out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Every node that was asked for, each time.
    pub nodes: u64,
    /// The kernels that were run on known cards.
    pub kernel_nanoseconds: f64,
}

impl Graph {
    pub const FALSE: NodeId = NodeId::FIRST;
    pub const TRUE: NodeId = NodeId::SECOND;

    pub fn new(layout: Layout) -> Graph {
        let mut graph = Graph {
            layout,
            nodes: Vec::new(),
            facts: Vec::new(),
            known: FxHashMap::default(),
            effort: Effort::default(),
        };
        graph.number(Number::ZERO);
        graph.number(Number::ONE);
        graph
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn constant(&self, id: NodeId) -> Option<&Number> {
        if let Op::Constant(number) = &self.node(id).op { Some(number) } else { None }
    }

    pub fn selection(&self, id: NodeId) -> Option<&Selection> {
        if let Op::Cards(selection) = &self.node(id).op { Some(selection) } else { None }
    }

    pub fn add(&mut self, op: Op, operands: impl Into<Vec<NodeId>>) -> NodeId {
        let node = Node { op, operands: operands.into() };
        self.effort.nodes += 1;
        if let Some(&id) = self.known.get(&node) {
            return id;
        }
        let id = self.simplify(node.clone());
        self.known.insert(node, id);
        id
    }

    /// Adds a node that is as simple as it gets.
    fn insert(&mut self, node: Node) -> NodeId {
        self.effort.nodes += 1;
        if let Some(&id) = self.known.get(&node) {
            return id;
        }
        let id = NodeId::new(self.nodes.len());
        self.facts.push(self.facts_of(&node));
        self.nodes.push(node.clone());
        self.known.insert(node, id);
        id
    }

    /// Adds a node without simplifying it, for a graph whose shape matters. Such a graph takes no other additions.
    pub fn add_as_it_is(&mut self, node: Node) -> NodeId {
        self.insert(node.in_order())
    }

    /// A node that was added as it is.
    pub fn find(&self, node: Node) -> Option<NodeId> {
        self.known.get(&node.in_order()).copied()
    }

    /// Copies `roots` from another graph, passing each operation through `change`. Returns where each node went.
    pub fn import(&mut self, from: &Graph, roots: &[NodeId], change: impl Fn(&Op) -> Op) -> FxHashMap<NodeId, NodeId> {
        let mut moved = FxHashMap::default();
        for id in from.below(roots) {
            let node = from.node(id);
            let operands: Vec<NodeId> = node.operands.iter().map(|operand| moved[operand]).collect();
            moved.insert(id, self.add(change(&node.op), operands));
        }
        moved
    }

    /// The conditions that a truth value is the `and` of.
    pub fn conjuncts(&self, condition: NodeId) -> Vec<NodeId> {
        match self.node(condition) {
            _ if condition == Graph::TRUE => vec![],
            Node { op: Op::Extreme(Extreme::Min), operands } => operands.clone(),
            _ => vec![condition],
        }
    }

    /// The cost of the [slow](Kernel::is_slow) searches that the roots need. It is 0 if there are none.
    pub fn slow_cost(&self, roots: &[NodeId]) -> f64 {
        let cost = |id: NodeId| match &self.node(id).op {
            Op::Kernel(kernel) if kernel.is_slow() => kernel.cost(),
            _ => 0.0,
        };
        self.below(roots).into_iter().map(cost).sum()
    }
}
