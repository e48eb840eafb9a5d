//! What a caller could do next, in terms of Python's arguments.

use dealodds::Hint;

pub fn with_arguments(hint: Hint) -> String {
    let clause = match hint {
        Hint::GiveExpression => "give `values` such as \"P(…)\", or an expression as `by`",
        Hint::ChooseOmaha => "for Omaha, add `game=\"omaha\"`",
        Hint::SplitByCategory => "try `by=\"category\"`",
        Hint::SeeOnlyOtherHands => "`seen` is for cards in the other players' hands",
        Hint::AddTalon => "add the talon to the hand; `dealodds.bid` is for the ten cards before it",
        Hint::GivePassTricks => "`pass_tricks` weighs that against an all-pass",
        Hint::RaiseLowestBid(bid) => {
            return format!("`lowest_bid=\"{bid}\"` values the next bid with choices made for it");
        }
        Hint::GiveLayouts => "`layouts=160` plays every talon out",
        Hint::ListTalons => "`talons()` lists them",
        other => return other.plain(),
    };
    clause.to_owned()
}
