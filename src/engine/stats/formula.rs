//! Arithmetic on statistics, with their errors propagated by the delta method.
//!
//! That method is a linear approximation. Interval arithmetic tells how far the formula departs from it, where it
//! curves or jumps.
//!
//! The *nonlinearity* is how much further the formula can reach than its tangent, while each statistic stays within its
//! own interval. A margin is the usual one if the nonlinearity and the allowance for unmet outcomes are each at most a
//! quarter of it. Otherwise it is the tangent's margin plus the nonlinearity, but no more than the reach. A verdict
//! allows more than 1.96 standard errors, so the nonlinearity is also found at 3, 4.5 and 7 of them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::enclosure::Enclosure;
use super::estimate::{Estimate, FURTHER_ERRORS, Quantity};
use super::gradient::{Slopes, Term};
use super::sample_error::{Margins, Nonlinearity, SampleError};
use super::statistic::{EstimatorKind, GroupSums, KnownExactly, Linearised};
use crate::base::error::{BadInput, Result};
use crate::base::number::{Number, Operator};
use crate::engine::measure::Measure;
use crate::expr::ExprError;
use crate::expr::compile::{Faults, Meaning, Output, StatisticInput};
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Extremes, Graph, NodeId, Op};

/// The step of a derivative, in standard errors.
const STEP: f64 = 1.0 / 1024.0;
/// The step of a derivative of a counted value, as a part of the statistic.
const EXACT_STEP: f64 = 1e-12;
/// A step function is settled if it stays put while its statistics move by so many standard errors.
const SETTLING_ERRORS: f64 = 3.0;

#[derive(Debug)]
pub struct Formula {
    pub meaning: Meaning,
    /// Gives the value and its fault.
    evaluator: Evaluator,
    /// The evaluator's leaves, numbered as the statistics of the measure.
    inputs: Vec<StatisticInput>,
    /// `None` if there is no arithmetic on statistics.
    enclosure: Option<Box<Enclosure>>,
    /// Whether the value is one statistic and nothing more.
    is_plain: bool,
    /// Whether it would be a probability if its statistics were: `1 - P(a)`, `P(a) + P(b)`.
    adds_probabilities: bool,
    /// Whether it would be a number of deals if its statistics were: `deals() - deals(a)`.
    adds_counts: bool,
}

/// The constant and the factor of each statistic, if the formula only adds and subtracts them.
fn as_sum(graph: &Graph, root: NodeId) -> Option<(Number, Vec<Number>)> {
    let (mut constant, mut statistics) = (Number::ZERO, Vec::new());
    // Operands come before the nodes that use them, so the last node's weight is complete.
    let mut weights = BTreeMap::from([(root, Number::ONE)]);
    while let Some((id, weight)) = weights.pop_last() {
        let node = graph.node(id);
        let (offset, factors) = match &node.op {
            Op::Input(_) => {
                statistics.push(weight);
                continue;
            }
            Op::Constant(value) => (value.clone(), vec![]),
            Op::Sum { offset, factors } => (offset.clone(), factors.clone()),
            Op::Apply(Operator::Add) => (Number::ZERO, vec![Number::ONE; 2]),
            _ => return None,
        };
        constant += &(&weight * &offset);
        for (&operand, factor) in node.operands.iter().zip(&factors) {
            *weights.entry(operand).or_default() += &(&weight * factor);
        }
    }
    Some((constant, statistics))
}

impl Formula {
    /// Also gives the calls of statistics that the formula uses, in the order in which it numbers them.
    pub fn new(graph: &Graph, output: &Output) -> (Formula, Vec<usize>) {
        let input = |id: NodeId| {
            if let Op::Input(index) = graph.node(id).op { Some(StatisticInput::from_index(index)) } else { None }
        };
        let evaluator = Evaluator::new(graph, &[output.node, output.fault], |id| input(id).is_some());
        let calls = evaluator.leaves().iter().filter_map(|&leaf| input(leaf)).collect_vec();
        let used = calls.iter().map(|input| input.statistic()).sorted().dedup().collect_vec();
        let renumber = |call: usize| used.partition_point(|&earlier| earlier < call);
        let inputs = calls.into_iter().map(|input| match input {
            StatisticInput::Value(call) => StatisticInput::Value(renumber(call)),
            StatisticInput::IsUndefined(call) => StatisticInput::IsUndefined(renumber(call)),
        });
        let is_plain = input(output.node).is_some() && used.len() == 1;
        let (adds_probabilities, adds_counts) =
            as_sum(graph, output.node).map_or((false, false), |(offset, factors)| {
                let are_all = |sign: i64| factors.iter().all(|factor| factor.to_i64() == Some(sign));
                (
                    offset.is_zero() && are_all(1) || offset == Number::ONE && are_all(-1),
                    offset.is_whole() && factors.iter().all(Number::is_whole),
                )
            });
        let inputs = inputs.collect_vec();
        let leaves = evaluator.leaves().iter().copied().zip(inputs.iter().copied());
        let enclosure = (!is_plain && !used.is_empty()).then(|| Box::new(Enclosure::new(graph, output.node, leaves)));
        let meaning = output.meaning.clone();
        (Formula { meaning, evaluator, inputs, enclosure, is_plain, adds_probabilities, adds_counts }, used)
    }

