//! The options of one state, as they are compared on the same continuations.
//!
//! Where the objective calls a slow search, poor options are dropped early in a *race*. It has up to six rounds, each of
//! which doubles the continuations seen, starting from at least four. After each round:
//!
//! - An option is out if the leader is ahead by two standard errors of their difference. An allowance for one surprise
//!   protects an option that wins seldom but by much.
//! - At most 8 options go on, then 4, 3, 2 and 1. Options that need the same deal solved count as one.
//! - From a quarter of the continuations on, an option is out if it has always scored the same as a better placed one
//!   that differs from it only in the last choice.
//!
//! A race has one winner. Of several that tie, it is the first listed.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lookahead::Lookahead;
use crate::base::number::Number;

/// The teams that go on after each round of a race. Each round doubles the continuations seen, from at least so few.
const PLACES: [usize; 5] = [8, 4, 3, 2, 1];
const FEWEST_CONTINUATIONS: usize = 4;
/// An entrant is out if it is so many standard errors behind, allowing for one result that is so many deviations off.
const SURE_LEAD: f64 = 2.0;
const SURPRISE: f64 = 4.0;

/// What a player may do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    /// One of the ways through the steps of the lookahead.
    Take(usize),
    Draw,
}

/// Which entrants are related.
#[derive(Clone, Copy)]
pub struct Kin {
    /// Those of a team share their search, and take one place in a race.
    pub team: usize,
    /// The teams of a family differ only in their last choice.
    pub family: usize,
}

pub struct Entrant {
    pub act: Act,
    kin: Kin,
    /// Of the objective. All have seen as many continuations, so the sums compare as the means do.
    sum: Number,
    /// In a race, the objective in each continuation.
    results: Vec<f64>,
}

pub struct Contest {
    pub entrants: Vec<Entrant>,
    is_race: bool,
    continuations: usize,
    rounds_ended: usize,
    /// The variance of the results of the first round's leaders.
    spread: Option<f64>,
}

/// The continuations of each round.
pub fn rounds(lookahead: &Lookahead) -> Vec<Range<usize>> {
    let mut rounds = Vec::new();
    let mut end = lookahead.continuations;
    while lookahead.is_race && rounds.len() < PLACES.len() && end / 2 >= FEWEST_CONTINUATIONS {
        rounds.push(end / 2..end);
        end /= 2;
    }
    rounds.push(0..end);
    rounds.reverse();
    rounds
}

impl Contest {
    pub fn new(lookahead: &Lookahead) -> Contest {
        Contest {
            entrants: Vec::new(),
            is_race: lookahead.is_race,
            continuations: lookahead.continuations,
            rounds_ended: 0,
            spread: None,
        }
    }

    pub fn enter(&mut self, act: Act, kin: Kin) {
        self.entrants.push(Entrant { act, kin, sum: Number::ZERO, results: Vec::new() });
    }

    pub fn is_open(&self) -> bool {
        self.entrants.len() > 1
    }

    /// The result of an entrant's next continuation.
    pub fn record(&mut self, entrant: usize, result: &Number) {
        let entrant = &mut self.entrants[entrant];
        entrant.sum += &result.clone().marked(false);
        if self.is_race {
            entrant.results.push(result.to_f64());
        }
    }

    /// Ends a round, by which so many continuations have been `seen`. A race has one winner; otherwise all who tie win.
    pub fn end_round(&mut self, seen: usize) {
        self.entrants.sort_by(|a, b| b.sum.cmp(&a.sum));
        if seen < self.continuations {
            return self.drop_stragglers(seen);
        }
        let best = &self.entrants[0].sum;
        let tied = self.entrants.iter().take_while(|entrant| entrant.sum == *best).count();
        self.entrants.truncate(if self.is_race { 1 } else { tied });
    }

