//! The bids of the auction, and their order.

use std::str::FromStr;

use super::hand::HAND_SIZE;
use super::play::Strain;
use crate::games::words::name_for;

pub const LOWEST_LEVEL: usize = 6;

/// The strains of one level, the lowest first.
const STRAINS: [Strain; 5] =
    [Strain::Trumps(0), Strain::Trumps(1), Strain::Trumps(2), Strain::Trumps(3), Strain::NoTrump];
/// What a bid may have in place of each one's name.
const LETTERS: [[&str; 2]; 5] = [["s", "п"], ["c", "т"], ["d", "б"], ["h", "ч"], ["n", "без"]];

/// A game for tricks. They are ordered as in the auction: by level, and then ♠ ♣ ♦ ♥, no trump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contract {
    pub(crate) level: usize,
    /// A place in [`STRAINS`].
    rank: usize,
}

/// A game for tricks, or a misère. It is read from text such as `7c`, `7♥`, `6nt` or `misere`.
///
/// The order is for listing; in the auction a misère ranks between eight and nine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bid {
    /// A game for tricks.
    Game(Contract),
    /// To take no trick.
    Misere,
}

/// The error for text that is no [`Bid`].
#[derive(Debug, thiserror::Error)]
#[error("expected a level from 6 to 10 with a strain, such as `7c`, `7♥`, `7ч` or `6nt`, or `misere`")]
pub struct NotABid;

impl Contract {
    /// `None` for a misère.
    pub(crate) fn new(level: usize, strain: Strain) -> Option<Contract> {
        Some(Contract { level, rank: STRAINS.iter().position(|&other| other == strain)? })
    }

    /// The first bid of a level.
    pub(crate) fn lowest_of(level: usize) -> Contract {
        Contract { level, rank: 0 }
    }

    /// The tricks that the declarer promises, from 6 to 10.
    pub fn level(self) -> usize {
        self.level
    }

    /// The trumps, or no trump.
    pub fn strain(self) -> Strain {
        STRAINS[self.rank]
    }

    /// This one and all above it.
    pub(crate) fn and_higher(self) -> impl Iterator<Item = Contract> {
        let of_level = |level| (0..STRAINS.len()).map(move |rank| Contract { level, rank });
        (self.level..=HAND_SIZE).flat_map(of_level).filter(move |&contract| contract >= self)
    }

    /// The lowest contract in the same strain that is no lower than this one or than `bid`, if there is one.
    pub(crate) fn raised_to(self, bid: Contract) -> Option<Contract> {
        self.and_higher().find(|&raised| raised.rank == self.rank && raised >= bid)
    }
}

impl std::fmt::Display for Contract {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}{}", self.level, ["♠", "♣", "♦", "♥", "NT"][self.rank])
    }
}

impl Bid {
    /// Those of one strain, the lowest first.
    pub(crate) fn all_in(strain: Strain) -> Vec<Bid> {
        let games: Option<Vec<Contract>> =
            (LOWEST_LEVEL..=HAND_SIZE).map(|level| Contract::new(level, strain)).collect();
        games.map_or(vec![Bid::Misere], |games| games.into_iter().map(Bid::Game).collect())
    }

    /// The trumps, or no trump, or a misère.
    pub fn strain(self) -> Strain {
        if let Bid::Game(contract) = self { contract.strain() } else { Strain::Misere }
    }

    /// Those that the declarer promises.
    pub fn tricks(self) -> usize {
        if let Bid::Game(contract) = self { contract.level } else { 0 }
    }

    /// Whether one who won with this bid may play `contract`. A misère cannot be changed, or taken up late.
    pub fn allows(self, contract: Bid) -> bool {
        match (self, contract) {
            (Bid::Game(bid), Bid::Game(contract)) => contract >= bid,
            _ => self == contract,
        }
    }
}

impl std::fmt::Display for Bid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Bid::Game(contract) => contract.fmt(formatter),
            Bid::Misere => formatter.write_str("misère"),
        }
    }
}

impl FromStr for Bid {
    type Err = NotABid;

    fn from_str(text: &str) -> Result<Bid, NotABid> {
        if name_for(text) == Strain::Misere.name() {
            return Ok(Bid::Misere);
        }
        let text = text.trim().to_lowercase();
        let word = text.trim_start_matches(|character: char| character.is_ascii_digit());
        let level: usize = text[..text.len() - word.len()].parse().map_err(|_| NotABid)?;
        let word = word.trim();
        let is_named = |&rank: &usize| STRAINS[rank].name() == name_for(word) || LETTERS[rank].contains(&word);
        let rank = (0..STRAINS.len()).find(is_named).ok_or(NotABid)?;
        if (LOWEST_LEVEL..=HAND_SIZE).contains(&level) { Ok(Bid::Game(Contract { level, rank })) } else { Err(NotABid) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(text: &str) -> Contract {
        let Ok(Bid::Game(contract)) = text.parse() else { panic!("{text}") };
        contract
    }

    #[test]
    fn a_bid_is_read_as_players_write_it() {
        for text in ["7h", "7H", "7♥", "7♥\u{fe0f}", "7ч", "7 червей", "7 hearts"] {
            assert_eq!(game(text).to_string(), "7♥");
        }
        assert_eq!(
            ["6б", "6бк", "10 без козыря", "8т"].map(|text| game(text).to_string()),
            ["6♦", "6NT", "10NT", "8♣"]
        );
        assert!(["мизер", "Misère"].iter().all(|text| text.parse::<Bid>().is_ok_and(|bid| bid == Bid::Misere)));
        assert!(["5s", "11s", "7", "h", "7x", "7 misere", ""].iter().all(|text| text.parse::<Bid>().is_err()));
    }

    #[test]
    fn a_lower_suit_needs_the_next_level() {
        assert_eq!(game("6c").raised_to(game("7d")), Some(game("8c")));
        assert_eq!(game("6h").raised_to(game("7d")), Some(game("7h")));
        assert_eq!(game("9s").raised_to(game("7d")), Some(game("9s")));
        assert_eq!(game("9s").raised_to(game("10c")), None);
    }
}
