//! Makes up a question, one feature at a time.

use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::question::{Arithmetic, Each, Expression, Function, Question, Statistic, SweptSize};
use crate::base::number::Number;
use crate::cards::CardSet;
use crate::testing::generate::{Generator, Term};
use crate::testing::generator;

const SMALL_DEAL: u32 = 2000;
/// The planner simply enumerates a small deal, so some must be large. The oracle is slow on those, so they are few.
const LARGE_DEAL: Range<u32> = 40_000..120_000;
const ONE_LARGE_IN: u64 = 12;
const DEPTH: usize = 2;
/// Most terms are constant on so small a deck, or fail. So they are tried on some deals, and drawn again.
const TRIAL_DEALS: usize = 30;
const MOST_REDRAWS: usize = 20;

pub struct Draw {
    pub question: Question,
    trial_deals: Vec<Vec<CardSet>>,
}

fn draw_deal(seed: u64, has_two_hands: bool) -> Generator {
    let is_large = seed.is_multiple_of(ONE_LARGE_IN);
    let size = if is_large { LARGE_DEAL } else { 2..SMALL_DEAL };
    let mut rng = generator(seed);
    loop {
        let mut drawn = Generator::new(rng, size.end, has_two_hands);
        // Of many zones a question would mention only some, and the deal would be small after all.
        let stays_large = has_two_hands || drawn.zones.len() <= 2;
        if drawn.deal_count() >= u64::from(size.start).into() && (stays_large || !is_large) {
            if !has_two_hands {
                return drawn;
            }
            drawn.add_ranges();
            if drawn.has_ranges() {
                return drawn;
            }
        }
        rng = drawn.rng;
    }
}

/// The same text, with 1 for true and 0 for false.
fn as_number(truth: Expression<bool>) -> Expression<Number> {
    Expression::new(truth.text.clone(), move |scene| truth.at(scene).map(Number::from))
}

impl Draw {
    pub fn new(seed: u64) -> Draw {
        Draw::about(draw_deal(seed, false))
    }

    /// A deal of which at least one zone is a range.
    pub fn with_ranges(seed: u64) -> Draw {
        Draw::about(draw_deal(seed, true))
    }

    fn about(mut generator: Generator) -> Draw {
        let trial_deals = (0..TRIAL_DEALS).map(|_| generator.random_deal()).collect();
        Draw { question: Question::new(generator), trial_deals }
    }

