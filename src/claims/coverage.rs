//! Works out how much of a published table was checked, and what to tell the user of how it was read.

use itertools::Itertools;

use super::reading::{Reading, listed};
use super::table::{Grid, Role};
use super::trust::Judged;
use super::{Claim, Verdict};

/// Fewer figures say nothing of the question that a table answers.
const FEWEST_FOR_A_WARNING: usize = 4;

impl Reading {
    pub(super) fn new(claim: &Claim, judged: &[Judged], grid: Grid) -> Reading {
        let table = claim.published();
        let checks = || judged.iter().flat_map(|own| &own.checks);
        let mut reading = Reading {
            file: table.source.name.clone(),
            grid,
            figures: table.figures.len() + table.unread.len() + table.waived,
            checked: checks().filter(|check| check.computed.is_some()).count(),
            unchecked: Vec::new(),
            left_out: Vec::new(),
            remarks: Vec::new(),
        };
        for (at, Judged { series, checks, .. }) in judged.iter().enumerate() {
            let unread = table.unread.iter().filter(|unread| unread.series == Some(at)).count();
            let unchecked = unread + checks.iter().filter(|check| check.computed.is_none()).count();
            if unchecked > 0 {
                let under = if series.name.is_empty() { "of" } else { "under" };
                reading.unchecked.push(format!("{unchecked} {under} {}", series.shown()));
            }
            match series.role {
                Role::Skip => reading.left_out.push(format!("{} (waived)", series.shown())),
                Role::Pays => reading.left_out.push(format!("{} (pays)", series.shown())),
                Role::Other(content) if !content.is_empty() => {
                    reading.left_out.push(format!("{} ({content})", series.shown()))
                }
                _ => {}
            }
        }
        reading.left_out.extend(table.unchosen.iter().cloned());
        reading.left_out.extend(table.waived_lines.iter().map(|line| format!("line {line} (a comment)")));
        let lines = table.unread.iter().filter(|unread| unread.series.is_none());
        reading.unchecked.extend(lines.map(|unread| format!("line {}", unread.line)));

        if !table.is_in_our_form || !table.skipped_lines.is_empty() {
            reading.remarks.push(reading.description(claim, judged));
        }
        if reading.checked + table.waived < reading.figures {
            reading.remarks.extend(reading.grid.lines());
            reading.remarks.push(format!("if a role is wrong, or to waive a column, {}", reading.grid.advice()));
        }
        for own in judged {
            let agreement = own.agreement();
            if agreement.nearly_all_differ() && agreement.agreeing + agreement.differing >= FEWEST_FOR_A_WARNING {
                let (file, series) = (&reading.file, own.series.shown());
                reading.remarks.push(format!(
                    "warning: {file}: nearly all of {series} differ, so the table may answer another question"
                ));
            }
        }
        reading
    }

    fn description(&self, claim: &Claim, judged: &[Judged]) -> String {
        let (table, is_of_frequencies) = (claim.published(), claim.context.question.is_of_frequencies());
        let is_checked = |own: &&Judged| own.checks.iter().any(|check| check.verdict != Verdict::Unchecked);
        let series = judged.iter().filter(is_checked).map(|own| &own.series);
        let is_chart = claim.context.question.strategy.is_some();
        let series = series.map(|series| {
            let meaning = if is_chart { "the best options" } else { series.meaning(is_of_frequencies) };
            format!("{} as {meaning}", series.shown())
        });
        let mut text =
            format!("{}: read {}", self.file, table.key_places.iter().cloned().chain(series).unique().join(", "));
        if !self.left_out.is_empty() {
            text += &format!("; left out {}", listed(&self.left_out));
        }
        if !table.skipped_lines.is_empty() {
            text += &format!("; skipped as text: line {}", listed(&table.skipped_lines));
        }
        text
    }
}
