//! The figures about values of a swept parameter that have not been chosen, as with `--set`.

use super::account::Published;
use super::keys::{Key, KeyReader, Rows};
use crate::scenario::ClaimSpec;

/// A sum that takes in such a value is about it too.
fn is_unchosen(key: &Key, reader: &KeyReader) -> bool {
    reader.unchosen.iter().any(|value| key.rows == Rows::Rest || key.rows.contain(value))
}

/// Whether the table has such a value in the key column `column`.
pub(super) fn occur_in(table: &Published, readers: &[KeyReader], column: usize) -> bool {
    table.read_keys(readers).is_ok_and(|keys| keys[column].iter().any(|key| is_unchosen(key, &readers[column])))
}

/// `keys` has what each text of each key column means.
pub(super) fn leave_out(table: &mut Published, spec: &ClaimSpec, readers: &[KeyReader], keys: &[Vec<Key>]) {
    for (column, (reader, keys)) in readers.iter().zip(keys).enumerate() {
        // A claim with `at` says that all its figures are for that value, so any other is a mistake.
        if spec.pinned_value(&reader.name).is_some() {
            continue;
        }
        let is_left_out: Vec<bool> = keys.iter().map(|key| is_unchosen(key, reader)).collect();
        let before = table.figures.len();
        table.figures.retain(|figure| !figure.keys[column].is_some_and(|text| is_left_out[text]));

        let left_out = before - table.figures.len();
        if left_out > 0 {
            table.waived += left_out;
            table.unchosen.push(format!("{left_out} for other values of `{}`", reader.name));
        }
    }
}
