//! The ways in which a table comes out of a page, a book or a spreadsheet.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::table::Table;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Between {
    Tab,
    /// As many tabs as reach the next stop.
    Tabs,
    Comma,
    /// With decimal commas.
    Semicolon,
    Markdown,
    Latex,
    Html,
    Gap,
    Space,
    LineEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Plain,
    NoHeader,
    /// Each space in the header is a line break.
    WrappedHeader,
    Turned,
    TwoBlocks,
}

pub struct Print {
    between: Between,
    shape: Shape,
    /// Whether empty cells leave no trace.
    drops_empty_cells: bool,
    title: &'static str,
    footer: &'static str,
}

impl Print {
    pub fn generate(table: &Table, random: &mut impl Rng) -> Print {
        use Between::{Comma, Gap, Html, Latex, LineEnd, Markdown, Semicolon, Space, Tab, Tabs};
        let between =
            *[Tab, Tab, Tabs, Comma, Semicolon, Markdown, Latex, Html, Gap, Space, LineEnd].choose(random).unwrap();
        let shape = match random.random_range(0..10) {
            _ if table.is_grid => Shape::Plain,
            0 => Shape::NoHeader,
            1 | 2 if between == Tab => Shape::WrappedHeader,
            3 if between != LineEnd => Shape::Turned,
            4 if between != LineEnd && !table.has_total => Shape::TwoBlocks,
            _ => Shape::Plain,
        };
        Print {
            between,
            shape,
            drops_empty_cells: between == Tab && !table.is_grid && shape != Shape::Turned && random.random_bool(0.5),
            title: ["", "", "Table 3\n", "Odds with a deck of 36 cards\n\n"].choose(random).unwrap(),
            footer: ["", "", "Source: a book of 1999\n", "\n* All figures assume 36 cards.\n"].choose(random).unwrap(),
        }
    }

    pub fn text(&self, table: &Table) -> String {
        let rows = self.shaped(table);
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap();
        let padded = |row: &Vec<String>, pad: &dyn Fn(&str, usize) -> String| {
            row.iter()
                .enumerate()
                .map(|(column, cell)| pad(cell, width(column)))
                .collect::<String>()
                .trim_end()
                .to_owned()
        };
        let filled = |row: &Vec<String>, between: &str| row.iter().filter(|cell| !cell.is_empty()).join(between);
        let line = |row: &Vec<String>| match self.between {
            Between::Tab if self.drops_empty_cells => filled(row, "\t"),
            Between::Tab => row.join("\t"),
            Between::Tabs => padded(row, &|cell, width| cell.to_owned() + &"\t".repeat(width / 8 + 1 - cell.len() / 8)),
            Between::Comma => row.join(","),
            Between::Semicolon => row.join(";").replace('.', ","),
            Between::Markdown => format!("| {} |", row.join(" | ")),
            Between::Latex => format!("{} \\\\", row.join(" & ").replace('%', "\\%")),
            Between::Html => format!("<tr><td>{}</td></tr>", row.join("</td><td>")),
            Between::Gap => padded(row, &|cell, width| format!("{cell:width$}  ")),
            Between::Space => filled(row, " "),
            Between::LineEnd => filled(row, "\n"),
        };
        let body = rows.iter().map(line).join("\n");
        let body = if self.between == Between::Html { format!("<table>{body}</table>") } else { body };
        format!("{}{body}\n{}", self.title, self.footer)
    }

    fn shaped(&self, table: &Table) -> Vec<Vec<String>> {
        let rows = table.rows.iter().map(|row| row.iter().map(|cell| cell.text.clone()).collect_vec()).collect_vec();
        let under = |header: Vec<String>, rows: Vec<Vec<String>>| [vec![header], rows].concat();
        let header = table.header.clone();
        match self.shape {
            Shape::Plain => under(header, rows),
            Shape::NoHeader => rows,
            Shape::WrappedHeader => under(header.iter().map(|name| name.replace(' ', "\n")).collect(), rows),
            Shape::Turned => {
                let rows = under(header, rows);
                (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect()
            }
            Shape::TwoBlocks => {
                let (left, right) = rows.split_at(rows.len() / 2);
                let beside = left.iter().zip(right).map(|(left, right)| [&left[..], right].concat());
                under([&header[..], &header].concat(), beside.collect())
            }
        }
    }
}
