//! Markdown tables.

use std::io::{self, Write};

use itertools::Itertools;

use super::view::View;

/// An underscore inside a word is no markup, and names are full of them.
fn escaped(text: &str) -> String {
    let characters = text.chars().collect_vec();
    let is_inside_word = |at: usize| {
        at > 0 && [at - 1, at + 1].iter().all(|&at| characters.get(at).is_some_and(|c| c.is_alphanumeric()))
    };
    let escape = |(at, &character): (usize, &char)| match character {
        '_' if is_inside_word(at) => "_".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => format!("\\{character}"),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    characters.iter().enumerate().map(escape).collect()
}

pub fn write_rows(view: &View, with_header: bool, out: &mut dyn Write) -> io::Result<()> {
    let line = |row: &Vec<String>| format!("| {} |", row.iter().map(|cell| escaped(cell)).join(" | "));
    if with_header {
        let rule = (0..view.header.len()).map(|column| if view.is_numeric(column) { "--:" } else { "---" }).join("|");
        writeln!(out, "{}\n|{rule}|", line(&view.header))?;
    }
    view.rows.iter().try_for_each(|row| writeln!(out, "{}", line(row)))
}

pub fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    if !view.title.is_empty() {
        writeln!(out, "## {}\n", escaped(&view.title))?;
    }
    if !view.rows.is_empty() {
        write_rows(view, true, out)?;
        writeln!(out)?;
    }
    view.notes.iter().try_for_each(|note| writeln!(out, "{}\n", escaped(note)))
}
