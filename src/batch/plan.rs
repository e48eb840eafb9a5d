//! What `plan` says of a table or a claim.

use crate::engine::TechniqueUse;
use crate::scenario::Scenario;

/// How a table or a claim would be computed. One whose points or values take different techniques has one for each.
#[derive(Clone, Debug)]
pub struct Plan {
    subject: String,
    is_claim: bool,
    technique_use: TechniqueUse,
    reason: String,
}

impl Plan {
    pub(super) fn new(scenario: &Scenario, subject: &str, is_claim: bool, technique_use: TechniqueUse) -> Plan {
        let reason = technique_use.explanation.describe(&scenario.source);
        Plan { subject: subject.to_owned(), is_claim, technique_use, reason }
    }

    /// The name of the table or claim.
    pub fn name(&self) -> &str {
        &self.subject
    }

    /// Whether it is a claim, and not a table.
    pub fn is_claim(&self) -> bool {
        self.is_claim
    }

    /// How many points of the sweep take this technique.
    pub fn points(&self) -> usize {
        self.technique_use.points
    }

    /// Whether the deals are counted, not sampled.
    pub fn is_exact(&self) -> bool {
        self.technique_use.explanation.is_exact
    }

    /// The technique in a word or two, for people to read.
    pub fn technique(&self) -> &str {
        &self.technique_use.explanation.technique
    }

    /// Why that technique, for people to read.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// A rough time on one thread.
    pub fn seconds(&self) -> f64 {
        self.technique_use.cost.in_seconds()
    }
}
