//! Makes up toy games.

mod choices;
mod expressions;
mod general;
mod hidden;
mod means;
mod redraws;
mod scores;
mod showdowns;
mod sums;
mod terms;

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::game::{Action, Aim, Cards, Game, Step, Term, ToyDeck, each_card};
use crate::base::number::Number;
use crate::testing::generator;
use terms::{as_fraction, as_key, cards_as_key, chosen, constant, either, exceeds, intersection, len, step, union};

/// Who settles a step.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It may get an aim, if it can have one.
    Any,
    Player,
    Chance,
    Hidden,
}

/// A step without its aim, which may read the steps below and so is made last.
#[derive(Clone)]
struct Planned {
    action: Action,
    role: Role,
}

#[derive(Clone)]
pub struct Draw {
    rng: Xoshiro256PlusPlus,
    deck: ToyDeck,
    /// Whether expressions may name one suit, which hides every symmetry of suits.
    names_suits: bool,
    plan: Vec<Planned>,
    /// The steps that expressions may use.
    sets: Vec<usize>,
    numbers: Vec<usize>,
    ordered: Vec<usize>,
    /// If there is one, no other set is read.
    only_set: Option<Term<Cards>>,
}

impl Draw {
    pub fn new(seed: u64) -> Draw {
        let mut rng = generator(seed);
        let decks = [(2, 2, 1), (3, 2, 1), (2, 3, 1), (2, 4, 1), (4, 2, 1), (3, 3, 1), (2, 2, 2), (3, 1, 2), (2, 1, 3)];
        let (ranks, suits, copies) = decks[rng.random_range(0..decks.len())];
        let names_suits = rng.random_ratio(1, 4);
        let deck = ToyDeck { ranks, suits, copies };
        Draw { rng, deck, names_suits, plan: vec![], sets: vec![], numbers: vec![], ordered: vec![], only_set: None }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.rng.random_range(0..limit)
    }

    fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn small(&mut self, limit: usize) -> Term<i64> {
        constant(self.below(limit) as i64)
    }

    fn push(&mut self, action: Action) {
        let at = self.plan.len();
        match &action {
            Action::Mean(_) => {}
            Action::Number(_) | Action::Numbers(_) => self.numbers.push(at),
            Action::Draw { is_ordered, .. } => {
                self.sets.push(at);
                self.ordered.extend(is_ordered.then_some(at));
            }
            _ => self.sets.push(at),
        }
        self.plan.push(Planned { action, role: Role::Any });
    }

    /// Gives the latest step a role, and returns its place.
    fn cast(&mut self, role: Role) -> usize {
        let at = self.plan.len() - 1;
        self.plan[at].role = role;
        at
    }

    fn push_cards(&mut self, role: Role, size: Term<i64>, from: Option<Term<Cards>>) -> Term<Cards> {
        self.push(Action::Draw { size, from, is_ordered: false });
        step(self.cast(role))
    }

    fn push_dealt(&mut self, role: Role, cards: usize) -> Term<Cards> {
        self.push_cards(role, constant(cards as i64), None)
    }

    fn push_numbers(&mut self, role: Role, numbers: &[i64]) -> Term<i64> {
        self.push(Action::Numbers(numbers.iter().copied().map(constant).collect()));
        chosen(self.cast(role))
    }

    fn push_subset(&mut self, of: Term<Cards>, size: Option<Term<i64>>) -> Term<Cards> {
        self.push(Action::Subset { of, size });
        step(self.cast(Role::Player))
    }

    fn push_hand(&mut self, cards: usize) {
        self.push(Action::Draw { size: constant(cards as i64), from: None, is_ordered: false });
    }

    fn push_until(&mut self) {
        let from = self.from();
        let at = self.plan.len();
        let own = if self.one_in(2) { step(at) } else { union(self.set(0), step(at)) };
        let deck = self.deck;
        let is_done = match self.below(8) {
            0 => Term::new("false", |_| false),
            1 | 2 => exceeds(len(intersection(own, self.fixed_set())), constant(0)),
            _ => {
                let limit = 1 + self.below(5) as i64;
                Term::new(format!("sum(c in {}: rank(c) - 1) >= {limit}", own.text), move |past| {
                    each_card(own.at(past)).map(|card| deck.top_rank(card) - 1).sum::<i64>() >= limit
                })
            }
        };
        self.push(Action::Until { is_done, from });
    }

    fn push_any(&mut self) {
        let action = match self.below(10) {
            0 | 1 => Action::Draw { size: self.small(3), from: self.from(), is_ordered: self.one_in(3) },
            2 => {
                let size = constant(2) - len(self.set(1));
                let size = if self.one_in(4) {
                    size
                } else {
                    Term::new(format!("max(0, {})", size.text), move |past| size.at(past).max(0))
                };
                Action::Draw { size, from: self.from(), is_ordered: self.one_in(4) }
            }
            3 | 4 => return self.push_until(),
            5 => Action::Subset { of: self.set(1), size: None },
            6 => Action::Subset { of: self.set(0), size: Some(either(self.truth(0), constant(1), self.small(2))) },
            7 => Action::Number(self.small(3)),
            8 => Action::Number(len(self.set(1))),
            _ => Action::Set(vec![self.set(1), self.set(1), self.fixed_set()]),
        };
        self.push(action);
    }

    /// Makes up a value, and `key` if there is none. With `has_one_aim` every choice maximises the game's value.
    pub fn finish(&mut self, key: Option<Term<i64>>, has_one_aim: bool) -> Game {
        let value = self.fraction();
        self.finish_with(value, key.map(as_key), has_one_aim)
    }

    /// For a game whose shape matters. Other aims and keys than its own would mostly spoil that, so they are rare.
    fn finish_shape(&mut self, value: Term<i64>, keys: &[Term<i64>]) -> Game {
        let key = if self.one_in(3) { value.clone() } else { self.pick(keys) };
        let key = (!self.one_in(8)).then(|| as_key(key));
        let has_one_aim = !self.one_in(4);
        self.finish_with(as_fraction(value), key, has_one_aim)
    }

    fn finish_with(&mut self, value: Term<Number>, key: Option<Term<String>>, has_one_aim: bool) -> Game {
        let deck = self.deck;
        let given = (!has_one_aim && self.one_in(4)).then(|| self.truth(1));
        let key = match key {
            Some(key) => key,
            None if self.one_in(5) => cards_as_key(deck, self.set(1)),
            None => as_key(self.number(2)),
        };
        let mut steps = Vec::new();
        for Planned { action, role } in std::mem::take(&mut self.plan) {
            let fifths = match (role, &action) {
                (Role::Player, _) => 5,
                (Role::Chance | Role::Hidden, _) => 0,
                (Role::Any, Action::Known(_) | Action::Draw { .. } | Action::Mean(_)) => 0,
                (Role::Any, Action::Until { .. }) => 2,
                (Role::Any, _) => 4,
            };
            let aim = (self.below(5) < fifths).then(|| Aim {
                objective: if has_one_aim || self.below(3) > 0 { value.clone() } else { self.fraction() },
                maximises: has_one_aim || self.below(3) > 0,
                ties: None,
                sees: None,
            });
            steps.push(Step { action, aim, is_hidden: role == Role::Hidden });
        }
        Game { deck, steps, given, key, value }
    }
}
