//! Carries the probability of a deal forwards through a chain, from one component to the next.
//!
//! With it go the moments of the sums: the mean of each sum, or of the product of two, over the deals that come to a
//! state, times the probability of those. Within a component, they are the solution of its linear equations.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::components::Components;
use super::linear::{Coupling, System};
use super::shares::{Share, Shares};
use super::{Arrival, Chain, Edge, Label};
use crate::base::number::{Number, Whole};
use crate::engine::stages::meter::{Meter, Outcome};
use crate::engine::stages::rounds::script::Sum;

pub struct Spread {
    /// Each is a list of sums, whose product it is the mean of. Shorter ones come first, and the first is empty.
    moments: Vec<Vec<usize>>,
    components: Components,
    /// The components from this one on have been passed.
    pub(super) left: usize,
    /// The moments of the states that deals have come to, and not yet left.
    pub(super) waiting: FxHashMap<usize, Vec<Share>>,
    pub(super) shares: Shares,
    /// About what those take.
    bytes: usize,
}

/// Deals that have ended in one state with these values of the sums.
pub struct Ended {
    pub sums: Vec<Number>,
    /// It may be negative. The weights give a polynomial of the sums its right mean, and do no more.
    pub weight: Number,
}

impl Spread {
    /// It has the moments up to `degree`, which is 2 at most.
    pub fn new(chain: &Chain, degree: usize) -> Spread {
        let sums = 0..chain.flow.sums.len();
        let moments = (0..=degree).flat_map(|degree| sums.clone().combinations_with_replacement(degree)).collect();
        let components = Components::of(chain, 0);
        Spread {
            moments,
            left: components.len(),
            components,
            waiting: FxHashMap::default(),
            shares: Shares::default(),
            bytes: 0,
        }
    }

    pub fn moments(&self) -> usize {
        self.moments.len()
    }

    pub fn begin(&mut self, start: Arrival) {
        let mut certain = vec![Share::ZERO; self.moments.len()];
        certain[0] = Share::ONE;
        self.send(&certain, &Label { ways: Whole::ONE, increments: start.increments }, start.state);
    }

    /// Gives `finish` each last state, with its deals.
    pub fn run(&mut self, chain: &Chain, meter: &Meter, mut finish: impl FnMut(&[u64], Ended)) -> Outcome<()> {
        while let Some(component) = self.left.checked_sub(1) {
            let first = self.components.states(component).next().expect("it has a state");
            let step = chain.flow.step_at(chain.block_of(first));
            meter.allow(step)?;
            match self.components.single_state(chain, component) {
                Some(state) if chain.edges_of(state).is_empty() => {
                    self.ends_of(chain, state).into_iter().for_each(|ended| finish(chain.row_of(state), ended));
                }
                Some(state) => self.pass_state(chain, state),
                None => self.pass_cycle(chain, component, meter, step)?,
            }
            self.left = component;
            meter.note_advance();
            meter.add(100.0 + self.shares.take_cost());
            meter.hold(step, chain.bytes() + self.shares.bytes() + self.bytes * self.waiting.len())?;
            if self.shares.is_too_long {
                return Err(chain.too_large());
            }
        }
        Ok(())
    }

    fn take(&mut self, state: usize) -> Vec<Share> {
        let moments = self.waiting.remove(&state).unwrap_or_else(|| vec![Share::ZERO; self.moments.len()]);
        self.bytes = moments.iter().map(|moment| 80 + moment.numerator.bits() as usize / 8).sum();
        moments
    }

    fn pass_state(&mut self, chain: &Chain, state: usize) {
        let (mut each_way, edges) = (self.take(state), chain.edges_of(state));
        let total = chain.total_ways(edges.iter().copied());
        each_way.iter_mut().for_each(|moment| self.shares.divide(moment, &total));
        edges.iter().for_each(|&edge| self.send(&each_way, chain.label(edge), edge.target as usize));
    }

    /// `each_way` are the moments that one way of an edge carries.
    fn send(&mut self, each_way: &[Share], label: &Label, target: usize) {
        let arrived = self.waiting.entry(target).or_insert_with(|| vec![Share::ZERO; self.moments.len()]);
        for (moment, sum) in arrived.iter_mut().enumerate() {
            self.shares.add(sum, &each_way[moment], &label.ways);
            add_lower_moments(&self.moments, moment, each_way, label, sum, &mut self.shares);
        }
    }

