//! What to do: by open play where that was tried, and otherwise by the exact count.

use itertools::Itertools;

use super::analysis::{Analysis, NoFormula};
use super::play::{BidValue, MisereValue, Played, PlayedGame};
use crate::base::number::Number;
use crate::games::preference::{Contract, LOWEST_LEVEL};
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::declaration::Mean;
use crate::questions::preference::rules::Place;

/// What a hand should say in the auction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// Pass.
    Pass,
    /// Bid, up to this level.
    Game(usize),
    /// Bid misère.
    Misere,
}

pub struct Advice {
    pub call: Call,
    pub line: String,
}

/// An expected value in words.
fn result(vists: &Number) -> String {
    format!("{} {} vists", if vists.is_negative() { "loses" } else { "wins" }, vists.abs().fixed(2))
}

fn sampled(vists: Mean) -> String {
    let size = Mean { value: vists.value.abs(), ..vists };
    format!("{} {} vists", if vists.value < 0.0 { "loses" } else { "wins" }, size.with_margin())
}

impl Advice {
    pub fn of(analysis: &Analysis, played: &Played, words: Words) -> Advice {
        let advice = match &played.game {
            Some(game) => by_play(analysis, game, played.miseres.first(), words),
            None => with_misere(by_weights(analysis, words), analysis, &played.miseres),
        };
        played.rough_remark(words).into_iter().fold(advice, Advice::and)
    }

    /// The line, to go on from other words.
    fn clause(&self) -> String {
        self.line[..1].to_lowercase() + &self.line[1..]
    }

    fn and(self, sentence: String) -> Advice {
        Advice { line: format!("{} {sentence}", self.line), ..self }
    }

    /// For a call that wins so many `vists`. Only the third hand, which calls last, can make sure of an all-pass.
    fn or_all_pass(self, vists: f64, analysis: &Analysis) -> Advice {
        let Some(all_pass) = analysis.all_pass.as_ref().filter(|all_pass| all_pass.to_f64() > vists) else {
            return self;
        };
        if analysis.situation.place == Some(Place::Third) {
            let line = format!(
                "Pass if the other two have passed: an all-pass {}. If not, {}",
                result(all_pass),
                self.clause()
            );
            return Advice { call: Call::Pass, line };
        }
        let line = self.line.trim_end_matches('.');
        Advice { line: format!("{line}, though an all-pass, if you can be sure of one, {}.", result(all_pass)), ..self }
    }
}

/// A game or a pass.
fn by_weights(analysis: &Analysis, words: Words) -> Advice {
    let Analysis { tricks, bid, ref exact, ref all_pass, .. } = *analysis;
    let game = |level: usize, reason: String| Advice {
        call: Call::Game(level),
        line: format!("Bid up to {level}: {reason}."),
    };
    let average = format!("{} on average", result(&exact.vists));
    if !exact.vists.is_negative() {
        return game(bid, format!("that {average}")).or_all_pass(exact.vists.to_f64(), analysis);
    }
    // With a game in hand the choice is not between bidding on and an all-pass.
    if tricks >= LOWEST_LEVEL {
        return game(tricks, format!("the hand has those tricks, but going on to {bid} {average}"));
    }
    match all_pass {
        Some(all_pass) if exact.is_lesser_loss() => game(bid, lesser_loss(&format!("that {average}"), all_pass)),
        _ => pass(&format!("bidding {bid} {average}"), analysis, words),
    }
}

fn lesser_loss(loss: &str, all_pass: &Number) -> String {
    format!("{loss}, but an all-pass {}; pass if another player bids", result(all_pass))
}

fn pass(loss: &str, analysis: &Analysis, words: Words) -> Advice {
    let line = match &analysis.all_pass {
        Some(all_pass) => format!("Pass: {loss}, and an all-pass {}.", result(all_pass)),
        None => format!("Pass: {loss}; {}.", words(Hint::GivePassTricks)),
    };
    Advice { call: Call::Pass, line }
}

