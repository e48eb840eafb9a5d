//! Published figures beside computed ones, each pair with a small chart of its intervals.

use itertools::Itertools;
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::chapter::Chapter;
use super::marks::by_attention;
use super::parts::{anchor, count, table_anchor};
use crate::claims::{Check, Comparison, Verdict};
use crate::output::checks::outcome;

/// Of a longer list the page shows this many, those that need attention first.
const LISTED: usize = 1000;
const WIDTH: f64 = 140.0;
const MARGIN: f64 = 8.0;

/// The class that colours a verdict.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Contradicted => "contradicted",
        Verdict::Inconclusive | Verdict::Unchecked => "inconclusive",
        _ => "agrees",
    }
}

/// A row of a list of claims.
pub struct Listed<'a> {
    check: &'a Check,
    id: Option<String>,
    /// The anchor that it links to.
    target: Option<String>,
}

impl Listed<'_> {
    /// For a list outside its chapter. A figure that has no cell links to its row in the chapter.
    pub fn elsewhere(self) -> Self {
        Listed { check: self.check, id: None, target: self.target.or(self.id) }
    }
}

/// Rows for the chapter's own list, each with a link to its cell if it has one.
pub fn listed<'a>(chapter: &'a Chapter, is_listed: fn(&Check) -> bool) -> Vec<Listed<'a>> {
    let mut first_marks = FxHashMap::default();
    for mark in &chapter.marks {
        first_marks.entry(mark.check).or_insert(mark);
    }
    let mut listed = Vec::new();
    for (at, check) in chapter.checks.iter().enumerate().filter(|(_, check)| is_listed(check)) {
        let id = Some(format!("{}//{at}", anchor(chapter.scenario)));
        let target = first_marks.get(&at).map(|mark| {
            let (table, _) = &chapter.tables[mark.table];
            format!("{}/{}", table_anchor(chapter.scenario, table), mark.row)
        });
        listed.push(Listed { check, id, target });
    }
    listed
}

/// Each group may have a heading, and starts with its failed claims.
pub fn render(groups: &[(Option<Markup>, Vec<Listed>)]) -> Markup {
    html! {
        p.legend {
            span { span.key.published {} "published figure" }
            span { span.key.band {} "values that it stands for" }
            span { span.key.computed {} "computed value" }
            span { "Whiskers are 95% intervals, and each row has its own scale." }
        }
        .scroll.tall.claim-list tabindex="0" {
            table.claims {
                thead {
                    tr {
                        th { "claim" } th.number { "published" } th.number { "computed" }
                        th { "published against computed" } th { "verdict" }
                    }
                }
                @for (heading, checks) in groups {
                    tbody {
                        @if let Some(heading) = heading { tr.group { th colspan="5" { (heading) } } }
                        (rows(checks))
                    }
                }
            }
        }
    }
}

fn rows(checks: &[Listed]) -> Markup {
    let mut listed = checks.iter().sorted_by_key(|own| own.check.passed).collect_vec();
    if listed.len() > LISTED {
        listed.sort_by_key(|own| by_attention(own.check));
        listed.truncate(LISTED);
    }
    html! {
        @for check in &listed { (row(check)) }
        @if checks.len() > LISTED {
            tr { td colspan="5" { (count(checks.len() - LISTED)) " more are in the CSV file of all verdicts." } }
        }
    }
}

fn row(Listed { check, id, target }: &Listed) -> Markup {
    let note = check.note();
    html! {
        tr.claim id=[id] {
            td.name {
                @match target {
                    Some(target) => a href={ "#" (target) } { code { (check.name) } },
                    None => code { (check.name) },
                }
                @if !note.is_empty() { " " small { (note) } }
                @if !check.source.is_empty() { " " small.source { "Source: " (check.source) } }
            }
            td.number data-label="published" { (check.published) }
            td.number data-label="computed" { (check.as_printed) }
            td.gap { @if let Some(comparison) = &check.comparison { (chart(comparison)) } }
            td.verdict.(if check.passed { tone(check.verdict) } else { "failed" }) { (outcome(check)) }
        }
    }
}

/// The published figure above, and the computed value below it.
fn chart(comparison: &Comparison) -> Markup {
    let Comparison { figure, band, source_interval, own_interval, .. } = *comparison;
    let ends = source_interval.into_iter().chain(own_interval).flat_map(<[f64; 2]>::from);
    let places = [0.0, figure].into_iter().chain(band.0).chain(band.1).chain(ends);
    let (low, high) = places.minmax().into_option().unwrap_or_default();
    if !(high - low).is_finite() {
        return html! {};
    }
    let x = |place: f64| match high > low {
        true => (MARGIN + (WIDTH - 2.0 * MARGIN) * (place - low) / (high - low)).round(),
        false => WIDTH / 2.0,
    };
    let (left, right) = (band.0.map_or(0.0, x), band.1.map_or(WIDTH, x));
    let whisker = |interval: Option<(f64, f64)>, y: i32, class: &str| {
        let line = interval.map(|(from, to)| format!("M{} {}v6m0 -3H{}m0 -3v6", x(from), y - 3, x(to)));
        html! { @if let Some(line) = line { path.whisker.(class) d=(line) {} } }
    };
    html! {
        svg width=(WIDTH) height="24" aria-hidden="true" {
            rect.band x=(left) width=((right - left).max(1.0)) height="24" {}
            (whisker(source_interval, 7, "published"))
            path.published d={ "M" (x(figure)) " 2l5 5-5 5-5-5z" } {}
            (whisker(own_interval, 18, "computed"))
            circle.computed cx=(x(0.0)) cy="18" r="4" {}
        }
    }
}
