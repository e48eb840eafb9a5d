//! One number as it is printed, with its marks for decimals and thousands.

use crate::base::error::{BadInput, Result};
use crate::base::number::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Debug, thiserror::Error)]
#[error("the comma in `{0}` could be a decimal or a thousands mark")]
struct AmbiguousComma(String);

impl BadInput for AmbiguousComma {}

#[derive(Clone, Debug, PartialEq)]
pub struct Decimal {
    pub value: Number,
    /// One in the last digit.
    pub unit: Number,
}

/// The decimal mark of each number in `text` that can be read in one way only.
pub fn marks_shown(text: &str) -> impl Iterator<Item = DecimalMark> {
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
    numbers.filter_map(|number| mark_shown(number.trim_end_matches(['.', ','])))
}

fn mark_shown(number: &str) -> Option<DecimalMark> {
    let last = number.chars().rfind(|c| !c.is_ascii_digit())?;
    if last == '.' && simple(number).is_some() {
        return Some(DecimalMark::Point);
    }
    let read = |mark| decimal(number, Some(mark)).ok().flatten();
    let reading = read(DecimalMark::Point)?;
    if read(DecimalMark::Comma)? != reading {
        return None;
    }
    let last_marks_decimals = reading.unit < Number::ONE;
    Some(if last_marks_decimals == (last == '.') { DecimalMark::Point } else { DecimalMark::Comma })
}

/// A short number of digits and perhaps a point, which reads the same with either decimal mark. Most figures are so,
/// and a long table is read several times as fast for knowing it.
pub fn simple(text: &str) -> Option<Decimal> {
    /// So many digits always fit in an `i64`.
    const LONGEST: usize = 18;
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    let may_mark_thousands = decimals.len() == 3 && !whole.starts_with('0');
    if whole.is_empty() || text.len() > LONGEST || may_mark_thousands {
        return None;
    }
    let mut digits = 0;
    for digit in whole.chars().chain(decimals.chars()) {
        digits = 10 * digits + i64::from(digit.to_digit(10)?);
    }
    let unit = Number::power_of_ten(-(decimals.len() as i64));
    Some(Decimal { value: &Number::from(digits) * &unit, unit })
}

/// Reads a count as people type it: `1000000`, `1,000,000`, `1.000.000`, `1 000 000`, `1_000_000` or `1e6`.
///
/// A count has no decimals, so a mark before three digits marks thousands. `None` if it is no whole number of 64 bits.
///
/// ```
/// assert_eq!(["100.000", "1,000", "2.5e6"].map(dealodds::parse_count), [100_000, 1000, 2_500_000].map(Some));
/// assert_eq!(["1.5", "10,00", "-1", "lots"].map(dealodds::parse_count), [None; 4]);
/// ```
pub fn parse_count(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "");
    let has_thousands_points = text.contains('.') && !text.contains(['e', 'E']);
    let mark = if has_thousands_points { DecimalMark::Comma } else { DecimalMark::Point };
    let Decimal { value, unit } = decimal(&text, Some(mark)).ok()??;
    // `10,00` is more likely a slip for a thousand than ten.
    let has_decimal_comma = text.contains(',') && unit < Number::ONE;
    value.to_string().parse().ok().filter(|_| value.is_whole() && !has_decimal_comma)
}

/// Reads one number, with any usual marks for decimals and thousands. `None` if it is not a number.
pub fn decimal(text: &str, mark: Option<DecimalMark>) -> Result<Option<Decimal>> {
    if let Some(number) = simple(text) {
        return Ok(Some(number));
    }
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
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
                    let help = "say `decimal = \",\"` or `decimal = \".\"`, on the claim or at the top of the scenario; for `ask`, give `--decimal`";
                    return Err(AmbiguousComma(text.trim().to_owned()).error().help(help));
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
    use itertools::Itertools;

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
    fn a_simple_number_reads_as_it_does_with_a_sign() {
        for text in ["0", "007", "12.", "0.125", "1.25", "1.250", "1234.567", "999999999999999999", "1.2.3", "1.e"] {
            for mark in [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)] {
                assert_eq!(read(text, mark), read(&format!("+{text}"), mark), "{text}");
            }
        }
    }

    #[test]
    fn a_doubtful_comma_needs_the_decimal_key() {
        assert!(decimal("54,912", None).unwrap_err().message().contains("decimal or a thousands mark"));
        assert_eq!(read("54,912", Some(DecimalMark::Point)).unwrap(), "54912 by 1");
        assert_eq!(read("54,912", Some(DecimalMark::Comma)).unwrap(), "54.912 by 0.001");
        assert_eq!(read("6,29", Some(DecimalMark::Point)).unwrap(), "6.29 by 0.01");
    }

    #[test]
    fn one_plain_number_settles_the_mark() {
        let settled = |texts: &[&str]| texts.iter().flat_map(|text| marks_shown(text)).all_equal_value().ok();
        assert_eq!(settled(&["54,912", "1,098,240"]), Some(DecimalMark::Point));
        assert_eq!(settled(&["54,912", "46.3 to 1"]), Some(DecimalMark::Point));
        assert_eq!(settled(&["1.155", "3.233.230"]), Some(DecimalMark::Comma));
        assert_eq!(settled(&["1.155", "0,547 %"]), Some(DecimalMark::Comma));
        assert_eq!(settled(&["54,912", "1.155", "5.3.3.2"]), None);
        assert_eq!(settled(&["6,29", "6.29"]), None);
    }
}
