//! Reads the deals of a file in Portable Bridge Notation. It takes the import format, of which the export format is a part.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::board::{Board, read_deal};
use crate::base::error::{BadInput, Result};
use crate::base::source::{Source, Span};

/// As the value of a tag, it stands for the value in the game before.
const AS_BEFORE: &str = "#";

#[derive(Debug, thiserror::Error)]
enum PbnError {
    #[error("there is no `Deal` tag, so this is not a PBN file with deals")]
    NoDeal,
    #[error("a `Deal` tag must hold four hands, but this one has {0}")]
    Hands(usize),
    #[error("a `Deal` tag must start with the seat of its first hand")]
    NoSeat,
    #[error("this `Deal` tag is not well formed")]
    BrokenTag,
    #[error("this comment is never closed with `}}`")]
    OpenComment,
}

impl BadInput for PbnError {}

const EXAMPLE: &str = "write it as `[Deal \"N:AJ52.K975.JT3.A7 QT93.T32.K764.T9 K7.A864.AQ8.6432 864.QJ.952.KQJ85\"]`";

/// The tags of one game that are needed.
#[derive(Clone, Copy, Default)]
struct Game<'a> {
    board: Option<&'a str>,
    deal: Option<(&'a str, Span)>,
}

/// Games with no `Deal` tag are passed over.
pub fn read(source: &Arc<Source>) -> Result<Vec<Board>> {
    let mut boards: Vec<Board> = Vec::new();
    for game in games(&source.text).map_err(|error| error.in_source(source))? {
        let Some((hands, span)) = game.deal else { continue };
        let before = boards.last();
        let name = match (game.board, before) {
            (Some(AS_BEFORE), Some(before)) => before.name.clone(),
            (None | Some("" | "?" | AS_BEFORE), _) => (boards.len() + 1).to_string(),
            (Some(name), _) => name.to_owned(),
        };
        let deal = match before.filter(|_| hands == AS_BEFORE) {
            Some(before) => before.deal,
            None => four_hands(hands).and_then(read_deal).map_err(|error| error.at(span).in_source(source))?,
        };
        boards.push(Board { name, deal });
    }
    if boards.is_empty() {
        return Err(PbnError::NoDeal.error().note(format!("in {}", source.name)).help(EXAMPLE));
    }
    Ok(boards)
}

fn four_hands(value: &str) -> Result<[&str; 4]> {
    let start = value.split_once(':').map(|(seat, _)| seat.len() + 1);
    let start = start.ok_or_else(|| PbnError::NoSeat.error().help(EXAMPLE))?;
    let hands = value[start..].split_whitespace().collect_vec();
    let [first, second, third, fourth] = hands[..] else {
        return Err(PbnError::Hands(hands.len()).error().help(EXAMPLE));
    };
    let end_of_first = value.len() - value[start..].trim_start().len() + first.len();
    Ok([&value[..end_of_first], second, third, fourth])
}

/// A game ends at an empty line, or where one of its tags comes again.
fn games(text: &str) -> Result<Vec<Game<'_>>> {
    let mut games = vec![Game::default()];
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        let rest = &text[at..];
        let end_of_line = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let starts_line = at == 0 || text[..at].ends_with(['\n', '\r']);
        let length = match character {
            '%' if starts_line => end_of_line(),
            ';' => end_of_line(),
            '{' => 1 + rest.find('}').ok_or_else(|| PbnError::OpenComment.at((at..at + 1).into()))?,
            '"' => 1 + quoted_length(&rest[1..]).map_or(0, |length| length + 1),
            '[' => read_tag(text, at, &mut games)?,
            '\n' if rest[1..].trim_start_matches([' ', '\t', '\r']).starts_with('\n') => {
                games.push(Game::default());
                1
            }
            _ => character.len_utf8(),
        };
        at += length;
    }
    Ok(games)
}

/// Notes the tag that begins at `start`, if it is needed. Returns how much of the text it has read.
fn read_tag<'a>(text: &'a str, start: usize, games: &mut Vec<Game<'a>>) -> Result<usize> {
    let inside = text[start + 1..].trim_start();
    let after_name = inside.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    let name = inside[..inside.len() - after_name.len()].to_ascii_lowercase();
    let end_of_name = text.len() - after_name.len();
    let Some(value) = value_at(text, end_of_name) else {
        let broken = || PbnError::BrokenTag.at((start..end_of_name).into()).help(EXAMPLE);
        return if name == "deal" { Err(broken()) } else { Ok(1) };
    };

    let last = *games.last().expect("there is always a game");
    if (name == "board" && last.board.is_some()) || (name == "deal" && last.deal.is_some()) {
        games.push(Game::default());
    }
    let game = games.last_mut().expect("there is always a game");
    match name.as_str() {
        "board" => game.board = Some(text[value.clone()].trim()),
        "deal" => game.deal = Some((text[value.clone()].trim(), value.clone().into())),
        _ => {}
    }
    Ok(value.end + 1 - start)
}

/// What stands between the quotes that come next.
fn value_at(text: &str, at: usize) -> Option<Range<usize>> {
    let quoted = text[at..].trim_start().strip_prefix('"')?;
    let start = text.len() - quoted.len();
    Some(start..start + quoted_length(quoted)?)
}

/// The bytes before the closing quote. `None` if the line has none.
fn quoted_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (at, character) in text.char_indices() {
        match character {
            '\n' | '\r' => return None,
            '"' if !is_escaped => return Some(at),
            _ => is_escaped = character == '\\' && !is_escaped,
        }
    }
    None
}
