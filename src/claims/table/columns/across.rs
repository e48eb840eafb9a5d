//! The key whose values head the columns of a grid.

use itertools::Itertools;

use super::{Columns, HeaderKey, Place};
use crate::base::sheet::folded;
use crate::base::source::Located;
use crate::claims::table::cells::split_brackets;
use crate::claims::table::heading::{Heading, mentions};
use crate::claims::table::keys::{KeyKind, KeyReader};
use crate::claims::table::layout::Header;

/// The part of a header that is a value of the key: `4`, `5 cards`, or the brackets of `Probability (7 cards)`.
pub(super) fn header_key(header: &Header, key: &KeyReader) -> Option<HeaderKey> {
    let (own, above) = (header.text.value.as_str(), header.above.as_str());
    let is_value = |text: &str| key.has_label(text) || !Heading::read(text).is_plain && key.fits(text);
    let found = |text: &str, rest: String| HeaderKey { text: Located::new(text.to_owned(), header.text.span), rest };
    if let Some((head, inside)) = split_brackets(own) {
        for (value, rest) in [(head, inside), (inside, head)] {
            if is_value(value) && Heading::read(rest).kind.is_some() {
                return Some(found(value, format!("{above} {rest}")));
            }
        }
    }
    if is_value(own) {
        return Some(found(own, above.to_owned()));
    }
    if let Some(value) =
        own.strip_suffix('%').map(|head| head.trim_end_matches([' ', ','])).filter(|head| key.has_label(head))
    {
        return Some(found(value, format!("{above} %")));
    }
    is_value(above).then(|| found(above, own.to_owned()))
}

/// A header of a grid that is no value of its key, such as `Total`.
fn unmatched(header: &Header) -> HeaderKey {
    let names_kind = Heading::read(&header.text.value).kind.is_some();
    match names_kind && !header.above.is_empty() {
        true => {
            HeaderKey { text: Located::new(header.above.clone(), header.text.span), rest: header.text.value.clone() }
        }
        false => HeaderKey { text: header.text.clone(), rest: header.above.clone() },
    }
}

impl Columns<'_> {
    /// Finds the key whose values head the columns, if the table is a grid.
    pub(super) fn place_key_across(&mut self) {
        let Columns { layout, request, .. } = *self;
        if layout.is_our_list {
            return;
        }
        let free = self.free_columns().into_iter().map(|column| &layout.header[column]).collect_vec();
        let open = self.open_keys();
        let mut candidates = Vec::new();
        for (at, key) in request.keys.iter().enumerate().filter(|&(at, _)| self.places[at] == Place::Nowhere) {
            let fitting = free.iter().filter(|header| header_key(header, key).is_some()).count();
            // `At least one ace` reads as a group of keys, but heads figures if the only key is in the first column.
            let is_prose = |header: &&Header| {
                let has_number = header.text.value.contains(|c: char| c.is_ascii_digit());
                header_key(header, key).is_none_or(|own| !has_number && !key.has_label(&own.text.value))
            };
            if open == [at] && layout.holds(0, key) && free.iter().all(is_prose) {
                continue;
            }
            if fitting > 0 && (key.kind != KeyKind::Name || key.is_needed || open.len() < free.len()) {
                candidates.push((at, fitting));
            }
        }
        let mut best = candidates.into_iter().max_set_by_key(|&(at, fitting)| (open.contains(&at), fitting));
        if best.len() > 1 {
            let is_named = |at: usize, text: &str| {
                let name = request.header_of(&request.keys[at]);
                mentions(text, name) || folded(text) == folded(name)
            };
            let corner = &layout.header[0].text.value;
            let (down, across) = corner.split_once(['\\', '/']).unwrap_or((corner, ""));
            let is_above =
                |at: usize| is_named(at, across.trim()) || free.iter().any(|header| is_named(at, &header.above));
            best = best.into_iter().max_set_by_key(|&(at, _)| {
                let can_be_down = layout.holds(0, &request.keys[at]);
                (is_above(at), !is_named(at, down), !can_be_down, request.pivot() == Some(at))
            });
        }
        if let [(key, _), _, ..] = best[..] {
            self.refusal = self.given.iter().all(Option::is_none).then(|| self.unclear(key, 0));
        }
        if let Some(&(key, _)) = best.last() {
            self.places[key] = Place::Across;
        }
    }

    /// In a grid, the key in the header of a column. Beside its keys there may be a column of another kind, such as notes.
    pub(super) fn key_above(&self, column: usize) -> Option<HeaderKey> {
        let key = self.key_across().filter(|_| self.is_free(column))?;
        let header = &self.layout.header[column];
        let has_figures = self.layout.lines.iter().any(|line| line.styles[column].is_figure());
        let may_be_key = |own: &HeaderKey| {
            let is_other = Heading::read(&own.text.value).kind.is_some()
                || !has_figures && self.request.preview.values_are_numbers;
            !is_other || self.request.is_key(&own.text.value)
        };
        header_key(header, &self.request.keys[key]).or_else(|| Some(unmatched(header)).filter(may_be_key))
    }
}
