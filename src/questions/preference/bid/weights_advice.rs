//! The advice of the talon article's model, in which tricks are counted by suit weights and no deal is played.

use super::advice::Advice;
use super::analysis::{Analysis, NoFormula};
use super::decision::Call;
use crate::base::number::Number;
use crate::games::preference::LOWEST_LEVEL;
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::rules::Place;

pub fn by_weights(analysis: &Analysis, words: Words) -> Advice {
    let Advice { call, line } = misere(analysis).unwrap_or_else(|| game_or_pass(analysis, words));
    let model = "That is by the talon article's model, with no play; open play often decides otherwise.";
    Advice { call, line: format!("{line} {model}") }
}

/// An expected value in words.
fn result(vists: &Number) -> String {
    format!("{} {} vists", if vists.is_negative() { "loses" } else { "wins" }, vists.abs().fixed(2))
}

/// If it wins, and more than an unopposed game.
fn misere(analysis: &Analysis) -> Option<Advice> {
    let vists = analysis.misere.vists.as_ref().filter(|&vists| !vists.is_negative() && *vists > analysis.unopposed)?;
    let clause = format!("misère: that {}, if a talon that leaves a hole costs just one trick", result(vists));
    Some(bid_or_all_pass(Call::Misere, &clause, vists, analysis))
}

fn game_or_pass(analysis: &Analysis, words: Words) -> Advice {
    let Analysis { tricks, bid, ref exact, ref all_pass, .. } = *analysis;
    let average = format!("{} on average", result(&exact.vists));
    if !exact.vists.is_negative() {
        return bid_or_all_pass(Call::Game(bid), &format!("up to {bid}: that {average}"), &exact.vists, analysis);
    }
    // With a game in hand the choice is not between bidding on and an all-pass.
    if tricks >= LOWEST_LEVEL {
        let line = format!("Bid up to {tricks}: the hand has those tricks, but going on to {bid} {average}.");
        return Advice { call: Call::Game(tricks), line };
    }
    let (call, line) = match all_pass.as_ref().map(result) {
        Some(all_pass) if exact.is_lesser_loss() => (
            Call::Game(bid),
            format!("Bid up to {bid}: that {average}, but an all-pass {all_pass}; pass if another player bids."),
        ),
        Some(all_pass) => (Call::Pass, format!("Pass: bidding {bid} {average}, and an all-pass {all_pass}.")),
        None => (Call::Pass, format!("Pass: bidding {bid} {average}; {}.", words(Hint::GivePassTricks))),
    };
    Advice { call, line }
}

/// For a call that wins so many `vists`. Only the third hand, which calls last, can make sure of an all-pass.
fn bid_or_all_pass(call: Call, clause: &str, vists: &Number, analysis: &Analysis) -> Advice {
    match analysis.all_pass.as_ref().filter(|&all_pass| all_pass > vists).map(result) {
        None => Advice { call, line: format!("Bid {clause}.") },
        Some(all_pass) if analysis.situation.place == Some(Place::Third) => Advice {
            call: Call::Pass,
            line: format!("Pass if the other two have passed: an all-pass {all_pass}. If not, bid {clause}."),
        },
        Some(all_pass) => {
            Advice { call, line: format!("Bid {clause}, though an all-pass, if you can be sure of one, {all_pass}.") }
        }
    }
}

/// What a reader should know about the formula's figure, or about its absence.
pub fn formula_remarks(analysis: &Analysis) -> Vec<String> {
    let formula = match &analysis.formula {
        Ok(formula) => formula,
        Err(NoFormula::TooWeak) => {
            return vec![format!(
                "The formula does not apply: it needs 5 tricks in hand, and this has {}.",
                analysis.tricks
            )];
        }
        Err(NoFormula::NothingToGain) => {
            return vec!["The formula does not apply: the hand has all ten tricks.".into()];
        }
    };
    let remarks = [
        (!analysis.has_long_trumps(), "The formula was made for four or more trumps, which this hand lacks."),
        (
            formula.is_worth_bidding() != analysis.exact.is_worth_bidding(),
            "The formula and the exact count disagree about bidding; the model follows the count.",
        ),
    ];
    remarks.into_iter().filter(|&(applies, _)| applies).map(|(_, remark)| remark.to_owned()).collect()
}
