//! The rows of the computed table that a printed key stands for.

use std::fmt;
use std::ops::Bound;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::base::number::Number;
use crate::expr::compile::Scalar;

/// Some of the rows of a computed table, by one of its keys.
#[derive(Clone, Debug, PartialEq)]
pub enum Rows {
    /// The key as results show it.
    One(String),
    Several(Vec<String>),
    Between {
        low: Bound<Number>,
        high: Bound<Number>,
    },
    All,
    /// Those that the published table does not list.
    Rest,
    Unknown {
        written: String,
        help: String,
    },
}

impl Rows {
    pub(super) fn of(keys: Vec<String>) -> Rows {
        match keys.into_iter().unique().collect_vec() {
            mut keys if keys.len() == 1 => Rows::One(keys.remove(0)),
            keys => Rows::Several(keys),
        }
    }

    /// Whether a row of the computed table is among these. What is left over depends on the other rows, and is not.
    pub fn contain(&self, key: &Scalar) -> bool {
        match (self, key) {
            (Rows::One(own), _) => *own == key.to_string(),
            (Rows::Several(own), _) => own.contains(&key.to_string()),
            (Rows::Between { low, high }, Scalar::Number(number)) => {
                std::ops::RangeBounds::contains(&(low.as_ref(), high.as_ref()), number)
            }
            (Rows::All, _) => true,
            (Rows::Between { .. } | Rows::Rest | Rows::Unknown { .. }, _) => false,
        }
    }
}

/// What follows the column's name in the name of a claim: `=2`, `=0..1`, `>=5` or `=total`.
impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Bound::{Excluded, Included, Unbounded};
        match self {
            Rows::One(key) | Rows::Unknown { written: key, .. } => write!(f, "={key}"),
            Rows::Several(keys) => write!(f, "={}", keys.join("+")),
            Rows::Between { low: Included(low), high: Unbounded } => write!(f, ">={low}"),
            Rows::Between { low: Excluded(low), high: Unbounded } => write!(f, ">{low}"),
            Rows::Between { low: Unbounded, high: Included(high) } => write!(f, "<={high}"),
            Rows::Between { low: Unbounded, high: Excluded(high) } => write!(f, "<{high}"),
            Rows::Between { low: Included(low) | Excluded(low), high: Included(high) | Excluded(high) } => {
                write!(f, "={low}..{high}")
            }
            Rows::All | Rows::Between { low: Unbounded, high: Unbounded } => f.write_str("=total"),
            Rows::Rest => f.write_str("=other"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Key {
    pub rows: Rows,
    /// Why the key may mean something else. Such a key can confirm a figure, and cannot contradict it.
    pub doubt: Option<String>,
    /// What the key stands for if it takes in a row that the table lacks, as a straight flush does a royal one.
    pub wider: Option<Rows>,
    /// Whether it is read as a suit's split, such as `3-2`.
    pub is_split: bool,
    /// The word for what its number counts, as in `2 aces`.
    pub noun: Option<String>,
}

impl From<Rows> for Key {
    fn from(rows: Rows) -> Key {
        Key { rows, doubt: None, wider: None, is_split: false, noun: None }
    }
}

/// The rows that a published table lists in one key column, which `Other` leaves out and `Total` may add up.
#[derive(Default)]
pub struct Listed<'a> {
    /// A table may list very many single keys, so they are looked up and not searched.
    singles: FxHashSet<&'a str>,
    groups: Vec<&'a Rows>,
    /// Whether one of the keys matches nothing.
    pub has_unknown: bool,
}

impl<'a> Listed<'a> {
    pub fn add(&mut self, rows: &'a Rows) {
        match rows {
            Rows::One(key) => self.singles.extend([key.as_str()]),
            Rows::Several(keys) => self.singles.extend(keys.iter().map(String::as_str)),
            Rows::Between { .. } => self.groups.push(rows),
            Rows::Unknown { .. } => self.has_unknown = true,
            Rows::All | Rows::Rest => {}
        }
    }

    pub fn contains(&self, key: &Scalar) -> bool {
        self.singles.contains(key.to_string().as_str()) || self.groups.iter().any(|rows| rows.contain(key))
    }
}