    pub fn is_pure(&self) -> bool {
        self.inputs.is_empty()
    }

    /// The value, or why there is none.
    pub fn value(&self, statistics: &[Option<Number>], faults: &Faults) -> Result<Number> {
        let is_guarded = |statistic: usize| self.inputs.contains(&StatisticInput::IsUndefined(statistic));
        if statistics.iter().enumerate().any(|(statistic, value)| value.is_none() && !is_guarded(statistic)) {
            return Err(ExprError::EmptyCondition.error());
        }
        let leaves = self.inputs.iter().map(|input| match *input {
            StatisticInput::Value(statistic) => statistics[statistic].clone().unwrap_or_default(),
            StatisticInput::IsUndefined(statistic) => statistics[statistic].is_none().into(),
        });
        let mut results = self.evaluator.run(leaves, &[]);
        faults.error(&results[1]).map_or_else(|| Ok(results.swap_remove(0)), |error| Err(error.clone()))
    }

    fn quantity(&self, parts: &[(usize, &Linearised)], value: &Number) -> Quantity {
        let are_all = |is_of_kind: fn(&EstimatorKind) -> bool| parts.iter().all(|(_, part)| is_of_kind(&part.kind));
        if self.adds_probabilities
            && *value <= Number::ONE
            && are_all(|kind| matches!(kind, EstimatorKind::Proportion { .. }))
        {
            Quantity::Probability
        } else if self.adds_counts && are_all(|kind| matches!(kind, EstimatorKind::Deals { .. })) {
            Quantity::Count
        } else {
            Quantity::Other
        }
    }

    /// How a counted value follows each of its statistics, and those the terms of its group.
    pub fn slopes(&self, measure: &Measure, group: GroupSums, known: KnownExactly, faults: &Faults) -> Vec<Slopes> {
        let statistics = measure.statistics.iter().enumerate();
        let parts = statistics.map(|(at, kind)| group.statistic(at, kind, known)).collect_vec();
        let values = parts.iter().map(|part| Some(part.as_ref()?.value.clone())).collect_vec();
        let Ok(value) = self.value(&values, faults) else { return Vec::new() };
        let parts = parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.as_ref()?))).collect_vec();
        let propagation =
            ErrorPropagation { formula: self, group, faults, parts: &parts, values: &values, value: &value };

        let mut slopes = Vec::new();
        for &(at, part) in &parts {
            let step = EXACT_STEP * if part.value.is_zero() { 1.0 } else { part.value.to_f64().abs() };
            let rises = [propagation.rise(at, -step, 0.0), propagation.rise(at, 0.0, step)];
            // At a jump, the gentler side is the one without it.
            let rise = rises.into_iter().flatten().min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
            let by_terms = part.slopes.iter().map(|(term, slope)| (Term::Tallied(*term), slope.to_f64())).collect();
            slopes.push(Slopes { by_statistic: rise / step, by_terms });
        }
        slopes
    }

    pub fn estimate(
        &self,
        measure: &Measure,
        group: GroupSums,
        known: KnownExactly,
        faults: &Faults,
    ) -> Result<Estimate> {
        let statistics = measure.statistics.iter().enumerate();
        let parts = statistics.map(|(at, kind)| group.statistic(at, kind, known)).collect_vec();
        let values = parts.iter().map(|part| Some(part.as_ref()?.value.clone())).collect_vec();
        let value = self.value(&values, faults).map_err(|error| match error.cause() {
            Some(ExprError::EmptyCondition) if group.population.sample.is_some() => ExprError::EmptySample.error(),
            _ => error,
        })?;
        let is_of_all_deals = |at: usize| {
            measure.members.iter().all(|member| member.keys.is_empty() && member.arguments[at][1] == Graph::TRUE)
        };
        if let (true, [Some(part)]) = (self.is_plain, &parts[..]) {
            return Ok(group.estimate(part, is_of_all_deals(0)));
        }
        let parts = parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.as_ref()?))).collect_vec();
        let propagation =
            ErrorPropagation { formula: self, group, faults, parts: &parts, values: &values, value: &value };
        let source_error = group.population.source_trials.and_then(|trials| propagation.std_error(trials as f64));
        let exact = Estimate { source_error, ..Estimate::exact(value.clone(), self.quantity(&parts, &value)) };
        let fewest = parts.iter().filter_map(|&(at, part)| group.fewest(part, is_of_all_deals(at))).reduce(f64::min);
        if fewest.is_none() && (group.population.sample.is_none() || parts.len() == values.len()) {
            return Ok(exact);
        }

        let is_bracketed = propagation.are_quantiles_bracketed();
        let errors = parts.iter().map(|(_, part)| group.sample_error(part)).collect_vec();
        let sample_error = propagation.sample_error(&errors).filter(|error| is_bracketed && error.has_interval());
        let is_settled = sample_error.is_none() && is_bracketed && propagation.stays_put(&errors, SETTLING_ERRORS);
        Ok(Estimate {
            is_sampled: true,
            std_error: sample_error.and_then(SampleError::std_error),
            interval: sample_error.and_then(|error| error.interval(value.to_f64())),
            sample_error,
            fewest,
            is_settled,
            is_settled_beyond_doubt: is_settled && propagation.stays_put(&errors, SETTLING_ERRORS + FURTHER_ERRORS),
            ..exact
        })
    }
}

