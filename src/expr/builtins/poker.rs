//! The vocabulary of hold'em and Omaha.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::builtin::{Body, Builtin, Decks, Takes, suited};
use super::cards::subsets_of;
use super::poker_kernels::{OmahaHigh, OmahaLow};
use super::rankings::{RankedCards, evaluator};
use crate::base::error::Result;
use crate::base::number::{Number, Operator};
use crate::base::source::Span;
use crate::expr::compile::{Compiler, Labels, Operand, Value, Vocabulary};
use crate::expr::graph::{Extreme, Graph, Kernel, NodeId, Op, SetOperator};
use crate::games::poker::{HandValue, MOST_HOLE_CARDS, StartingHand};

const OMAHA: &[(&str, Takes)] = &[("hole", Takes::Sized(4..=6)), ("board", Takes::Sized(3..=5))];

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "omaha",
        parameters: OMAHA,
        decks: Decks::Suited,
        help: "the strength of the best five with exactly two from `hole` and three from `board`",
        body: Body::Native(|compiler, arguments, _| {
            best_in_omaha(compiler, arguments, HandValue::Strength).map(Value::Number)
        }),
    },
    Builtin {
        name: "omaha_category",
        parameters: OMAHA,
        decks: Decks::Suited,
        help: "the category of the same five",
        body: Body::Native(|compiler, arguments, _| {
            let place = best_in_omaha(compiler, arguments, HandValue::Category)?;
            Ok(Value::Label(place, RankedCards::of(compiler, arguments[0].cards()?).categories(compiler)))
        }),
    },
    Builtin {
        name: "omaha_low",
        parameters: OMAHA,
        decks: Decks::Plain,
        help: "the low hand, eight or better, by the same rule: 0 for none, 1 for 8-7-6-5-4, up to 56 for 5-4-3-2-A",
        body: Body::Native(|compiler, arguments, _| {
            let sets = [arguments[0].cards()?, arguments[1].cards()?];
            Ok(Value::Number(compiler.graph().add(Op::Kernel(Kernel::new(OmahaLow)), sets)))
        }),
    },
    Builtin {
        name: "starting_hand",
        parameters: &[("hole", Takes::Sized(2..=2))],
        decks: Decks::Plain,
        help: "one of the 169 labels `'AA'`, `'AKs'`, `'AKo'` … `'22'`",
        body: Body::Native(starting_hand),
    },
    Builtin {
        name: "share",
        parameters: &[("a", Takes::Other), ("b", Takes::Other), ("…", Takes::More)],
        decks: Decks::Any,
        help: "the part of the pot that the first strength or category takes: 1, 0, or an equal part in a tie",
        body: Body::Native(share),
    },
];

static STARTING_HAND_WORDS: Vocabulary = Vocabulary {
    is_notation: false,
    words: |label| {
        let hand = StartingHand::all().find(|hand| hand.to_string() == label);
        hand.map(StartingHand::everyday_words).unwrap_or_default()
    },
    includes: &[],
};

fn best_in_omaha(compiler: &mut Compiler, arguments: &[Operand], value: HandValue) -> Result<NodeId> {
    let (hole, board) = (arguments[0].cards()?, arguments[1].cards()?);
    if let Some(kernel) = by_table(compiler, hole, board, value) {
        return Ok(compiler.graph().add(Op::Kernel(Kernel::new(kernel)), [hole, board]));
    }
    let (twos, threes) = (subsets_of(compiler, &arguments[0], 2)?, subsets_of(compiler, &arguments[1], 3)?);
    let mut values = Vec::new();
    for (&(has_two, two), &(has_three, three)) in twos.iter().cartesian_product(&threes) {
        let present = compiler.graph().all([has_two, has_three]);
        let five = compiler.graph().combine(SetOperator::Union, two, three);
        let five = RankedCards::of(compiler, five);
        let worth = if value == HandValue::Category { five.category(compiler) } else { five.strength(compiler) };
        values.push(compiler.graph().choose(present, worth, Graph::FALSE));
    }
    Ok(compiler.graph().any(values))
}

/// The table is for deals with an Omaha range. Any other has its fives written out: the planner can then count it by
/// ranks, and their cost decides which deals a seed gives.
fn by_table(compiler: &mut Compiler, hole: NodeId, board: NodeId, value: HandValue) -> Option<OmahaHigh> {
    let (deck, evaluator) = (suited(compiler), evaluator(compiler));
    let graph = compiler.graph();
    let has_omaha_range = graph.layout().has_large_hands();
    let hole_cards = graph.set_bounds(hole).most.max(2);
    let fits = hole_cards <= MOST_HOLE_CARDS && graph.set_bounds(board).most <= 5;
    (has_omaha_range && deck.is_plain() && fits).then_some(OmahaHigh { evaluator, value, hole_cards })
}

/// Made of ranks and suit lengths, so that the planner sees that suits are alike.
fn starting_hand(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let (hole, deck, graph) = (arguments[0].cards()?, suited(compiler), compiler.graph());
    // The code is 26 times the higher rank, twice the sum of both ranks' bits, and one for being suited.
    let code = |hand: StartingHand| {
        26 * usize::from(hand.high.value()) + 2 * (hand.high.bit() + hand.low.bit()) + usize::from(hand.is_suited)
    };
    let places: FxHashMap<Number, usize> = StartingHand::all().map(|hand| code(hand).into()).zip(0..).collect();
    let both_in = |suit| {
        let length = graph.len_within(hole, suit);
        graph.equals(length, 2)
    };
    let in_one_suit = deck.suit_sets().into_iter().map(both_in).collect_vec();
    let mut terms = vec![(Number::ONE, graph.any(in_one_suit)), (26.into(), graph.add(Op::TopRank, [hole]))];
    terms.extend(deck.ranks.iter().map(|&rank| ((2 * rank.bit()).into(), graph.len_within(hole, deck.rank(rank)))));
    // A set that may have more cards has more codes, too many for a table.
    let capped = [graph.linear(Number::ZERO, terms), graph.number(places.keys().max().cloned().unwrap_or_default())];
    let capped = graph.add(Op::Extreme(Extreme::Min), capped);
    let place =
        graph.tabulate(capped, |code| places.get(code).copied().unwrap_or(0).into()).expect("the codes are capped");
    let names = StartingHand::all().map(|hand| hand.to_string()).collect_vec();
    let labels = Labels::listed(names.iter().map(String::as_str), false, "a starting hand");
    Ok(Value::Label(place, labels.with_vocabulary(&STARTING_HAND_WORDS)))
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
