//! Holdings that cannot be made to take a trick.

use super::holding::Holding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MisereTest {
    DefendersLead,
    OwnLead,
    EverySuit,
}

impl MisereTest {
    pub const NAMED: [(&str, MisereTest); 3] = [
        ("defenders_lead", MisereTest::DefendersLead),
        ("own_lead", MisereTest::OwnLead),
        ("every_suit", MisereTest::EverySuit),
    ];
}

impl Holding {
    /// Whether the holder can duck every lead: the lowest cards are at most the seven, nine, jack and king.
    pub fn is_misere_safe(self) -> bool {
        self.ducks(self.missing())
    }

    /// Whether the holder can lead the suit once, be beaten for certain, and stay safe. At worst the defenders part
    /// with one card only, their highest. A void passes, as nothing in it can go wrong.
    pub fn is_misere_safe_on_lead(self) -> bool {
        let missing = self.missing();
        let Some((lowest, highest)) = missing.cards().next().zip(missing.cards().last()) else { return false };
        let stays_safe = |lead: Holding| lead.0 < lowest.0 && self.without(lead).ducks(missing.without(highest));
        self.is_empty() || self.cards().any(stays_safe)
    }

    /// Each card must have no more of the defenders' cards below it than the holder has played before it.
    fn ducks(self, defenders: Holding) -> bool {
        self.cards().enumerate().all(|(played, card)| Holding(defenders.0 & (card.0 - 1)).len() <= played)
    }
}
