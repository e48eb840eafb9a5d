//! One block's effect on several machines at once. Their states are packed into one key, as the digits of a number.

use std::collections::BTreeMap;

use itertools::Itertools;
use smallvec::SmallVec;

use super::automaton::Automata;
use super::budget::Failure;
use super::outcomes::TabulatedBlock;
use crate::engine::enumerate::Sizes;
use crate::engine::tally::Weight;
use crate::expr::graph::NodeId;

/// What a dead state adds to a key. No real key is as large, so a sum with it is dead too.
pub const DEAD: u64 = 1 << 62;

/// One for each machine.
type Symbols = SmallVec<[u32; 8]>;

pub struct Transition<W> {
    pub cards: usize,
    pub machines: Vec<Digit>,
    /// The number of possible keys after the block.
    pub keys: u64,
    pub groups: Vec<Moves<W>>,
}

pub struct Digit {
    pub states_before: u64,
    states_after: u64,
    /// By symbol and state, the next state's part of the key.
    next: Vec<u64>,
}

impl Digit {
    /// By state.
    #[inline]
    pub fn after(&self, symbol: u32) -> &[u64] {
        &self.next[symbol as usize * self.states_before as usize..][..self.states_before as usize]
    }
}

/// The outcomes that give the places the same numbers of cards, with those that act alike joined into one move.
pub struct Moves<W> {
    pub sizes: Sizes,
    /// Machines that read the same symbol in every move, with that symbol. They are stepped once for all the moves.
    pub steady: Vec<(usize, u32)>,
    pub varying: Vec<usize>,
    /// Move by move, the symbol of each varying machine. The moves are in the order of these.
    pub symbols: Vec<u32>,
    pub ways: Vec<W>,
    /// The outcomes of each move.
    pub outcomes: Vec<SmallVec<[usize; 2]>>,
}

impl<W: Weight> Transition<W> {
    /// The machines are those of the conditions, which drop the deals that fail them, and then those of the outputs.
    pub fn all(
        blocks: &[TabulatedBlock<W>],
        automata: &Automata,
        conditions: &[NodeId],
        outputs: &[NodeId],
    ) -> Result<Vec<Transition<W>>, Failure> {
        let conditions = conditions.iter().map(|&node| (automata.of(node), automata.of(node).dead_states()));
        let machines =
            conditions.chain(outputs.iter().map(|&node| (automata.of(node), vec![None; blocks.len()]))).collect_vec();
        let transition = |(at, block): (usize, &TabulatedBlock<W>)| {
            let (mut digits, mut keys) = (Vec::new(), 1u64);
            for (automaton, dead) in &machines {
                // The dead state needs no digit, so the states above it move down.
                let live_states =
                    |at: usize| (automaton.steps[at].states_after - usize::from(dead[at].is_some())).max(1) as u64;
                let (step, was_dead) = (&automaton.steps[at], at.checked_sub(1).and_then(|before| dead[before]));
                let part = |&next: &u32| match dead[at] {
                    Some(dead) if next == dead => DEAD,
                    dead => u64::from(next - u32::from(dead.is_some_and(|dead| next > dead))) * keys,
                };
                let keys_after =
                    keys.checked_mul(live_states(at)).filter(|&keys| keys < DEAD).ok_or(Failure::TooLarge(None))?;
                let rows = step.next.chunks(step.symbols).zip(0..).filter(|&(_, state)| Some(state) != was_dead);
                let rows = rows.map(|(row, _)| row).collect_vec();
                let states_before = at.checked_sub(1).map_or(1, live_states);
                let mut next = Vec::new();
                for symbol in 0..step.symbols {
                    // A condition that can never hold has no live state.
                    next.extend(rows.iter().map(|row| part(&row[symbol])).pad_using(states_before as usize, |_| DEAD));
                }
                digits.push(Digit { states_before, states_after: live_states(at), next });
                keys = keys_after;
            }
            let is_fatal = |next: &[u64]| next.iter().all(|&next| next == DEAD);
            let fatal = |digit: &Digit| digit.next.chunks(digit.states_before as usize).map(is_fatal).collect_vec();
            let fatal = digits.iter().map(fatal).collect_vec();
            let mut groups: BTreeMap<&Sizes, Vec<(Symbols, usize)>> = BTreeMap::new();
            for (index, outcome) in block.outcomes.iter().enumerate() {
                let symbols: Symbols =
                    machines.iter().map(|(automaton, _)| automaton.steps[at].symbol_of[index]).collect();
                if !symbols.iter().zip(&fatal).any(|(&symbol, fatal)| fatal[symbol as usize]) {
                    groups.entry(&outcome.sizes).or_default().push((symbols, index));
                }
            }
            let groups = groups.into_iter().map(|(sizes, moves)| Moves::new(block, sizes, moves)).collect();
            Ok(Transition { cards: block.classes.cards().len(), machines: digits, keys, groups })
        };
        blocks.iter().enumerate().map(transition).collect()
    }