/// Propagates the errors of one group's statistics through a formula.
struct ErrorPropagation<'a> {
    formula: &'a Formula,
    group: GroupSums<'a>,
    faults: &'a Faults,
    /// The statistics that are defined, with their places.
    parts: &'a [(usize, &'a Linearised)],
    values: &'a [Option<Number>],
    value: &'a Number,
}

impl ErrorPropagation<'_> {
    /// The value when the statistic at this place changes by so much.
    fn value_with(&self, at: usize, change: f64) -> Option<Number> {
        let mut moved = self.values.to_vec();
        *moved[at].as_mut()? += &Number::from_float(change)?.marked(false);
        self.formula.value(&moved, self.faults).ok()
    }

    /// The change of the value when the statistic `at` goes from an offset of `from` to one of `to`.
    fn rise(&self, at: usize, from: f64, to: f64) -> Option<f64> {
        Some((&self.value_with(at, to)? - &self.value_with(at, from)?).to_f64())
    }

    /// The standard error in so many trials, by the delta method.
    fn std_error(&self, trials: f64) -> Option<f64> {
        let mut combination: Vec<(&Linearised, Number)> = Vec::new();
        for &(at, part) in self.parts {
            let step = STEP * self.group.error(&[(part, Number::ONE)], trials);
            if step > 0.0 {
                combination.push((part, Number::from_float(self.rise(at, -step, step)? / (2.0 * step))?));
            }
        }
        Some(self.group.error(&combination, trials)).filter(|_| self.formula.meaning == Meaning::Number)
    }

    /// `of_parts` has the error of each of the `parts`.
    fn sample_error(&self, of_parts: &[SampleError]) -> Option<SampleError> {
        let tangent = SampleError::new(self.std_error(self.group.population.deals.to_f64())?, self.influence()?);
        Some(tangent.with_nonlinearity(|errors| {
            // Interval arithmetic overstates the range even of a linear formula, as it takes the statistics to be
            // unrelated. A small step, scaled up, overstates it by as much. So the difference is the nonlinearity.
            let linear = self.largest_change(of_parts, errors, STEP).map(|margin| margin / STEP);
            Nonlinearity::between(linear, self.largest_change(of_parts, errors, 1.0))
        }))
    }

    /// The influence of one more deal, to first order. That deal may be extreme for all the statistics, so their
    /// influences add up.
    fn influence(&self) -> Option<Margins> {
        let mut whole = Margins::default();
        for &(at, part) in self.parts {
            let rise = |influence: f64| Some(self.rise(at, 0.0, STEP * influence)? / STEP);
            let (down, up) = (rise(-part.influence.below)?, rise(part.influence.above)?);
            whole.below -= down.min(up).min(0.0);
            whole.above += down.max(up).max(0.0);
        }
        Some(whole)
    }

    /// How far the value can move, if each statistic moves by up to a `fraction` of its margins at so many `errors`.
    fn largest_change(&self, of_parts: &[SampleError], errors: f64, fraction: f64) -> Margins {
        let mut statistics = vec![None; self.values.len()];
        for (&(at, part), error) in self.parts.iter().zip(of_parts) {
            let (value, margins) = (part.value.to_f64(), error.full_margins(errors).map(|margin| fraction * margin));
            statistics[at] = Some(Extremes { low: value - margins.below, high: value + margins.above });
        }
        self.formula.enclosure.as_ref().map_or(Margins::ENDLESS, |enclosure| enclosure.margins(self.value, &statistics))
    }

    fn are_quantiles_bracketed(&self) -> bool {
        let deals = self.group.population.deals.to_f64();
        let mut quantiles = self.parts.iter().filter(|(_, part)| matches!(part.kind, EstimatorKind::Quantile { .. }));
        quantiles.all(|(_, part)| self.group.order_interval(part, deals).is_some())
    }

    /// Whether the value is the same wherever its statistics are, within so many standard errors.
    fn stays_put(&self, of_parts: &[SampleError], errors: f64) -> bool {
        let can_vary = of_parts.iter().any(|error| error.full_margins(errors).longer() > 0.0);
        can_vary && self.largest_change(of_parts, errors, 1.0).longer() == 0.0
    }
}
