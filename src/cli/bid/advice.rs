//! What to do: by open play where that was tried, and otherwise by the exact count.

use itertools::Itertools;

use super::analysis::{Analysis, Class, NoFormula};
use super::play::{Offer, Played, PlayedGame, PlayedMisere};
use crate::base::number::Number;
use crate::cli::open_play::{Mean, Place};
use crate::games::preference::{Contract, LOWEST_LEVEL};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Pass,
    /// Bid, up to this level.
    Game(usize),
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
    pub fn of(analysis: &Analysis, played: &Played) -> Advice {
        let advice = match &played.game {
            Some(game) => by_play(analysis, game, played.miseres.first()),
            None => with_misere(by_weights(analysis), analysis, &played.miseres),
        };
        played.rough_remark().into_iter().fold(advice, Advice::and)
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
fn by_weights(analysis: &Analysis) -> Advice {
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
        Some(all_pass) if exact.class == Some(Class::Neither) => {
            game(bid, lesser_loss(&format!("that {average}"), all_pass))
        }
        _ => pass(&format!("bidding {bid} {average}"), analysis),
    }
}

fn lesser_loss(loss: &str, all_pass: &Number) -> String {
    format!("{loss}, but an all-pass {}; pass if another player bids", result(all_pass))
}

fn pass(loss: &str, analysis: &Analysis) -> Advice {
    let line = match &analysis.all_pass {
        Some(all_pass) => format!("Pass: {loss}, and an all-pass {}.", result(all_pass)),
        None => format!("Pass: {loss}; --pass-tricks weighs that against an all-pass."),
    };
    Advice { call: Call::Pass, line }
}

/// Sets a misère, as it was played out for one seat or for all, against the advice by weights.
fn with_misere(advice: Advice, analysis: &Analysis, miseres: &[PlayedMisere]) -> Advice {
    if miseres.is_empty() {
        return advice;
    }
    let rival = Mean::exact(analysis.unopposed.to_f64().max(0.0));
    let on_hand =
        |misere: &PlayedMisere| format!("{} on the {} hand", sampled(misere.worth.vists), misere.place.name());
    let results = miseres.iter().map(on_hand).join(", ");
    let better = miseres.iter().filter(|misere| misere.worth.vists.value > rival.value).collect_vec();
    let hands = |miseres: &[&PlayedMisere]| miseres.iter().map(|misere| misere.place.name()).join(" or ");

    let advice = if better.is_empty() {
        advice.and(format!("In open play a misère {results}."))
    } else if better.len() == miseres.len() {
        let most = better.iter().map(|misere| misere.worth.vists.value).fold(0.0, f64::max);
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
    let advice = match rival.value > 0.0 {
        true => advice.and(format!("By suit weights an unopposed game {}.", result(&analysis.unopposed))),
        false => advice,
    };
    match miseres.iter().filter(|misere| misere.worth.vists.is_close_to(rival)).collect_vec()[..] {
        [] => advice,
        ref close => {
            let rival = if rival.value > 0.0 { "a game" } else { "a pass" };
            advice.and(format!("On the {} hand a misère and {rival} are within their errors.", hands(close)))
        }
    }
}

/// A call, as a sentence names it, and its worth.
struct Rival {
    name: &'static str,
    vists: Mean,
}

fn by_play(analysis: &Analysis, game: &PlayedGame, misere: Option<&PlayedMisere>) -> Advice {
    let Offer { bid: lowest, vists } = game.auction[0];
    let misere = misere.map(|misere| misere.worth.vists);
    let better_misere = misere.filter(|misere| misere.value > vists.value);
    let best = better_misere.unwrap_or(vists);
    let highest = game.auction.iter().rfind(|offer| offer.vists.value >= 0.0).unwrap_or(&game.auction[0]);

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
        _ => pass(&results, analysis),
    };

    if better_misere.is_some() && lowest > Contract::lowest_of(LOWEST_LEVEL) {
        advice = advice.and("A misère must be your first call.".to_owned());
    }

    let mut rivals = vec![Rival { name: "a pass", vists: Mean::exact(0.0) }];
    rivals.extend(
        analysis.all_pass.iter().map(|value| Rival { name: "an all-pass", vists: Mean::exact(value.to_f64()) }),
    );
    rivals.extend(misere.map(|misere| match better_misere {
        Some(_) => Rival { name: "a game", vists },
        None => Rival { name: "a misère", vists: misere },
    }));
    let own = if better_misere.is_some() { "A misère" } else { "A game" };
    for rival in rivals.iter().filter(|rival| rival.vists.is_close_to(best)) {
        advice = advice.and(format!("{own} and {} are within their errors.", rival.name));
    }
    match doubt_about_limit(&game.auction).filter(|_| better_misere.is_none() && best.value >= 0.0) {
        Some(doubt) => advice.and(doubt),
        None => advice,
    }
}

/// Why the highest bid that wins may be another.
fn doubt_about_limit(auction: &[Offer]) -> Option<String> {
    if let Some(close) = auction[1..].iter().find(|offer| offer.vists.is_close_to(Mean::exact(0.0))) {
        return Some(format!("{} and a pass are within their errors.", close.bid));
    }
    // Every strain meets the first bid of a level, so no change of strain would help there.
    let losing = auction.last().filter(|offer| offer.vists.value < 0.0)?.bid;
    let may_win = losing != Contract::lowest_of(losing.level);
    may_win.then(|| format!("--bid {losing} values the next bid with choices made for it."))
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
