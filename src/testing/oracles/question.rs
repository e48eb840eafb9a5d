//! A table to ask for, in a form that both the product and the oracle can read.

use std::rc::Rc;

use itertools::Itertools;

use crate::base::number::Number;
use crate::cards::CardSet;
use crate::testing::generate::{Generator, Term};

/// What an expression can see.
pub struct Scene<'a> {
    /// The zones, and then the member of `each`.
    pub sets: &'a [CardSet],
    /// The swept parameter.
    pub k: &'a Number,
}

/// `None` is a failure, such as a division by zero.
type Meaning<T> = Rc<dyn Fn(&Scene) -> Option<T>>;

/// A generated term that may also read the parameter `k`.
#[derive(Clone)]
pub struct Expression<T> {
    pub text: String,
    pub meaning: Meaning<T>,
}

impl<T> Expression<T> {
    pub fn new(text: String, meaning: impl Fn(&Scene) -> Option<T> + 'static) -> Expression<T> {
        Expression { text, meaning: Rc::new(meaning) }
    }

    pub fn at(&self, scene: &Scene) -> Option<T> {
        (self.meaning)(scene)
    }
}

impl<T: 'static> From<Term<T>> for Expression<T> {
    fn from(term: Term<T>) -> Expression<T> {
        Expression::new(term.text, move |scene| (term.meaning)(scene.sets))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Probability,
    Deals,
    Mean,
    Deviation,
    Quantile { percent: u8 },
}

pub struct Statistic {
    pub function: Function,
    /// For `P` and `deals` its text is a truth value, and its meaning 0 or 1.
    pub observed: Expression<Number>,
    /// What stands after `|`.
    pub condition: Option<Expression<bool>>,
}

impl Statistic {
    fn text(&self) -> String {
        let mut argument = self.observed.text.clone();
        if let Some(condition) = &self.condition {
            argument += &format!(" | {}", condition.text);
        }
        match self.function {
            Function::Probability => format!("P({argument})"),
            Function::Deals => format!("deals({argument})"),
            Function::Mean => format!("E({argument})"),
            Function::Deviation => format!("sd({argument})"),
            Function::Quantile { percent } => format!("quantile({argument}, {percent} / 100)"),
        }
    }
}

/// A value that is made of two statistics, by their places in the question.
pub struct Arithmetic {
    pub left: usize,
    pub operator: char,
    pub right: usize,
}

pub struct Each {
    pub alias: String,
    pub members: Vec<Term<CardSet>>,
}

/// A zone whose number of random cards is the parameter `n`.
pub struct SweptSize {
    pub zone: usize,
    pub sizes: Vec<usize>,
}

/// With no statistics it is a frequency table.
pub struct Question {
    /// The deck and the deal.
    pub generator: Generator,
    pub given: Vec<Expression<bool>>,
    pub keys: Vec<Expression<Number>>,
    pub statistics: Vec<Statistic>,
    pub arithmetic: Vec<Arithmetic>,
    pub each: Option<Each>,
    pub swept_size: Option<SweptSize>,
    /// The values of `k`, or none if nothing reads it.
    pub k_values: Vec<Number>,
}

impl Question {
    pub fn new(generator: Generator) -> Question {
        Question {
            generator,
            given: Vec::new(),
            keys: Vec::new(),
            statistics: Vec::new(),
            arithmetic: Vec::new(),
            each: None,
            swept_size: None,
            k_values: Vec::new(),
        }
    }

    /// The scenario file.
    pub fn text(&self) -> String {
        let mut lines: Vec<String> = self.generator.heading(&[]).lines().map(str::to_owned).collect();
        let mut parameters = vec!["[params]".to_owned()];
        if let Some(SweptSize { zone, sizes }) = &self.swept_size {
            let (known, random) = self.generator.zones[*zone];
            let line = lines.iter_mut().find(|line| line.starts_with(&format!("z{zone} = "))).unwrap();
            let fixed = format!("size = {}", known.len() + random);
            *line = line.replace(&fixed, &format!("size = '{{{} + n}}'", known.len()));
            parameters.push(format!("n = {sizes:?}"));
        }
        if !self.k_values.is_empty() {
            parameters.push(format!("k = [{}]", self.k_values.iter().join(", ")));
        }
        lines.extend(parameters);
        lines.extend(self.table_lines());
        lines.join("\n")
    }

    fn table_lines(&self) -> Vec<String> {
        let given = self.given.iter().map(|condition| &condition.text).collect_vec();
        let mut lines = vec!["[[table]]".to_owned(), "name = 't'".to_owned(), format!("given = {given:?}")];
        if let Some(each) = &self.each {
            let members = each.members.iter().map(|member| &member.text).collect_vec();
            lines.push(format!("each.{} = {members:?}", each.alias));
        }
        for (place, key) in self.keys.iter().enumerate() {
            lines.push(format!("by.key{place} = {:?}", key.text));
        }

        let mut values = self.statistics.iter().map(Statistic::text).collect_vec();
        for Arithmetic { left, operator, right } in &self.arithmetic {
            values.push(format!("{} {operator} {}", values[*left], values[*right]));
        }
        for (place, value) in values.iter().enumerate() {
            lines.push(format!("values.v{place} = {value:?}"));
        }
        lines
    }
}
