//! Finds the frames of a game, from the last step to the first. Each holds what the frames after it read of the past.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::end::End;
use super::frame::{Frame, Frames, Move};
use super::layout::{Holds, RowLayout, Transfer};
use super::lumps::{Lumps, MOST_SETS};
use super::relevance::{Future, Relevance};
use super::screen::Screen;
use super::suit_group::SuitGroup;
use super::suits::{RowSwap, SuitOrder, SuitSwap};
use crate::cards::CardSet;
use crate::engine::classes::Classes;
use crate::engine::stages::game::Game;
use crate::expr::columns::{Field, RowProgram};
use crate::expr::graph::digits::DIGITS;
use crate::expr::graph::{Extreme, Gives, Graph, Node, NodeId, Op, Part};
use crate::expr::stages::{Action, Step};

/// What some frames are made from.
pub struct Blueprint<'a> {
    pub game: Arc<Game>,
    pub steps: Range<usize>,
    /// What is read of a finished deal.
    pub roots: Vec<NodeId>,
    /// The condition that rules states out.
    pub given: NodeId,
    /// For each step of the game.
    pub needs: Vec<Needs<'a>>,
    pub likeness: Likeness,
    /// Whether a state forgets what can no longer matter in it.
    pub forgets: bool,
}

/// What the user of a frame needs of it, beside what later steps read.
#[derive(Clone, Default)]
pub struct Needs<'a> {
    /// Nodes that its rows must hold. The step is then never left out.
    pub held: Vec<NodeId>,
    /// Nodes that must be computable from its rows.
    pub computed: Vec<NodeId>,
    /// Whether the step is made even where nothing reads what it gives.
    pub is_never_skipped: bool,
    /// A frame of other states that these are looked up as. All that it tells apart must be told apart here.
    pub looked_up_in: Option<&'a Frame>,
    /// Whether the order of subsets matters, so that no two cards are alike.
    pub lists_as_written: bool,
}

/// Which cards and suits are alike at a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// Those that nothing from there on tells apart.
    FromThereOn,
    /// Those that nothing in the whole game tells apart. To one who cannot see all, the past still matters.
    Throughout,
    None,
}

/// What a frame must know of the one after it, or of the end.
struct Successor {
    layout: RowLayout,
    classes: Classes,
    swaps: Vec<RowSwap>,
}

struct Builder<'a> {
    blueprint: &'a Blueprint<'a>,
    game: &'a Game,
    suit_swaps: Vec<SuitSwap>,
}

/// The nodes that a step's action reads.
struct Reads {
    /// Before it begins.
    inputs: Vec<NodeId>,
    /// Before each card.
    tests: Vec<NodeId>,
}

impl Blueprint<'_> {
    pub fn build(&self) -> Frames {
        let game = &*self.game;
        let suit_swaps = if self.likeness == Likeness::None { Vec::new() } else { SuitSwap::all(game) };
        let builder = Builder { blueprint: self, game, suit_swaps };
        let end = End::new(game, self.steps.end, &self.roots);
        let mut next = builder.after_the_last(&end);
        let suits_at_the_end = SuitGroup::of_swaps(next.swaps.iter().map(|swap| swap.suits));

        let mut future = self.forgets.then(|| Future::new(game, self.steps.clone(), &self.roots)).flatten();
        let mut frames = Vec::new();
        for step in self.steps.clone().rev() {
            let frame = builder.frame(step, &next, future.as_mut());
            next = Successor {
                layout: frame.layout.clone(),
                classes: frame.lumps.classes.clone(),
                swaps: frame.swaps.clone(),
            };
            frames.push(frame);
        }
        frames.reverse();
        Frames { game: Arc::clone(&self.game), first_step: self.steps.start, frames, end, suits_at_the_end }
    }
}

impl Reads {
    fn of(step: &Step) -> Reads {
        let (mut inputs, tests) = match &step.action {
            Action::Draw { .. } | Action::Mean { .. } | Action::Round(_) => (vec![], vec![]),
            Action::DrawUntil { is_done, fault, .. } => (vec![], vec![*is_done, *fault]),
            Action::Subset { of, size } => ([*of].into_iter().chain(*size).collect(), vec![]),
            Action::Item { items } => {
                (items.iter().map(|item| item.present).filter(|&has| has != Graph::TRUE).collect(), vec![])
            }
        };
        inputs.extend(Some(step.fault).filter(|&fault| fault != Graph::FALSE));
        Reads { inputs, tests }
    }
}

