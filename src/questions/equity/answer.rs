//! Wins, ties and equity, one row a player.

use itertools::Itertools;

use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::units::short;
use crate::engine::{Estimate, Row};
use crate::output::{Cell, Table, View, method, provenance, typed};

/// What an [`Equity`](crate::Equity) comes to.
#[derive(Clone, Debug)]
pub struct EquityAnswer {
    /// As they were written.
    players: Vec<String>,
    /// The name of the column that the figures are split by.
    split: Option<String>,
    rows: Vec<EquityRow>,
    /// Whether a count is a sum of weights, and no number of deals.
    is_weighted: bool,
    /// How it was computed, in words.
    provenance: Vec<String>,
}

/// The figures of one player, or of one group of a player's deals.
#[derive(Clone, Debug)]
pub struct EquityRow {
    player: usize,
    group: Option<String>,
    wins: Number,
    ties: Number,
    total: Number,
    equity: Estimate,
    is_sampled: bool,
}

impl EquityRow {
    /// The player's place among [`Equity::players`](crate::Equity::players), from 0.
    pub fn player(&self) -> usize {
        self.player
    }

    /// The starting hand or the category, if the figures are split.
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// The deals in which the player takes the whole pot, out of the [total](EquityRow::total).
    pub fn wins(&self) -> typed::Cell {
        typed::Cell::of_number(&self.wins)
    }

    /// The deals in which the player takes a part of the pot.
    pub fn ties(&self) -> typed::Cell {
        typed::Cell::of_number(&self.ties)
    }

    /// All the deals of the row: those counted, with their weights, or those sampled.
    pub fn total(&self) -> typed::Cell {
        typed::Cell::of_number(&self.total)
    }

    /// The player's mean share of the pot: an exact number, or an estimate.
    pub fn equity(&self) -> typed::Cell {
        typed::Cell::of_written(Cell::estimate(&self.equity))
    }
}

impl EquityAnswer {
    /// `tables` have three values for each player in turn: the chances to win and to tie, and the equity.
    pub(super) fn new(players: &[String], tables: &[Table]) -> Result<EquityAnswer> {
        let results = tables.iter().filter_map(Table::results).collect_vec();
        let mut rows = Vec::new();
        for (table, results) in results.iter().enumerate() {
            for (wins, ties, equity) in results.rows().map(|(_, row)| row).tuples() {
                let deals = |chance: &Row| chance.estimate.clone().map(|chance| &chance.value * &equity.members);
                rows.push(EquityRow {
                    player: table + equity.cell / 3,
                    group: equity.keys.first().map(ToString::to_string),
                    wins: deals(wins)?,
                    ties: deals(ties)?,
                    total: equity.members.clone(),
                    equity: equity.estimate.clone()?,
                    is_sampled: equity.samples.is_some(),
                });
            }
        }
        Ok(EquityAnswer {
            players: players.to_vec(),
            split: results[0].keys.first().cloned(),
            rows,
            is_weighted: results.iter().any(|results| results.is_weighted),
            provenance: results.into_iter().map(provenance).unique().collect(),
        })
    }

    /// One for each player in turn, or several if the figures are split.
    pub fn rows(&self) -> &[EquityRow] {
        &self.rows
    }

    fn key_columns(&self) -> Vec<&str> {
        ["player", "hand"].into_iter().chain(self.split.as_deref()).collect()
    }

    fn keys(&self, row: &EquityRow) -> Vec<Cell> {
        let mut keys = vec![Cell::Number((row.player + 1).into()), Cell::text(&self.players[row.player])];
        keys.extend(row.group.iter().map(Cell::text));
        keys
    }

    /// The rows, with the columns of `dealodds equity --format csv`.
    pub fn table(&self) -> Table {
        let mut columns = self.key_columns();
        columns.extend(["wins", "ties", "total", "equity", "std_error", "ci_low", "ci_high", "method"]);
        let cells = |row: &EquityRow| {
            let (low, high) = row.equity.interval.unzip();
            let mut cells = self.keys(row);
            cells.extend([&row.wins, &row.ties, &row.total].map(|count| Cell::Count(count.clone())));
            cells.push(Cell::estimate(&row.equity));
            cells.extend([row.equity.std_error, low, high].map(Cell::float));
            cells.push(method(row.is_sampled));
            cells
        };
        Table::listed("equity", &columns, self.rows.iter().map(cells).collect())
    }

    /// The rows as people read them.
    pub fn view(&self) -> View {
        // A sample has whole deals whatever their weights; a count has sums of weights, whose scale tells a reader nothing.
        let shows_shares = self.is_weighted && self.rows.iter().any(|row| !row.is_sampled);
        let mut totals = vec![Number::ZERO; self.players.len()];
        for row in &self.rows {
            totals[row.player] += &row.total;
        }

        let mut header = self.key_columns();
        header.extend(["equity", "wins", "ties", if shows_shares { "weight" } else { "deals" }]);
        let mut lines = Vec::new();
        for row in &self.rows {
            let EquityRow { wins, ties, total, .. } = row;
            let mut line = self.keys(row).iter().map(Cell::to_string).collect_vec();
            line.push(equity_with_margin(&row.equity));
            if shows_shares {
                line.extend([share(wins, total), share(ties, total), share(total, &totals[row.player])]);
            } else {
                line.extend([wins, ties, total].map(short));
            }
            lines.push(line);
        }
        let mut notes = self.provenance.clone();
        if shows_shares {
            notes.push("A deal's weight is the product of its hands' weights, scaled to whole numbers.".to_owned());
        }
        View::new("", &header, lines).with_notes(notes)
    }
}

fn percent(part: &Number) -> String {
    (part * &100.into()).fixed(4)
}

fn share(part: &Number, whole: &Number) -> String {
    part.over(whole).map_or(String::new(), |share| format!("{}%", percent(&share)))
}

fn equity_with_margin(equity: &Estimate) -> String {
    let value = percent(&equity.value);
    match equity.interval_margins().and_then(|margins| Number::from_float(margins.longer())) {
        Some(margin) => format!("{value}% ±{}", percent(&margin)),
        None => format!("{value}%"),
    }
}
