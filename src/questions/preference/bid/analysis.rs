//! What the talon article's model says of a hand, with nothing of how it is shown.

use itertools::Itertools;

use super::calculator::Calculator;
use super::situation::Situation;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::games::preference::{
    Feature, Features, HAND_SIZE, Hand, LOWEST_LEVEL, best_discard, misere_discard, talon_counts,
};
use crate::questions::preference::computing::Computing;
use crate::questions::preference::rules::System;

/// The shortest trump suit that the formula was derived for.
const LONG_SUIT: usize = 4;

#[derive(Clone, Debug)]
pub struct Analysis {
    pub situation: Situation,
    pub tricks: usize,
    /// The contract that the expected values are for: one trick more than the hand has, from six to ten.
    pub bid: usize,
    pub features: Features,
    pub talons: usize,
    pub outcomes: Vec<Outcome>,
    pub exact: Valuation,
    pub formula: Result<Valuation, NoFormula>,
    /// The expected value if the auction stops at what the hand has, or at six.
    pub unopposed: Number,
    pub all_pass: Option<Number>,
    /// The most that an all-pass can win.
    pub best_all_pass: Number,
    pub misere: Misere,
}

/// The talons that bring the hand to one number of tricks.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub tricks: usize,
    pub contract: usize,
    pub talons: usize,
    pub formula_chance: Option<Number>,
    pub vists: Number,
}

#[derive(Clone, Debug)]
pub struct Valuation {
    pub vists: Number,
    /// As `talon_class` gives it. It is empty for a losing hand with no value for the all-pass.
    pub class: String,
}

#[derive(Clone, Copy, Debug)]
pub enum NoFormula {
    TooWeak,
    NothingToGain,
}

#[derive(Clone, Debug)]
pub struct Misere {
    pub holes: Hand,
    pub mending_cards: Hand,
    pub talons: Vec<Hand>,
    /// By clean talons alone. Only with one hole at most, where a loss is taken to cost what a win brings.
    pub vists: Option<Number>,
}

/// One talon, and the best that the hand can do with it.
pub struct BestDiscard {
    pub talon: Hand,
    pub discard: Hand,
    pub tricks: usize,
    pub misere_discard: Hand,
}

impl Analysis {
    pub fn of(situation: Situation, computing: Computing) -> Result<Analysis> {
        let calculator = Calculator { computing, situation: &situation };
        let Situation { hand, seen, .. } = situation;
        let (tricks, talons) = (hand.tricks(), hand.unseen(seen).pairs().count());
        let bid = (tricks + 1).clamp(LOWEST_LEVEL, HAND_SIZE);

        let all_pass = situation
            .pass_tricks
            .map(|taken| format!("all_pass_value(system, players, {}..{})", taken.least, taken.most));
        let valued = |function| Valuation::of(&calculator, function, all_pass.as_deref());
        let formula = match tricks {
            HAND_SIZE => Err(NoFormula::NothingToGain),
            _ if tricks + 1 < LOWEST_LEVEL => Err(NoFormula::TooWeak),
            _ => Ok(valued("talon_estimate")?),
        };
        let unopposed = "sum(t in 0..10: talon_count(t, hand, seen) * contract_value(system, players, max(t, 6), t))";
        let features = Features::of(hand, seen);
        Ok(Analysis {
            tricks,
            bid,
            features,
            talons,
            outcomes: outcomes(&calculator, features, bid, formula.is_ok())?,
            exact: valued("talon_value")?,
            formula,
            unopposed: calculator.number(&format!("{unopposed} / {talons}"))?,
            all_pass: all_pass.as_deref().map(|value| calculator.number(value)).transpose()?,
            best_all_pass: calculator.number("all_pass_value(system, players, 0, 5, 5)")?,
            misere: Misere::of(&calculator, talons)?,
            situation,
        })
    }

