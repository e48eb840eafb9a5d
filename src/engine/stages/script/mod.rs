//! A deal as a list of steps that can still be rewritten. Every rewriting leaves the odds as they are, and brings
//! different phrasings of one game to one form.

mod coins;
mod draws;
mod faults;
mod joins;
mod order;
mod places;
mod rewards;
mod sight;
mod sizes;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use rewards::Reward;

use crate::cards::Deck;
use crate::engine::job::Job;
use crate::expr::graph::{Graph, Node, NodeId, Op};
use crate::expr::stages::{Action, Quantity, Step, steps_behind};

/// Rewriting takes time with the square of the steps. Only an ordered zone makes more than these.
const MOST_STEPS: usize = 64;

#[derive(Clone)]
pub struct Script {
    pub graph: Graph,
    pub deck: Deck,
    pub steps: Vec<Step>,
    /// What the question reads of a finished deal.
    pub roots: Vec<NodeId>,
    /// The numbers of which only the mean is wanted.
    pub means: Vec<Quantity>,
    /// A place among the steps at which states are asked about. No step moves across it.
    pub barrier: Option<usize>,
    pub joins: Vec<Join>,
    /// Whether a step that can go wrong is made even if nothing depends on it.
    checks_every_step: bool,
    is_sight_settled: bool,
}

/// A draw that stands for some draws of the script that this one was made from.
#[derive(Clone)]
pub struct Join {
    pub whole: Op,
    pub parts: Vec<Op>,
}

/// For each node, the number of steps after which it is known.
pub struct Levels {
    places: FxHashMap<usize, usize>,
    levels: Vec<usize>,
}

impl Script {
    /// The deal as it is written. If it is not staged, each place becomes a step.
    pub fn of(job: &Job, roots: &[NodeId]) -> Script {
        let (graph, steps, roots) = match job.is_staged() {
            true => (job.graph.clone(), job.steps.clone(), roots.to_vec()),
            false => places::as_steps(job, roots),
        };
        Script {
            graph,
            deck: job.deck.clone(),
            steps,
            roots,
            means: Vec::new(),
            barrier: None,
            joins: Vec::new(),
            checks_every_step: true,
            is_sight_settled: false,
        }
    }

    /// The same steps, of which nothing is asked yet.
    pub fn for_a_model(&self) -> Script {
        Script {
            roots: Vec::new(),
            means: Vec::new(),
            barrier: None,
            joins: Vec::new(),
            checks_every_step: false,
            ..self.clone()
        }
    }

    /// The same game in the form that is quickest to count, with what each choice sees settled.
    pub fn simplify(&mut self) {
        if self.steps.len() > MOST_STEPS {
            return self.settle_sight();
        }
        self.size_the_untils();
        self.drop_impossible_faults();
        self.settle_sight();
        self.put_off_the_unread();
        self.drop_the_unread();
        self.average_last_coins();
        self.drop_the_unread();
        self.join_draws();
        self.put_the_dealer_last();
        self.join_draws();
        self.tell_kernels_the_sizes();
    }

    /// Drops the steps that nothing depends on.
    pub fn drop_the_unread(&mut self) {
        self.keep_steps(&self.are_needed());
    }

    fn are_needed(&self) -> Vec<bool> {
        let is_checked = |step: &Step| self.checks_every_step && step.can_fail();
        let checked = self.steps.iter().filter(|step| is_checked(step)).flat_map(Step::nodes);
        let are_read = steps_behind(&self.graph, &self.steps, &checked.chain(self.all_roots()).collect_vec());
        self.steps.iter().zip(are_read).map(|(step, is_read)| is_read || is_checked(step)).collect()
    }

    fn keep_steps(&mut self, is_kept: &[bool]) {
        self.barrier = self.barrier.map(|barrier| is_kept[..barrier].iter().filter(|&&is_kept| is_kept).count());
        let mut is_kept = is_kept.iter();
        self.steps.retain(|_| is_kept.next() == Some(&true));
    }

    /// How many steps it takes to know the roots, and to check all that can go wrong.
    pub fn steps_to_play(&self) -> usize {
        let can_fail = self.steps.iter().rposition(Step::can_fail).map_or(0, |place| place + 1);
        self.levels().of_all(&self.graph, self.roots.iter().copied()).max(can_fail)
    }

    /// Whether the step is a choice whose options have to be weighed.
    pub fn is_to_be_weighed(&self, place: usize) -> bool {
        let step = &self.steps[place];
        step.rule.is_some() && (!self.graph.is_constant(step.result) || step.is_tabled())
    }

