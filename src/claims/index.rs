//! Finds the computed value that a published figure is about: that of one row, or the sum of a group.

use std::ops::Bound;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::column::Column;
use super::error::ClaimError;
use super::table::{KeyKind, KeyReader, Listed, Rows};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::engine::{Answer, Decision, Estimate, Gradient, PointAnswer, Quantity, Row};
use crate::expr::compile::{Meaning, Scalar};
use crate::scenario::Context;

/// Among so few rows a search is quicker than sorting them into buckets, which a long sweep would do at every point.
const FEW_ROWS: usize = 8;

/// Some rows, by one key.
#[derive(Clone, Copy)]
pub enum Pick<'a> {
    /// The key has one value, and the published table leaves it out.
    Only,
    Among(&'a Rows),
    AnyOf(&'a Listed<'a>),
    NoneOf(&'a Listed<'a>),
}

#[derive(Clone)]
pub struct Found {
    pub estimate: Result<Estimate>,
    pub meaning: Meaning,
    pub is_sampled: bool,
    /// If it is one row, that row's keys as results show them.
    pub keys: Option<Vec<String>>,
    /// Whether no deal has those keys, so that the value is zero.
    pub is_absent: bool,
    /// Whether it is a sum over a sweep or over values, which need not make up a whole.
    pub is_loose_sum: bool,
    /// If it is a group of a strategy table.
    pub decision: Option<Arc<Decision>>,
}

impl Found {
    fn of(row: &Row, point: &PointAnswer, column: Column, keys: Option<Vec<String>>) -> Found {
        Found {
            estimate: column.of(row, point),
            meaning: row.meaning.clone(),
            is_sampled: row.samples.is_some(),
            keys,
            is_absent: row.counts.is_some() && row.members.is_zero(),
            is_loose_sum: false,
            decision: row.decision.clone(),
        }
    }
}

/// The rows of an answer, by their keys.
pub struct Index<'a> {
    context: &'a Context<'a>,
    readers: &'a [KeyReader],
    /// In the order of the sweep.
    points: &'a [PointAnswer],
    /// For each axis, the place of each of its values, as results show them.
    places_on_axes: Vec<FxHashMap<String, usize>>,
    /// For each point and value, and each set of `by` keys that are picked singly.
    groupings: FxHashMap<Grouping, FxHashMap<Vec<String>, Bucket<'a>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Grouping {
    point: usize,
    cell: usize,
    is_single: Vec<bool>,
}

/// Rows that agree in the single keys, in the table's order.
struct Bucket<'a> {
    rows: Vec<&'a Row>,
    /// The hits of the rows before each place, so that a range of rows is one subtraction.
    hits_before: Vec<Number>,
}

impl Pick<'_> {
    fn single(&self) -> Option<&str> {
        if let Pick::Among(Rows::One(key)) = self { Some(key) } else { None }
    }

    fn contains(&self, key: &Scalar) -> bool {
        match self {
            Pick::Only => true,
            Pick::Among(rows) => rows.contain(key),
            Pick::AnyOf(listed) => listed.contains(key),
            Pick::NoneOf(listed) => !listed.contains(key),
        }
    }

    /// The keys that it picks from those that there are.
    fn of(&self, keys: &[Scalar]) -> Vec<String> {
        match self.single() {
            Some(key) => vec![key.to_owned()],
            None => keys.iter().filter(|key| self.contains(key)).map(Scalar::to_string).collect(),
        }
    }
}

impl<'a> Index<'a> {
    pub fn new(context: &'a Context, readers: &'a [KeyReader], answer: &'a Answer) -> Index<'a> {
        let mut places_on_axes = Vec::new();
        for axis in context.sweep.axes() {
            places_on_axes.push(axis.values.iter().map(Scalar::to_string).zip(0..).collect());
        }
        Index { context, readers, points: &answer.points, places_on_axes, groupings: FxHashMap::default() }
    }

    /// The point that has these keys. The first axis changes slowest.
    fn point_at(&self, keys: &[String]) -> &'a PointAnswer {
        let mut index = 0;
        for ((axis, places), key) in self.context.sweep.axes().zip(&self.places_on_axes).zip(keys) {
            index = index * axis.values.len() + places[key];
        }
        &self.points[index]
    }

