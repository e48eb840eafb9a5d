//! What each option would gain under a strategy: its worth in each state, weighted by how likely that state is.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::batch::{Batch, Piece, store};
use super::edges::Edges;
use super::strategy::{Strategy, verdict};
use super::transitions::{Transitions, cost_of_adding};
use crate::base::number::{Number, Whole};
use crate::engine::stages::fractions::{CommonMultiple, Fractions};
use crate::engine::stages::layer::Turn;
use crate::engine::stages::meter::Meter;
use crate::engine::stages::model::Model;
use crate::engine::stages::verdict::{Goal, Verdict, Worths};

pub struct Gains {
    /// For each option: its mean in each state of its set, times that state's probability, added up.
    pub of_options: Fractions,
    /// For each set.
    pub is_reached: Vec<bool>,
    /// The means of the whole game.
    pub at_the_start: Vec<Number>,
}

/// The probability of each state, for each layer and each of its parts.
pub struct ReachProbabilities(FxHashMap<Turn, Vec<Fractions>>);

/// A piece with its means worked out.
pub struct Evaluated<'a> {
    piece: &'a Piece,
    transitions: &'a Transitions,
    verdict: Verdict,
    /// Only where the chooser does not see all.
    worths: Option<Worths>,
}

impl Strategy {
    /// Gives every state its means under the present strategy. Returns the pieces of each batch.
    pub fn evaluate<'a>(&self, model: &Model, batches: &'a [Batch], meter: &Meter) -> Vec<Vec<Evaluated<'a>>> {
        let mut all = Vec::new();
        for batch in batches.iter().rev() {
            let evaluate = |piece: &'a Piece| {
                let (transitions, seen) = piece.waiting();
                let worths = transitions.worths(model.quantities, meter);
                let verdict =
                    verdict(model, batch.layer.turn.step, transitions, &worths, seen.map(|seen| (self, seen)));
                let means = verdict.means(&transitions.branching, &worths);
                ((&piece.span, means), Evaluated { piece, transitions, verdict, worths: seen.map(|_| worths) })
            };
            let (means, pieces) = meter.control.map(batch.pieces.iter().collect(), evaluate).into_iter().unzip();
            batch.layer.forget_numbers();
            store(&batch.layer, means, meter);
            all.push(pieces);
        }
        all.reverse();
        all
    }

    /// `random_reach` is worked out once, and stands in where this strategy never comes.
    pub fn gains(
        &self,
        model: &Model,
        batches: &[Batch],
        random_reach: &mut Option<ReachProbabilities>,
        meter: &Meter,
    ) -> Gains {
        let evaluated = self.evaluate(model, batches, meter);
        let at_random = || {
            ReachProbabilities::new(batches, &evaluated, |own| Verdict::of_chance(&own.transitions.branching), meter)
        };
        let random_reach = &*random_reach.get_or_insert_with(at_random);
        let reach = ReachProbabilities::new(batches, &evaluated, |own| own.verdict.clone(), meter);

        let mut is_reached = vec![false; self.ends.len()];
        let mut partly_observed = Vec::new();
        for (batch, own) in
            batches.iter().zip(&evaluated).flat_map(|(batch, pieces)| pieces.iter().map(move |own| (batch, own)))
        {
            let (turn, Some(seen)) = (batch.layer.turn, own.piece.waiting().1) else { continue };
            let sets = self.sets(turn.step, seen, &own.transitions.branching.forks);
            for (set, weight) in sets.iter().zip(reach.of(turn, own.piece).numerators) {
                set.iter().for_each(|&set| is_reached[set] |= !weight.is_zero());
            }
            partly_observed.push((turn, own, sets));
        }
        let gains_of = |(turn, own, sets): (Turn, &Evaluated, Vec<Option<usize>>)| {
            let goal = model.preference(turn.step).goal;
            [(&reach, true), (random_reach, false)].map(|(reach, of_reached)| {
                let wanted = sets.iter().map(|set| set.filter(|&set| is_reached[set] == of_reached)).collect_vec();
                self.weighted_worths(own, &wanted, &reach.of(turn, own.piece), goal)
            })
        };
        let mut of_options = Fractions::zeros(self.taken.len());
        for (options, gains) in meter
            .control
            .map(partly_observed, gains_of)
            .into_iter()
            .flatten()
            .filter(|(options, _)| !options.is_empty())
        {
            of_options.add_at(&options, gains);
        }
        Gains { of_options, is_reached, at_the_start: means_at_the_start(model, batches) }
    }

    /// For the states that have one of the `sets`: the place of each option, and its worth times the state's weight.
    fn weighted_worths(
        &self,
        own: &Evaluated,
        sets: &[Option<usize>],
        weights: &Fractions,
        goal: Goal,
    ) -> (Vec<usize>, Fractions) {
        let (branching, worths) =
            (&own.transitions.branching, own.worths.as_ref().expect("the chooser does not see all"));
        let all_ways = branching.forks.iter().map(|fork| branching.draws.total(fork.drawn.clone())).collect_vec();
        let CommonMultiple { multiple, factors } = CommonMultiple::of(&all_ways);
        let mut sums: FxHashMap<usize, Whole> = FxHashMap::default();
        for (at, fork) in branching.forks.iter().enumerate() {
            let Some(mut options) = sets[at].map(|set| self.options(set)) else { continue };
            let weight = &weights.numerators[at] * &goal.sign.into();
            let mut add = |worth: &Whole, factor: &Whole| {
                let option = options.next().expect("the states of a set have the same options");
                *sums.entry(option).or_insert(Whole::ZERO) += &(&(&weight * factor) * worth);
            };
            if !fork.drawn.is_empty() {
                add(&worths.of_draws[at * worths.quantities + goal.quantity], &factors[at]);
            }
            fork.leaving
                .clone()
                .for_each(|branch| add(&worths.of_options[branch * worths.quantities + goal.quantity], &multiple));
        }
        let (options, numerators) = sums.into_iter().unzip();
        (options, Fractions { numerators, denominator: &(&weights.denominator * &worths.denominator) * &multiple })
    }
}

