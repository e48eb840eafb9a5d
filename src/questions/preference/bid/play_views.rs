//! The results of open play, as people read them.

use itertools::Itertools;

use super::analysis::Analysis;
use super::decision::{Decision, aim};
use super::full_play::FullPlay;
use super::play::Played;
use super::played_seat::PlayedSeat;
use super::quick_play::Choosing;
use super::seat_values::{BidValue, SeatValues};
use crate::output::View;
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::declaration::{AllTalons, MISERE_FLOOR, Mean};
use crate::questions::preference::rules::{Place, System};

pub fn all(played: &Played, analysis: &Analysis, words: Words) -> Vec<View> {
    let mut views = Vec::new();
    if let [seat] = &played.seats[..] {
        views.extend(seat.full.iter().map(|full| contracts(full, seat.values.seat, analysis)));
        views.push(auction(&seat.values.auction));
    }
    views.push(calls(played, analysis, words));
    views
}

/// The contracts that the talons lead to.
fn contracts(full: &FullPlay, seat: Place, analysis: &Analysis) -> View {
    let declarations = full.games.0.iter().copied();
    let groups = declarations.into_group_map_by(|of| (of.contract.tricks(), of.contract.strain().name()));
    let mut rows = Vec::new();
    for ((level, strain), group) in groups.into_iter().sorted_by_key(|(_, group)| group[0].contract) {
        let group = AllTalons(group);
        rows.push(vec![
            format!("{level} {strain}"),
            group.0.len().to_string(),
            format!("{:.1}%", 100.0 * group.mean(|of| of.made)),
            format!("{:.1}", group.mean(|of| of.vists.value)),
        ]);
    }

    let vists = full.games.vists();
    let interval = match vists.std_error() {
        Some(_) => format!("95% interval {:.2} to {:.2}", vists.value - vists.margin(), vists.value + vists.margin()),
        None => "the same in every layout tried".to_owned(),
    };
    let formula =
        analysis.formula.iter().map(|formula| format!("; by the formula: {}", formula.vists.fixed(2))).join("");
    let notes = [
        format!("Expected value, open play: {:.2} vists for {} ({interval}).", vists.value, full.bid),
        format!("By suit weights, bidding {}: {}{formula}.", analysis.bid, analysis.exact.vists.fixed(2)),
    ];
    let title = format!("Open play, bidding {} or more, {} leads", full.bid, seat.leader().name());
    View::new(title, &["contract", "talons", "made", "vists"], rows).with_notes(notes)
}

fn auction(auction: &[BidValue]) -> View {
    // Bids that are worth the same share a row.
    let mut rows = Vec::new();
    for values in auction.chunk_by(|a, b| a.vists.value == b.vists.value) {
        let BidValue { bid, vists } = values[0];
        let bids = match values {
            [_, .., last] => format!("{bid} to {}", last.bid),
            _ => bid.to_string(),
        };
        rows.push(vec![bids, format!("{:.2}", vists.value), format!("{:.2}", vists.margin())]);
    }
    let note = format!(
        "Above {} these are the least: each talon keeps its discard and strain, and only raises the level.",
        auction[0].bid
    );
    View::new("Winning the auction", &["with", "vists", "±"], rows).with_notes((auction.len() > 1).then_some(note))
}

/// What each call is worth from each seat.
fn calls(played: &Played, analysis: &Analysis, words: Words) -> View {
    let with_margin = |vists: Mean| match vists.std_error() {
        Some(_) => format!("{:.1} ± {:.1}", vists.value, vists.margin()),
        None => format!("{:.1}", vists.value),
    };
    let row = |seat: &SeatValues| {
        vec![
            seat.seat.name().to_owned(),
            with_margin(seat.game()),
            seat.misere.map(|misere| with_margin(misere.vists)).unwrap_or_default(),
            seat.misere.map(|misere| format!("{:.1}%", 100.0 * misere.made)).unwrap_or_default(),
            seat.all_pass.map(|all_pass| with_margin(all_pass.vists)).unwrap_or_default(),
            seat.all_pass.and_then(|all_pass| all_pass.tricks).map(|tricks| format!("{tricks:.1}")).unwrap_or_default(),
            in_short(seat.decision()),
        ]
    };
    let seats = || played.seats.iter().map(|seat| &seat.values);
    let lowest = played.seats[0].values.auction[0].bid.to_string();
    let header = ["hand", &lowest, "misère", "made", "all-pass", "its tricks", "call"];

    let mut notes = vec!["In open play everybody sees all cards and plays best. ± is the 95% margin.".to_owned()];
    notes.push(method(played, words));
    let has_quick_misere = |seat: &PlayedSeat| {
        seat.values.misere.is_some() && seat.full.as_ref().is_none_or(|full| full.miseres.is_none())
    };
    let quick_misere = "A misère's discard was chosen suit by suit, so the best may win a few vists more.";
    notes.extend(played.seats.iter().any(has_quick_misere).then(|| quick_misere.to_owned()));
    notes.extend(seats().any(|seat| seat.misere.is_some()).then(|| MISERE_FLOOR.to_owned()));
    notes.extend(all_pass_remark(played, analysis).map(str::to_owned));
    View::new("The calls in open play, in vists", &header, seats().map(row).collect())
        .with_notes(notes)
        .without_empty_columns()
}

pub fn in_short(decision: Decision) -> String {
    match decision {
        Decision::Bid(bid) => aim(bid),
        Decision::PassIfAllPass(bid) => format!("pass, or {} over a bid", aim(bid)),
        Decision::BidToAvoidAllPass(bid) => format!("{bid} if nobody bids"),
        Decision::Pass => "pass".to_owned(),
    }
}

fn method(played: &Played, words: Words) -> String {
    let seed = played.seed;
    if let Some(full) = &played.seats[0].full {
        return format!("Each choice is scored on about {} fresh layouts (seed {seed}).", full.layouts);
    }
    let efforts = played.seats.iter().filter_map(PlayedSeat::game_effort).collect_vec();
    let deals = efforts.iter().map(|(_, effort)| effort.deals).sorted().dedup().join(" or ");
    let how =
        if efforts.iter().all(|&(choosing, _)| choosing == Choosing::ByWeights) { "by weights" } else { "in haste" };
    format!(
        "A game was played on {deals} deals (seed {seed}). Its choices were made {how}, so the best may win a few vists more; {}.",
        words(Hint::GiveLayouts)
    )
}

/// The rules of the all-pass, if one was played.
pub fn all_pass_remark(played: &Played, analysis: &Analysis) -> Option<&'static str> {
    played.seats.iter().find_map(|seat| seat.values.all_pass?.tricks)?;
    Some(match analysis.situation.rules.system {
        System::Rostov => "In the all-pass all three see every card, and the talon stays closed.",
        _ => {
            "In the all-pass all three see every card. The talon's cards give the suits of the first two tricks, and take none."
        }
    })
}
