//! Makes the moves of one block from many states at once, one machine after another.
//!
//! A state drops out at the first machine in which it dies. Moves that give the first machines the same symbols share
//! that work. No loop has a branch that depends on a state, as those cannot be predicted.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::budget::Failure;
use super::transition::{DEAD, Moves, Transition};
use crate::engine::tally::Weight;

/// Machine by machine, its part of each state of a group.
pub struct Digits(Vec<Vec<u32>>);

impl Digits {
    pub fn of<W: Weight>(transition: &Transition<W>, states: &[(u64, W)]) -> Digits {
        let mut digits = vec![Vec::new(); transition.machines.len()];
        let has_states = transition.machines.iter().map(|machine| machine.states_before > 1).collect_vec();
        for &(key, _) in states {
            for ((digits, state), &has_states) in digits.iter_mut().zip(transition.states_before(key)).zip(&has_states)
            {
                if has_states {
                    digits.push(state);
                }
            }
        }
        Digits(digits)
    }
}

/// A group of states to move on from.
#[derive(Clone, Copy)]
pub struct Source<'a, W> {
    pub states: &'a [(u64, W)],
    pub digits: &'a Digits,
}

/// A state that some of the machines have moved.
#[derive(Clone, Copy, Default)]
struct Moving {
    /// Its place in the group.
    state: usize,
    /// The part of its next key that those machines make.
    key: u64,
}

/// One machine's step.
#[derive(Clone, Copy)]
struct Step<'a> {
    /// The machine's part of each state. It is empty if that is always 0.
    digits: &'a [u32],
    next: &'a [u64],
}

impl Step<'_> {
    const NONE: Step<'static> = Step { digits: &[], next: &[0] };

    #[inline(always)]
    fn key_after(self, moving: Moving) -> u64 {
        moving.key + self.next[self.digits.get(moving.state).map_or(0, |&digit| digit as usize)]
    }

    /// Replaces `after` by the states that survive.
    #[inline(never)]
    fn take(self, before: &[Moving], after: &mut Vec<Moving>) -> usize {
        if after.len() < before.len() {
            after.resize(before.len(), Moving::default());
        }
        let (after, mut alive) = (&mut after[..], 0);
        for &moving in before {
            let key = self.key_after(moving);
            after[alive] = Moving { key, ..moving };
            alive += usize::from(key < DEAD);
        }
        alive
    }
}

/// The states that are alive after some of the machines.
#[derive(Clone, Default)]
struct Survivors {
    room: Vec<Moving>,
    count: usize,
}

/// Adds up the states of one group of the next layer.
pub struct Mover<'a, W> {
    transition: &'a Transition<W>,
    /// Before each varying machine.
    survivors: Vec<Survivors>,
    uses_array: bool,
    /// By key. The last entry takes the states that die.
    array: Vec<W>,
    hashed: FxHashMap<u64, W>,
}

impl<'a, W: Weight> Mover<'a, W> {
    pub fn new(transition: &'a Transition<W>, uses_array: bool) -> Mover<'a, W> {
        let survivors = vec![Survivors::default(); transition.machines.len() + 2];
        Mover { transition, survivors, uses_array, array: Vec::new(), hashed: FxHashMap::default() }
    }

    /// Makes all the moves from the states at the places in `batch`. `hold` is told how many states they have led to.
    pub fn make(
        &mut self,
        moves: &Moves<W>,
        source: Source<W>,
        batch: impl Iterator<Item = usize>,
        hold: &impl Fn(usize) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let step = |machine: usize, symbol: u32| Step {
            digits: &source.digits.0[machine],
            next: self.transition.machines[machine].after(symbol),
        };
        let first = &mut self.survivors[0];
        first.room.clear();
        first.room.extend(batch.map(|state| Moving { state, key: 0 }));
        first.count = first.room.len();
        for &(machine, symbol) in &moves.steady {
            self.take_step(0, step(machine, symbol));
            self.survivors.swap(0, 1);
        }
        if self.survivors[0].count == 0 {
            return Ok(());
        }

        let last = moves.varying.len().saturating_sub(1);
        let mut earlier: &[u32] = &[];
        for (at, ways) in moves.ways.iter().enumerate() {
            let symbols = moves.symbols_of(at);
            let shared = symbols.iter().zip(earlier).take_while(|(own, earlier)| own == earlier).count();
            for (depth, &symbol) in symbols[..last].iter().enumerate().skip(shared) {
                self.take_step(depth, step(moves.varying[depth], symbol));
            }
            earlier = symbols;
            let last_step = moves.varying.last().map_or(Step::NONE, |&machine| step(machine, symbols[last]));
            self.add(last, last_step, source.states, ways);
            hold(self.hashed.len())?;
        }
        Ok(())
    }

    #[inline(always)]
    fn take_step(&mut self, depth: usize, step: Step) {
        let [before, after] = self.survivors.get_disjoint_mut([depth, depth + 1]).expect("they are two");
        after.count = step.take(&before.room[..before.count], &mut after.room);
    }

    #[inline(always)]
    fn add(&mut self, depth: usize, step: Step, states: &[(u64, W)], ways: &W) {
        let Survivors { room, count } = &self.survivors[depth];
        if !self.uses_array {
            for &moving in room[..*count].iter().filter(|&&moving| step.key_after(moving) < DEAD) {
                let sum = self.hashed.entry(step.key_after(moving)).or_insert_with(W::zero);
                sum.increase(&states[moving.state].1.times(ways));
            }
        } else if *count > 0 {
            if self.array.is_empty() {
                self.array = vec![W::zero(); self.transition.keys as usize + 1];
            }
            add_to_array(&room[..*count], step, states, ways, &mut self.array);
        }
    }

    /// In the order of their keys.
    pub fn into_states(mut self) -> Vec<(u64, W)> {
        self.array.pop();
        let from_array = (0..).zip(self.array).filter(|(_, ways)| !ways.is_zero());
        from_array.chain(self.hashed.into_iter().sorted_unstable_by_key(|&(key, _)| key)).collect()
    }
}

/// It is a function of its own, so that its loop has all the registers.
#[inline(never)]
fn add_to_array<W: Weight>(survivors: &[Moving], step: Step, states: &[(u64, W)], ways: &W, array: &mut [W]) {
    let Some(dead) = array.len().checked_sub(1) else { return };
    let ways = ways.clone();
    for &moving in survivors {
        let at = step.key_after(moving).min(dead as u64) as usize;
        array[at].increase(&states[moving.state].1.times(&ways));
    }
}