pub fn means_at_the_start(model: &Model, batches: &[Batch]) -> Vec<Number> {
    let means = batches[0].layer.fractions(&batches[0].pieces[0].span, model.quantities);
    (0..model.quantities).map(|quantity| means.get(quantity)).collect()
}

impl ReachProbabilities {
    fn new(
        batches: &[Batch],
        evaluated: &[Vec<Evaluated>],
        verdict_of: impl Fn(&Evaluated) -> Verdict + Sync,
        meter: &Meter,
    ) -> ReachProbabilities {
        let zeros =
            |batch: &Batch| batch.layer.parts().iter().map(|part| Fractions::zeros(part.states.len())).collect();
        let mut reach = ReachProbabilities(batches.iter().map(|batch| (batch.layer.turn, zeros(batch))).collect());
        reach.0.get_mut(&batches[0].layer.turn).into_iter().flatten().for_each(|part| part.numerators.fill(Whole::ONE));
        for (batch, pieces) in batches.iter().zip(evaluated) {
            let spread = |own: &Evaluated| {
                verdict_of(own).spread(&own.transitions.branching, &reach.of(batch.layer.turn, own.piece))
            };
            for (own, spread) in pieces.iter().zip(meter.control.map(pieces.iter().collect(), spread)) {
                meter.add(2.0 * own.transitions.branches() as f64 * cost_of_adding(spread.of_draws.denominator.bits()));
                reach.add(&own.transitions.options, spread.of_options);
                reach.add(&own.transitions.draws, spread.of_draws);
            }
        }
        reach
    }

    fn of(&self, turn: Turn, piece: &Piece) -> Fractions {
        let parts = &self.0[&turn];
        let numerators = piece.span.states().map(|(part, state)| parts[part].numerators[state].clone()).collect();
        Fractions { numerators, denominator: parts[0].denominator.clone() }
    }

    fn add(&mut self, edges: &Edges, shares: Fractions) {
        for (nth, layer) in edges.targets.layers.iter().enumerate() {
            let Some(parts) = self.0.get_mut(&layer.turn) else { continue };
            let denominator = parts[0].denominator.lcm(&shares.denominator);
            parts.iter_mut().for_each(|part| part.expand_to(&denominator));
            let factor = &denominator / &shares.denominator;
            let arriving = edges.targets.places.iter().zip(&shares.numerators);
            for (place, share) in arriving.filter(|(place, share)| usize::from(place.layer) == nth && !share.is_zero())
            {
                parts[usize::from(place.part)].numerators[place.state as usize] += &(share * &factor);
            }
        }
    }
}
