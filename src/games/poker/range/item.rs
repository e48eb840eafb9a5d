//! One item of a range as it is written, and what a message offers in its place.

use itertools::Itertools;

use super::error::RangeError;
use crate::base::error::{BadInput, Error};

/// The signs between hands and their weight.
pub const WEIGHT_MARKS: [char; 2] = [':', '@'];

#[derive(Clone, Copy)]
pub struct WrittenItem<'a> {
    pub hands: &'a str,
    /// With its mark, as `:0.5`. Empty if there is none.
    pub weight: &'a str,
}

impl WrittenItem<'_> {
    pub fn of(text: &str) -> WrittenItem<'_> {
        let (hands, weight) = text.split_at(text.find(WEIGHT_MARKS).unwrap_or(text.len()));
        WrittenItem { hands, weight }
    }

    /// Other hands with this item's weight, quoted for a message.
    pub fn offer(self, hands: impl IntoIterator<Item = String>) -> String {
        format!("`{}`", hands.into_iter().map(|hands| hands + self.weight).join(", "))
    }

    pub fn two_readings(self, help: String) -> Error {
        RangeError::TwoReadings(format!("{}{}", self.hands, self.weight)).error().help(help)
    }
}
