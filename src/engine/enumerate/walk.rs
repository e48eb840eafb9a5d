//! Goes through the cases of an enumeration, a column at a time.
//!
//! A pattern picks one group of holdings for each part, with sizes that fit the places. Its cases are the Cartesian
//! product of those groups, counted through like the digits of a mixed-radix number. The longest group changes fastest,
//! so that rows are filled by copying.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::case_space::{CaseSpace, room};
use super::holdings::{self, Holdings};
use super::shares::{Sizes, fits, minus};
use crate::base::vector::{Level, ROWS};
use crate::engine::tally::Weight;
use crate::expr::columns::{Machine, Program};

pub struct CaseWalk<W> {
    parts: Vec<Vec<(Sizes, Holdings<W>)>>,
    patterns: Vec<SizePattern>,
    /// Positions are counted as if every arrangement of interchangeable parts were visited.
    pub positions: u128,
    /// The arrangements of interchangeable parts that a deal stands for if its parts all differ.
    arrangements: u32,
    is_weighted: bool,
    /// The planes in which places may have been given the same card; none without ranges.
    clashing_planes: usize,
}

struct SizePattern {
    start: u128,
    digits: Vec<Digit>,
}

#[derive(Clone, Copy)]
struct Digit {
    part: u16,
    group: u32,
    /// Whether its part is interchangeable with that of the digit before. Its value is then never below that digit's.
    is_tied: bool,
}

/// A walk that is cut into chunks.
pub struct ChunkedWalk<W> {
    walk: Arc<CaseWalk<W>>,
    /// In positions.
    chunk_size: u128,
}

impl<W: Weight> ChunkedWalk<W> {
    pub fn new(walk: impl Into<Arc<CaseWalk<W>>>, chunk_size: u128) -> ChunkedWalk<W> {
        ChunkedWalk { walk: walk.into(), chunk_size }
    }

    pub fn chunks(&self) -> u64 {
        self.walk.positions.div_ceil(self.chunk_size) as u64
    }

    /// As [`CaseWalk::run`], for the positions of one chunk.
    pub fn run(&self, chunk: u64, rows: &mut RowBuffer<W>, sink: &mut impl Sink<W>) -> u64 {
        let start = u128::from(chunk) * self.chunk_size;
        self.walk.run(start..start + self.chunk_size, rows, sink)
    }
}

/// A machine and the rows that have been put into it.
pub struct RowBuffer<'p, W> {
    pub machine: Machine<'p>,
    weights: Vec<W>,
    filled: usize,
}

impl<'p, W: Weight> RowBuffer<'p, W> {
    pub fn new(program: &'p Program) -> RowBuffer<'p, W> {
        RowBuffer { machine: Machine::new(program, Level::current()), weights: vec![W::one(); ROWS], filled: 0 }
    }
}

/// Receives a machine that has run, its number of live rows, and their weights unless all are one.
pub trait Sink<W>: FnMut(&Machine, usize, Option<&[W]>) {}
impl<W, F: FnMut(&Machine, usize, Option<&[W]>)> Sink<W> for F {}

impl<W: Weight> CaseWalk<W> {
    pub fn new(space: &CaseSpace) -> CaseWalk<W> {
        let (all_room, planes) = (room(&space.layout), space.layout.free.planes());
        let mut later_room = all_room.clone();
        space.floor.into_iter().for_each(|(place, least)| later_room[place] -= least);
        let room_of = |part: usize| if part == 0 { &all_room } else { &later_room };
        let mut parts = space
            .parts
            .iter()
            .enumerate()
            .map(|(at, part)| holdings::list::<W>(part, room_of(at), planes))
            .collect_vec();
        space.floor.into_iter().for_each(|(place, least)| parts[0].retain(|(sizes, _)| sizes[place] >= least));

        let ranges = &space.layout.ranges;
        parts.extend(ranges.iter().map(|(place, range)| holdings::of_range(range, *place, all_room.len(), planes)));
        let families = space.families.iter().copied().chain(space.parts.len()..parts.len()).collect_vec();

        let arrangements = space.arrangements();
        let is_weighted =
            arrangements > 1 || !ranges.is_empty() || space.parts.iter().flatten().any(|class| class.len() > 1);
        let mut walk = CaseWalk {
            parts,
            patterns: Vec::new(),
            positions: 0,
            arrangements,
            is_weighted,
            clashing_planes: if ranges.is_empty() { 0 } else { planes },
        };
        walk.add_patterns(&families, &mut Vec::new(), &all_room);
        walk
    }

