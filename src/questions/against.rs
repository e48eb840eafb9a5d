//! The claim that checks the table of an `Ask` against a published one.

use itertools::Itertools;

use crate::scenario::{Data, Fields};

/// A published table, and how to read it where its headers do not say. The fields are keys of a `[[claim]]`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Against {
    /// The table's path, or the name under which it will be [attached](crate::Scenario::attach).
    pub file: String,
    /// Which table of a workbook or a web page, by its name or its number.
    pub sheet: Option<String>,
    /// What each column is, from the left, such as `key`, `count` or `skip`. If it is empty, the headers say.
    pub roles: Vec<String>,
    /// The header of the one column to check.
    pub published_column: Option<String>,
    /// Which of our columns that is, such as `count`.
    pub column: Option<String>,
    /// Each of our keys that has another header there, with that header.
    pub key_columns: Vec<(String, String)>,
    /// What bare numbers are: `%`, `one_in`, `odds` or `plain`.
    pub unit: Option<String>,
    /// Each of their words with our label. A word that stands several times names a group of rows.
    pub labels: Vec<(String, String)>,
    /// The decimal mark.
    pub decimal: Option<String>,
    /// The accuracy that the source claims: a number, or a percentage of each figure such as `2%`.
    pub tolerance: Option<String>,
    /// The unit that the figures were rounded to.
    pub round_to: Option<f64>,
    /// The number of trials behind the figures, if the source estimated them. It is the claim's `samples`.
    pub source_samples: Option<u64>,
    /// Whether the counts are of real deals, so that their sum is the size of that sample.
    pub observed: bool,
}

impl Against {
    /// The claim about the table of this name.
    pub(super) fn claim(&self, table: &str) -> Fields {
        let mut claim = Fields::new().with("name", table).with("table", table).with("file", self.file.as_str());
        let texts = [
            ("sheet", &self.sheet),
            ("tolerance", &self.tolerance),
            ("published_column", &self.published_column),
            ("column", &self.column),
            ("unit", &self.unit),
            ("decimal", &self.decimal),
        ];
        for (key, text) in texts {
            if let Some(text) = text {
                claim.add(key, text.as_str());
            }
        }
        if !self.roles.is_empty() {
            claim.add("roles", self.roles.clone());
        }
        if let Some(unit) = self.round_to {
            claim.add("round_to", Data::Number(format!("{unit:?}")));
        }
        if let Some(samples) = self.source_samples {
            claim.add("samples", Data::Number(samples.to_string()));
        }
        if self.observed {
            claim.add("observed", Data::Truth(true));
        }

        let mut key_columns = Fields::new();
        for (key, header) in &self.key_columns {
            key_columns.add(key, header.as_str());
        }
        let mut labels = Fields::new();
        for theirs in self.labels.iter().map(|(theirs, _)| theirs).unique() {
            let pairs = self.labels.iter().filter(|(own, _)| own == theirs);
            labels.add(theirs, pairs.map(|(_, ours)| ours.as_str()).collect_vec());
        }
        claim.with("key_columns", key_columns).with("labels", labels)
    }
}
