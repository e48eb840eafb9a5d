//! Wins, ties and equity, one row a player.

use itertools::Itertools;

use super::results::method;
use super::table::{Cell, Table};
use super::view::{View, provenance, short};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::engine::{Estimate, Row};

/// One player, or one group of a player's deals.
struct Line<'a> {
    player: usize,
    row: &'a Row,
    wins: Number,
    ties: Number,
    equity: Estimate,
}

/// `tables` have three values for each player in turn: the chances to win and to tie, and the equity.
fn lines(tables: &[Table]) -> Result<(Vec<String>, Vec<Line<'_>>)> {
    let (mut lines, mut columns) = (Vec::new(), vec!["player".to_owned(), "hand".to_owned()]);
    for (at, results) in tables.iter().filter_map(Table::results).enumerate() {
        columns.extend(results.keys.iter().filter(|_| at == 0).cloned());
        for (wins, ties, row) in results.rows().map(|(_, row)| row).tuples() {
            let deals = |chance: &Row| chance.estimate.clone().map(|chance| &chance.value * &row.members);
            lines.push(Line {
                player: at + row.cell / 3,
                row,
                wins: deals(wins)?,
                ties: deals(ties)?,
                equity: row.estimate.clone()?,
            });
        }
    }
    Ok((columns, lines))
}

impl Line<'_> {
    fn keys(&self, players: &[String]) -> impl Iterator<Item = Cell> {
        [Cell::Number((self.player + 1).into()), Cell::text(&players[self.player])]
            .into_iter()
            .chain(self.row.keys.iter().cloned().map(Cell::from))
    }
}

pub fn table(players: &[String], tables: &[Table]) -> Result<Table> {
    let (keys, lines) = lines(tables)?;
    let fixed = ["wins", "ties", "total", "equity", "std_error", "ci_low", "ci_high", "method"];
    let row = |line: &Line| {
        let counts = [&line.wins, &line.ties, &line.row.members].map(|count| Cell::Count(count.clone()));
        let interval = line.equity.interval;
        let spread = [line.equity.std_error, interval.map(|ends| ends.0), interval.map(|ends| ends.1)].map(Cell::float);
        let equity = [Cell::Number(line.equity.value.clone())]
            .into_iter()
            .chain(spread)
            .chain([method(line.row.samples.is_some())]);
        line.keys(players).chain(counts).chain(equity).collect()
    };
    Ok(Table::listed(
        "equity",
        &keys.iter().map(String::as_str).chain(fixed).collect_vec(),
        lines.iter().map(row).collect(),
    ))
}

pub fn view(players: &[String], tables: &[Table]) -> Result<View> {
    let (mut header, lines) = lines(tables)?;
    header.extend(["equity", "wins", "ties", "deals"].map(str::to_owned));
    let percent = |part: &Number| (part * &100.into()).fixed(4);
    let row = |line: &Line| {
        let margin = line.equity.interval.and_then(|(low, high)| Number::from_float((high - low) / 2.0));
        let equity = format!(
            "{}%{}",
            percent(&line.equity.value),
            margin.map_or(String::new(), |margin| format!(" ±{}", percent(&margin)))
        );
        line.keys(players)
            .map(|key| key.to_string())
            .chain([equity])
            .chain([&line.wins, &line.ties, &line.row.members].map(short))
            .collect()
    };
    let notes = tables.iter().filter_map(Table::results).map(provenance).unique().collect();
    Ok(View { title: String::new(), header, rows: lines.iter().map(row).collect(), notes })
}