    fn add_patterns(&mut self, families: &[usize], groups: &mut Vec<usize>, room: &[u16]) {
        let part = groups.len();
        if part == self.parts.len() {
            return self.add_pattern(families, groups);
        }
        let first = (0..part).rfind(|&earlier| families[earlier] == families[part]).map_or(0, |twin| groups[twin]);
        let is_exact =
            self.parts[part].first().is_some_and(|(sizes, _)| sizes.iter().sum::<u16>() == room.iter().sum::<u16>());
        // Groups are sorted by their sizes, so a part that has to fill the places finds its one group directly.
        let candidates = match self.parts[part].binary_search_by(|(sizes, _)| sizes[..].cmp(room)) {
            Ok(only) if is_exact => only.max(first)..only + 1,
            _ if is_exact => 0..0,
            _ => first..self.parts[part].len(),
        };
        for group in candidates {
            let sizes = &self.parts[part][group].0;
            if fits(sizes, room) {
                let room = minus(room, sizes);
                groups.push(group);
                self.add_patterns(families, groups, &room);
                groups.pop();
            }
        }
    }

    fn add_pattern(&mut self, families: &[usize], groups: &[usize]) {
        let key = |&part: &usize| (self.parts[part][groups[part]].1.len(), families[part], groups[part]);
        let order = (0..groups.len()).sorted_by_key(key).collect_vec();
        let digit = |(at, part): (usize, &usize)| Digit {
            part: *part as u16,
            group: groups[*part] as u32,
            is_tied: at > 0 && key(&order[at - 1]) == key(part),
        };
        let pattern = SizePattern { start: self.positions, digits: order.iter().enumerate().map(digit).collect() };
        self.positions += order.iter().map(|part| key(part).0 as u128).product::<u128>();
        self.patterns.push(pattern);
    }

    fn holdings(&self, digit: Digit) -> &Holdings<W> {
        &self.parts[usize::from(digit.part)][digit.group as usize].1
    }

    /// Runs the machine on the deals at `positions`. Returns how many rows that took.
    pub fn run(&self, positions: Range<u128>, rows: &mut RowBuffer<W>, sink: &mut impl Sink<W>) -> u64 {
        let first = self.patterns.partition_point(|pattern| pattern.start <= positions.start).saturating_sub(1);
        let mut count = 0;
        for pattern in self.patterns[first..].iter().take_while(|pattern| pattern.start < positions.end) {
            let own = positions.start.saturating_sub(pattern.start)..positions.end - pattern.start;
            count += self.run_pattern(&pattern.digits, own, rows, sink);
        }
        self.flush(rows, sink);
        count
    }

