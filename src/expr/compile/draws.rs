//! Compiles the steps that deal cards.

use std::sync::Arc;

use itertools::Itertools;

use super::Compiler;
use super::context::StepValue;
use super::pile::{Pile, as_count};
use super::steps::StepBuilder;
use super::undealt::union;
use super::written::{WrittenAction, WrittenStep};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::Located;
use crate::cards::CardSet;
use crate::expr::ExprError;
use crate::expr::graph::{Gives, Graph, NodeId, Op, SetBounds, SetOperator};
use crate::expr::stages::{Action, Pack, size_bounds};
use crate::expr::syntax::Expr;

/// The random cards of a step.
struct Drawn {
    cards: NodeId,
    order: Option<Pile>,
}

impl StepBuilder<'_, '_> {
    pub(super) fn deal<'c>(&mut self, compiler: &mut Compiler<'c>, written: &WrittenStep<'c>) -> Result<StepValue> {
        let known = compiler.graph().cards(written.known);
        let undealt = compiler.workspace.undealt();
        let first = self.steps.len();
        let Drawn { cards, order } = match written.action {
            WrittenAction::Random(0) if !written.is_ordered => return Ok(StepValue::Cards(known, None)),
            WrittenAction::Until(condition) => self.draw_until(compiler, written, condition)?,
            _ => self.draw(compiler, written)?,
        };
        let step = &mut self.steps[first];
        step.dealt_before = undealt.dealt.filter(|_| written.from.is_none());
        let graph = compiler.graph();
        let count = step.dealt_before.map(|_| match step.action {
            Action::Draw { size, .. } => size,
            _ => graph.len(cards),
        });
        compiler.workspace.undealt = Some(undealt.without(compiler.graph(), cards, count));
        let pile = order.as_ref().and_then(|pile| pile.slices().first()?.source_node());
        compiler.workspace.add_dealt_pile(pile.unwrap_or(cards), written.from.is_none());
        Ok(StepValue::Cards(union(compiler.graph(), known, cards), order.map(Arc::new)))
    }

    fn draw<'c>(&mut self, compiler: &mut Compiler<'c>, written: &WrittenStep<'c>) -> Result<Drawn> {
        let name = written.name;
        let ((pack, size), fault) = compiler.branch(|compiler| {
            let pack = compiler.pack(written)?;
            let size = match written.action {
                WrittenAction::Size(size) => compiler.step_size(size, written.known.len(), name, self.has_loops)?,
                WrittenAction::Random(size) => compiler.graph().number(size.min(pack.cards.len() + 1)),
                _ => unreachable!("the others have no size"),
            };
            let size = compiler.graph().choose(self.is_reached, size, Graph::FALSE);
            compiler.require_cards(pack, size, name);
            Ok((pack, size))
        })?;
        let graph = compiler.graph();
        if written.is_ordered && !self.has_loops {
            return Ok(self.draw_card_by_card(graph, name, pack, size, fault));
        }
        let bounds = size_bounds(graph, size, pack.cards);
        let cards = self.result(graph, Gives::Cards(bounds));
        let pile = written.is_ordered.then(|| self.result(graph, Gives::Pile(bounds)));
        self.push(name, cards, fault, Action::Draw { pack, size }).value = pile.unwrap_or(cards);
        Ok(Drawn { cards, order: pile.map(|pile| Pile::held(pile, size)) })
    }

    /// A step for each card.
    fn draw_card_by_card(
        &mut self,
        graph: &mut Graph,
        name: &Located<String>,
        mut pack: Pack,
        size: NodeId,
        mut fault: NodeId,
    ) -> Drawn {
        let mut singles = Vec::new();
        let mut cards = graph.cards(CardSet::EMPTY);
        for before in 0..size_bounds(graph, size, pack.cards).most.max(1) {
            let before = graph.number(before);
            let has_more = graph.less(before, size);
            let card = self.result(graph, Gives::Cards(size_bounds(graph, has_more, pack.cards)));
            self.push(name, card, fault, Action::Draw { pack, size: has_more });
            singles.push(card);
            cards = union(graph, cards, card);
            pack.barred = union(graph, pack.barred, card);
            fault = Graph::FALSE;
        }
        Drawn { cards, order: Some(Pile::of_cards(singles, size)) }
    }

    fn draw_until<'c>(
        &mut self,
        compiler: &mut Compiler<'c>,
        written: &WrittenStep<'c>,
        condition: &'c Expr,
    ) -> Result<Drawn> {
        let (pack, pack_fault) = compiler.branch(|compiler| compiler.pack(written))?;
        let undealt = compiler.workspace.undealt();
        let graph = compiler.graph();
        let bounds = SetBounds { least: 0, most: pack.cards.len(), possible: pack.cards };
        let (cards, known) = (self.result(graph, Gives::Cards(bounds)), graph.cards(written.known));
        let so_far = StepValue::Cards(union(graph, known, cards), None);
        let count = undealt.dealt.filter(|_| written.from.is_none()).map(|_| graph.len(cards));
        compiler.workspace.undealt = Some(undealt.without(compiler.graph(), cards, count));
        compiler.workspace.give(written.name, so_far);
        // A `let` that `from` has used may read `undealt`, which now leaves out the step's own cards.
        compiler.definitions.clear();
        let (is_done, fault) = compiler.branch(|compiler| {
            compiler.guarded(self.is_reached, |compiler| compiler.in_one_deal(condition)?.truth())
        })?;
        let longest = compiler.graph().longest_draw(cards, pack.cards, is_done);
        compiler.workspace.longest_draws.extend(longest.map(|longest| (cards, longest)));
        let is_done = compiler.graph().choose(self.is_reached, is_done, Graph::TRUE);
        self.push(written.name, cards, pack_fault, Action::DrawUntil { pack, is_done, fault });
        Ok(Drawn { cards, order: None })
    }
}

