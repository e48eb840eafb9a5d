//! Draws an outcome for each block, by the recursive method of Nijenhuis and Wilf.
//!
//! Each state knows in how many ways it can be completed. Choosing every move in proportion to its ways times the
//! completions after it makes all deals that meet the conditions equally likely, however rare they are.

use itertools::Itertools;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::automaton::Automata;
use super::budget::{Failure, WorkBudget};
use super::count::{self, Layer};
use super::outcomes::{self, OutcomeDetail};
use super::structure::Structure;
use super::transition::Transition;
use crate::base::control::Control;
use crate::cards::{CardSet, Deck};
use crate::engine::enumerate::plus;
use crate::engine::tally::Weight;
use crate::expr::graph::NodeId;

/// Modelled nanoseconds to weigh one move, and to choose a block's outcome.
const MOVE_COST: f64 = 8.0;
const CHOICE_COST: f64 = 40.0;

/// A state's moves into one group are listed one by one if there are no more than this.
const LISTED_MOVES: usize = 4;

pub trait OutcomeSampler: Send + Sync {
    /// Puts into `places` a place for each card, class by class. Within a class the order means nothing.
    fn choose(&self, word: &mut dyn FnMut() -> u64, places: &mut Vec<u8>);
}

pub struct CompletionCounts<W> {
    transitions: Vec<Transition<W>>,
    /// With the ways to complete each state, in place of the ways to reach it.
    layers: Vec<Layer<W>>,
    /// By layer, group and state: where it can go.
    choices: Vec<Vec<Vec<Vec<WeightedMove<W>>>>>,
    /// By block, group of moves and move: its outcomes, with the running total of their ways.
    outcomes: Vec<Vec<Vec<RunningTotals<W>>>>,
    /// By block and outcome.
    places: Vec<Vec<Vec<u8>>>,
    /// Block after block.
    pub classes: Vec<CardSet>,
}

type RunningTotals<W> = Vec<(W, usize)>;

/// One move, or all those of a group. Then the move is found by going through them, which keeps the tables small.
struct WeightedMove<W> {
    /// The completions by this choice and those before it.
    up_to: W,
    moves: u32,
    next_group: u32,
    /// The move and the state after it.
    only: Option<(u32, u32)>,
}

impl<W: Weight> CompletionCounts<W> {
    pub fn new(
        structure: &Structure,
        deck: &Deck,
        conditions: &[NodeId],
        budget: &mut WorkBudget,
        control: Control,
    ) -> Result<CompletionCounts<W>, Failure> {
        let blocks = outcomes::tabulate::<W>(structure, deck, OutcomeDetail::Shares, budget)?;
        let automata = Automata::new(structure, &blocks, budget)?;
        let blame = |failure: Failure| failure.blame(automata.largest(conditions.iter()));
        let transitions = Transition::all(&blocks, &automata, conditions, &[]).map_err(blame)?;
        let before = budget.spent;
        let mut layers = count::all_layers(&transitions, structure.graph.layout(), budget, control).map_err(blame)?;
        // Going backwards makes the same moves again, with a search for each.
        budget.spend(5.0 * (budget.spent - before)).map_err(blame)?;

        layers[transitions.len()]
            .groups
            .iter_mut()
            .flat_map(|group| &mut group.states)
            .for_each(|(_, ways)| *ways = W::one());
        let (mut choices, mut held) = (Vec::new(), 0);
        for (at, transition) in transitions.iter().enumerate().rev() {
            let (earlier, later) = layers.split_at_mut(at + 1);
            let mut of_layer = Vec::new();
            for group in &mut earlier[at].groups {
                let of_group = complete(group, transition, &later[0]);
                held += of_group.iter().map(|choices| choices.len() + 1).sum::<usize>();
                budget.hold(held, size_of::<WeightedMove<W>>()).map_err(blame)?;
                of_layer.push(of_group);
            }
            choices.insert(0, of_layer);
        }
        let running = |block: &outcomes::TabulatedBlock<W>, outcomes: &[usize]| {
            let add = |total: &mut W, &outcome: &usize| {
                total.increase(&block.outcomes[outcome].ways);
                Some((total.clone(), outcome))
            };
            outcomes.iter().scan(W::zero(), add).collect()
        };
        let of_transition = |(transition, block): (&Transition<W>, _)| {
            transition
                .groups
                .iter()
                .map(|moves| moves.outcomes.iter().map(|own| running(block, own)).collect())
                .collect()
        };
        Ok(CompletionCounts {
            outcomes: transitions.iter().zip(&blocks).map(of_transition).collect(),
            classes: blocks.iter().flat_map(|block| block.classes.0.clone()).collect(),
            places: blocks
                .into_iter()
                .map(|block| block.outcomes.into_iter().map(|outcome| outcome.places).collect())
                .collect(),
            transitions,
            layers,
            choices,
        })
    }

