//! Makes up expressions of the names that are in reach.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::game::{CARDS, Cards, Held, Term, rank};
use crate::base::number::Number;
pub use crate::testing::oracles::term::either;

/// The names in reach, by their types.
#[derive(Clone, Default)]
pub struct Scope {
    pub numbers: Vec<String>,
    pub labels: Vec<String>,
    pub sets: Vec<String>,
    pub piles: Vec<String>,
}

pub struct Terms {
    pub luck: Xoshiro256PlusPlus,
    pub scope: Scope,
}

pub fn constant(number: usize) -> Term<Number> {
    Term::new(number.to_string(), move |_| number.into())
}

pub fn number_named(name: &str) -> Term<Number> {
    let own = name.to_owned();
    Term::new(name, move |moment| match &moment.names[&own] {
        Held::Number(number) => number.clone(),
        Held::Cards(_) => unreachable!("`{own}` is a number"),
    })
}

pub fn cards_named(name: &str) -> Term<Cards> {
    let own = name.to_owned();
    Term::new(name, move |moment| match &moment.names[&own] {
        Held::Cards(cards) => cards.clone(),
        Held::Number(_) => unreachable!("`{own}` is cards"),
    })
}

pub fn undealt() -> Term<Cards> {
    Term::new("undealt", |moment| moment.undealt.clone())
}

pub fn no_cards() -> Term<Cards> {
    Term::new("no_cards", |_| Vec::new())
}

pub fn len(cards: Term<Cards>) -> Term<Number> {
    let text = format!("len({})", cards.text);
    cards.map(text, |cards| cards.len().into())
}

pub fn points(cards: Term<Cards>) -> Term<Number> {
    let text = format!("points({}, '3=1')", cards.text);
    cards.map(text, |cards| cards.into_iter().filter(|&card| rank(card) == 3).count().into())
}

/// `pattern` has `$a` and `$b` for the two.
pub fn join<A: 'static, B: 'static, T: 'static>(
    pattern: &str,
    a: Term<A>,
    b: Term<B>,
    meaning: fn(A, B) -> T,
) -> Term<T> {
    let text = pattern.replace("$a", &a.text).replace("$b", &b.text);
    Term::new(text, move |moment| meaning(a.at(moment), b.at(moment)))
}

pub fn plus(a: Term<Number>, b: Term<Number>) -> Term<Number> {
    join("($a + $b)", a, b, |a, b| &a + &b)
}

pub fn least(a: Term<Number>, b: Term<Number>) -> Term<Number> {
    join("min($a, $b)", a, b, Ord::min)
}

pub fn union(a: Term<Cards>, b: Term<Cards>) -> Term<Cards> {
    join("($a + $b)", a, b, |a, b| a.into_iter().chain(b).sorted().dedup().collect())
}

fn top(pile: Term<Cards>, count: Term<Number>) -> Term<Cards> {
    join("top($a, $b)", pile, count, |pile, count| pile.into_iter().take(count.to_i64().unwrap() as usize).collect())
}

fn after(pile: Term<Cards>, count: Term<Number>) -> Term<Cards> {
    join("after($a, $b)", pile, count, |pile, count| pile.into_iter().skip(count.to_i64().unwrap() as usize).collect())
}

fn stack(a: Term<Cards>, b: Term<Cards>) -> Term<Cards> {
    join("stack($a, $b)", a, b, |a, b| [a, b].concat())
}

fn suits(cards: Cards) -> Vec<usize> {
    cards.into_iter().map(|card| card % 2).sorted().dedup().collect()
}

impl Terms {
    pub fn below(&mut self, limit: usize) -> usize {
        self.luck.random_range(0..limit)
    }

    /// One of the last few, since those are what a pass has just dealt.
    fn pick(&mut self, list: fn(&Scope) -> &Vec<String>) -> Option<String> {
        let names = list(&self.scope);
        names[names.len().saturating_sub(3)..].choose(&mut self.luck).cloned()
    }

    pub fn set(&mut self) -> Term<Cards> {
        let name = match self.below(3) {
            0 => self.pick(|scope| &scope.piles).or_else(|| self.pick(|scope| &scope.sets)),
            _ => self.pick(|scope| &scope.sets).or_else(|| self.pick(|scope| &scope.piles)),
        };
        match name {
            Some(name) if self.scope.piles.contains(&name) && self.below(2) == 0 => {
                top(cards_named(&name), constant(1))
            }
            Some(name) => cards_named(&name),
            None => Term::new(format!("cards('{}')", CARDS[0]), |_| vec![0]),
        }
    }

    /// A small whole number that depends on cards.
    pub fn count(&mut self) -> Term<Number> {
        let set = self.set();
        match self.below(4) {
            0 => len(set),
            1 => {
                let text = format!("len({} & spades)", set.text);
                set.map(text, |cards| cards.into_iter().filter(|card| card % 2 == 0).count().into())
            }
            _ => points(set),
        }
    }

    pub fn number(&mut self) -> Term<Number> {
        let named = self.pick(|scope| &scope.numbers).map(|name| number_named(&name));
        match (self.below(5), named) {
            (0, Some(named)) => named,
            (1, Some(named)) => plus(named, self.count()),
            (2, Some(named)) => {
                join("$a * ($b - 1/2)", named, self.count(), |a, b| &a * &(&b - &Number::fraction(1, 2)))
            }
            (3, _) => either(self.condition(), constant(2), self.count()),
            _ => self.count(),
        }
    }

    pub fn condition(&mut self) -> Term<bool> {
        let label = self.pick(|scope| &scope.labels);
        let named = self.pick(|scope| &scope.numbers).map(|name| number_named(&name));
        match (self.below(5), label, named) {
            (0, Some(label), _) => number_named(&label).map(format!("{label} == 'high'"), |code| !code.is_zero()),
            (1, _, Some(named)) => join("$a > $b", named, self.count(), |a, b| a > b),
            (2, ..) => join("suit($a) == suit($b)", self.set(), self.set(), |a, b| suits(a) == suits(b)),
            _ => join("$a == $b", self.count(), constant(self.below(2)), |a, b| a == b),
        }
    }

    /// What may become of a pile.
    pub fn pile(&mut self, own: Term<Cards>) -> Term<Cards> {
        let count = if self.below(2) == 0 { constant(1) } else { self.count() };
        let other = self.pick(|scope| &scope.piles).map_or_else(no_cards, |name| cards_named(&name));
        let overlap = join("has($a, $b)", own.clone(), other.clone(), |a, b| a.iter().any(|card| b.contains(card)));
        match self.below(7) {
            0 => stack(after(own.clone(), count.clone()), top(own, count)),
            1 => either(self.condition(), after(own.clone(), count), own),
            2 => other,
            3 => {
                let without_the_second = stack(top(own.clone(), constant(1)), after(own.clone(), constant(2)));
                either(overlap, without_the_second, stack(top(other, constant(1)), own))
            }
            4 => either(overlap, top(own.clone(), count), stack(other, own)),
            _ => either(overlap, after(own.clone(), count), stack(own, other)),
        }
    }
}
