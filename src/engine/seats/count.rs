//! A dynamic program that deals one class after another. Its state is the multiset of the states of the seats'
//! machines.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::machine::{Machines, SeatState};
use super::split::SeatSplit;
use crate::base::control::Control;
use crate::base::number::Number;
use crate::engine::cost::Cost;
use crate::engine::tally::{Aggregation, Summary, Weight};
use crate::engine::technique::CountingProblem;
use crate::engine::work::{Abandoned, SavedGroup, SavedStates, Strides};

/// To share one class among the seats in one way.
const MOVE_COST: Cost = Cost::nanoseconds(110.0);
/// To work out the outputs of one last table, and to add it to the sums.
const FOLD_COST: Cost = Cost::nanoseconds(3000.0);
/// Its strides are short, since a trial ends only between two.
const SHARE_OF_A_STRIDE: f64 = 0.2;
const TABLE_BYTES: u64 = 200;
/// A count that was forecast to be within its limit is abandoned at so many times the limit.
const OVERRUN: f64 = 1.25;
/// The forecast takes each later layer to cost so many times the current one.
const GROWTH: f64 = 3.0;

/// A *table* of seats: the state of each, family by family, and sorted within a family.
type SeatStates = SmallVec<[SeatState; 10]>;

pub struct SeatCount<W> {
    split: SeatSplit,
    machines: Machines,
    /// The family of each seat.
    families: Vec<usize>,
    aggregation: Arc<Aggregation>,
    multiplier: Number,
    deals: BigUint,
    /// The next class to deal.
    class: usize,
    /// The tables that are still to be dealt to.
    layer: Vec<(SeatStates, W)>,
    next_layer: FxHashMap<SeatStates, W>,
    /// What a table of this layer has cost so far.
    layer_cost: LayerCost,
    spent: Cost,
    limit: Cost,
    most_tables: usize,
    stride_cost: Cost,
}

#[derive(Clone, Copy, Default)]
struct LayerCost {
    tables: usize,
    cost: Cost,
}

/// The ways to share one class among the seats of one table.
struct Sharing<'a, W> {
    count: &'a SeatCount<W>,
    /// `choices[n][k]` is n choose k, where that is no more than there are deals.
    choices: &'a [Vec<Option<W>>],
    from: &'a SeatStates,
    /// The most cards that the seats from each on can take.
    room: SmallVec<[usize; 12]>,
    to: SeatStates,
    reached: &'a mut FxHashMap<SeatStates, W>,
    moves: usize,
}

/// The seats just before the current one that are of its family and in its state.
#[derive(Clone, Copy)]
struct TiedSeats {
    length: u128,
    last_take: usize,
    /// How many of them took as many as the last.
    equal_takes: u128,
    /// The orders of their takes, and of those in earlier runs.
    orders: u128,
}

impl<W: Weight> SeatCount<W> {
    pub(super) fn new(split: SeatSplit, machines: Machines, problem: &CountingProblem, limit: Cost) -> SeatCount<W> {
        let seats = split.families.iter().enumerate().flat_map(|(at, family)| family.places.iter().map(move |_| at));
        let families = seats.collect_vec();
        let is_possible = !machines.of_families.iter().any(|machine| machine.is_impossible());
        SeatCount {
            layer: if is_possible { vec![(SeatStates::from_elem(0, families.len()), W::one())] } else { Vec::new() },
            split,
            machines,
            families,
            aggregation: Arc::clone(&problem.aggregation),
            multiplier: problem.job.multiplier.clone().into(),
            deals: problem.job.layout().deals(),
            class: 0,
            next_layer: FxHashMap::default(),
            layer_cost: LayerCost::default(),
            spent: Cost::ZERO,
            limit: limit * OVERRUN,
            stride_cost: problem.trials.stride * SHARE_OF_A_STRIDE,
            most_tables: (problem.request.memory_for_states() / TABLE_BYTES) as usize,
        }
    }

    pub fn spent(&self) -> Cost {
        self.spent
    }

