//! Wins, ties and equity, one row a player.

use itertools::Itertools;

use super::results::method;
use super::table::{Cell, Table};
use super::view::{View, provenance};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::units::short;
use crate::engine::{Estimate, Row};

/// The columns of the narrowest terminal in common use.
const TERMINAL_WIDTH: usize = 80;
/// The spaces that a terminal's table puts around a cell.
const PADDING: usize = 2;
const HAND_COLUMN: usize = 1;
/// Room for five known cards with spaces between them.
const SHORTEST_HAND: usize = 14;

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
        let equity =
            [Cell::estimate(&line.equity)].into_iter().chain(spread).chain([method(line.row.samples.is_some())]);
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
    let results = tables.iter().filter_map(Table::results).collect_vec();
    // A sample has whole deals whatever their weights; a count has sums of weights, whose scale tells a reader nothing.
    let has_weights = results.iter().any(|results| results.is_weighted);
    let shows_shares = has_weights && lines.iter().any(|line| line.row.samples.is_none());
    let mut totals = vec![Number::ZERO; players.len()];
    for line in &lines {
        totals[line.player] += &line.row.members;
    }

    header.extend(["equity", "wins", "ties", if shows_shares { "weight" } else { "deals" }].map(str::to_owned));
    let mut rows = Vec::new();
    for line in &lines {
        let members = &line.row.members;
        let mut row = line.keys(players).map(|key| key.to_string()).collect_vec();
        row.push(equity_with_margin(&line.equity));
        if shows_shares {
            row.extend([share(&line.wins, members), share(&line.ties, members), share(members, &totals[line.player])]);
        } else {
            row.extend([&line.wins, &line.ties, members].map(short));
        }
        rows.push(row);
    }
    let mut notes = results.into_iter().map(provenance).unique().collect_vec();
    if shows_shares {
        notes.push("A deal's weight is the product of its hands' weights, scaled to whole numbers.".to_owned());
    }
    Ok(View { title: String::new(), header, rows, notes })
}

fn percent(part: &Number) -> String {
    (part * &100.into()).fixed(4)
}

fn share(part: &Number, whole: &Number) -> String {
    part.over(whole).map_or(String::new(), |share| format!("{}%", percent(&share)))
}

fn equity_with_margin(equity: &Estimate) -> String {
    let value = percent(&equity.value);
    match equity.interval_arms().and_then(|arms| Number::from_float(arms.longer())) {
        Some(margin) => format!("{value}% ±{}", percent(&margin)),
        None => format!("{value}%"),
    }
}

/// Cuts long ranges short, to the room that the other columns leave in a terminal.
pub fn fitted(mut view: View) -> View {
    let mut room = TERMINAL_WIDTH.saturating_sub(PADDING * view.header.len());
    for column in (0..view.header.len()).filter(|&column| column != HAND_COLUMN) {
        let widths = view.rows.iter().chain([&view.header]).map(|row| row[column].chars().count());
        room = room.saturating_sub(widths.max().unwrap_or(0));
    }
    for row in &mut view.rows {
        row[HAND_COLUMN] = shortened(&row[HAND_COLUMN], room.max(SHORTEST_HAND));
    }
    view
}

/// Ends between two items if it can, as part of one would read as another hand or weight.
fn shortened(range: &str, width: usize) -> String {
    if range.chars().count() <= width {
        return range.to_owned();
    }
    let start: String = range.chars().take(width - 1).collect();
    let end = start.rfind([',', ' ']).map_or(start.len(), |separator| separator + 1);
    format!("{}…", &start[..end])
}
