//! Games with steps that no choice sees.

use super::scores::Score;
use super::terms::{
    as_fraction, chosen, constant, either, exceeds, intersection, len, one_if, reaches, step, union, whole_deck,
    without,
};
use super::{Draw, Role};
use crate::testing::oracles::stages::game::{Action, Cards, Game, Term};

impl Draw {
    /// Any steps, some of them hidden, with a choice among them or after them.
    pub fn hidden_anywhere(&mut self) -> Game {
        let secret = self.push_secret();
        for _ in 0..self.below(3) {
            self.push_any();
            let role = self.pick(&[Role::Any, Role::Any, Role::Hidden]);
            self.cast(role);
        }
        let stake = self.push_decision();
        if self.one_in(2) {
            self.push_any();
        }
        let value = self.wager(stake, secret) + self.number(1);
        self.finish_with(as_fraction(value), None, false)
    }

    /// Wins or loses `stake` by the cards of `secret`. With a random value alone, to see them would seldom help.
    pub(super) fn wager(&mut self, stake: Term<i64>, secret: Term<Cards>) -> Term<i64> {
        let wins = exceeds(len(intersection(secret, self.fixed_set())), constant(0));
        stake * either(wins, constant(self.pick(&[2, 3, 4])), constant(-3))
    }

    /// A bet on hidden cards, of which the steps between may give something away.
    pub fn bet_on_hidden_cards(&mut self) -> Game {
        self.fit_deck(6, |deck| 6 * deck.pow(4));
        let own = self.one_in(2).then(|| self.push_dealt(Role::Chance, 1));
        let secret = self.push_secret();
        let score = self.pick(&[Score::TopRank, Score::SumOfRanks]);
        let is_good = self.is_good(score, secret.clone(), 1);
        let mut value = self.push_clue(secret.clone(), is_good.clone());

        let wins = match own {
            Some(own) if self.one_in(2) => exceeds(score.of(self.deck, own), score.of(self.deck, secret)),
            _ => is_good,
        };
        let bet = self.push_numbers(Role::Player, &[0, 1]);
        value = value + bet.clone() * either(wins, constant(self.pick(&[1, 2, 3])), constant(-2));
        self.finish_shape(value, &[bet])
    }

    /// A choice of cards to keep, below a hidden card. That is burnt, or joins the hand, or plays against it.
    pub fn keep_below_a_hidden_card(&mut self) -> Game {
        self.fit_deck(6, |deck| deck.pow(5) / 4);
        let early = self.one_in(2).then(|| self.push_dealt(Role::Hidden, 1));
        let hand = self.push_dealt(Role::Chance, 2);
        let secret = early.unwrap_or_else(|| self.push_dealt(Role::Hidden, 1));
        let held = self.push_subset(hand, None);
        let drawn = self.push_cards(Role::Chance, constant(2) - len(held.clone()), None);
        let last = union(held.clone(), drawn);
        let value = match self.below(3) {
            0 => self.pay(last, 2),
            1 => self.pay(union(last, secret), 3),
            _ => one_if(exceeds(Score::TopRank.of(self.deck, last), Score::TopRank.of(self.deck, secret))),
        };
        self.finish_shape(value, &[len(held)])
    }

    /// A stop against a hole card, which its condition may read.
    pub fn stop_below_a_hidden_card(&mut self) -> Game {
        self.fit_deck(6, |deck| 2 * deck.pow(4));
        let deck = self.deck;
        let hole = self.push_dealt(Role::Hidden, 1);
        let own = step(self.plan.len());
        let (ours, theirs) = (Score::SumOfRanks.of(deck, own.clone()), Score::SumOfRanks.of(deck, hole.clone()));
        let limit = constant(self.pick(&[3, 4]));
        let is_done = match self.below(4) {
            0 => reaches(ours.clone(), limit.clone()),
            1 => reaches(Score::SumOfRanks.of(deck, union(hole, own.clone())), limit.clone() + constant(1)),
            2 => exceeds(ours.clone(), theirs.clone()),
            // The dealer peeks, and with a good card the game is over.
            _ => reaches(ours.clone(), either(self.is_good(Score::TopRank, hole, 1), constant(0), limit.clone())),
        };
        self.push(Action::Until { is_done, from: None });
        self.cast(Role::Player);

        let mut value = either(exceeds(ours.clone(), limit), constant(-2), ours.clone() - theirs);
        if self.one_in(2) {
            // This choice knows whether the stop was forced.
            value = value * self.push_factor(Role::Player);
        }
        self.finish_shape(value, &[len(own), ours])
    }

