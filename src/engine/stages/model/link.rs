//! How the states of one tree are looked up in a model.

use std::sync::Arc;

use itertools::Itertools;

use super::Model;
use crate::base::number::Whole;
use crate::engine::stages::fractions::Fractions;
use crate::engine::stages::game::Game;
use crate::engine::stages::script::Reward;
use crate::engine::stages::state::{Frame, Holds, Needs, Rows, projected};
use crate::engine::stages::verdict::Goal;
use crate::expr::graph::{Graph, Grid, NodeId};

pub struct Link {
    pub model: Arc<Model>,
    /// In the model.
    pub step: usize,
    /// For each variable of the model's states there, where the asking states have it.
    sources: Vec<Holds>,
    /// The means that are asked for.
    pub wanted: Vec<WantedMean>,
    lists_as_written: bool,
}

pub struct WantedMean {
    pub goal: Goal,
    /// What the model has taken out of the quantity by then, in the asking game.
    so_far: Reward,
    grids: [Grid; 2],
}

impl Link {
    /// For the choice at `place` in `game`.
    pub fn to_choice(game: &mut Game, place: usize, model: &Arc<Model>) -> Link {
        let written = game.steps[place].clone();
        let step = model.tree.frames.game.place_of(written.id).expect("the model has the choice");
        let mut sources = Vec::new();
        for variable in &model.tree.frames.at(step).layout.variables {
            sources.push(match variable.holds {
                Holds::Node(node) => Holds::Node(model.export(node, game)),
                Holds::Barred => match model.export(variable.initial, game) {
                    barred if written.pack().is_some_and(|pack| pack.barred == barred) => Holds::Barred,
                    barred => Holds::Node(game.union(vec![barred, written.result])),
                },
                Holds::Left | Holds::IsSkipped => Holds::Node(Graph::FALSE),
            });
        }
        let goal = model.preference(step).goal;
        let wanted = Vec::from_iter(written.is_tabled().then(|| WantedMean::new(game, model, step, goal)));
        let lists_as_written = game.breaks_ties_among_subsets(place);
        Link { model: Arc::clone(model), step, sources, wanted, lists_as_written }
    }

    /// For the means that a model was made for.
    pub fn to_means(game: &mut Game, model: Model) -> Link {
        let step = model.asked_at;
        let initials = model.tree.frames.layout(step).initials();
        let sources = initials.into_iter().map(|node| Holds::Node(model.export(node, game))).collect();
        let wanted = model.means.iter().map(|&goal| WantedMean::new(game, &model, step, goal)).collect();
        Link { model: Arc::new(model), step, sources, wanted, lists_as_written: false }
    }

    /// What the asking frame needs for it.
    pub fn needs(&self) -> Needs<'_> {
        let of_sources =
            self.sources.iter().filter_map(|source| if let Holds::Node(node) = source { Some(*node) } else { None });
        Needs {
            held: of_sources.chain(self.wanted.iter().flat_map(WantedMean::nodes)).collect(),
            computed: Vec::new(),
            is_never_skipped: true,
            looked_up_in: self.model.tree.frames.get(self.step),
            lists_as_written: self.lists_as_written,
        }
    }

    /// Rows of the asking frame, as the model holds them.
    pub fn rows(&self, frame: &Frame, rows: &Rows) -> Rows {
        projected(rows, &frame.layout, &self.sources, self.model.tree.frames.layout(self.step))
    }
}

impl WantedMean {
    fn new(game: &mut Game, model: &Model, step: usize, goal: Goal) -> WantedMean {
        let [paid, factor] = model.so_far[goal.quantity][step].nodes().map(|node| model.export(node, game));
        let grids = [paid, factor].map(|node| game.graph.grid(node).expect("a reward has grids"));
        WantedMean { goal, so_far: Reward { paid, factor }, grids }
    }

    fn nodes(&self) -> Vec<NodeId> {
        if self.so_far == Reward::NONE { Vec::new() } else { self.so_far.nodes().to_vec() }
    }

    /// The whole means, from the model's means of what was left of the quantity in these rows of the asking frame.
    pub fn with_rewards(&self, frame: &Frame, rows: &Rows, rests: Fractions) -> Fractions {
        let Fractions { numerators, denominator } = rests;
        let offsets = self.nodes().into_iter().filter_map(|node| frame.layout.offset_of(node)).collect_vec();
        let [paid_scale, factor_scale] = self.grids.map(|grid| Whole::from(grid.scale));
        let (of_paid, sign) = (&denominator * &factor_scale, Whole::from(self.goal.sign));
        let whole = |(rest, row): (Whole, &[u64])| {
            let [paid, factor] = offsets[..] else { return &rest * &sign };
            let mut sum = &(&rest * &paid_scale) * &(row[factor] as i64).into();
            sum.add_product(&of_paid, &(row[paid] as i64).into());
            &sum * &sign
        };
        Fractions {
            numerators: numerators.into_iter().zip(rows.iter()).map(whole).collect(),
            denominator: &of_paid * &paid_scale,
        }
    }
}
