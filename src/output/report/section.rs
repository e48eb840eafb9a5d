//! One scenario's part of the report.

use itertools::Itertools;
use maud::{Markup, html};

use super::chapter::Chapter;
use super::claims;
use super::data::{Heading, TableData};
use super::marks::MOST_ROWS;
use super::parts::{anchor, count, download, embedded, message, plain_table, table_anchor, terms};
use crate::claims::{Check, Reading, sight_lines};
use crate::output::results::Results;
use crate::output::table::Table;
use crate::output::view::{View, provenance};
use crate::scenario::{Scenario, Wording};

/// The rows that show without the script.
const PLAIN_ROWS: usize = 50;
/// With more claims than this their list starts folded.
const OPEN_CLAIMS: usize = 12;

pub fn render(chapter: &Chapter) -> Markup {
    let Chapter { scenario, gallery, .. } = chapter;
    html! {
        section.scenario id=(anchor(scenario)) {
            h2 { (chapter.title()) }
            p.muted {
                "Scenario " code { (scenario.name()) }
                @for (name, value) in &scenario.overrides { ", with " code { (name) " = " (value) } }
                " · " a href="#overview" { "back to the top" }
            }
            (description(scenario))
            @match gallery {
                Some(Ok(gallery)) => (gallery.render(scenario)),
                Some(Err(error)) => p.muted { "No example deals: " (message(&error.message())) "." },
                None => {}
            }
            (results(chapter))
            details.box {
                summary { "The scenario file" }
                pre.scroll tabindex="0" { (scenario.source.text) }
            }
        }
    }
}

impl Chapter<'_> {
    /// The description, the tables and the verdicts, for a page that has the report's script and style. All text in it is escaped.
    pub fn to_html(&self) -> String {
        html! { (description(self.scenario)) (results(self)) }.into_string()
    }
}

fn description(scenario: &Scenario) -> Markup {
    html! { @for paragraph in scenario.description() { p.description { (message(&paragraph)) } } }
}

fn results(chapter: &Chapter) -> Markup {
    let Chapter { tables, checks, .. } = chapter;
    let verified = checks.iter().filter(|check| check.verdict.agrees()).count();
    html! {
        @for (at, (table, wording)) in tables.iter().enumerate() {
            @if let Some(results) = table.results() { (article(chapter, at, table, results, wording)) }
        }
        @if !checks.is_empty() {
            details.verdicts.box open[checks.len() <= OPEN_CLAIMS] {
                summary { "Published against computed: " (count(verified)) " of " (count(checks.len())) " verified" }
                @for line in sight_lines(checks) { p.muted { (message(&line)) } }
                @for reading in Reading::all_of(checks) { p.muted { (message(&reading.summary_without_path())) } }
                (claims::render(&[(None, claims::listed(chapter, |_| true))]))
            }
        }
    }
}

fn article(chapter: &Chapter, at: usize, table: &Table, results: &Results, wording: &Wording) -> Markup {
    let is_whole = results.row_count() <= MOST_ROWS;
    let explanations = results.answer.technique_uses.iter().map(|technique_use| &technique_use.explanation);
    let view = View::of(table, "", PLAIN_ROWS);
    let marks = chapter.marks.iter().filter(|mark| mark.table == at);
    let is_absent = |check: &&Check| check.is_absent && check.row.as_ref().is_some_and(|row| row.table == at);
    let absent = chapter.checks.iter().filter(is_absent).filter(|check| !check.verdict.agrees()).collect_vec();
    let id = table_anchor(chapter.scenario, table);
    let is_exact = explanations.clone().all(|plan| plan.is_exact);
    let heading = Heading {
        title: [chapter.title(), results.title.as_deref().unwrap_or(table.name())].join(": "),
        file: format!("{}-{}", chapter.scenario.name(), table.name()),
        parameters: wording.parameters.clone(),
    };
    html! {
        article.table.box.exact[is_exact] id=(id) data-name=(table.name()) {
            header {
                h3 { a href={ "#" (id) } title="A link to this table" { (table.name()) } @if let Some(title) = &results.title { span.muted { ": " (title) } } }
                @if is_whole { (download(table, &format!("{}.csv", heading.file), "Download CSV")) }
            }
            @for warning in table.warnings() { p.warning { "Warning: " (message(warning)) "." } }
            @if !absent.is_empty() {
                p.warning {
                    "Published, but with no row here, as no deal has the key: "
                    @for check in absent.iter().take(PLAIN_ROWS) { code { (check.name) } " " }
                    @if absent.len() > PLAIN_ROWS { "and " (count(absent.len() - PLAIN_ROWS)) " more" }
                }
            }
            .content {
                (plain_table(&view))
                @if !is_whole {
                    p.warning {
                        "These are the first of " (count(results.row_count())) " rows, and the page takes at most "
                        (count(MOST_ROWS)) ". " code { "dealodds run" } " writes them all, and " code { "--set" }
                        " narrows a sweep."
                    }
                } @else if results.row_count() > PLAIN_ROWS && view.rows.len() == PLAIN_ROWS {
                    p.muted { "These are the first rows. The CSV file has them all." }
                }
            }
            dl {
                (terms(wording))
                @if !results.answer.sights.is_empty() {
                    dt { "Choices" }
                    dd { @for sight in &results.answer.sights { div { (message(&sight.to_string())) } } }
                }
                dt { "Method" } dd { span.provenance { (provenance(results)) } " Plan: " (explanations.clone().map(|plan| &plan.technique).join(", ")) "." }
                dt { "Seed" }
                dd { @if is_exact { "None: nothing is sampled" } @else { (results.settings.seed()) } }
            }
            @if is_whole { (embedded(&TableData::new(heading, wording.best_option, results, marks, &chapter.checks))) }
        }
    }
}
