//! Counting block by block, where a block is a suit, a rank or a class of cards.
//!
//! `structure` rewrites the expressions as folds of terms that each read one block. `outcomes` lists what one block can
//! do to those terms. `automaton` turns each expression into the smallest machine that reads one block's outcome after
//! another, and `count` runs the machines together with the number of cards that each place has taken. `draw` walks the
//! same states to deal uniformly among the deals that meet a condition.

mod automaton;
mod budget;
mod chooser;
mod count;
mod draw;
mod outcomes;
mod stage;
mod structure;

use itertools::Itertools;

pub use budget::{Budget, Failure};
pub use draw::{Draw, Randomness, drawer};
pub use structure::Blocks;

use super::job::Job;
use super::tally::{Probes, Summary, Weight, with_weight};
use crate::base::number::Number;
use automaton::Automata;
use outcomes::Detail;
use stage::Stage;
use structure::Structure;

/// Tallies the job over the first partition into blocks that fits the budget.
pub fn convolve(job: &Job, probes: &Probes, budget: &mut Budget) -> Result<(Summary, Blocks), Failure> {
    let conditions = job.graph.conjuncts(job.given);
    let roots = conditions.iter().chain(probes.outputs.iter().flatten()).copied().collect_vec();
    let candidates = Blocks::candidates(&job.graph, &job.deck, &roots).into_iter();
    let (structures, failures): (Vec<Structure>, Vec<Failure>) =
        candidates.map(|blocks| Structure::new(&job.graph, blocks, &roots)).partition_result();
    let mut failure = None;
    for structure in structures.into_iter().sorted_by_key(Structure::running_values) {
        match with_weight!(job.layout().deals(), W => tally::<W>(job, probes, &structure, budget)) {
            Ok(summary) => return Ok((summary, structure.blocks)),
            Err(too_large) => failure = failure.or(Some(too_large)),
        }
    }
    Err(failure.or(failures.into_iter().next()).unwrap_or(Failure::TooSlow(None)))
}

fn tally<W: Weight>(
    job: &Job,
    probes: &Probes,
    structure: &Structure,
    budget: &mut Budget,
) -> Result<Summary, Failure> {
    let outcomes = outcomes::tabulate::<W>(structure, &job.deck, Detail::Merged, budget)?;
    let automata = Automata::new(structure, &outcomes, budget)?;
    let (conditions, multiplier) = (job.graph.conjuncts(job.given), Number::from(job.multiplier.clone()));
    let mut summary = Summary::default();
    for (index, outputs) in probes.outputs.iter().enumerate() {
        let blame = |failure: Failure| failure.blame(automata.largest(conditions.iter().chain(outputs)));
        let stages = Stage::all(&outcomes, &automata, &conditions, outputs).map_err(blame)?;
        let last = count::layers(&stages, job.layout(), budget, false).map_err(blame)?.pop().expect("a first layer");
        for (key, ways) in last.groups.into_iter().flat_map(|group| group.states) {
            let states = stages[stages.len() - 1].states_after(key).skip(conditions.len());
            let values = outputs.iter().zip(states).map(|(&output, state)| automata.of(output).value(state).clone());
            probes.fold(index, &values.collect_vec(), &(&ways.into() * &multiplier), &mut summary);
        }
    }
    Ok(summary)
}
