//! The advice of open play, in words. Seats that decide alike share a sentence.

use itertools::Itertools;

use super::decision::{Call, Decision, aim};
use super::play::Played;
use super::played_seat::PlayedSeat;
use super::seat_values::{BidValue, SeatValues};
use crate::games::preference::{Bid, Contract, LOWEST_LEVEL};
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::declaration::Mean;
use crate::questions::preference::rules::Place;

pub struct Advice {
    pub call: Call,
    pub line: String,
}

pub fn by_play(played: &Played, words: Words) -> Advice {
    // With one seat, the reader has named it.
    let on = |places: &[Place]| match played.seats.len() {
        1 => String::new(),
        _ => format!(" on {}", Place::in_words(places)),
    };
    let seats = played.seats.iter().map(|seat| &seat.values).collect_vec();
    let mut sentences = Vec::new();
    for (decision, alike) in grouped(seats.iter().map(|&seat| (seat.decision(), seat))) {
        sentences.push(reasons(decision, &alike, &on(&alike.iter().map(|seat| seat.seat).collect_vec())));
    }

    let is_late = seats[0].auction[0].bid > Contract::lowest_of(LOWEST_LEVEL);
    if is_late && seats.iter().any(|seat| seat.best_bid().0 == Bid::Misere && seat.decision() != Decision::Pass) {
        sentences.push("A misère must be your first call.".to_owned());
    }
    let close_calls =
        played.seats.iter().flat_map(|seat| close_calls(seat).into_iter().map(|pair| (pair, seat.values.seat)));
    for (pair, places) in grouped(close_calls) {
        sentences.push(format!("{pair} are within their errors{}.", on(&places)));
    }
    sentences.extend(doubt_about_limit(played, words));
    let calls = seats.iter().map(|seat| seat.call()).sorted().collect_vec();
    Advice { call: calls[calls.len() / 2], line: sentences.join(" ") }
}

/// The values of each key, in the order in which the keys first come.
fn grouped<K: PartialEq, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(own, _)| *own == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// The decision of some seats, and the values behind it. `on` names the seats.
fn reasons(decision: Decision, seats: &[&SeatValues], on: &str) -> String {
    let lowest = seats[0].auction[0].bid;
    let games = seats.iter().map(|seat| seat.game()).collect_vec();
    let mut results = format!("in open play {lowest} {}", worth(&games));
    if let Decision::Bid(Bid::Game(highest)) | Decision::PassIfAllPass(Bid::Game(highest)) = decision
        && highest != lowest
        && on.is_empty()
    {
        let value = seats[0].auction.iter().find(|value| value.bid == highest).expect("it is one of the auction");
        results += &format!(", and {highest} at least {}", value.vists.with_margin());
    }
    let miseres = seats.iter().filter_map(|seat| Some(seat.misere?.vists)).collect_vec();
    if !miseres.is_empty() {
        results += &format!("; a misère {}", worth(&miseres));
    }

    let all_passes: Option<Vec<Mean>> = seats.iter().map(|seat| Some(seat.all_pass?.vists)).collect();
    let all_pass = all_passes.map_or(String::new(), |values| worth(&values));
    match decision {
        Decision::Bid(bid) if seats.iter().all(|seat| seat.is_all_pass_better() == Some(true)) => {
            format!("Bid {}{on}: {results}, though an all-pass, if you can be sure of one, {all_pass}.", aim(bid))
        }
        Decision::Bid(bid) => format!("Bid {}{on}: {results}.", aim(bid)),
        Decision::PassIfAllPass(bid) => {
            format!(
                "Pass{on} if the other two have passed: an all-pass {all_pass}. If not, bid {}: {results}.",
                aim(bid)
            )
        }
        Decision::BidToAvoidAllPass(bid) => {
            format!("Bid {}{on}: {results}, but an all-pass {all_pass}; pass if another player bids.", aim(bid))
        }
        Decision::Pass if all_pass.is_empty() => format!("Pass{on}: {results}."),
        Decision::Pass => format!("Pass{on}: {results}, and an all-pass {all_pass}."),
    }
}