    /// `picks` has one entry for each key column. A key that could occur but never does gives zero. One that could not
    /// is an error.
    pub fn find(&mut self, picks: &[Pick], column: Column) -> Result<Found> {
        let mut parts =
            self.find_by_point(picks, |index, point, cell, by| Ok(vec![index.find_at(point, cell, by, column)?]))?;
        let is_one_part = |(pick, reader): (&Pick, &KeyReader)| {
            reader.kind == KeyKind::By || matches!(pick, Pick::Only | Pick::Among(Rows::One(_)))
        };
        match picks.iter().zip(self.readers).all(is_one_part) {
            true => Ok(parts.remove(0)),
            false => Ok(Found { is_loose_sum: true, ..sum(parts, &[Quantity::Probability, Quantity::Count])? }),
        }
    }

    /// Each row that is picked, on its own.
    pub fn find_each(&mut self, picks: &[Pick], column: Column) -> Result<Vec<Found>> {
        self.find_by_point(picks, |index, point, cell, by| {
            let is_picked =
                |row: &&Row| row.cell == cell && by.iter().zip(&row.keys).all(|(pick, key)| pick.contains(key));
            let found =
                |row: &Row| Found::of(row, point, column, Some(row.keys.iter().map(Scalar::to_string).collect()));
            let singles = by.iter().filter_map(Pick::single).map(str::to_owned).collect_vec();
            let rows = index.bucket(point, cell, by, &singles).map_or(&[][..], |bucket| &bucket.rows);
            Ok(rows.iter().copied().filter(is_picked).map(found).collect())
        })
    }

    /// What `find_rows` gives for each point and value that is picked. It is handed the picks of the `by` keys.
    fn find_by_point(
        &mut self,
        picks: &[Pick],
        find_rows: impl Fn(&mut Self, &'a PointAnswer, usize, &[Pick]) -> Result<Vec<Found>>,
    ) -> Result<Vec<Found>> {
        for (pick, reader) in picks.iter().zip(self.readers) {
            if let Pick::Among(Rows::Unknown { written, help }) = pick {
                let (column, key) = (reader.name.clone(), written.clone());
                return Err(ClaimError::UnknownKey { column, key, help: help.clone() }.into());
            }
        }
        let by_start = self.readers.iter().take_while(|reader| reader.kind == KeyKind::Parameter).count();
        let (axis_picks, rest) = picks.split_at(by_start);
        let (by_picks, name_pick) = rest.split_at(self.context.question.by.len());

        let mut parts = Vec::new();
        let cells = self.cells(name_pick.first());
        for at in self.places(axis_picks)? {
            let point = self.point_at(&at);
            for &cell in &cells {
                for mut found in find_rows(self, point, cell, by_picks)? {
                    if let Some(keys) = &mut found.keys {
                        keys.splice(..0, at.iter().cloned());
                        keys.extend(self.context.question.values.get(cell).map(|(name, _)| name.value.clone()));
                    }
                    parts.push(found);
                }
            }
        }
        Ok(parts)
    }

    /// The points of the sweep that are picked, as their keys.
    fn places(&self, picks: &[Pick]) -> Result<Vec<Vec<String>>> {
        let mut choices = Vec::new();
        for ((axis, places), pick) in self.context.sweep.axes().zip(&self.places_on_axes).zip(picks) {
            let keys = pick.of(&axis.values);
            if let Some(key) = keys.iter().find(|&key| !places.contains_key(key)) {
                return Err(ClaimError::NoSuchRow { column: axis.name.to_string(), key: key.clone() }.into());
            }
            choices.push(keys);
        }
        Ok(choices.into_iter().multi_cartesian_product().collect())
    }

    /// Which of the question's values are picked.
    fn cells(&self, pick: Option<&Pick>) -> Vec<usize> {
        let Some(pick) = pick else { return vec![0] };
        let names = self.context.question.values.iter().map(|(name, _)| name.value.as_str());
        match pick.single() {
            Some(single) => names.positions(|name| name == single).collect(),
            None => names.positions(|name| pick.contains(&Scalar::Text(name.into()))).collect(),
        }
    }

    /// The rows that have the keys which are picked singly.
    fn bucket(
        &mut self,
        point: &'a PointAnswer,
        cell: usize,
        picks: &[Pick],
        singles: &[String],
    ) -> Option<&Bucket<'a>> {
        let is_single = picks.iter().map(|pick| pick.single().is_some()).collect();
        let grouping = Grouping { point: point.index, cell, is_single };
        self.groupings.entry(grouping).or_insert_with_key(|grouping| buckets(point, grouping)).get(singles)
    }

