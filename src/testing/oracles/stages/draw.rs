//! Makes up toy games.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::game::{Action, Aim, Cards, Game, RANKS, SUITS, Step, Term, ToyDeck, each_card};
use crate::base::number::Number;
use crate::testing::generator;

pub struct Draw {
    rng: Xoshiro256PlusPlus,
    deck: ToyDeck,
    /// Whether expressions may name one suit, which hides every symmetry of suits.
    names_suits: bool,
    actions: Vec<Action>,
    /// The steps that expressions may use.
    sets: Vec<usize>,
    numbers: Vec<usize>,
    ordered: Vec<usize>,
    /// If there is one, no other set is read.
    only_set: Option<Term<Cards>>,
}

fn constant(number: i64) -> Term<i64> {
    Term::new(number.to_string(), move |_| number)
}

fn step(at: usize) -> Term<Cards> {
    Term::new(format!("s{at}"), move |past| past[at].set())
}

fn size(cards: Cards) -> i64 {
    cards.count_ones().into()
}

fn joined<A: Clone + 'static, B: Clone + 'static, T>(a: Term<A>, sign: &str, b: Term<B>, join: fn(A, B) -> T) -> Term<T>
where
    T: 'static,
{
    Term::new(format!("({} {sign} {})", a.text, b.text), move |past| join(a.at(past), b.at(past)))
}

fn len(set: Term<Cards>) -> Term<i64> {
    Term::new(format!("len({})", set.text), move |past| size(set.at(past)))
}

fn either<T: 'static>(condition: Term<bool>, yes: Term<T>, no: Term<T>) -> Term<T> {
    let text = format!("(if {} then {} else {})", condition.text, yes.text, no.text);
    Term::new(text, move |past| if condition.at(past) { yes.at(past) } else { no.at(past) })
}

impl Draw {
    pub fn new(seed: u64) -> Draw {
        let mut rng = generator(seed);
        let decks = [(2, 2, 1), (3, 2, 1), (2, 3, 1), (2, 4, 1), (4, 2, 1), (3, 3, 1), (2, 2, 2), (3, 1, 2), (2, 1, 3)];
        let (ranks, suits, copies) = decks[rng.random_range(0..decks.len())];
        let names_suits = rng.random_ratio(1, 4);
        let deck = ToyDeck { ranks, suits, copies };
        Draw { rng, deck, names_suits, actions: vec![], sets: vec![], numbers: vec![], ordered: vec![], only_set: None }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.rng.random_range(0..limit)
    }

    fn small(&mut self, limit: usize) -> Term<i64> {
        constant(self.below(limit) as i64)
    }

    fn fixed_set(&mut self) -> Term<Cards> {
        let (rank, suit) = (self.below(self.deck.ranks), self.below(self.deck.suits));
        let by_suit = self.names_suits && self.below(2) == 0;
        let (name, cards) =
            if by_suit { (SUITS[suit].1, self.deck.suit(suit)) } else { (RANKS[rank].1, self.deck.rank(rank)) };
        Term::new(name, move |_| cards)
    }

