//! What a deal of preference is worth, in vists.

use super::builtin::{Body, Builtin, Decks, Takes};
use super::let_block::{LetBlock, written};
use super::preference::named;
use crate::base::error::{BadInput, Result};
use crate::base::source::Span;
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::games::preference::SYSTEMS;

pub const SYSTEM: (&str, Takes) = ("system", Takes::Choice("a system of scoring", &SYSTEMS));
pub const PLAYERS: (&str, Takes) = ("players", Takes::Number);
const OTHERS_TRICKS: Takes = Takes::Optional(&Takes::Number);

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
        name: "misere_value",
        parameters: &[SYSTEM, PLAYERS, ("tricks", Takes::Number)],
        decks: Decks::Any,
        help: "the declarer's vists for taking `tricks` in a misère",
        body: Body::Native(misere_value),
    },
    Builtin {
        name: "defence_value",
        parameters: &[
            // The article that `sochi_undivided` is inferred from does not score the defence.
            ("system", Takes::Choice("a system that scores the defence", SYSTEMS.split_at(3).0)),
            PLAYERS,
            ("level", Takes::Number),
            ("seat", Takes::Term),
            ("left_tricks", Takes::Number),
            ("right_tricks", Takes::Number),
            ("left_call", Takes::Term),
            ("right_call", Takes::Term),
        ],
        decks: Decks::Any,
        help: "the vists of the defender at `seat`, `'left'` or `'right'`, against a contract of `level`. A call is \
               `'whist'`, `'pass'` or `'half'`, and `left` calls first. With no whist the tricks make no difference",
        body: Body::Native(defence_value),
    },
    Builtin {
        name: "all_pass_value",
        parameters: &[SYSTEM, PLAYERS, ("tricks", Takes::Other), ("second", OTHERS_TRICKS), ("third", OTHERS_TRICKS)],
        decks: Decks::Any,
        help: "the vists for `tricks` in an [all-pass](preference.md#scoring-an-all-pass), where the two others take `second` \
               and `third`. Those two may be left out, and `tricks` may then be a list such as `4..5`, which gives \
               the mean",
        body: Body::Native(all_pass_value),
    },
];

fn begin(block: &mut LetBlock) -> Result<()> {
    block.require(written!("players in 3..4"), ExprError::OutOfRange("3 or 4 players"))?;
    block.define("scale", written!("if system == 'leningrad' then 2 else 1"))?;
    block.define("point", written!("if system == 'sochi_undivided' then 10 else 10 * (players - 1) / players"))
}

fn define_price(block: &mut LetBlock) -> Result<()> {
    block.require(written!("level in 6..10"), ExprError::OutOfRange("a contract of 6 to 10 tricks"))?;
    block.define("price", written!("2 * (level - 5)"))
}

fn require_tricks(block: &mut LetBlock) -> Result<()> {
    block.require(written!("tricks in 0..10"), ExprError::OutOfRange("a whole number of tricks from 0 to 10"))
}

fn contract_value(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut block = LetBlock::new(compiler, &["system", "players", "level", "tricks"], arguments, span);
    begin(&mut block)?;
    define_price(&mut block)?;
    require_tricks(&mut block)?;
    block.define("down", written!("max(level - tricks, 0)"))?;
    block.define(
        "consolation",
        written!(
            "if system == 'rostov' then 10 * (players - 1)
             else if system == 'sochi_undivided' then 2 * price
             else price * (players - 1)"
        ),
    )?;
    block.value(written!(
        "scale * (point * price * (if down == 0 then 1 else -down) - price * (10 - tricks) - consolation * down)"
    ))
}

fn misere_value(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let mut block = LetBlock::new(compiler, &["system", "players", "tricks"], arguments, span);
    begin(&mut block)?;
    require_tricks(&mut block)?;
    block.value(written!("scale * point * 10 * (if tricks == 0 then 1 else -tricks)"))
}

fn defence_value(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    const CALLS: [(&str, ()); 3] = [("whist", ()), ("half", ()), ("pass", ())];
    let seat = named(compiler, &arguments[3], "a defender's seat", &[("left", ()), ("right", ())])?;
    let left_call = named(compiler, &arguments[6], "a defender's call", &CALLS)?;
    let right_call = named(compiler, &arguments[7], "a defender's call", &CALLS)?;
    let names = ["system", "players", "level", "seat", "left_tricks", "right_tricks"];
    let mut block = LetBlock::new(compiler, &names, arguments, span);
    block.bind("is_left", Value::Truth(seat[0]));
    block.bind("left_whists", Value::Truth(left_call[0]));
    block.bind("left_halves", Value::Truth(left_call[1]));
    block.bind("right_whists", Value::Truth(right_call[0]));
    block.bind("right_halves", Value::Truth(right_call[1]));

    begin(&mut block)?;
    define_price(&mut block)?;
    block.require(
        written!("left_tricks in 0..10 and right_tricks in 0..10 and left_tricks + right_tricks <= 10"),
        ExprError::OutOfRange("whole numbers of tricks, 10 at most for the two defenders"),
    )?;
    block.require(
        written!("not left_halves and (not right_halves or (not left_whists and level <= 7))"),
        ExprError::OutOfRange("`half` only from `right`, after a pass, against a six or a seven"),
    )?;
    define_defence(&mut block)?;
    block.value(written!(
        "(if is_left then left_score else right_score) - (declarer_score + left_score + right_score) / players
         + scale * price * written_tricks + down * (if system == 'rostov' then 10 else scale * price)"
    ))
}

