//! The calls that `bid` plays out with open cards, and how their results are shown.

use itertools::Itertools;

use super::analysis::Analysis;
use super::question::BidQuestion;
use crate::base::error::Result;
use crate::games::preference::{Contract, Hand, LOWEST_LEVEL};
use crate::output::{Cell, Table, View};
use crate::questions::hint::{Hint, Words};
use crate::questions::preference::computing::Computing;
use crate::questions::preference::declaration::{AllTalons, Declaration, Games, MISERE_FLOOR, Mean};
use crate::questions::preference::notation::Notation;
use crate::questions::preference::open_play::{OpenPlay, ROUGH_DEALS};
use crate::questions::preference::rules::Place;

const DEFAULT_LAYOUTS: u32 = 160;
/// A hand of so few tricks is slow to solve, and loses too much in a game for its errors to matter.
const HOPELESS_TRICKS: usize = 3;
/// In the auction a misère ranks above the games of this level.
const LEVEL_BELOW_MISERE: usize = 8;

#[derive(Clone, Debug)]
pub struct Played {
    misere_layouts: u32,
    seed: u64,
    /// `None` unless it was wanted.
    pub game: Option<PlayedGame>,
    /// For the seat, or for each if none is given. None, if a misère is not plausible.
    pub miseres: Vec<MisereValue>,
}

#[derive(Clone, Debug)]
pub struct PlayedGame {
    pub place: Place,
    pub layouts: u32,
    /// The bid that is shown in full, and what comes of it.
    bid: Contract,
    pub all_talons: AllTalons,
    /// From the lowest bid, up to the first that loses.
    pub auction: Vec<BidValue>,
}

/// A bid, and the worth in open play of winning the auction with it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BidValue {
    /// The bid that wins the auction.
    pub bid: Contract,
    /// Its mean over all talons. Above the lowest bid this is a floor: each talon keeps its discard and its strain.
    pub vists: Mean,
}

/// The worth of a misère in open play. That is a floor, since at the table the defenders do not see the discard.
#[derive(Clone, Debug)]
pub struct MisereValue {
    /// The place that it was played from.
    pub seat: Place,
    /// The share of the deals tried in which it was made.
    pub made: f64,
    /// Its mean over the talons.
    pub vists: Mean,
    /// `None` if the worth is only rough.
    all_talons: Option<AllTalons>,
}

impl MisereValue {
    /// Whether it rests on a few deals with hasty discards, which makes it rather low.
    pub fn is_rough(&self) -> bool {
        self.all_talons.is_none()
    }
}

impl Played {
    /// With `every_talon`, a misère is played after each one, however long that takes.
    pub fn of(question: &BidQuestion, analysis: &Analysis, computing: Computing, every_talon: bool) -> Result<Played> {
        let situation = &analysis.situation;
        let open_play = |default_layouts: u32| OpenPlay {
            computing,
            rules: situation.rules,
            layouts: question.layouts.unwrap_or(default_layouts),
            hand: situation.hand,
            seen: situation.seen,
        };

        let mut game = None;
        if let Some(place) = situation.place.filter(|_| question.play) {
            let open_play = open_play(DEFAULT_LAYOUTS / if analysis.tricks <= HOPELESS_TRICKS { 2 } else { 1 });
            let games = open_play.games(place, question.lowest_bid.unwrap_or(Contract::lowest_of(LOWEST_LEVEL)))?;
            let bid = question.lowest_bid.unwrap_or(Contract::lowest_of(analysis.bid));
            let all_talons = games.after(bid).expect("the choices were made for this bid, or every strain meets it");
            game = Some(PlayedGame { place, layouts: open_play.layouts, bid, all_talons, auction: auction(&games) });
        }

        let open_play = open_play(DEFAULT_LAYOUTS);
        let places = situation.place.map_or(Place::NAMED.map(|(_, place)| place).into(), |place| vec![place]);
        let may_bid_misere = question.lowest_bid.is_none_or(|bid| bid.level <= LEVEL_BELOW_MISERE);
        let mut is_plausible = false;
        for &place in places.iter().filter(|_| may_bid_misere) {
            is_plausible = is_plausible || open_play.is_misere_plausible(place)?;
        }
        let mut miseres = Vec::new();
        for place in places.into_iter().filter(|_| is_plausible) {
            miseres.push(if every_talon || is_quick_misere(situation.hand) {
                let all_talons = open_play.misere(place)?;
                let made = all_talons.mean(|declaration| declaration.made);
                MisereValue { seat: place, made, vists: all_talons.vists(), all_talons: Some(all_talons) }
            } else {
                let Declaration { made, vists, .. } = open_play.rough_misere(place)?;
                MisereValue { seat: place, made, vists, all_talons: None }
            });
        }
        Ok(Played { misere_layouts: open_play.layouts, seed: computing.seed(), game, miseres })
    }

