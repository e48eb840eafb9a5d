//! Leaves out the figures about values of a swept parameter that the user has not chosen, as with `--set`.

use super::account::Published;
use super::keys::{Key, Rows};
use crate::expr::compile::Scalar;
use crate::scenario::{ClaimSpec, Context};

/// For each axis of the sweep, the values that the file has and this run has not.
pub(super) fn values<'a>(spec: &ClaimSpec, context: &'a Context) -> Vec<Vec<&'a Scalar>> {
    // A claim that fixes a parameter with `at` says that all its figures are for that value.
    let is_free = |name: &str| spec.pinned_value(name).is_none();
    context.sweep.axes().map(|axis| if is_free(&axis.name) { axis.dropped_values() } else { Vec::new() }).collect()
}

/// A sum that takes in such a value is left out too. `keys` has what each text of each key column means.
pub(super) fn leave_out(table: &mut Published, keys: &[Vec<Key>], spec: &ClaimSpec, context: &Context) {
    for (at, (axis, unchosen)) in context.sweep.axes().zip(values(spec, context)).enumerate() {
        let needs_one = |key: &Key| unchosen.iter().any(|value| key.rows == Rows::Rest || key.rows.contain(value));
        let is_left_out: Vec<bool> = keys[at].iter().map(needs_one).collect();

        let before = table.figures.len();
        table.figures.retain(|figure| !figure.keys[at].is_some_and(|text| is_left_out[text]));
        let left_out = before - table.figures.len();
        if left_out > 0 {
            table.waived += left_out;
            table.unchosen.push(format!("{left_out} for other values of `{}`", axis.name));
        }
    }
}
