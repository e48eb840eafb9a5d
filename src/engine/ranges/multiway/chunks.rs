//! A multiway showdown as work: from a column of boards to the counts by buckets and winners.

use std::num::Wrapping;
use std::sync::Arc;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::plan::Multiway;
use super::trios::{Hand, Standing, TILE, Tile, TrioCounter};
use crate::base::number::Number;
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::RangeHand;
use crate::engine::enumerate::{ChunkedWalk, RowBuffer};
use crate::engine::ranges::boards::{BoardColumn, DEAD, read_values};
use crate::engine::ranges::count::Count;
use crate::engine::ranges::showdown::{BOARD, NO_VALUE, PLAYERS, Winners};
use crate::engine::tally::{Aggregation, Summary};
use crate::engine::work::{Chunks, Worker};
use crate::expr::columns::Machine;

struct BoardChunks {
    plan: Multiway,
    aggregation: Arc<Aggregation>,
    walk: ChunkedWalk<u64>,
}

impl Multiway {
    pub fn into_chunks(self, aggregation: Arc<Aggregation>, chunk_size: u64) -> impl Chunks {
        BoardChunks { walk: self.boards.walk(chunk_size), plan: self, aggregation }
    }
}

impl Chunks for BoardChunks {
    fn count(&self) -> u64 {
        self.walk.chunks()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        match self.plan.count_bytes {
            2 => Box::new(BoardWorker::<Wrapping<i16>>::new(self)),
            4 => Box::new(BoardWorker::<Wrapping<i32>>::new(self)),
            _ => Box::new(BoardWorker::<Wrapping<i64>>::new(self)),
        }
    }
}

/// What a board says by itself.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct BoardKind {
    /// Its packed features.
    key: u16,
    /// The best of its values.
    winners: Winners,
}

/// The deals whose counts are kept together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Group {
    board: BoardKind,
    /// The bucket of each player.
    keys: [u16; PLAYERS],
}

/// By how the best player stands to the best value of the board, and then by the best players.
type Counts = [[u128; 1 << PLAYERS]; 3];

/// What is read of each board of a column.
struct BoardResults {
    kinds: Column<BoardKind>,
    /// The greatest of its values, or 0.
    best_values: Column<u16>,
    /// 0 in the rows that have no board.
    weights: Column<u64>,
}

/// One player's hands on a column of boards.
struct Valued<C> {
    values: Vec<Column<u16>>,
    /// The bucket of each hand. Empty if the player has no features.
    keys: Vec<Column<u16>>,
    /// On one tile of the boards.
    buckets: Vec<Bucket<C>>,
}

/// A hand is dead on the boards where it is in another bucket.
struct Bucket<C> {
    key: u16,
    hands: Vec<Hand<C>>,
}

struct BoardWorker<'a, C> {
    chunks: &'a BoardChunks,
    rows: RowBuffer<'a, u64>,
    counter: ColumnCounter<'a, C>,
}

/// Counts on one column of boards after another.
struct ColumnCounter<'a, C> {
    plan: &'a Multiway,
    machines: [Machine<'a>; PLAYERS + 1],
    boards: Box<BoardResults>,
    players: [Valued<C>; PLAYERS],
    trios: Box<TrioCounter<C>>,
    groups: FxHashMap<Group, Counts>,
}

impl<'a, C: Count> BoardWorker<'a, C> {
    fn new(chunks: &'a BoardChunks) -> Self {
        let plan = &chunks.plan;
        let valued = |player: usize| {
            let values = vec![Column([DEAD; ROWS]); plan.players[player].hands.len()];
            let keys = if plan.showdown.inputs[player].features.is_empty() { Vec::new() } else { values.clone() };
            Valued { values, keys, buckets: Vec::new() }
        };
        let kinds = Column([BoardKind::default(); ROWS]);
        let counter = ColumnCounter {
            plan,
            machines: plan.programs.each_ref().map(|program| Machine::new(program, Level::current())),
            boards: Box::new(BoardResults { kinds, best_values: Column([0; ROWS]), weights: Column([0; ROWS]) }),
            players: std::array::from_fn(valued),
            trios: TrioCounter::new(),
            groups: FxHashMap::default(),
        };
        BoardWorker { chunks, rows: RowBuffer::new(&plan.boards.program), counter }
    }
}

