//! What to do, by the exact count.

use super::analysis::{Analysis, Class, LOWEST_CONTRACT, NoFormula};
use crate::base::number::Number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Pass,
    /// Bid, up to this contract.
    Game(usize),
    Misere,
}

pub struct Advice {
    pub call: Call,
    reason: String,
}

/// An expected value in words.
fn result(vists: &Number) -> String {
    format!("{} {} vists", if vists.is_negative() { "loses" } else { "wins" }, vists.abs().fixed(2))
}

impl Advice {
    pub fn of(analysis: &Analysis) -> Advice {
        let Analysis { tricks, bid, ref exact, ref all_pass, ref misere, .. } = *analysis;
        if let Some(vists) = misere.vists.as_ref().filter(|&vists| !vists.is_negative() && *vists > analysis.unopposed)
        {
            let (clean, all) = (misere.talons.len(), analysis.talons);
            let reason = format!("{clean} of {all} talons leave it clean, and it {} on average", result(vists));
            return Advice { call: Call::Misere, reason };
        }
        let average = format!("{} on average", result(&exact.vists));
        let (call, reason) = match (exact.class, all_pass) {
            (Some(Class::Talon), Some(all_pass)) if *all_pass > exact.vists => (
                Call::Game(bid),
                format!("that {average}, though an all-pass, if you can be sure of one, {}", result(all_pass)),
            ),
            (Some(Class::Talon), _) => (Call::Game(bid), format!("that {average}")),
            // With a game in hand the choice is not between bidding on and an all-pass.
            _ if tricks >= LOWEST_CONTRACT => {
                (Call::Game(tricks), format!("the hand has those tricks, but going on to {bid} {average}"))
            }
            (Some(Class::Neither), Some(all_pass)) => (
                Call::Game(bid),
                format!("that {average}, but an all-pass {}; pass if another player bids", result(all_pass)),
            ),
            (_, Some(all_pass)) => {
                (Call::Pass, format!("bidding {bid} {average}, and an all-pass {}", result(all_pass)))
            }
            (_, None) => {
                (Call::Pass, format!("bidding {bid} {average}; --pass-tricks weighs that against an all-pass"))
            }
        };
        Advice { call, reason }
    }

    pub fn line(&self) -> String {
        match self.call {
            Call::Pass => format!("Pass: {}.", self.reason),
            Call::Game(level) => format!("Bid up to {level}: {}.", self.reason),
            Call::Misere => format!("Bid misère: {}.", self.reason),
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
            "The formula and the exact count disagree about bidding; the advice follows the count.",
        ),
    ];
    remarks.into_iter().filter(|&(applies, _)| applies).map(|(_, remark)| remark.to_owned()).collect()
}