    pub fn deals(&self) -> BigUint {
        self.layers[0].groups[0].states[0].1.to_big()
    }

    pub fn cost(&self) -> f64 {
        let moves = |transition: &Transition<W>| {
            transition.groups.iter().map(|moves| moves.ways.len()).sum::<usize>() as f64
                / transition.groups.len().max(1) as f64
        };
        self.transitions.iter().map(|transition| (CHOICE_COST + MOVE_COST * moves(transition)) * W::SLOWNESS).sum()
    }
}

/// The place of a state that is known to be there.
fn position<W>(group: &count::StateGroup<W>, key: u64) -> usize {
    group.states.partition_point(|&(earlier, _)| earlier < key)
}

/// Replaces the ways to each state of `group` by its completions, and gives each state's choices.
fn complete<W: Weight>(
    group: &mut count::StateGroup<W>,
    transition: &Transition<W>,
    next: &Layer<W>,
) -> Vec<Vec<WeightedMove<W>>> {
    let target = |moves: &[u16]| next.find(&plus(&group.sizes, moves));
    let targets = transition
        .groups
        .iter()
        .enumerate()
        .filter_map(|(at, moves)| Some((at, moves, target(&moves.sizes)?)))
        .collect_vec();
    let of_state = |(key, completions): &mut (u64, W)| {
        let states = transition.states_before(*key).collect_vec();
        *completions = W::zero();
        let mut choices = Vec::new();
        for &(index, moves, next_group) in &targets {
            let (first, after) = (choices.len(), &next.groups[next_group]);
            transition.follow(moves, &states, |made, key| {
                let state = position(after, key);
                if !after.states[state].1.is_zero() {
                    completions.increase(&moves.ways[made].times(&after.states[state].1));
                    let only = Some((made as u32, state as u32));
                    choices.push(WeightedMove {
                        up_to: completions.clone(),
                        moves: index as u32,
                        next_group: next_group as u32,
                        only,
                    });
                }
            });
            if choices.len() - first > LISTED_MOVES {
                choices.drain(first..choices.len() - 1);
                choices[first].only = None;
            }
        }
        choices.shrink_to_fit();
        choices
    };
    group.states.iter_mut().map(of_state).collect()
}

impl<W: Weight> OutcomeSampler for CompletionCounts<W> {
    fn choose(&self, word: &mut dyn FnMut() -> u64, places: &mut Vec<u8>) {
        places.clear();
        let (mut group, mut state) = (0, 0);
        for (at, transition) in self.transitions.iter().enumerate() {
            let (key, completions) = &self.layers[at].groups[group].states[state];
            let (draw, choices) = (completions.draw_below(&mut *word), &self.choices[at][group][state]);
            let chosen = choices.partition_point(|choice| choice.up_to <= draw);
            let (moves, mut made) = (&transition.groups[choices[chosen].moves as usize], 0);
            group = choices[chosen].next_group as usize;
            if let Some(only) = choices[chosen].only {
                (made, state) = (only.0 as usize, only.1 as usize);
            } else {
                let mut reached = chosen.checked_sub(1).map_or_else(W::zero, |before| choices[before].up_to.clone());
                let after = &self.layers[at + 1].groups[group];
                let states: SmallVec<[u32; 8]> = transition.states_before(*key).collect();
                transition.follow(moves, &states, |candidate, key| {
                    if reached <= draw {
                        (made, state) = (candidate, position(after, key));
                        reached.increase(&moves.ways[made].times(&after.states[state].1));
                    }
                });
            }
            let (draw, outcomes) =
                (moves.ways[made].draw_below(&mut *word), &self.outcomes[at][choices[chosen].moves as usize][made]);
            places.extend(&self.places[at][outcomes[outcomes.partition_point(|(up_to, _)| *up_to <= draw)].1]);
        }
    }
}