/// The undertricks, each player's pool and mountain in vists, and the tricks that the one defender writes.
fn define_defence(block: &mut LetBlock) -> Result<()> {
    block.define("taken", written!("left_tricks + right_tricks"))?;
    block.define("duty", written!("if level == 6 then 4 else if level == 7 then 2 else 1"))?;
    block.define("is_played", written!("left_whists or right_whists"))?;
    block.define("down", written!("if is_played then max(level - (10 - taken), 0) else 0"))?;
    block.define("declarer_score", written!("10 * scale * price * (if down == 0 then 1 else -down)"))?;

    block.define("short", written!("if is_played then max(duty - taken, 0) else 0"))?;
    block.define(
        "left_short",
        written!(
            "if not left_whists then 0
             else if not right_whists then short
             else if level >= 8 then 0
             else min(short, max(duty / 2 - left_tricks, 0))"
        ),
    )?;
    block.define("fine", written!("if system == 'rostov' then 5 * price else 10 * price"))?;
    block.define("left_score", written!("-fine * left_short"))?;
    block.define("right_score", written!("-fine * (short - left_short)"))?;

    block.define(
        "written_tricks",
        written!(
            "if left_whists and right_whists then (if is_left then left_tricks else right_tricks)
             else if not is_played then (if right_halves and not is_left then duty / 2 else 0)
             else if down > 0 and system != 'sochi' then taken / 2
             else if is_left == left_whists then taken
             else 0"
        ),
    )
}

fn all_pass_value(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    match arguments.len() {
        3 => all_pass_by_own_tricks(compiler, arguments, span),
        4 => Err(ExprError::OutOfRange("the tricks of both the other players, or of neither").at(span)),
        _ => all_pass_by_all_tricks(compiler, arguments, span),
    }
}

fn all_pass_by_all_tricks(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    arguments[2].number()?;
    let mut block = LetBlock::new(compiler, &["system", "players", "own", "second", "third"], arguments, span);
    begin(&mut block)?;
    block.require(
        written!("all(taken in [own, second, third]: taken in 0..10) and own + second + third == 10"),
        ExprError::OutOfRange("whole numbers of tricks, which are 10 together"),
    )?;
    block.define("for_tricks", written!("100 / players - 10 * own"))?;
    // In `rostov` a fourth player, who deals, writes in his pool as one who took no trick.
    block.define(
        "rewarded",
        written!("count(taken in [own, second, third]: taken == 0) + (if system == 'rostov' then players - 3 else 0)"),
    )?;
    block.define("for_rewards", written!("(if own == 0 then 10 else 0) - 10 * rewarded / players"))?;
    // Whoever has the fewest writes five vists for each trick of the others. Two with as few share the third's.
    block.define(
        "in_rostov",
        written!(
            "if own < min(second, third) then 5 * (second + third)
             else if own == min(second, third) then 5 * max(second, third) / 2
             else -5 * own"
        ),
    )?;
    block.value(written!("scale * (for_rewards + (if system == 'rostov' then in_rostov else for_tricks))"))
}

fn all_pass_by_own_tricks(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    if &*arguments[0].text()?.text == "rostov" {
        compiler.workspace.revisions.insert("all-pass scored as in rostov");
    }
    let mut block = LetBlock::new(compiler, &["system", "players", "tricks"], arguments, span);
    if !matches!(arguments[2].value, Value::List(_) | Value::Range(..)) {
        arguments[2].number()?;
        block.define("tricks", written!("[tricks]"))?;
    }
    begin(&mut block)?;
    block.require(
        written!("any(taken in tricks: true) and all(taken in tricks: 0 <= taken <= 10)"),
        ExprError::OutOfRange("0 to 10 tricks, or a rising range of them such as `4..5`"),
    )?;
    block.require(
        written!("system != 'rostov' or all(taken in tricks: taken in 0..10)"),
        ExprError::OutOfRange("whole numbers of tricks in `rostov`"),
    )?;
    // In `rostov` the score needs the others' tricks, so every way to share them counts alike.
    block.value(written!(
        "if system != 'rostov' then scale * (100 / players - 10 * mean(tricks))
         else mean(own in tricks: mean(second in 0..10 where second <= 10 - own:
             all_pass_value(system, players, own, second, 10 - own - second)))"
    ))
}
