//! Printings that stay in a card's name, as in `Nora CCC 185` and `Hex (Set1 #508)`.
//!
//! Such a name means the copies of that printing, and the bare name means those of all.

use crate::base::number::is_digits;

/// A name may end as `Unit RX 78` does by chance. So at least one name in so many must end like that.
const NAMES_PER_PRINTING: usize = 4;
const LONGEST_CODE: usize = 8;

/// The name of each of these cards without its printing.
pub fn bare_names<'a>(cards: &'a [(String, usize)]) -> Vec<&'a str> {
    let with_codes = cards.iter().filter(|(name, _)| before_set_and_number(name).is_some()).count();
    let has_codes = with_codes * NAMES_PER_PRINTING >= cards.len();
    let bare = |name: &'a str| before_brackets(name).or(before_set_and_number(name).filter(|_| has_codes));
    cards.iter().map(|(name, _)| bare(name).unwrap_or(name)).collect()
}

/// `Name (Set1 #508)`, `Name (#508)`, `Name (SVI 81)`, `Name (M10:146)`.
fn before_brackets(text: &str) -> Option<&str> {
    let (name, printing) = text.strip_suffix(')')?.rsplit_once(" (")?;
    let is_printing = match printing.split_once('#') {
        Some((_, number)) => is_collector_number(number),
        None => printing.split_once([' ', ':']).is_some_and(|(set, number)| is_set(set) && is_collector_number(number)),
    };
    is_printing.then_some(name)
}

/// `Name SVI 81`, as Pokémon's clients write it. `PH` after the number marks a foil.
fn before_set_and_number(text: &str) -> Option<&str> {
    let (rest, number) = text.strip_suffix(" PH").unwrap_or(text).rsplit_once(' ')?;
    let (name, set) = rest.rsplit_once(' ')?;
    match set {
        _ if !is_collector_number(number) => None,
        _ if is_set(set) => Some(name),
        // Basic energy has a set such as `Energy` or `XYEnergy`, or none.
        _ if set.ends_with("Energy") => Some(if name.ends_with("Energy") { name } else { rest }),
        _ => None,
    }
}

/// `SVI`, `PR-SV`, `A1a`, `sv4`. A code is in capitals or has a digit, as a word of a name does not.
fn is_set(word: &str) -> bool {
    let is_code = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') && !is_digits(word);
    let is_no_word = word == word.to_uppercase() || word.contains(|c: char| c.is_ascii_digit());
    (2..=LONGEST_CODE).contains(&word.len()) && is_code && is_no_word
}

/// `81`, `TG05`, `77a`.
fn is_collector_number(word: &str) -> bool {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    is_digits(digits.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(digits))
}
