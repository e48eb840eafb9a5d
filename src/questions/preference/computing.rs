//! Runs the scenarios that a question about preference is made of.

use crate::base::error::Result;
use crate::batch::{Observer, Options, Runner};
use crate::output::Table;
use crate::scenario::{Fields, Method, Scenario};

/// What the caller lends to a question.
#[derive(Clone, Copy)]
pub struct Computing<'a> {
    /// Only the seed and the threads are used: a question chooses its own methods and samples.
    pub options: &'a Options,
    pub observer: &'a dyn Observer,
}

impl Computing<'_> {
    pub fn seed(self) -> u64 {
        self.options.settings.seed()
    }

    /// The one table of a scenario, counted.
    pub fn count(self, scenario: &Fields) -> Result<Table> {
        self.run(scenario, Options::new().method(Method::Exact))
    }

    /// The one table of a scenario, from so many deals.
    pub fn sample(self, scenario: &Fields, deals: u64) -> Result<Table> {
        self.run(scenario, Options::new().method(Method::Sample).samples(deals).seed(self.seed()))
    }

    fn run(self, scenario: &Fields, options: Options) -> Result<Table> {
        let options = Options { threads: self.options.threads, is_patient: true, ..options };
        let scenario = Scenario::from_fields("open_play", scenario)?;
        Ok(Runner::new(&options, self.observer)?.run(&scenario)?.remove(0))
    }
}