    fn find_at(&mut self, point: &'a PointAnswer, cell: usize, picks: &[Pick], column: Column) -> Result<Found> {
        let singles = picks.iter().filter_map(Pick::single).map(str::to_owned).collect_vec();
        let is_single = singles.len() == picks.len();
        let found = |row: &Row| Found::of(row, point, column, is_single.then(|| singles.clone()));
        if is_single && point.rows.len() <= FEW_ROWS {
            let has_keys = |row: &Row| row.keys.iter().zip(&singles).all(|(key, single)| key.to_string() == *single);
            if let Some(row) = point.rows.iter().find(|row| row.cell == cell && has_keys(row)) {
                return Ok(found(row));
            }
        }
        let (context, readers) = (self.context, self.readers);
        let bucket = self.bucket(point, cell, picks, &singles);
        if let (Some(bucket), true) = (bucket, is_single) {
            return Ok(found(bucket.rows[0]));
        }
        let Some(tallied) = point.tallied.as_ref().filter(|_| !point.is_impossible()) else {
            return Err(ClaimError::NoDeals.into());
        };
        let by_readers = readers.iter().filter(|reader| reader.kind == KeyKind::By);
        for ((pick, meaning), reader) in picks.iter().zip(&tallied.key_meanings).zip(by_readers) {
            // A label may be one of another point of the sweep only.
            if let (Some(key), Meaning::Label(labels), None) = (pick.single(), meaning, bucket)
                && labels.code(key).is_none()
            {
                return Err(ClaimError::NoSuchRow { column: reader.name.clone(), key: key.to_owned() }.into());
            }
        }
        let is_number_of_deals = || {
            let mut estimates =
                point.rows.iter().filter(|row| row.cell == cell).filter_map(|row| row.estimate.as_ref().ok());
            estimates.next().is_some_and(|estimate| estimate.quantity == Quantity::Count && !estimate.is_sampled)
        };
        let is_whole_table = !picks.is_empty() && picks.iter().all(|pick| matches!(pick, Pick::Among(Rows::All)));
        match bucket {
            // A sample need not show that every deal is in some row.
            Some(bucket) if is_whole_table && column == Column::Value && bucket.rows[0].counts.is_some() => {
                let estimate = Ok(Estimate::exact(Number::ONE, Quantity::Probability));
                Ok(Found { estimate, is_sampled: false, ..found(bucket.rows[0]) })
            }
            None if !context.question.values.is_empty() && !is_number_of_deals() => Err(ClaimError::NeverOccurs.into()),
            None => Ok(found(&tallied.row_of_hits(&Number::ZERO))),
            Some(bucket) if bucket.rows[0].counts.is_some() => {
                let mut row = tallied.row_of_hits(&bucket.hits(picks));
                row.estimate.iter_mut().for_each(|estimate| estimate.gradient = bucket.gradient(picks));
                Ok(found(&row))
            }
            // A probability within a group is conditional on it, so only numbers of deals add up.
            Some(bucket) => sum(bucket.picked(picks).map(found).collect(), &[Quantity::Count]),
        }
    }
}

