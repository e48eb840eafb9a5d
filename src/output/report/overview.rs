//! The top of the report: what was verified, and what was contradicted.

use itertools::Itertools;
use maud::{Markup, html};

use super::chapter::Chapter;
use super::claims::{self, Listed};
use super::parts::{count, download, link, message};
use crate::claims::{Check, Verdict};
use crate::output::checks::checks_table;

const VERDICTS: [(Verdict, &str); 6] = [
    (Verdict::Confirmed, "rounds to the figure, or meets its bound or tolerance"),
    (Verdict::Consistent, "within sampling error"),
    (Verdict::Near, "off by less than one in the last digit"),
    (Verdict::Contradicted, "further off than that"),
    (Verdict::Inconclusive, "no value, or too small a sample"),
    (Verdict::Unchecked, "in a table, and not set against any of ours"),
];

/// `failed` has the scenarios that gave no results, and why.
pub fn render(chapters: &[Chapter], failed: &[(String, String)]) -> Markup {
    let checks = chapters.iter().flat_map(|chapter| &chapter.checks).collect_vec();
    html! {
        section #overview {
            @if checks.is_empty() {
                p.lead { "No published figure was checked: there is no " code { "[[claim]]" } "." }
            } @else {
                (headline(&checks))
            }
            @if !failed.is_empty() {
                .alert {
                    p { "These scenarios gave no results, and nothing on this page counts them:" }
                    ul { @for (name, cause) in failed { li { strong { (name) } ": " (message(cause)) } } }
                }
            }
            (listing(chapters, "Failed claims", |check| !check.passed))
            (listing(chapters, "Known errata", is_erratum))
            (listing(chapters, "Differences of model", is_difference))
            @if chapters.len() > 1 { (contents(chapters)) }
            @if !checks.is_empty() { p { (download(&checks_table(checks), "claims.csv", "Download all verdicts as CSV")) } }
        }
    }
}

fn is_explained(check: &Check) -> bool {
    check.passed && check.erratum.correct.is_some()
}

fn is_erratum(check: &Check) -> bool {
    is_explained(check) && check.erratum.differs.is_none()
}

fn is_difference(check: &Check) -> bool {
    is_explained(check) && check.erratum.differs.is_some()
}

fn headline(checks: &[&Check]) -> Markup {
    let verdicts = checks.iter().counts_by(|check| check.verdict);
    let having = |verdict| verdicts.get(&verdict).copied().unwrap_or(0);
    let verified = checks.iter().filter(|check| check.verdict.agrees()).count();
    let failures = checks.iter().filter(|check| !check.passed).count();
    let errata = checks.iter().filter(|check| is_erratum(check)).count();
    let differences = checks.iter().filter(|check| is_difference(check)).count();
    html! {
        p.lead {
            "Figures checked: " (count(checks.len() - having(Verdict::Unchecked))) ". Verified: " strong.agrees { (count(verified)) }
            ". Contradicted: " strong.contradicted { (count(having(Verdict::Contradicted))) } "."
        }
        @if failures > 0 {
            p.alert { "Claims that failed: " (count(failures)) ". The scenarios give no confirmed correction for them." }
        }
        p {
            @if failures == 0 { "No claim failed. " }
            @if errata > 0 { "Known errata, whose corrections the computed values confirm: " (count(errata)) ". " }
            @if differences > 0 { "Differences of model, which need not be errors of the source: " (count(differences)) "." }
        }
        ul.tiles {
            @for (verdict, meaning) in VERDICTS {
                li.(claims::tone(verdict)).none[having(verdict) == 0] {
                    strong { (count(having(verdict))) } " " span { (verdict) } " " small { (meaning) }
                }
            }
        }
    }
}

fn listing(chapters: &[Chapter], heading: &str, is_listed: fn(&Check) -> bool) -> Markup {
    let mut groups = Vec::new();
    for chapter in chapters {
        let listed = claims::listed(chapter, is_listed).into_iter().map(Listed::elsewhere).collect_vec();
        if !listed.is_empty() {
            groups.push((Some(link(chapter.scenario, chapter.title())), listed));
        }
    }
    html! { @if !groups.is_empty() { h2 { (heading) ": " (count(groups.iter().map(|(_, checks)| checks.len()).sum())) } (claims::render(&groups)) } }
}

fn contents(chapters: &[Chapter]) -> Markup {
    let cell = |chapter: &Chapter, is_counted: fn(&Check) -> bool, tone: &str| {
        let found = chapter.checks.iter().filter(|check| is_counted(check)).count();
        html! { td.number.(tone) { @if found > 0 { (count(found)) } } }
    };
    html! {
        h2 { "Scenarios" }
        nav.scroll.whole {
            table.contents {
                thead { tr { th { "scenario" } th.number { "verified" } th.number { "contradicted" } th.number { "failed" } } }
                tbody {
                    @for chapter in chapters {
                        tr {
                            td { (link(chapter.scenario, chapter.title())) }
                            (cell(chapter, |check| check.verdict.agrees(), "agrees"))
                            (cell(chapter, |check| check.verdict == Verdict::Contradicted, "contradicted"))
                            (cell(chapter, |check| !check.passed, "contradicted"))
                        }
                    }
                }
            }
        }
    }
}
