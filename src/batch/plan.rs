//! What `plan` says of a table or a claim.

use crate::engine::Account;
use crate::scenario::Scenario;

/// How a table or a claim would be computed. One whose points or values take different techniques has one for each.
#[derive(Clone, Debug)]
pub struct Plan {
    subject: String,
    is_claim: bool,
    account: Account,
    reason: String,
}

impl Plan {
    pub(super) fn new(scenario: &Scenario, subject: &str, is_claim: bool, account: Account) -> Plan {
        let reason = account.explanation.describe(&scenario.source);
        Plan { subject: subject.to_owned(), is_claim, account, reason }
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
        self.account.points
    }

    /// Whether the deals are counted, not sampled.
    pub fn is_exact(&self) -> bool {
        self.account.explanation.is_exact
    }

    /// The technique in a word or two, for people to read.
    pub fn technique(&self) -> &str {
        &self.account.explanation.technique
    }

    /// Why that technique, for people to read.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// A rough time on one thread.
    pub fn seconds(&self) -> f64 {
        self.account.cost.in_seconds()
    }
}
