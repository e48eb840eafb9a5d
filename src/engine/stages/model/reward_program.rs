//! What a step pays, as a program on its states.

use itertools::Itertools;
use num_integer::Integer;

use crate::engine::stages::meter::Meter;
use crate::engine::stages::script::Reward;
use crate::engine::stages::state::{Frames, Rows};
use crate::expr::columns::{Field, RowProgram};

/// From a state in which a step is over to what is paid and the factor, for each quantity.
pub struct RewardProgram {
    program: RowProgram,
    /// What brings each of those numbers to the common scale.
    factors: Vec<i64>,
    pub scale: i64,
}

/// What one branch makes of one quantity: `paid`, plus `factor` times all that follows. Both are over the scale.
#[derive(Clone, Copy)]
pub struct Payment {
    pub paid: i128,
    pub factor: i128,
}

impl RewardProgram {
    pub(super) fn new(frames: &Frames, step: usize, rewards: &[Reward]) -> Option<RewardProgram> {
        if rewards.iter().all(|&reward| reward == Reward::NONE) {
            return None;
        }
        let graph = &frames.game.graph;
        let outputs = rewards
            .iter()
            .flat_map(|reward| reward.nodes())
            .zip(0..)
            .map(|(node, offset)| Field { node, offset })
            .collect_vec();
        let scales =
            outputs.iter().map(|field| graph.grid(field.node).expect("a reward has grids").scale).collect_vec();
        let scale = scales.iter().fold(1, |multiple, scale| scale.lcm(&multiple));
        let program = RowProgram::new(graph, &frames.at(step).layout.fields(), &outputs);
        Some(RewardProgram { program, factors: scales.iter().map(|own| scale / own).collect(), scale })
    }

    /// For so many branches that do not end the step.
    pub fn nothing(&self, branches: usize) -> Vec<Payment> {
        vec![Payment { paid: 0, factor: self.scale.into() }; branches * self.factors.len() / 2]
    }

    /// For each row and each quantity.
    pub fn of(&self, rows: &Rows, meter: &Meter) -> Vec<Payment> {
        let outputs = rows.outputs_of(&self.program, self.factors.len());
        meter.add(rows.len() as f64 * (self.program.cost() + 20.0));
        outputs
            .words()
            .iter()
            .copied()
            .zip(self.factors.iter().cycle())
            .map(|(word, &factor)| i128::from(word as i64) * i128::from(factor))
            .tuples()
            .map(|(paid, factor)| Payment { paid, factor })
            .collect()
    }
}
