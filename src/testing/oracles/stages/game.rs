//! A toy game, as scenario text and as closures that mean the same.

use std::rc::Rc;

use itertools::Itertools;

use crate::base::number::Number;

/// One bit for each card: copy by copy within rank by rank within suit by suit.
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
        (0..self.size()).filter(|card| card / self.copies % self.ranks == rank).map(|card| 1 << card).sum()
    }

    pub fn suit(self, suit: usize) -> Cards {
        (0..self.size()).filter(|card| card / self.copies / self.ranks == suit).map(|card| 1 << card).sum()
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
#[derive(Clone, Default)]
pub struct Given {
    /// In the order of drawing, if that counts.
    pub cards: Vec<Cards>,
    pub number: i64,
}

impl Given {
    pub fn set(&self) -> Cards {
        self.cards.iter().fold(0, |set, card| set | card)
    }
}

type Meaning<T> = dyn Fn(&[Given]) -> T;

/// An expression of the steps so far.
#[derive(Clone)]
pub struct Term<T> {
    pub text: String,
    pub value: Rc<Meaning<T>>,
}

impl<T> Term<T> {
    pub fn new(text: impl Into<String>, value: impl Fn(&[Given]) -> T + 'static) -> Term<T> {
        Term { text: text.into(), value: Rc::new(value) }
    }

    pub fn at(&self, past: &[Given]) -> T {
        (self.value)(past)
    }
}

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
    Set(Vec<Term<Cards>>),
}

pub struct Aim {
    pub objective: Term<Number>,
    pub maximises: bool,
}

pub struct Step {
    pub action: Action,
    pub aim: Option<Aim>,
}

pub struct Game {
    pub deck: ToyDeck,
    pub steps: Vec<Step>,
    pub given: Option<Term<bool>>,
    pub key: Term<String>,
    pub value: Term<Number>,
}

impl Game {
    /// A frequency table by the key, and then the mean of the value. Each aim gets `more` keys.
    pub fn text(&self, more: &str) -> String {
        let ToyDeck { ranks, suits, copies } = self.deck;
        let ranks = RANKS[..ranks].iter().map(|rank| rank.0).join(" ");
        let suits = SUITS[..suits].iter().map(|suit| suit.0).join(" ");
        let mut text = format!("deck = {{ ranks = \"{ranks}\", suits = \"{suits}\", copies = {copies} }}\n");
        text.extend(self.given.iter().map(|given| format!("given = \"{}\"\n", given.text)));
        text += "[deal]\n";
        for (at, Step { action, aim }) in self.steps.iter().enumerate() {
            let from =
                |from: &Option<Term<Cards>>| from.iter().map(|from| format!(", from = \"{}\"", from.text)).join("");
            let keys = match action {
                Action::Known(cards) => format!("known = \"{}\"", self.deck.text(*cards)),
                Action::Draw { size, from: set, is_ordered } => {
                    format!("size = \"{}\", ordered = {is_ordered}{}", size.text, from(set))
                }
                Action::Until { is_done, from: set } => format!("until = \"{}\"{}", is_done.text, from(set)),
                Action::Subset { of, size: None } => format!("choose = \"subsets({})\"", of.text),
                Action::Subset { of, size: Some(size) } => format!("choose = \"subsets({}, {})\"", of.text, size.text),
                Action::Number(most) => format!("choose = \"0..{}\"", most.text),
                Action::Set(sets) => format!("choose = \"[{}]\"", sets.iter().map(|set| &set.text).join(", ")),
            };
            let aim = aim.iter().map(|aim| {
                format!(", {} = \"{}\"{more}", if aim.maximises { "maximize" } else { "minimize" }, aim.objective.text)
            });
            text += &format!("s{at} = {{ {keys}{} }}\n", aim.collect::<String>());
        }
        text += &format!("[[table]]\nname = \"keys\"\nby = {{ key = \"{}\" }}\n", self.key.text);
        text + &format!("[[table]]\nname = \"mean\"\nvalues = {{ mean = \"E({})\" }}\n", self.value.text)
    }
}
