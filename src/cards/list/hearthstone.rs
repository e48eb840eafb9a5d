//! Hearthstone's export, whose cards stand in comments above a deck code: `# 2x (1) Name`.

use super::card::CardLine;
use super::error::ListError;
use super::heading::Heading;
use super::line::{Line, LineKind};
use crate::base::error::{BadInput, Result};
use crate::base::number::is_digits;

/// Whether the lines are comments and deck codes alone, with cards among the comments.
pub fn is_export(lines: &[Line]) -> bool {
    let has_other_lines =
        lines.iter().any(|line| !line.is_blank() && !line.text.starts_with(['#', '`']) && !is_code(line));
    !has_other_lines && lines.iter().any(|line| card(line.text).is_some())
}

/// The lines that are cards.
pub fn cards(lines: Vec<Line>) -> Result<Vec<Line>> {
    let mut cards = Vec::new();
    let mut has_ended = false;
    for line in lines {
        has_ended |= is_code(&line) && !cards.is_empty();
        match card(line.text) {
            Some(_) if has_ended => {
                return Err(ListError::SecondDeck(line.number)
                    .at(line.span)
                    .help("keep each deck in a file of its own"));
            }
            Some(card) => cards.push(Line { kind: LineKind::Card(card), ..line }),
            // Passed over, it would leave the deck short.
            None if copies_and_rest(line.text).is_some() => {
                return Err(ListError::Unreadable(line.number).at(line.span).help("write a card as `# 2x (1) Name`"));
            }
            None => {}
        }
    }
    Ok(cards)
}

/// Every code begins with the same two bytes, in Base64.
fn is_code(line: &Line) -> bool {
    line.text.starts_with("AAE") && !line.text.contains(' ')
}

fn copies_and_rest(text: &str) -> Option<(u32, &str)> {
    let (copies, rest) = text.strip_prefix('#')?.trim_start().split_once(char::is_whitespace)?;
    Some((copies.strip_suffix('x')?.parse().ok()?, rest))
}

fn card(text: &str) -> Option<CardLine<'_>> {
    let (copies, rest) = copies_and_rest(text)?;
    let (cost, name) = rest.trim_start().strip_prefix('(')?.split_once(')')?;
    let name = name.trim_start();
    // Some cards bring others along, which are indented below them and are not drawn.
    let is_indented = text.chars().skip(1).take_while(|c| c.is_whitespace()).count() > 2;
    let part = is_indented.then_some(Heading::Sideboard);
    (is_digits(cost) && !name.is_empty()).then_some(CardLine { copies: Some(copies), name, part })
}
