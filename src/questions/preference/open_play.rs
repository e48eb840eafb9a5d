//! The full analysis: each talon gets its own discard and contract.

use std::ops::RangeInclusive;

use super::declaration::{AllTalons, Declaration, Game, Games};
use super::player::{Group, Player, choice, groups, levels, set, strains, tricks};
use super::rules::Place;
use crate::base::error::{BadInput, Result};
use crate::cards::{CardSet, Deck};
use crate::games::preference::play::Strain;
use crate::games::preference::{Bid, Contract, HAND_SIZE, Hand, LOWEST_LEVEL};
use crate::questions::error::QuestionError;
use crate::scenario::Fields;

/// How many layouts of the defenders' cards a caller may ask for.
pub const LAYOUTS: RangeInclusive<u32> = 16..=1_000_000;

pub fn check_layouts(layouts: Option<u32>) -> Result<()> {
    match layouts {
        Some(layouts) if !LAYOUTS.contains(&layouts) => Err(QuestionError::Layouts(layouts).error()),
        _ => Ok(()),
    }
}

/// Plays every talon or every discard of one hand out with open cards, against random layouts of the defenders' cards.
pub struct OpenPlay<'a> {
    pub player: Player<'a>,
    pub layouts: u32,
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
        for group in self.player.sample(deal, definitions, table, self.all_layouts())? {
            let strain = group.keys[2].parse()?;
            let level = group.keys[3].parse().expect("a level is whole");
            let chosen = Contract::new(level, strain).expect("no misère is offered");
            talons.push(Game { chosen, levels: group.after_talon(place, strain)? });
        }
        Ok(Games { bid, talons })
    }

    /// A misère after each talon, with its best discard.
    pub fn misere(&self, place: Place) -> Result<AllTalons> {
        let discard = choice("talon_discards(hand + talon, 'misere')", MISERE_VISTS, self.layouts);
        let deal = self.deal_with_talon().with("discard", discard);
        let definitions = Fields::new().with("taken", tricks("hand + talon - discard", "'misere'", place));
        let table = Fields::new()
            .with("name", format!("misere_{}", place.name()))
            .with("values", with_misere_values(Fields::new(), "taken"))
            .with("by", vec!["talon", "discard"]);

        let mut talons = Vec::new();
        for group in self.player.sample(deal, definitions, table, self.all_layouts())? {
            talons.extend(group.after_talon(place, Strain::Misere)?);
        }
        Ok(AllTalons(talons))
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

        let results = self.player.sample(self.player.deal(), definitions, table, self.layouts.into())?.remove(0);
        let mut declarations = Vec::new();
        for (at, option) in options.iter().enumerate() {
            let (discard, strain) = (cards(&option.keys[0])?, option.keys[1].parse()?);
            declarations.extend(results.declarations(&format!("taken_{at}"), place, Hand::default(), discard, strain));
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
            .player
            .deal()
            .with("strain", Fields::new().with("choose", strains))
            .with("discard", Fields::new().with("choose", "talon_discards(hand, strain)"));
        let table = Fields::new().with("name", "options").with("by", vec!["discard", "strain"]).with("values", "E(1)");
        let scenario = self.player.rules.scenario().with("deal", deal).with("table", vec![table]);
        Ok(groups(&self.player.computing.count(&scenario)?))
    }

    fn deal_with_talon(&self) -> Fields {
        self.player.deal().with("talon", Fields::new().with("size", 2).with("from", set(self.player.unseen())))
    }

    fn all_layouts(&self) -> u64 {
        u64::from(self.layouts) * self.player.unseen().pairs().count() as u64
    }
}

const MISERE_VISTS: &str = "misere_value(system, players, taken)";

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
    fn after_talon(&self, seat: Place, strain: Strain) -> Result<Vec<Declaration>> {
        Ok(self.declarations("taken", seat, cards(&self.keys[0])?, cards(&self.keys[1])?, strain))
    }

    /// Reads what `with_game_values` or `with_misere_values` asked for.
    fn declarations(&self, taken: &str, seat: Place, talon: Hand, discard: Hand, strain: Strain) -> Vec<Declaration> {
        let declaration = |contract: Bid| Declaration {
            talon,
            discard,
            seat,
            contract,
            tricks: self.means[taken].value,
            made: self.means[&format!("{taken}_made_{}", contract.tricks())].value,
            vists: self.means[&format!("{taken}_vists_{}", contract.tricks())],
        };
        Bid::all_in(strain).into_iter().map(declaration).collect()
    }
}

fn cards(key: &str) -> Result<Hand> {
    Ok(Deck::preference().take(key, CardSet::EMPTY)?.into())
}
