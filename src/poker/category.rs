//! The ten categories, and the orders in which games rank them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    HighCard,
    Pair,
    TwoPair,
    ThreeOfAKind,
    Straight,
    Flush,
    FullHouse,
    FourOfAKind,
    StraightFlush,
    RoyalFlush,
}

impl Category {
    pub fn label(self) -> &'static str {
        match self {
            Category::HighCard => "high_card",
            Category::Pair => "pair",
            Category::TwoPair => "two_pair",
            Category::ThreeOfAKind => "three_of_a_kind",
            Category::Straight => "straight",
            Category::Flush => "flush",
            Category::FullHouse => "full_house",
            Category::FourOfAKind => "four_of_a_kind",
            Category::StraightFlush => "straight_flush",
            Category::RoyalFlush => "royal_flush",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ranking {
    Standard,
    /// A flush beats a full house.
    Short,
    /// As `Short`, and three of a kind beats a straight.
    ShortTrips,
}

impl Ranking {
    pub const NAMED: [(&str, Ranking); 3] =
        [("standard", Ranking::Standard), ("short", Ranking::Short), ("short_trips", Ranking::ShortTrips)];

    /// Weakest first.
    pub fn order(self) -> [Category; 10] {
        use Category::{
            Flush, FourOfAKind, FullHouse, HighCard, Pair, RoyalFlush, Straight, StraightFlush, ThreeOfAKind, TwoPair,
        };
        let [a, b, c, d] = match self {
            Ranking::Standard => [ThreeOfAKind, Straight, Flush, FullHouse],
            Ranking::Short => [ThreeOfAKind, Straight, FullHouse, Flush],
            Ranking::ShortTrips => [Straight, ThreeOfAKind, FullHouse, Flush],
        };
        [HighCard, Pair, TwoPair, a, b, c, d, FourOfAKind, StraightFlush, RoyalFlush]
    }
}
