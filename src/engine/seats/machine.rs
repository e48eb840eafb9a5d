//! The minimal finite automaton that reads how many cards of each class a seat has, and ends in the seat's features.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::split::Family;
use crate::base::number::Number;
use crate::base::vector::{Level, ROWS};
use crate::cards::CardSet;
use crate::engine::cost::Cost;
use crate::engine::enumerate::Shares;
use crate::expr::columns::{Machine, Program};

/// To pass one class of one holding, in listing the holdings and in building the machine.
const CLASS_COST: Cost = Cost::nanoseconds(70.0);

pub type SeatState = u32;

/// It starts in state 0, unless no holding meets the family's conditions.
pub struct SeatMachine {
    /// By class and state: the next state for each number of cards, where some holding has that number.
    next: Vec<IndexSet<Vec<Option<SeatState>>, FxBuildHasher>>,
    /// For each last state.
    features: IndexSet<Vec<Number>, FxBuildHasher>,
}

/// A machine for each family, and the order in which they all read the classes.
pub struct Machines {
    pub classes: Vec<CardSet>,
    pub of_families: Vec<SeatMachine>,
}

impl SeatMachine {
    pub fn cost(family: &Family, classes: &[CardSet]) -> Cost {
        if family.features.is_empty() {
            return Cost::ZERO;
        }
        let room: Vec<u16> = classes.iter().map(|class| class.len() as u16).collect();
        CLASS_COST * (Shares::new(size(family), &room).count() * (classes.len() + 4) as f64)
    }

    pub fn new(family: &Family, classes: &[CardSet]) -> SeatMachine {
        let mut machine = SeatMachine { next: vec![IndexSet::default(); classes.len()], features: IndexSet::default() };
        if family.features.is_empty() {
            machine.add_counter(classes, size(family));
            return machine;
        }
        let mut holdings = Vec::new();
        list_holdings(classes, size(family), CardSet::EMPTY, &mut holdings);
        let last_states = machine.add_features(family, &holdings);
        machine.add_state(classes, size(family), &mut last_states.into_iter());
        machine
    }

    pub fn is_impossible(&self) -> bool {
        self.features.is_empty()
    }

    pub fn states(&self) -> usize {
        self.next.iter().map(IndexSet::len).sum::<usize>() + self.features.len()
    }

    /// The number of states before a class, or after the last.
    pub fn states_before(&self, class: usize) -> usize {
        self.next.get(class).map_or(self.features.len(), IndexSet::len)
    }

    /// By the number of cards.
    pub fn next(&self, class: usize, state: SeatState) -> &[Option<SeatState>] {
        &self.next[class][state as usize]
    }

    pub fn features(&self, last_state: SeatState) -> &[Number] {
        &self.features[last_state as usize]
    }

    /// For a seat of which nothing is asked, the state is the number of cards that it has.
    fn add_counter(&mut self, classes: &[CardSet], size: usize) {
        let mut later: usize = classes.iter().map(|class| class.len()).sum();
        let mut counts = 0..=0;
        for (class, next) in classes.iter().zip(&mut self.next) {
            later -= class.len();
            let after = size.saturating_sub(later)..=size.min(counts.end() + class.len());
            for count in counts {
                let state = |cards: usize| {
                    after.contains(&(count + cards)).then(|| (count + cards - after.start()) as SeatState)
                };
                next.insert((0..=class.len().min(size - count)).map(state).collect());
            }
            counts = after;
        }
        self.features.insert(Vec::new());
    }

    /// The last state of each holding; `None` if it fails a condition.
    fn add_features(&mut self, family: &Family, holdings: &[CardSet]) -> Vec<Option<SeatState>> {
        let program = Program::new(&family.graph, &family.conditions, std::slice::from_ref(&family.features));
        let readout = &program.readouts[0];
        let mut machine = Machine::new(&program, Level::current());
        let mut states_by_key = rustc_hash::FxHashMap::default();
        let mut states = Vec::new();
        for column in holdings.chunks(ROWS) {
            let deals = machine.deals();
            deals.live.fill(0);
            deals.live[..column.len()].fill(1);
            for (plane, cards) in deals.cards.iter_mut().enumerate() {
                cards.iter_mut().zip(column).for_each(|(bits, holding)| *bits = holding.plane(plane));
            }
            machine.run();
            for row in 0..column.len() {
                let new_state = || self.features.insert_full(machine.values(readout, row)).0 as SeatState;
                let is_live = machine.live()[row] != 0;
                states.push(
                    is_live.then(|| *states_by_key.entry(machine.row_key(readout, row)).or_insert_with(new_state)),
                );
            }
        }
        states
    }

    /// The state of a seat that is to take `cards` of these last classes. The holdings come as `list_holdings` has
    /// them.
    fn add_state(
        &mut self,
        classes: &[CardSet],
        cards: usize,
        last_states: &mut impl Iterator<Item = Option<SeatState>>,
    ) -> Option<SeatState> {
        let Some((class, later)) = classes.split_first() else { return last_states.next().flatten() };
        let mut next = vec![None; class.len().min(cards) + 1];
        for taken in takes(classes, cards) {
            next[taken] = self.add_state(later, cards - taken, last_states);
        }
        next.truncate(next.iter().rposition(Option::is_some)? + 1);
        let level = self.next.len() - classes.len();
        Some(self.next[level].insert_full(next).0 as SeatState)
    }
}

fn size(family: &Family) -> usize {
    family.graph.layout().sizes[0]
}

/// How many of its `cards` a seat can take from the first of the classes.
fn takes(classes: &[CardSet], cards: usize) -> std::ops::RangeInclusive<usize> {
    // Only as many of the later cards matter as the seat can hold.
    let mut later = 0;
    for class in &classes[1..] {
        if later >= cards {
            break;
        }
        later += class.len();
    }
    cards.saturating_sub(later)..=cards.min(classes[0].len())
}

/// One holding for each way to take `cards` from the classes.
fn list_holdings(classes: &[CardSet], cards: usize, held: CardSet, holdings: &mut Vec<CardSet>) {
    if cards == 0 {
        return holdings.push(held);
    }
    for taken in takes(classes, cards) {
        list_holdings(&classes[1..], cards - taken, held | classes[0].iter().take(taken).collect(), holdings);
    }
}
