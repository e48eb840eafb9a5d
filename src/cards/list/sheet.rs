//! What a spreadsheet adds to a list: a header, and errors in its cells.

use crate::base::suggest::plain_words;

const COUNT_COLUMNS: [&str; 6] = ["count", "quantity", "qty", "amount", "copies", "number"];
const NAME_COLUMNS: [&str; 3] = ["name", "card", "cardname"];
const CELL_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!"];

/// The number of columns, if the line is a header with one for the copies and one for the name.
pub fn header_width(text: &str) -> Option<usize> {
    let cells: Vec<String> = text.split([',', ';', '\t']).map(|cell| plain_words(cell).concat()).collect();
    let has_one_of = |names: &[&str]| cells.iter().any(|cell| names.contains(&cell.as_str()));
    (has_one_of(&COUNT_COLUMNS) && has_one_of(&NAME_COLUMNS)).then_some(cells.len())
}

/// Such a line starts as a comment does, but it was a card.
pub fn starts_with_error(text: &str) -> bool {
    CELL_ERRORS.iter().any(|error| text.starts_with(error))
}
