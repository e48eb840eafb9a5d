//! The cards that one player has in one suit.

use itertools::Itertools;

/// One bit a rank, the seven lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Holding(pub u8);

impl Holding {
    pub fn all() -> impl Iterator<Item = Holding> {
        (0..=u8::MAX).map(Holding)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The rest of the suit.
    pub fn missing(self) -> Holding {
        Holding(!self.0)
    }

    pub fn with(self, cards: Holding) -> Holding {
        Holding(self.0 | cards.0)
    }

    pub fn without(self, cards: Holding) -> Holding {
        Holding(self.0 & !cards.0)
    }

    /// Each card alone, lowest first. A higher card is a larger mask.
    pub fn cards(self) -> impl Iterator<Item = Holding> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lowest = left & left.wrapping_neg();
            left ^= lowest;
            (lowest != 0).then_some(Holding(lowest))
        })
    }

    /// What a player may give to a trick in the suit: each card, or nothing if there is none.
    pub fn plays(self) -> impl Iterator<Item = Holding> + Clone {
        self.cards().chain(self.is_empty().then_some(self))
    }

    pub fn pairs(self) -> impl Iterator<Item = Holding> {
        self.cards().tuple_combinations().map(|(low, high)| low.with(high))
    }

    /// Every way to share these cards between two players.
    pub fn splits(self) -> impl Iterator<Item = (Holding, Holding)> {
        Holding::all().filter(move |left| left.without(self).is_empty()).map(move |left| (left, self.without(left)))
    }
}
