//! Bridge deals in Portable Bridge Notation, version 2.1.

use std::io::{self, Write};

use itertools::Itertools;

use crate::cards::{Alphabet, CardSet, Deck, Suited};
use crate::expr::compile::Setup;

/// Clockwise, as the `Deal` tag lists the hands.
const SEATS: [&str; 4] = ["north", "east", "south", "west"];
const UNKNOWN: &str = "?";

/// The zone in each seat, from north clockwise, if the deal is one of bridge.
///
/// A zone takes the seat that it is named for, in full or by its initial, and `partner` sits opposite such a zone.
/// The others take the free seats in the order written.
pub fn bridge_seats(setup: &Setup) -> Option<[Option<usize>; 4]> {
    let are_hands = setup.zones.iter().all(|(_, zone)| zone.size_bounds(&setup.layout) == (13, 13));
    if setup.deck != Deck::Suited(Suited::poker()) || !are_hands || setup.is_staged {
        return None;
    }
    let names = setup.zones.iter().map(|(name, _)| name.to_lowercase()).collect_vec();
    let mut seats = SEATS.map(|seat| names.iter().position(|name| name == seat || name == &seat[..1]));

    let opposite = |seat: usize| (seat + 2) % SEATS.len();
    let lone_seat = (0..SEATS.len()).find(|&seat| seats[seat].is_some() && seats[opposite(seat)].is_none());
    if let Some(seat) = lone_seat {
        seats[opposite(seat)] = names.iter().position(|name| name == "partner");
    }

    for zone in 0..names.len() {
        if !seats.contains(&Some(zone)) {
            let free_seat = seats.iter().position(Option::is_none)?;
            seats[free_seat] = Some(zone);
        }
    }
    Some(seats)
}

/// Writes the standard's fifteen mandatory tags, in its order. Boards are numbered from 1.
pub fn write(board: u64, setup: &Setup, zones: &[CardSet], out: &mut dyn Write) -> io::Result<()> {
    let seats = bridge_seats(setup).ok_or_else(|| io::Error::other("the deal is not one of bridge"))?;
    // A seat with no zone is written as unknown.
    let mut hands = seats.map(|seat| seat.map_or("-".to_owned(), |zone| hand(&setup.deck, zones[zone])));
    // Dealer and vulnerability go round as on duplicate boards.
    let earlier_boards = (board - 1) as usize;
    let dealer = ["N", "E", "S", "W"][earlier_boards % 4];
    // The export format has the dealer's hand first.
    hands.rotate_left(earlier_boards % 4);
    let vulnerable = ["None", "NS", "EW", "All"][(earlier_boards + earlier_boards / 4) % 4];
    let tags = [
        ("Event", UNKNOWN),
        ("Site", UNKNOWN),
        ("Date", "????.??.??"),
        ("Board", &board.to_string()),
        ("West", UNKNOWN),
        ("North", UNKNOWN),
        ("East", UNKNOWN),
        ("South", UNKNOWN),
        ("Dealer", dealer),
        ("Vulnerable", vulnerable),
        ("Deal", &format!("{dealer}:{}", hands.join(" "))),
        ("Scoring", UNKNOWN),
        ("Declarer", UNKNOWN),
        ("Contract", UNKNOWN),
        ("Result", UNKNOWN),
    ];
    if board == 1 {
        writeln!(out, "% PBN 2.1")?;
    }
    for (name, value) in tags {
        writeln!(out, "[{name} \"{value}\"]")?;
    }
    writeln!(out)
}

/// The ranks of each suit, with points between the suits and nothing for a void.
fn hand(deck: &Deck, cards: CardSet) -> String {
    let with_suit_signs = deck.hand(cards, Alphabet::Latin);
    let ranks = |suit: &str| suit.chars().skip(1).filter(|&c| c != '-').join("");
    with_suit_signs.split(' ').map(ranks).join(".")
}
