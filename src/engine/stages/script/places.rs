//! The places of a deal that is not staged, as steps that are dealt one after another.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::source::{Located, Span};
use crate::cards::CardSet;
use crate::engine::job::Job;
use crate::expr::graph::{Gives, Graph, Layout, Node, NodeId, Op, Selection, SetBounds, SetOperator};
use crate::expr::stages::{Action, Pack, Step};

/// A graph of the steps, the steps, and where `roots` are in that graph.
pub fn as_steps(job: &Job, roots: &[NodeId]) -> (Graph, Vec<Step>, Vec<NodeId>) {
    let mut places = Places::new(job);
    let roots = places.import(&job.graph, roots);
    (places.graph, places.steps, roots)
}

struct Places {
    graph: Graph,
    steps: Vec<Step>,
    free: CardSet,
    /// The cards of each place.
    cards: Vec<NodeId>,
}

impl Places {
    fn new(job: &Job) -> Places {
        let Layout { free, sizes, .. } = job.layout();
        let mut graph = Graph::new(Layout::new(job.deck.cards(), vec![job.deck.cards().len()]));
        let mut pack = Pack { cards: *free, barred: graph.cards(CardSet::EMPTY), reserved: 0 };
        let mut steps = Vec::new();
        let mut cards = Vec::new();
        for (step, &size) in sizes.iter().enumerate() {
            // The last place is the largest, and holds what the others leave.
            if step + 1 == sizes.len() && size > 1 {
                let all = graph.cards(*free);
                cards.push(graph.combine(SetOperator::Difference, all, pack.barred));
                break;
            }
            let gives = Gives::Cards(SetBounds { least: size, most: size, possible: *free });
            let result = graph.result_of(step, gives);
            let action = Action::Draw { pack, size: graph.number(size) };
            let name = Located::new(format!("card {}", step + 1), Span::default());
            steps.push(Step::new(step, name, result, Graph::FALSE, action));
            cards.push(result);
            pack.barred = if step == 0 { result } else { graph.combine(SetOperator::Union, pack.barred, result) };
        }
        Places { graph, steps, free: *free, cards }
    }

    fn import(&mut self, from: &Graph, roots: &[NodeId]) -> Vec<NodeId> {
        let mut moved: FxHashMap<NodeId, NodeId> = FxHashMap::default();
        for id in from.below(roots) {
            let Node { op, operands } = from.node(id);
            let node = match (op, operands.first().and_then(|&operand| from.selection(operand))) {
                (Op::Cards(selection), _) => {
                    let parts = self.parts(selection);
                    self.graph.union(parts)
                }
                // Places share no cards, and a running count is less to hold than the cards are.
                (Op::Len, Some(selection)) => {
                    let counts = self.parts(selection).into_iter().map(|part| self.graph.len(part)).collect_vec();
                    self.graph.sum(counts)
                }
                _ => self.graph.add(op.clone(), operands.iter().map(|operand| moved[operand]).collect_vec()),
            };
            moved.insert(id, node);
        }
        roots.iter().map(|root| moved[root]).collect()
    }

    /// Sets that share no card, and together are the selection.
    fn parts(&mut self, selection: &Selection) -> Vec<NodeId> {
        let certain = selection.certain();
        let mut parts = Vec::from_iter((!certain.is_empty()).then(|| self.graph.cards(certain)));
        for (&mask, &cards) in selection.masks().zip(&self.cards) {
            match mask - certain {
                CardSet::EMPTY => {}
                varying if varying == self.free => parts.push(cards),
                varying => parts.push(self.graph.within(cards, varying)),
            }
        }
        parts
    }
}
