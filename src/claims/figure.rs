//! A figure as it was printed, and the values that it stands for.

use std::cmp::Ordering;

use super::error::ClaimError;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::units::grouped;
use crate::expr::compile::Scalar;
use crate::scenario::DecimalMark;

pub const FORMS: &str = "write it as printed: `54,912`, `0.0890%`, `1 in 7 463`, `2/990`, `< 0.1%` or `true`";

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub text: String,
    /// `None` for a word, such as `true` or a label.
    pub numeric: Option<Numeric>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Numeric {
    pub form: Form,
    /// The number as printed: a percentage, or the N of "1 in N".
    pub printed: Decimal,
    pub is_percent: bool,
    pub is_one_in: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Rounded,
    Exact,
    /// The value lies on this side of the figure, or also on it.
    Bound {
        side: Ordering,
        inclusive: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decimal {
    pub value: Number,
    /// One in the last digit.
    pub unit: Number,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tolerance {
    Absolute(Number),
    Relative(Number),
}

impl Tolerance {
    pub fn parse(text: &str, mark: Option<DecimalMark>) -> Result<Tolerance> {
        let (digits, is_percent) = without_percent(text.trim().trim_start_matches('±'));
        let size = decimal(digits, mark)?.map(|decimal| decimal.value).filter(|size| !size.is_negative());
        let size =
            size.ok_or_else(|| ClaimError::NotATolerance(text.to_owned()).error().help("write `0.0001` or `\"2%\"`"))?;
        Ok(if is_percent { Tolerance::Relative(&size * &Number::fraction(1, 100)) } else { Tolerance::Absolute(size) })
    }
}

fn without_percent(text: &str) -> (&str, bool) {
    text.trim().strip_suffix('%').map_or((text, false), |digits| (digits, true))
}

impl Figure {
    pub fn parse(text: &str, mark: Option<DecimalMark>) -> Result<Figure> {
        Ok(Figure { text: text.trim().to_owned(), numeric: Numeric::parse(text, mark)? })
    }

    /// `value` in this figure's form, with two more digits than it has.
    pub fn restate(&self, value: &Scalar) -> String {
        let (Some(figure), Scalar::Number(value)) = (&self.numeric, value) else { return value.to_string() };
        let Some(shown) = figure.in_printed_terms(value) else { return value.to_string() };
        let places =
            (0..20).find(|&places| Number::power_of_ten(-places) <= figure.printed.unit).unwrap_or(20) as usize;
        let digits = match figure.form {
            _ if shown.is_whole() => grouped(&shown.to_string()),
            Form::Rounded if shown.abs() >= Number::power_of_ten(-(places as i64)) => shown.fixed(places + 2),
            _ => shown.significant(6),
        };
        format!("{}{digits}{}", if figure.is_one_in { "1 in " } else { "" }, if figure.is_percent { "%" } else { "" })
    }
}

impl Numeric {
    fn parse(text: &str, mark: Option<DecimalMark>) -> Result<Option<Numeric>> {
        use Ordering::{Greater, Less};
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let text = text.trim_start_matches(['≈', '~', ' ']);
        let bounds = [
            ("<=", Less, true),
            ("≤", Less, true),
            ("<", Less, false),
            (">=", Greater, true),
            ("≥", Greater, true),
            (">", Greater, false),
        ];
        let bound = bounds
            .into_iter()
            .find_map(|(sign, side, inclusive)| Some((text.strip_prefix(sign)?, Form::Bound { side, inclusive })));
        let (text, mut form) = bound.unwrap_or((text, Form::Rounded));
        let one_in = ["1 in ", "one in ", "1 из "].into_iter().find_map(|words| text.trim().strip_prefix(words));
        let (digits, is_percent) = one_in.map_or_else(|| without_percent(text), |digits| (digits, false));
        let printed = match digits.split_once('/') {
            Some((above, below)) => {
                form = if form == Form::Rounded { Form::Exact } else { form };
                let ratio = decimal(above, mark)?.zip(decimal(below, mark)?).and_then(|(a, b)| a.value.over(&b.value));
                ratio.map(|value| Decimal { value, unit: Number::ZERO })
            }
            None => decimal(digits, mark)?,
        };
        let printed = printed.filter(|printed| one_in.is_none() || printed.value > Number::ZERO);
        Ok(printed.map(|printed| Numeric { form, printed, is_percent, is_one_in: one_in.is_some(), tolerance: None }))
    }

    /// The plain value that a printed number means; `None` for "1 in 0" and below.
    pub fn plain(&self, printed: &Number) -> Option<Number> {
        match (self.is_one_in, self.is_percent) {
            (true, _) => Number::ONE.over(printed).filter(|_| !printed.is_negative()),
            (_, true) => Some(printed * &Number::fraction(1, 100)),
            _ => Some(printed.clone()),
        }
    }

    /// The inverse of `plain`.
    pub fn in_printed_terms(&self, value: &Number) -> Option<Number> {
        if self.is_percent { Some(value * &100.into()) } else { self.plain(value) }
    }
}

/// Reads one number, with any usual marks for decimals and thousands. `None` if it is not a number.
pub fn decimal(text: &str, mark: Option<DecimalMark>) -> Result<Option<Decimal>> {
    let tidy = text.trim().replace(['−', '–', '‒'], "-").replace(|c: char| c.is_whitespace() || "'’_".contains(c), " ");
    let (mantissa, exponent) = tidy.split_once(['e', 'E']).unwrap_or((&tidy, "0"));
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa).trim_start();
    let is_grouped = |digits: &str, separator: char| {
        let mut groups = digits.split(separator);
        groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
            && groups.all(|group| group.len() == 3)
    };
    let point = match unsigned.rfind(['.', ',']).map(|at| (at, if unsigned[at..].starts_with('.') { '.' } else { ',' }))
    {
        Some((at, last)) if is_grouped(unsigned, last) && unsigned.chars().all(|c| c.is_ascii_digit() || c == last) => {
            match (unsigned.matches(last).count(), last, mark) {
                (1, ',', None) => {
                    let help = "say `decimal = \",\"` or `decimal = \".\"`, on the claim or at the top of the scenario";
                    return Err(ClaimError::AmbiguousComma(text.trim().to_owned()).error().help(help));
                }
                (1, ',', Some(DecimalMark::Comma)) | (1, '.', None | Some(DecimalMark::Point)) => Some(at),
                _ => None,
            }
        }
        last => last.map(|(at, _)| at),
    };
    let (whole, decimals) = point.map_or((unsigned, ""), |at| (&unsigned[..at], &unsigned[at + 1..]));
    let separator = whole.chars().find(|c| !c.is_ascii_digit());
    if separator.is_some_and(|separator| {
        !" ,.".contains(separator) || !is_grouped(whole, separator) || unsigned[whole.len()..].starts_with(separator)
    }) {
        return Ok(None);
    }
    let (whole, decimals) = (whole.replace(separator.unwrap_or(' '), ""), decimals.replace(' ', ""));
    let sign = if mantissa.starts_with('-') { "-" } else { "" };
    let value = Number::parse(&format!("{sign}{whole}.{decimals}e{exponent}"));
    let unit = |exponent: i64| Number::power_of_ten(exponent - decimals.len() as i64);
    Ok(value.and_then(|value| Some(Decimal { value, unit: unit(exponent.parse().ok()?) })))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, mark: Option<DecimalMark>) -> Option<String> {
        decimal(text, mark).unwrap().map(|Decimal { value, unit }| format!("{value} by {unit}"))
    }

    #[test]
    fn marks_are_read_where_only_one_reading_is_possible() {
        let cases = [
            ("6,29", "6.29 by 0.01"),
            ("0,089", "0.089 by 0.001"),
            ("2,598,960", "2598960 by 1"),
            ("1.234.567", "1234567 by 1"),
            ("1,234.50", "1234.5 by 0.01"),
            ("1.234,50", "1234.5 by 0.01"),
            ("7\u{a0}463", "7463 by 1"),
            ("1 234,567", "1234.567 by 0.001"),
            ("−0.790", "-0.79 by 0.001"),
            ("5.225", "5.225 by 0.001"),
            (".4737", "0.4737 by 0.0001"),
            ("1.50e-6", "0.0000015 by 0.00000001"),
        ];
        for (text, expected) in cases {
            assert_eq!(read(text, None).as_deref(), Some(expected), "{text}");
        }
        for text in ["", "-", "1,2,3", "12 34", "1.2.3", "1,234,56", "true", "1e"] {
            assert_eq!(read(text, None), None, "{text}");
        }
    }

    #[test]
    fn a_doubtful_comma_needs_the_decimal_key() {
        assert!(decimal("54,912", None).unwrap_err().message().contains("decimal or a thousands mark"));
        assert_eq!(read("54,912", Some(DecimalMark::Point)).unwrap(), "54912 by 1");
        assert_eq!(read("54,912", Some(DecimalMark::Comma)).unwrap(), "54.912 by 0.001");
        assert_eq!(read("6,29", Some(DecimalMark::Point)).unwrap(), "6.29 by 0.01");
    }
}