fn buckets<'a>(point: &'a PointAnswer, grouping: &Grouping) -> FxHashMap<Vec<String>, Bucket<'a>> {
    let mut buckets = FxHashMap::default();
    let is_of_groups = grouping.is_single.contains(&false);
    for row in point.rows.iter().filter(|row| row.cell == grouping.cell) {
        let singles = row.keys.iter().zip(&grouping.is_single).filter(|(_, is_single)| **is_single);
        let singles = singles.map(|(key, _)| key.to_string()).collect();
        let bucket =
            buckets.entry(singles).or_insert_with(|| Bucket { rows: Vec::new(), hits_before: vec![Number::ZERO] });
        if is_of_groups {
            bucket.hits_before.push(&bucket.hits_before[bucket.rows.len()] + &row.members);
        }
        bucket.rows.push(row);
    }
    buckets
}

impl<'a> Bucket<'a> {
    fn picked(&self, picks: &[Pick]) -> impl Iterator<Item = &'a Row> {
        let is_picked =
            |row: &&Row| picks.iter().zip(&row.keys).all(|(pick, key)| pick.single().is_some() || pick.contains(key));
        self.rows.iter().copied().filter(is_picked)
    }

    /// Of the sum of the rows that are picked.
    fn gradient(&self, picks: &[Pick]) -> Option<Box<Gradient>> {
        let gradient_of = |row: &'a Row| row.estimate.as_ref().ok()?.gradient.as_deref();
        // Most answers have none, and are spared the search.
        gradient_of(self.rows[0])?;
        Gradient::sum(self.picked(picks).map(gradient_of))
    }

    fn hits(&self, picks: &[Pick]) -> Number {
        let groups = picks.iter().enumerate().filter(|(_, pick)| pick.single().is_none());
        let Ok((at, Pick::Among(Rows::Between { low, high }))) = groups.exactly_one() else {
            return self.picked(picks).map(|row| row.members.clone()).sum();
        };
        // The rows are in the order of the one key in which they differ.
        let rows_within = |high: Bound<Number>| {
            let up_to = Rows::Between { low: Bound::Unbounded, high };
            self.rows.partition_point(|row| up_to.contain(&row.keys[at]))
        };
        let start = match low {
            Bound::Included(low) => rows_within(Bound::Excluded(low.clone())),
            Bound::Excluded(low) => rows_within(Bound::Included(low.clone())),
            Bound::Unbounded => 0,
        };
        &self.hits_before[rows_within(high.clone())] - &self.hits_before[start]
    }
}

/// The sum of values that are exact, and all of one of the kinds that add up.
fn sum(parts: Vec<Found>, additive: &[Quantity]) -> Result<Found> {
    let estimates: Vec<Estimate> = parts.into_iter().map(|part| part.estimate).try_collect()?;
    let quantity = estimates.iter().map(|estimate| estimate.quantity).all_equal_value().ok();
    let Some(quantity) = quantity.filter(|quantity| additive.contains(quantity)) else {
        return Err(ClaimError::NotAdditive.error());
    };
    if estimates.iter().any(|estimate| estimate.is_sampled || estimate.source_error.is_some()) {
        return Err(ClaimError::SampledSum.error());
    }
    let gradient = Gradient::sum(estimates.iter().map(|estimate| estimate.gradient.as_deref()));
    let total = estimates.into_iter().map(|estimate| estimate.value).sum();
    Ok(Found {
        estimate: Ok(Estimate { gradient, ..Estimate::exact(total, quantity) }),
        meaning: Meaning::Number,
        is_sampled: false,
        keys: None,
        is_absent: false,
        is_loose_sum: false,
        decision: None,
    })
}
