//! Writes the talon, the discard and the contract as scenarios, and reads the engine's tables back.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::declaration::{Bidding, Declaration, Game, Games, Mean, Purchase, Worth};
use super::flags::{Place, Rules, Sampling};
use crate::base::error::Result;
use crate::batch::{Options, Runner};
use crate::cards::{CardSet, Deck};
use crate::cli::notation::Notation;
use crate::cli::progress::Progress;
use crate::games::preference::play::Strain;
use crate::games::preference::{Bid, Contract, HAND_SIZE, Hand, LOWEST_LEVEL};
use crate::output::Table;
use crate::scenario::{Approach, Draft};

/// The deals of a misère's trial, and the layouts that each one's discard is chosen on.
const TRIAL_DEALS: u64 = 80;
const TRIAL_LAYOUTS: u32 = 4;
pub const ROUGH_DEALS: u64 = 300;
/// A misère wins only if it is made more often than not. This leaves room for the trial's luck and hasty discards.
const PLAUSIBLE_CHANCE: f64 = 0.3;

pub struct Questions<'a> {
    pub rules: &'a Rules,
    pub sampling: &'a Sampling,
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

impl Questions<'_> {
    /// The best game for tricks after each talon, once `bid` has won.
    pub fn games(&self, place: Place, bid: Contract) -> Result<Games> {
        let choice = |list: &str| choice(list, "vists", self.layouts);
        let mut draft = self.up_to_talon();
        draft.set("strain", choice(&strains("hand + talon", bid)));
        draft.set("discard", choice("talon_discards(hand + talon, strain)"));
        draft.set("level", choice(&levels(bid)));
        after_discard(&mut draft, "strain", place);
        draft.text("vists", "contract_value(system, players, level, taken)");
        draft.section("[table]").text("name", "games").list("by", ["talon", "discard", "strain", "level"]);
        draft.section("table.values");
        game_values(&mut draft, "taken");

        let mut talons = Vec::new();
        for group in self.sample(&draft, self.all_layouts())? {
            let strain = strain(&group.keys[2]);
            let level = group.keys[3].parse().expect("a level is whole");
            let chosen = Contract::new(level, strain).expect("no misère is offered");
            let levels = group.declarations("taken", cards(&group.keys[1])?, strain);
            talons.push(Game { talon: cards(&group.keys[0])?, chosen, levels });
        }
        Ok(Games { bid, talons })
    }

    /// A misère after each talon, with its best discard.
    pub fn misere(&self, place: Place) -> Result<Bidding> {
        let draft = self.misere_table(place, self.layouts, &["talon", "discard"]);
        let mut purchases = Vec::new();
        for group in self.sample(&draft, self.all_layouts())? {
            let declaration = group.declarations("taken", cards(&group.keys[1])?, Strain::Misere).remove(0);
            purchases.push(Purchase { talon: cards(&group.keys[0])?, declaration });
        }
        Ok(Bidding(purchases))
    }

    /// The same from a few deals with hasty discards, which makes it rather low.
    pub fn rough_misere(&self, place: Place) -> Result<Worth> {
        let draft = self.misere_table(place, TRIAL_LAYOUTS, &[]);
        let results = self.sample(&draft, ROUGH_DEALS)?.remove(0);
        let Declaration { made, vists, .. } = results.declarations("taken", Hand::default(), Strain::Misere)[0];
        Ok(Worth { made, vists })
    }

    /// Whether a misère is made often enough in a few deals to be worth playing out.
    pub fn is_misere_plausible(&self, place: Place) -> Result<bool> {
        let mut draft = self.misere_deal(place, "taken < 1", TRIAL_LAYOUTS);
        draft.section("[table]").text("name", "trial").section("table.values").text("made", "P(taken < 1)");
        Ok(self.sample(&draft, TRIAL_DEALS)?[0].means["made"].value >= PLAUSIBLE_CHANCE)
    }

    /// For a hand of twelve cards: every discard and contract that `bid` allows, all on the same layouts.
    pub fn declarations(&self, place: Place, bid: Bid) -> Result<Vec<Declaration>> {
        let options = self.options(bid)?;
        let mut draft = self.up_to_hand();
        draft.set("left", HAND_SIZE).set("right", HAND_SIZE).section("let");
        for (at, option) in options.iter().enumerate() {
            let kept = format!("hand - cards('{}')", option.keys[0]);
            draft.text(&format!("taken_{at}"), &tricks(&kept, &format!("'{}'", option.keys[1]), place));
        }
        draft.section("[table]").text("name", "declarations").section("table.values");
        let write_values = if bid == Bid::Misere { misere_values } else { game_values };
        for at in 0..options.len() {
            write_values(&mut draft, &format!("taken_{at}"));
        }

        let results = self.sample(&draft, self.layouts.into())?.remove(0);
        let mut declarations = Vec::new();
        for (at, option) in options.iter().enumerate() {
            let (discard, strain) = (cards(&option.keys[0])?, strain(&option.keys[1]));
            declarations.extend(results.declarations(&format!("taken_{at}"), discard, strain));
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
        let mut draft = self.up_to_hand();
        draft.set("strain", format!("{{ choose = {} }}", Draft::quoted(&strains)));
        draft.set("discard", r#"{ choose = "talon_discards(hand, strain)" }"#);
        draft.section("[table]").text("name", "options").list("by", ["discard", "strain"]).list("values", ["E(1)"]);
        self.run(&draft, Options::new().method(Approach::Exact))
    }

    /// The worth of a misère, by some `keys` or by none.
    fn misere_table(&self, place: Place, layouts: u32, keys: &[&str]) -> Draft {
        let mut draft = self.misere_deal(place, "misere_value(system, players, taken)", layouts);
        draft.section("[table]").text("name", &format!("misere_{}", place.name()));
        if !keys.is_empty() {
            draft.list("by", keys.iter().copied());
        }
        draft.section("table.values");
        misere_values(&mut draft, "taken");
        draft
    }

    fn misere_deal(&self, place: Place, aim: &str, layouts: u32) -> Draft {
        let mut draft = self.up_to_talon();
        draft.set("discard", choice("talon_discards(hand + talon, 'misere')", aim, layouts));
        after_discard(&mut draft, "'misere'", place);
        draft
    }

    fn up_to_hand(&self) -> Draft {
        let mut draft = self.rules.draft();
        draft.section("deal").text("hand", &Notation::LATIN.hand(self.hand));
        draft
    }

    fn up_to_talon(&self) -> Draft {
        let unseen = format!("cards('{}')", Notation::LATIN.hand(self.hand.unseen(self.seen)));
        let mut draft = self.up_to_hand();
        draft.set("talon", format!("{{ size = 2, from = {} }}", Draft::quoted(&unseen)));
        draft
    }

    fn all_layouts(&self) -> u64 {
        u64::from(self.layouts) * self.hand.unseen(self.seen).pairs().count() as u64
    }

    fn sample(&self, draft: &Draft, deals: u64) -> Result<Vec<Group>> {
        self.run(draft, Options::new().method(Approach::Sample).samples(deals).seed(self.sampling.seed))
    }

    fn run(&self, draft: &Draft, options: Options) -> Result<Vec<Group>> {
        let options = Options { threads: self.sampling.threads, is_patient: true, ..options };
        let progress = Progress { quiet: self.sampling.quiet };
        Ok(groups(&Runner::new(&options, &progress)?.run(&draft.finish("open_play")?)?[0]))
    }
}

fn choice(list: &str, aim: &str, layouts: u32) -> String {
    format!("{{ choose = {}, maximize = {}, lookahead = {layouts} }}", Draft::quoted(list), Draft::quoted(aim))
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

/// Ends `[deal]`, and begins `[let]` with the tricks that are `taken`.
fn after_discard(draft: &mut Draft, strain: &str, place: Place) {
    draft.set("left", HAND_SIZE).set("right", HAND_SIZE);
    draft.section("let").text("taken", &tricks("hand + talon - discard", strain, place));
}

/// `taken` is the name of the tricks.
fn game_values(draft: &mut Draft, taken: &str) {
    draft.text(taken, &format!("E({taken})"));
    for level in LOWEST_LEVEL..=HAND_SIZE {
        // A comparison by `>=` would take a search of its own.
        draft.text(&format!("{taken}_made_{level}"), &format!("P(min({taken}, {level}) == {level})"));
        draft.text(&format!("{taken}_vists_{level}"), &format!("E(contract_value(system, players, {level}, {taken}))"));
    }
}

fn misere_values(draft: &mut Draft, taken: &str) {
    draft.text(taken, &format!("E({taken})"));
    draft.text(&format!("{taken}_made_0"), &format!("P({taken} == 0)"));
    draft.text(&format!("{taken}_vists_0"), &format!("E(misere_value(system, players, {taken}))"));
}

impl Group {
    /// Reads what `game_values` or `misere_values` asked for.
    fn declarations(&self, taken: &str, discard: Hand, strain: Strain) -> Vec<Declaration> {
        let declaration = |contract: Bid| Declaration {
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

fn strain(key: &str) -> Strain {
    Strain::NAMED.into_iter().find(|(name, _)| *name == key).expect("the key is a strain").1
}
