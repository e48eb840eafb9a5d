//! Headings that look like cards. Some sites write `24 LANDS` above the lands, but a sketch of a deck has it for the cards.

use super::card::CardLine;
use super::error::ListError;
use super::heading::Heading;
use super::line::{Line, LineKind, is_double_spaced};
use super::sections::{USUAL_SIZES, main_deck_size};
use crate::base::error::{BadInput, Result};

/// A line that names a type of card, with as many cards below it as it says.
struct Candidate {
    at: usize,
    lines_below: usize,
}

/// Makes headings of the lines that are such.
pub fn find_headings(lines: &mut [Line]) -> Result<()> {
    let candidates = candidates(lines);
    if candidates.is_empty() || !are_headings(&candidates, lines)? {
        return Ok(());
    }
    make_headings(&candidates, lines);
    match lines.iter().find(|line| has_counted_type(line)) {
        Some(line) => Err(ListError::Miscounted(line.number).at(line.span).help("write a heading as `Lands:`")),
        None => Ok(()),
    }
}

fn is_type(card: &CardLine) -> bool {
    Heading::parse(card.name) == Some(Heading::Type)
}

fn has_counted_type(line: &Line) -> bool {
    line.card().is_some_and(|card| is_type(&card) && card.copies.is_some())
}

fn candidates(lines: &[Line]) -> Vec<Candidate> {
    let skips_blanks = is_double_spaced(lines);
    let candidate = |(at, line): (usize, &Line)| {
        let copies = line.card().filter(is_type)?.copies?;
        let below = lines[at + 1..].iter().enumerate();
        // Where every other line is blank, only a second blank line is a gap.
        let below = below.filter(|&(step, line)| !(skips_blanks && step % 2 == 0 && line.is_blank()));
        let cards = below.map_while(|(_, line)| line.card()).take_while(|card| !is_type(card));
        let counts: Vec<u64> = cards.map(|card| card.copies.unwrap_or(1).into()).collect();
        let fits = !counts.is_empty() && counts.iter().sum::<u64>() == u64::from(copies);
        fits.then_some(Candidate { at, lines_below: counts.len() })
    };
    lines.iter().enumerate().filter_map(candidate).collect()
}

/// One line with as many cards as the line above may be chance. The size of the deck then decides, if it can.
fn are_headings(candidates: &[Candidate], lines: &[Line]) -> Result<bool> {
    if candidates.iter().any(|candidate| candidate.lines_below > 1) {
        return Ok(true);
    }
    let mut headed = lines.to_vec();
    make_headings(candidates, &mut headed);
    let (as_cards, as_headings) = (main_deck_size(lines), main_deck_size(&headed));
    let is_whole = |size: Option<u64>| size.is_some_and(|size| USUAL_SIZES.contains(&size));
    let is_repeated = candidates.len() > 1;
    let do_all_fit = !headed.iter().any(has_counted_type);
    match (is_whole(as_cards), is_whole(as_headings) && do_all_fit) {
        // The lines are outside the main deck, or the list is refused either way.
        _ if as_cards == as_headings => Ok(false),
        (false, true) => Ok(true),
        (false, false) if is_repeated => Ok(true),
        (true, false) if !is_repeated => Ok(false),
        _ => {
            let line = &lines[candidates[0].at];
            let help = "write a heading as `Lands:`; move a line of cards with such a name to the end of the main deck";
            Err(ListError::DoubtfulHeading(line.number).at(line.span).help(help))
        }
    }
}

fn make_headings(candidates: &[Candidate], lines: &mut [Line]) {
    for candidate in candidates {
        lines[candidate.at].kind = LineKind::Heading(Heading::Type);
    }
}
