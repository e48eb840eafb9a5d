//! Decides what each line of a list is, and refuses a list in which that is in doubt.

use itertools::Itertools;

use super::card::{CardLine, unquoted};
use super::error::{EXPORT, ListError};
use super::heading::{Heading, may_name_a_card};
use super::line::{Line, LineKind, has_comment_mark};
use super::{counted, hearthstone, sheet};
use crate::base::error::{BadInput, Result};
use crate::base::number::is_digits;
use crate::base::source::Span;

const FORMS: &str = "write a card as `4 Lightning Bolt`, a heading as `Sideboard`, and a comment after `//` or `#`";
/// The fewest signs of a word that is taken for a deck code, where it stands alone.
const SHORTEST_CODE: usize = 12;
/// The starts of lines that tell of the list itself, wherever they stand.
const NOTES: [&str; 8] =
    ["name:", "name=", "deck name:", "format:", "author:", "layout main:", "layout sideboard:", "sep="];

pub fn read_all(text: &str) -> Result<Vec<Line<'_>>> {
    let mut lines = split(text);
    if hearthstone::is_export(&lines) {
        return hearthstone::cards(lines);
    }
    check_for_lone_link(&lines)?;
    let has_count_column = has_header(&lines)?;
    let mut is_about = false;
    for line in &mut lines {
        line.kind = match kind_of(line.text) {
            Some(LineKind::Card(CardLine { copies: None, .. })) | None if is_about => LineKind::Comment,
            Some(kind) => kind,
            None => {
                let is_xml = line.text.starts_with('<');
                return Err(ListError::Unreadable(line.number).at(line.span).help(if is_xml { EXPORT } else { FORMS }));
            }
        };
        is_about = match line.kind {
            LineKind::Heading(heading) => heading == Heading::About,
            LineKind::Card(_) => false,
            LineKind::Blank | LineKind::Comment => is_about,
        };
    }
    counted::find_headings(&mut lines)?;
    check_counts(&lines, has_count_column)?;
    check_cards_named_as_headings(&lines, text)?;
    Ok(lines)
}

/// The lines, whose kind is yet to be read.
fn split(text: &str) -> Vec<Line<'_>> {
    let is_padding = |c: char| c.is_whitespace() || ['\u{200b}', '\u{feff}', ',', ';'].contains(&c);
    let mut lines = Vec::new();
    let mut start = 0;
    for (number, written) in (1..).zip(text.split('\n')) {
        let span = Span { start, end: start + written.len() };
        start = span.end + 1;
        lines.push(Line { number, span, text: unquoted(written.trim_matches(is_padding)), kind: LineKind::Blank });
    }
    lines
}

/// Whether the list is a table with a header. One with further columns is refused, as they would join the names.
fn has_header(lines: &[Line]) -> Result<bool> {
    let mut written = lines.iter().filter(|line| !line.is_marked_as_comment());
    match written.find_map(|line| Some((line, sheet::header_width(line.text)?))) {
        Some((line, 3..)) => {
            Err(ListError::WideTable(line.number).at(line.span).help("keep only the copies and the names"))
        }
        header => Ok(header.is_some()),
    }
}

/// A list of links alone, or of one long word, stands for a deck that is kept elsewhere. It is no deck of one card.
fn check_for_lone_link(lines: &[Line]) -> Result<()> {
    let written = lines.iter().filter(|line| !line.is_blank() && !line.is_marked_as_comment()).collect_vec();
    let is_elsewhere = match written[..] {
        [] => false,
        [line] if CardLine::parse(line.text).is_none_or(|card| card.copies.is_none()) => {
            line.text.contains("://")
                || (line.text.len() >= SHORTEST_CODE && line.text.is_ascii() && !line.text.contains(' '))
        }
        _ => written.iter().all(|line| is_link(line.text)),
    };
    if is_elsewhere {
        return Err(ListError::Link(written[0].number).at(written[0].span).help(EXPORT));
    }
    Ok(())
}

fn is_link(text: &str) -> bool {
    !text.contains(' ') && (text.contains("://") || text.starts_with("www."))
}

