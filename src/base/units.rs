//! Large numbers and lengths of time, for people to read.

use super::number::Number;

const DIGITS: usize = 6;
/// As many as results have.
const MOST_ROUNDED_DIGITS: usize = 15;
/// The number of bridge deals has 29, and books print them all.
const MOST_EXACT_DIGITS: usize = 30;

/// `1234567.5` as `1,234,567.5`.
pub fn grouped(number: &str) -> String {
    let unsigned = number.trim_start_matches('-');
    let (whole, rest) = unsigned.split_at(unsigned.find(|c: char| !c.is_ascii_digit()).unwrap_or(unsigned.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}{rest}", &number[..number.len() - unsigned.len()], groups.join(","))
}

/// A number as people read it: to six significant digits, or with its whole part in full.
///
/// An exact whole number has all its digits if they are few enough to read. The CSV and JSON always have them.
pub fn short(number: &Number) -> String {
    let whole_digits = number.abs().floor().to_string().len();
    if whole_digits > MOST_EXACT_DIGITS {
        return number.clone().marked(true).significant(DIGITS);
    }
    let digits = if whole_digits <= MOST_ROUNDED_DIGITS { DIGITS.max(whole_digits) } else { DIGITS };
    grouped(&number.significant(digits))
}

/// To two significant digits.
pub fn roughly(value: f64) -> String {
    Number::from_float(value).map_or_else(|| "more than 1e308".to_owned(), |number| grouped(&number.significant(2)))
}

pub fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    match units.into_iter().find(|&(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => format!("{} {unit}", roughly(seconds / length)),
        None if seconds >= 0.1 => format!("{} s", roughly(seconds)),
        None => format!("{} ms", roughly((seconds * 1e3).ceil().max(1.0))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_too_long_to_read_is_rounded() {
        let shown = |text: &str| short(&Number::parse_fraction(text).unwrap());
        assert_eq!(shown("53644737765488792839237440000"), "53,644,737,765,488,792,839,237,440,000");
        assert_eq!(shown(&"1234567890".repeat(40)), "1.23457e399");
        assert_eq!(["-1e30", "1/3", "12345678.9", "1e-400"].map(shown), ["-1e30", "0.333333", "12,345,679", "1e-400"]);
    }

    #[test]
    fn numbers_and_times_read_easily() {
        assert_eq!(["-1234567", "1234.5", "0.12345"].map(grouped), ["-1,234,567", "1,234.5", "0.12345"]);
        assert_eq!([0.0001, 0.5, 90.0, 9000.0, 1e12].map(duration), ["1 ms", "0.5 s", "90 s", "2.5 h", "32,000 years"]);
    }
}
