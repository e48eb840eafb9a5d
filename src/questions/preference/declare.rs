//! What a hand should discard and play, once it has the talon.

use itertools::Itertools;

use super::computing::Computing;
use super::declaration::{Declaration, MISERE_FLOOR};
use super::notation::Notation;
use super::open_play::{OpenPlay, check_layouts};
use super::rules::{Place, Rules};
use crate::base::error::Result;
use crate::batch::{Observer, Options};
use crate::cards::{CardSet, Deck};
use crate::games::preference::{Bid, Contract, HAND_SIZE, Hand, LOWEST_LEVEL};
use crate::output::{Table, View};
use crate::questions::error::QuestionError;

const GAME_LAYOUTS: u32 = 1000;
/// A misère takes longer to solve.
const MISERE_LAYOUTS: u32 = 400;
/// For people. The table has all.
const SHOWN_ROWS: usize = 10;

/// The question of `dealodds declare`.
///
/// ```
/// use dealodds::Options;
/// use dealodds::preference::{DeclareQuestion, Place};
///
/// let mut question = DeclareQuestion::new("AKQJT987.AK.7.7", Place::First);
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
    /// The declarer's place in the order of play.
    pub seat: Place,
    /// The bid that won the auction.
    pub bid: Bid,
    /// How the game is scored.
    pub rules: Rules,
    /// The layouts of the defenders' cards to try, from 16 to a million. By default 1,000, and 400 for a misère.
    pub layouts: Option<u32>,
}

impl DeclareQuestion {
    /// After the lowest bid, 6♠, and under the default rules.
    pub fn new(cards: impl Into<String>, seat: Place) -> DeclareQuestion {
        let bid = Bid::Game(Contract::lowest_of(LOWEST_LEVEL));
        DeclareQuestion { cards: cards.into(), seat, bid, rules: Rules::default(), layouts: None }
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
        let open_play = OpenPlay { computing, rules: self.rules, layouts, hand, seen: Hand::default() };
        let mut declarations = open_play.declarations(self.seat, self.bid)?;
        declarations.sort_by(|a, b| b.vists.value.total_cmp(&a.vists.value));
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
    /// All that were tried, the best first. There is at least one.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// What to do, and what else is as good.
    pub fn advice(&self) -> String {
        let DeclareAnswer { declarations, notation, .. } = self;
        let best = &declarations[0];
        let advice = format!("Discard {} and play {}.", notation.cards(best.discard), best.contract);
        let is_as_good =
            |other: &&Declaration| other.vists.value == best.vists.value || other.vists.is_close_to(best.vists);
        match declarations[1..].iter().filter(is_as_good).collect_vec()[..] {
            [] => advice,
            [other] => format!(
                "{advice} Within the errors, {} without {} is as good.",
                other.contract,
                notation.cards(other.discard)
            ),
            ref others => format!("{advice} Within the errors, {} other choices are as good.", others.len()),
        }
    }

    /// The declarations, with the columns of `dealodds declare --format csv`.
    pub fn table(&self) -> Table {
        let rows = self.declarations.iter().map(|declaration| declaration.cells(self.notation)).collect();
        Table::listed("declare", &Declaration::COLUMNS, rows)
    }

    /// The best of them and the advice, as people read them.
    pub fn view(&self) -> View {
        let DeclareQuestion { seat, bid, rules, .. } = self.question;
        let title = format!(
            "{} after a bid of {bid}, on the {} hand ({}, {} players)",
            self.notation.hand(self.hand),
            seat.name(),
            rules.system.name(),
            rules.players
        );
        let row = |declaration: &Declaration| {
            vec![
                self.notation.cards(declaration.discard),
                declaration.contract.to_string(),
                format!("{:.2}", declaration.tricks),
                format!("{:.1}%", 100.0 * declaration.made),
                format!("{:.1}", declaration.vists.value),
                format!("{:.1}", declaration.vists.margin()),
            ]
        };
        let rows = self.declarations.iter().take(SHOWN_ROWS).map(row).collect();
        let mut notes =
            vec![format!("Open play on {} layouts (seed {}). ± is the 95% margin.", self.layouts, self.seed)];
        notes.extend((bid == Bid::Misere).then(|| MISERE_FLOOR.to_owned()));
        notes.push(self.advice());
        View::new(title, &["discard", "contract", "tricks", "made", "vists", "±"], rows).with_notes(notes)
    }
}