    /// Mostly a term that varies and does not fail. Some are taken as they come, to test constants and failures too.
    fn term<T: PartialEq + 'static>(&mut self, draw: fn(&mut Generator, usize) -> Term<T>) -> Expression<T> {
        let redraws = if self.chance(0.1) { 0 } else { MOST_REDRAWS };
        let mut term = draw(&mut self.question.generator, DEPTH);
        for _ in 0..redraws {
            let values: Option<Vec<T>> = self.trial_deals.iter().map(|deal| (term.meaning)(deal)).collect();
            if values.is_some_and(|values| !values.iter().all_equal()) {
                break;
            }
            term = draw(&mut self.question.generator, DEPTH);
        }
        term.into()
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.question.generator.rng.random_bool(probability)
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.question.generator.rng).unwrap()
    }

    fn number(&mut self) -> Expression<Number> {
        self.term(Generator::number)
    }

    fn truth(&mut self) -> Expression<bool> {
        self.term(Generator::truth)
    }

    fn add_statistic(&mut self, function: Function, observed: Expression<Number>) {
        self.question.statistics.push(Statistic { function, observed, condition: None });
    }

    pub fn perhaps_given(&mut self) {
        if self.chance(0.3) {
            let condition = self.truth();
            self.question.given.push(condition);
        }
    }

    fn key(&mut self) {
        let key = self.number();
        self.question.keys.push(key);
    }

    pub fn perhaps_key(&mut self) {
        if self.chance(0.5) {
            self.key();
        }
    }

    /// One to three of `P`, `deals`, `E` and `sd`.
    pub fn statistics(&mut self) {
        for _ in 0..self.one_of(&[1, 2, 2, 3]) {
            let function = self.one_of(&[Function::Probability, Function::Deals, Function::Mean, Function::Deviation]);
            let takes_a_truth = matches!(function, Function::Probability | Function::Deals);
            let observed = if takes_a_truth { as_number(self.truth()) } else { self.number() };
            self.add_statistic(function, observed);
        }
    }

    /// Two quantiles of one number. Round levels often fall exactly on a step of the distribution.
    pub fn quantiles(&mut self) {
        let observed = self.number();
        for _ in 0..2 {
            let percent = self.one_of(&[1, 10, 25, 50, 50, 75, 99, 100]);
            self.add_statistic(Function::Quantile { percent }, observed.clone());
        }
    }

    /// Puts a condition after `|` in most of the statistics that take one.
    pub fn conditions(&mut self) {
        for place in 0..self.question.statistics.len() {
            if self.question.statistics[place].function != Function::Deals && self.chance(0.7) {
                self.question.statistics[place].condition = Some(self.truth());
            }
        }
    }

    /// Adds a value that combines two statistics. `sd` is left out, so that the result is an exact fraction.
    pub fn arithmetic(&mut self) {
        let statistics = &self.question.statistics;
        let exact: Vec<usize> =
            (0..statistics.len()).filter(|&place| statistics[place].function != Function::Deviation).collect();
        if exact.is_empty() {
            return;
        }
        let left = self.one_of(&exact);
        let operator = self.one_of(&['+', '-', '*', '/']);
        let right = self.one_of(&exact);
        self.question.arithmetic.push(Arithmetic { left, operator, right });
    }

    /// Frequencies, or values with any of the features above.
    pub fn any_table(&mut self) {
        if self.chance(0.3) {
            self.key();
            self.perhaps_key();
            return;
        }
        self.perhaps_key();
        self.statistics();
        if self.chance(0.3) {
            self.quantiles();
        }
        if self.chance(0.5) {
            self.conditions();
        }
        self.arithmetic();
    }

    /// The equity of one hand against another has methods of its own.
    pub fn contest_or_any_table(&mut self) {
        if self.chance(0.6) {
            return self.any_table();
        }
        let share: Expression<Number> = self.question.generator.contest().into();
        self.add_statistic(Function::Mean, share.clone());
        self.add_statistic(Function::Deviation, share);
    }

    /// It comes after `given`, which cannot use the alias, and before the expressions that can.
    pub fn each(&mut self) {
        let mut members = Vec::new();
        for _ in 0..self.one_of(&[1, 2, 2, 3]) {
            members.push(self.question.generator.member());
        }
        for deal in &mut self.trial_deals {
            deal.push((members[0].meaning)(deal).unwrap());
        }
        let alias = self.question.generator.add_alias();
        self.question.each = Some(Each { alias, members });
    }

    /// Makes a finished question depend on the size of a zone, on the parameter `k`, or on both.
    pub fn sweep(&mut self) {
        // The poker functions need their five cards.
        let sweeps_a_size = !self.question.generator.is_poker && self.chance(0.5);
        if sweeps_a_size {
            self.sweep_a_size();
        }
        if sweeps_a_size && self.chance(0.6) {
            return;
        }
        // Out of order, since rows must follow the order that is written.
        self.question.k_values = vec![2.into(), 0.into(), Number::fraction(1, 2)];
        let is_in_given = self.chance(0.4);
        if is_in_given {
            let condition = self.at_least_k();
            self.question.given.push(condition);
        }
        if !is_in_given || self.chance(0.3) {
            self.read_k_in_the_table();
        }
    }

    fn sweep_a_size(&mut self) {
        let zones = &self.question.generator.zones;
        let zone = (0..zones.len()).max_by_key(|&zone| zones[zone].1).unwrap();
        let most = zones[zone].1;
        let sizes = (most.saturating_sub(2)..=most).collect();
        self.question.swept_size = Some(SweptSize { zone, sizes });
    }

    fn at_least_k(&mut self) -> Expression<bool> {
        let number = self.number();
        Expression::new(format!("({} >= k)", number.text), move |scene| Some(number.at(scene)? >= *scene.k))
    }

    fn read_k_in_the_table(&mut self) {
        let number = self.number();
        let scaled = Expression::new(format!("({} * k)", number.text), move |scene| Some(&number.at(scene)? * scene.k));
        if self.question.statistics.is_empty() {
            self.question.keys.push(scaled);
            return;
        }
        let event = as_number(self.at_least_k());
        self.add_statistic(Function::Probability, event);
        self.add_statistic(Function::Mean, scaled);
    }
}
