//! Small pieces of the page. Users' text passes through `html!`, which escapes it, or through a function here.

use maud::{Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;

use crate::base::units::grouped;
use crate::output::table::Table;
use crate::output::view::View;
use crate::scenario::{Scenario, Wording};

const NOT_IN_ADDRESS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'&').add(b'\'').add(b'<').add(b'>').add(b'?').add(b'`');

pub fn count(count: usize) -> String {
    grouped(&count.to_string())
}

pub fn anchor(scenario: &Scenario) -> String {
    format!("scenario-{}", utf8_percent_encode(scenario.name(), NOT_IN_ADDRESS))
}

/// No name has a `/`, so no two anchors are alike.
pub fn table_anchor(scenario: &Scenario, table: &Table) -> String {
    format!("{}/{}", anchor(scenario), utf8_percent_encode(table.name(), NOT_IN_ADDRESS))
}

pub fn link(scenario: &Scenario, text: &str) -> Markup {
    html! { a href={ "#" (anchor(scenario)) } { (text) } }
}

/// The link holds the bytes of the table's CSV file.
pub fn download(table: &Table, file_name: &str, label: &str) -> Markup {
    let address = format!("data:text/csv;charset=utf-8,{}", utf8_percent_encode(&table.to_csv(), NOT_IN_ADDRESS));
    html! { a.download download=(file_name) href=(address) { (label) } }
}

/// Without a `<`, nothing in the data can end its element.
pub fn embedded(data: &impl Serialize) -> Markup {
    let json = serde_json::to_string(data).expect("the page's data has text for keys").replace('<', "\\u003c");
    html! { script type="application/json" { (PreEscaped(json)) } }
}

/// A message, with what it has in backticks set as code.
pub fn message(text: &str) -> Markup {
    html! { @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
}

/// What was dealt, under which condition, and what was asked, as rows of a `dl`.
pub fn terms(wording: &Wording) -> Markup {
    let list = |items: &[String]| html! { dd { @for item in items { code { (item) } " " } } };
    html! {
        @if !wording.deal.is_empty() {
            dt { "Deal" } (list(&wording.deal))
            dt { "Condition" } @if wording.given.is_empty() { dd { "None" } } @else { (list(&wording.given)) }
        }
        @if !wording.asked.is_empty() { dt { "Question" } (list(&wording.asked)) }
        @if !wording.parameters.is_empty() { dt { "Parameters" } (list(&wording.parameters)) }
    }
}

/// What a command would print.
pub fn view(view: &View) -> String {
    let markup = html! {
        section.box {
            @if !view.title.is_empty() { h3 { (view.title) } }
            @if !view.rows.is_empty() { (plain_table(view)) }
            @for note in &view.notes { p { (message(note)) } }
        }
    };
    markup.into_string()
}

pub fn plain_table(view: &View) -> Markup {
    let is_numeric: Vec<bool> = (0..view.header.len()).map(|column| view.is_numeric(column)).collect();
    let class = |column: usize| is_numeric[column].then_some("number");
    html! {
        .scroll tabindex="0" {
            table {
                thead { tr { @for (at, name) in view.header.iter().enumerate() { th class=[class(at)] { (name) } } } }
                tbody {
                    @for row in &view.rows {
                        tr { @for (at, cell) in row.iter().enumerate() { td class=[class(at)] { (cell) } } }
                    }
                }
            }
        }
    }
}
