//! `rank`, which orders cards from the two up to the ace, and so refuses a deck that is written in another order.

use itertools::Itertools;

use super::builtin::suited;
use crate::base::error::{BadInput, Error, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::cards::Rank;
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Value};
use crate::expr::graph::{Op, SetBounds};
use crate::expr::syntax::{Call, Expr};

pub fn rank<'a>(compiler: &mut Compiler<'a>, call: &'a Call, span: Span) -> Result<Value> {
    let set = compiler.arguments(call, 1..=1, span)?[0].cards()?;
    let deck = suited(compiler);
    let bounds = compiler.graph().set_bounds(set);
    // A function such as `hcp` has an order of its own, whatever the deck's is.
    if let Some(order) = deck.other_order.as_ref().filter(|_| !compiler.is_inside_built_in()) {
        return Err(two_orders(order, &call.arguments[0], bounds).at(span));
    }

    let graph = compiler.graph();
    if deck.is_ordinary() {
        let set = if deck.jokers > 0 { graph.within(set, deck.naturals()) } else { set };
        return Ok(Value::Number(graph.add(Op::TopRank, [set])));
    }
    let mut held = Vec::new();
    let ranks = deck.ranks.iter().zip(deck.rank_sets());
    for (rank, cards) in ranks.filter(|(_, cards)| !cards.is_disjoint(bounds.possible)) {
        let count = graph.len_within(set, cards);
        let present = graph.positive(count);
        held.push(graph.linear(Number::ZERO, [(rank.value().into(), present)]));
    }
    Ok(Value::Number(graph.any(held)))
}

/// Offers the highest place of `cards` in the order that is `written`, and the way to have the usual one.
fn two_orders(written: &[Rank], cards: &Expr, bounds: SetBounds) -> Error {
    let letters = |ranks: &[Rank]| ranks.iter().map(|rank| rank.letter()).join(" ");
    let values =
        lowest_first(written).iter().zip(1..).map(|(rank, place)| format!("{}={place}", rank.letter())).join(" ");
    let cards = &cards.written;
    let highest = format!("max(card in {cards}: points(card, '{values}'))");
    let offer = match bounds {
        SetBounds { most: ..=1, .. } => format!("points({cards}, '{values}')"),
        SetBounds { least: 1.., .. } => highest,
        _ => format!("(if len({cards}) == 0 then 0 else {highest})"),
    };
    let usual = letters(&written.iter().copied().sorted().collect_vec());
    let help = format!("for the order as written, use `{offer}`; for the usual one, write the ranks as `{usual}`");
    ExprError::OtherOrderOfRanks(letters(written)).error().help(help)
}

/// People write an order from either end, so `A T K Q J 9` and `9 J Q K T A` are the same one.
fn lowest_first(written: &[Rank]) -> Vec<Rank> {
    let rises = written.iter().tuple_windows().filter(|(before, after)| before < after).count();
    let falls = written.len() - 1 - rises;
    if rises >= falls { written.to_vec() } else { written.iter().rev().copied().collect() }
}
