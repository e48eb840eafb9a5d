//! Puts the talon, the discard and the contract to the engine as scenarios, and reads its tables back.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::computing::Computing;
use super::declaration::{AllTalons, Declaration, Game, Games, Mean};
use super::notation::Notation;
use super::rules::{Place, Rules};
use crate::base::error::{BadInput, Result};
use crate::cards::{CardSet, Deck};
use crate::games::preference::play::Strain;
use crate::games::preference::{Bid, Contract, HAND_SIZE, Hand, LOWEST_LEVEL};
use crate::output::Table;
use crate::questions::error::QuestionError;
use crate::scenario::Fields;

/// How many layouts of the defenders' cards a caller may ask for.
pub const LAYOUTS: RangeInclusive<u32> = 16..=1_000_000;
/// The deals of a misère's trial, and the layouts that each one's discard is chosen on.
const TRIAL_DEALS: u64 = 80;
const TRIAL_LAYOUTS: u32 = 4;
pub const ROUGH_DEALS: u64 = 300;
/// A misère wins only if it is made more often than not. This leaves room for the trial's luck and hasty discards.
const PLAUSIBLE_CHANCE: f64 = 0.3;

pub fn check_layouts(layouts: Option<u32>) -> Result<()> {
    match layouts {
        Some(layouts) if !LAYOUTS.contains(&layouts) => Err(QuestionError::Layouts(layouts).error()),
        _ => Ok(()),
    }
}

/// Plays one hand out with open cards, against random layouts of the defenders' cards.
pub struct OpenPlay<'a> {
    pub computing: Computing<'a>,
    pub rules: Rules,
    pub layouts: u32,
    pub hand: Hand,
    /// Cards that are not in the talon.
    pub seen: Hand,
}

/// The rows of a table that have the same keys.
struct Group {
    keys: Vec<String>,
    means: FxHashMap<String, Mean>,
}

