//! A line that names a card: its copies, its name, and what exporters write around them.

use super::heading::Heading;
use crate::base::number::is_digits;

const TIMES: [char; 4] = ['x', 'X', '×', 'х'];
/// What may follow a number of copies, as a spreadsheet's separators do.
const AFTER_COUNT: [char; 3] = [',', ';', ':'];
const LONGEST_WORD: usize = 40;
/// In some games they tell cards of one name apart, where others put a set's code.
const COLOURS: [&str; 3] = ["red", "yellow", "blue"];

#[derive(Clone, Copy, Debug)]
pub struct CardLine<'a> {
    /// `None` where a list has a line for each copy.
    pub copies: Option<u32>,
    pub name: &'a str,
    /// The part outside the main deck that the line itself puts it in, as `SB:` does.
    pub part: Option<Heading>,
}

impl<'a> CardLine<'a> {
    /// `None` if it leaves no name, or is a row of some wider table.
    pub fn parse(text: &'a str) -> Option<CardLine<'a>> {
        let mut card = CardLine { copies: None, name: text, part: None };
        card.take_section();
        card.take_quoted_count();
        if card.copies.is_none() {
            card.take_leading_count();
        }
        card.name = unquoted(card.name);
        card.take_leading_set();
        while card.take_last_note() {}
        if card.copies.is_none() {
            card.take_trailing_count();
        }

        let name = card.name;
        let tight_commas = name.split(',').skip(1).filter(|cell| !cell.starts_with(' ')).count();
        // After `4,` a comma parts two cells, unless it is within the quotes of the last.
        let is_row = text.split_once(',').is_some_and(|(first, _)| is_digits(first)) && !text.ends_with('"');
        let has_cells = name.contains(|c: char| c.is_control() || c == ';') || tight_commas > usize::from(!is_row);
        // `-4 Bolt` and `2.5 Bolt` are slips, not names.
        let has_odd_count = card.copies.is_none()
            && name.split_once(' ').is_some_and(|(first, _)| first.parse::<f64>().is_ok_and(f64::is_finite));
        let is_deck_code = name.len() > LONGEST_WORD && name.is_ascii() && !name.contains(' ');
        let is_name = name.contains(char::is_alphanumeric) && !name.starts_with(['<', '{']) && !is_deck_code;
        (is_name && !has_cells && !has_odd_count).then_some(card)
    }

    /// `SB: 2 Name`, `Commander: Name`.
    fn take_section(&mut self) {
        let Some((section, rest)) = self.name.split_once(':') else { return };
        let part = Heading::parse(section).filter(|part| part.sets_aside());
        if part.is_some() && !section.starts_with(|c: char| c.is_ascii_digit()) {
            self.name = rest.trim_start();
            self.part = part;
        }
    }

    /// `"4","Name"` or `"Name","4"`, from a spreadsheet that quotes every cell.
    fn take_quoted_count(&mut self) {
        let cells = self.name.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        let cells = cells.and_then(|cells| ["\",\"", "\";\"", "\"\t\""].iter().find_map(|gap| cells.split_once(gap)));
        let Some((first, second)) = cells else { return };
        let (copies, name) = if is_digits(first) { (first, second) } else { (second, first) };
        if is_digits(copies) && !name.contains('"') {
            self.copies = Some(copies.parse().unwrap_or(u32::MAX));
            self.name = name;
        }
    }

    /// `4 Name`, `4x Name`, `4 x Name`, `x4 Name`, `4,Name`, `4xName`, `4 - Name`.
    fn take_leading_count(&mut self) {
        let text = self.name.strip_prefix(TIMES).unwrap_or(self.name);
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        let is_gap = |c: char| c.is_whitespace() || AFTER_COUNT.contains(&c);
        let rest = rest.trim_start().strip_prefix(TIMES).filter(|rest| rest.starts_with(is_gap)).unwrap_or(rest);
        let joined = rest.strip_prefix('x').filter(|name| name.starts_with(char::is_uppercase));
        let is_decimal = rest.strip_prefix(',').is_some_and(|rest| rest.split(' ').next().is_some_and(is_digits));
        if is_digits(digits) && (rest.starts_with(is_gap) || joined.is_some()) && !is_decimal {
            // More than fits is past the limit on a deck all the same.
            self.copies = Some(digits.parse().unwrap_or(u32::MAX));
            let name = joined.unwrap_or(rest).trim_start_matches(is_gap);
            self.name = name.strip_prefix("- ").unwrap_or(name);
        }
    }

    /// `Name x4`, or the name and the number in two cells.
    fn take_trailing_count(&mut self) {
        let rest = self.name.trim_end_matches(|c: char| c.is_ascii_digit());
        let Ok(copies) = self.name[rest.len()..].parse() else { return };
        let before_times = rest.trim_end().strip_suffix(TIMES).filter(|name| name.ends_with(char::is_whitespace));
        if let Some(name) = before_times.or(rest.strip_suffix(['\t', ';', ','])) {
            self.copies = Some(copies);
            self.name = unquoted(name.trim_end());
        }
    }

    /// `[M10:146] Name`.
    fn take_leading_set(&mut self) {
        if let Some((_, name)) = self.name.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            self.name = name.trim_start();
        }
    }

