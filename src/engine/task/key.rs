//! The keys of stored work. Their text is part of the file format: other words would leave all such work unused.

use itertools::Itertools;

use super::Task;
use crate::base::digest::hex_digest;
use crate::engine::bundle::Bundle;

impl Task<'_> {
    /// A hash of all that decides a job's tallies, apart from the stream number and the number of samples.
    pub(super) fn key_of(&self, bundle: &Bundle) -> String {
        let (request, settings) = (self.request, self.request.settings);
        let (approach, generator) = (settings.method().name(), settings.generator().name());
        let mut facts = vec![
            self.context.scenario.hash(),
            format!("question {}", self.context.question.span.start),
            format!("{approach} {} {generator} {}", settings.seed(), request.memory_for_states()),
            format!("spread {}", request.source_trials.is_some()),
            request.precision.map_or(String::new(), |precision| precision.to_string()),
            self.parameters_at(bundle.points.iter().map(|point| point.index)),
        ];
        facts.extend(bundle.workspace.revisions.iter().map(|revision| revision.to_string()));
        digest(&facts)
    }

    /// A hash of all that decides the values of formulas. They are soon worked out, so a new release does that again.
    pub(super) fn key_of_formulas(&self, points: std::ops::Range<usize>) -> String {
        digest(&[
            self.context.scenario.hash(),
            format!("formulas {} of {}", self.context.question.span.start, env!("CARGO_PKG_VERSION")),
            self.parameters_at(points),
        ])
    }

    fn parameters_at(&self, points: impl Iterator<Item = usize>) -> String {
        let at = |point: usize| {
            let bindings = self.context.sweep.bindings(point);
            bindings.iter().map(|binding| format!("{}={}", binding.name, binding.value.exactly())).join(";")
        };
        points.map(at).join("\n")
    }
}

/// The key of the job that counts some measures of a sampled one.
pub fn key_of_counted(key: &str, measures: &[usize]) -> String {
    format!("{key}/measures {}", measures.iter().join(","))
}

/// The key of the job that counts some summands of another.
pub fn key_of_summands(key: &str, summands: &[usize]) -> String {
    format!("{key}/summands {}", summands.iter().join(","))
}

/// The key of a job in one round of a growing sample. The first round is the job as any run would do it.
pub fn key_of_round(key: &str, round: usize) -> String {
    if round == 0 { key.to_owned() } else { format!("{key}/round {round}") }
}

fn digest(facts: &[String]) -> String {
    hex_digest(facts.join("\n").as_bytes())[..32].to_owned()
}
