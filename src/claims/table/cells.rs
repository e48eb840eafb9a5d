//! How each cell is written.

use crate::base::number::Number;
use crate::base::source::Located;
use crate::claims::figure::{Figure, Form, Scale};

/// Whether a cell says that there is no figure.
fn is_blank(cell: &str) -> bool {
    let is_dashes = cell.chars().all(|c| "-‐‑‒–—―−.…·".contains(c));
    is_dashes || ["n/a", "na", "n.a.", "н/д"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a text has a number that could be a figure.
pub fn has_number(text: &str) -> bool {
    text.contains(char::is_numeric) || text.to_lowercase().contains("one in ")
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
    pub fn of(cell: &str) -> Style {
        if is_blank(cell) {
            return Style::Blank;
        }
        if !cell.contains(|c: char| c.is_ascii_digit()) {
            return Style::Text;
        }
        if let Some([first, _]) = two_texts(cell) {
            return Style::of(first);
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

/// A cell such as `4.75% (1 in 21)` or `1/221 = 0.45%`, as its two figures.
pub fn two_figures(cell: &Located<String>) -> Option<[Located<String>; 2]> {
    Some(two_texts(&cell.value)?.map(|text| Located::new(text.to_owned(), cell.span)))
}

fn two_texts(cell: &str) -> Option<[&str; 2]> {
    const LINKS: [&str; 5] = [" = ", " ≈ ", " or ", " или ", " oder "];
    if !cell.contains([' ', '(']) {
        return None;
    }
    let is_one_figure = |text: &str| !text.contains('(') && !LINKS.iter().any(|link| text.contains(link));
    let style = |text: &str| if is_one_figure(text) { Style::of(text) } else { Style::Text };
    let (first, second) = split_brackets(cell).or_else(|| LINKS.iter().find_map(|link| cell.split_once(link)))?;
    // Words may lead up to the second figure, as in `1 in 218 (that is 1728 hands)`.
    let from_number = second.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
    let texts = [first.trim(), if style(second).is_figure() { second.trim() } else { from_number.trim() }];
    let styles = texts.map(style);
    // `1 or 2` is a group of keys, so one of the two must show that it is a chance.
    let is_pair = styles.iter().all(|style| style.is_figure()) && styles.iter().any(|style| style.is_chance());
    is_pair.then_some(texts)
}