impl OpenPlay<'_> {
    /// The best game for tricks after each talon, once `bid` has won.
    pub fn games(&self, place: Place, bid: Contract) -> Result<Games> {
        let choice = |list: &str| choice(list, "vists", self.layouts);
        let deal = self
            .deal_with_talon()
            .with("strain", choice(&strains("hand + talon", bid)))
            .with("discard", choice("talon_discards(hand + talon, strain)"))
            .with("level", choice(&levels(bid)));
        let definitions = Fields::new()
            .with("taken", tricks("hand + talon - discard", "strain", place))
            .with("vists", "contract_value(system, players, level, taken)");
        let table = Fields::new()
            .with("name", "games")
            .with("by", vec!["talon", "discard", "strain", "level"])
            .with("values", with_game_values(Fields::new(), "taken"));

        let mut talons = Vec::new();
        for group in self.sample(deal, definitions, table, self.all_layouts())? {
            let strain = group.keys[2].parse()?;
            let level = group.keys[3].parse().expect("a level is whole");
            let chosen = Contract::new(level, strain).expect("no misère is offered");
            talons.push(Game { chosen, levels: group.after_talon(strain)? });
        }
        Ok(Games { bid, talons })
    }

    /// A misère after each talon, with its best discard.
    pub fn misere(&self, place: Place) -> Result<AllTalons> {
        let table = misere_table(place).with("by", vec!["talon", "discard"]);
        let mut talons = Vec::new();
        for group in self.sample_misere(place, MISERE_VISTS, self.layouts, table, self.all_layouts())? {
            talons.extend(group.after_talon(Strain::Misere)?);
        }
        Ok(AllTalons(talons))
    }

    /// A misère over all talons and discards, from a few deals with hasty discards, which makes it rather low.
    pub fn rough_misere(&self, place: Place) -> Result<Declaration> {
        let results = self.sample_misere(place, MISERE_VISTS, TRIAL_LAYOUTS, misere_table(place), ROUGH_DEALS)?;
        Ok(results[0].declarations("taken", Hand::default(), Hand::default(), Strain::Misere)[0])
    }

    /// Whether a misère is made often enough in a few deals to be worth playing out.
    pub fn is_misere_plausible(&self, place: Place) -> Result<bool> {
        let table = Fields::new().with("name", "trial").with("values", Fields::new().with("made", "P(taken < 1)"));
        let results = self.sample_misere(place, "taken < 1", TRIAL_LAYOUTS, table, TRIAL_DEALS)?;
        Ok(results[0].means["made"].value >= PLAUSIBLE_CHANCE)
    }

    /// For a hand of twelve cards: every discard and contract that `bid` allows, all on the same layouts.
    pub fn declarations(&self, place: Place, bid: Bid) -> Result<Vec<Declaration>> {
        let options = self.options(bid)?;
        let with_values = if bid == Bid::Misere { with_misere_values } else { with_game_values };
        let mut definitions = Fields::new();
        let mut values = Fields::new();
        for (at, option) in options.iter().enumerate() {
            let kept = format!("hand - cards('{}')", option.keys[0]);
            definitions.add(format!("taken_{at}"), tricks(&kept, &format!("'{}'", option.keys[1]), place));
            values = with_values(values, &format!("taken_{at}"));
        }
        let table = Fields::new().with("name", "declarations").with("values", values);

        let results = self.sample(self.deal(), definitions, table, self.layouts.into())?.remove(0);
        let mut declarations = Vec::new();
        for (at, option) in options.iter().enumerate() {
            let (discard, strain) = (cards(&option.keys[0])?, option.keys[1].parse()?);
            declarations.extend(results.declarations(&format!("taken_{at}"), Hand::default(), discard, strain));
        }
        declarations.retain(|declaration| bid.allows(declaration.contract));
        Ok(declarations)
    }

    /// The discards and strains that are worth trying, as keys.
    fn options(&self, bid: Bid) -> Result<Vec<Group>> {
        let strains = match bid {
            Bid::Misere => "['misere']".to_owned(),
            Bid::Game(bid) => strains("hand", bid),
        };
        let deal = self
            .deal()
            .with("strain", Fields::new().with("choose", strains))
            .with("discard", Fields::new().with("choose", "talon_discards(hand, strain)"));
        let table = Fields::new().with("name", "options").with("by", vec!["discard", "strain"]).with("values", "E(1)");
        let scenario = self.rules.scenario().with("deal", deal).with("table", vec![table]);
        Ok(groups(&self.computing.count(&scenario)?))
    }

    /// Each discard is the one with the greatest `objective` on so many `layouts`. The table may use the tricks, `taken`.
    fn sample_misere(
        &self,
        place: Place,
        objective: &str,
        layouts: u32,
        table: Fields,
        deals: u64,
    ) -> Result<Vec<Group>> {
        let discard = choice("talon_discards(hand + talon, 'misere')", objective, layouts);
        let definitions = Fields::new().with("taken", tricks("hand + talon - discard", "'misere'", place));
        self.sample(self.deal_with_talon().with("discard", discard), definitions, table, deals)
    }

    /// The defenders, `left` and `right`, are dealt after all else, so that no choice sees their cards.
    fn sample(&self, deal: Fields, definitions: Fields, table: Fields, deals: u64) -> Result<Vec<Group>> {
        let deal = deal.with("left", HAND_SIZE).with("right", HAND_SIZE);
        let scenario = self.rules.scenario().with("deal", deal).with("let", definitions).with("table", vec![table]);
        Ok(groups(&self.computing.sample(&scenario, deals)?))
    }

    fn deal(&self) -> Fields {
        Fields::new().with("hand", Notation::LATIN.hand(self.hand))
    }

    fn deal_with_talon(&self) -> Fields {
        let unseen = format!("cards('{}')", Notation::LATIN.hand(self.hand.unseen(self.seen)));
        self.deal().with("talon", Fields::new().with("size", 2).with("from", unseen))
    }

    fn all_layouts(&self) -> u64 {
        u64::from(self.layouts) * self.hand.unseen(self.seen).pairs().count() as u64
    }
}

