//! A game with rounds, which can be written as a scenario and also worked out directly.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::base::number::Number;
use crate::testing::oracles::term;

/// A card is its place in this list.
pub const CARDS: [&str; 6] = ["2s", "2h", "3s", "3h", "4s", "4h"];

pub type Cards = Vec<usize>;

pub fn rank(card: usize) -> usize {
    2 + card / 2
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Held {
    /// A label is 0 for `'low'` and 1 for `'high'`.
    Number(Number),
    /// A set is sorted, and a pile is in its order.
    Cards(Cards),
}

/// All that is known at some moment of a deal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub names: BTreeMap<String, Held>,
    pub undealt: Cards,
}

pub type Term<T> = term::Term<Moment, T>;

impl<T: 'static> Term<T> {
    pub fn map<U: 'static>(self, text: impl Into<String>, change: impl Fn(T) -> U + 'static) -> Term<U> {
        Term::new(text, move |moment| change(self.at(moment)))
    }

    pub fn held(self, hold: fn(T) -> Held) -> Term<Held> {
        let text = self.text.clone();
        self.map(text, hold)
    }
}

#[derive(Clone)]
pub struct Step {
    pub name: String,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    Draw {
        size: Term<Number>,
        from: Option<Term<Cards>>,
        is_ordered: bool,
    },
    /// Of 0 and 1.
    Choice {
        aim: Option<Aim>,
    },
    Round(Round),
}

#[derive(Clone)]
pub struct Aim {
    pub value: Term<Number>,
    /// If not, it is taken at the end of the deal.
    pub is_of_the_pass: bool,
}

#[derive(Clone)]
pub struct Round {
    pub state: Vec<Variable>,
    pub pass: Vec<Step>,
    pub times: Option<usize>,
    pub until: Option<Term<bool>>,
    pub reshuffles: bool,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub first: Term<Held>,
    pub next: Term<Held>,
}

pub struct Game {
    /// The first so many of `CARDS`.
    pub cards: usize,
    pub steps: Vec<Step>,
    pub key: Term<Number>,
    pub value: Term<Number>,
}

impl Game {
    /// `first_step` is a line to put at the top of `[deal]`.
    pub fn text(&self, first_step: &str) -> String {
        let ranks = (0..self.cards).map(rank).dedup().join(" ");
        let steps = self.steps.iter().map(Step::text).join("\n");
        format!(
            "deck = {{ ranks = '{ranks}', suits = 's h' }}\n[deal]\n{first_step}\n{steps}\n\
             [[table]]\nname = 'keys'\nby = {{ key = \"{}\" }}\n\
             [[table]]\nname = 'mean'\nvalues = {{ mean = \"E({})\" }}\n",
            self.key.text, self.value.text
        )
    }
}

impl Step {
    fn text(&self) -> String {
        let mut keys = Vec::new();
        match &self.action {
            Action::Draw { size, from, is_ordered } => {
                keys.push(format!("size = \"{}\", ordered = {is_ordered}", size.text));
                keys.extend(from.iter().map(|from| format!("from = \"{}\"", from.text)));
            }
            Action::Choice { aim } => {
                keys.push("choose = \"[0, 1]\"".to_owned());
                keys.extend(aim.iter().map(|aim| format!("maximize = \"{}\"", aim.value.text)));
            }
            Action::Round(Round { state, pass, times, until, reshuffles }) => {
                let list = |part: fn(&Variable) -> &Term<Held>| {
                    state.iter().map(|variable| format!("{} = \"{}\"", variable.name, part(variable).text)).join(", ")
                };
                keys.push(format!("state = {{ {} }}", list(|variable| &variable.first)));
                keys.push(format!("repeat = {{ {} }}", pass.iter().map(Step::text).join(", ")));
                keys.push(format!("next = {{ {} }}", list(|variable| &variable.next)));
                keys.extend(times.map(|times| format!("times = {times}")));
                keys.extend(until.iter().map(|until| format!("until = \"{}\"", until.text)));
                keys.push(format!("reshuffle = {reshuffles}"));
            }
        }
        format!("{} = {{ {} }}", self.name, keys.join(", "))
    }
}
