//! What a visitor could do next, in terms of the fields of `page/forms.js`.

use dealodds::Hint;

pub fn with_fields(hint: Hint) -> String {
    let clause = match hint {
        Hint::ChooseOmaha => "for Omaha, choose it under “game”",
        Hint::SplitByCategory => "choose “category” under “split by”",
        Hint::SeeOnlyOtherHands => "“cards seen elsewhere” is for cards in the other players' hands",
        Hint::GivePassTricks => "fill in “tricks in an all-pass” to weigh that against one",
        Hint::RaiseLowestBid(bid) => {
            return format!("Put {bid} under “lowest bid” to value it with choices made for it");
        }
        Hint::GiveLayouts => "160 under “layouts” plays every talon out",
        Hint::ListTalons => "tick “list every talon” to see them",
        other => return other.plain(),
    };
    clause.to_owned()
}
