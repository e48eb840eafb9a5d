//! Draws a few ranges at a time from a list of their hands that fit together, and rejects only between such groups.

use itertools::Itertools;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::proposal::{Attempts, RangeProposal, places};
use crate::base::vector::{Column, LANES, Lanes, Level, ROWS};
use crate::cards::HandRange;
use crate::engine::sample::generator::{Bound, Consumer, RandomWords, Redrawing, WordSource};
use crate::expr::graph::Layout;

/// The longest list of one range, and of several, so that the lists fit the processor's cache.
const LONGEST: usize = 1 << 15;
const LONGEST_JOINED: u64 = 1 << 13;
/// Modelled nanoseconds in an attempt: for each group, and besides.
const GROUP_COST: f64 = 1.0;
const CHECKING_COST: f64 = 1.0;

pub struct GroupedProposal {
    groups: Vec<RangeGroup>,
    /// In the order of the layout.
    ranges: Vec<GroupMember>,
    frame: BigUint,
}

/// A combination of hands is listed as many times as it weighs.
struct RangeGroup {
    length: Bound,
    /// The cards of each entry. It has room for any draw, so that none needs a check.
    slots: Box<[u64; LONGEST]>,
}

#[derive(Clone, Default)]
struct GroupMember {
    group: usize,
    /// Its cards in each entry of the group's list.
    places: Vec<[u8; 2]>,
}

/// A group while ranges join it.
struct List {
    members: Vec<usize>,
    slots: Vec<u64>,
    /// Entry after entry, the hand of each member.
    hands: Vec<u64>,
}

impl List {
    fn of_nobody() -> List {
        List { members: Vec::new(), slots: vec![0], hands: Vec::new() }
    }

    fn with(&self, member: usize, range: &HandRange) -> List {
        let size = self.members.len();
        let mut joined =
            List { members: [&self.members[..], &[member]].concat(), slots: Vec::new(), hands: Vec::new() };
        for (entry, &taken) in self.slots.iter().enumerate() {
            for hand in range.hands().iter().filter(|hand| hand.slots & taken == 0) {
                for _ in 0..hand.weight {
                    joined.slots.push(taken | hand.slots);
                    joined.hands.extend(&self.hands[entry * size..][..size]);
                    joined.hands.push(hand.slots);
                }
            }
        }
        joined
    }
}

impl GroupedProposal {
    /// `None` if a range weighs too much to be listed, or a group has no deal.
    pub fn new(layout: &Layout) -> Option<GroupedProposal> {
        let ranges = layout.ranges.iter().map(|(_, range)| &**range).enumerate();
        let mut lists: Vec<List> = Vec::new();
        for (member, range) in ranges.sorted_by_key(|(_, range)| std::cmp::Reverse(range.total_weight())) {
            if range.total_weight() > LONGEST as u64 {
                return None;
            }
            match lists.iter_mut().find(|list| list.slots.len() as u64 * range.total_weight() <= LONGEST_JOINED) {
                Some(list) => *list = list.with(member, range),
                None => lists.push(List::of_nobody().with(member, range)),
            }
        }
        if lists.iter().any(|list| list.slots.is_empty()) {
            return None;
        }

        let mut groups = Vec::new();
        let mut ranges = vec![GroupMember::default(); layout.ranges.len()];
        for list in &lists {
            for (at, &member) in list.members.iter().enumerate() {
                let hands = list.hands[at..].iter().step_by(list.members.len());
                let places = hands.map(|&slots| places(slots, layout.free.words()[0])).collect();
                ranges[member] = GroupMember { group: groups.len(), places };
            }
            let mut slots: Box<[u64; LONGEST]> = vec![0; LONGEST].try_into().expect("as long as the array");
            slots[..list.slots.len()].copy_from_slice(&list.slots);
            groups.push(RangeGroup { length: Bound::new(list.slots.len() as u16), slots });
        }
        Some(GroupedProposal { groups, ranges, frame: lists.iter().map(|list| list.slots.len()).product() })
    }
}

