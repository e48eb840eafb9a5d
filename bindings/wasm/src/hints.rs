//! What a visitor could do next, in terms of the fields of `page/forms.js`. What no field offers is left to the program.

use dealodds::Hint;

pub fn with_fields(hint: Hint) -> String {
    let clause = match hint {
        Hint::ChooseOmaha => "for Omaha, choose it under “game”",
        Hint::SplitByCategory => "choose “category” under “split by”",
        Hint::SeeOnlyOtherHands => "“cards seen elsewhere” is for cards in the other players' hands",
        Hint::RaiseLowestBid(bid) => return format!("The dealodds program can value {bid} with choices made for it"),
        Hint::GiveLayouts => "the dealodds program can play every talon out",
        Hint::ListTalons => "the dealodds program lists them",
        other => return other.plain(),
    };
    clause.to_owned()
}
