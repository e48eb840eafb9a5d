//! What can be wrong with a question, apart from its expressions and the notation of its cards.

use super::hint::{Hint, Words};
use crate::base::error::{BadInput, Error};
use crate::games::preference::play::MOST_CARDS;
use crate::games::preference::{HAND_SIZE, MOST_SEEN};

/// Why a question was refused. [`Error::question_error`] gives it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QuestionError {
    /// An [`Ask`](crate::Ask) has no value and no `by`.
    #[error("there is no question")]
    NoQuestion,
    /// There are so many poker players.
    #[error("expected two to ten players, found {0}")]
    PokerPlayers(usize),
    /// The board has so many cards.
    #[error("a board has at most five cards, but this one has {0} known cards")]
    BoardSize(usize),
    /// This player has so many cards.
    #[error("a hand of this game has two cards, but `{0}` has {1}")]
    HoldemHand(String, usize),
    /// This player has so many cards.
    #[error("in Omaha every hand has as many cards, from four to six, but `{0}` has {1}")]
    OmahaHand(String, usize),
    /// The figures of Omaha are to be split by starting hand.
    #[error("starting hands are kinds of two cards, so Omaha has none")]
    NoStartingHands,
    /// There are so many preference players.
    #[error("expected 3 or 4 players, found {0}")]
    PreferencePlayers(usize),
    /// The hand that bids has so many cards.
    #[error("a hand has {HAND_SIZE} cards, but this one has {0}")]
    HandSize(usize),
    /// The hand that declares has so many cards.
    #[error("a hand with the talon has {size} cards, but this one has {0}", size = HAND_SIZE + 2)]
    HandWithTalonSize(usize),
    /// These cards are in the hand, and among those seen.
    #[error("a card cannot be both held and seen elsewhere: {0}")]
    HeldAndSeen(String),
    /// So many cards are seen.
    #[error("{0} cards are seen, but the other hands hold only {MOST_SEEN}")]
    TooManySeen(usize),
    /// The tricks in an all-pass are no number from 0 to 10, and no rising range of such numbers.
    #[error("expected 0 to 10 tricks, or a rising range such as 4-5")]
    PassTricks,
    /// So many layouts are asked for.
    #[error("expected from 16 to 1,000,000 layouts, found {0}")]
    Layouts(u32),
    /// A game is to be played out, and no seat is given.
    #[error("open play needs the seat of the hand")]
    PlayWithoutSeat,
    /// The advice is to be by suit weights, and something is given that only open play takes.
    #[error("advice by suit weights plays no deal out, so it takes no lowest bid and no full analysis")]
    WeightsWithPlay,
    /// The lowest bid is a misère.
    #[error("a misère is weighed anyway; this is for a bid such as `7♥`")]
    MisereAsLowestBid,
    /// The text of a contract has no level or no strain.
    #[error("expected a level from 6 to 10 with a strain, such as `7c`, `7♥`, `7ч` or `6nt`")]
    NotAContract,
    /// The declarer, `left` and `right` have so many cards.
    #[error("the hands must be of equal size, but declarer has {} cards, left {} and right {}", .0[0], .0[1], .0[2])]
    UnequalHands([usize; 3]),
    /// North, east, south and west have so many cards.
    #[error("the hands must be of equal size, but north has {} cards, east {}, south {} and west {}", .0[0], .0[1], .0[2], .0[3])]
    UnequalBridgeHands([usize; 4]),
    /// A bridge deal leaves out a hand that the others do not tell.
    #[error("the deal does not give all four hands")]
    UnknownHands,
    /// Each hand of a deal has so many cards.
    #[error("a hand has at most {MOST_CARDS} cards, but these have {0}")]
    LongHands(usize),
    /// The hands of a deal are empty.
    #[error("the hands have no cards")]
    NoCards,
    /// This card is in the hands of these names.
    #[error("{0} is in two hands: {first} and {second}", first = .1[0], second = .1[1])]
    SharedCard(String, [&'static str; 2]),
    /// A word is none of the names that it may be.
    #[error("`{word}` is not a {what}")]
    UnknownWord {
        /// As it was given.
        word: String,
        /// What it should have named, such as `strain`.
        what: &'static str,
    },
}

impl QuestionError {
    /// What would mend it, where programs differ in how to say that.
    pub fn hint(&self) -> Option<Hint> {
        match self {
            QuestionError::NoQuestion => Some(Hint::GiveExpression),
            QuestionError::HoldemHand(..) => Some(Hint::ChooseOmaha),
            QuestionError::NoStartingHands => Some(Hint::SplitByCategory),
            QuestionError::HandWithTalonSize(_) => Some(Hint::AddTalon),
            QuestionError::HeldAndSeen(_) => Some(Hint::SeeOnlyOtherHands),
            _ => None,
        }
    }

    /// The error, with its hint in plain words.
    pub(super) fn with_hint(self) -> Error {
        self.error().worded(Hint::plain)
    }
}

impl BadInput for QuestionError {}

impl Error {
    /// The cause, if a question was refused as a whole. A mistake in an expression or in the notation of cards has none.
    pub fn question_error(&self) -> Option<&QuestionError> {
        self.cause()
    }

    /// The same error, with its [`Hint`] in a program's own words.
    ///
    /// ```
    /// use dealodds::{Equity, Hint, Options, QuestionError};
    ///
    /// let error = Equity::new(["AAxx", "QQ"]).answer(&Options::new()).unwrap_err();
    /// assert_eq!(error.question_error(), Some(&QuestionError::HoldemHand("AAxx".to_owned(), 4)));
    ///
    /// let words = |hint: Hint| if hint == Hint::ChooseOmaha { "tick the box Omaha".to_owned() } else { hint.plain() };
    /// assert!(error.worded(words).to_string().ends_with("help: tick the box Omaha"));
    /// ```
    #[must_use]
    pub fn worded(self, words: Words) -> Error {
        match self.question_error().and_then(QuestionError::hint) {
            Some(hint) => self.help(words(hint)),
            None => self,
        }
    }
}