/// Sets a misère, as it was played out for one seat or for all, against the advice by weights.
fn with_misere(advice: Advice, analysis: &Analysis, miseres: &[MisereValue]) -> Advice {
    if miseres.is_empty() {
        return advice;
    }
    let alternative = Mean::exact(analysis.unopposed.to_f64().max(0.0));
    let on_hand = |misere: &MisereValue| format!("{} on the {} hand", sampled(misere.vists), misere.seat.name());
    let results = miseres.iter().map(on_hand).join(", ");
    let better = miseres.iter().filter(|misere| misere.vists.value > alternative.value).collect_vec();
    let hands = |miseres: &[&MisereValue]| miseres.iter().map(|misere| misere.seat.name()).join(" or ");

    let advice = if better.is_empty() {
        advice.and(format!("In open play a misère {results}."))
    } else if better.len() == miseres.len() {
        let most = better.iter().map(|misere| misere.vists.value).fold(0.0, f64::max);
        Advice { call: Call::Misere, line: format!("Bid misère: in open play it {results}.") }
            .or_all_pass(most, analysis)
    } else {
        let line = format!(
            "It depends on the seat, as in open play a misère {results}. On the {} hand bid it. Otherwise {}",
            hands(&better),
            advice.clause()
        );
        Advice { line, ..advice }
    };
    let advice = match alternative.value > 0.0 {
        true => advice.and(format!("By suit weights an unopposed game {}.", result(&analysis.unopposed))),
        false => advice,
    };
    match miseres.iter().filter(|misere| misere.vists.is_close_to(alternative)).collect_vec()[..] {
        [] => advice,
        ref close => {
            let alternative = if alternative.value > 0.0 { "a game" } else { "a pass" };
            advice.and(format!("On the {} hand a misère and {alternative} are within their errors.", hands(close)))
        }
    }
}

/// A call, as a sentence names it, and its worth.
struct Alternative {
    name: &'static str,
    vists: Mean,
}

fn by_play(analysis: &Analysis, game: &PlayedGame, misere: Option<&MisereValue>, words: Words) -> Advice {
    let BidValue { bid: lowest, vists } = game.auction[0];
    let misere = misere.map(|misere| misere.vists);
    let better_misere = misere.filter(|misere| misere.value > vists.value);
    let best = better_misere.unwrap_or(vists);
    let highest = game.auction.iter().rfind(|bid| bid.vists.value >= 0.0).unwrap_or(&game.auction[0]);

    let mut results = format!("in open play {lowest} {}", sampled(vists));
    if highest.bid != lowest && better_misere.is_none() {
        results += &format!(", and {} at least {}", highest.bid, highest.vists.with_margin());
    }
    if let Some(misere) = misere {
        results += &format!("; a misère {}", sampled(misere));
    }
    let bid = |reason: &str| match better_misere {
        Some(_) => Advice { call: Call::Misere, line: format!("Bid misère: {reason}.") },
        None => Advice { call: Call::Game(highest.bid.level), line: format!("Bid up to {}: {reason}.", highest.bid) },
    };
    let mut advice = match &analysis.all_pass {
        _ if best.value >= 0.0 => bid(&results).or_all_pass(best.value, analysis),
        Some(all_pass) if all_pass.to_f64() < best.value => bid(&lesser_loss(&results, all_pass)),
        _ => pass(&results, analysis, words),
    };

    if better_misere.is_some() && lowest > Contract::lowest_of(LOWEST_LEVEL) {
        advice = advice.and("A misère must be your first call.".to_owned());
    }

    let mut alternatives = vec![Alternative { name: "a pass", vists: Mean::exact(0.0) }];
    alternatives.extend(
        analysis.all_pass.iter().map(|value| Alternative { name: "an all-pass", vists: Mean::exact(value.to_f64()) }),
    );
    alternatives.extend(misere.map(|misere| match better_misere {
        Some(_) => Alternative { name: "a game", vists },
        None => Alternative { name: "a misère", vists: misere },
    }));
    let own = if better_misere.is_some() { "A misère" } else { "A game" };
    for alternative in alternatives.iter().filter(|alternative| alternative.vists.is_close_to(best)) {
        advice = advice.and(format!("{own} and {} are within their errors.", alternative.name));
    }
    match doubt_about_limit(&game.auction, words).filter(|_| better_misere.is_none() && best.value >= 0.0) {
        Some(doubt) => advice.and(doubt),
        None => advice,
    }
}

/// Why the highest bid that wins may be another.
fn doubt_about_limit(auction: &[BidValue], words: Words) -> Option<String> {
    if let Some(close) = auction[1..].iter().find(|bid| bid.vists.is_close_to(Mean::exact(0.0))) {
        return Some(format!("{} and a pass are within their errors.", close.bid));
    }
    // Every strain meets the first bid of a level, so no change of strain would help there.
    let losing = auction.last().filter(|bid| bid.vists.value < 0.0)?.bid;
    let may_win = losing != Contract::lowest_of(losing.level);
    may_win.then(|| format!("{}.", words(Hint::RaiseLowestBid(losing))))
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