impl RangeProposal for GroupedProposal {
    fn frame(&self) -> &BigUint {
        &self.frame
    }

    fn attempt_cost(&self) -> f64 {
        CHECKING_COST + GROUP_COST * self.groups.len() as f64
    }

    fn attempts(&self) -> Box<dyn Attempts + '_> {
        Box::new(GroupAttempts { proposal: self, entries: vec![Column([0; ROWS]); self.groups.len()] })
    }
}

struct GroupAttempts<'a> {
    proposal: &'a GroupedProposal,
    /// Group by group, the entry that each attempt drew.
    entries: Vec<Column<u16>>,
}

impl Attempts for GroupAttempts<'_> {
    fn make(&mut self, count: usize, words: &mut RandomWords, level: Level, fitting: &mut Vec<u16>) {
        words.feed(level, DrawEntries { attempts: self, count, fitting });
    }

    fn write(&self, range: usize, attempts: &[u16], [lows, highs]: [&mut [u16]; 2]) {
        let member = &self.proposal.ranges[range];
        let entries = &self.entries[member.group];
        for ((&attempt, low), high) in attempts.iter().zip(lows).zip(highs) {
            let entry = entries[usize::from(attempt) % ROWS];
            [*low, *high] = member.places[usize::from(entry)].map(u16::from);
        }
    }
}

struct DrawEntries<'a, 'b> {
    attempts: &'a mut GroupAttempts<'b>,
    count: usize,
    fitting: &'a mut Vec<u16>,
}

impl Consumer for DrawEntries<'_, '_> {
    #[inline(always)]
    fn consume<V: Lanes>(self, words: &mut impl WordSource<V>) {
        let DrawEntries { attempts: GroupAttempts { proposal, entries }, count, fitting } = self;
        for (group, entries) in proposal.groups.iter().zip(entries.iter_mut()) {
            for block in &mut entries.blocks_mut()[..count / LANES] {
                *block = Redrawing(words).below(group.length, &mut V::splat(0)).store();
            }
        }
        let drawn: SmallVec<[DrawnEntries; 8]> = proposal
            .groups
            .iter()
            .zip(&*entries)
            .map(|(group, entries)| DrawnEntries { slots: &group.slots, entries })
            .collect();
        let cards = 2 * proposal.ranges.len() as u32;
        // With the number of groups fixed, the loop over them unrolls.
        match drawn[..] {
            [a, b] => find_fitting(&[a, b], cards, count, fitting),
            [a, b, c] => find_fitting(&[a, b, c], cards, count, fitting),
            [a, b, c, d] => find_fitting(&[a, b, c, d], cards, count, fitting),
            [a, b, c, d, e] => find_fitting(&[a, b, c, d, e], cards, count, fitting),
            [a, b, c, d, e, f] => find_fitting(&[a, b, c, d, e, f], cards, count, fitting),
            _ => find_fitting(&drawn, cards, count, fitting),
        }
    }
}

/// One group's part in some attempts.
#[derive(Clone, Copy)]
struct DrawnEntries<'a> {
    slots: &'a [u64; LONGEST],
    entries: &'a Column<u16>,
}

/// Lists in `fitting` the attempts whose groups share no card. Adding two masks with a bit in common carries, so the
/// sum then has fewer bits than `cards`.
#[inline(always)]
fn find_fitting(groups: &[DrawnEntries], cards: u32, count: usize, fitting: &mut Vec<u16>) {
    fitting.resize(ROWS, 0);
    let numbers: &mut [u16; ROWS] = fitting.first_chunk_mut().expect("it has that length");
    let mut kept = 0;
    for attempt in 0..count.min(ROWS) {
        let mut sum = 0u64;
        for group in groups {
            sum = sum.wrapping_add(group.slots[usize::from(group.entries[attempt]) % LONGEST]);
        }
        numbers[kept % ROWS] = attempt as u16;
        kept += usize::from(sum.count_ones() == cards);
    }
    fitting.truncate(kept);
}
