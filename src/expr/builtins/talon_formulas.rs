//! The published formulas for bidding for the talon, in the letters of their article.

use itertools::Itertools;

use super::builtin::{Body, Builtin, Decks, Takes};
use super::let_block::{LetBlock, written};
use super::scoring::{PLAYERS, SYSTEM};
use crate::base::error::{BadInput, Result};
use crate::base::source::Span;
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::expr::graph::Graph;
use crate::games::preference::FormulaError;

const STAKES: (&str, Takes) = ("stakes", Takes::Other);
const N: (&str, Takes) = number("N");
const X: (&str, Takes) = number("X");
const K: (&str, Takes) = number("K");
const KT: (&str, Takes) = number("Kt");
const L: (&str, Takes) = number("L");
const M: (&str, Takes) = number("m");
const F: (&str, Takes) = number("F");

const fn number(name: &'static str) -> (&'static str, Takes) {
    (name, Takes::Number)
}

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "talon_stakes",
        parameters: &[SYSTEM, PLAYERS, number("n")],
        decks: Decks::Any,
        help: "a list of five: the vists of a hand of `n` tricks, 5 to 9, that bids one more and gains 0 to 4 from the talon",
        body: Body::Native(stakes),
    },
    Builtin {
        name: "talon_chance",
        parameters: &[number("gain"), N, X, K, KT, L, M, F],
        decks: Decks::Any,
        help: "the formula's probability that the talon adds `gain` tricks, 0 to 4, to a hand with these \
               [features](preference.md#features)",
        body: Body::Native(chance),
    },
    Builtin {
        name: "talon_formula",
        parameters: &[STAKES, N, X, K, KT, L, M, F],
        decks: Decks::Any,
        help: "the expected value of bidding: each of the five `stakes` times its `talon_chance`",
        body: Body::Native(formula),
    },
    Builtin {
        name: "talon_break_even",
        parameters: &[STAKES, number("target"), N, K, KT, L, M, F],
        decks: Decks::Any,
        help: "the X at which `talon_formula` rises to `target`, which is 0 or the value of an all-pass",
        body: Body::Native(break_even),
    },
    Builtin {
        name: "talon_class",
        parameters: &[number("value"), number("all_pass")],
        decks: Decks::Any,
        help: "`'all_pass'` if that is worth more than the `value` of bidding, or as much as a loss. Otherwise `'talon'`, \
               or `'neither'` if `value` is negative",
        body: Body::Native(talon_class),
    },
    Builtin {
        name: "one_hole_misere",
        parameters: &[N, X],
        decks: Decks::Any,
        help: "the expected value, as a part of its stake, of a misère whose one hole `X` of the `N` unseen cards mend",
        body: Body::Written("talon_formula([-1, 1, 1, 1, 1], N, X, 0, 0, 0, 0, 0)"),
    },
    Builtin {
        name: "one_hole_break_even",
        parameters: &[N],
        decks: Decks::Any,
        help: "the X at which `one_hole_misere` is 0",
        body: Body::Written("talon_break_even([-1, 1, 1, 1, 1], 0, N, 0, 0, 0, 0, 0)"),
    },
];

fn talon_class(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    compiler.workspace.revisions.insert("deliberate all-pass");
    LetBlock::new(compiler, &["value", "all_pass"], arguments, span).value(written!(
        "if value >= 0 and value >= all_pass then 'talon' else if value > all_pass then 'neither' else 'all_pass'"
    ))
}

fn stakes(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut block = LetBlock::new(compiler, &["system", "players", "n"], arguments, span);
    let help = "`talon_value` counts the talons of any hand";
    block.require(written!("n in 5..9"), FormulaError::Tricks.error().help(help))?;
    block.value(written!(
        "[contract_value(system, players, n + 1, n),
          contract_value(system, players, n + 1, n + 1),
          contract_value(system, players, min(n + 2, 10), min(n + 2, 10)),
          contract_value(system, players, min(n + 3, 10), min(n + 3, 10)),
          contract_value(system, players, min(n + 4, 10), min(n + 4, 10))]"
    ))
}

