//! Some steps of a game as a job of their own, with all that came before them known.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fractions::Fractions;
use super::game::Game;
use super::meter::{Meter, Outcome, Stop};
use super::state::Rows;
use crate::base::number::Whole;
use crate::cards::CardSet;
use crate::engine::job::Job;
use crate::engine::measure::{Measure, Member};
use crate::engine::request::Request;
use crate::engine::tally::{Summary, Terms};
use crate::expr::graph::{Datum, Graph, Grid, Layout, Node, NodeId, Op, Selection};
use crate::expr::stages::Step;

/// The different values that some numbers take together, and how likely each is.
pub struct Outcomes {
    /// The numerator of each number on its grid.
    pub rows: Rows,
    /// In proportion to the probabilities.
    pub ways: Vec<Whole>,
}

impl Outcomes {
    /// From the count of a subjob whose keys lie on these grids.
    pub fn of(summary: &Summary, grids: &[Grid]) -> Outcome<Outcomes> {
        if let Some(code) = summary.fault() {
            return Err(Stop::Fault(code.clone()));
        }
        let mut rows = Rows::zeros(summary.groups(0).count(), grids.len());
        let mut counts = Vec::new();
        for (row, (values, moments)) in rows.iter_mut().zip(summary.groups(0)) {
            for ((word, grid), value) in row.iter_mut().zip(grids).zip(values) {
                *word = grid.numerator(value).expect("a value is on its grid") as u64;
            }
            counts.push(moments.sum(Terms::MEMBERS));
        }
        Ok(Outcomes { rows, ways: Fractions::of_numbers(&counts).numerators })
    }
}

pub fn request(meter: &Meter) -> Request {
    Request { max_memory: Some(meter.resources.memory), ..Request::default() }
}

/// Whether these steps are draws of fixed sizes, each from what the one before it leaves.
pub fn is_one_deal(game: &Game, steps: &[Step]) -> bool {
    let is_fixed = |step: &Step| step.fixed_size(&game.graph).is_some() && !step.can_fail();
    let goes_on = |(step, next): (&Step, &Step)| {
        let place = game.place_of(step.id).expect("it is a step of the game");
        let packs = step.pack().zip(next.pack());
        packs.is_some_and(|(own, next)| {
            own.cards == next.cards && game.before_growing(next.barred, place) == Some(own.barred)
        })
    };
    steps.iter().all(is_fixed) && steps.iter().tuple_windows().all(goes_on)
}

/// The frequency table of the `keys` over some consecutive steps. `known` has the values of what they read of the past.
pub fn subjob(game: &Game, steps: &[Step], known: FxHashMap<NodeId, Datum>, keys: &[NodeId]) -> Job {
    let pack = steps.first().and_then(Step::pack).filter(|_| is_one_deal(game, steps));
    let mut layout = game.graph.layout().clone();
    if let Some(pack) = pack {
        let barred = known.get(&pack.barred).map_or_else(|| game.graph.set_bounds(pack.barred).possible, Datum::cards);
        let mut sizes = steps.iter().filter_map(|step| step.fixed_size(&game.graph)).collect_vec();
        sizes.push((pack.cards - barred).len() - sizes.iter().sum::<usize>());
        layout = Layout::new(pack.cards - barred, sizes);
    }

    let mut graph = Graph::new(layout.clone());
    let mut moved: FxHashMap<NodeId, NodeId> = FxHashMap::default();
    for (node, value) in
        known.into_iter().filter(|(node, _)| !game.graph.is_constant(*node)).sorted_by_key(|(node, _)| *node)
    {
        moved.insert(
            node,
            match value {
                Datum::Number(number) => graph.number(number),
                Datum::Cards(cards) => graph.cards(*cards),
            },
        );
    }
    for (place, step) in steps.iter().enumerate().filter(|_| pack.is_some()) {
        moved.insert(step.result, graph.select(Selection::zone(&layout, CardSet::EMPTY, [place])));
    }
    let steps = if pack.is_some() { &[] } else { steps };
    let roots = steps.iter().flat_map(Step::nodes).chain(keys.iter().copied()).collect_vec();
    for id in game.graph.above_leaves(&roots, |id| moved.contains_key(&id)) {
        let node = match game.graph.node(id) {
            Node { op: Op::Cards(selection), .. } => graph.cards(selection.certain()),
            Node { op, operands } => graph.add(op.clone(), operands.iter().map(|operand| moved[operand]).collect_vec()),
        };
        moved.insert(id, node);
    }

    let mut steps = steps.iter().map(|step| step.map(|id| moved[&id])).collect_vec();
    take_known_cards_out(&mut graph, &mut steps);
    let member = Member { keys: keys.iter().map(|key| moved[key]).collect(), arguments: Vec::new() };
    Job::of_graph(graph, game.deck.clone(), steps, Measure { statistics: Vec::new(), members: vec![member] })
}

/// Moves the constants in what a step bars out of its pack, as known cards are.
fn take_known_cards_out(graph: &mut Graph, steps: &mut [Step]) {
    for pack in steps.iter_mut().filter_map(|step| step.action.pack_mut()) {
        let terms = graph.union_terms(&[pack.barred]).into_iter();
        let (known, dealt): (Vec<NodeId>, Vec<NodeId>) = terms.partition(|&term| graph.is_constant(term));
        pack.cards = pack.cards - known.into_iter().map(|term| graph.set_bounds(term).possible).collect();
        pack.barred = graph.union(dealt);
    }
}
