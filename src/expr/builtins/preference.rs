//! Preference's vocabulary.

use super::{Body, Builtin, Decks, Takes, suited};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::cards::Rank;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::expr::graph::{NodeId, Op};
use crate::preference::{Holding, MisereTest, WeightModel};

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "weight",
        parameters: &[("hand", Takes::Cards), ("model", Takes::Text)],
        decks: Decks::Preference,
        help: "the tricks that the suits take, each played alone. `model` is `'sure'` (the worst split), `'practical'` \
               (the same, but four missing cards do not lie 4–0) or `'expected'` (the mean over the splits)",
        body: Body::Native(weight),
    },
    Builtin {
        name: "clean_misere",
        parameters: &[("hand", Takes::Cards), ("test", Takes::Text)],
        decks: Decks::Preference,
        help: "whether the hand cannot be given a trick. `test` is `'defenders_lead'`, `'own_lead'` (some suit held can \
               also be led once) or `'every_suit'` (every suit held can)",
        body: Body::Native(clean_misere),
    },
];

/// `function` of the hand's holding in each suit.
fn by_suit(compiler: &mut Compiler, hand: NodeId, function: impl Fn(Holding) -> Number) -> Vec<NodeId> {
    let (deck, graph) = (suited(compiler), compiler.graph());
    let of_mask = |mask: &Number| function(Holding(mask.to_i64().unwrap_or(0) as u8));
    let of_suit = |suit| {
        let held = graph.within(hand, suit);
        let mask = graph.add(Op::Holding { shift: Rank::SEVEN.bit() }, [held]);
        graph.tabulate(mask, of_mask).expect("a suit has 256 holdings")
    };
    deck.suit_sets().into_iter().map(of_suit).collect()
}

fn weight(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let model = compiler.choice(&arguments[1], "a weight model", &WeightModel::NAMED)?;
    let weights = by_suit(compiler, arguments[0].cards()?, |holding| model.weight(holding).clone());
    Ok(Value::Number(compiler.graph().sum(weights)))
}

fn clean_misere(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let (hand, test) = (arguments[0].cards()?, compiler.choice(&arguments[1], "a misère test", &MisereTest::NAMED)?);
    let safe =
        |held: Holding| held.is_misere_safe() && (test != MisereTest::EverySuit || held.is_misere_safe_on_lead());
    let mut conditions = by_suit(compiler, hand, |held| safe(held).into());
    if test == MisereTest::OwnLead {
        let leads = by_suit(compiler, hand, |held| (!held.is_empty() && held.is_misere_safe_on_lead()).into());
        conditions.push(compiler.graph().any(leads));
    }
    Ok(Value::Truth(compiler.graph().all(conditions)))
}
