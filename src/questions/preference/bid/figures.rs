//! The analysis as tables for programs to read.

use std::cmp::Reverse;

use itertools::Itertools;

use super::advice::Advice;
use super::analysis::{Analysis, BestDiscard, Valuation};
use super::decision::Call;
use super::full_play::FullPlay;
use super::play::Played;
use super::play_views::{all_pass_remark, in_short};
use super::seat_values::{AllPassValue, BidValue, MisereValue, SeatValues};
use super::situation::{Situation, suit_name};
use super::views::{members, pairs};
use super::weights_advice::formula_remarks;
use crate::base::number::Number;
use crate::games::preference::{Feature, Hand};
use crate::output::{Cell, Table};
use crate::questions::preference::declaration::MISERE_FLOOR;
use crate::questions::preference::notation::Notation;

const COLUMNS: [&str; 6] = ["section", "name", "value", "numerator", "denominator", "text"];

#[derive(Default)]
struct Rows(Vec<Vec<Cell>>);

impl Rows {
    fn add(&mut self, section: &str, name: impl ToString, value: Option<Number>, text: impl Into<String>) {
        let parts = value.as_ref().map(|value| <[_; 2]>::from(value.to_ratio().into_raw()));
        let [above, below] =
            parts.map_or([Cell::Empty, Cell::Empty], |parts| parts.map(|part| Cell::Count(part.into())));
        let value = value.map_or(Cell::Empty, Cell::Number);
        self.0.push(vec![Cell::text(section), Cell::text(name.to_string()), value, above, below, Cell::text(text)]);
    }

    /// It has no fraction.
    fn estimate(&mut self, section: &str, name: impl ToString, value: Option<f64>) {
        let mut row = vec![Cell::text(section), Cell::text(name.to_string()), Cell::float(value)];
        row.resize(COLUMNS.len(), Cell::Empty);
        self.0.push(row);
    }

    /// The names begin with `prefix`. They have no values if the misère was not played out.
    fn misere(&mut self, section: &str, prefix: &str, misere: Option<&MisereValue>) {
        self.estimate(section, format!("{prefix}_value"), misere.map(|of| of.vists.value));
        self.estimate(section, format!("{prefix}_std_error"), misere.and_then(|of| of.vists.std_error()));
        self.estimate(section, format!("{prefix}_made"), misere.map(|of| of.made));
    }

    /// What each call is worth from one seat.
    fn seat(&mut self, values: &SeatValues) {
        let seat = values.seat.name();
        self.estimate("game_play", format!("{seat}_value"), Some(values.game().value));
        self.estimate("game_play", format!("{seat}_std_error"), values.game().std_error());
        if let Some(misere) = &values.misere {
            self.misere("misere_play", seat, Some(misere));
        }
        if let Some(AllPassValue { tricks: Some(tricks), vists }) = values.all_pass {
            self.estimate("all_pass_play", format!("{seat}_value"), Some(vists.value));
            self.estimate("all_pass_play", format!("{seat}_std_error"), vists.std_error());
            self.estimate("all_pass_play", format!("{seat}_tricks"), Some(tricks));
        }
        self.call("call", &format!("{seat}_"), values.call(), in_short(values.decision()));
    }

    /// The name is the kind of call, after `prefix`.
    fn call(&mut self, section: &str, prefix: &str, call: Call, text: String) {
        match call {
            Call::Pass => self.add(section, format!("{prefix}pass"), None, text),
            Call::Game(level) => self.count(section, format!("{prefix}bid"), level, text),
            Call::Misere => self.add(section, format!("{prefix}misere"), None, text),
        }
    }

    fn full_play(&mut self, full: &FullPlay, values: &SeatValues) {
        let vists = full.games.vists();
        let margin = vists.std_error().map(|_| vists.margin());
        self.estimate("play", "expected_value", Some(vists.value));
        self.estimate("play", "std_error", vists.std_error());
        self.estimate("play", "ci_low", margin.map(|margin| vists.value - margin));
        self.estimate("play", "ci_high", margin.map(|margin| vists.value + margin));
        self.estimate("play", "tricks", Some(full.games.mean(|declaration| declaration.tricks)));
        self.estimate("play", "made", Some(full.games.mean(|declaration| declaration.made)));
        self.estimate("play", "layouts", Some(full.layouts.into()));
        self.estimate("play", "talons", Some(full.games.0.len() as f64));
        self.misere("play", "misere", values.misere.as_ref());
    }

    fn auction(&mut self, auction: &[BidValue]) {
        for value in auction {
            self.estimate("auction", value.bid, Some(value.vists.value));
        }
        for value in auction {
            self.estimate("auction_std_error", value.bid, value.vists.std_error());
        }
    }

