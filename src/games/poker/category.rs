//! The categories, and the orders in which games rank them.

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
    FiveOfAKind,
}

impl Category {
    pub const fn label(self) -> &'static str {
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
            Category::FiveOfAKind => "five_of_a_kind",
        }
    }

    /// What else tables call it, in English, Russian and German.
    pub fn everyday_words(self) -> impl Iterator<Item = &'static str> {
        let words = match self {
            Category::HighCard => {
                "high cards, highest card, high card only, no pair, no hand, nothing, bust, старшая карта, \
                 нет комбинации, без комбинации, ничего, höchste Karte, hohe Karte, nichts"
            }
            Category::Pair => {
                "pairs, one pair, 1 pair, single pair, two of a kind, 2 of a kind, пара, одна пара, Paar, ein Paar, Zwilling"
            }
            Category::TwoPair => {
                "two pairs, 2 pair, 2 pairs, две пары, 2 пары, zwei Paare, zwei Paar, 2 Paare, Doppelpaar"
            }
            Category::ThreeOfAKind => {
                "3 of a kind, 3 kind, trips, triple, triplets, set, тройка, сет, трипс, триплет, Drilling, Drillinge"
            }
            Category::Straight => "straights, стрит, стрейт, Straße, Strasse",
            Category::Flush => "flushes, флеш, флаш",
            Category::FullHouse => "full houses, full, boat, full boat, фулл-хаус, фул-хаус, фулл, фул, volles Haus",
            Category::FourOfAKind => "4 of a kind, 4 kind, quads, каре, карэ, Vierling, Vierlinge",
            Category::StraightFlush => {
                "straight flushes, стрит-флеш, стрит-флаш, стрейт-флеш, стрейт-флаш, other straight flush"
            }
            Category::RoyalFlush => {
                "royal, royals, royal flushes, royal straight flush, роял-флеш, роял-флаш, флеш-рояль, флеш-роял, \
                 ройал-флеш, рояль-флеш, роял"
            }
            Category::FiveOfAKind => "5 of a kind, 5 kind, quints, покер, пять одинаковых, Fünfling, Fünflinge",
        };
        words.split(", ")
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

/// A way to say which of two hands is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Game {
    High(Ranking),
    ThreeCard,
    /// The ace is low, and straights and flushes do not count.
    AceToFive,
    /// The ace is high, and they do.
    DeuceToSeven,
}

impl Game {
    pub const LOWBALLS: [(&str, Game); 2] = [("ace_to_five", Game::AceToFive), ("deuce_to_seven", Game::DeuceToSeven)];

    pub fn is_low(self) -> bool {
        matches!(self, Game::AceToFive | Game::DeuceToSeven)
    }

    pub fn hand_size(self) -> usize {
        if self == Game::ThreeCard { 3 } else { 5 }
    }

    /// Lowest first.
    pub fn order(self) -> Vec<Category> {
        use Category::{FiveOfAKind, Flush, HighCard, Pair, Straight, StraightFlush, ThreeOfAKind};
        match self {
            Game::High(ranking) => [&ranking.order()[..], &[FiveOfAKind]].concat(),
            Game::ThreeCard => vec![HighCard, Pair, Flush, Straight, ThreeOfAKind, StraightFlush],
            Game::AceToFive | Game::DeuceToSeven => Game::High(Ranking::Standard).order(),
        }
    }
}