fn kind_of(text: &str) -> Option<LineKind<'_>> {
    if text.is_empty() {
        return Some(LineKind::Blank);
    }
    if sheet::starts_with_error(text) {
        return None;
    }
    let lower = text.to_lowercase();
    let is_comment = has_comment_mark(text) || is_link(text) || sheet::header_width(text).is_some();
    // A list in Markdown, or copied from a page, has bullets.
    let card = CardLine::parse(
        text.strip_prefix(['-', '*', '•']).filter(|rest| rest.starts_with(' ')).map_or(text, str::trim),
    );
    // `2 drops:` is a heading.
    let is_counted = !is_comment && !text.ends_with(':') && card.is_some_and(|card| card.copies.is_some());
    match Heading::parse(text) {
        Some(Heading::Total) => Some(LineKind::Heading(Heading::Total)),
        // `24 Lands` may be a card, but `// 24 Lands` and `15 Sideboard` are headings.
        Some(heading) if !is_counted || ["sideboard", "maybeboard"].iter().any(|word| lower.ends_with(word)) => {
            Some(LineKind::Heading(heading))
        }
        _ if is_comment || NOTES.iter().any(|note| lower.starts_with(note)) => Some(LineKind::Comment),
        _ if !is_counted && is_own_heading(text) => Some(LineKind::Heading(Heading::Own)),
        _ => card.map(LineKind::Card),
    }
}

/// `Removal:` or `Removal (8)`.
fn is_own_heading(text: &str) -> bool {
    let count = text.strip_suffix(')').and_then(|text| text.rsplit_once('(')).map(|(_, count)| count);
    text.ends_with(':') || count.is_some_and(|count| count.len() <= 3 && is_digits(count))
}

/// Taken for a heading, a card such as `Conspiracy` would be lost, and perhaps all those below it.
fn check_cards_named_as_headings(lines: &[Line], text: &str) -> Result<()> {
    let has_counts = lines.iter().filter_map(Line::card).any(|card| card.copies.is_some());
    let are_cards_apart = !lines.windows(2).any(|pair| pair.iter().all(|line| line.card().is_some()));
    let mut follows_card = false;
    for line in lines {
        let written = text[line.span.start..line.span.end].trim();
        let is_doubtful = match line.kind {
            // `// 2 Conspiracy` may be a card that was taken out.
            LineKind::Heading(Heading::Aside) if has_counts => {
                let card = CardLine::parse(written.trim_start_matches(['/', '#', ' ']));
                card.is_some_and(|card| card.copies.is_some() && may_name_a_card(card.name))
            }
            LineKind::Heading(_) => !has_counts && follows_card && may_name_a_card(written),
            LineKind::Blank | LineKind::Comment | LineKind::Card(_) => false,
        };
        if is_doubtful {
            let help =
                "end a heading with a colon and give it no number; for a card, give every line its number of copies";
            return Err(ListError::DoubtfulHeading(line.number).at(line.span).help(help));
        }
        follows_card = match line.kind {
            LineKind::Card(_) => true,
            LineKind::Blank => follows_card && are_cards_apart,
            LineKind::Comment | LineKind::Heading(_) => false,
        };
    }
    Ok(())
}

/// Either every card has its number of copies, or none has. Otherwise a title or a stray word would become a card.
fn check_counts(lines: &[Line], has_count_column: bool) -> Result<()> {
    let cards = || lines.iter().filter_map(|line| Some((line, line.card().filter(|card| card.part.is_none())?)));
    if (has_count_column || cards().any(|(_, card)| card.copies.is_some()))
        && let Some((line, _)) = cards().find(|(_, card)| card.copies.is_none())
    {
        return Err(ListError::NoCount(line.number).at(line.span).help(FORMS));
    }
    let may_hold_count = |card: &CardLine| {
        let name = card.name.trim_matches('"');
        let has_digit = name.starts_with(char::is_numeric) || name.trim_end_matches('x').ends_with(char::is_numeric);
        card.copies.is_none() && has_digit && !is_digits(name)
    };
    if 2 * cards().filter(|(_, card)| may_hold_count(card)).count() > cards().count()
        && let Some((line, _)) = cards().find(|(_, card)| may_hold_count(card))
    {
        let help = "put the copies first, as in `4 Lightning Bolt` or `1 Agent 47`";
        return Err(ListError::DoubtfulCount(line.number).at(line.span).help(help));
    }
    let passcodes = cards().filter(|(_, card)| is_digits(card.name)).count();
    if 2 * passcodes > cards().count()
        && let Some((line, _)) = cards().find(|(_, card)| !is_digits(card.name))
    {
        return Err(ListError::Unreadable(line.number).at(line.span).help("a card of a .ydk file is its number alone"));
    }
    Ok(())
}
