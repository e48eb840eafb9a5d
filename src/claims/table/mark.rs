//! Settles the decimal mark of a table's figures. Its columns need not have the same one.

use itertools::Itertools;

use super::columns::Columns;
use super::heading::{Heading, Kind};
use super::layout::Layout;
use super::role::Role;
use super::series::{Basis, Series};
use crate::base::number::printed::marks_shown;
use crate::claims::figure::Figure;
use crate::scenario::DecimalMark;

/// Gives each series its mark, and returns the one that the whole table shows.
pub fn settle(columns: &Columns, series: &mut [Series]) -> Option<DecimalMark> {
    let layout = columns.layout;
    let mut in_table = Vec::new();
    for own in series.iter_mut() {
        let texts = figures(layout, own);
        let seen = texts.iter().flat_map(|text| marks_shown(text)).collect_vec();
        let says_count = own.basis == Basis::Roles || Heading::read(&own.name).kind == Some(Kind::Count);
        let by_role = || by_role(own.role, &texts).filter(|_| own.role == Role::Count && says_count);
        own.decimal = if seen.is_empty() { by_role() } else { seen.iter().copied().all_equal_value().ok() };
        in_table.extend(seen);
    }
    // Every mark now has three digits after it.
    if in_table.is_empty() && !columns.is_in_our_form {
        let judged = || series.iter().filter(|own| own.role.is_judged());
        in_table.extend(judged().filter_map(|own| by_role(own.role, &figures(layout, own))));
        // English words in a figure come with English marks.
        let is_english = |text: &str| text.contains(',') && (text.contains(" in ") || text.contains(" to "));
        if in_table.is_empty() && judged().flat_map(|own| figures(layout, own)).any(is_english) {
            in_table.push(DecimalMark::Point);
        }
    }
    let of_table = in_table.into_iter().all_equal_value().ok();
    for own in series {
        own.decimal = own.decimal.or(of_table);
    }
    of_table
}

fn figures<'a>(layout: &'a Layout, series: &Series) -> Vec<&'a str> {
    let places = layout.lines.iter().cartesian_product(&series.members);
    let figures = places.filter(|&(line, &column)| line.styles[column].is_figure());
    figures.map(|(line, &column)| line.cells[column].value.as_str()).collect()
}

/// A count has no decimals, and a percentage has no thousands.
fn by_role(role: Role, texts: &[&str]) -> Option<DecimalMark> {
    let mark = texts.iter().filter_map(|text| mark_in(text)).all_equal_value().ok()?;
    let is_percentage = role == Role::Percent;
    let is_settled = is_percentage || role == Role::Count || are_whole(texts);
    is_settled.then_some(if (mark == '.') == is_percentage { DecimalMark::Point } else { DecimalMark::Comma })
}

fn mark_in(text: &str) -> Option<char> {
    text.chars().find(|&c| c == '.' || c == ',')
}

/// Whether the marks must part thousands: nobody rounds 46 to a whole number and 72.192 to three places.
fn are_whole(texts: &[&str]) -> bool {
    let as_decimal = |text: &&str| {
        let mark = if mark_in(text) == Some(',') { DecimalMark::Comma } else { DecimalMark::Point };
        Some(Figure::parse(text, Some(mark)).ok()?.numeric?.printed.value)
    };
    let (marked, unmarked): (Vec<&str>, Vec<&str>) = texts.iter().partition(|text| mark_in(text).is_some());
    let unmarked = unmarked.iter().filter_map(as_decimal).filter(|number| *number > 1.into()).collect_vec();
    let has_ungrouped_thousands = unmarked.iter().any(|number| *number >= 1000.into());
    let has_few_digits = |number: &&_| marked.iter().filter_map(as_decimal).any(|other| other > **number);
    !has_ungrouped_thousands && unmarked.iter().min().filter(has_few_digits).is_some()
}