/// Starts a formula whose first argument is the stakes, which it calls `c0` to `c4`.
fn with_stakes<'c, 'a>(
    compiler: &'c mut Compiler<'a>,
    names: &[&'static str],
    arguments: &[Operand],
    span: Span,
) -> Result<LetBlock<'c, 'a>> {
    const NAMES: [&str; 5] = ["c0", "c1", "c2", "c3", "c4"];
    let items = if let Value::List(items) = &arguments[0].value { &items[..] } else { &[] };
    let stakes = items.iter().filter(|item| item.present == Graph::TRUE && matches!(item.value, Value::Number(_)));
    let stakes = stakes.map(|item| item.value.clone()).collect_vec();
    if [items.len(), stakes.len()] != [NAMES.len(); 2] {
        let error = ExprError::OutOfRange("a list of five stakes, for a gain of 0 to 4 tricks").at(arguments[0].span);
        return Err(error.help("`talon_stakes(system, players, n)` gives them by the rules"));
    }
    let mut block = LetBlock::new(compiler, names, &arguments[1..], span);
    NAMES.into_iter().zip(stakes).for_each(|(name, stake)| block.bind(name, stake));
    Ok(block)
}

/// The checks that do not need X.
fn check_counts(block: &mut LetBlock) -> Result<()> {
    block.require(written!("N in 2..22"), FormulaError::Unseen)?;
    block.require(written!("all(c in [K, Kt, L, m, F]: c >= 0 and c == floor(c))"), FormulaError::NotCounts)?;
    block.require(written!("Kt <= K"), FormulaError::TrumpsAboveDoubles)
}

/// Defines `w0` to `w4`, the ordered talons that add so many tricks, and whether they are `possible`.
fn count_talons(block: &mut LetBlock) -> Result<()> {
    block.define("w0", written!("(N - X) * (N - X - 1) - 2 * L"))?;
    block.define("w1", written!("2 * (X - K) * (N - X) + 2 * L - 2 * m"))?;
    block.define("w2", written!("(X - K) * (X - K - 1) + 2 * K * (N - X) + 2 * m - 2 * F"))?;
    block.define("w3", written!("2 * K * (X - K) + 2 * F + Kt * (Kt - 1)"))?;
    block.define("w4", written!("K * (K - 1) - Kt * (Kt - 1)"))?;
    block.define("possible", written!("min(w0, w1, w2, w3, w4) >= 0"))
}

fn check_and_count_talons(block: &mut LetBlock) -> Result<()> {
    check_counts(block)?;
    block.require(written!("0 <= X <= N"), FormulaError::Helpful)?;
    block.require(written!("K <= X"), FormulaError::DoublesAboveHelpful)?;
    count_talons(block)?;
    block.require(written!("possible"), FormulaError::NegativeProbability)
}

fn chance(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut block = LetBlock::new(compiler, &["gain", "N", "X", "K", "Kt", "L", "m", "F"], arguments, span);
    block.require(written!("gain in 0..4"), ExprError::OutOfRange("a gain of 0 to 4 tricks"))?;
    check_and_count_talons(&mut block)?;
    block.value(written!(
        "(if gain == 0 then w0 else if gain == 1 then w1 else if gain == 2 then w2 else if gain == 3 then w3 else w4)
         / (N * (N - 1))"
    ))
}

/// Formula 5б. With Kt at 0 or 1 it is 5а.
fn formula(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut block = with_stakes(compiler, &["N", "X", "K", "Kt", "L", "m", "F"], arguments, span)?;
    check_and_count_talons(&mut block)?;
    block.value(written!("(c0 * w0 + c1 * w1 + c2 * w2 + c3 * w3 + c4 * w4) / (N * (N - 1))"))
}

/// Formula 5б.2. With a target of 0 it is 5б.1.
fn break_even(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut block = with_stakes(compiler, &["target", "N", "K", "Kt", "L", "m", "F"], arguments, span)?;
    check_counts(&mut block)?;
    block.define("A", written!("c2 - 2 * c1 + c0"))?;
    block.define("B", written!("2 * K * c3 - (4 * K + 1) * c2 + 2 * (K + N) * c1 - (2 * N - 1) * c0"))?;
    block.define(
        "C",
        written!(
            "c4 * (K * (K - 1) - Kt * (Kt - 1)) - c3 * (2 * K * K - 2 * F - Kt * (Kt - 1))
             + c2 * (K * K + K + 2 * N * K + 2 * m - 2 * F) - c1 * (2 * N * K - 2 * L + 2 * m)
             + c0 * (N * N - N - 2 * L) - N * (N - 1) * target"
        ),
    )?;
    block.define("D", written!("B * B - 4 * A * C"))?;
    block.require(written!("if A == 0 then B > 0 else D >= 0"), FormulaError::NoRoot)?;
    block.define("root", written!("if A == 0 then -C / B else (sqrt(D) - B) / (2 * A)"))?;
    block.require(written!("K <= root <= N"), FormulaError::NoRoot)?;
    // Between whole numbers a count of pairs can dip below zero, so it is enough that the next whole X is possible.
    block.define("X", written!("root"))?;
    count_talons(&mut block)?;
    block.define("possible_at_root", written!("possible"))?;
    block.define("X", written!("ceil(root)"))?;
    count_talons(&mut block)?;
    block.require(written!("possible_at_root or possible"), FormulaError::NegativeProbability)?;
    block.value(written!("root"))
}
