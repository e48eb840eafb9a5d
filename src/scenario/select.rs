//! Changes which tables and claims a scenario has.

use std::sync::Arc;

use super::claim::{ClaimSpec, Subject};
use super::document::{Entry, Value};
use super::fields::{Fields, check_keys};
use super::model::Scenario;
use super::question::TableSpec;
use super::syntax::parse_section;
use super::tidy::tidied;
use crate::base::error::Result;
use crate::base::source::Source;

impl Scenario {
    /// Drops its other tables, and the claims about them.
    pub fn keep_table(&mut self, name: &str) -> Result<()> {
        let kept = TableSpec::place_of(name, &self.tables).map_err(|error| error.in_source(&self.source))?;
        self.tables = vec![self.tables.swap_remove(kept)];
        self.claims.retain_mut(|claim| match &mut claim.subject {
            Subject::Table(file) => std::mem::replace(&mut file.table, 0) == kept,
            Subject::Value { .. } => true,
        });
        Ok(())
    }

    /// Drops its claims, so that their published tables are not needed.
    pub fn clear_claims(&mut self) {
        self.claims.clear();
    }

    /// Replaces its claims with one: that the published table `file` is its table `table`. The claim is named after
    /// the file. `keys` has further lines of that `[[claim]]`, such as `unit = "%"`, or is empty.
    ///
    /// ```
    /// use dealodds::{Options, Scenario};
    ///
    /// let text = "deck = 'poker'\ndeal.hand = 1\ntable = [{ name = 'aces', by = { held = 'len(hand & aces)' } }]";
    /// let mut scenario = Scenario::parse("one_card", text)?;
    /// scenario.claim_table("aces", "book", "unit = '%'")?;
    /// scenario.attach("book", "held,published\n0,92.3\n1,7.7\n")?;
    ///
    /// let checks = dealodds::verify(&scenario, &Options::new())?;
    /// assert!(checks[0].passed() && checks[1].passed());
    /// # Ok::<(), dealodds::Error>(())
    /// ```
    pub fn claim_table(&mut self, table: &str, file: &str, keys: &str) -> Result<()> {
        // The claim's messages point into the scenario's source, so the claim is listed at its end.
        let mut text = format!("{}\n", self.source.text);
        let mut claim = Fields::new().with("name", file).with("table", table).with("file", file).to_document(&mut text);
        let keys_start = text.len();
        text += &tidied(keys);
        let source = Arc::new(Source { name: self.source.name.clone(), text });

        let mut read = || {
            let keys = parse_section(&source.text[keys_start..], keys_start)?;
            if let (Value::Section(entries), Value::Section(further)) = (&mut claim.value, keys.value) {
                entries.extend(further);
            }
            check_keys(&claim)?;
            ClaimSpec::read(Entry::new(&claim, &source.text).section()?, &self.tables, self.decimal)
        };
        self.claims = vec![read().map_err(|error| error.in_source(&source))?];
        self.source = source;
        Ok(())
    }
}
