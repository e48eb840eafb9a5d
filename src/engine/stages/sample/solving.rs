//! The exact choices of a sample. They are worked out for the whole game beforehand where that is the quicker, and
//! otherwise for each deal as it comes.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::player::{Choosing, Decisions, Player};
use super::trees::Trees;
use super::walk::{Deals, Walk};
use crate::base::control::Control;
use crate::engine::cost::Cost;
use crate::engine::stages::meter::{Meter, Resources, Stop};
use crate::engine::stages::policies::{Policies, Solvers};
use crate::engine::stages::state::Rows;
use crate::engine::stages::survey::{Role, survey, survey_from};
use crate::engine::stages::words::{Reader, Writer, fingerprint};
use crate::engine::tally::Summary;
use crate::engine::work::{Abandoned, SavedStates, Strides, progress_of};

/// The deals from which the cost of one is judged.
const SURVEYED_DEALS: usize = 2;
/// Deals share states, which is taken to make each at most so many times cheaper.
const MOST_SHARING: f64 = 4.0;
const STRIDE: Cost = Cost::seconds(0.1);

/// What the exact choices and the means of a sample take.
pub struct Solving {
    of_the_game: Cost,
    of_a_deal: Cost,
    /// What each deal still takes when the game has been solved.
    afterwards: Cost,
    /// The id of the step with the most states.
    pub largest_step: usize,
}

/// Solves the whole game, in strides.
pub struct Preparation {
    trees: Arc<Trees>,
    policies: Policies,
    resources: Resources,
    solvers: Option<Solvers>,
    /// Where the solvers go when they are done.
    known: Arc<OnceLock<Solvers>>,
    spent: Cost,
    forecast: Cost,
    /// Whether the next stride first does again what a checkpoint does not hold.
    is_catching_up: bool,
}

impl Solving {
    pub fn new(trees: &Trees, resources: Resources) -> Solving {
        let meter = Meter::new(resources, Control::default());
        let mut solving =
            Solving { of_the_game: Cost::ZERO, of_a_deal: Cost::ZERO, afterwards: Cost::ZERO, largest_step: 0 };
        let links =
            trees.links.iter().enumerate().filter_map(|(step, link)| Some((step, link.as_ref()?))).collect_vec();
        for (nth, &(step, link)) in links.iter().enumerate() {
            let (model, role) = (&link.model, Role::Solving(&link.model));
            let of_a_deal = || match states_at(trees, step, &meter) {
                Some(rows) => {
                    let of_state = |state| {
                        survey_from(role, &model.tree.arriving(link.step, rows.picked([state]), &meter), 1.0, &meter)
                            .cost
                    };
                    (0..rows.len()).map(of_state).sum::<Cost>() * (1.0 / rows.len() as f64)
                }
                None => Cost::ENDLESS,
            };
            if model.choice_within_sweep() == Some(trees.game.steps[step].id) {
                solving.afterwards = solving.afterwards + of_a_deal().min(Cost::seconds(1.0));
            }
            if !links[..nth].iter().any(|(_, earlier)| earlier.model.is_same(model)) {
                let whole = survey(role, &meter);
                let is_needed_whole = model.is_partly_observed_from(0);
                solving.largest_step =
                    if whole.cost > solving.of_the_game { whole.largest_step } else { solving.largest_step };
                solving.of_the_game = solving.of_the_game + whole.cost;
                solving.of_a_deal = solving.of_a_deal + if is_needed_whole { Cost::ENDLESS } else { of_a_deal() };
            }
        }
        solving
    }

    pub fn least_for(&self, deals: f64) -> Cost {
        self.beforehand(deals).min(self.deal_by_deal(deals))
    }

    /// The same choice is made on every machine, though it changes no result.
    pub fn is_quicker_beforehand(&self, deals: f64) -> bool {
        self.of_the_game > Cost::ZERO && self.beforehand(deals) <= self.deal_by_deal(deals)
    }

    fn beforehand(&self, deals: f64) -> Cost {
        self.of_the_game + self.afterwards * deals
    }

    fn deal_by_deal(&self, deals: f64) -> Cost {
        self.of_a_deal * (deals / MOST_SHARING).max(1.0)
    }
}

/// A few states of a step that has a link, as its model holds them. Choices on the way are made at random.
fn states_at(trees: &Trees, step: usize, meter: &Meter) -> Option<Rows> {
    let decisions = Decisions::new(Vec::new(), 0);
    let mut luck = (0..SURVEYED_DEALS as u64).map(Xoshiro256PlusPlus::seed_from_u64).collect_vec();
    let mut walk = Walk {
        luck: &mut luck,
        player: &mut Player::new(trees, &decisions, Choosing::AtRandom),
        meter,
        solving: meter,
    };
    let deals = walk.go_to(&trees.play, Deals::at_the_start(&trees.play, SURVEYED_DEALS), step, false).ok()?;
    let frame = trees.play.get(step).filter(|_| deals.step == step)?;
    Some(trees.links[step].as_ref()?.rows(frame, &deals.rows))
}

impl Preparation {
    pub fn new(
        trees: &Arc<Trees>,
        solving: &Solving,
        policies: &Policies,
        resources: Resources,
        known: &Arc<OnceLock<Solvers>>,
    ) -> Preparation {
        let (trees, policies, known) = (Arc::clone(trees), policies.clone(), Arc::clone(known));
        Preparation {
            trees,
            policies,
            resources,
            solvers: None,
            known,
            spent: Cost::ZERO,
            forecast: solving.of_the_game,
            is_catching_up: false,
        }
    }

    fn solvers(&mut self, control: Control) -> &mut Solvers {
        self.solvers.get_or_insert_with(|| Solvers::new(&self.trees.links, &self.policies, control.threads()))
    }

    fn fingerprint(&self) -> u64 {
        fingerprint(self.trees.links.iter().flatten().map(|link| &link.model.tree.frames))
    }
}

impl Strides for Preparation {
    fn stride(&mut self, _: &mut Summary, control: Control) -> Result<bool, Abandoned> {
        let mut meter = Meter::new(self.resources, control);
        meter.allowance = STRIDE * control.threads() as f64;
        if std::mem::take(&mut self.is_catching_up) {
            meter.begin_to_catch_up();
        }
        let outcome = self.solvers(control).all.iter_mut().try_for_each(|solver| solver.solve_all(&meter));
        self.spent = self.spent + meter.spent_anew();
        match outcome {
            Err(Stop::Paused) => return Ok(false),
            Ok(()) => _ = self.known.set(self.solvers.take().expect("they have just worked")),
            // The deals may keep away from what went wrong. If not, they will meet it too.
            Err(Stop::Fault(_) | Stop::TooLarge(_)) => self.solvers = None,
        }
        Ok(true)
    }

    fn progress(&self) -> f64 {
        progress_of(self.spent, self.forecast)
    }

    fn save(&self) -> SavedStates {
        let mut writer = Writer::with_header(self.fingerprint(), self.spent);
        self.solvers.iter().chain(self.known.get()).for_each(|solvers| solvers.save(&mut writer));
        writer.into_saved()
    }

    fn restore(&mut self, saved: &SavedStates, control: Control) -> bool {
        let mut reader = Reader(&saved.position);
        let Some(spent) = reader.header(self.fingerprint()) else { return false };
        if self.solvers(control).restore(&mut reader).is_none() {
            return false;
        }
        (self.spent, self.is_catching_up) = (spent, true);
        true
    }
}
