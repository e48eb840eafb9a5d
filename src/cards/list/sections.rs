//! Which cards of a list are its main deck.

use super::card::CardLine;
use super::error::ListError;
use super::heading::Heading;
use super::line::{Line, LineKind, is_double_spaced};
use crate::base::error::{BadInput, Error, Result};

/// The sizes of whole decks. Commanders leave 98 or 99 cards to deal.
pub const USUAL_SIZES: [u64; 6] = [40, 60, 80, 98, 99, 100];
const USUAL_SIDEBOARD: u64 = 15;
/// Two commanders and a companion.
const MOST_LEADERS: u64 = 3;

pub struct PlacedCard<'a> {
    pub line: &'a Line<'a>,
    pub card: CardLine<'a>,
    pub is_dealt: bool,
    /// The blank lines between it and the card before, or 0 if a heading stands there.
    gap: usize,
    /// Whether a comment or an unknown heading is the last thing before it.
    follows_words: bool,
}

/// Where the reading of a list stands.
struct Reader<'a> {
    placed: Vec<PlacedCard<'a>>,
    part: Heading,
    /// The cards under the heading of the part.
    in_part: u64,
    dealt: u64,
    names_sideboard: bool,
    gap: usize,
    follows_heading: bool,
    follows_words: bool,
}

pub fn place_cards<'a>(lines: &'a [Line<'a>]) -> Result<Vec<PlacedCard<'a>>> {
    let mut reader = Reader {
        placed: Vec::new(),
        part: Heading::Main,
        in_part: 0,
        dealt: 0,
        names_sideboard: false,
        gap: 0,
        follows_heading: true,
        follows_words: false,
    };
    for line in lines {
        match line.kind {
            LineKind::Heading(Heading::Total) => {}
            LineKind::Comment => reader.follows_words = true,
            LineKind::Blank => reader.gap += 1,
            LineKind::Heading(heading) => reader.begin(heading, line)?,
            LineKind::Card(card) => reader.add(card, line)?,
        }
    }
    let Reader { mut placed, names_sideboard, .. } = reader;
    // A list with a line for each copy is a cube or a .ydk file, in which blank lines mean nothing.
    if placed.iter().any(|placed| placed.card.copies.is_some()) {
        if !names_sideboard {
            part_at_blank_line(&mut placed, is_double_spaced(lines))?;
        }
        check_for_unnamed_sideboard(&placed)?;
    }
    Ok(placed)
}

/// `None` if the lines cannot be placed.
pub fn main_deck_size(lines: &[Line]) -> Option<u64> {
    Some(place_cards(lines).ok()?.iter().filter(|placed| placed.is_dealt).map(PlacedCard::copies).sum())
}

impl<'a> Reader<'a> {
    fn begin(&mut self, heading: Heading, line: &Line) -> Result<()> {
        let is_past_main = self.part.sets_aside() && self.part != Heading::Leader;
        if heading == Heading::Tokens && !is_past_main && !USUAL_SIZES.contains(&self.dealt) {
            let help = "write `Spells` above cards of the main deck, and `Maybeboard` above others";
            return Err(ListError::DoubtfulTokens(line.number).at(line.span).help(help));
        }
        let is_type = matches!(heading, Heading::Type | Heading::Own);
        if !(is_type && (is_past_main || self.follows_heading)) {
            self.part = heading;
            self.in_part = 0;
        }
        self.names_sideboard |= heading == Heading::Sideboard;
        self.follows_heading = true;
        self.follows_words = heading == Heading::Own;
        Ok(())
    }

    fn add(&mut self, card: CardLine<'a>, line: &'a Line<'a>) -> Result<()> {
        let gap = if self.follows_heading { 0 } else { self.gap };
        if self.part == Heading::Leader && self.in_part > 0 && (gap > 0 || self.follows_words) {
            self.part = Heading::Main;
        }
        let is_dealt = !self.part.sets_aside() && card.part.is_none();
        let placed = PlacedCard { line, card, is_dealt, gap, follows_words: self.follows_words };
        self.in_part += placed.copies();
        self.dealt += if is_dealt { placed.copies() } else { 0 };
        if self.part == Heading::Leader && self.in_part > MOST_LEADERS {
            return Err(ListError::TooManyLeaders(line.number).at(line.span).help("write `Deck` above the main deck"));
        }
        self.placed.push(placed);
        self.names_sideboard |= card.part == Some(Heading::Sideboard);
        self.gap = 0;
        self.follows_heading = false;
        self.follows_words = false;
        Ok(())
    }
}

impl PlacedCard<'_> {
    fn copies(&self) -> u64 {
        self.card.copies.unwrap_or(1).into()
    }

    fn doubt(&self) -> Error {
        let help = "write `Sideboard` above a sideboard, and `Deck` above more of the main deck";
        ListError::DoubtfulBreak(self.line.number).at(self.line.span).help(help)
    }
}

/// A few cards after a whole deck, under words that we do not know, are likely a sideboard.
fn check_for_unnamed_sideboard(placed: &[PlacedCard]) -> Result<()> {
    let dealt = || placed.iter().filter(|placed| placed.is_dealt);
    let all: u64 = dealt().map(PlacedCard::copies).sum();
    let mut before = 0;
    for placed in dealt().filter(|_| !USUAL_SIZES.contains(&all)) {
        if placed.follows_words && USUAL_SIZES.contains(&before) && all - before <= USUAL_SIDEBOARD {
            return Err(placed.doubt());
        }
        before += placed.copies();
    }
    Ok(())
}

/// With no heading to say so, a sideboard follows a blank line. But people also part the types of card with one.
fn part_at_blank_line(placed: &mut [PlacedCard], is_double_spaced: bool) -> Result<()> {
    let mut dealt: Vec<&mut PlacedCard> = placed.iter_mut().filter(|placed| placed.is_dealt).collect();
    // Pasting may put a blank line after every line.
    let least_gap = dealt.iter().skip(1).map(|placed| placed.gap).min().unwrap_or(0);
    let spacing = if dealt.len() > 2 { least_gap.max(is_double_spaced.into()) } else { 0 };
    let breaks: Vec<usize> = (1..dealt.len()).filter(|&at| dealt[at].gap > spacing).collect();
    let Some(&first) = breaks.first() else { return Ok(()) };

    let size = |cards: &[&mut PlacedCard]| cards.iter().map(|placed| placed.copies()).sum::<u64>();
    let is_whole_up_to = |end: usize| USUAL_SIZES.contains(&size(&dealt[..end]));
    let (before, after) = (size(&dealt[..first]), size(&dealt[first..]));
    let is_whole = is_whole_up_to(dealt.len());
    // As in a deck that is sorted under `// Ramp` and `// Removal`.
    if is_whole && breaks.iter().all(|&at| dealt[at].follows_words && !is_whole_up_to(at)) {
        return Ok(());
    }
    if !is_whole_up_to(first) {
        return Err(dealt[first].doubt().note(format!("the {before} cards above it are no whole deck")));
    }
    if after > USUAL_SIDEBOARD && (is_whole || breaks.len() > 1 || after > before) {
        return Err(dealt[first].doubt());
    }
    for placed in &mut dealt[first..] {
        placed.is_dealt = false;
    }
    Ok(())
}
