//! One statistic of one group: its value, and its derivatives by the sums that it is made of.
//!
//! The interval of a quantile runs between the sample's quantiles at q ± (1.96 √(q (1 − q) / n) + 1 / (2n)). There is
//! none unless both levels are strictly between 0 and 1. In a formula, a quantile's error is added in full, because its
//! covariance with the other statistics is unknown.
//!
//! With `each`, the members of a deal are added up before the variance is taken. Wilson's formula is then given the
//! number of independent trials that would have the same standard error.

use itertools::Itertools;

use super::estimate::{Estimate, Quantity, wilson};
use super::gradient::{Slopes, Term};
use super::sample_error::{Margins, SampleError, Z_95};
use crate::base::number::Number;
use crate::engine::tally::{Moments, Terms};
use crate::expr::compile::StatisticKind;
use crate::expr::graph::Extremes;

/// The deals that a summary was taken over.
#[derive(Clone, Debug)]
pub struct Population {
    /// Counted or sampled deals that met `given`.
    pub deals: Number,
    pub sample: Option<SampleFrame>,
    /// The trials behind the published estimate that the result will be compared with.
    pub source_trials: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct SampleFrame {
    /// The size of the sampling frame: the number of deals that were drawn from.
    pub deals: Number,
    pub attempts: Number,
    /// Whether a drawn deal could fail `given`.
    pub rejects: bool,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub stream: u32,
}

/// The sums of one group of one measure.
#[derive(Clone, Copy)]
pub struct GroupSums<'a> {
    pub population: &'a Population,
    pub moments: &'a Moments,
    pub members: usize,
}

/// What is known of the statistics of a sampled group without the sample. Both lists may be empty.
#[derive(Clone, Copy)]
pub struct KnownExactly<'a> {
    /// Of each statistic's argument, as it was sampled.
    pub extremes: &'a [Extremes],
    /// For each statistic, the mean of the terms that were counted and left out of the sample.
    pub counted_means: &'a [Number],
}

/// A statistic's value and, to first order, its error.
pub struct Linearised {
    pub value: Number,
    /// The change of the value for a change in the mean of each term.
    pub slopes: Vec<(usize, Number)>,
    pub kind: EstimatorKind,
    /// How far one more deal could move the value of a sample.
    pub influence: Margins,
}

impl Linearised {
    fn new(value: Number, slopes: Vec<(usize, Number)>, kind: EstimatorKind) -> Linearised {
        Linearised { value, slopes, kind, influence: Margins::default() }
    }
}

pub enum EstimatorKind {
    /// `hits` of `trials`.
    Proportion {
        hits: Number,
        trials: Number,
    },
    /// A number of deals, estimated from these `hits`.
    Deals {
        hits: Number,
    },
    Moment {
        trials: Number,
    },
    Quantile {
        statistic: usize,
        level: f64,
        trials: Number,
    },
}