    fn count(&mut self, section: &str, name: impl ToString, count: usize, text: impl Into<String>) {
        self.add(section, name, Some(count.into()), text);
    }

    fn cards(&mut self, section: &str, name: &str, cards: Hand) {
        self.count(section, name, cards.len(), Notation::LATIN.cards(cards));
    }

    fn valuation(&mut self, name: &str, valuation: Option<&Valuation>) {
        let class = valuation.map_or("", |valuation| &valuation.class);
        self.add("expected_value", name, valuation.map(|valuation| valuation.vists.clone()), class);
    }
}

/// One figure a row, so that it all fits one CSV file.
pub fn summary(analysis: &Analysis, played: Option<&Played>, advice: Advice) -> Table {
    let Situation { hand, seen, rules, .. } = analysis.situation;
    let latin = Notation::LATIN;
    let mut rows = Rows::default();
    rows.count("input", "hand", hand.len(), latin.hand(hand));
    rows.cards("input", "seen", seen);
    rows.add("input", "system", None, rules.system.name());
    rows.count("input", "players", rules.players, "");
    for (suit, held) in hand.0.into_iter().enumerate() {
        rows.count("tricks", suit_name(suit), held.tricks(), latin.cards(Hand::of_suit(suit, held)));
    }

    rows.count("feature", "tricks", analysis.tricks, "");
    rows.add("feature", "trumps", None, suit_name(analysis.features.trumps()));
    rows.cards("feature", "unseen", analysis.unseen());
    for feature in Feature::ALL {
        rows.count(
            "feature",
            feature.name(),
            analysis.features.count(feature),
            members(analysis.features, feature, latin),
        );
    }

    rows.count("talons", "all", analysis.talons, "");
    let outcomes = || analysis.outcomes.iter();
    outcomes().for_each(|of| rows.count("talons", of.tricks, of.talons, ""));
    outcomes().for_each(|of| rows.add("chance", of.tricks, Some(analysis.chance(of.talons)), ""));
    outcomes().for_each(|of| rows.add("formula_chance", of.tricks, of.formula_chance.clone(), ""));
    outcomes().for_each(|of| rows.count("contract", of.tricks, of.contract, ""));
    outcomes().for_each(|of| rows.add("vists", of.tricks, Some(of.vists.clone()), ""));
    rows.valuation("exact", Some(&analysis.exact));
    rows.valuation("formula", analysis.formula.as_ref().ok());
    rows.add("expected_value", "all_pass", analysis.all_pass.clone(), "");
    rows.add("expected_value", "misere", analysis.misere.vists.clone(), "");

    let (misere, mending_pairs) = (&analysis.misere, analysis.mending_pairs());
    rows.cards("misere", "holes", misere.holes);
    rows.cards("misere", "mending_cards", misere.mending_cards);
    rows.count("misere", "mending_pairs", mending_pairs.len(), pairs(mending_pairs, latin));
    rows.count("misere", "talons", misere.talons.len(), "");
    rows.add("misere", "chance", Some(analysis.chance(misere.talons.len())), "");
    let seats = played.map_or(&[][..], |played| &played.seats);
    seats.iter().for_each(|seat| rows.seat(&seat.values));

    formula_remarks(analysis).into_iter().for_each(|remark| rows.add("remark", "formula", None, remark));
    if let Some(remark) = analysis.all_pass_remark().or_else(|| all_pass_remark(played?, analysis)) {
        rows.add("remark", "all_pass", None, remark);
    }
    if seats.iter().any(|seat| seat.values.misere.is_some()) {
        rows.add("remark", "misere", None, MISERE_FLOOR);
    }
    rows.call("advice", "", advice.call, advice.line);
    if let [seat] = seats {
        seat.full.iter().for_each(|full| rows.full_play(full, &seat.values));
        rows.auction(&seat.values.auction);
    }
    Table::listed("bid", &COLUMNS, rows.0)
}

/// Every possible talon, the best first.
pub fn talons(analysis: &Analysis, notation: Notation) -> Table {
    let row = |BestDiscard { talon, discard, tricks, misere_discard }| {
        let outcome = analysis.outcomes.iter().find(|outcome| outcome.tricks == tricks).expect("this talon gives it");
        vec![
            Cell::text(notation.cards(talon)),
            Cell::text(notation.cards(discard)),
            Cell::Number(tricks.into()),
            Cell::Number(outcome.contract.into()),
            Cell::Number(outcome.vists.clone()),
            Cell::Truth(analysis.misere.talons.contains(&talon)),
            Cell::text(notation.cards(misere_discard)),
        ]
    };
    let rows = analysis.best_discards().sorted_by_key(|best| Reverse(best.tricks)).map(row).collect();
    Table::listed(
        "talons",
        &["talon", "discard", "tricks", "contract", "vists", "clean_misere", "misere_discard"],
        rows,
    )
}
