//! How each cell is written.

use itertools::Itertools;

use crate::base::number::Number;
use crate::claims::figure::{Figure, Form, Scale, is_formula, without_footnote_marks};

/// Whether a cell says that there is no figure.
fn is_blank(cell: &str) -> bool {
    let is_dashes = cell.chars().all(|c| "-‐‑‒–—―−.…·".contains(c));
    is_dashes || ["n/a", "na", "n.a.", "н/д"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a text has a number that could be a figure.
pub fn has_number(text: &str) -> bool {
    text.contains(char::is_numeric) || text.to_lowercase().contains("one in ")
}

/// Whether a text has a number that is more than a small count of things, as `2 pair` and `10♠` have.
pub fn may_hold_figure(text: &str) -> bool {
    let numbers = text.split(|c: char| !c.is_numeric() && c != '.' && c != ',').map(|own| own.trim_matches(['.', ',']));
    numbers.into_iter().any(|number| number.chars().count() > 2) || has_chance(text)
}

/// Whether a percentage, odds or "1 in N" stands anywhere in a text.
pub fn has_chance(text: &str) -> bool {
    let words = text.split(|c: char| c.is_whitespace() || "();".contains(c)).filter(|word| !word.is_empty());
    let words = words.collect_vec();
    let is_chance = |phrase: &[&str]| Style::of_one(phrase.join(" ").trim_end_matches(['.', ','])).has_unit();
    has_number(text) && (1..=4).any(|length| words.windows(length).any(is_chance)) || text.contains("one in ")
}

/// How a cell is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Blank,
    Text,
    /// A bare number that is whole, or may be if its mark parts thousands.
    Whole,
    /// Any other bare number.
    Decimal,
    Fraction,
    Percent,
    OneIn,
    Odds,
}

impl Style {
    /// That of the first figure, if it has several.
    pub fn of(cell: &str) -> Style {
        Style::of_one(several_figures(cell).map_or(cell, |figures| figures[0]))
    }

    fn of_one(cell: &str) -> Style {
        if is_blank(cell) {
            return Style::Blank;
        }
        if !cell.contains(|c: char| c.is_ascii_digit()) {
            return Style::Text;
        }
        let Some(numeric) = Figure::parse_with_thousands(cell).and_then(|figure| figure.numeric) else {
            return Style::Text;
        };
        match numeric.scale {
            Scale::Plain if numeric.form == Form::Exact => Style::Fraction,
            Scale::Plain if numeric.printed.unit.is_whole() => Style::Whole,
            Scale::Plain => Style::Decimal,
            Scale::Per(_) => Style::Percent,
            Scale::OneIn => Style::OneIn,
            Scale::OddsAgainst(_) | Scale::OddsFor(_) | Scale::OneTo => Style::Odds,
        }
    }

    pub fn is_figure(self) -> bool {
        !matches!(self, Style::Blank | Style::Text)
    }

    /// Whether the cell itself says that it is a chance.
    pub fn is_chance(self) -> bool {
        self == Style::Fraction || self.has_unit()
    }

    /// The same, but for a fraction, which may also be a key.
    pub fn has_unit(self) -> bool {
        matches!(self, Style::Percent | Style::OneIn | Style::Odds)
    }
}

/// The number in a cell that shows no unit.
pub fn bare_number(cell: &str) -> Option<Number> {
    let numeric = Figure::parse_with_thousands(cell)?.numeric?;
    (numeric.scale == Scale::Plain).then_some(numeric.printed.value)
}

/// The two parts of a text such as `Flush (not royal)`.
pub fn split_brackets(text: &str) -> Option<(&str, &str)> {
    let (head, inside) = text.strip_suffix(')')?.split_once('(')?;
    Some((head.trim(), inside.trim()))
}

/// The figure in a text such as `that is 1728 hands in all`.
pub fn figure_among_words(text: &str) -> Option<&str> {
    let is_in_word = |c: char| c.is_alphabetic() || c == ' ';
    let from_number = text.trim_start_matches(is_in_word);
    let readings = [text, from_number, from_number.trim_end_matches(is_in_word)];
    readings.into_iter().map(str::trim).find(|reading| Style::of_one(reading).is_figure())
}

/// The figures of a cell such as `4.75% (1 in 21)` or `13 × 6 / 1326 = 1/17 = 5.9%`. `None` unless it has several.
pub fn several_figures(cell: &str) -> Option<Vec<&str>> {
    const LINKS: [&str; 6] = [" = ", " ≈ ", " or ", " или ", " oder ", "; "];
    if !cell.contains([' ', '(', '[']) {
        return None;
    }
    let in_square_brackets =
        || cell.strip_suffix(']')?.split_once('[').filter(|_| without_footnote_marks(cell) == cell);
    let (head, remark) = split_brackets(cell).or_else(in_square_brackets).unwrap_or((cell, ""));
    let parts = |text| {
        let parts = LINKS
            .iter()
            .fold(vec![text], |parts: Vec<&str>, link| parts.into_iter().flat_map(|part| part.split(link)).collect());
        // A percentage is at an end after its sign, as in `8.5% / 10.8:1`.
        let parts = parts.into_iter().flat_map(|part| part.split_inclusive("% "));
        parts.map(|part| part.trim_start_matches("/ ").trim()).filter(|part| !part.is_empty()).collect_vec()
    };
    let mut parts_of_head = parts(head);
    if parts_of_head.len() > 1 && is_formula(parts_of_head[0]) && !Style::of_one(parts_of_head[0]).is_figure() {
        parts_of_head.remove(0);
    }
    let in_head = parts_of_head.into_iter().map(|part| Some(part).filter(|part| Style::of_one(part).is_figure()));
    let figures: Vec<&str> = in_head.chain(parts(remark).into_iter().map(figure_among_words)).collect::<Option<_>>()?;
    // `1 or 2` is a group of keys, so one of them must show that it is a chance.
    (figures.len() > 1 && figures.iter().any(|figure| Style::of_one(figure).is_chance())).then_some(figures)
}