/// Such as `wins 7.60 ± 0.30 vists`, or for several seats `loses 2.1 to 4.5 vists`.
fn worth(values: &[Mean]) -> String {
    if values.iter().all(|vists| vists.value >= 0.0) {
        format!("wins {} vists", size(values))
    } else if values.iter().all(|vists| vists.value < 0.0) {
        format!(
            "loses {} vists",
            size(&values.iter().map(|&vists| Mean { value: -vists.value, ..vists }).collect_vec())
        )
    } else {
        format!("is worth {} vists", size(values))
    }
}

fn size(values: &[Mean]) -> String {
    let ends = values.iter().map(|vists| vists.value).minmax().into_option().expect("there is a seat");
    match values {
        [only] => only.with_margin(),
        _ => [ends.0, ends.1].map(|end| format!("{end:.1}")).iter().dedup().join(" to "),
    }
}

/// Whether the samples leave it open which is larger, if the best choices may add `shortfall` to the first.
fn is_close(own: Mean, shortfall: f64, other: Mean) -> bool {
    let nearest = Mean { value: other.value.clamp(own.value, own.value + shortfall), ..own };
    nearest.is_close_to(other)
}

/// The pairs of calls whose order the samples leave open, where that would change the decision.
fn close_calls(played: &PlayedSeat) -> Vec<String> {
    let seat = &played.values;
    let (bid, best) = seat.best_bid();
    let mut others = vec![("a pass", Mean::exact(0.0))];
    let matters = |all_pass: &Mean| seat.seat == Place::Third || best.value.max(all_pass.value) < 0.0;
    others.extend(seat.all_pass.map(|all_pass| all_pass.vists).filter(matters).map(|vists| ("an all-pass", vists)));
    if let Some(misere) = seat.misere.filter(|_| seat.decision() != Decision::Pass) {
        others.push(if bid == Bid::Misere { ("a game", seat.game()) } else { ("a misère", misere.vists) });
    }
    let (own, shortfall) = if bid == Bid::Misere { ("A misère", 0.0) } else { ("A game", played.game_shortfall()) };
    let close = others.into_iter().filter(|&(_, other)| is_close(best, shortfall, other));
    close.map(|(other, _)| format!("{own} and {other}")).collect()
}

/// Why the highest bid that wins may be another.
fn doubt_about_limit(played: &Played, words: Words) -> Option<String> {
    let wins_a_game =
        |seat: &&PlayedSeat| matches!(seat.values.best_bid(), (Bid::Game(_), vists) if vists.value >= 0.0);
    let close_bid = |seat: &PlayedSeat| {
        let is_near_nothing = |value: &&BidValue| is_close(value.vists, seat.game_shortfall(), Mean::exact(0.0));
        seat.values.auction[1..].iter().find(is_near_nothing).map(|value| value.bid)
    };
    let [seat] = &played.seats[..] else {
        let in_doubt = played.seats.iter().filter(wins_a_game).filter(|seat| close_bid(seat).is_some());
        let places = in_doubt.map(|seat| seat.values.seat).collect_vec();
        return (!places.is_empty())
            .then(|| format!("How high to go is a close call on {}.", Place::in_words(&places)));
    };
    let seat = Some(seat).filter(wins_a_game)?;
    if let Some(bid) = close_bid(seat) {
        return Some(format!("{bid} and a pass are within their errors."));
    }
    // Every strain meets the first bid of a level, so no change of strain would help there.
    let losing = seat.values.auction.last().filter(|bid| bid.vists.value < 0.0)?.bid;
    (losing != Contract::lowest_of(losing.level)).then(|| format!("{}.", words(Hint::RaiseLowestBid(losing))))
}
