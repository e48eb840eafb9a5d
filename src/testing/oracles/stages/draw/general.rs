//! Games of any steps, and a few common shapes with any value.

use super::Draw;
use super::terms::{constant, either, intersection, len, step, union, without};
use crate::testing::oracles::stages::game::{Action, Term};

impl Draw {
    pub fn any_steps(&mut self) {
        let cards = 1 + self.below(2);
        self.push_hand(cards);
        for _ in 0..=self.below(3) {
            self.push_any();
        }
        if self.one_in(6) {
            self.push(Action::Known(1));
        }
    }

    /// The shape that the totals of a last draw are for: only the kept and the drawn cards are read.
    pub fn keep_and_redraw(&mut self) {
        let cards = 2 + self.below(2);
        self.push_hand(cards);
        let kept = self.one_in(3).then(|| self.small(3));
        self.push(Action::Subset { of: step(0), size: kept });
        let size = if self.one_in(3) { constant(1) } else { constant(cards as i64) - len(step(1)) };
        self.push(Action::Draw { size, from: None, is_ordered: false });
        self.sets.remove(0);
        self.only_set = self.one_in(2).then(|| union(step(1), step(2)));
    }

    /// The same, written as a choice of discards.
    pub fn discard_and_redraw(&mut self) {
        let cards = 2 + self.below(2);
        self.push_hand(cards);
        let discarded = self.one_in(2).then(|| either(self.truth(0), constant(1), self.small(3)));
        self.push(Action::Subset { of: step(0), size: discarded });
        self.push(Action::Draw { size: len(step(1)), from: None, is_ordered: false });
        let kept = without(step(0), step(1));
        self.only_set = Some(union(kept, step(2)));
    }

    /// The shape that endings are for.
    pub fn two_draws_until(&mut self) {
        self.push_hand(1);
        self.push_until();
        self.push_until();
    }

    /// Equally likely deals, with an order.
    pub fn ordered_pile(&mut self) {
        let cards = 3 + self.below(2) as i64;
        self.push(Action::Draw { size: constant(cards), from: None, is_ordered: true });
        self.ordered.clear();
    }

    /// A number that reads each card of the pile at its own place.
    pub fn by_place(&mut self) -> Term<i64> {
        let Action::Draw { size, .. } = &self.plan[0].action else { unreachable!() };
        let cards = size.at(&[]) as usize;
        // Equal worths make it a count of matches.
        let growth = self.below(2);
        let mut sum = constant(0);
        for place in 0..cards {
            let card = Term::new(format!("nth(s0, {})", place + 1), move |past| past[0].cards[place]);
            let called = 2 + self.below(self.deck.ranks) as i64;
            let deck = self.deck;
            let worth = if self.names_suits {
                len(intersection(card, self.fixed_set())) * constant(1 << (growth * place))
            } else {
                let is_match = Term::new(format!("rank({}) == {called}", card.text), move |past| {
                    deck.top_rank(card.at(past)) == called
                });
                either(is_match, constant(1 << (growth * place)), constant(0))
            };
            sum = sum + worth;
        }
        sum
    }
}
