//! Values a call from a sample of whole deals, with choices that take little time. All seats play the same deals.

use itertools::Itertools;

use super::seat_values::{AllPassValue, BidValue, MisereValue, up_to_a_loss};
use crate::base::error::Result;
use crate::games::preference::{Contract, HAND_SIZE, Hand, Holding};
use crate::questions::preference::declaration::Mean;
use crate::questions::preference::player::{Player, choice, levels, lowest_level, set, strains, tricks};
use crate::questions::preference::rules::{Place, System};
use crate::scenario::Fields;

/// How a declarer picks the strain, the discard and the level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choosing {
    /// By suit weights, with no play.
    ByWeights,
    /// By playing so many layouts from the last of the seats. Talons that are much alike share their choice.
    OnLayouts(u32),
}

/// The steps and names of a scenario. One of them is `talon`.
struct Script {
    deal: Fields,
    definitions: Fields,
}

impl Player<'_> {
    /// For each seat, the worth of each bid from `lowest` up.
    pub(super) fn games(
        self,
        seats: &[Place],
        lowest: Contract,
        choosing: Choosing,
        deals: u64,
    ) -> Result<Vec<Vec<BidValue>>> {
        let Script { deal, mut definitions } = match choosing {
            Choosing::ByWeights => self.choices_by_weights(),
            Choosing::OnLayouts(layouts) => self.choices_on_layouts(seats[seats.len() - 1], lowest, layouts),
        };
        // Above that, a talon may have a strain that no level is left for.
        let highest = lowest.max(Contract::lowest_of(HAND_SIZE));
        let bids = lowest.and_higher().take_while(|&bid| bid <= highest).collect_vec();
        let mut values = Fields::new();
        for &seat in seats {
            let taken = format!("taken_{}", seat.name());
            definitions.add(&taken, tricks("twelve - discard", "strain", seat));
            for (at, &bid) in bids.iter().enumerate() {
                let vists = format!("contract_value(system, players, max(level, {}), {taken})", lowest_level(bid));
                values.add(format!("{}_{at}", seat.name()), format!("E({vists})"));
            }
        }

        let mean = self.means("games", Script { deal, definitions }, values, deals)?;
        let auction = |seat: &Place| {
            // The worst that the scoring allows is a ten with no trick, which would dwarf the error of any game.
            let value = |(at, &bid)| BidValue { bid, vists: mean(format!("{}_{at}", seat.name())).as_seen() };
            up_to_a_loss(bids.iter().enumerate().map(value))
        };
        Ok(seats.iter().map(auction).collect())
    }

    fn choices_by_weights(self) -> Script {
        let definitions = Fields::new()
            .with("twelve", "hand + talon")
            .with("strain", "best_trumps(twelve)")
            .with("discard", "argmax(pair in talon_discards(twelve, strain): weight(twelve - pair, 'expected'))")
            .with("level", "weight(twelve - discard, 'practical')");
        Script { deal: self.deal().with("talon", 2), definitions }
    }

    /// The choices see only a `model` of the talon, which has as many cards of each kind. The talon itself is dealt after
    /// them, and its discard comes from the same suits as the model's.
    fn choices_on_layouts(self, seat: Place, lowest: Contract, layouts: u32) -> Script {
        let kinds = self.kinds_of_cards();
        let model_of = |talon: Hand| -> Hand {
            let as_many = |kind: &Hand| kind.cards().take(kind.len() - kind.without(talon).len());
            kinds.iter().flat_map(as_many).collect()
        };
        let models = self.unseen().pairs().map(|talon| set(model_of(talon))).join(", ");
        let choice = |list: &str| choice(list, "vists", layouts);
        let mut deal = self
            .deal()
            .with("model", Fields::new().with("choose", format!("[{models}]")))
            .with("strain", choice(&strains("hand + model", lowest)))
            .with("model_discard", choice("talon_discards(hand + model, strain)"))
            .with("level", choice(&levels(lowest)));
        let mut talon = "no_cards".to_owned();
        for (at, kind) in kinds.into_iter().map(set).enumerate() {
            deal.add(
                format!("drawn_{at}"),
                Fields::new().with("size", format!("len(model & {kind})")).with("from", kind),
            );
            talon += &format!(" + drawn_{at}");
        }

        let unlikeness = "sum(s in suits: abs(len(pair & s) - len(model_discard & s)))";
        let definitions = Fields::new()
            .with("talon", talon)
            .with("twelve", "hand + talon")
            .with("discard", format!("argmin(pair in talon_discards(twelve, strain): {unlikeness})"))
            .with("vists", format!("contract_value(system, players, level, taken_{})", seat.name()));
        Script { deal, definitions }
    }

    /// In each suit, the highest card that the hand lacks, and the others. Those that are seen are left out.
    fn kinds_of_cards(self) -> Vec<Hand> {
        let mut kinds = Vec::new();
        for (suit, held) in self.hand.0.into_iter().enumerate() {
            let highest = held.missing().cards().last().unwrap_or(Holding(0));
            let others = held.missing().without(highest);
            kinds.extend([highest, others].map(|cards| Hand::of_suit(suit, cards).without(self.seen)));
        }
        kinds.retain(|kind| !kind.is_empty());
        kinds
    }

    /// For each seat, the share of the deals in which a misère is made. That is quicker to find than its tricks.
    pub(super) fn chances_of_misere(self, seats: &[Place], deals: u64) -> Result<Vec<f64>> {
        let values = |seat: &Place| (seat.name(), format!("P(taken_{} < 1)", seat.name()));
        let values = seats.iter().map(values).fold(Fields::new(), |all, (name, value)| all.with(name, value));
        let mean = self.means("misere_trial", self.misere_script(seats), values, deals)?;
        Ok(seats.iter().map(|seat| mean(seat.name().to_owned()).value).collect())
    }

    pub(super) fn miseres(self, seats: &[Place], deals: u64) -> Result<Vec<MisereValue>> {
        let mut values = Fields::new();
        for seat in seats.iter().map(|seat| seat.name()) {
            values.add(format!("{seat}_made"), format!("P(taken_{seat} == 0)"));
            values.add(format!("{seat}_vists"), format!("E(misere_value(system, players, taken_{seat}))"));
        }
        let mean = self.means("misere", self.misere_script(seats), values, deals)?;
        let value =
            |seat| MisereValue { made: mean(format!("{seat}_made")).value, vists: mean(format!("{seat}_vists")) };
        Ok(seats.iter().map(|seat| value(seat.name())).collect())
    }

    fn misere_script(self, seats: &[Place]) -> Script {
        let discard = "argmin(pair in talon_discards(hand + talon, 'misere'): misere_risk(hand + talon - pair, pair))";
        let mut definitions = Fields::new().with("discard", discard);
        for &seat in seats {
            definitions.add(format!("taken_{}", seat.name()), tricks("hand + talon - discard", "'misere'", seat));
        }
        Script { deal: self.deal().with("talon", 2), definitions }
    }

    /// In `rostov` the talon stays closed. Elsewhere its cards give the suits of the first two tricks.
    pub(super) fn all_passes(self, seats: &[Place], deals: u64) -> Result<Vec<AllPassValue>> {
        let deal = self.deal().with("upper", 1).with("lower", 1);
        let definitions = Fields::new().with("talon", "upper + lower");
        let talon = if self.rules.system == System::Rostov { "" } else { ", upper, lower" };

        let mut values = Fields::new();
        for &seat in seats {
            let mut hands = ["hand", "left", "right"];
            hands.rotate_right(seat as usize);
            let mut tricks =
                Place::NAMED.map(|(name, _)| format!("all_pass_tricks('{name}', {}{talon})", hands.join(", ")));
            tricks.rotate_left(seat as usize);
            values.add(format!("{}_tricks", seat.name()), format!("E({})", tricks[0]));
            values.add(
                format!("{}_vists", seat.name()),
                format!("E(all_pass_value(system, players, {}))", tricks.join(", ")),
            );
        }
        let mean = self.means("all_pass", Script { deal, definitions }, values, deals)?;
        let value = |seat| AllPassValue {
            tricks: Some(mean(format!("{seat}_tricks")).value),
            vists: mean(format!("{seat}_vists")),
        };
        Ok(seats.iter().map(|seat| value(seat.name())).collect())
    }

    /// The result gives each of the values by its name.
    fn means(self, name: &str, script: Script, values: Fields, deals: u64) -> Result<impl Fn(String) -> Mean + use<>> {
        // As a condition, this leaves a deal with no choice unstaged, and so divided finely among the threads.
        let is_unseen = format!("talon in {}", set(self.unseen()));
        let table = Fields::new().with("name", name).with("given", is_unseen).with("values", values);
        let means = self.sample(script.deal, script.definitions, table, deals)?.remove(0).means;
        Ok(move |name: String| means[&name])
    }
}
