//! A heads-up showdown as work: the boards in chunks.

use std::num::Wrapping;
use std::sync::Arc;

use super::blockers::Blockers;
use super::counts::{Counts, PairCounter};
use super::pairwise::Pairwise;
use super::plan::HeadsUp;
use super::player::{HERO, Hands, VILLAIN};
use super::sweep::Sweep;
use crate::base::vector::ROWS;
use crate::engine::enumerate::{ChunkedWalk, RowBuffer};
use crate::engine::tally::{Aggregation, Summary};
use crate::engine::work::{Chunks, Worker};

/// Narrow counts are used if they hold at least so many boards between two flushes.
const FEWEST_BOARDS: u64 = 256;

struct BoardChunks {
    plan: HeadsUp,
    aggregation: Arc<Aggregation>,
    walk: ChunkedWalk<u64>,
    hands: [Hands; 2],
    /// `None` if the hands are compared pairwise.
    blockers: Option<Blockers>,
}

impl HeadsUp {
    pub fn into_chunks(self, aggregation: Arc<Aggregation>, chunk_size: u64) -> impl Chunks {
        let hands = self.players.each_ref().map(|player| Hands::new(player, &self.boards));
        let blockers = (!self.is_pairwise).then(|| Blockers::new(hands.each_ref().map(Hands::all)));
        BoardChunks { walk: self.boards.walk(chunk_size), plan: self, aggregation, hands, blockers }
    }
}

impl BoardChunks {
    fn pair_counter(&self) -> Box<dyn PairCounter + '_> {
        let BoardChunks { plan, hands, .. } = self;
        let Some(blockers) = &self.blockers else { return Box::new(Pairwise::new(plan, hands)) };
        let greatest = hands[HERO].heaviest_bucket().saturating_mul(hands[VILLAIN].heaviest_bucket());
        match greatest.saturating_mul(FEWEST_BOARDS) {
            ..=0xffff => Box::new(Sweep::<Wrapping<i16>, 16>::new(plan, hands, blockers, greatest)),
            0x1_0000..=0xffff_ffff => Box::new(Sweep::<Wrapping<i32>, 8>::new(plan, hands, blockers, greatest)),
            _ => Box::new(Sweep::<Wrapping<i64>, 4>::new(plan, hands, blockers, greatest)),
        }
    }
}

impl Chunks for BoardChunks {
    fn count(&self) -> u64 {
        self.walk.chunks()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let rows = RowBuffer::new(&self.plan.boards.program);
        Box::new(BoardWorker { chunks: self, rows, counter: self.pair_counter(), counts: Counts::new(&self.plan) })
    }
}

struct BoardWorker<'a> {
    chunks: &'a BoardChunks,
    rows: RowBuffer<'a, u64>,
    counter: Box<dyn PairCounter + 'a>,
    counts: Counts,
}

impl Worker for BoardWorker<'_> {
    fn run(&mut self, chunk: u64) -> u64 {
        let BoardChunks { walk, hands, .. } = self.chunks;
        // A board has no ranges, so the live rows are the first ones.
        let boards = walk.run(chunk, &mut self.rows, &mut |walked, live, weights| {
            self.counter.count(walked, &weights.unwrap_or(&[1; ROWS])[..live], &mut self.counts);
        });
        hands.iter().fold(boards, |deals, hands| deals.saturating_mul(hands.all().len() as u64))
    }

    /// Its counts are an array of a fixed size.
    fn held_rows(&self) -> usize {
        0
    }

    fn take(&mut self) -> Summary {
        self.counter.flush(&mut self.counts);
        self.counts.take(&self.chunks.plan, &self.chunks.aggregation)
    }
}