impl Builder<'_> {
    fn after_the_last(&self, end: &End) -> Successor {
        let (game, graph) = (self.game, &self.game.graph);
        let layout = end.layout.clone();
        if self.blueprint.likeness == Likeness::None || layout.sets > 0 {
            return Successor { layout, classes: Classes::singletons(game.deck.cards()), swaps: Vec::new() };
        }
        let mut classes = Classes(vec![game.deck.cards()]);
        let mut fixed = self.blueprint.roots.clone();
        let mut packs = Vec::new();
        if self.blueprint.likeness == Likeness::Throughout {
            fixed.extend(game.steps.iter().flat_map(Step::nodes));
            packs.extend(game.steps.iter().filter_map(Step::pack).map(|pack| pack.cards).unique());
            classes.split_by(graph, &game.deck, graph.below(&fixed));
            packs.iter().for_each(|&pack| classes.split(pack));
        }
        let is_kept = |swap: &SuitSwap| swap.keeps(&fixed) && packs.iter().all(|&pack| swap.cards(pack) == pack);
        let kept = self.suit_swaps.iter().enumerate().filter(|(_, swap)| is_kept(swap));
        let swaps = kept.filter_map(|(at, swap)| swap.swap(at, game, &layout)).collect();
        Successor { layout, classes, swaps }
    }

    fn frame(&self, step: usize, next: &Successor, future: Option<&mut Future>) -> Frame {
        let game = self.game;
        let (written, needs) = (&game.steps[step], &self.blueprint.needs[step]);
        let Reads { inputs, tests } = Reads::of(written);
        let held = [&inputs[..], &needs.held].concat();
        let computed = [&tests[..], &needs.computed].concat();
        let roots = [next.layout.initials(), computed.clone()].concat();
        let mut layout = RowLayout::new(game, step, Some(&written.action), &roots, &held);
        let relevance = future.and_then(|future| {
            future.add(step, &[&held[..], &tests].concat(), &needs.computed, needs.is_never_skipped);
            Relevance::find(future, step, &mut layout)
        });

        let pack = written.pack().map_or(CardSet::EMPTY, |pack| pack.cards);
        let mut classes = self.classes(&layout, &roots, next, pack, needs.looked_up_in);
        let mut swaps = self.swaps(&layout, &[inputs, computed].concat(), next, pack, needs.looked_up_in);
        if needs.lists_as_written {
            classes.separate(game.deck.cards());
            swaps.clear();
        }
        let parts_a_class =
            |swap: &&RowSwap| classes.0.iter().any(|&class| self.suit_swaps[swap.suit_swap].cards(class) != class);
        Frame {
            step,
            action: self.action(step, &layout),
            pack,
            pack_size: pack.len(),
            reserved: written.pack().map_or(0, |pack| pack.reserved),
            fault: layout.offset_of(written.fault).filter(|_| written.fault != Graph::FALSE),
            order: self.offset_of_part(step, Part::Order, &layout),
            entry: self.offset_of_part(step, Part::Entry, &layout),
            suits: SuitGroup::of_swaps(swaps.iter().filter(|swap| swap.moves_only_cards()).map(|swap| swap.suits)),
            lists_as_written: needs.lists_as_written,
            suit_order: SuitOrder::new(swaps.iter().filter(parts_a_class).cloned().collect(), layout.sets),
            swaps,
            lumps: Lumps::new(classes, layout.sets, layout.set_words),
            growing: layout
                .variables
                .iter()
                .filter(|variable| variable.grows)
                .map(|variable| variable.offset)
                .collect(),
            has_its_own_set: layout
                .variables
                .iter()
                .any(|variable| variable.grows && variable.initial == game.no_cards),
            conditions: known_conditions(&game.graph, self.blueprint.given, &layout, |node| game.level(node) <= step),
            relevance,
            screen: Screen::new(game, step, self.blueprint.given, &layout),
            exit: Transfer::onward(game, &layout, &next.layout),
            layout,
        }
    }

    fn offset_of_part(&self, step: usize, part: Part, layout: &RowLayout) -> Option<usize> {
        let is_it = |field: &Field| match &self.game.graph.node(field.node).op {
            Op::Step(result) => {
                result.step == self.game.steps[step].id && matches!(result.gives, Gives::Part(own, _) if own == part)
            }
            _ => false,
        };
        layout.fields().into_iter().find(is_it).map(|field| field.offset)
    }

    fn action(&self, step: usize, layout: &RowLayout) -> Move {
        let written = &self.game.steps[step];
        let offset = |node: NodeId| layout.offset_of(node).expect("an input has a variable");
        match &written.action {
            Action::Draw { .. } => Move::Draw { left: layout.variable(Holds::Left).expect("a draw has one").offset },
            Action::DrawUntil { is_done, fault, .. } => {
                let outputs = [Field { node: *is_done, offset: 0 }, Field { node: *fault, offset: 1 }];
                let below = self.game.graph.below_until(&[*is_done, *fault], |node| layout.offset_of(node).is_some());
                let read = below.into_iter().filter_map(|node| layout.offset_of(node)).collect();
                Move::DrawUntil { test: Box::new(RowProgram::new(&self.game.graph, &layout.fields(), &outputs)), read }
            }
            Action::Subset { of, size } => Move::Subset { of: offset(*of), size: size.map(offset) },
            Action::Item { items } => Move::Item {
                present: items.iter().map(|item| (item.present != Graph::TRUE).then(|| offset(item.present))).collect(),
                result: layout.offset_of(written.result).filter(|_| items.len() > 1),
            },
            Action::Round(_) => unreachable!("a round has no frame"),
            Action::Mean { .. } => {
                let digits = (0..DIGITS).map(|nth| self.offset_of_part(step, Part::Digit(nth), layout));
                Move::Mean { digits: digits.collect() }
            }
        }
    }

    fn classes(
        &self,
        layout: &RowLayout,
        roots: &[NodeId],
        next: &Successor,
        pack: CardSet,
        other: Option<&Frame>,
    ) -> Classes {
        let graph = &self.game.graph;
        let is_held = |node: NodeId| !graph.is_constant(node) && layout.offset_of(node).is_some();
        let worked_out = graph.above_leaves(roots, is_held);
        let mut classes = next.classes.clone();
        classes.split_by(graph, &self.game.deck, worked_out);

        // A set must keep within the cards that the graph knows it can have.
        let sets = layout.fields().into_iter().filter(|field| graph.is_set(field.node));
        let bounds = sets.map(|field| graph.set_bounds(field.node).possible);
        for mask in bounds.chain([pack]).unique() {
            classes.split(mask);
        }
        if let Some(other) = other {
            classes.refine(&other.lumps.classes);
        }
        if layout.sets > MOST_SETS {
            classes.separate(self.game.deck.cards());
        }
        classes
    }

    /// `fixed` are the nodes that the step itself reads.
    fn swaps(
        &self,
        layout: &RowLayout,
        fixed: &[NodeId],
        next: &Successor,
        pack: CardSet,
        other: Option<&Frame>,
    ) -> Vec<RowSwap> {
        let mut swaps = Vec::new();
        for later in &next.swaps {
            let swap = &self.suit_swaps[later.suit_swap];
            let suits_the_other =
                other.is_none_or(|other| other.swaps.iter().any(|own| own.suit_swap == later.suit_swap));
            if suits_the_other && swap.keeps(fixed) && swap.cards(pack) == pack && swap.leads_to(later, &next.layout) {
                swaps.extend(swap.swap(later.suit_swap, self.game, layout));
            }
        }
        swaps
    }
}

/// The offsets of the truth values that `given` cannot hold without.
fn known_conditions(graph: &Graph, given: NodeId, layout: &RowLayout, is_past: impl Fn(NodeId) -> bool) -> Vec<usize> {
    let mut offsets = Vec::new();
    let mut waiting = vec![given];
    while let Some(condition) = waiting.pop() {
        match (layout.offset_of(condition).filter(|_| is_past(condition)), graph.node(condition)) {
            (Some(offset), _) => offsets.push(offset),
            (None, Node { op: Op::Extreme(Extreme::Min), operands }) => waiting.extend(operands),
            (None, _) => {}
        }
    }
    offsets
}
