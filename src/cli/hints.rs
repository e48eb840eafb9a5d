//! What a user could do next, in terms of flags.

use crate::questions::Hint;

pub fn with_flags(hint: Hint) -> String {
    let clause = match hint {
        Hint::GiveExpression => "give an expression such as \"P(…)\", or `--by EXPRESSION`",
        Hint::ChooseOmaha => "for Omaha, add `--game omaha`",
        Hint::SplitByCategory => "try `--by category`",
        Hint::SeeOnlyOtherHands => "`--seen` is for cards in the other players' hands",
        Hint::AddTalon => "add the talon to the hand; `dealodds bid` is for the ten cards before it",
        Hint::GivePassTricks => "--pass-tricks weighs that against an all-pass",
        Hint::RaiseLowestBid(bid) => return format!("--bid {bid} values the next bid with choices made for it"),
        Hint::GiveLayouts => "--layouts 160 plays every talon out",
        Hint::ListTalons => "--talons lists them",
    };
    clause.to_owned()
}
