//! Gathers all that the report shows of a scenario.

use std::path::{Path, PathBuf};

use super::files::stage;
use super::runner::Runner;
use crate::base::error::{ErrorKind, Result};
use crate::output::report::{self, Chapter, Report};
use crate::scenario::Scenario;

impl Runner<'_> {
    /// `deals` is the number of example deals for each point and generator.
    pub fn chapter<'a>(&self, scenario: &'a Scenario, deals: u64) -> Result<Chapter<'a>> {
        let checks = self.with_share_of_time(if scenario.tables.is_empty() { 1 } else { 2 }).verify(scenario)?;
        let mut chapter = Chapter::new(scenario, self.run(scenario)?, checks)?;
        // The tables stand even where no deal can be shown, as under a condition that is too rare to sample.
        chapter.gallery = match self.example_deals(scenario, deals) {
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            gallery => gallery.transpose(),
        };
        Ok(chapter)
    }
}

pub fn report_path(out: &Path) -> PathBuf {
    out.join("report.html")
}

pub fn write_report(out: &Path, report: &Report) -> Result<PathBuf> {
    let path = report_path(out);
    stage(&path, |file| report::write(report, file))?.commit()?;
    Ok(path)
}
