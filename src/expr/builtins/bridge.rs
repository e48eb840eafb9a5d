//! How bridge players value a hand, and score a deal.

use super::builtin::{Body, Builtin, Decks, Takes};
use super::let_block::{LetBlock, written};
use super::preference::named;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::expr::graph::Graph;
use crate::games::bridge::STRAINS;

const HAND: &[(&str, Takes)] = &[("hand", Takes::Cards)];

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "losers",
        parameters: HAND,
        decks: Decks::Bridge,
        help: "the plain losing-trick count: of the first three cards of each suit, those that are not the ace, a king with \
               another card, or a queen with two others",
        body: Body::Written(
            "sum(s in suits: min(len(hand & s), 3) - len(hand & s & aces)
                 - (if len(hand & s) >= 2 then len(hand & s & kings) else 0)
                 - (if len(hand & s) >= 3 then len(hand & s & queens) else 0))",
        ),
    },
    Builtin {
        name: "controls",
        parameters: HAND,
        decks: Decks::Bridge,
        help: "two for an ace, and one for a king",
        body: Body::Written("2 * len(hand & aces) + len(hand & kings)"),
    },
    Builtin {
        name: "bridge_score",
        parameters: &[
            ("level", Takes::Number),
            ("strain", Takes::Term),
            ("tricks", Takes::Number),
            ("vulnerable", Takes::Truth),
            ("doubled", Takes::Optional(&Takes::Number)),
        ],
        decks: Decks::Any,
        help: "the declarer's duplicate score for taking `tricks`, 0 to 13, in a contract of `level`, 1 to 7. `doubled` is 0, \
               1, or 2 for redoubled, and may be left out",
        body: Body::Native(bridge_score),
    },
    Builtin {
        name: "imps",
        parameters: &[("difference", Takes::Number)],
        decks: Decks::Any,
        help: "the international match points for a difference of scores, from −24 to 24",
        body: Body::Written(
            "(if difference < 0 then -1 else 1) * count(least in [
                 20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600,
                 750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000
             ]: abs(difference) >= least)",
        ),
    },
];

/// By Law 77 of the Laws of Duplicate Bridge.
fn bridge_score(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let is_strain = named(compiler, &arguments[1], "a strain", &STRAINS)?;
    let is_minor = compiler.graph().any([is_strain[3], is_strain[4]]);
    let mut block = LetBlock::new(compiler, &["level", "strain", "tricks", "vulnerable", "doubled"], arguments, span);
    block.bind("is_no_trump", Value::Truth(is_strain[0]));
    block.bind("is_minor", Value::Truth(is_minor));
    if arguments.len() == 4 {
        block.bind("doubled", Value::Number(Graph::FALSE));
    }
    block.require(written!("level in 1..7"), ExprError::OutOfRange("a level from 1 to 7"))?;
    block.require(written!("tricks in 0..13"), ExprError::OutOfRange("a whole number of tricks from 0 to 13"))?;
    block.require(written!("doubled in 0..2"), ExprError::OutOfRange("0, 1 for doubled or 2 for redoubled"))?;

    // A comparison of `tricks` by `<` would take a search of its own.
    block.define("down", written!("max(level + 6 - tricks, 0)"))?;
    block.define("over", written!("max(tricks - level - 6, 0)"))?;
    define_score_if_made(&mut block)?;
    block.define(
        "penalty",
        written!(
            "if doubled == 0 then down * (if vulnerable then 100 else 50)
             else if vulnerable then doubled * (300 * down - 100)
             else doubled * (200 * down - 100 + 100 * max(down - 3, 0))"
        ),
    )?;
    block.value(written!("if down == 0 then made else -penalty"))
}

fn define_score_if_made(block: &mut LetBlock) -> Result<()> {
    block.define("a_trick", written!("if is_minor then 20 else 30"))?;
    block
        .define("trick_score", written!("(level * a_trick + (if is_no_trump then 10 else 0)) * max(1, 2 * doubled)"))?;
    block.define("game", written!("if trick_score < 100 then 50 else if vulnerable then 500 else 300"))?;
    block.define("slam", written!("max(level - 5, 0) * (if vulnerable then 750 else 500)"))?;
    block.define(
        "overtrick",
        written!("if doubled == 0 then a_trick else doubled * (if vulnerable then 200 else 100)"),
    )?;
    block.define("made", written!("trick_score + game + slam + 50 * doubled + over * overtrick"))
}