    fn drop_stragglers(&mut self, seen: usize) {
        let places = PLACES[self.rounds_ended];
        self.rounds_ended += 1;
        let all_teams = self.entrants.iter().map(|entrant| entrant.kin.team).unique().count();
        let spread = *self.spread.get_or_insert_with(|| variance(&self.entrants[..all_teams.max(2)]));
        let has_seen_many = 4 * seen >= self.continuations;

        let mut teams = Vec::new();
        let mut left: Vec<Entrant> = Vec::new();
        for entrant in families_in_turn(std::mem::take(&mut self.entrants)) {
            if left.first().is_some_and(|leader| leader.is_well_ahead(&entrant, spread)) {
                continue;
            }
            let is_alike = |ahead: &Entrant| ahead.kin.family == entrant.kin.family && ahead.results == entrant.results;
            let is_twin = has_seen_many && left.iter().any(is_alike);
            if !teams.contains(&entrant.kin.team) && teams.len() < places && !is_twin {
                teams.push(entrant.kin.team);
            }
            if teams.contains(&entrant.kin.team) {
                left.push(entrant);
            }
        }
        // A team plays in a row, so that its search is still remembered.
        left.sort_by_key(|entrant| entrant.act);
        self.entrants = left;
    }
}

impl Entrant {
    /// Without the allowance for a surprise, a few small gains would put out
    /// an option that wins seldom but by much.
    fn is_well_ahead(&self, other: &Entrant, spread: f64) -> bool {
        let mut lead = 0.0;
        let mut squares = SURPRISE * SURPRISE * spread;
        for (own, others) in self.results.iter().zip(&other.results) {
            lead += own - others;
            squares += (own - others) * (own - others);
        }
        lead > SURE_LEAD * squares.sqrt()
    }
}

/// The same order, except that among those who tie each family has a turn before any has another. A risk that has not
/// shown yet is likely to be a whole family's.
fn families_in_turn(entrants: Vec<Entrant>) -> Vec<Entrant> {
    let mut in_turn = Vec::new();
    for (_, tied) in &entrants.into_iter().chunk_by(|entrant| entrant.sum.clone()) {
        let mut turns_taken: FxHashMap<usize, usize> = FxHashMap::default();
        let mut turns = Vec::new();
        for entrant in tied {
            let turn = turns_taken.entry(entrant.kin.family).or_default();
            turns.push((*turn, entrant));
            *turn += 1;
        }
        turns.sort_by_key(|(turn, _)| *turn);
        in_turn.extend(turns.into_iter().map(|(_, entrant)| entrant));
    }
    in_turn
}

fn variance(entrants: &[Entrant]) -> f64 {
    let results = || entrants.iter().flat_map(|entrant| &entrant.results);
    let count = results().count() as f64;
    let mean = results().sum::<f64>() / count;
    results().map(|result| (result - mean) * (result - mean)).sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// The winner, and the results that it took to find. `results` are those of each entrant for a luck below 100.
    fn run(results: &[fn(u32) -> i32], is_race: bool, seed: u64) -> (Act, usize) {
        let lookahead = Lookahead { steps: 0..1, continuations: 160, is_race, searched_steps: 1 };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut contest = Contest::new(&lookahead);
        (0..results.len()).for_each(|way| contest.enter(Act::Take(way), Kin { team: way, family: 0 }));
        let mut played = 0;
        for round in rounds(&lookahead) {
            for luck in round.clone().map(|_| random.random_range(0..100)) {
                for entrant in 0..contest.entrants.len() {
                    let Act::Take(way) = contest.entrants[entrant].act else { unreachable!() };
                    contest.record(entrant, &results[way](luck).into());
                    played += 1;
                }
            }
            contest.end_round(round.end);
        }
        (contest.entrants[0].act, played)
    }

    #[test]
    fn a_race_mostly_finds_the_winner_of_the_whole_contest_for_less() {
        // The bolder option leads in three continuations of four, and is the worse.
        let results: [fn(u32) -> i32; 5] = [
            |luck| if luck < 25 { -104 } else { -58 },
            |luck| if luck < 25 { -58 } else { 18 },
            |luck| if luck < 25 { 7 } else { 9 },
            |luck| if luck < 25 { -31 } else { 7 },
            |_| -31,
        ];
        let (mut agreed, mut played) = (0, 0);
        for seed in 0..200 {
            let (raced, whole) = (run(&results, true, seed), run(&results, false, seed));
            assert_eq!(whole.1, 5 * 160);
            agreed += usize::from(raced.0 == whole.0);
            played += raced.1;
        }
        assert!(agreed >= 190 && played < 200 * 3 * 160, "{agreed}, {played}");
    }
}
