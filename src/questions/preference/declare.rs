//! What a hand should discard and play, once it has the talon.

use itertools::Itertools;

use super::computing::Computing;
use super::declaration::{Declaration, MISERE_FLOOR};
use super::notation::Notation;
use super::open_play::{OpenPlay, check_layouts};
use super::player::Player;
use super::rules::{Place, Rules};
use crate::base::error::Result;
use crate::batch::{Observer, Options};
use crate::cards::{CardSet, Deck};
use crate::games::preference::{Bid, Contract, HAND_SIZE, Hand, LOWEST_LEVEL};
use crate::output::{Cell, Table, View};
use crate::questions::error::QuestionError;

const GAME_LAYOUTS: u32 = 1000;
/// A misère takes longer to solve.
const MISERE_LAYOUTS: u32 = 400;
/// For people. The table has all.
const SHOWN_ROWS: usize = 10;
const SHOWN_ROWS_A_SEAT: usize = 4;
/// Seats are told to do the same if that costs none of them more than this part of its margin.
const NEGLIGIBLE: f64 = 0.25;

/// The question of `dealodds declare`.
///
/// ```
/// use dealodds::Options;
/// use dealodds::preference::{DeclareQuestion, Place};
///
/// let mut question = DeclareQuestion::new("AKQJT987.AK.7.7");
/// question.seat = Some(Place::First);
/// question.layouts = Some(16);
/// let best = question.answer(&Options::new())?.declarations()[0];
///
/// assert_eq!(best.contract.to_string(), "10♠");
/// assert_eq!(best.discard().iter().map(ToString::to_string).collect::<Vec<_>>(), ["7d", "7h"]);
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeclareQuestion {
    /// The hand and the talon: twelve cards.
    pub cards: String,
    /// The declarer's place in the order of play. Without it, the answer is for each of the three.
    pub seat: Option<Place>,
    /// The bid that won the auction.
    pub bid: Bid,
    /// How the game is scored.
    pub rules: Rules,
    /// The layouts of the defenders' cards to try, from 16 to a million. By default 1,000, and 400 for a misère.
    pub layouts: Option<u32>,
}

impl DeclareQuestion {
    /// For each seat, after the lowest bid, 6♠, and under the default rules.
    pub fn new(cards: impl Into<String>) -> DeclareQuestion {
        let bid = Bid::Game(Contract::lowest_of(LOWEST_LEVEL));
        DeclareQuestion { cards: cards.into(), seat: None, bid, rules: Rules::default(), layouts: None }
    }

    /// Plays each worthwhile discard and strain out with open cards, all on the same layouts.
    pub fn answer(&self, options: &Options) -> Result<DeclareAnswer> {
        self.answer_for(options, &options.listener)
    }

    pub(crate) fn answer_for(&self, options: &Options, observer: &dyn Observer) -> Result<DeclareAnswer> {
        self.rules.check()?;
        check_layouts(self.layouts)?;
        let notation = Notation::like(&self.cards);
        let hand = Hand::from(Deck::preference().take(&self.cards, CardSet::EMPTY)?);
        if hand.len() != HAND_SIZE + 2 {
            let error = QuestionError::HandWithTalonSize(hand.len()).with_hint();
            return Err(error.note(format!("it was read as {}", notation.hand(hand))));
        }

        let computing = Computing { options, observer };
        let layouts = self.layouts.unwrap_or(if self.bid == Bid::Misere { MISERE_LAYOUTS } else { GAME_LAYOUTS });
        let player = Player { computing, rules: self.rules, hand, seen: Hand::default() };
        let mut declarations = Vec::new();
        for seat in Place::or_all(self.seat) {
            let of_seat = OpenPlay { player, layouts }.declarations(seat, self.bid)?;
            declarations.extend(of_seat.into_iter().sorted_by(|a, b| b.vists.value.total_cmp(&a.vists.value)));
        }
        Ok(DeclareAnswer { question: self.clone(), hand, notation, layouts, seed: computing.seed(), declarations })
    }
}

/// What a [`DeclareQuestion`] comes to. Its words have cards in the alphabet of the question.
#[derive(Clone, Debug)]
pub struct DeclareAnswer {
    question: DeclareQuestion,
    hand: Hand,
    notation: Notation,
    layouts: u32,
    seed: u64,
    declarations: Vec<Declaration>,
}

