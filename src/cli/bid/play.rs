//! The calls that `bid` plays out with open cards, and how their results are shown.

use itertools::Itertools;

use super::analysis::Analysis;
use crate::base::error::Result;
use crate::cli::notation::Notation;
use crate::cli::open_play::{
    Bidding, Declaration, Games, MISERE_FLOOR, Mean, Place, Questions, ROUGH_DEALS, Sampling, Worth,
};
use crate::games::preference::{Contract, Hand, LOWEST_LEVEL};
use crate::output::{Cell, Table, View};

const DEFAULT_LAYOUTS: u32 = 160;
/// A hand of so few tricks is slow to solve, and loses too much in a game for its errors to matter.
const HOPELESS_TRICKS: usize = 3;

pub struct Played {
    misere_layouts: u32,
    seed: u64,
    /// With `--play`.
    pub game: Option<PlayedGame>,
    /// For the seat, or for each if none is given. None, if a misère is not plausible.
    pub miseres: Vec<PlayedMisere>,
}

pub struct PlayedGame {
    pub place: Place,
    pub layouts: u32,
    /// The bid that is shown in full, and what comes of it.
    bid: Contract,
    pub bidding: Bidding,
    /// From the lowest bid, up to the first that loses.
    pub auction: Vec<Offer>,
}

/// A bid, and the worth of winning the auction with it.
#[derive(Clone, Copy)]
pub struct Offer {
    pub bid: Contract,
    pub vists: Mean,
}

pub struct PlayedMisere {
    pub place: Place,
    pub worth: Worth,
    /// `None` if the worth is only rough.
    bidding: Option<Bidding>,
}

/// Which calls are to be played out.
pub struct Wanted {
    pub game: bool,
    pub misere: bool,
    /// Whether a misère must be played after every talon, however long that takes.
    pub every_talon: bool,
    /// The lowest bid that the auction leaves open.
    pub bid: Option<Contract>,
}

impl Played {
    pub fn of(analysis: &Analysis, sampling: &Sampling, wanted: Wanted) -> Result<Played> {
        let situation = &analysis.situation;
        let questions = |default_layouts: u32| Questions {
            rules: &situation.rules,
            sampling,
            layouts: sampling.layouts.unwrap_or(default_layouts),
            hand: situation.hand,
            seen: situation.seen,
        };

        let mut game = None;
        if let Some(place) = situation.place.filter(|_| wanted.game) {
            let questions = questions(DEFAULT_LAYOUTS / if analysis.tricks <= HOPELESS_TRICKS { 2 } else { 1 });
            let games = questions.games(place, wanted.bid.unwrap_or(Contract::lowest_of(LOWEST_LEVEL)))?;
            let bid = wanted.bid.unwrap_or(Contract::lowest_of(analysis.bid));
            let bidding = games.after(bid).expect("the choices were made for this bid, or every strain meets it");
            game = Some(PlayedGame { place, layouts: questions.layouts, bid, bidding, auction: auction(&games) });
        }

        let questions = questions(DEFAULT_LAYOUTS);
        let places = situation.place.map_or(Place::ALL.to_vec(), |place| vec![place]);
        let mut is_plausible = false;
        for &place in places.iter().filter(|_| wanted.misere) {
            is_plausible = is_plausible || questions.is_misere_plausible(place)?;
        }
        let mut miseres = Vec::new();
        for place in places.into_iter().filter(|_| is_plausible) {
            miseres.push(if wanted.every_talon || is_quick_misere(situation.hand) {
                let bidding = questions.misere(place)?;
                PlayedMisere { place, worth: bidding.worth(), bidding: Some(bidding) }
            } else {
                PlayedMisere { place, worth: questions.rough_misere(place)?, bidding: None }
            });
        }
        Ok(Played { misere_layouts: questions.layouts, seed: sampling.seed, game, miseres })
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
    pub fn rough_remark(&self) -> Option<String> {
        self.miseres.iter().any(|misere| misere.bidding.is_none()).then(|| {
            format!("The misère's figure is rough and rather low, from {ROUGH_DEALS} deals; --layouts 16 or more plays every talon, in minutes.")
        })
    }

    fn method(&self, layouts: u32) -> String {
        format!("Each choice is scored on about {layouts} fresh layouts (seed {}).", self.seed)
    }

    fn game_view(&self, game: &PlayedGame, analysis: &Analysis) -> View {
        let declarations = game.bidding.0.iter().map(|purchase| purchase.declaration);
        let groups = declarations.into_group_map_by(|of| (of.contract.tricks(), of.contract.strain().name()));
        let mut rows = Vec::new();
        for ((level, strain), group) in groups.into_iter().sorted_by_key(|(_, group)| group[0].contract) {
            let mean = |figure: fn(&Declaration) -> f64| group.iter().map(figure).sum::<f64>() / group.len() as f64;
            rows.push(vec![
                format!("{level} {strain}"),
                group.len().to_string(),
                format!("{:.1}%", 100.0 * mean(|of| of.made)),
                format!("{:.1}", mean(|of| of.vists.value)),
            ]);
        }

        let vists = game.bidding.vists();
        let interval = match vists.known_error() {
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
        let row = |PlayedMisere { place, worth, .. }: &PlayedMisere| {
            vec![
                place.name().to_owned(),
                format!("{:.1}%", 100.0 * worth.made),
                format!("{:.2}", worth.vists.value),
                format!("{:.2}", worth.vists.margin()),
            ]
        };
        let view =
            View::new("Misère in open play", &["hand", "made", "vists", "±"], self.miseres.iter().map(row).collect());
        let method = self.rough_remark().is_none().then(|| self.method(self.misere_layouts));
        view.with_notes(method.into_iter().chain([MISERE_FLOOR.to_owned()]))
    }

    /// With `--play`: every talon with its choice, the best first. They are a misère's if that is worth more than a game.
    pub fn talons(&self, notation: Notation) -> Option<Table> {
        let game = self.game.as_ref()?;
        let misere = self.miseres.first().and_then(|misere| misere.bidding.as_ref());
        let bidding =
            misere.filter(|misere| misere.vists().value > game.auction[0].vists.value).unwrap_or(&game.bidding);
        let mut rows = Vec::new();
        for purchase in
            bidding.0.iter().sorted_by(|a, b| b.declaration.vists.value.total_cmp(&a.declaration.vists.value))
        {
            rows.push(
                [vec![Cell::text(notation.cards(purchase.talon))], purchase.declaration.cells(notation)].concat(),
            );
        }
        Some(Table::listed("talons", &[&["talon"], &Declaration::COLUMNS[..]].concat(), rows))
    }
}

/// With more holes, or with one and no long suit, a deal can take many times as long to solve.
fn is_quick_misere(hand: Hand) -> bool {
    let has_long_suit = hand.0.iter().any(|held| held.len() >= 5);
    hand.holes().len() <= usize::from(has_long_suit)
}

fn auction(games: &Games) -> Vec<Offer> {
    let mut offers = Vec::new();
    for bid in games.bid.and_higher() {
        let Some(bidding) = games.after(bid) else { break };
        offers.push(Offer { bid, vists: bidding.vists() });
        if bidding.vists().value < 0.0 {
            break;
        }
    }
    offers
}

fn auction_view(game: &PlayedGame) -> View {
    // Bids that are worth the same share a row.
    let mut rows = Vec::new();
    for offers in game.auction.chunk_by(|a, b| a.vists.value == b.vists.value) {
        let Offer { bid, vists } = offers[0];
        let bids = match offers {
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
