//! Deals, written one at a time, as there may be any number of them.

use std::io::{self, Write};

use itertools::Itertools;

use super::cell::Cell;
use super::view::View;
use super::{csv, json, markdown, pbn, terminal};
use crate::cards::{Alphabet, Deck};
use crate::engine::Dealt;
use crate::expr::compile::Setup;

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

/// One deal: the swept parameters, and what each entry of `[deal]` came to.
pub struct Deal<'a> {
    pub keys: &'a [(String, Cell)],
    pub setup: &'a Setup,
    pub names: &'a [String],
    pub zones: &'a [Dealt],
}

pub struct DealWriter {
    pub format: DealFormat,
    pub alphabet: Alphabet,
    pub written: u64,
}

impl DealWriter {
    pub fn write(&mut self, deal: &Deal, out: &mut dyn Write) -> io::Result<()> {
        self.written += 1;
        let (deck, is_first) = (&deal.setup.deck, self.written == 1);
        let zones = || deal.names.iter().zip(deal.zones);
        let columns =
            || deal.keys.iter().map(|(name, _)| name).chain(zones().map(|(name, _)| name)).cloned().collect_vec();
        let row = |write: &dyn Fn(&Dealt) -> String| {
            deal.keys
                .iter()
                .map(|(_, key)| key.clone())
                .chain(deal.zones.iter().map(|dealt| match dealt {
                    Dealt::Chosen(item) => item.clone().into(),
                    cards => Cell::text(write(cards)),
                }))
                .collect_vec()
        };
        // Files get a plain list of cards, which scenarios and `solve` read back, unless Russian is asked for.
        let for_files = |dealt: &Dealt| {
            if self.alphabet == Alphabet::Latin { dealt.listed(deck) } else { self.for_players(dealt, deck) }
        };
        let keys = || deal.keys.iter().map(|(name, key)| format!(", {name} = {key}")).join("");
        match self.format {
            DealFormat::Table => {
                writeln!(out, "Deal {}{}", self.written, terminal::printable(&keys()))?;
                let width = zones().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
                zones().try_for_each(|(name, dealt)| {
                    writeln!(out, "  {name:width$}  {}", terminal::printable(&self.for_players(dealt, deck)))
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
                let rows = vec![row(&|dealt| self.for_players(dealt, deck)).iter().map(Cell::to_string).collect()];
                markdown::write_rows(&View { header: columns(), rows, ..View::default() }, is_first, out)
            }
            DealFormat::Pbn => {
                pbn::write(self.written, deal.setup, &deal.zones.iter().map(Dealt::cards).collect_vec(), out)
            }
        }
    }

    /// A hand is sorted by suit, but an ordered zone keeps its order.
    fn for_players(&self, dealt: &Dealt, deck: &Deck) -> String {
        match dealt {
            Dealt::Cards(cards) => deck.hand(*cards, self.alphabet),
            Dealt::Ordered(cards) if deck.suited().is_some() => {
                let hands = cards.iter().map(|&card| deck.hand(card, self.alphabet)).join(" ");
                hands.split(' ').filter(|suit| !suit.ends_with('-')).join(" ")
            }
            Dealt::Ordered(_) | Dealt::Chosen(_) => dealt.listed(deck),
        }
    }

    pub fn finish(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.format == DealFormat::Json && self.written > 0 { writeln!(out, "\n  ]\n}}") } else { Ok(()) }
    }
}
