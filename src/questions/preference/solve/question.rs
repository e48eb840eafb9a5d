//! A deal to solve, and how its hands are read.

use super::answer::SolveAnswer;
use crate::base::error::{BadInput, Error, Result};
use crate::cards::Deck;
use crate::games::preference::Hand;
use crate::games::preference::play::{Cards, Deal, DealError, Seat, Strain};
use crate::questions::error::QuestionError;
use crate::questions::preference::notation::Notation;

/// The question of `dealodds solve`. The defenders see every card, and play as one side.
///
/// ```
/// use dealodds::preference::{Seat, SolveQuestion, Strain};
///
/// // Kovalevskaya's misère: only a diamond lead gives the declarer a trick.
/// let hands = ["T987.8.987.98", "AK.QJT.A.AKQT", "QJ.97.KQJT.J7"];
/// let answer = SolveQuestion::new(hands, Strain::Misere, Seat::Right).answer()?;
///
/// assert_eq!(answer.tricks(), 1);
/// assert!(answer.leads().iter().all(|lead| (lead.tricks == 1) == (lead.card.suit == dealodds::Suit::Diamonds)));
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveQuestion {
    /// Those of the declarer, `left` and `right`. They are of one size, ten cards or fewer.
    pub hands: [String; 3],
    /// The trumps, or no trump, or a misère.
    pub strain: Strain,
    /// Who leads to the first trick.
    pub leader: Seat,
}

impl SolveQuestion {
    /// The hands are those of the declarer, `left` and `right`.
    pub fn new(hands: [impl Into<String>; 3], strain: Strain, leader: Seat) -> SolveQuestion {
        SolveQuestion { hands: hands.map(Into::into), strain, leader }
    }

    /// The declarer's tricks, the worth of each lead, and a best line.
    pub fn answer(&self) -> Result<SolveAnswer> {
        Ok(SolveAnswer::of(self.deal(|error, _| error)?, self.notation()))
    }

    fn notation(&self) -> Notation {
        Notation::like(&self.hands.concat())
    }

    /// `locate` gets each error with the seat whose hand is at fault.
    pub(super) fn deal(&self, locate: impl Fn(Error, Seat) -> Error) -> Result<Deal> {
        let in_hand = |error: Error, place: usize| {
            let (name, seat) = Seat::NAMED[place];
            locate(error.note(format!("in the hand `{name}`")), seat)
        };
        let texts = self.hands.each_ref().map(|text| Some(text.as_str()));
        let hands = Deck::preference().take_hands(texts, in_hand)?.map(|cards| Cards::from(Hand::from(cards)));

        let notation = self.notation();
        let (seat, cause) = match Deal::new(hands, self.strain, self.leader) {
            Ok(deal) if deal.size() > 0 => return Ok(deal),
            Ok(_) => (Seat::Declarer, QuestionError::NoCards),
            Err(DealError::Unequal(sizes)) => (odd_one_out(sizes), QuestionError::UnequalHands(sizes)),
            Err(DealError::TooLong(size)) => (Seat::Declarer, QuestionError::LongHands(size)),
            Err(DealError::Shared(card, seats)) => {
                (seats[1], QuestionError::SharedCard(notation.cards(Cards::from(card).into()), seats.map(Seat::name)))
            }
        };
        let read = format!("the hands were read as {}", hands.map(|hand| notation.hand(hand.into())).join(", "));
        Err(locate(cause.error().note(read), seat))
    }
}

/// The seat whose size differs from that of the other two, or else the declarer.
fn odd_one_out([declarer, left, right]: [usize; 3]) -> Seat {
    match (declarer == left, declarer == right) {
        (true, _) => Seat::Right,
        (_, true) => Seat::Left,
        _ => Seat::Declarer,
    }
}