    pub fn levels(&self) -> Levels {
        let places = self.steps.iter().enumerate().map(|(place, step)| (step.id, place)).collect();
        Levels { places, levels: Vec::new() }
    }

    fn all_roots(&self) -> Vec<NodeId> {
        let of_means = self.means.iter().flat_map(|mean| [mean.value, mean.fault]);
        self.roots.iter().copied().chain(of_means).collect()
    }

    /// The roots and the nodes of every step.
    pub fn nodes(&self) -> Vec<NodeId> {
        self.steps.iter().flat_map(Step::nodes).chain(self.all_roots()).collect()
    }

    /// The nodes that decide how a step goes, apart from the cards that it cannot give.
    fn inputs(&self, step: &Step) -> Vec<NodeId> {
        let mut inputs = vec![step.fault];
        match &step.action {
            Action::Draw { size, .. } => inputs.push(*size),
            Action::DrawUntil { is_done, fault, .. } => inputs.extend([is_done, fault]),
            Action::Subset { .. } | Action::Item { .. } | Action::Mean { .. } | Action::Round(_) => {
                inputs.extend(step.options())
            }
        }
        inputs.extend(step.rule.iter().flat_map(|rule| rule.sees.iter().flatten()));
        if step.is_tabled() {
            inputs.extend(&self.roots);
        }
        inputs
    }

    /// Whether the step at `place` draws from the cards that no step above has dealt.
    pub fn is_from_the_undealt(&self, place: usize) -> bool {
        let Some(pack) = self.steps[place].pack() else { return false };
        let dealt = self.steps[..place].iter().filter(|step| step.pack().is_some()).map(|step| step.result);
        self.union_terms(pack.barred) == dealt.sorted().collect_vec()
    }

    /// The sets that `set` is the union of, in order, without the empty one.
    pub fn union_terms(&self, set: NodeId) -> Vec<NodeId> {
        let mut terms = self.graph.union_terms(&[set]);
        terms.retain(|&id| !self.graph.set_bounds(id).possible.is_empty());
        terms
    }

    /// The steps, by their ids, whose results these nodes read.
    fn steps_read(&self, nodes: &[NodeId]) -> FxHashSet<usize> {
        self.graph.steps_read(nodes, |_| false).collect()
    }

    /// What `node` comes to if some nodes below it are replaced.
    pub fn with_replaced(&mut self, node: NodeId, replacements: &FxHashMap<NodeId, NodeId>) -> NodeId {
        self.images(&[node], replacements)[&node]
    }

    /// Replaces some nodes wherever the script uses them.
    pub fn replace(&mut self, replacements: &FxHashMap<NodeId, NodeId>) {
        let images = self.images(&self.nodes(), replacements);
        self.steps = self.steps.iter().map(|step| step.map(|node| images[&node])).collect();
        let of_means = self.means.iter_mut().flat_map(|mean| [&mut mean.value, &mut mean.fault]);
        self.roots.iter_mut().chain(of_means).for_each(|root| *root = images[root]);
    }

    fn images(&mut self, roots: &[NodeId], replacements: &FxHashMap<NodeId, NodeId>) -> FxHashMap<NodeId, NodeId> {
        let mut images = replacements.clone();
        for id in self.graph.below_until(roots, |id| replacements.contains_key(&id)) {
            if !replacements.contains_key(&id) {
                let Node { op, operands } = self.graph.node(id).clone();
                let moved = operands.iter().map(|operand| images[operand]).collect_vec();
                images.insert(id, if moved == operands { id } else { self.graph.add(op, moved) });
            }
        }
        images
    }
}

impl Levels {
    pub fn of(&mut self, graph: &Graph, node: NodeId) -> usize {
        while self.levels.len() <= node.index() {
            let Node { op, operands } = graph.node(NodeId::new(self.levels.len()));
            self.levels.push(match op {
                // A step that has been dropped leaves nodes behind that nothing reads.
                Op::Step(result) => self.places.get(&result.step).map_or(usize::MAX, |place| place + 1),
                _ => operands.iter().map(|operand| self.levels[operand.index()]).max().unwrap_or(0),
            });
        }
        self.levels[node.index()]
    }

    pub fn of_all(&mut self, graph: &Graph, nodes: impl IntoIterator<Item = NodeId>) -> usize {
        nodes.into_iter().map(|node| self.of(graph, node)).max().unwrap_or(0)
    }
}
