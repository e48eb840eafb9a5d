//! Lists the outcomes of each block: the cards that each place takes from it, and the values of the nodes that read it.

use rustc_hash::FxHashMap;

use super::budget::{Failure, WorkBudget};
use super::structure::Structure;
use crate::base::number::Number;
use crate::cards::{CardSet, Deck};
use crate::engine::classes::Classes;
use crate::engine::enumerate::{CaseSpace, CaseWalk, RowBuffer, Sizes};
use crate::engine::tally::{Histogram, Weight};
use crate::expr::columns::Program;
use crate::expr::graph::{NodeId, Selection};

/// Modelled nanoseconds and bytes for an outcome in exact numbers.
const OUTCOME_COST: f64 = 400.0;
const OUTCOME_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutcomeDetail {
    /// Equal outcomes are one.
    Merged,
    /// Each way to share the block's classes is an outcome of its own, so that it can be dealt.
    Shares,
}

pub struct TabulatedBlock<W> {
    pub classes: Classes,
    /// The nodes that read this block, in order.
    pub parts: Vec<NodeId>,
    pub outcomes: Vec<BlockOutcome<W>>,
}

pub struct BlockOutcome<W> {
    pub sizes: Sizes,
    /// One for each part.
    pub values: Vec<Number>,
    pub ways: W,
    /// With [`OutcomeDetail::Shares`]: a place for each card, class by class.
    pub places: Vec<u8>,
}

pub fn tabulate<W: Weight>(
    structure: &Structure,
    deck: &Deck,
    detail: OutcomeDetail,
    budget: &mut WorkBudget,
) -> Result<Vec<TabulatedBlock<W>>, Failure> {
    let (mut graph, layout) = (structure.graph.clone(), structure.graph.layout());
    let mut planned = Vec::new();
    for (block, &cards) in structure.blocks.cards.iter().enumerate() {
        let parts = structure.parts_in(block);
        let classes = Classes::of(&graph, deck, &parts).within(cards);
        let blame = |failure: Failure| failure.blame(parts.last().copied());
        let space = CaseSpace::new(layout, &classes).ok_or(blame(Failure::TooSlow(None)))?;
        let size = |place: usize| {
            let dealt = graph.select(Selection::zone(layout, CardSet::EMPTY, Some(place)));
            graph.len_within(dealt, cards)
        };
        let outputs = (0..layout.stored().len()).map(size).chain(parts.iter().copied()).collect();
        let program = Program::new(&graph, &[], &[outputs]);
        budget.spend(space.cost([&program])).map_err(blame)?;
        if detail == OutcomeDetail::Shares {
            budget
                .spend(space.rows * OUTCOME_COST)
                .and(budget.hold(space.rows as usize, OUTCOME_BYTES))
                .map_err(blame)?;
        }
        planned.push((TabulatedBlock { classes, parts, outcomes: Vec::new() }, space, program));
    }
    planned.into_iter().map(|(block, space, program)| list(block, &space, &program, detail, budget)).collect()
}

fn list<W: Weight>(
    mut block: TabulatedBlock<W>,
    space: &CaseSpace,
    program: &Program,
    detail: OutcomeDetail,
    budget: &mut WorkBudget,
) -> Result<TabulatedBlock<W>, Failure> {
    let (stored, cards, readout) =
        (space.layout.stored().len(), block.classes.cards().len() as u16, &program.readouts[0]);
    let outcome = |mut values: Vec<Number>, ways: W, places: Vec<u8>| {
        let mut sizes = values.drain(..stored).map(|size| size.to_i64().unwrap_or(0) as u16).collect::<Sizes>();
        sizes.push(cards - sizes.iter().sum::<u16>());
        BlockOutcome { sizes, values, ways, places }
    };
    let (walk, mut histogram, mut is_within_budget) = (CaseWalk::<W>::new(space), Histogram::new(readout), Ok(()));
    walk.run(0..walk.positions, &mut RowBuffer::new(program), &mut |machine, live, weights| match detail {
        OutcomeDetail::Merged if is_within_budget.is_ok() => {
            histogram.add(machine, readout, live, weights);
            is_within_budget = budget.hold(histogram.held_rows(), OUTCOME_BYTES);
        }
        OutcomeDetail::Merged => {}
        OutcomeDetail::Shares => block.outcomes.extend((0..live).map(|row| {
            let deal = machine.deal(&space.layout, row);
            let place_of = |card| deal.iter().position(|place| place.contains(card)).unwrap_or(stored) as u8;
            let places = block.classes.0.iter().flat_map(|class| class.iter().map(place_of));
            outcome(
                machine.values(readout, row),
                weights.map_or_else(W::one, |weights| weights[row].clone()),
                places.collect(),
            )
        })),
    });
    is_within_budget.and(budget.spend(histogram.held_rows() as f64 * OUTCOME_COST))?;
    let mut add =
        |numerators: &[i64], ways: W| block.outcomes.push(outcome(readout.values(numerators), ways, Vec::new()));
    if readout.packed_keys.is_some() {
        histogram.drain(readout, add);
    } else {
        // The order of the outcomes numbers the states that a checkpoint holds, and for wide rows it is this map's.
        let mut rows = FxHashMap::<Box<[i64]>, W>::default();
        histogram.drain(readout, |numerators, ways| _ = rows.insert(numerators.into(), ways));
        rows.into_iter().for_each(|(numerators, ways)| add(&numerators, ways));
    }
    Ok(block)
}
