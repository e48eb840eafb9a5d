//! The whole file of the report.

use std::io::{self, Write};

use maud::{DOCTYPE, PreEscaped, html};

use super::chapter::Chapter;
use super::{assets, overview, section};
use crate::engine::FIRST_STREAM;

/// The browser itself then refuses to fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub struct Report<'a> {
    pub chapters: Vec<Chapter<'a>>,
    /// The scenarios that gave no results, and why.
    pub failed: &'a [(String, String)],
}

/// It holds no time and no path, so the same results give the same bytes.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let title = if let [only] = &report.chapters[..] { only.title() } else { "Card probabilities" };
    let tables = report.chapters.iter().flat_map(|chapter| &chapter.tables);
    let stream = tables.filter_map(|(table, _)| table.later_stream()).max().unwrap_or(FIRST_STREAM);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) " · dealodds" }
                link rel="icon" href="data:,";
                style { (PreEscaped(assets::STYLE)) }
            }
            body {
                main {
                    h1 { (title) }
                    (overview::render(&report.chapters, report.failed))
                    @for chapter in &report.chapters { (section::render(chapter)) }
                }
                footer { "dealodds " (env!("CARGO_PKG_VERSION")) ", stream " (stream) ". Intervals are 95%." }
                script type="module" { (PreEscaped(assets::script())) }
            }
        }
    };
    writeln!(out, "{}", page.into_string())
}
