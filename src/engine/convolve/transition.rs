//! One block's effect on several machines at once. Their states are packed into one key, as the digits of a number.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::automaton::Automata;
use super::budget::Failure;
use super::outcomes::TabulatedBlock;
use crate::engine::enumerate::Sizes;
use crate::engine::tally::Weight;
use crate::expr::graph::NodeId;

/// What a dead state adds to a key. No real key is as large, so a sum with it is dead too.
const DEAD: u64 = 1 << 62;

pub struct Transition<W> {
    pub cards: usize,
    machines: Vec<Digit>,
    /// The number of possible keys after the block.
    pub keys: u64,
    pub groups: Vec<Moves<W>>,
}

struct Digit {
    states_before: u64,
    states_after: u64,
    symbols: usize,
    /// By state and symbol, the next state's part of the key.
    next: Vec<u64>,
}

/// The outcomes that give the places the same numbers of cards, with those that act alike joined into one move.
pub struct Moves<W> {
    pub sizes: Sizes,
    /// Machines that read the same symbol in every move, with that symbol. They are stepped once for all the moves.
    steady: Vec<(usize, u32)>,
    varying: Vec<usize>,
    /// Move by move, the symbol of each varying machine.
    symbols: Vec<u32>,
    pub ways: Vec<W>,
    /// The outcomes of each move.
    pub outcomes: Vec<Vec<usize>>,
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
                let next = rows.flat_map(|(row, _)| row.iter().map(part)).collect();
                digits.push(Digit {
                    states_before: at.checked_sub(1).map_or(1, live_states),
                    states_after: live_states(at),
                    symbols: step.symbols,
                    next,
                });
                keys = keys_after;
            }
            let is_fatal = |digit: &Digit, symbol: u32| {
                digit.next.iter().skip(symbol as usize).step_by(digit.symbols).all(|&next| next == DEAD)
            };
            let fatal = digits
                .iter()
                .map(|digit| (0..digit.symbols as u32).map(|symbol| is_fatal(digit, symbol)).collect_vec())
                .collect_vec();
            let mut groups: BTreeMap<&Sizes, BTreeMap<Vec<u32>, Vec<usize>>> = BTreeMap::new();
            for (index, outcome) in block.outcomes.iter().enumerate() {
                let symbols = machines.iter().map(|(automaton, _)| automaton.steps[at].symbol_of[index]).collect_vec();
                if !symbols.iter().zip(&fatal).any(|(&symbol, fatal)| fatal[symbol as usize]) {
                    groups.entry(&outcome.sizes).or_default().entry(symbols).or_default().push(index);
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

    /// Puts into `rows` each machine's next key parts, by symbol, for a key from before this block.
    #[inline]
    pub fn rows<'a>(&'a self, mut key: u64, rows: &mut Vec<&'a [u64]>) {
        rows.clear();
        for digit in &self.machines {
            rows.push(&digit.next[(key % digit.states_before) as usize * digit.symbols..][..digit.symbols]);
            key /= digit.states_before;
        }
    }
}

impl<W: Weight> Moves<W> {
    fn new(block: &TabulatedBlock<W>, sizes: &Sizes, moves: BTreeMap<Vec<u32>, Vec<usize>>) -> Moves<W> {
        let machines = moves.keys().next().map_or(0, Vec::len);
        let (steady, varying): (Vec<_>, Vec<_>) = (0..machines)
            .map(|machine| {
                moves
                    .keys()
                    .map(|symbols| symbols[machine])
                    .all_equal_value()
                    .map(|symbol| (machine, symbol))
                    .map_err(|_| machine)
            })
            .partition_result();
        let symbols = moves.keys().flat_map(|symbols| varying.iter().map(|&machine| symbols[machine])).collect();
        let total = |outcomes: &Vec<usize>| {
            outcomes.iter().fold(W::zero(), |sum, &outcome| sum + block.outcomes[outcome].ways.clone())
        };
        Moves {
            sizes: sizes.clone(),
            steady,
            symbols,
            varying,
            ways: moves.values().map(total).collect(),
            outcomes: moves.into_values().collect(),
        }
    }

    /// Calls `visit` with each move that keeps every condition alive and the key after it.
    #[inline]
    pub fn follow(&self, rows: &[&[u64]], mut visit: impl FnMut(usize, u64)) {
        let base =
            self.steady.iter().fold(0u64, |key, &(machine, symbol)| key.saturating_add(rows[machine][symbol as usize]));
        if base >= DEAD {
            return;
        }
        // With the number of machines fixed, the loop over them unrolls.
        macro_rules! unrolled {
            ($count:literal) => {{
                let rows: [&[u64]; $count] = std::array::from_fn(|at| rows[self.varying[at]]);
                for (index, symbols) in self.symbols.as_chunks::<$count>().0.iter().enumerate() {
                    let key = (0..$count).fold(base, |key, at| key + rows[at][symbols[at] as usize]);
                    if key < DEAD {
                        visit(index, key);
                    }
                }
            }};
        }
        match self.varying.len() {
            0 => visit(0, base),
            1 => unrolled!(1),
            2 => unrolled!(2),
            3 => unrolled!(3),
            count => {
                for (index, symbols) in self.symbols.chunks(count).enumerate() {
                    let parts =
                        self.varying.iter().zip(symbols).map(|(&machine, &symbol)| rows[machine][symbol as usize]);
                    let key = parts.fold(base, u64::saturating_add);
                    if key < DEAD {
                        visit(index, key);
                    }
                }
            }
        }
    }
}