    /// The state of each output's machine in a key from after this block, with a digit for each condition first.
    pub fn states_after(&self, mut key: u64) -> impl Iterator<Item = usize> {
        self.machines.iter().map(move |digit| {
            let state = key % digit.states_after;
            key /= digit.states_after;
            state as usize
        })
    }

    /// The state of each machine in a key from before this block.
    pub fn states_before(&self, mut key: u64) -> impl Iterator<Item = u32> {
        self.machines.iter().map(move |digit| {
            let state = key % digit.states_before;
            key /= digit.states_before;
            state as u32
        })
    }

    /// Calls `visit` with each of the moves that keeps every condition alive, and with the key after it.
    #[inline]
    pub fn follow(&self, moves: &Moves<W>, states: &[u32], mut visit: impl FnMut(usize, u64)) {
        let step = |key: u64, (machine, symbol): (usize, u32)| {
            key.saturating_add(self.machines[machine].after(symbol)[states[machine] as usize])
        };
        let base = moves.steady.iter().copied().fold(0, step);
        for at in (0..moves.ways.len()).take_while(|_| base < DEAD) {
            let key = moves.varying.iter().copied().zip(moves.symbols_of(at).iter().copied()).fold(base, step);
            if key < DEAD {
                visit(at, key);
            }
        }
    }
}

impl<W: Weight> Moves<W> {
    /// `outcomes` are those with these sizes, each with the symbols that it gives.
    fn new(block: &TabulatedBlock<W>, sizes: &Sizes, mut outcomes: Vec<(Symbols, usize)>) -> Moves<W> {
        outcomes.sort_unstable();
        let first = &outcomes[0].0;
        let is_steady = |&machine: &usize| outcomes.iter().all(|(symbols, _)| symbols[machine] == first[machine]);
        let (steady, varying): (Vec<usize>, Vec<usize>) = (0..first.len()).partition(is_steady);
        let steady = steady.into_iter().map(|machine| (machine, first[machine])).collect();
        let mut moves = Moves {
            sizes: sizes.clone(),
            steady,
            varying,
            symbols: Vec::new(),
            ways: Vec::new(),
            outcomes: Vec::new(),
        };
        for alike in outcomes.chunk_by(|a, b| a.0 == b.0) {
            moves.symbols.extend(moves.varying.iter().map(|&machine| alike[0].0[machine]));
            moves
                .ways
                .push(alike.iter().fold(W::zero(), |sum, &(_, outcome)| sum + block.outcomes[outcome].ways.clone()));
            moves.outcomes.push(alike.iter().map(|&(_, outcome)| outcome).collect());
        }
        moves
    }

    /// Those of the varying machines in one move.
    #[inline]
    pub fn symbols_of(&self, at: usize) -> &[u32] {
        &self.symbols[at * self.varying.len()..][..self.varying.len()]
    }
}