    /// What a reader should know about the value of an all-pass with given tricks.
    pub fn all_pass_remark(&self) -> Option<&'static str> {
        let needs_others = self.all_pass.is_some() && self.situation.rules.system == System::Rostov;
        needs_others
            .then_some("In rostov that depends on the others' tricks; every way to share them counts alike here.")
    }

    pub fn unseen(&self) -> Hand {
        self.situation.hand.unseen(self.situation.seen)
    }

    pub fn chance(&self, talons: usize) -> Number {
        Number::fraction(talons as i128, self.talons as i128)
    }

    pub fn has_long_trumps(&self) -> bool {
        self.situation.hand.0[self.features.trumps()].len() >= LONG_SUIT
    }

    /// The talons that mend the misère although neither of their cards does alone.
    pub fn mending_pairs(&self) -> Vec<Hand> {
        self.misere.talons.iter().copied().filter(|&talon| talon.without(self.misere.mending_cards) == talon).collect()
    }

    pub fn best_discards(&self) -> impl Iterator<Item = BestDiscard> {
        self.unseen().pairs().map(|talon| {
            let twelve = self.situation.hand.with(talon);
            let discard = best_discard(twelve);
            BestDiscard {
                talon,
                discard,
                tricks: twelve.without(discard).tricks(),
                misere_discard: misere_discard(twelve),
            }
        })
    }
}

/// Those that the count or the formula gives a chance.
fn outcomes(calculator: &Calculator, features: Features, bid: usize, has_formula: bool) -> Result<Vec<Outcome>> {
    let Situation { hand, seen, .. } = *calculator.situation;
    let (held, counts) = (hand.tricks(), talon_counts(hand, seen));
    let features =
        format!("{}, {}", hand.unseen(seen).len(), Feature::ALL.map(|of| features.count(of)).iter().join(", "));
    let mut outcomes = Vec::new();
    for (tricks, &talons) in counts.iter().enumerate().skip(held) {
        let chance =
            format!("sum(gain in 0..4 where min({held} + gain, 10) == {tricks}: talon_chance(gain, {features}))");
        let formula_chance = has_formula.then(|| calculator.number(&chance)).transpose()?;
        if talons > 0 || formula_chance.as_ref().is_some_and(|chance| !chance.is_zero()) {
            let contract = tricks.max(bid);
            let vists = calculator.number(&format!("contract_value(system, players, {contract}, {tricks})"))?;
            outcomes.push(Outcome { tricks, contract, talons: talons.into(), formula_chance, vists });
        }
    }
    Ok(outcomes)
}

impl Valuation {
    fn of(calculator: &Calculator, function: &str, all_pass: Option<&str>) -> Result<Valuation> {
        let value = format!("{function}(system, players, hand, seen)");
        let mut class = calculator.label(&format!("talon_class({value}, {})", all_pass.unwrap_or("0")))?;
        // Only the class `talon` does not depend on the all-pass.
        if all_pass.is_none() && class != "talon" {
            class.clear();
        }
        Ok(Valuation { vists: calculator.number(&value)?, class })
    }

    /// Whether bidding loses, but less than an all-pass.
    pub fn is_lesser_loss(&self) -> bool {
        self.class == "neither"
    }

    pub fn is_worth_bidding(&self) -> bool {
        !self.vists.is_negative() || self.is_lesser_loss()
    }
}

impl Misere {
    fn of(calculator: &Calculator, all_talons: usize) -> Result<Misere> {
        let Situation { hand, seen, .. } = *calculator.situation;
        let vists = format!("misere_value(system, players, 0) * (2 * misere_talons(hand, seen) / {all_talons} - 1)");
        Ok(Misere {
            holes: hand.holes(),
            mending_cards: hand.mending_cards(seen),
            talons: hand.misere_talons(seen).collect(),
            vists: (hand.holes().len() <= 1).then(|| calculator.number(&vists)).transpose()?,
        })
    }
}
