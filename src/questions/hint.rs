//! What a user could do next. Each program says that in its own words, since only it knows its flags or its fields.

use crate::games::preference::Contract;

/// How a program words a [`Hint`] for its users. [`Hint::plain`] will do for any.
pub type Words = fn(Hint) -> String;

/// A change to a question that an error or a piece of advice suggests. Its words are a clause, with no full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Give a value to compute, or an expression to tally the deals by.
    GiveExpression,
    /// Make the game Omaha.
    ChooseOmaha,
    /// Split the figures by category.
    SplitByCategory,
    /// List as seen only cards of the other hands.
    SeeOnlyOtherHands,
    /// Add the talon to the hand, or ask about the bid.
    AddTalon,
    /// Say how many tricks the hand would take in an all-pass.
    GivePassTricks,
    /// Ask again, with this as the lowest bid.
    RaiseLowestBid(Contract),
    /// Give a number of layouts, so that every talon is played out.
    GiveLayouts,
    /// Ask for the list of talons.
    ListTalons,
}

impl Hint {
    /// Words that suit any program.
    pub fn plain(self) -> String {
        let clause = match self {
            Hint::GiveExpression => "give a value such as \"P(…)\", or an expression to tally the deals by",
            Hint::ChooseOmaha => "for hands of four to six cards, make the game Omaha",
            Hint::SplitByCategory => "split the figures by category",
            Hint::SeeOnlyOtherHands => "the seen cards are those in the other players' hands",
            Hint::AddTalon => "add the talon to the hand",
            Hint::GivePassTricks => "give the hand's tricks in an all-pass to weigh that against one",
            Hint::RaiseLowestBid(bid) => {
                return format!("Make {bid} the lowest bid to value it with choices made for it");
            }
            Hint::GiveLayouts => "with a number of layouts, every talon is played out",
            Hint::ListTalons => "the list of talons has them",
        };
        clause.to_owned()
    }
}