const MISERE_VISTS: &str = "misere_value(system, players, taken)";

fn choice(list: &str, objective: &str, layouts: u32) -> Fields {
    Fields::new().with("choose", list).with("maximize", objective).with("lookahead", layouts as usize)
}

/// Below a ten, every strain can be played a level higher.
fn strains(cards: &str, bid: Contract) -> String {
    let lowest = if bid.level == HAND_SIZE { bid } else { Contract::lowest_of(bid.level) };
    format!("talon_strains({cards}, '{}')", lowest.strain().name())
}

/// Those that `bid` leaves open in the `strain`.
fn levels(bid: Contract) -> String {
    let lower = Contract::lowest_of(bid.level).and_higher().take_while(|&contract| contract < bid);
    let is_lower = lower.map(|contract| format!(" or strain == '{}'", contract.strain().name())).join("");
    format!("(if false{is_lower} then {} else {})..{HAND_SIZE}", bid.level + 1, bid.level)
}

fn tricks(kept: &str, strain: &str, place: Place) -> String {
    format!("tricks({kept}, left, right, {strain}, '{}')", place.leader().name())
}

fn misere_table(place: Place) -> Fields {
    let values = with_misere_values(Fields::new(), "taken");
    Fields::new().with("name", format!("misere_{}", place.name())).with("values", values)
}

/// Adds the mean tricks, and for each level the chance to make it and the mean result. `taken` is the name of the tricks.
fn with_game_values(mut values: Fields, taken: &str) -> Fields {
    values.add(taken, format!("E({taken})"));
    for level in LOWEST_LEVEL..=HAND_SIZE {
        // A comparison by `>=` would take a search of its own.
        values.add(format!("{taken}_made_{level}"), format!("P(min({taken}, {level}) == {level})"));
        values.add(format!("{taken}_vists_{level}"), format!("E(contract_value(system, players, {level}, {taken}))"));
    }
    values
}

/// The same for a misère, whose level is 0.
fn with_misere_values(values: Fields, taken: &str) -> Fields {
    values
        .with(taken, format!("E({taken})"))
        .with(format!("{taken}_made_0"), format!("P({taken} == 0)"))
        .with(format!("{taken}_vists_0"), format!("E(misere_value(system, players, {taken}))"))
}

impl Group {
    /// For a group whose first keys are the talon and the discard.
    fn after_talon(&self, strain: Strain) -> Result<Vec<Declaration>> {
        Ok(self.declarations("taken", cards(&self.keys[0])?, cards(&self.keys[1])?, strain))
    }

    /// Reads what `with_game_values` or `with_misere_values` asked for.
    fn declarations(&self, taken: &str, talon: Hand, discard: Hand, strain: Strain) -> Vec<Declaration> {
        let declaration = |contract: Bid| Declaration {
            talon,
            discard,
            contract,
            tricks: self.means[taken].value,
            made: self.means[&format!("{taken}_made_{}", contract.tricks())].value,
            vists: self.means[&format!("{taken}_vists_{}", contract.tricks())],
        };
        Bid::all_in(strain).into_iter().map(declaration).collect()
    }
}

fn groups(table: &Table) -> Vec<Group> {
    let name_at = table.columns().iter().position(|column| column == "name").expect("it is a table of values");
    let mut groups: Vec<Group> = Vec::new();
    let results = table.results().expect("it is a scenario's table");
    for (mut keys, (_, row)) in table.rows().zip_eq(results.rows()) {
        let name = keys.split_off(name_at).swap_remove(0);
        let estimate = row.estimate.as_ref().expect("a mean of some deals is defined");
        let mean = Mean { value: estimate.value.to_f64(), error: estimate.error() };
        if groups.last().is_none_or(|last| last.keys != keys) {
            groups.push(Group { keys, means: FxHashMap::default() });
        }
        groups.last_mut().expect("there is one by now").means.insert(name, mean);
    }
    groups
}

fn cards(key: &str) -> Result<Hand> {
    Ok(Deck::preference().take(key, CardSet::EMPTY)?.into())
}
