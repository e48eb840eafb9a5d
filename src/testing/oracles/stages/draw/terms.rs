//! Builds expressions out of others.

use std::ops::{Add, Mul, Sub};

use crate::base::number::Number;
use crate::testing::oracles::stages::game::{Cards, Term, ToyDeck};
pub use crate::testing::oracles::term::either;

pub fn constant(number: i64) -> Term<i64> {
    Term::new(number.to_string(), move |_| number)
}

pub fn step(at: usize) -> Term<Cards> {
    Term::new(format!("s{at}"), move |past| past[at].set())
}

pub fn size(cards: Cards) -> i64 {
    cards.count_ones().into()
}

pub fn joined<A: Clone + 'static, B: Clone + 'static, T>(
    a: Term<A>,
    sign: &str,
    b: Term<B>,
    join: fn(A, B) -> T,
) -> Term<T>
where
    T: 'static,
{
    Term::new(format!("({} {sign} {})", a.text, b.text), move |past| join(a.at(past), b.at(past)))
}

pub fn len(set: Term<Cards>) -> Term<i64> {
    Term::new(format!("len({})", set.text), move |past| size(set.at(past)))
}

/// The number that a step chose.
pub fn chosen(at: usize) -> Term<i64> {
    Term::new(format!("s{at}"), move |past| past[at].number)
}

pub fn whole_deck(deck: ToyDeck) -> Term<Cards> {
    Term::new("deck", move |_| deck.all())
}

pub fn union(a: Term<Cards>, b: Term<Cards>) -> Term<Cards> {
    joined(a, "+", b, |a, b| a | b)
}

pub fn intersection(a: Term<Cards>, b: Term<Cards>) -> Term<Cards> {
    joined(a, "&", b, |a, b| a & b)
}

pub fn without(a: Term<Cards>, b: Term<Cards>) -> Term<Cards> {
    joined(a, "-", b, |a, b| a & !b)
}

pub fn exceeds<T: Ord + Clone + 'static>(a: Term<T>, b: Term<T>) -> Term<bool> {
    joined(a, ">", b, |a, b| a > b)
}

pub fn reaches(a: Term<i64>, b: Term<i64>) -> Term<bool> {
    joined(a, ">=", b, |a, b| a >= b)
}

pub fn equals(a: Term<i64>, b: Term<i64>) -> Term<bool> {
    joined(a, "==", b, |a, b| a == b)
}

pub fn one_if(condition: Term<bool>) -> Term<i64> {
    either(condition, constant(1), constant(0))
}

pub fn total(terms: &[Term<i64>]) -> Term<i64> {
    terms.iter().cloned().reduce(Add::add).unwrap_or_else(|| constant(0))
}

pub fn as_fraction(number: Term<i64>) -> Term<Number> {
    Term::new(number.text.clone(), move |past| number.at(past).into())
}

pub fn as_key<T: ToString + 'static>(term: Term<T>) -> Term<String> {
    Term::new(term.text.clone(), move |past| term.at(past).to_string())
}

pub fn cards_as_key(deck: ToyDeck, set: Term<Cards>) -> Term<String> {
    Term::new(set.text.clone(), move |past| deck.text(set.at(past)))
}

impl Add for Term<i64> {
    type Output = Term<i64>;

    fn add(self, other: Term<i64>) -> Term<i64> {
        joined(self, "+", other, i64::add)
    }
}

impl Sub for Term<i64> {
    type Output = Term<i64>;

    fn sub(self, other: Term<i64>) -> Term<i64> {
        joined(self, "-", other, i64::sub)
    }
}

impl Mul for Term<i64> {
    type Output = Term<i64>;

    fn mul(self, other: Term<i64>) -> Term<i64> {
        joined(self, "*", other, i64::mul)
    }
}
