//! The groups that the headings of a list make, such as `lands` of the cards under `Lands (24)`.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::heading::Heading;
use super::line::{Line, LineKind, is_double_spaced};
use crate::base::number::is_digits;
use crate::base::suggest::plain_words;

/// A longer comment is a remark.
const MOST_WORDS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeadingGroup {
    /// In lower case, with `_` between its words.
    pub name: String,
    /// The places of its cards in the main deck.
    pub cards: Vec<usize>,
    /// A group that is in doubt cannot be used.
    pub doubt: Option<GroupDoubt>,
}

/// Why it is not plain which cards belong to a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GroupDoubt {
    /// The cards from this line on may belong to it or not.
    OpenEnd { line: usize },
    /// The number in the heading in this line does not fit the cards below it.
    Miscounted { line: usize },
}

impl HeadingGroup {
    /// Letter case, accents and what stands between the words make no difference.
    pub fn is_called(&self, name: &str) -> bool {
        plain_words(name) == plain_words(&self.name)
    }
}

/// A line of the main deck.
struct Member {
    line: usize,
    /// Its card's place in the main deck.
    card: usize,
    copies: u32,
    /// Whether a blank line or a comment parts it from the card before.
    follows_break: bool,
}

/// A heading, and the cards up to the next.
struct Section<'a> {
    heading: &'a Line<'a>,
    members: Vec<Member>,
}

/// `places` has the place in the main deck of each line's card, by the number of the line.
pub fn of_headings(lines: &[Line], places: &FxHashMap<usize, usize>) -> Vec<HeadingGroup> {
    let mut groups: IndexMap<Vec<String>, HeadingGroup> = IndexMap::new();
    let mut sections = sections(lines, places);
    sections.retain(|section| !section.members.is_empty());
    for (at, section) in sections.iter().enumerate() {
        // A comment above the whole deck is its title.
        let is_title = matches!(section.heading.kind, LineKind::Comment) && section.members.len() == places.len();
        if is_title {
            continue;
        }
        let Some(group) = section.group(at + 1 == sections.len()) else { continue };
        let known = groups.entry(plain_words(&group.name)).or_insert(HeadingGroup { cards: vec![], ..group.clone() });
        known.cards.extend(group.cards);
        known.doubt = known.doubt.or(group.doubt);
    }
    groups.into_values().collect()
}

fn sections<'a>(lines: &'a [Line<'a>], places: &FxHashMap<usize, usize>) -> Vec<Section<'a>> {
    let spacing = usize::from(is_double_spaced(lines));
    let mut sections = Vec::new();
    let mut open: Option<Section> = None;
    let mut blanks = usize::MAX;
    let mut is_broken = false;
    for line in lines {
        let follows_gap = blanks > spacing;
        blanks = if line.is_blank() { blanks.saturating_add(1) } else { 0 };
        is_broken |= blanks > spacing;
        match line.kind {
            LineKind::Blank => {}
            LineKind::Card(card) => {
                if let (Some(section), Some(&place)) = (&mut open, places.get(&line.number)) {
                    let follows_break = is_broken && !section.members.is_empty();
                    let copies = card.copies.unwrap_or(1);
                    section.members.push(Member { line: line.number, card: place, copies, follows_break });
                    is_broken = false;
                }
            }
            // Where headings are not written as comments, a comment may be a remark or the start of other cards.
            LineKind::Comment if open.as_ref().is_some_and(|section| !section.heading.is_marked_as_comment()) => {
                is_broken = true;
            }
            LineKind::Comment if !is_heading(line, follows_gap) => is_broken = true,
            LineKind::Comment | LineKind::Heading(Heading::Type | Heading::Own) => {
                sections.extend(open.replace(Section { heading: line, members: Vec::new() }));
            }
            LineKind::Heading(_) => sections.extend(open.take()),
        }
    }
    sections.extend(open);
    sections
}

/// `// Ramp` is one. So is `// 10 Ramp` after a blank line, but among the cards that is one which was taken out.
fn is_heading(comment: &Line, follows_gap: bool) -> bool {
    let title = Title::of(comment);
    let is_short = (1..=MOST_WORDS).contains(&title.words.len());
    let starts_with_number = title.words.first().is_some_and(|word| is_digits(word.trim_end_matches('x')));
    comment.is_marked_as_comment() && is_short && (follows_gap || !starts_with_number)
}

/// What a heading says.
struct Title {
    words: Vec<String>,
    /// The number in `Lands (24)` or `Trainer: 6`.
    count: Option<usize>,
}

impl Title {
    fn of(heading: &Line) -> Title {
        let text = heading.text.to_lowercase();
        let is_mark = |c: char| !c.is_alphanumeric();
        let text = text.trim_end_matches(is_mark);
        let text = text.strip_suffix(" cards").unwrap_or(text);
        let before_number = text.trim_end_matches(|c: char| c.is_ascii_digit());
        // The number in `Turn 1` is a word of the name.
        let is_count =
            before_number.trim_end().ends_with(is_mark) || matches!(heading.kind, LineKind::Heading(Heading::Type));
        let count = text[before_number.len()..].parse().ok().filter(|_| is_count);
        let name = if count.is_some() { before_number } else { text };
        let mut words = name.split(is_mark).filter(|word| !word.is_empty()).map(str::to_owned).collect_vec();
        words.pop_if(|last| last == "cards");
        Title { words, count }
    }
}

impl Section<'_> {
    fn group(&self, is_last: bool) -> Option<HeadingGroup> {
        let Title { mut words, mut count } = Title::of(self.heading);
        // The number in `24 Lands` is a count, and that in `2 drops` is a word of the name.
        let is_type = matches!(self.heading.kind, LineKind::Heading(Heading::Type));
        let leading = words.first()?.parse().ok().filter(|&number| is_type || number == copies(&self.members));
        if leading.is_some() && count.is_none() && words.len() > 1 {
            count = leading;
            words.remove(0);
        }

        let end = match (count, self.members.iter().find(|member| member.follows_break)) {
            (Some(count), _) => self.end_by(count, is_last).ok_or(GroupDoubt::Miscounted { line: self.heading.number }),
            (None, Some(member)) => Err(GroupDoubt::OpenEnd { line: member.line }),
            (None, None) => Ok(self.members.len()),
        };
        let members = &self.members[..end.unwrap_or(self.members.len())];
        Some(HeadingGroup {
            name: words.join("_"),
            cards: members.iter().map(|member| member.card).collect(),
            doubt: end.err(),
        })
    }

    /// How many of the lines belong to a heading with this number, if that settles it.
    fn end_by(&self, count: usize, is_last: bool) -> Option<usize> {
        let lines = self.members.len();
        let is_at_break = |end: &usize| self.members.get(*end).is_none_or(|next| next.follows_break);
        let by_copies = (1..=lines).find(|&end| copies(&self.members[..end]) == count);
        // Pokémon's clients may count lines. They write `Trainer: 6` or `Trainer - 6`, and never `Trainer (6)`.
        let may_count_lines = self.heading.text.ends_with(|c: char| c.is_ascii_digit());
        let by_lines = Some(count).filter(|end| (1..=lines).contains(end));
        let by_lines = by_lines.filter(|end| may_count_lines || (by_copies.is_none() && is_at_break(end)));

        let ends = by_copies.into_iter().chain(by_lines);
        // The rest of a list may go without headings. Between two headings, cards to spare suggest an outdated number.
        ends.clone().find(is_at_break).or_else(|| ends.dedup().exactly_one().ok().filter(|_| is_last))
    }
}

fn copies(members: &[Member]) -> usize {
    members.iter().map(|member| member.copies as usize).sum()
}
