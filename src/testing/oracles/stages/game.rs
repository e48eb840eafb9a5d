//! A toy game. Each of its expressions is both scenario text and a closure that means the same.

use itertools::Itertools;

use crate::base::number::Number;
use crate::testing::oracles::term;

/// One bit for each card: copy by copy within rank by rank within suit by suit. That is the order of the engine's slots,
/// which decides the order of `subsets`.
pub type Cards = u32;

#[derive(Clone, Copy)]
pub struct ToyDeck {
    pub ranks: usize,
    pub suits: usize,
    pub copies: usize,
}

pub const RANKS: [(&str, &str); 4] = [("2", "twos"), ("3", "threes"), ("4", "fours"), ("5", "fives")];
pub const SUITS: [(&str, &str); 4] = [("s", "spades"), ("h", "hearts"), ("d", "diamonds"), ("c", "clubs")];

impl ToyDeck {
    pub fn size(self) -> usize {
        self.ranks * self.suits * self.copies
    }

    pub fn all(self) -> Cards {
        (1 << self.size()) - 1
    }

    pub fn rank(self, rank: usize) -> Cards {
        let copies: Cards = (1 << self.copies) - 1;
        (0..self.suits).map(|suit| copies << ((suit * self.ranks + rank) * self.copies)).sum()
    }

    pub fn suit(self, suit: usize) -> Cards {
        let length = self.ranks * self.copies;
        ((1 << length) - 1) << (suit * length)
    }

    pub fn top_rank(self, cards: Cards) -> i64 {
        (0..self.ranks).rfind(|&rank| cards & self.rank(rank) != 0).map_or(0, |rank| rank as i64 + 2)
    }

    /// As a key is written.
    pub fn text(self, cards: Cards) -> String {
        let faces = (0..self.suits).cartesian_product((0..self.ranks).rev());
        let names = faces.flat_map(|(suit, rank)| {
            let held = (cards & self.suit(suit) & self.rank(rank)).count_ones() as usize;
            std::iter::repeat_n(format!("{}{}", RANKS[rank].0, SUITS[suit].0), held)
        });
        if cards == 0 { "-".to_owned() } else { names.collect_vec().join(" ") }
    }
}

pub fn each_card(cards: Cards) -> impl Iterator<Item = Cards> + Clone {
    (0..Cards::BITS).map(|card| 1 << card).filter(move |card| cards & card != 0)
}

/// What a step gave.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Given {
    /// In the order of drawing, if that counts.
    pub cards: Vec<Cards>,
    pub number: i64,
    /// Of a `mean` step. It is filled in once the choices below are settled.
    pub mean: Number,
}

impl Given {
    pub fn of_cards(cards: Vec<Cards>) -> Given {
        Given { cards, ..Given::default() }
    }

    pub fn of_number(number: i64) -> Given {
        Given { number, ..Given::default() }
    }

    pub fn set(&self) -> Cards {
        self.cards.iter().fold(0, |set, card| set | card)
    }
}

/// An expression of the steps so far.
pub type Term<T> = term::Term<[Given], T>;

#[derive(Clone)]
pub enum Action {
    Known(Cards),
    Draw {
        size: Term<i64>,
        from: Option<Term<Cards>>,
        is_ordered: bool,
    },
    Until {
        is_done: Term<bool>,
        from: Option<Term<Cards>>,
    },
    Subset {
        of: Term<Cards>,
        size: Option<Term<i64>>,
    },
    /// One of the numbers from 0 to this.
    Number(Term<i64>),
    Numbers(Vec<Term<i64>>),
    Set(Vec<Term<Cards>>),
    Mean(Term<Number>),
}

impl Action {
    pub fn is_until(&self) -> bool {
        matches!(self, Action::Until { .. })
    }

    pub fn gives_a_number(&self) -> bool {
        matches!(self, Action::Number(_) | Action::Numbers(_))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    First,
    Last,
    Even,
}

#[derive(Clone)]
pub struct Aim {
    pub objective: Term<Number>,
    pub maximises: bool,
    pub ties: Option<Ties>,
    /// Each value is written as a key is.
    pub sees: Option<Vec<Term<String>>>,
}

impl Aim {
    /// A mean of the objective, turned so that more is better.
    pub fn merit(&self, mean: &Number) -> Number {
        if self.maximises { mean.clone() } else { -mean }
    }
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    pub aim: Option<Aim>,
    pub is_hidden: bool,
}

#[derive(Clone)]
pub struct Game {
    pub deck: ToyDeck,
    pub steps: Vec<Step>,
    pub given: Option<Term<bool>>,
    pub key: Term<String>,
    pub value: Term<Number>,
}

impl Game {
    /// The places of the steps that have an aim.
    pub fn aimed_steps(&self) -> Vec<usize> {
        self.steps.iter().positions(|step| step.aim.is_some()).collect()
    }

    pub fn aim(&self, step: usize) -> &Aim {
        self.steps[step].aim.as_ref().unwrap()
    }

    pub fn aims_mut(&mut self) -> impl Iterator<Item = &mut Aim> {
        self.steps.iter_mut().filter_map(|step| step.aim.as_mut())
    }
}

/// A request for the strategy table of one step.
pub struct Chart {
    pub step: usize,
    pub keys: Vec<Term<String>>,
    /// Whether `by` is left out. The keys must then be what the step `sees`.
    pub has_default_keys: bool,
}