    /// A dealer who draws to his hole cards, after the player has acted. Now and then those are also read alone.
    pub fn dealer_who_draws_to_hole_cards(&mut self) -> Game {
        let (hole_cards, burnt_cards) = (self.pick(&[1, 1, 2]), self.pick(&[0, 0, 1]));
        self.fit_deck(6, |deck| deck.pow(3 + (hole_cards + burnt_cards) as u32));
        let deck = self.deck;
        let up = self.push_dealt(Role::Chance, 1);
        let hole = self.push_dealt(Role::Hidden, hole_cards);
        if burnt_cards > 0 {
            self.push_dealt(Role::Hidden, burnt_cards);
        }
        let stake = self.push_factor(Role::Player);
        let more = step(self.plan.len());
        let drawn = union(hole.clone(), more.clone());
        let hand = if self.one_in(3) { drawn.clone() } else { union(up.clone(), drawn.clone()) };

        let some_cards = self.fixed_set();
        let points = len(hand.clone()) + len(intersection(hand.clone(), some_cards));
        let counted = match self.below(5) {
            0 => points.clone() + len(more.clone()),
            1 => Score::SumOfRanks.of(deck, hand.clone()),
            _ => points.clone(),
        };
        let is_done = reaches(counted, constant(self.pick(&[2, 3, 4, 5, 20])));
        self.push(Action::Until { is_done, from: None });
        self.cast(Role::Chance);

        let also = match self.below(5) {
            0 => len(more),
            1 => one_if(exceeds(len(drawn), constant(hole_cards as i64))),
            2 => self.pay(hole, hole_cards),
            _ => self.pay(hand, 3),
        };
        let value = stake.clone() * (points.clone() - Score::TopRank.of(deck, up)) + also.clone();
        self.finish_shape(value, &[stake, points, also])
    }

    /// Hidden cards, which come by a draw, by `until`, or by a hidden coin.
    pub(super) fn push_secret(&mut self) -> Term<Cards> {
        match self.below(6) {
            0 => {
                let own = step(self.plan.len());
                let is_done = reaches(Score::SumOfRanks.of(self.deck, own.clone()), constant(2));
                self.push(Action::Until { is_done, from: None });
                self.cast(Role::Hidden);
                own
            }
            1 => {
                let coin = self.push_numbers(Role::Hidden, &[1, 1, 0]);
                self.push_cards(Role::Hidden, coin, None)
            }
            2 => {
                let is_ordered = self.one_in(3);
                self.push(Action::Draw { size: constant(2), from: None, is_ordered });
                step(self.cast(Role::Hidden))
            }
            _ => self.push_dealt(Role::Hidden, 1),
        }
    }

    /// A step that tells something of `secret`, or only seems to. Returns what it adds to the value.
    fn push_clue(&mut self, secret: Term<Cards>, is_good: Term<bool>) -> Term<i64> {
        let one_card_at_most = one_if(exceeds(len(secret.clone()), constant(0)));
        let peek = one_if(is_good.clone());
        match self.below(10) {
            0 => self.push_dealt(Role::Hidden, 1),
            1 => self.push_dealt(Role::Chance, 1),
            2 => self.push_cards(Role::Chance, one_card_at_most, Some(secret)),
            3 => self.push_cards(Role::Chance, constant(1), Some(without(whole_deck(self.deck), secret))),
            4 => {
                let role = self.pick(&[Role::Chance, Role::Chance, Role::Hidden]);
                self.push_cards(role, peek, None)
            }
            5 => {
                let own = step(self.plan.len());
                let sum = Score::SumOfRanks.of(self.deck, union(secret, own.clone()));
                let is_done = reaches(sum + len(own.clone()), constant(4));
                self.push(Action::Until { is_done, from: None });
                step(self.cast(Role::Any))
            }
            6 => {
                self.push(Action::Subset { of: secret, size: Some(one_card_at_most) });
                step(self.cast(Role::Any))
            }
            // A coin shows only its result, and a choice shows its whole list, in order.
            kind => {
                self.push(match kind {
                    7 => Action::Number(peek),
                    8 => Action::Numbers(vec![peek.clone(), constant(1) - peek]),
                    _ => Action::Numbers(vec![constant(0), peek, constant(1)]),
                });
                let role = self.pick(&[Role::Player, Role::Chance]);
                return chosen(self.cast(role)) * constant(self.pick(&[-1, 0, 1]));
            }
        };
        constant(0)
    }

    /// A choice of any kind that is sure to have an aim. Returns the number or the count of cards that it takes.
    pub(super) fn push_decision(&mut self) -> Term<i64> {
        let action = match self.below(5) {
            0 => None,
            1 => Some(Action::Subset { of: self.set(0), size: None }),
            2 => Some(Action::Set(vec![self.set(1), self.fixed_set()])),
            3 => Some(Action::Number(one_if(self.truth(0)) + constant(1))),
            _ => Some(Action::Number(constant(1))),
        };
        match action {
            Some(action) => self.push(action),
            None => self.push_until(),
        }
        let at = self.cast(Role::Player);
        if self.plan[at].action.gives_a_number() { chosen(at) } else { len(step(at)) }
    }
}