    /// Removes one thing that follows the name, and says whether there was any.
    fn take_last_note(&mut self) -> bool {
        let text = self.name;
        let enclosed = |open: &str, close: char| text.strip_suffix(close)?.rsplit_once(open);
        let name = if let Some((name, tags)) = split_at_comment(text).or(enclosed(" [", ']')) {
            // Some builders mark a card's part by a tag: `#!Commander`, `[Maybeboard{noDeck}]`.
            let first = tags.split([',', '{']).next().and_then(Heading::parse);
            let part = first.filter(|part| part.sets_aside() && !is_users_own_tag(tags));
            let is_left_out = tags.split(',').next().is_some_and(|tag| tag.contains("{noDeck}"));
            self.part = self.part.or(part).or(is_left_out.then_some(Heading::Aside));
            name
        } else if let Some(name) = text.strip_suffix(" *CMDR*") {
            self.part = Some(Heading::Leader);
            name
        } else if let Some((name, copies)) = enclosed(" (x", ')').filter(|(_, copies)| is_digits(copies)) {
            self.copies = self.copies.or(copies.parse().ok());
            name
        } else if let Some((name, _)) = enclosed(" ^", '^').or(enclosed(" *", '*')).or(enclosed(" <", '>')) {
            name
        } else if let Some((name, _)) = text.split_once('|') {
            name
        } else if let Some(name) = without_printing(text) {
            name
        } else {
            return false;
        };
        self.name = name.trim_end();
        true
    }
}

/// The text before and after the ` #` that starts a tag or a comment. In `Unit #9` and `Hex (Set1 #508)` none does.
fn split_at_comment(text: &str) -> Option<(&str, &str)> {
    let mut parts = text.match_indices(" #").map(|(at, mark)| (&text[..at], &text[at + mark.len()..]));
    parts.find(|(before, after)| {
        let is_number = after.split(' ').next().is_some_and(is_digits);
        let is_in_brackets = before.rfind('(') > before.rfind(')');
        !is_in_brackets && (!is_number || without_printing(before).is_some_and(|_| !before.ends_with(')')))
    })
}

/// Players sort the cards of the main deck by what they do, as `[Tokens]` or `#extra`. Only these tags are a builder's.
fn is_users_own_tag(tags: &str) -> bool {
    let tag = tags.trim_start_matches(['!', ' ']).to_lowercase();
    !["sideboard", "maybeboard", "commander", "companion"].iter().any(|own| tag.starts_with(own))
}

/// The name in `Name (SET)` or `Name (SET) 212`. A code is all in one letter case, as `(Used)` in a name is not.
fn without_printing(text: &str) -> Option<&str> {
    let (name, printing) = text.rsplit_once(" (")?;
    let (code, number) = printing.split_once(')')?;
    let is_one_case = code == code.to_uppercase() || code == code.to_lowercase();
    let is_code = code.len() <= 8 && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && is_one_case;
    (is_code && !COLOURS.contains(&code) && !number.trim().contains(char::is_whitespace)).then_some(name)
}

/// A spreadsheet puts a cell that has a comma in quotes.
pub fn unquoted(text: &str) -> &str {
    let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).map_or(text, str::trim)
}