    /// Counts for as long as the `allowance` lasts, on one thread so that it ends alike everywhere.
    pub fn try_out(&mut self, allowance: Cost, summary: &mut Summary) -> Result<bool, Abandoned> {
        while self.spent < allowance {
            if self.stride(summary, Control::default())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn forecast(&self) -> Cost {
        let later_classes = self.machines.classes.len().saturating_sub(self.class + 1);
        let rest_of_layer = self.table_cost() * self.layer.len() as f64;
        self.spent + rest_of_layer + (self.layer_cost.cost + rest_of_layer) * (GROWTH * later_classes as f64)
    }

    fn table_cost(&self) -> Cost {
        match self.layer_cost.tables {
            0 if self.is_dealt() => FOLD_COST,
            0 => MOVE_COST * (self.machines.classes[self.class].len() * self.families.len()) as f64,
            tables => self.layer_cost.cost * (1.0 / tables as f64),
        }
    }

    fn is_dealt(&self) -> bool {
        self.class == self.machines.classes.len()
    }

    fn deal(&mut self, tables: &[(SeatStates, W)], control: Control) -> Cost {
        let cards = self.machines.classes[self.class].len();
        let choices = choices(cards, &self.deals);
        let deal = |tables: &[(SeatStates, W)]| {
            let mut reached = FxHashMap::default();
            let mut moves = 0;
            for (table, ways) in tables {
                moves += Sharing::new(self, &choices, table, &mut reached).share_all(cards, ways);
            }
            (reached, moves)
        };
        let batches = tables.chunks(tables.len().div_ceil(control.threads()).max(1)).collect();
        let mut cost = Cost::ZERO;
        for (reached, moves) in control.map(batches, deal) {
            cost = cost + MOVE_COST * moves as f64;
            for (table, ways) in reached {
                self.next_layer.entry(table).or_insert_with(W::zero).increase(&ways);
            }
        }
        cost
    }

    fn fold(&self, tables: &[(SeatStates, W)], summary: &mut Summary) -> Cost {
        for (table, ways) in tables {
            let features = |(&family, &state): (&usize, &SeatState)| self.machines.of_families[family].features(state);
            let roots = self.split.roots(&self.families.iter().zip(table).map(features).collect_vec());
            if !roots[0].is_zero() {
                self.aggregation.fold_all(&roots[1..], &(&ways.clone().into() * &self.multiplier), summary);
            }
        }
        FOLD_COST * tables.len() as f64
    }

    /// A fingerprint of the machines, which tells saved states of another count from its own.
    fn fingerprint(&self) -> u64 {
        self.machines
            .of_families
            .iter()
            .fold(0, |fingerprint: u64, machine| fingerprint.rotate_left(21) ^ machine.states() as u64)
    }

    fn read_layer(&self, saved: &[SavedGroup], class: usize) -> Option<Vec<(SeatStates, W)>> {
        let is_state = |(&family, &state): (&usize, &SeatState)| {
            (state as usize) < self.machines.of_families[family].states_before(class)
        };
        let read = |saved: &SavedGroup| {
            let is_table =
                saved.name.len() == self.families.len() && self.families.iter().zip(&saved.name).all(is_state);
            let (_, ways) = saved.states(&self.deals).filter(|_| is_table)?.pop()?;
            Some((SeatStates::from_slice(&saved.name), ways))
        };
        saved.iter().map(read).collect()
    }
}

/// Pascal's triangle, but for the numbers above `most`.
fn choices<W: Weight>(cards: usize, most: &BigUint) -> Vec<Vec<Option<W>>> {
    let mut row = vec![BigUint::from(1u8)];
    let mut rows = Vec::new();
    for _ in 0..=cards {
        rows.push(row.iter().map(|ways| (ways <= most).then(|| W::from_big(ways.clone()))).collect());
        let inner = row.iter().tuple_windows().map(|(left, right)| left + right);
        row = [row[0].clone()].into_iter().chain(inner).chain([row[0].clone()]).collect();
    }
    rows
}

impl<W: Weight> Strides for SeatCount<W> {
    fn stride(&mut self, summary: &mut Summary, control: Control) -> Result<bool, Abandoned> {
        let batch = (self.stride_cost.in_seconds() / self.table_cost().in_seconds()) as usize + 1;
        // The first tables of a layer show what the others cost.
        let batch = batch.min(self.layer_cost.tables + 16) * control.threads();
        let tables = self.layer.split_off(self.layer.len().saturating_sub(batch));
        let cost = if self.is_dealt() { self.fold(&tables, summary) } else { self.deal(&tables, control) };
        self.layer_cost =
            LayerCost { tables: self.layer_cost.tables + tables.len(), cost: self.layer_cost.cost + cost };
        self.spent = self.spent + cost;
        control.note_memory((self.layer.len() + self.next_layer.len()) as u64 * TABLE_BYTES);
        if self.spent > self.limit || self.next_layer.len() > self.most_tables {
            return Err(Abandoned);
        }
        if self.layer.is_empty() && !self.is_dealt() {
            self.layer = self.next_layer.drain().sorted_unstable().collect();
            self.class += 1;
            self.layer_cost = LayerCost::default();
        }
        Ok(self.is_dealt() && self.layer.is_empty())
    }

    fn progress(&self) -> f64 {
        let of_layer = self.layer_cost.tables as f64 / (self.layer_cost.tables + self.layer.len()).max(1) as f64;
        (self.class as f64 + of_layer) / (self.machines.classes.len() + 1) as f64
    }

    fn save(&self) -> SavedStates {
        let saved = |table: &SeatStates, ways: &W| SavedGroup::new(table.to_vec(), &[(0, ways.clone())]);
        let layer = self.layer.iter().map(|(table, ways)| saved(table, ways)).collect();
        let next_layer = self.next_layer.iter().map(|(table, ways)| saved(table, ways)).collect();
        let position = vec![self.fingerprint(), self.class as u64, self.spent.to_bits()];
        SavedStates { position, layers: vec![layer, next_layer] }
    }

    fn restore(&mut self, saved: &SavedStates, _: Control) -> bool {
        let (&[fingerprint, class, spent], [layer, next_layer]) = (&saved.position[..], &saved.layers[..]) else {
            return false;
        };
        if fingerprint != self.fingerprint() || class > self.machines.classes.len() as u64 {
            return false;
        }
        let class = class as usize;
        let (Some(layer), Some(next_layer)) = (self.read_layer(layer, class), self.read_layer(next_layer, class + 1))
        else {
            return false;
        };
        self.class = class;
        self.layer = layer;
        self.next_layer = next_layer.into_iter().collect();
        self.layer_cost = LayerCost::default();
        self.spent = Cost::from_bits(spent);
        true
    }
}

impl<'a, W: Weight> Sharing<'a, W> {
    fn new(
        count: &'a SeatCount<W>,
        choices: &'a [Vec<Option<W>>],
        from: &'a SeatStates,
        reached: &'a mut FxHashMap<SeatStates, W>,
    ) -> Self {
        let mut sharing = Sharing {
            count,
            choices,
            from,
            room: SmallVec::from_elem(0, from.len() + 1),
            to: from.clone(),
            reached,
            moves: 0,
        };
        for seat in (0..from.len()).rev() {
            sharing.room[seat] = sharing.room[seat + 1] + sharing.next_states(seat).len() - 1;
        }
        sharing
    }

    fn next_states(&self, seat: usize) -> &'a [Option<SeatState>] {
        self.count.machines.of_families[self.count.families[seat]].next(self.count.class, self.from[seat])
    }

    /// Returns the number of moves, with one for the table itself.
    fn share_all(mut self, cards: usize, ways: &W) -> usize {
        self.share(0, cards, ways, TiedSeats { length: 0, last_take: 0, equal_takes: 0, orders: 1 });
        self.moves + 1
    }

    /// Shares `cards` among this seat and the later ones. Seats of one family and state are interchangeable. So only
    /// takes in falling order are tried, each weighted by its number of permutations.
    fn share(&mut self, seat: usize, cards: usize, ways: &W, before: TiedSeats) {
        if seat == self.from.len() {
            return self.arrive(ways, before.orders);
        }
        let families = &self.count.families;
        let is_tied = seat > 0 && families[seat] == families[seat - 1] && self.from[seat] == self.from[seat - 1];
        let next_states = self.next_states(seat);
        let most = (next_states.len() - 1).min(cards).min(if is_tied { before.last_take } else { cards });
        let fewest = cards.saturating_sub(self.room[seat + 1]);
        for (take, &next_state) in next_states[..=most].iter().enumerate().skip(fewest) {
            let (Some(state), Some(choices)) = (next_state, &self.choices[cards][take]) else { continue };
            let length = if is_tied { before.length + 1 } else { 1 };
            let equal_takes = if is_tied && take == before.last_take { before.equal_takes + 1 } else { 1 };
            let orders = if length == equal_takes { before.orders } else { before.orders * length / equal_takes };
            self.to[seat] = state;
            self.share(
                seat + 1,
                cards - take,
                &ways.times(choices),
                TiedSeats { length, last_take: take, equal_takes, orders },
            );
        }
    }

    fn arrive(&mut self, ways: &W, orders: u128) {
        let mut table = self.to.clone();
        let mut start = 0;
        for family in &self.count.split.families {
            table[start..start + family.places.len()].sort_unstable();
            start += family.places.len();
        }
        let orders = u32::try_from(orders).map_or_else(|_| W::from_big(orders.into()), W::from);
        self.reached.entry(table).or_insert_with(W::zero).increase(&ways.times(&orders));
        self.moves += 1;
    }
}
