//! Deals, written one at a time, as there may be any number of them.

use std::io::{self, Write};

use itertools::Itertools;

use super::table::Cell;
use super::view::View;
use super::{csv, json, markdown, terminal};
use crate::cards::{Alphabet, CardSet, Deck, Suited};
use crate::expr::compile::Setup;

const SEATS: [&str; 4] = ["north", "east", "south", "west"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DealFormat {
    /// Hands as players write them
    #[default]
    Table,
    Csv,
    Json,
    Markdown,
    /// Portable Bridge Notation
    Pbn,
}

/// One deal: the swept parameters, and the cards of each zone.
pub struct Deal<'a> {
    pub keys: &'a [(String, Cell)],
    pub setup: &'a Setup,
    pub zones: &'a [CardSet],
}

pub struct DealWriter {
    pub format: DealFormat,
    pub alphabet: Alphabet,
    pub written: u64,
}

/// The zone in each seat, from north clockwise, if the deal is one of bridge. Zones are seated by their names or
/// initials, and four hands with other names in the order written.
pub fn bridge_seats(setup: &Setup) -> Option<[Option<usize>; 4]> {
    let is_hand = |zone: &usize| setup.zones[*zone].1.size_bounds(&setup.layout) == (13, 13);
    let is_called =
        |zone: &usize, seat: &str| [seat, &seat[..1]].contains(&setup.zones[*zone].0.to_lowercase().as_str());
    let hands = (0..setup.zones.len()).filter(is_hand).collect_vec();
    let named = SEATS.map(|seat| hands.iter().copied().find(|zone| is_called(zone, seat)));
    let seats = match named.iter().flatten().count() {
        0 => std::array::from_fn(|seat| hands.get(seat).copied()),
        _ => named,
    };
    (setup.deck == Deck::Suited(Suited::poker()) && seats.iter().flatten().count() == setup.zones.len())
        .then_some(seats)
}

impl DealWriter {
    pub fn write(&mut self, deal: &Deal, out: &mut dyn Write) -> io::Result<()> {
        self.written += 1;
        let (deck, is_first) = (&deal.setup.deck, self.written == 1);
        let zones = || deal.setup.zones.iter().map(|(name, _)| name).zip(deal.zones);
        let columns =
            || deal.keys.iter().map(|(name, _)| name).chain(zones().map(|(name, _)| name)).cloned().collect_vec();
        let row = |write: &dyn Fn(CardSet) -> String| {
            deal.keys
                .iter()
                .map(|(_, key)| key.clone())
                .chain(deal.zones.iter().map(|&cards| Cell::text(write(cards))))
                .collect_vec()
        };
        // Files get a plain list of cards, which scenarios and `solve` read back, unless Russian is asked for.
        let for_files =
            |cards| if self.alphabet == Alphabet::Latin { deck.list(cards) } else { deck.hand(cards, self.alphabet) };
        let keys = || deal.keys.iter().map(|(name, key)| format!(", {name} = {key}")).join("");
        match self.format {
            DealFormat::Table => {
                writeln!(out, "Deal {}{}", self.written, terminal::printable(&keys()))?;
                let width = zones().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
                zones().try_for_each(|(name, &cards)| {
                    writeln!(out, "  {name:width$}  {}", deck.hand(cards, self.alphabet))
                })?;
                writeln!(out)
            }
            DealFormat::Csv => csv::write_rows(is_first.then(columns).as_deref(), [row(&for_files)].into_iter(), out),
            DealFormat::Json => write!(
                out,
                "{}\n    {}",
                if is_first { "{\n  \"deals\": [" } else { "," },
                json::object(&columns(), &row(&for_files))
            ),
            DealFormat::Markdown => {
                let rows = vec![row(&|cards| deck.hand(cards, self.alphabet)).iter().map(Cell::to_string).collect()];
                markdown::write_rows(&View { header: columns(), rows, ..View::default() }, is_first, out)
            }
            DealFormat::Pbn => self.write_pbn(deal, out),
        }
    }

    /// A seat with no zone is written as unknown.
    fn write_pbn(&self, deal: &Deal, out: &mut dyn Write) -> io::Result<()> {
        let seats = bridge_seats(deal.setup).ok_or_else(|| io::Error::other("the deal is not one of bridge"))?;
        let hand = |zone: usize| {
            deal.setup
                .deck
                .hand(deal.zones[zone], Alphabet::Latin)
                .split(' ')
                .map(|suit| suit.chars().skip(1).filter(|&c| c != '-').join(""))
                .join(".")
        };
        let board = (self.written - 1) as usize;
        let vulnerable = ["None", "NS", "EW", "All"][(board + board / 4) % 4];
        if self.written == 1 {
            writeln!(out, "% PBN 2.1")?;
        }
        writeln!(
            out,
            "[Board \"{}\"]\n[Dealer \"{}\"]\n[Vulnerable \"{vulnerable}\"]",
            self.written,
            ["N", "E", "S", "W"][board % 4]
        )?;
        writeln!(out, "[Deal \"N:{}\"]\n", seats.map(|seat| seat.map_or("-".to_owned(), hand)).join(" "))
    }

    pub fn finish(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.format == DealFormat::Json && self.written > 0 { writeln!(out, "\n  ]\n}}") } else { Ok(()) }
    }
}
