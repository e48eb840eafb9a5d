//! One pass over the deals: what to tally, on the smallest layout that gives the same answer.

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::measure::{Measure, Member};
use super::point::Point;
use super::stages::Policies;
use crate::base::number::multinomial;
use crate::base::source::Span;
use crate::cards::{Deck, HandRange};
use crate::expr::compile::Workspace;
use crate::expr::graph::{Extremes, Graph, Layout, NodeId, Op};
use crate::expr::stages::Step;

#[derive(Clone, Debug)]
pub struct Job {
    pub graph: Graph,
    pub deck: Deck,
    pub given: NodeId,
    pub fault: NodeId,
    pub measures: Vec<Measure>,
    /// Of a staged deal, whose layout deals nothing.
    pub steps: Vec<Step>,
    /// Whether some places are the cards of an ordered zone.
    pub has_order: bool,
    /// How many whole deals each deal of this layout stands for.
    pub multiplier: BigUint,
    /// The position of each node in the scenario's text, for messages.
    pub origins: FxHashMap<NodeId, Span>,
    /// The points of the sweep that share the pass.
    pub points: usize,
    pub policies: Policies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberIndex {
    pub measure: usize,
    pub member: usize,
}

/// Some of what a job tallies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Portion {
    pub members: Vec<MemberIndex>,
    /// Whether it includes the check for deals that go wrong.
    pub has_faults: bool,
}

/// The places of `graph` in groups that `roots` cannot tell apart, the largest group last. Zones that nothing mentions
/// fall in with the undealt cards, and zones that appear only as a union fall in with each other. A range stays alone,
/// mentioned or not, as it changes the odds of the other cards.
pub fn place_groups(graph: &Graph, roots: &[NodeId]) -> Vec<Vec<usize>> {
    let is_plain = |place: usize| graph.layout().range(place).is_none();
    // Partition refinement: two places keep the same label as long as no selection tells them apart.
    let mut labels =
        (0..graph.layout().places()).map(|place| if is_plain(place) { 0 } else { place + 1 }).collect_vec();
    let mut unused_label = labels.len() + 1;
    let mut new_labels = FxHashMap::default();
    for selection in graph.below(roots).into_iter().filter_map(|id| graph.selection(id)) {
        let (_, commonest) = selection.runs().max_by_key(|(places, _)| places.len()).expect("a layout has a place");
        for (places, mask) in selection.runs().filter(|(_, mask)| *mask != commonest) {
            for label in &mut labels[places] {
                let next = unused_label + new_labels.len();
                *label = *new_labels.entry((*label, mask)).or_insert(next);
            }
        }
        unused_label += new_labels.len();
        new_labels.clear();
    }
    let mut groups = (0..labels.len()).into_group_map_by(|&place| labels[place]).into_values().sorted().collect_vec();
    let size = |group: &Vec<usize>| group.iter().map(|&place| graph.layout().sizes[place]).sum::<usize>();
    let largest =
        groups.iter().position_max_by_key(|group| (is_plain(group[0]), size(group))).expect("a layout has a place");
    groups[largest..].rotate_left(1);
    groups
}

/// Part of a graph, moved to the layout that has one place for each of its `groups`.
pub struct Reduced {
    pub graph: Graph,
    pub moved: FxHashMap<NodeId, NodeId>,
    pub groups: Vec<Vec<usize>>,
    /// The ways to split every group again.
    pub multiplier: BigUint,
}

impl Reduced {
    pub fn new(from: &Graph, roots: &[NodeId]) -> Reduced {
        let (groups, layout) = (place_groups(from, roots), from.layout());
        let sizes_in = |group: &Vec<usize>| group.iter().map(|&place| layout.sizes[place]).collect_vec();
        let sizes = groups.iter().map(|group| sizes_in(group).into_iter().sum()).collect();
        let ranged = |(place, range): &(usize, Arc<HandRange>)| {
            Some((groups.iter().position(|group| group[0] == *place)?, Arc::clone(range)))
        };
        let mut graph =
            Graph::new(Layout { free: layout.free, sizes, ranges: layout.ranges.iter().filter_map(ranged).collect() });
        let moved = graph.import(from, roots, |op| match op {
            Op::Cards(selection) => Op::Cards(selection.at_places(groups.iter().map(|group| group[0]))),
            other => other.clone(),
        });
        let multiplier = groups.iter().map(|group| multinomial(sizes_in(group))).product();
        Reduced { graph, moved, groups, multiplier }
    }
}