    fn pass_cycle(&mut self, chain: &Chain, component: usize, meter: &Meter, step: usize) -> Outcome<()> {
        let states = self.components.states(component).collect_vec();
        let place_of: FxHashMap<usize, usize> = states.iter().copied().zip(0..).collect();
        let edges = states
            .iter()
            .enumerate()
            .flat_map(|(from, &state)| chain.edges_of(state).iter().map(move |&edge| (from, edge)));
        let (inner, leaving): (Vec<_>, Vec<_>) =
            edges.partition(|(_, edge)| place_of.contains_key(&(edge.target as usize)));
        if leaving.is_empty() {
            return Err(chain.endless(states.into_iter()));
        }
        let totals = states.iter().map(|&state| chain.total_ways(chain.edges_of(state).iter().copied())).collect();
        let coupling = |&(from, edge): &(usize, Edge)| Coupling {
            equation: place_of[&(edge.target as usize)],
            unknown: from,
            ways: chain.label(edge).ways.clone(),
        };
        let system = System { totals, couplings: inner.iter().map(coupling).collect() }.factor(meter, step)?;

        // The unknowns are what one way of each state carries, over all the times that a deal is there.
        let mut each_way = vec![vec![Share::ZERO; self.moments.len()]; states.len()];
        for moment in 0..self.moments.len() {
            let from_outside =
                |state: &usize| self.waiting.get(state).map_or(Share::ZERO, |moments| moments[moment].clone());
            let mut given = states.iter().map(from_outside).collect_vec();
            for &(from, edge) in &inner {
                let sum = &mut given[place_of[&(edge.target as usize)]];
                add_lower_moments(&self.moments, moment, &each_way[from], chain.label(edge), sum, &mut self.shares);
            }
            let solution = system.solve(&self.shares.over_one(&given))?;
            each_way
                .iter_mut()
                .zip(self.shares.of_fractions(solution))
                .for_each(|(moments, share)| moments[moment] = share);
        }
        states.iter().for_each(|&state| _ = self.take(state));
        leaving
            .into_iter()
            .for_each(|(from, edge)| self.send(&each_way[from], chain.label(edge), edge.target as usize));
        Ok(())
    }

    /// By Newton's formula, the mean of a polynomial is that of its finite differences at 0, each times the mean of a
    /// binomial coefficient: 1, x, x (x − 1) / 2 or x y. A difference is a signed sum over a few points.
    fn ends_of(&mut self, chain: &Chain, state: usize) -> Vec<Ended> {
        let moments = self.take(state).iter().map(|moment| self.shares.value_of(moment)).collect_vec();
        let mut weights: Vec<(Vec<usize>, Number)> = Vec::new();
        for (sums, moment) in self.moments.iter().zip(&moments) {
            let binomial = match sums[..] {
                [a, b] if a == b => &(moment - &moments[1 + a]) * &Number::fraction(1, 2),
                _ => moment.clone(),
            };
            for point in sums.iter().copied().powerset() {
                let weight = if (sums.len() - point.len()) % 2 == 0 { binomial.clone() } else { -&binomial };
                match weights.iter_mut().find(|(known, _)| *known == point) {
                    Some((_, sum)) => *sum += &weight,
                    None => weights.push((point, weight)),
                }
            }
        }
        let ended = |(point, weight): (Vec<usize>, Number)| {
            let value = |(nth, sum): (usize, &Sum)| {
                Number::fraction(point.iter().filter(|&&own| own == nth).count() as i128, sum.scale.into())
            };
            Ended { sums: chain.flow.sums.iter().enumerate().map(value).collect(), weight }
        };
        weights.into_iter().filter(|(_, weight)| !weight.is_zero()).map(ended).collect()
    }
}

/// What an edge's increments add to a moment: (x + a) (y + b) is x y, and then a y + b x + a b.
fn add_lower_moments(
    moments: &[Vec<usize>],
    moment: usize,
    each_way: &[Share],
    label: &Label,
    sum: &mut Share,
    shares: &mut Shares,
) {
    let mut add = |lower: usize, sums: &[usize]| {
        let factor = sums.iter().fold(label.ways.clone(), |factor, &sum| &factor * &label.increments[sum].into());
        shares.add(sum, &each_way[lower], &factor);
    };
    let sums = &moments[moment];
    if let &[a, b] = &sums[..] {
        add(1 + a, &[b]);
        add(1 + b, &[a]);
    }
    if !sums.is_empty() {
        add(0, sums);
    }
}
