//! What the talon article's model says, as people read it.

use itertools::Itertools;

use super::analysis::{Analysis, Outcome};
use super::situation::{Situation, suit_name};
use super::weights_advice::formula_remarks;
use crate::base::number::Number;
use crate::games::preference::{Feature, Features, Hand};
use crate::output::View;
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::notation::Notation;

/// More pairs than this are counted but not listed.
const LISTED_MENDING_PAIRS: usize = 12;

/// In the order in which they are shown.
pub fn of_the_model(analysis: &Analysis, notation: Notation, words: Words) -> Vec<View> {
    vec![
        suits(analysis, notation),
        helpful_cards(analysis, notation),
        contracts(analysis),
        misere(analysis, notation, words),
    ]
}

fn percent(chance: &Number) -> String {
    format!("{}%", (chance * &Number::whole(100)).fixed(2))
}

/// A value in vists, with its exact fraction if it is not whole.
fn vists(value: &Number) -> String {
    match value.small_parts() {
        Some((numerator, denominator @ 2..)) => format!("{} vists ({numerator}/{denominator})", value.fixed(3)),
        _ => format!("{value} vists"),
    }
}

fn suits(analysis: &Analysis, notation: Notation) -> View {
    let Situation { hand, seen, .. } = analysis.situation;
    let mut title = format!("Hand: {}", notation.hand(hand));
    if notation != Notation::LATIN {
        title += &format!(" ({})", Notation::LATIN.hand(hand));
    }
    let row = |(suit, group): (usize, &str)| {
        vec![suit_name(suit).to_owned(), group.to_owned(), hand.0[suit].tricks().to_string()]
    };
    let rows = notation.hand(hand).split(' ').enumerate().map(row).collect();
    let mut notes =
        vec![format!("Tricks in hand: {}. Trumps: {}.", analysis.tricks, suit_name(analysis.features.trumps()))];
    notes.extend((!seen.is_empty()).then(|| format!("Seen elsewhere: {}.", notation.cards(seen))));
    View::new(title, &["suit", "cards", "tricks"], rows).with_notes(notes)
}

/// The cards that have a feature, as text: single cards grouped by suit, or pairs one by one.
pub fn members(features: Features, feature: Feature, notation: Notation) -> String {
    if feature.is_of_pairs() {
        pairs(features.members(feature), notation)
    } else {
        notation.cards(features.members(feature).collect())
    }
}

/// Pairs of cards as text, highest first.
pub fn pairs(pairs: impl IntoIterator<Item = Hand>, notation: Notation) -> String {
    let highest_first = pairs.into_iter().sorted_by_key(|pair| pair.0.map(|holding| holding.0)).rev();
    highest_first.map(|pair| notation.cards(pair).replace(' ', "")).join(" ")
}

fn helpful_cards(analysis: &Analysis, notation: Notation) -> View {
    let row = |feature: Feature| {
        let meaning = match feature {
            Feature::Helpful => "cards that add a trick",
            Feature::Double => "of them, add two or more",
            Feature::DoubleTrumps => "of those, trumps",
            Feature::IdlePairs => "pairs that help only together",
            Feature::MixedPairs => "pairs that add two, not one",
            Feature::TrumpPairs => "trump pairs that add three",
        };
        let features = analysis.features;
        vec![
            feature.symbol().into(),
            meaning.into(),
            features.count(feature).to_string(),
            members(features, feature, notation),
        ]
    };
    let title = format!("What helps, of the N = {} unseen cards", analysis.unseen().len());
    View::new(title, &["feature", "meaning", "count", "cards"], Feature::ALL.map(row).into()).without_empty_columns()
}

/// The outcomes of the bid over all talons, and its expected value.
fn contracts(analysis: &Analysis) -> View {
    let row = |outcome: &Outcome| {
        let contract = match outcome.contract - outcome.tricks {
            0 => format!("{} made", outcome.contract),
            down => format!("{}, {down} down", outcome.contract),
        };
        vec![
            outcome.tricks.to_string(),
            contract,
            outcome.talons.to_string(),
            percent(&analysis.chance(outcome.talons)),
            outcome.formula_chance.as_ref().map_or(String::new(), percent),
            outcome.vists.significant(5),
        ]
    };
    let mut notes = vec![
        "This is the talon article's model, which counts tricks by suit weights.".to_owned(),
        format!("Expected value, exact: {}.", vists(&analysis.exact.vists)),
    ];
    notes.extend(analysis.formula.iter().map(|formula| format!("Expected value, formula: {}.", vists(&formula.vists))));
    notes.extend(analysis.all_pass.iter().map(|value| format!("An all-pass: {}.", vists(value))));
    notes.extend(analysis.all_pass_remark().map(str::to_owned));
    notes.extend(formula_remarks(analysis));
    let (bid, talons, rules) = (analysis.bid, analysis.talons, &analysis.situation.rules);
    let title = format!("Bidding {bid}, over all {talons} talons ({}, {} players)", rules.system.name(), rules.players);
    let header = ["tricks", "contract", "talons", "chance", "by formula", "vists"];
    View::new(title, &header, analysis.outcomes.iter().map(row).collect()).with_notes(notes).without_empty_columns()
}

fn misere(analysis: &Analysis, notation: Notation, words: Words) -> View {
    let (misere, mending_pairs) = (&analysis.misere, analysis.mending_pairs());
    let counted = |cards: Hand| match cards.len() {
        0 => "none".to_owned(),
        count => format!("{count} ({})", notation.cards(cards)),
    };
    let mut notes = vec![format!("Holes: {}.", counted(misere.holes))];
    if !misere.holes.is_empty() && !misere.talons.is_empty() {
        notes.push(format!("Cards that mend it alone: {}.", counted(misere.mending_cards)));
        notes.extend(match mending_pairs.len() {
            0 => None,
            count @ ..=LISTED_MENDING_PAIRS => {
                Some(format!("Pairs that mend it only together: {count} ({}).", pairs(mending_pairs, notation)))
            }
            count => Some(format!("Pairs that mend it only together: {count}; {}.", words(Hint::ListTalons))),
        });
    }
    let (clean, all) = (misere.talons.len(), analysis.talons);
    notes.push(format!("Clean after {clean} of {all} talons, {}.", percent(&analysis.chance(clean))));
    notes.extend(
        misere.vists.iter().map(|value| format!("If every other talon cost just one trick: {}.", vists(value))),
    );
    View { title: "Misère, on the defenders' lead".to_owned(), notes, ..View::default() }
}