fn moved_origins(origins: &FxHashMap<NodeId, Span>, moved: &FxHashMap<NodeId, NodeId>) -> FxHashMap<NodeId, Span> {
    moved.iter().sorted().filter_map(|(old, &new)| Some((new, *origins.get(old)?))).collect()
}

impl Job {
    /// The job for points with one `given` and the same steps. Also gives, for each point, its measures' places among
    /// the job's.
    pub fn new(workspace: &mut Workspace, points: &[Point]) -> (Job, Vec<Vec<usize>>) {
        let fault = workspace.graph.any(points.iter().map(|point| point.fault));
        let distinct = points.iter().flat_map(Point::measures).unique().collect_vec();
        let place_of: FxHashMap<&Measure, usize> = distinct.iter().copied().zip(0..).collect();
        let places = points.iter().map(|point| point.measures().map(|measure| place_of[measure]).collect()).collect();

        let mut roots =
            distinct.iter().flat_map(|measure| measure.nodes()).chain([points[0].given, fault]).collect_vec();
        roots.extend(points[0].steps.iter().flat_map(Step::nodes));
        let Reduced { graph, moved, multiplier, .. } = Reduced::new(&workspace.graph, &roots);
        let origins = moved_origins(&workspace.origins, &moved);
        let job = Job {
            graph,
            deck: workspace.setup.deck.clone(),
            given: moved[&points[0].given],
            fault: moved[&fault],
            measures: distinct.iter().map(|measure| measure.map(|id| moved[&id])).collect(),
            steps: points[0].steps.iter().map(|step| step.map(|id| moved[&id])).collect(),
            has_order: !workspace.setup.orders.is_empty(),
            multiplier,
            origins,
            points: points.len(),
            policies: Policies::default(),
        };
        (job, places)
    }

    /// The job that tallies only a portion. Its measures keep their places among the others.
    pub fn narrowed_to(&self, portion: &Portion) -> Job {
        let members = &portion.members;
        let fault = if portion.has_faults { self.fault } else { Graph::FALSE };
        let mut roots = members.iter().flat_map(|&at| self.member(at).nodes()).chain([self.given, fault]).collect_vec();
        roots.extend(self.steps.iter().flat_map(Step::nodes));
        let Reduced { graph, moved, multiplier, .. } = Reduced::new(&self.graph, &roots);
        let mut kept = self.measures.iter().map(|measure| Measure { members: vec![], ..measure.clone() }).collect_vec();
        members.iter().for_each(|&at| kept[at.measure].members.push(self.member(at).map(|id| moved[&id])));
        Job {
            graph,
            deck: self.deck.clone(),
            given: moved[&self.given],
            fault: moved[&fault],
            measures: kept,
            steps: self.steps.iter().map(|step| step.map(|id| moved[&id])).collect(),
            has_order: self.has_order,
            multiplier: multiplier * &self.multiplier,
            origins: moved_origins(&self.origins, &moved),
            points: self.points,
            policies: self.policies.clone(),
        }
    }

    /// The job with only some of its measures. It still checks for the faults of all of them.
    pub fn of_measures(&self, measures: &[usize]) -> Job {
        self.narrowed_to(&self.portion_of(measures))
    }

    /// Whether the indices are those of its measures, with none twice. Stored ones have to be checked.
    pub fn has_measures(&self, indices: &[usize]) -> bool {
        indices.iter().all_unique() && indices.iter().all(|&index| index < self.measures.len())
    }

    pub fn portion_of(&self, measures: &[usize]) -> Portion {
        Portion { members: self.members_of(measures.iter().copied()), has_faults: true }
    }