impl GroupSums<'_> {
    /// `None` if no deal meets the statistic's condition.
    pub fn statistic(&self, statistic: usize, kind: &StatisticKind, known: KnownExactly) -> Option<Linearised> {
        let mut part = self.tallied_statistic(statistic, kind)?;
        if let Some(&extremes) = known.extremes.get(statistic) {
            part.influence = match kind {
                StatisticKind::Deviation => self.influence_on_deviation(part.value.to_f64(), statistic, extremes)?,
                StatisticKind::Variance => {
                    let deviation = part.value.to_f64().sqrt();
                    self.influence_on_deviation(deviation, statistic, extremes)?.on_the_square_of(deviation)
                }
                _ => self.influence(&part, extremes),
            };
        }
        if let Some(counted) = known.counted_means.get(statistic) {
            part.value += counted;
        }
        Some(part)
    }

    /// The number of independent trials behind so many `members`. Those of one deal may all be extreme together, so
    /// they count as one.
    fn deals_behind(&self, members: &Number) -> f64 {
        members.to_f64() / self.members as f64
    }

    /// The influence of one more deal on any statistic but a standard deviation.
    fn influence(&self, part: &Linearised, extremes: Extremes) -> Margins {
        let Some(sample) = &self.population.sample else { return Margins::default() };
        match &part.kind {
            EstimatorKind::Proportion { trials, .. } | EstimatorKind::Moment { trials } => {
                Margins::influence_on_mean(part.value.to_f64(), extremes, self.deals_behind(trials))
            }
            EstimatorKind::Deals { .. } => {
                // A drawn deal is a miss if it fails `given`, or falls in another group.
                let may_miss = sample.rejects || self.moments.sum(Terms::MEMBERS) != self.total();
                let extremes = Extremes { low: if may_miss { 0.0 } else { extremes.low }, ..extremes };
                let share = part.value.over(&sample.deals).unwrap_or_default().to_f64();
                let in_deals = |influence: f64| if influence > 0.0 { influence * sample.deals.to_f64() } else { 0.0 };
                Margins::influence_on_mean(share, extremes, sample.attempts.to_f64()).map(in_deals)
            }
            // Its interval rests on the order of the values, and not on their size.
            EstimatorKind::Quantile { .. } => Margins::default(),
        }
    }

    fn influence_on_deviation(&self, deviation: f64, statistic: usize, extremes: Extremes) -> Option<Margins> {
        let terms = Terms::of(statistic);
        let count = self.moments.sum(terms.count);
        let mean = self.moments.sum(terms.sum).over(&count)?;
        Some(Margins::influence_on_deviation(deviation, mean.to_f64(), extremes, self.deals_behind(&count)))
    }

    fn tallied_statistic(&self, statistic: usize, kind: &StatisticKind) -> Option<Linearised> {
        let terms = Terms::of(statistic);
        let (count, sum) = (self.moments.sum(terms.count), self.moments.sum(terms.sum));
        if *kind == StatisticKind::Deals {
            return Some(self.tallied_deals(terms.sum));
        }
        let (mean, per_member) = (sum.over(&count)?, self.population.deals.over(&count)?);
        let slopes_of_mean = vec![(terms.sum, per_member.clone()), (terms.count, -&(&mean * &per_member))];
        Some(match kind {
            StatisticKind::Probability => {
                Linearised::new(mean, slopes_of_mean, EstimatorKind::Proportion { hits: sum, trials: count })
            }
            StatisticKind::Deviation | StatisticKind::Variance => {
                let squared_mean = &mean * &mean;
                let variance = &self.moments.sum(terms.squares).over(&count)? - &squared_mean;
                let is_root = *kind == StatisticKind::Deviation;
                let value = if is_root { variance.sqrt()? } else { variance.clone() };
                let factor = if is_root { per_member.over(&(&value + &value)).unwrap_or_default() } else { per_member };
                let slopes = [
                    (terms.squares, Number::ONE),
                    (terms.sum, -&(&mean + &mean)),
                    (terms.count, &squared_mean - &variance),
                ];
                let slopes = slopes.into_iter().map(|(term, slope)| (term, &slope * &factor)).collect();
                Linearised::new(value, slopes, EstimatorKind::Moment { trials: count })
            }
            StatisticKind::Quantile(level) => {
                let bucket = self.moments.values_of(statistic)?.at_rank(&(level * &count))?;
                let value = &(&bucket.low + &bucket.high) * &Number::fraction(1, 2);
                Linearised::new(
                    value,
                    vec![],
                    EstimatorKind::Quantile { statistic, level: level.to_f64(), trials: count },
                )
            }
            _ => Linearised::new(mean, slopes_of_mean, EstimatorKind::Moment { trials: count }),
        })
    }

    /// The number of members that were tallied.
    pub fn total(&self) -> Number {
        &self.population.deals * &self.members.into()
    }

    /// The group's share of all members.
    pub fn frequency(&self) -> Linearised {
        let (hits, trials) = (self.moments.sum(Terms::MEMBERS), self.total());
        let slopes = vec![(Terms::MEMBERS, Number::fraction(1, self.members as i128))];
        let share = hits.over(&trials).unwrap_or_default();
        self.of_hits(Linearised::new(share, slopes, EstimatorKind::Proportion { hits, trials }))
    }

    /// How that share follows the members of the group, and the deals that it is a share of.
    pub fn slopes_of_frequency(&self) -> Slopes {
        let by_members = (Term::Tallied(Terms::MEMBERS), 1.0 / self.members as f64);
        Slopes { by_statistic: 1.0, by_terms: vec![by_members, (Term::Deal, -self.frequency().value.to_f64())] }
    }

    /// How many of all deals the group has.
    pub fn deals(&self) -> Linearised {
        self.of_hits(self.tallied_deals(Terms::MEMBERS))
    }

    fn of_hits(&self, part: Linearised) -> Linearised {
        Linearised { influence: self.influence(&part, Extremes { low: 0.0, high: 1.0 }), ..part }
    }

    /// The estimated number of all deals that `term` counts. With `each`, it is the mean over the members.
    fn tallied_deals(&self, term: usize) -> Linearised {
        let meeting_given = match &self.population.sample {
            Some(sample) => (&sample.deals * &self.population.deals).over(&sample.attempts).unwrap_or_default(),
            None => self.population.deals.clone(),
        };
        let (hits, trials) = (self.moments.sum(term), self.total());
        let value = (&meeting_given * &hits).over(&trials).unwrap_or_default();
        let slopes = vec![(term, &meeting_given * &Number::fraction(1, self.members as i128))];
        Linearised::new(value, slopes, EstimatorKind::Deals { hits })
    }

    /// The standard error, in `trials` deals, of the sum of the statistics each times its factor.
    pub fn error(&self, combination: &[(&Linearised, Number)], trials: f64) -> f64 {
        let slopes = combination
            .iter()
            .flat_map(|(part, factor)| part.slopes.iter().map(move |(term, slope)| (*term, slope * factor)));
        let slopes = slopes.collect_vec();
        // Exact until the end, as the two parts of a variance may agree in most of their digits.
        let per_deal = |sum: Number| sum.over(&self.population.deals).unwrap_or_default();
        let mean = per_deal(slopes.iter().map(|(term, slope)| slope * &self.moments.sum(*term)).sum());
        let row = |(a, first): &(usize, Number)| {
            first * &slopes.iter().map(|(b, second)| second * &self.moments.product(*a, *b)).sum()
        };
        let mut variance = &per_deal(slopes.iter().map(row).sum()) - &(&mean * &mean);

        // The acceptance rate is independent of what the accepted deals are like.
        if let Some(sample) = &self.population.sample {
            let counts = combination.iter().filter(|(part, _)| matches!(part.kind, EstimatorKind::Deals { .. }));
            let scaled: Number = counts.map(|(part, factor)| &part.value * factor).sum();
            let rejected = &Number::ONE - &self.population.deals.over(&sample.attempts).unwrap_or_default();
            variance += &(&(&scaled * &scaled) * &rejected);
        }
        // Nothing is known of how a quantile moves with the rest, so its error is added in full.
        let of_quantiles = combination.iter().filter_map(|(part, factor)| {
            let (low, high) = self.order_interval(part, trials)?;
            Some(factor.to_f64().abs() * (high - part.value.to_f64()).max(part.value.to_f64() - low) / Z_95)
        });
        variance.sqrt().map_or(0.0, |deviation| deviation.to_f64()) / trials.sqrt() + of_quantiles.sum::<f64>()
    }

    /// The error of one statistic of a sample.
    pub fn sample_error(&self, part: &Linearised) -> SampleError {
        SampleError::new(self.error(&[(part, Number::ONE)], self.population.deals.to_f64()), part.influence)
    }

    /// The order statistics that bracket a quantile from `deals` deals. Members of one deal count as one observation.
    pub fn order_interval(&self, part: &Linearised, deals: f64) -> Option<(f64, f64)> {
        let EstimatorKind::Quantile { statistic, level, trials } = &part.kind else { return None };
        let observations = trials.over(&self.total())?.to_f64() * deals;
        let half_width = Z_95 * (level * (1.0 - level) / observations).sqrt() + 0.5 / observations;
        if level - half_width <= 0.0 || level + half_width >= 1.0 {
            return None;
        }
        let at = |level: f64| self.moments.values_of(*statistic)?.at_rank(&(&Number::from_float(level)? * trials));
        Some((at(level - half_width)?.low.to_f64(), at(level + half_width)?.high.to_f64()))
    }

    /// The fewest hits or misses behind a sampled statistic; `None` if it is known without sampling.
    pub fn fewest(&self, part: &Linearised, is_of_all_deals: bool) -> Option<f64> {
        let sample = self.population.sample.as_ref()?;
        let fewest = match &part.kind {
            EstimatorKind::Deals { .. } if is_of_all_deals && !sample.rejects => return None,
            EstimatorKind::Deals { hits } => hits.clone().min(&(&sample.attempts * &self.members.into()) - hits),
            EstimatorKind::Proportion { hits, trials } => hits.clone().min(trials - hits),
            EstimatorKind::Moment { trials } | EstimatorKind::Quantile { trials, .. } => trials.clone(),
        };
        Some(fewest.to_f64())
    }

    /// A statistic on its own, with the kind of interval that suits it.
    pub fn estimate(&self, part: &Linearised, is_of_all_deals: bool) -> Estimate {
        let quantity = match part.kind {
            EstimatorKind::Proportion { .. } => Quantity::Probability,
            EstimatorKind::Deals { .. } => Quantity::Count,
            _ => Quantity::Other,
        };
        let error_in = |trials: u64| self.error(&[(part, Number::ONE)], trials as f64);
        let source_error = self.population.source_trials.map(error_in);
        let exact = Estimate { source_error, ..Estimate::exact(part.value.clone(), quantity) };
        let (Some(sample), fewest @ Some(_)) = (&self.population.sample, self.fewest(part, is_of_all_deals)) else {
            return exact;
        };
        let (value, deals) = (part.value.to_f64(), self.population.deals.to_f64());
        let error = self.sample_error(part);
        let std_error = match part.kind {
            EstimatorKind::Moment { .. } => error.std_error(),
            _ => Some(error.seen).filter(|&seen| seen > 0.0),
        };
        // Members of one deal are correlated, so Wilson's formula gets the effective sample size, p (1 − p) / error².
        let proportion = |whole: f64, fallback: f64| {
            let p = value / whole;
            let trials = std_error.map_or(fallback, |error| p * (1.0 - p) * (whole / error).powi(2));
            let (low, high) = wilson(p, trials);
            (low * whole, high * whole)
        };
        let interval = match &part.kind {
            EstimatorKind::Proportion { trials, .. } => Some(proportion(1.0, trials.to_f64() / self.members as f64)),
            EstimatorKind::Deals { .. } => Some(proportion(sample.deals.to_f64(), sample.attempts.to_f64())),
            EstimatorKind::Moment { .. } => error.interval(value),
            EstimatorKind::Quantile { .. } => self.order_interval(part, deals),
        };
        Estimate {
            is_sampled: true,
            std_error,
            interval,
            sample_error: interval.map(|_| error),
            fewest,
            is_settled: false,
            is_settled_beyond_doubt: false,
            ..exact
        }
    }
}