impl<'a> Compiler<'a> {
    fn pack(&mut self, written: &WrittenStep<'a>) -> Result<Pack> {
        let Some(from) = written.from else { return Ok(self.workspace.undealt().pack) };
        let set = self.in_one_deal(from)?.cards()?;
        let graph = self.graph();
        let cards = graph.set_bounds(set).possible - written.known;
        let barred = match graph.node(set) {
            // `deck - hand` bars the hand itself, which keeps it a plain union of steps.
            node if node.op == Op::Combine(SetOperator::Difference) && graph.is_constant(node.operands[0]) => {
                node.operands[1]
            }
            _ => {
                let all = graph.cards(cards);
                graph.combine(SetOperator::Difference, all, set)
            }
        };
        Ok(Pack { cards, barred, reserved: 0 })
    }

    fn require_cards(&mut self, pack: Pack, size: NodeId, step: &Located<String>) {
        let undealt = self.workspace.undealt();
        let graph = self.graph();
        let cards = graph.cards(pack.cards);
        let left = graph.combine(SetOperator::Difference, cards, pack.barred);
        let left = undealt.size_if_it_is(graph, left).unwrap_or_else(|| graph.len(left));
        let is_short = graph.less(left, size);
        let help = match self.workspace.open_rounds.is_empty() {
            true => "make the zones smaller, or limit the size, as in `min(3, len(deck - hand))`",
            false => {
                "put the cards back with `reshuffle = true`, or end in time, as with `until = \"len(undealt) < 6\"`"
            }
        };
        self.raise(is_short, ExprError::TooFewCards(step.value.clone()).error().help(help), step.span);
    }

    /// A number of cards less the `known` ones, as a whole number that has a grid.
    pub(super) fn step_size(
        &mut self,
        written: &'a Expr,
        known: usize,
        step: &Located<String>,
        has_loops: bool,
    ) -> Result<NodeId> {
        let size = self.in_one_deal(written)?.number()?;
        let most = self.workspace.setup.deck.cards().len();
        let graph = self.graph();
        let size = graph.linear(-&Number::from(known), [(Number::ONE, size)]);
        let is_wrong = graph.is_no_count(size);
        let help = "guard it, as in `max(0, floor(x))`";
        self.raise(is_wrong, ExprError::BadStepSize(step.value.clone()).error().help(help), written.span);
        let graph = self.graph();
        if has_loops {
            return Ok(as_count(graph, size));
        }
        if graph.grid(size).is_some_and(|grid| grid.scale == 1) {
            return Ok(size);
        }
        let reaches = |count: usize| {
            let count = graph.number(count);
            graph.at_most(count, size)
        };
        let counts = (1..=most + 1).map(reaches).collect_vec();
        Ok(graph.sum(counts))
    }
}
