//! Says what was reached where a sample ended before the user's aim.

use std::collections::BTreeMap;

use itertools::{Itertools, MinMaxResult};

use super::{Answered, Task};
use crate::base::number::Number;
use crate::base::units::grouped;
use crate::engine::answer::PointAnswer;
use crate::engine::runner::StopReason;

impl Task<'_> {
    pub(super) fn is_precise(&self, answer: &PointAnswer) -> bool {
        self.request.precision.is_none_or(|precision| answer.rows.iter().all(|row| row.is_within(precision)))
    }

    pub(super) fn early_stops(&self, answered: &[Answered]) -> Vec<String> {
        let mut samples_by_cause: BTreeMap<&str, Vec<&Number>> = BTreeMap::new();
        for part in answered {
            for point in &part.points {
                let Some(tallied) = &point.tallied else { continue };
                let cause = match part.stop_reason {
                    StopReason::OutOfTime => "the time limit ended the sample at",
                    _ if !self.is_precise(point) => "`--precision` was not reached within",
                    _ => continue,
                };
                samples_by_cause.entry(cause).or_default().push(&tallied.population.deals);
            }
        }
        let warning = |(cause, samples): (&str, Vec<&Number>)| {
            let shown = |samples: &Number| grouped(&samples.to_string());
            match samples.iter().minmax() {
                MinMaxResult::MinMax(least, most) if least != most => {
                    format!("{cause} {} to {} samples", shown(least), shown(most))
                }
                _ => format!("{cause} {} samples", shown(samples[0])),
            }
        };
        samples_by_cause.into_iter().map(warning).collect()
    }
}