    fn run_pattern(
        &self,
        digits: &[Digit],
        positions: Range<u128>,
        rows: &mut RowBuffer<W>,
        sink: &mut impl Sink<W>,
    ) -> u64 {
        let (&last, outer) = digits.split_last().expect("a case space has a part");
        let inner = self.holdings(last);
        let mut turns = positions.start / inner.len() as u128;
        let (mut position, mut values) = (turns * inner.len() as u128, vec![0; outer.len()]);
        for (values, &digit) in values.iter_mut().zip(outer).rev() {
            let len = self.holdings(digit).len() as u128;
            (*values, turns) = ((turns % len) as usize, turns / len);
        }
        let (mut base, mut count, mut is_done) = (vec![0; inner.columns.len()], 0, turns > 0);
        while position < positions.end && !is_done {
            if let Some((weight, arrangements, run)) = self.gather(outer, &values, &mut base) {
                let from = positions.start.saturating_sub(position) as usize;
                let to = (positions.end - position).min(inner.len() as u128) as usize;
                // A holding equal to the one on the tied digit before it stands for fewer arrangements.
                let tie = values.last().copied().filter(|_| last.is_tied);
                let spans = [
                    (tie.map_or(0..0, |tie| tie..tie + 1), arrangements / (run + 1)),
                    (tie.map_or(0, |tie| tie + 1)..to, arrangements),
                ];
                for (span, arrangements) in spans {
                    let span = span.start.max(from)..span.end.min(to);
                    if !span.is_empty() {
                        count += span.len() as u64;
                        self.copy(inner, span, &base, &weight.times(&arrangements.into()), rows, sink);
                    }
                }
            }
            position += inner.len() as u128;
            is_done = values.iter_mut().zip(outer).rev().all(|(values, &digit)| {
                *values = if *values + 1 == self.holdings(digit).len() { 0 } else { *values + 1 };
                *values == 0
            });
        }
        count
    }

    /// Joins the holdings on the outer digits into `base`. Gives their weight, their arrangements and the length of the
    /// run of equal holdings at the end, or `None` if another arrangement stands for this one.
    fn gather(&self, digits: &[Digit], values: &[usize], base: &mut [u16]) -> Option<(W, u32, u32)> {
        if (1..digits.len()).any(|at| digits[at].is_tied && values[at] < values[at - 1]) {
            return None;
        }
        let (mut weight, mut arrangements, mut run) = (W::one(), self.arrangements, 1);
        base.fill(0);
        for (at, &digit) in digits.iter().enumerate() {
            let holdings = self.holdings(digit);
            run = if digit.is_tied && values[at] == values[at - 1] { run + 1 } else { 1 };
            arrangements /= run;
            weight = weight.times(&holdings.weights[values[at]]);
            base.iter_mut()
                .zip(&holdings.columns)
                .for_each(|(base, column)| *base |= column.get(values[at]).unwrap_or(&0));
        }
        Some((weight, arrangements, run))
    }

    fn copy(
        &self,
        inner: &Holdings<W>,
        mut span: Range<usize>,
        base: &[u16],
        weight: &W,
        rows: &mut RowBuffer<W>,
        sink: &mut impl Sink<W>,
    ) {
        while !span.is_empty() {
            let count = span.len().min(ROWS - rows.filled);
            let (from, to) = (span.start..span.start + count, rows.filled..rows.filled + count);
            for ((column, own), &base) in rows.machine.deals().cards.iter_mut().zip(&inner.columns).zip(base) {
                match own.get(from.clone()) {
                    Some(own) => column[to.clone()].iter_mut().zip(own).for_each(|(bits, own)| *bits = own | base),
                    None => column[to.clone()].fill(base),
                }
            }
            if self.is_weighted {
                rows.weights[to].iter_mut().zip(&inner.weights[from]).for_each(|(row, own)| *row = own.times(weight));
            }
            (span.start, rows.filled) = (span.start + count, rows.filled + count);
            if rows.filled == ROWS {
                self.flush(rows, sink);
            }
        }
    }

    fn flush(&self, rows: &mut RowBuffer<W>, sink: &mut impl Sink<W>) {
        if rows.filled > 0 {
            let (dealt, empty) = rows.machine.deals().live.split_at_mut(std::mem::take(&mut rows.filled));
            dealt.fill(1);
            empty.fill(0);
            for plane in 0..self.clashing_planes {
                let (deals, mut taken) = (rows.machine.deals(), [0; ROWS]);
                for cards in deals.cards.iter().skip(plane).step_by(self.clashing_planes) {
                    for row in 0..ROWS {
                        deals.live[row] &= u16::from(taken[row] & cards[row] == 0);
                        taken[row] |= cards[row];
                    }
                }
            }
            let live = rows.machine.run();
            sink(&rows.machine, live, self.is_weighted.then_some(&rows.weights));
        }
    }
}