impl<C: Count> ColumnCounter<'_, C> {
    fn count(&mut self, walked: &Machine, weights: Option<&[u64]>) {
        for machine in &mut self.machines {
            self.plan.boards.copy(walked, machine);
        }
        if self.machines[BOARD].run() == 0 {
            return;
        }
        let boards = self.plan.boards.column(walked, self.machines[BOARD].live());
        walked.level().run(
            #[inline(always)]
            || {
                self.read_boards(weights);
                for player in 0..PLAYERS {
                    self.value_hands(player, &boards);
                }
                for first_row in (0..ROWS).step_by(TILE) {
                    self.count_tile(first_row);
                }
            },
        );
    }

    #[inline(always)]
    fn read_boards(&mut self, weights: Option<&[u64]>) {
        let (machine, readouts) = (&self.machines[BOARD], &self.plan.programs[BOARD].readouts);
        let values = || self.plan.showdown.inputs[BOARD].values.iter().zip(&readouts[1..]);
        let (boards, live, features) = (&mut *self.boards, machine.live(), machine.keys(&readouts[0]));
        boards.weights.set(|row| u64::from(live[row]) * weights.map_or(1, |weights| weights[row]));
        boards.kinds.set(|row| BoardKind { key: features[row], winners: 0 });
        boards.best_values.fill(0);
        for (value, readout) in values() {
            for (best, key) in boards.best_values.iter_mut().zip(machine.keys(readout).iter()) {
                *best = key.wrapping_add(value.shift).max(*best);
            }
        }
        for (at, (value, readout)) in values().enumerate() {
            let keys = machine.keys(readout);
            for row in 0..ROWS {
                let leads = keys[row].wrapping_add(value.shift) == boards.best_values[row];
                boards.kinds[row].winners |= Winners::from(leads) << (PLAYERS + at);
            }
        }
    }

    #[inline(always)]
    fn value_hands(&mut self, player: usize, boards: &BoardColumn) {
        let (plan, valued) = (self.plan, &mut self.players[player]);
        let Some(place) = plan.players[player].place else {
            return valued.values[0].set(|row| if boards.live[row] != 0 { NO_VALUE } else { DEAD });
        };
        let (machine, readouts) = (&mut self.machines[player], &plan.programs[player].readouts);
        for (at, &hand) in plan.players[player].hands.iter().enumerate() {
            boards.run_with(hand, place, machine);
            read_values(machine, readouts.get(1), plan.showdown.inputs[player].shift(), &mut valued.values[at]);
            if let Some(keys) = valued.keys.get_mut(at) {
                keys.clone_from(machine.keys(&readouts[0]));
            }
        }
    }

    #[inline(always)]
    fn count_tile(&mut self, first_row: usize) {
        let weights = &self.boards.weights[first_row..][..TILE];
        if weights.iter().all(|&weight| weight == 0) {
            return;
        }
        for (valued, player) in self.players.iter_mut().zip(&self.plan.players) {
            valued.sort_into_buckets(&player.hands, first_row);
        }
        let best_values = &self.boards.best_values[first_row..][..TILE];
        let best_values = Tile::of(|row| C::of(best_values[row].into()));
        let board_has_values = !self.plan.showdown.inputs[BOARD].values.is_empty();
        let standings = if board_has_values { &Standing::ALL[..] } else { &[Standing::Above] };

        let [firsts, seconds, thirds] = &self.players;
        for (first, second, third) in
            iproduct!(firsts.filled_buckets(), seconds.filled_buckets(), thirds.filled_buckets())
        {
            self.trios.count([&first.hands, &second.hands, &third.hands], &best_values, standings);
            let mut start = 0;
            for alike in self.boards.kinds[first_row..][..TILE].chunk_by(|a, b| a == b) {
                let rows = start..start + alike.len();
                start = rows.end;
                // A row without a board may have any key at all.
                if weights[rows.clone()].iter().all(|&weight| weight == 0) {
                    continue;
                }
                let group = Group { board: alike[0], keys: [first.key, second.key, third.key] };
                let sums = self.groups.entry(group).or_default();
                for &standing in standings {
                    let counts = &self.trios.counts[standing as usize];
                    for (sum, counts) in sums[standing as usize].iter_mut().zip(counts).skip(1) {
                        let weighted = counts.0[rows.clone()].iter().zip(&weights[rows.clone()]);
                        *sum +=
                            weighted.map(|(count, &weight)| u128::from(count.get()) * u128::from(weight)).sum::<u128>();
                    }
                }
            }
        }
    }
}