    pub fn views(&self, analysis: &Analysis) -> Vec<View> {
        let mut views = Vec::new();
        if let Some(game) = &self.game {
            views.push(self.game_view(game, analysis));
            views.push(auction_view(game));
        }
        if !self.miseres.is_empty() {
            views.push(self.misere_view());
        }
        views
    }

    /// What a reader must know if the misère was not played in full.
    pub fn rough_remark(&self, words: Words) -> Option<String> {
        self.has_rough_misere().then(|| {
            format!(
                "The misère's figure is rough and rather low, from {ROUGH_DEALS} deals; {}.",
                words(Hint::GiveLayouts)
            )
        })
    }

    fn has_rough_misere(&self) -> bool {
        self.miseres.iter().any(MisereValue::is_rough)
    }

    fn method(&self, layouts: u32) -> String {
        format!("Each choice is scored on about {layouts} fresh layouts (seed {}).", self.seed)
    }

    fn game_view(&self, game: &PlayedGame, analysis: &Analysis) -> View {
        let declarations = game.all_talons.0.iter().copied();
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

        let vists = game.all_talons.vists();
        let interval = match vists.std_error() {
            Some(_) => {
                format!("95% interval {:.2} to {:.2}", vists.value - vists.margin(), vists.value + vists.margin())
            }
            None => "the same in every layout tried".to_owned(),
        };
        let formula =
            analysis.formula.iter().map(|formula| format!("; by the formula: {}", formula.vists.fixed(2))).join("");
        let notes = vec![
            format!("Expected value, open play: {:.2} vists for {} ({interval}).", vists.value, game.bid),
            format!("By suit weights, bidding {}: {}{formula}.", analysis.bid, analysis.exact.vists.fixed(2)),
            self.method(game.layouts),
            "In open play everybody sees all cards and plays best.".to_owned(),
        ];
        let title = format!("Open play, bidding {} or more, {} leads", game.bid, game.place.leader().name());
        View::new(title, &["contract", "talons", "made", "vists"], rows).with_notes(notes)
    }

    fn misere_view(&self) -> View {
        let row = |MisereValue { seat, made, vists, .. }: &MisereValue| {
            vec![
                seat.name().to_owned(),
                format!("{:.1}%", 100.0 * made),
                format!("{:.2}", vists.value),
                format!("{:.2}", vists.margin()),
            ]
        };
        let view =
            View::new("Misère in open play", &["hand", "made", "vists", "±"], self.miseres.iter().map(row).collect());
        let method = (!self.has_rough_misere()).then(|| self.method(self.misere_layouts));
        view.with_notes(method.into_iter().chain([MISERE_FLOOR.to_owned()]))
    }

    /// Every talon with its choice, the best first, if the game was played out. They are a misère's if that is worth
    /// more than a game.
    pub fn talons(&self, notation: Notation) -> Option<Table> {
        let game = self.game.as_ref()?;
        let misere = self.miseres.first().and_then(|misere| misere.all_talons.as_ref());
        let all_talons =
            misere.filter(|misere| misere.vists().value > game.auction[0].vists.value).unwrap_or(&game.all_talons);
        let mut rows = Vec::new();
        for declaration in all_talons.0.iter().sorted_by(|a, b| b.vists.value.total_cmp(&a.vists.value)) {
            rows.push([vec![Cell::text(notation.cards(declaration.talon))], declaration.cells(notation)].concat());
        }
        Some(Table::listed("talons", &[&["talon"], &Declaration::COLUMNS[..]].concat(), rows))
    }
}

/// With more holes, or with one and no long suit, a deal can take many times as long to solve.
fn is_quick_misere(hand: Hand) -> bool {
    let has_long_suit = hand.0.iter().any(|held| held.len() >= 5);
    hand.holes().len() <= usize::from(has_long_suit)
}

fn auction(games: &Games) -> Vec<BidValue> {
    let mut values = Vec::new();
    for bid in games.bid.and_higher() {
        let Some(all_talons) = games.after(bid) else { break };
        values.push(BidValue { bid, vists: all_talons.vists() });
        if all_talons.vists().value < 0.0 {
            break;
        }
    }
    values
}

fn auction_view(game: &PlayedGame) -> View {
    // Bids that are worth the same share a row.
    let mut rows = Vec::new();
    for values in game.auction.chunk_by(|a, b| a.vists.value == b.vists.value) {
        let BidValue { bid, vists } = values[0];
        let bids = match values {
            [_, .., last] => format!("{bid} to {}", last.bid),
            _ => bid.to_string(),
        };
        rows.push(vec![bids, format!("{:.2}", vists.value), format!("{:.2}", vists.margin())]);
    }
    let note = format!(
        "Above {} these are the least: each talon keeps its discard and strain, and only raises the level.",
        game.auction[0].bid
    );
    View::new("Winning the auction", &["with", "vists", "±"], rows).with_notes((game.auction.len() > 1).then_some(note))
}
