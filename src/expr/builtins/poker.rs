//! Poker's vocabulary.

use std::sync::Arc;

use super::{Body, Builtin, Decks, Takes, suited};
use crate::base::error::Result;
use crate::base::number::{Number, Operator};
use crate::base::source::Span;
use crate::expr::compile::{Compiler, Labels, Operand, Value};
use crate::expr::graph::{Extreme, Kernel, Op};
use crate::poker::{Category, Evaluator, Flushes, HAND_SIZES};

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "category",
        parameters: &[("cards", Takes::Sized(HAND_SIZES))],
        decks: Decks::Ordinary,
        help: "the category of the best five, an ordered label: `high_card`, `pair`, `two_pair`, `three_of_a_kind`, \
               `straight`, `flush`, `full_house`, `four_of_a_kind`, `straight_flush`, `royal_flush`",
        body: Body::Native(category),
    },
    Builtin {
        name: "strength",
        parameters: &[("cards", Takes::Sized(HAND_SIZES))],
        decks: Decks::Ordinary,
        help: "the place of the best five among all classes of hands, kickers included: from 1 up to 7462 in 52 cards",
        body: Body::Native(strength),
    },
    Builtin {
        name: "share",
        parameters: &[("a", Takes::Other), ("b", Takes::Other), ("…", Takes::More)],
        decks: Decks::Any,
        help: "the part of the pot that the first strength or category takes: 1, 0, or an equal part in a tie",
        body: Body::Native(share),
    },
];

fn evaluator(compiler: &Compiler) -> Arc<Evaluator> {
    Evaluator::new(&suited(compiler), compiler.workspace.setup.ranking)
}

fn category(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let kernel = Kernel::Category(evaluator(compiler), Flushes::Counted);
    let labels =
        Labels::listed(compiler.workspace.setup.ranking.order().map(Category::label), true, "a poker category");
    Ok(Value::Label(compiler.graph().add(Op::Kernel(kernel), [arguments[0].cards()?]), labels))
}

fn strength(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let kernel = Kernel::Strength(evaluator(compiler), Flushes::Counted);
    Ok(Value::Number(compiler.graph().add(Op::Kernel(kernel), [arguments[0].cards()?])))
}

fn share(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let (hands, meaning) = compiler.unify(arguments)?;
    meaning.require_order(&arguments[0])?;
    let (own, others, graph) = (hands[0], &hands[1..], compiler.graph());
    let best_other = graph.add(Op::Extreme(Extreme::Max), others);
    let wins = graph.at_most(best_other, own);
    let ties: Vec<_> = others.iter().map(|&other| (Number::ONE, graph.equal(own, other))).collect();
    let winners = graph.linear(Number::ONE, ties);
    Ok(Value::Number(graph.add(Op::Apply(Operator::Divide), [wins, winners])))
}