impl DeclareAnswer {
    /// All that were tried: seat by seat, and for each the best first. There is at least one.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    fn of_each_seat(&self) -> impl Iterator<Item = &[Declaration]> {
        self.declarations.chunk_by(|a, b| a.seat == b.seat)
    }

    /// What to do. For one seat it also says what else is as good, and for all three, where they differ.
    pub fn advice(&self) -> String {
        let choice =
            |best: &Declaration| format!("Discard {} and play {}", self.notation.cards(best.discard), best.contract);
        if self.question.seat.is_none() {
            let sentence =
                |(best, seats): (&Declaration, Vec<Place>)| format!("{} on {}.", choice(best), Place::in_words(&seats));
            return self.choices_of_seats().into_iter().map(sentence).join(" ");
        }
        let advice = choice(&self.declarations[0]);
        let best = self.declarations[0].vists;
        let is_as_good = |other: &&Declaration| other.vists.value == best.value || other.vists.is_close_to(best);
        match self.declarations[1..].iter().filter(is_as_good).collect_vec()[..] {
            [] => format!("{advice}."),
            [other] => format!(
                "{advice}. Within the errors, {} without {} is as good.",
                other.contract,
                self.notation.cards(other.discard)
            ),
            ref others => format!("{advice}. Within the errors, {} other choices are as good.", others.len()),
        }
    }

    /// Each choice with the seats that it is for. A seat shares an earlier one's if that is next to its own best.
    fn choices_of_seats(&self) -> Vec<(&Declaration, Vec<Place>)> {
        let mut choices: Vec<(&Declaration, Vec<Place>)> = Vec::new();
        for declarations in self.of_each_seat() {
            let best = &declarations[0];
            let least = best.vists.value - NEGLIGIBLE * best.vists.as_seen().margin();
            let suits_it = |choice: &Declaration| {
                let is_the_same = |own: &Declaration| own.discard == choice.discard && own.contract == choice.contract;
                declarations.iter().take_while(|own| own.vists.value >= least).any(is_the_same)
            };
            match choices.iter_mut().find(|(choice, _)| suits_it(choice)) {
                Some((_, seats)) => seats.push(best.seat),
                None => choices.push((best, vec![best.seat])),
            }
        }
        choices
    }

    /// The declarations, with the columns of `dealodds declare --format csv`.
    pub fn table(&self) -> Table {
        let has_seats = self.question.seat.is_none();
        let row = |declaration: &Declaration| {
            let seat = has_seats.then(|| Cell::text(declaration.seat.name()));
            declaration.cells(self.notation).into_iter().chain(seat).collect()
        };
        let columns = Declaration::COLUMNS.into_iter().chain(has_seats.then_some("seat")).collect_vec();
        Table::listed("declare", &columns, self.declarations.iter().map(row).collect())
    }

    /// The best of them and the advice, as people read them.
    pub fn view(&self) -> View {
        let DeclareQuestion { seat, bid, rules, .. } = self.question;
        let title = format!(
            "{} after a bid of {bid}{} ({}, {} players)",
            self.notation.hand(self.hand),
            seat.map_or(String::new(), |seat| format!(", on the {} hand", seat.name())),
            rules.system.name(),
            rules.players
        );
        let row = |declaration: &Declaration| {
            vec![
                if seat.is_none() { declaration.seat.name() } else { "" }.to_owned(),
                self.notation.cards(declaration.discard),
                declaration.contract.to_string(),
                format!("{:.2}", declaration.tricks),
                format!("{:.1}%", 100.0 * declaration.made),
                format!("{:.1}", declaration.vists.value),
                format!("{:.1}", declaration.vists.margin()),
            ]
        };
        let shown = if seat.is_some() { SHOWN_ROWS } else { SHOWN_ROWS_A_SEAT };
        let rows = self.of_each_seat().flat_map(|declarations| declarations.iter().take(shown)).map(row).collect();
        let mut notes =
            vec![format!("Open play on {} layouts (seed {}). ± is the 95% margin.", self.layouts, self.seed)];
        notes.extend((bid == Bid::Misere).then(|| MISERE_FLOOR.to_owned()));
        notes.push(self.advice());
        let header = ["hand", "discard", "contract", "tricks", "made", "vists", "±"];
        View::new(title, &header, rows).with_notes(notes).without_empty_columns()
    }
}
