//! The parts of the scenarios that play one hand out, and how their tables are read back.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::computing::Computing;
use super::declaration::Mean;
use super::notation::Notation;
use super::rules::{Place, Rules};
use crate::base::error::Result;
use crate::games::preference::{Contract, HAND_SIZE, Hand};
use crate::output::Table;
use crate::scenario::Fields;

/// The player whose hand is played out, with what he knows.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub computing: Computing<'a>,
    pub rules: Rules,
    pub hand: Hand,
    /// Cards that are not in the talon.
    pub seen: Hand,
}

/// The rows of a table that have the same keys.
pub struct Group {
    pub keys: Vec<String>,
    pub means: FxHashMap<String, Mean>,
}

impl Player<'_> {
    pub fn unseen(self) -> Hand {
        self.hand.unseen(self.seen)
    }

    pub fn deal(self) -> Fields {
        Fields::new().with("hand", Notation::LATIN.hand(self.hand))
    }

    /// The two other hands, `left` and `right`, are dealt after all else, so that no choice sees their cards.
    pub fn sample(self, deal: Fields, definitions: Fields, table: Fields, deals: u64) -> Result<Vec<Group>> {
        let deal = deal.with("left", HAND_SIZE).with("right", HAND_SIZE);
        let scenario = self.rules.scenario().with("deal", deal).with("let", definitions).with("table", vec![table]);
        Ok(groups(&self.computing.sample(&scenario, deals)?))
    }
}

/// The expression for these cards.
pub fn set(cards: Hand) -> String {
    format!("cards('{}')", Notation::LATIN.hand(cards))
}

pub fn choice(list: &str, objective: &str, layouts: u32) -> Fields {
    Fields::new().with("choose", list).with("maximize", objective).with("lookahead", layouts as usize)
}

/// Below a ten, every strain can be played a level higher.
pub fn strains(cards: &str, bid: Contract) -> String {
    let lowest = if bid.level == HAND_SIZE { bid } else { Contract::lowest_of(bid.level) };
    format!("talon_strains({cards}, '{}')", lowest.strain().name())
}

/// Those that `bid` leaves open in the `strain`.
pub fn levels(bid: Contract) -> String {
    format!("{}..{HAND_SIZE}", lowest_level(bid))
}

/// The first of them.
pub fn lowest_level(bid: Contract) -> String {
    let lower = Contract::lowest_of(bid.level).and_higher().take_while(|&contract| contract < bid);
    let is_lower = lower.map(|contract| format!(" or strain == '{}'", contract.strain().name())).join("");
    format!("(if false{is_lower} then {} else {})", bid.level + 1, bid.level)
}

pub fn tricks(kept: &str, strain: &str, place: Place) -> String {
    format!("tricks({kept}, left, right, {strain}, '{}')", place.leader().name())
}

pub fn groups(table: &Table) -> Vec<Group> {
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