impl<C: Count> Valued<C> {
    #[inline(always)]
    fn sort_into_buckets(&mut self, hands: &[RangeHand], first_row: usize) {
        for bucket in &mut self.buckets {
            bucket.hands.clear();
        }
        for (at, hand) in hands.iter().enumerate() {
            let tile_of = |column: &Column<u16>| column.as_chunks::<TILE>().0[first_row / TILE];
            let mut values = tile_of(&self.values[at]);
            let keys = self.keys.get(at).map_or([0; TILE], tile_of);
            while values != [DEAD; TILE] {
                let key = keys[values.iter().take_while(|&&value| value == DEAD).count()];
                let own = Tile::of(|row| C::of(if keys[row] == key { values[row] } else { DEAD }.into()));
                self.bucket(key).hands.push(Hand { slots: hand.slots, weight: C::of(hand.weight), values: own });
                for row in 0..TILE {
                    values[row] = if keys[row] == key { DEAD } else { values[row] };
                }
            }
        }
    }

    #[inline(always)]
    fn bucket(&mut self, key: u16) -> &mut Bucket<C> {
        let at = self.buckets.binary_search_by_key(&key, |bucket| bucket.key).unwrap_or_else(|at| {
            self.buckets.insert(at, Bucket { key, hands: Vec::new() });
            at
        });
        &mut self.buckets[at]
    }

    fn filled_buckets(&self) -> impl Iterator<Item = &Bucket<C>> + Clone {
        self.buckets.iter().filter(|bucket| !bucket.hands.is_empty())
    }
}

impl<C: Count> Worker for BoardWorker<'_, C> {
    fn run(&mut self, chunk: u64) -> u64 {
        let BoardChunks { plan, walk, .. } = self.chunks;
        let boards = walk.run(chunk, &mut self.rows, &mut |walked, _, weights| self.counter.count(walked, weights));
        boards * plan.players.iter().map(|player| player.hands.len() as u64).product::<u64>()
    }

    fn held_rows(&self) -> usize {
        self.counter.groups.len()
    }

    fn take(&mut self) -> Summary {
        let BoardChunks { plan, aggregation, .. } = self.chunks;
        let mut summary = Summary::default();
        for (Group { board, keys }, counts) in self.counter.groups.drain() {
            let mut by_winners = FxHashMap::<Winners, u128>::default();
            for (standing, players) in Standing::ALL.into_iter().cartesian_product(1..1 << PLAYERS) {
                let winners = match standing {
                    Standing::Above => players,
                    Standing::Level => players | board.winners,
                    Standing::Below => board.winners,
                };
                *by_winners.entry(winners).or_default() += counts[standing as usize][usize::from(players)];
            }

            let keys = keys.into_iter().chain([board.key]);
            let features = keys.zip(&plan.programs).map(|(key, own)| own.readouts[0].unpack(key.into())).collect_vec();
            for (winners, count) in by_winners.into_iter().filter(|&(_, count)| count > 0) {
                if let Some(outputs) = plan.showdown.outputs(&features, winners) {
                    aggregation.fold_all(&outputs, &(&Number::from(count) * &plan.multiplier), &mut summary);
                }
            }
        }
        summary
    }
}
