//! What a deal of preference is worth, in vists.

use super::working::{Working, written};
use super::{Body, Builtin, Decks, Takes};
use crate::base::error::Result;
use crate::base::source::Span;
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::preference::SYSTEMS;

pub const SYSTEM: (&str, Takes) = ("system", Takes::Choice("a system of scoring", &SYSTEMS));
pub const PLAYERS: (&str, Takes) = ("players", Takes::Number);

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "contract_value",
        parameters: &[SYSTEM, PLAYERS, ("level", Takes::Number), ("tricks", Takes::Number)],
        decks: Decks::Any,
        help: "the declarer's vists for taking `tricks` in a whisted contract of `level`, 6 to 10. `system` is `'sochi'`, \
               `'leningrad'`, `'rostov'` or `'sochi_undivided'`, and `players` 3 or 4",
        body: Body::Native(contract_value),
    },
    Builtin {
        name: "all_pass_value",
        parameters: &[SYSTEM, PLAYERS, ("tricks", Takes::Other)],
        decks: Decks::Any,
        help: "the vists for `tricks` in an all-pass at one point a trick (two in `'leningrad'`); for a list such as \
               `4..5`, the mean",
        body: Body::Native(all_pass_value),
    },
];

fn begin(working: &mut Working) -> Result<()> {
    working.require(written!("players in 3..4"), ExprError::OutOfRange("3 or 4 players"))?;
    working.define("scale", written!("if system == 'leningrad' then 2 else 1"))
}

fn contract_value(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut working = Working::new(compiler, &["system", "players", "level", "tricks"], arguments, span);
    begin(&mut working)?;
    working.require(written!("level in 6..10"), ExprError::OutOfRange("a contract of 6 to 10 tricks"))?;
    working.require(written!("tricks in 0..10"), ExprError::OutOfRange("a whole number of tricks from 0 to 10"))?;
    working.define("price", written!("2 * (level - 5)"))?;
    working.define("down", written!("max(level - tricks, 0)"))?;
    working.define("point", written!("if system == 'sochi_undivided' then 10 else 10 * (players - 1) / players"))?;
    working.define(
        "consolation",
        written!(
            "if system == 'rostov' then 10 * (players - 1)
             else if system == 'sochi_undivided' then 2 * price
             else price * (players - 1)"
        ),
    )?;
    working.value(written!(
        "scale * (point * price * (if down == 0 then 1 else -down) - price * (10 - tricks) - consolation * down)"
    ))
}

fn all_pass_value(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut working = Working::new(compiler, &["system", "players", "tricks"], arguments, span);
    if !matches!(arguments[2].value, Value::List(_) | Value::Range(..)) {
        arguments[2].number()?;
        working.define("tricks", written!("[tricks]"))?;
    }
    begin(&mut working)?;
    working.require(
        written!("any(taken in tricks: true) and all(taken in tricks: 0 <= taken <= 10)"),
        ExprError::OutOfRange("0 to 10 tricks, or a rising range of them such as `4..5`"),
    )?;
    working.value(written!("scale * (100 / players - 10 * mean(tricks))"))
}