    fn set(&mut self, depth: usize) -> Term<Cards> {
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
            1..=4 => joined(self.set(depth - 1), "+", step(zone), |a, b| a | b),
            5 => joined(self.set(depth - 1), "&", self.fixed_set(), |a, b| a & b),
            6 => joined(self.set(depth - 1), "-", self.set(depth - 1), |a, b| a & !b),
            7 => either(self.truth(depth - 1), self.set(depth - 1), self.set(depth - 1)),
            8 | 9 if self.ordered.contains(&zone) => {
                Term::new(format!("top(s{zone}, min(1, len(s{zone})))"), move |past| {
                    past[zone].cards.first().copied().unwrap_or(0)
                })
            }
            _ => step(zone),
        }
    }

    fn number(&mut self, depth: usize) -> Term<i64> {
        let deck = self.deck;
        let set = self.set(depth.min(2));
        match self.below(if depth == 0 { 6 } else { 12 }) {
            0 if !self.numbers.is_empty() => {
                let at = self.below(self.numbers.len());
                let at = self.numbers[at];
                Term::new(format!("s{at}"), move |past| past[at].number)
            }
            0 | 1 => len(joined(set, "&", self.fixed_set(), |a, b| a & b)),
            2 => Term::new(format!("rank({})", set.text), move |past| deck.top_rank(set.at(past))),
            3 => Term::new(format!("sum(c in {}: rank(c) - 1)", set.text), move |past| {
                each_card(set.at(past)).map(|card| deck.top_rank(card) - 1).sum()
            }),
            4 => Term::new(format!("max(s in suits: len({} & s))", set.text), move |past| {
                (0..deck.suits).map(|suit| size(set.at(past) & deck.suit(suit))).max().unwrap()
            }),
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
            8 => joined(self.number(depth - 1), "+", self.number(depth - 1), |a, b| a + b),
            9 => joined(self.number(depth - 1), "-", self.number(depth - 1), |a, b| a - b),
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

    fn truth(&mut self, depth: usize) -> Term<bool> {
        match self.below(if depth == 0 { 2 } else { 4 }) {
            0 => joined(self.number(depth), ">", self.small(4), |a, b| a > b),
            1 => joined(self.number(depth), "<=", self.number(0), |a, b| a <= b),
            2 => joined(self.truth(depth - 1), "and", self.truth(depth - 1), |a, b| a && b),
            _ => joined(self.truth(depth - 1), "or", self.truth(depth - 1), |a, b| a || b),
        }
    }

    fn fraction(&mut self) -> Term<Number> {
        let number = self.number(2);
        if self.below(4) > 0 {
            return Term::new(number.text.clone(), move |past| number.at(past).into());
        }
        let divisor = joined(len(self.set(1)), "+", constant(1), |a, b| a + b);
        joined(number, "/", divisor, |a, b| Number::fraction(a.into(), b.into()))
    }

    fn from(&mut self) -> Option<Term<Cards>> {
        let all = self.deck.all();
        let deck = Term::new("deck", move |_| all);
        match self.below(10) {
            0 => Some(deck),
            1 => Some(joined(deck, "-", self.set(1), |a, b| a & !b)),
            2 => Some(self.set(1)),
            _ => None,
        }
    }

    fn push(&mut self, action: Action) {
        let at = self.actions.len();
        match &action {
            Action::Number(_) => self.numbers.push(at),
            Action::Draw { is_ordered, .. } => {
                self.sets.push(at);
                self.ordered.extend(is_ordered.then_some(at));
            }
            _ => self.sets.push(at),
        }
        self.actions.push(action);
    }

    fn push_hand(&mut self, cards: usize) {
        self.push(Action::Draw { size: constant(cards as i64), from: None, is_ordered: false });
    }

    fn push_until(&mut self) {
        let from = self.from();
        let at = self.actions.len();
        let own = if self.below(2) == 0 { step(at) } else { joined(self.set(0), "+", step(at), |a, b| a | b) };
        let deck = self.deck;
        let is_done = match self.below(8) {
            0 => Term::new("false", |_| false),
            1 | 2 => joined(len(joined(own, "&", self.fixed_set(), |a, b| a & b)), ">", constant(0), |a, b| a > b),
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
            0 | 1 => Action::Draw { size: self.small(3), from: self.from(), is_ordered: self.below(3) == 0 },
            2 => {
                let size = joined(constant(2), "-", len(self.set(1)), |a, b| a - b);
                let size = if self.below(4) == 0 {
                    size
                } else {
                    Term::new(format!("max(0, {})", size.text), move |past| size.at(past).max(0))
                };
                Action::Draw { size, from: self.from(), is_ordered: self.below(4) == 0 }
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

    pub fn any_steps(&mut self) {
        let cards = 1 + self.below(2);
        self.push_hand(cards);
        for _ in 0..=self.below(3) {
            self.push_any();
        }
        if self.below(6) == 0 {
            self.push(Action::Known(1));
        }
    }

    /// The shape that the totals of a last draw are for: only the kept and the drawn cards are read.
    pub fn keep_and_redraw(&mut self) {
        let cards = 2 + self.below(2);
        self.push_hand(cards);
        let kept = (self.below(3) == 0).then(|| self.small(3));
        self.push(Action::Subset { of: step(0), size: kept });
        let size = if self.below(3) == 0 {
            constant(1)
        } else {
            joined(constant(cards as i64), "-", len(step(1)), |a, b| a - b)
        };
        self.push(Action::Draw { size, from: None, is_ordered: false });
        self.sets.remove(0);
        self.only_set = (self.below(2) == 0).then(|| joined(step(1), "+", step(2), |a, b| a | b));
    }

    /// The same, written as a choice of discards.
    pub fn discard_and_redraw(&mut self) {
        let cards = 2 + self.below(2);
        self.push_hand(cards);
        let discarded = (self.below(2) == 0).then(|| either(self.truth(0), constant(1), self.small(3)));
        self.push(Action::Subset { of: step(0), size: discarded });
        self.push(Action::Draw { size: len(step(1)), from: None, is_ordered: false });
        let kept = joined(step(0), "-", step(1), |a, b| a & !b);
        self.only_set = Some(joined(kept, "+", step(2), |a, b| a | b));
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
        let Action::Draw { size, .. } = &self.actions[0] else { unreachable!() };
        let cards = size.at(&[]) as usize;
        // Equal worths make it a count of matches.
        let growth = self.below(2);
        let mut sum = constant(0);
        for place in 0..cards {
            let card = Term::new(format!("nth(s0, {})", place + 1), move |past| past[0].cards[place]);
            let called = 2 + self.below(self.deck.ranks) as i64;
            let deck = self.deck;
            let worth = if self.names_suits {
                joined(
                    len(joined(card, "&", self.fixed_set(), |a, b| a & b)),
                    "*",
                    constant(1 << (growth * place)),
                    |a, b| a * b,
                )
            } else {
                let is_match = Term::new(format!("rank({}) == {called}", card.text), move |past| {
                    deck.top_rank(card.at(past)) == called
                });
                either(is_match, constant(1 << (growth * place)), constant(0))
            };
            sum = joined(sum, "+", worth, |a, b| a + b);
        }
        sum
    }

    /// `key` is made up if there is none. With `has_one_aim` every choice maximises the game's value.
    pub fn finish(mut self, key: Option<Term<i64>>, has_one_aim: bool) -> Game {
        let deck = self.deck;
        let value = self.fraction();
        let given = (!has_one_aim && self.below(4) == 0).then(|| self.truth(1));
        let key = match key {
            None if self.below(5) == 0 => {
                let set = self.set(1);
                Term::new(set.text.clone(), move |past| deck.text(set.at(past)))
            }
            key => {
                let number = key.unwrap_or_else(|| self.number(2));
                Term::new(number.text.clone(), move |past| number.at(past).to_string())
            }
        };
        let mut steps = Vec::new();
        for action in std::mem::take(&mut self.actions) {
            let odds = match action {
                Action::Known(_) | Action::Draw { .. } => 0,
                Action::Until { .. } => 2,
                Action::Subset { .. } | Action::Number(_) | Action::Set(_) => 4,
            };
            let aim = (self.below(5) < odds).then(|| Aim {
                objective: if has_one_aim || self.below(3) > 0 { value.clone() } else { self.fraction() },
                maximises: has_one_aim || self.below(3) > 0,
            });
            steps.push(Step { action, aim });
        }
        Game { deck, steps, given, key, value }
    }
}
