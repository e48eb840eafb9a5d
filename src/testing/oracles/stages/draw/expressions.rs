//! Makes up expressions of the steps so far.

use super::Draw;
use super::scores::Score;
use super::terms::{
    as_fraction, as_key, cards_as_key, chosen, constant, either, exceeds, intersection, joined, len, size, step, union,
    whole_deck, without,
};
use crate::base::number::Number;
use crate::testing::oracles::stages::game::{Cards, RANKS, SUITS, Term, each_card};

impl Draw {
    pub(super) fn fixed_set(&mut self) -> Term<Cards> {
        let (rank, suit) = (self.below(self.deck.ranks), self.below(self.deck.suits));
        let by_suit = self.names_suits && self.one_in(2);
        let (name, cards) =
            if by_suit { (SUITS[suit].1, self.deck.suit(suit)) } else { (RANKS[rank].1, self.deck.rank(rank)) };
        Term::new(name, move |_| cards)
    }

    pub(super) fn set(&mut self, depth: usize) -> Term<Cards> {
        if self.sets.is_empty() {
            return self.fixed_set();
        }
        if let Some(set) = &self.only_set {
            return set.clone();
        }
        // The latest steps are the likeliest, as in real games.
        let zone = self.below(self.sets.len()).max(self.below(self.sets.len()));
        let zone = self.sets[zone];
        match if depth == 0 { 0 } else { self.below(12) } {
            1..=4 => union(self.set(depth - 1), step(zone)),
            5 => intersection(self.set(depth - 1), self.fixed_set()),
            6 => without(self.set(depth - 1), self.set(depth - 1)),
            7 => either(self.truth(depth - 1), self.set(depth - 1), self.set(depth - 1)),
            8 | 9 if self.ordered.contains(&zone) => {
                Term::new(format!("top(s{zone}, min(1, len(s{zone})))"), move |past| {
                    past[zone].cards.first().copied().unwrap_or(0)
                })
            }
            _ => step(zone),
        }
    }

    pub(super) fn number(&mut self, depth: usize) -> Term<i64> {
        let deck = self.deck;
        let set = self.set(depth.min(2));
        match self.below(if depth == 0 { 6 } else { 12 }) {
            0 if !self.numbers.is_empty() => {
                let at = self.below(self.numbers.len());
                chosen(self.numbers[at])
            }
            0 | 1 => len(intersection(set, self.fixed_set())),
            2 => Score::TopRank.of(deck, set),
            3 => Score::SumOfRanks.of(deck, set),
            4 => Score::LongestSuit.of(deck, set),
            5 => len(set),
            6 => {
                let other = self.set(0);
                Term::new(format!("count(c in {}: rank(c) >= rank({}))", set.text, other.text), move |past| {
                    each_card(set.at(past)).filter(|&card| deck.top_rank(card) >= deck.top_rank(other.at(past))).count()
                        as i64
                })
            }
            7 => {
                let other = self.set(0);
                Term::new(format!("sum(s in suits: len({} & s) * len({} & s))", set.text, other.text), move |past| {
                    let both = |suit: Cards| size(set.at(past) & suit) * size(other.at(past) & suit);
                    (0..deck.suits).map(|suit| both(deck.suit(suit))).sum()
                })
            }
            8 => self.number(depth - 1) + self.number(depth - 1),
            9 => self.number(depth - 1) - self.number(depth - 1),
            10 => {
                let sought = self.number(depth - 1);
                let text = format!("lookup({}, {{1: 5, 2: -1, 3: 2}}, 0)", sought.text);
                Term::new(text, move |past| {
                    [(1, 5), (2, -1), (3, 2)].iter().find(|entry| entry.0 == sought.at(past)).map_or(0, |entry| entry.1)
                })
            }
            _ => either(self.truth(depth - 1), self.number(depth - 1), self.number(depth - 1)),
        }
    }

    pub(super) fn truth(&mut self, depth: usize) -> Term<bool> {
        match self.below(if depth == 0 { 2 } else { 4 }) {
            0 => exceeds(self.number(depth), self.small(4)),
            1 => joined(self.number(depth), "<=", self.number(0), |a, b| a <= b),
            2 => joined(self.truth(depth - 1), "and", self.truth(depth - 1), |a, b| a && b),
            _ => joined(self.truth(depth - 1), "or", self.truth(depth - 1), |a, b| a || b),
        }
    }

    pub(super) fn fraction(&mut self) -> Term<Number> {
        let number = self.number(2);
        if self.below(4) > 0 {
            return as_fraction(number);
        }
        let divisor = len(self.set(1)) + constant(1);
        joined(number, "/", divisor, |a, b| Number::fraction(a.into(), b.into()))
    }

    pub(super) fn from(&mut self) -> Option<Term<Cards>> {
        let deck = whole_deck(self.deck);
        match self.below(10) {
            0 => Some(deck),
            1 => Some(without(deck, self.set(1))),
            2 => Some(self.set(1)),
            _ => None,
        }
    }

    /// A number, a truth value or a card set that reads only the first `steps` steps.
    pub(super) fn key_of_first(&mut self, steps: usize) -> Term<String> {
        let early = |places: &[usize]| places.iter().copied().filter(|&at| at < steps).collect();
        let mut earlier =
            Draw { sets: early(&self.sets), numbers: early(&self.numbers), only_set: None, ..self.clone() };
        let key = match earlier.below(6) {
            // A written set does not tell which copies of a card it has.
            0 if self.deck.copies == 1 => cards_as_key(self.deck, earlier.set(1)),
            1 | 2 => as_key(earlier.truth(0)),
            3 if !earlier.numbers.is_empty() => as_key(chosen(earlier.pick(&earlier.numbers.clone()))),
            _ => as_key(earlier.number(0)),
        };
        self.rng = earlier.rng;
        key
    }
}
