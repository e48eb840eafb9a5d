//! Counts a question again for players who break their ties in another way.
//!
//! None of this work is stored or looked up, so it cannot be taken for that of the question as it is written.

use itertools::Itertools;

use super::Task;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::answer::{Answer, PointAnswer};
use crate::engine::point::Point;
use crate::engine::point_group::Segment;
use crate::engine::request::Request;
use crate::engine::stats::Gradient;
use crate::engine::stored::Store;
use crate::expr::graph::Graph;
use crate::expr::stages::Ties;
use crate::scenario::{Context, Identity};

impl Task<'_> {
    /// `answer` as it would be with this `ties` on every choice that has none. Its counted values have gradients.
    /// Points that were only sampled stay as they are.
    pub fn answer_with_ties(&self, answer: &Answer, ties: Ties) -> Result<Answer> {
        let is_counted = |point: &&PointAnswer| point.rows.iter().any(|row| row.samples.is_none());
        let points = answer.points.iter().filter(is_counted).map(|point| point.index).collect();
        self.count_again(answer, points, ties, |_, _| {})
    }

    /// `answer` as it would be if those choices broke their ties so as to raise the value that has this gradient.
    pub fn answer_raising(&self, answer: &Answer, gradient: &Gradient) -> Result<Answer> {
        let points = gradient.parts.iter().map(|part| part.point).unique().collect();
        let open = self.context.choices().into_iter().filter(|choice| choice.has_open_ties);
        let choices = open.map(|choice| choice.name.value).collect_vec();
        self.count_again(answer, points, Ties::Even, |point, graph| {
            point.break_ties_to_raise(gradient, &choices, graph)
        })
    }

    fn count_again(
        &self,
        answer: &Answer,
        points: Vec<usize>,
        ties: Ties,
        change: impl Fn(&mut Point, &mut Graph) + Sync,
    ) -> Result<Answer> {
        let mut context: Context = self.context.clone();
        context.assumed_ties = Some(ties);
        // The question has already reported all of its progress.
        let control = self.control.for_part(0.0);
        let request = Request { must_count: true, ..self.request };
        let task = Task { context: &context, request, ledger: None, control, ..*self };

        let identity = Identity::default();
        let count = |index: usize, control: Control| {
            let mut segment = Segment::compile(&context, index..index + 1, control)?;
            segment.change_points(&change);
            let mut point_group = segment.point_groups().remove(0);
            point_group.job.iter_mut().for_each(|job| job.policies = self.policies.clone());
            let store = Store::new(None, &identity, String::new(), 0);
            Ok(task.answer_point_group(&point_group, &store, control)?.points.remove(0))
        };
        let mut changed = answer.clone();
        for point in control.try_map(points, count)? {
            let index = point.index;
            changed.points[index] = point;
        }
        Ok(changed)
    }
}
