//! The question, how its cards are read, and what is played out to answer it.

use super::analysis::Analysis;
use super::answer::BidAnswer;
use super::figures;
use super::play::Played;
use super::situation::{PassTricks, Situation};
use crate::base::error::{BadInput, Result};
use crate::batch::{Observer, Options};
use crate::cards::{CardSet, Deck, Suited};
use crate::games::preference::{Contract, HAND_SIZE, MOST_SEEN};
use crate::output::Table;
use crate::questions::error::QuestionError;
use crate::questions::preference::computing::Computing;
use crate::questions::preference::notation::Notation;
use crate::questions::preference::open_play::check_layouts;
use crate::questions::preference::rules::{Place, Rules};

/// The question of `dealodds bid`.
///
/// ```
/// use dealodds::preference::{BidQuestion, Call};
/// use dealodds::{Hint, Options};
///
/// let answer = BidQuestion::new("AKQJT987.AK.-.-").answer(&Options::new())?;
///
/// assert_eq!(answer.call(), Call::Game(10));
/// assert!(answer.advice(Hint::plain).starts_with("Bid up to 10"));
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BidQuestion {
    /// Ten cards.
    pub hand: String,
    /// Cards that are known to be in the other hands. Each text is read as a hand is.
    pub seen: Vec<String>,
    /// How the game is scored.
    pub rules: Rules,
    /// What the hand would take in an all-pass. Without them an all-pass is played out, where passing is in question.
    pub pass_tricks: Option<PassTricks>,
    /// The hand's place in the order of play. Without it, the advice is for each of the three.
    pub seat: Option<Place>,
    /// Whether to advise by the talon article's model, which counts suit weights and plays no deal.
    pub weights: bool,
    /// Whether to play every talon out, which takes seconds, and not only as many deals as the call needs. It needs a `seat`.
    pub play: bool,
    /// The lowest bid that the auction leaves open. By default 6♠.
    pub lowest_bid: Option<Contract>,
    /// With a number, from 16 to a million, every talon is played out on so many layouts of the defenders' cards. With
    /// `play` alone they are 80 to 160.
    pub layouts: Option<u32>,
}

impl BidQuestion {
    /// By open play, for each seat, under the default rules and with no other card seen.
    pub fn new(hand: impl Into<String>) -> BidQuestion {
        BidQuestion { hand: hand.into(), ..BidQuestion::default() }
    }

    /// What the hand is worth over all talons, and what it should call.
    pub fn answer(&self, options: &Options) -> Result<BidAnswer> {
        self.answer_for(options, &options.listener)
    }

    /// Every possible talon with its best discard, the best first, with the columns of `dealodds bid --talons`.
    pub fn talons(&self, options: &Options) -> Result<Table> {
        self.talons_for(options, &options.listener)
    }

    pub(crate) fn answer_for(&self, options: &Options, observer: &dyn Observer) -> Result<BidAnswer> {
        let computing = Computing { options, observer };
        let analysis = Analysis::of(self.situation()?, computing)?;
        let play = || Played::of(self, &analysis, computing, self.layouts.is_some());
        let played = (!self.weights).then(play).transpose()?;
        Ok(BidAnswer { analysis, played, notation: Notation::like(&self.hand) })
    }

    pub(crate) fn talons_for(&self, options: &Options, observer: &dyn Observer) -> Result<Table> {
        let computing = Computing { options, observer };
        let analysis = Analysis::of(self.situation()?, computing)?;
        let notation = Notation::like(&self.hand);
        if !self.play && self.lowest_bid.is_some() {
            let error = QuestionError::WeightsWithPlay.error().in_field("lowest_bid");
            return Err(error.note("the talons are listed by suit weights, unless each is played"));
        }
        if !self.play {
            return Ok(figures::talons(&analysis, notation));
        }
        let played = Played::of(self, &analysis, computing, true)?;
        let seat = &played.seats[0];
        Ok(seat.full.as_ref().expect("every talon was played out").talons(seat.values.game(), notation))
    }

    /// Checks the whole question.
    fn situation(&self) -> Result<Situation> {
        self.rules.check().map_err(|error| error.in_field("rules"))?;
        check_layouts(self.layouts).map_err(|error| error.in_field("layouts"))?;
        if self.play && self.seat.is_none() {
            return Err(QuestionError::PlayWithoutSeat.error().in_field("seat"));
        }
        if self.weights && (self.play || self.lowest_bid.is_some()) {
            return Err(QuestionError::WeightsWithPlay.error().in_field("weights"));
        }

        let notation = Notation::like(&self.hand);
        let deck = Deck::preference();
        // An `x` is no card that is named in another place.
        let named: CardSet = self.seen.iter().map(|text| Suited::preference().named_in(text)).collect();
        let held = deck.take_beside(&self.hand, CardSet::EMPTY, named)?;
        if held.len() != HAND_SIZE {
            let note = format!("it was read as {}", notation.hand(held.into()));
            return Err(QuestionError::HandSize(held.len()).error().note(note).help("give the hand before the talon"));
        }
        let mut seen = CardSet::EMPTY;
        for text in &self.seen {
            let cards = deck.take_beside(text, seen, named | held);
            seen |= cards.map_err(|error| error.in_field("seen").note("in the seen cards"))?;
        }
        if !held.is_disjoint(seen) {
            return Err(QuestionError::HeldAndSeen(notation.cards((held & seen).into())).with_hint().in_field("seen"));
        }
        if seen.len() > MOST_SEEN {
            let error = QuestionError::TooManySeen(seen.len()).error().in_field("seen");
            return Err(error.help("two cards must be left for the talon"));
        }
        let BidQuestion { rules, seat, pass_tricks, .. } = *self;
        Ok(Situation { hand: held.into(), seen: seen.into(), rules, place: seat, pass_tricks })
    }
}
