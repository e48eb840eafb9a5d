//! Finds the column of a key that no header names.

use itertools::Itertools;

use super::across::header_key;
use super::{Columns, OUR_COLUMNS, Place};
use crate::base::error::Result;
use crate::base::sheet::folded;
use crate::claims::table::cells::Style;
use crate::claims::table::heading::{Heading, bound_sign, is_ordinal, mentions};
use crate::claims::table::keys::{KeyKind, KeyReader};
use crate::claims::table::role::{Given, Role};

/// A whole number with more characters is sooner a count than a key.
const LONGEST_KEY: usize = 3;

/// How much a column looks like that of a key. The fields are in order of importance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    has_labels: bool,
    names_the_key: bool,
    names_no_figures: bool,
    names_no_rank: bool,
    has_no_decimals: bool,
    has_words_or_small_numbers: bool,
}

impl Columns<'_> {
    /// Gives each open key the one column that is most like it. Where two are alike, the table is refused.
    pub(super) fn place_open_keys(&mut self) -> Result<()> {
        while let Some(&first) = self.open_keys().first() {
            let candidates = self.open_keys().into_iter().map(|key| self.likeliest_columns(key)).collect_vec();
            let is_sure = |columns: &Vec<usize>| {
                columns.len() == 1 && candidates.iter().filter(|own| *own == columns).count() == 1
            };
            if let Some(at) = candidates.iter().position(is_sure) {
                let key = self.open_keys()[at];
                self.places[key] = Place::Down(candidates[at][0]);
                continue;
            }
            let rivals = &candidates[0];
            let likeliest = rivals.iter().copied().rev().max_by_key(|&column| self.is_in_expression(first, column));
            let refusal = likeliest.map_or_else(|| self.missing(first), |column| self.unclear(first, column));
            self.places[first] =
                likeliest.map(Place::Down).or_else(|| self.values_in_order(first)).ok_or(refusal.clone())?;
            self.refusal.get_or_insert(refusal);
            // What could be a key is unlikely to be a figure.
            rivals.iter().for_each(|&rival| self.given[rival] = Some(Given::Role(Role::Skip)));
        }
        Ok(())
    }

    /// Whether a column's header is a word of the expression of a key, as `Aces` is of `len(hand & aces)`.
    fn is_in_expression(&self, key: usize, column: usize) -> bool {
        let context = self.request.context;
        let by = context.question.by.iter().find(|(name, _)| name.value == self.request.keys[key].name);
        let text = by.and_then(|(_, own)| context.scenario.source.text.get(own.span.start..own.span.end));
        text.is_some_and(|text| mentions(text, &self.layout.header[column].text.value))
    }

    /// If no header names our values, the advice gives them to the last columns.
    fn values_in_order(&mut self, key: usize) -> Option<Place> {
        if self.request.keys[key].kind != KeyKind::Name || self.layout.is_our_list {
            return None;
        }
        let (free, values) = (self.free_columns(), &self.request.context.question.values);
        for (&column, (name, _)) in free[free.len().checked_sub(values.len())?..].iter().zip(values) {
            self.given[column] = Some(Given::Value(name.clone()));
        }
        Some(Place::InRoles)
    }

    fn likeliest_columns(&self, key: usize) -> Vec<usize> {
        let Columns { layout, request, .. } = *self;
        let reader = &request.keys[key];
        let (free, open) = (self.free_columns(), self.open_keys().len());
        let mut columns = free.iter().copied().filter(|&column| self.may_be_key(column, reader)).collect_vec();
        // The last column left holds the figures.
        if columns.len() == free.len()
            && columns.len() > 1
            && !self.likeness(columns[columns.len() - 1], reader).has_labels
        {
            columns.pop();
        }
        let holding = columns.iter().copied().filter(|&column| layout.holds(column, reader));
        let best = holding.max_set_by_key(|&column| self.likeness(column, reader));
        // Keys that match nothing are named one by one, which says more than a refusal.
        let is_text = |&column: &usize| open == 1 && layout.lines.iter().all(|line| !line.styles[column].is_figure());
        if best.is_empty() { columns.into_iter().filter(is_text).take(1).collect() } else { best }
    }

    fn has_style(&self, column: usize, is_wanted: impl Fn(Style) -> bool) -> bool {
        self.layout.lines.iter().any(|line| is_wanted(line.styles[column]))
    }

    fn may_be_key(&self, column: usize, reader: &KeyReader) -> bool {
        let Columns { layout, request, .. } = *self;
        let (header, likeness) = (&layout.header[column], self.likeness(column, reader));
        let is_ours = layout.is_our_list && OUR_COLUMNS.contains(&folded(&header.text.value).as_str());
        let is_of_grid = self.key_across().is_some_and(|key| {
            header_key(header, &request.keys[key]).is_some() || column > 0 && KeyReader::is_sum(&header.text.value)
        });
        let is_asked_for = request.published_column().is_some_and(|name| layout.column(name, &[]) == Some(column));
        if header.is_in_brackets || is_ours || is_of_grid || is_asked_for {
            return false;
        }
        // The first column may hold keys under `Count` or `At least`, and `2 to 3` is a group there and no odds.
        let heading = Heading::read(&header.text.value);
        let is_free_of_figures = match column {
            0 if heading.names_other_figures() => bound_sign(&header.text.value).is_some(),
            0 => likeness.names_no_figures || likeness.has_no_decimals || reader.kind == KeyKind::Parameter,
            _ => {
                likeness.names_no_figures && !heading.names_other_figures() && !self.has_style(column, Style::has_unit)
            }
        };
        likeness.has_labels || is_free_of_figures
    }

    fn likeness(&self, column: usize, reader: &KeyReader) -> Likeness {
        let header = &self.layout.header[column].text.value;
        let mut cells = self.layout.lines.iter().map(|line| &line.cells[column].value);
        Likeness {
            has_labels: cells.clone().any(|cell| reader.has_label(cell)),
            names_the_key: mentions(header, &reader.name),
            names_no_figures: !Heading::read(header).is_plain,
            names_no_rank: !is_ordinal(header),
            has_no_decimals: !self.has_style(column, |style| style == Style::Decimal),
            has_words_or_small_numbers: self.has_style(column, |style| style == Style::Text)
                || cells.all(|cell| cell.len() <= LONGEST_KEY),
        }
    }
}