    /// Whether the job has every member that the portion names.
    pub fn has(&self, portion: &Portion) -> bool {
        let has_member =
            |at: &MemberIndex| self.measures.get(at.measure).is_some_and(|own| at.member < own.members.len());
        portion.members.iter().all(has_member)
    }

    pub fn members_of(&self, measures: impl Iterator<Item = usize>) -> Vec<MemberIndex> {
        let mut places = Vec::new();
        for measure in measures {
            places.extend((0..self.measures[measure].members.len()).map(|member| MemberIndex { measure, member }));
        }
        places
    }

    /// A job with no measures, on the workspace's whole layout: no places are merged.
    pub fn counting(workspace: &Workspace, point: &Point) -> Job {
        Job {
            graph: workspace.graph.clone(),
            deck: workspace.setup.deck.clone(),
            given: point.given,
            fault: point.fault,
            measures: vec![],
            steps: point.steps.clone(),
            has_order: false,
            multiplier: 1u8.into(),
            origins: FxHashMap::default(),
            points: 1,
            policies: Policies::default(),
        }
    }

    /// The job for one measure over all the deals of a graph, which has no `given` and nothing that goes wrong.
    pub fn of_graph(graph: Graph, deck: Deck, steps: Vec<Step>, measure: Measure) -> Job {
        let whole = Job {
            graph,
            deck,
            given: Graph::TRUE,
            fault: Graph::FALSE,
            measures: vec![measure],
            steps,
            has_order: false,
            multiplier: 1u8.into(),
            origins: FxHashMap::default(),
            points: 1,
            policies: Policies::default(),
        };
        whole.of_measures(&[0])
    }

    /// For each measure and each of its statistics, the extremes of the argument in any member.
    pub fn extremes(&self) -> Vec<Vec<Extremes>> {
        let of_nodes = self.graph.extremes(&self.roots());
        let of_statistic = |measure: &Measure, at: usize| {
            measure.members.iter().map(|member| of_nodes[&member.arguments[at][1]]).reduce(Extremes::union)
        };
        let of_measure =
            |measure: &Measure| (0..measure.statistics.len()).map_while(|at| of_statistic(measure, at)).collect();
        self.measures.iter().map(of_measure).collect()
    }

    pub fn is_staged(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Jobs whose steps are the same game have the same hash, whatever they tally. `None` if it has no choice or mean.
    pub fn hash_of_game(&self) -> Option<u64> {
        self.steps.iter().find(|step| step.rule.is_some())?;
        let nodes = self.graph.below(&self.steps.iter().flat_map(Step::nodes).collect_vec());
        // A sum does not depend on the order in which the nodes were made.
        Some(nodes.into_iter().map(|id| FxBuildHasher.hash_one(&self.graph.node(id).op)).fold(0, u64::wrapping_add))
    }

    pub fn has_rounds(&self) -> bool {
        self.steps.iter().any(Step::is_of_a_round)
    }

    /// Where a node was written, or else the nearest expression that uses it.
    pub fn origin(&self, node: NodeId) -> Option<Span> {
        let mut users = FxHashSet::from_iter([node]);
        self.graph.below(&self.roots()).into_iter().find_map(|id| {
            let uses = id == node || self.graph.node(id).operands.iter().any(|operand| users.contains(operand));
            users.extend(uses.then_some(id));
            self.origins.get(&id).copied().filter(|_| uses)
        })
    }

    pub fn member(&self, at: MemberIndex) -> &Member {
        &self.measures[at.measure].members[at.member]
    }

    pub fn layout(&self) -> &Layout {
        self.graph.layout()
    }

    pub fn roots(&self) -> Vec<NodeId> {
        self.measures.iter().flat_map(Measure::nodes).chain([self.given, self.fault]).collect()
    }

    /// The number of deals of the scenario's whole layout, whether or not they meet `given`.
    pub fn all_deals(&self) -> BigUint {
        self.layout().deals() * &self.multiplier
    }
}
