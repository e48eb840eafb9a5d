//! Counting block by block, where a block is a suit, a rank or a class of cards.
//!
//! `structure` rewrites the expressions as folds of terms that each read one block. `outcomes` lists what one block can
//! do to those terms. `automaton` turns each expression into the smallest machine that reads one block's outcome after
//! another, and `count` runs the machines together with the number of cards that each place has taken. `convolution`
//! does that a stride at a time, and `forecast` says what is still to come. `draw` walks the same states to deal
//! uniformly among the deals that meet a condition.

mod automaton;
mod budget;
mod chooser;
mod convolution;
mod count;
mod draw;
mod forecast;
mod mover;
mod outcomes;
mod pass;
mod structure;
mod transition;

use itertools::Itertools;

pub use budget::WorkBudget;
pub use draw::{DirectDraw, Randomness, best_direct_draw};

use super::cost::Cost;
use super::plan::{Plan, TechniqueName, Work};
use super::tally::{Summary, Weight, with_weight};
use super::technique::{Alternatives, CountingProblem, Obstacle, Offer, Technique};
use super::work::Strides;
use budget::Failure;
use convolution::{Convolution, TrialResult};
use structure::{Blocks, Structure};

/// The tables of the blocks are made in one go, so a convolution gets less than an enumeration does.
const LONGEST: Cost = Cost::seconds(1020.0);
/// Where an enumeration would do, a convolution must be so many times cheaper, since it may yet be abandoned.
const ADVANTAGE: f64 = 2.35;
/// How much longer a convolution takes than the sum of the steps that its budget counts.
const SLOWNESS: f64 = 1.7;

pub struct Convolve;

impl Technique for Convolve {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("convolve", "convolve")
    }

    /// Takes the first partition into blocks that is within the limit.
    fn offer(&self, problem: &CountingProblem, alternatives: &Alternatives) -> Offer {
        if problem.has_ranges() {
            return Offer::None;
        }
        let limit = if alternatives.least() <= alternatives.budget {
            alternatives.least() * (1.0 / ADVANTAGE)
        } else {
            alternatives.budget
        };
        let mut budget =
            WorkBudget::new(limit.min(LONGEST).in_nanoseconds() / SLOWNESS, problem.request.memory_for_states());

        let Partitions { structures, opaque } = Partitions::of(problem);
        let mut first_failure = None;
        for (partition, structure) in structures.into_iter().enumerate() {
            match with_weight!(problem.job.layout().deals(), W => plan::<W>(partition, structure, problem, &mut budget))
            {
                Ok(plan) => return Offer::Decisive(plan),
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        let failure = first_failure.or(opaque.first().copied()).unwrap_or(Failure::TooSlow(None));
        let reason = match failure {
            Failure::Opaque(_) => "and part of the question cannot be split by suit or by rank",
            Failure::TooSlow(_) => "and counting by suit or by rank has too many states",
            Failure::TooLarge(_) => "and the states of counting by suit or by rank do not fit `--max-memory`",
        };
        Offer::Obstacle(Obstacle { reason, span: failure.node().and_then(|node| problem.job.origin(node)) })
    }

    /// Its arguments are the number of the partition, and the convolution's [limits](Convolution::limits).
    fn work(&self, problem: &CountingProblem, arguments: &[u64]) -> Option<Work> {
        let (&partition, limits) = arguments.split_first()?;
        let structure = Partitions::of(problem).structures.into_iter().nth(partition as usize)?;
        let convolution: Box<dyn Strides> = with_weight!(problem.job.layout().deals(), W => {
            Box::new(Convolution::<W>::within(limits, structure, problem)?)
        });
        Some(Work::Strides(convolution, Summary::default()))
    }
}

/// The ways to cut the deck into blocks.
struct Partitions {
    /// Those by which the question can be split, the most promising first.
    structures: Vec<Structure>,
    /// Why the others cannot be used.
    opaque: Vec<Failure>,
}

impl Partitions {
    fn of(problem: &CountingProblem) -> Partitions {
        let job = problem.job;
        let conditions = job.graph.conjuncts(job.given);
        let roots = conditions.iter().chain(problem.aggregation.outputs.iter().flatten()).copied().collect_vec();
        let candidates = Blocks::candidates(&job.graph, &job.deck, &roots).into_iter();
        let (mut structures, opaque): (Vec<Structure>, Vec<Failure>) =
            candidates.map(|blocks| Structure::new(&job.graph, blocks, &roots)).partition_result();
        structures.sort_by_key(Structure::running_values);
        Partitions { structures, opaque }
    }
}

/// What the trial spends is taken from `budget`, whether it succeeds or not.
fn plan<W: Weight>(
    partition: usize,
    structure: Structure,
    problem: &CountingProblem,
    budget: &mut WorkBudget,
) -> Result<Plan, Failure> {
    let reason = format!("the deal enters only through terms that each read one {}", structure.blocks.name);
    let mut convolution = Convolution::<W>::new(structure, problem, budget.clone());
    let mut summary = Summary::default();
    let trial = convolution.try_out(problem.trials, &mut summary, problem.control);
    problem.trials.spend(Cost::nanoseconds(convolution.done() - budget.spent));
    budget.spent = convolution.spent();

    let TrialResult { counting, folding, is_done } = trial?;
    let cost = counting * SLOWNESS + convolution.grouping_cost() + folding;
    let arguments = [partition as u64].into_iter().chain(convolution.limits()).collect();
    let work = if is_done { Work::Done(summary) } else { Work::Strides(Box::new(convolution), summary) };
    Ok(Plan::new(Convolve.name(), reason, cost, work).with_arguments(arguments))
}
