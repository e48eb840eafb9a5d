//! A question in its author's own words, to show beside the answer.

use itertools::Itertools;

use super::context::Context;
use super::zone::ZoneSpec;
use crate::base::source::{Located, Span};
use crate::expr::graph::Extreme;
use crate::expr::syntax::{Expr, ExprKind};

/// Each part is as the file has it, on one line. A part that the answer does not depend on is empty.
#[derive(Clone, Debug)]
pub struct Wording {
    /// `deck = "poker"`, then each zone, as `hand = 5`.
    pub deal: Vec<String>,
    pub given: Vec<String>,
    /// Those that are not swept, with their values.
    pub parameters: Vec<String>,
    /// The choice of a strategy table, the names of `each`, the `by` columns and the values, with their expressions.
    pub asked: Vec<String>,
    /// If the rows are the options of a choice, the end of the values at which the best one is.
    pub best_option: Option<Extreme>,
}

impl Context<'_> {
    pub fn wording(&self) -> Wording {
        let text = &self.scenario.source.text;
        let written = |span: Span| text.get(span.start..span.end).unwrap_or_default().split_whitespace().join(" ");
        let named = |(name, expr): &(Located<String>, Expr)| match written(expr.span) {
            expression if expression == name.value => expression,
            expression => format!("{} = {expression}", name.value),
        };
        let each = self.question.each.iter().map(|(name, members)| {
            format!("{} in [{}]", name.value, members.iter().map(|member| written(member.span)).join(", "))
        });
        let strategy = self.question.strategy.iter().map(|strategy| format!("strategy = {}", strategy.step.value));
        let deck = self.deck().map(|deck| format!("deck = {}", written(deck.span)));
        let zones = self.deal().into_iter().flat_map(|deal| deal.names().zip(&deal.spans));
        Wording {
            deal: deck
                .into_iter()
                .chain(zones.map(|(name, &span)| format!("{} = {}", name.value, written(span))))
                .collect(),
            given: self.given.iter().map(|condition| written(condition.span)).collect(),
            parameters: self.sweep.describe_fixed(),
            asked: strategy
                .chain(each)
                .chain(self.question.by.iter().chain(&self.question.values).map(named))
                .collect(),
            best_option: self.best_option(),
        }
    }

    /// A table of values compares options if its one key is a choice that is made at random.
    fn best_option(&self) -> Option<Extreme> {
        let [(_, Expr { kind: ExprKind::Name(step), .. })] = &self.question.by[..] else { return None };
        let (_, zone) = self.deal()?.zone_named(step)?;
        if self.question.values.is_empty() || !matches!(zone, ZoneSpec::Choice { .. }) || zone.aim().is_some() {
            return None;
        }
        // The file's own deal may have the same choice, made for an aim.
        let aim = self.scenario.deal.zone_named(step).and_then(|(_, own)| own.aim());
        Some(aim.map_or(Extreme::Max, |aim| aim.extreme))
    }
}
