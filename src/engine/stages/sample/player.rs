//! Makes the choices of sampled deals: exactly, or where a step has `lookahead`, on sampled continuations.
//!
//! The continuations have generators of their own, seeded by the seed and by what the chooser sees. So a choice is
//! never made on the cards that score it, and it does not depend on the thread or the shard.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use rustc_hash::FxHashMap;

use super::contest::{Act, Contest, Kin, rounds};
use super::lookahead::{Lookahead, Plays};
use super::trees::Trees;
use super::walk::{Deals, Walk};
use crate::base::number::Number;
use crate::base::stack;
use crate::engine::stages::meter::{Meter, Outcome};
use crate::engine::stages::policies::Solvers;
use crate::engine::stages::solve::{Judged, Query};
use crate::engine::stages::state::{Frame, Frames, RowSet, Rows};
use crate::engine::stages::tree::Moves;
use crate::engine::stages::verdict::Verdict;
use crate::expr::stages::Ties;

/// The continuations that are dealt side by side.
const BATCH: usize = 4096;
/// Rough nanoseconds to look up what one branch is worth.
const LOOK_UP_COST: f64 = 150.0;
/// To weigh all the options of a hand by a table takes as long as so many of those.
const LOOK_UPS_IN_A_TABLE: usize = 12;
/// Past so many, the decisions are forgotten.
const MOST_DECISIONS: usize = 1 << 18;

/// What a player who looks ahead does in one state.
pub struct Decision {
    pub draws: bool,
    /// For each step of the lookahead, the branches that are taken, as the chooser sees them.
    branches: Vec<Rows>,
}

/// The choices that look ahead. The players of all threads share them.
pub struct Decisions {
    seed: u64,
    lookaheads: Vec<Lookahead>,
    made: Mutex<FxHashMap<Situation, Arc<Decision>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Situation {
    step: usize,
    state: Box<[u64]>,
}

impl Decisions {
    pub fn new(lookaheads: Vec<Lookahead>, seed: u64) -> Decisions {
        Decisions { seed, lookaheads, made: Mutex::default() }
    }

    /// The one that a step is part of.
    pub fn lookahead(&self, step: usize) -> Option<&Lookahead> {
        self.lookaheads.iter().find(|lookahead| lookahead.steps.contains(&step))
    }

    fn recall(&self, step: usize, state: &[u64]) -> Option<Arc<Decision>> {
        self.made.lock().expect("no holder panics").get(&Situation { step, state: state.into() }).cloned()
    }

    fn remember(&self, step: usize, state: &[u64], decision: &Arc<Decision>) {
        let mut decisions = self.made.lock().expect("no holder panics");
        if decisions.len() >= MOST_DECISIONS {
            decisions.clear();
        }
        decisions.insert(Situation { step, state: state.into() }, Arc::clone(decision));
    }
}

pub struct Player<'a> {
    trees: &'a Trees,
    decisions: &'a Decisions,
    choosing: Choosing<'a>,
    /// The ends that continuations have come to, and the objectives at each.
    ends: RowSet,
    objectives: Vec<Vec<Number>>,
}

/// How the choices that do not look ahead are made.
pub enum Choosing<'a> {
    /// By solvers that have been prepared, or else by the thread's own.
    Exactly { known: Option<&'a Solvers>, own: Solvers },
    /// Only to see what a deal takes apart from them.
    AtRandom,
}

/// The states that a lookahead is weighing.
struct Weighing<'a> {
    lookahead: &'a Lookahead,
    states: &'a Rows,
    plays: Plays,
    contests: Vec<Contest>,
}

/// One continuation of one option.
#[derive(Clone, Copy)]
struct Rollout {
    state: usize,
    entrant: usize,
    act: Act,
    seed: u64,
}

/// A seed that depends on both numbers.
fn mixed(seed: u64, word: u64) -> u64 {
    let scrambled = |word: u64| SplitMix64::seed_from_u64(word).next_u64();
    scrambled(scrambled(seed) ^ word)
}

impl<'a> Player<'a> {
    pub fn new(trees: &'a Trees, decisions: &'a Decisions, choosing: Choosing<'a>) -> Player<'a> {
        Player {
            trees,
            decisions,
            choosing,
            ends: RowSet::new(trees.choosing.end.layout.width),
            objectives: Vec::new(),
        }
    }

    pub fn lookahead(&self, step: usize) -> Option<Lookahead> {
        self.decisions.lookahead(step).cloned()
    }

    /// The moves of some states in a frame of either tree, and what is done at each. Work on a model is charged to
    /// `solving`.
    pub fn judge(&mut self, frame: &Frame, rows: &Rows, meter: &Meter, solving: &Meter) -> Outcome<Judged> {
        let (Some(link), Choosing::Exactly { known, own }) = (&self.trees.links[frame.step], &mut self.choosing) else {
            let moves = Moves::of_forks(frame.forks(rows, self.trees.game.steps[frame.step].rule.is_some(), meter)?);
            if self.trees.links[frame.step].is_some() {
                meter.add(
                    LOOK_UP_COST
                        * (moves.options.len() + moves.draws.len()).min(LOOK_UPS_IN_A_TABLE * rows.len()) as f64,
                );
            }
            return Ok(Judged { verdict: Verdict::of_chance(&moves.branching), moves, worths: None });
        };
        let query = Query { link, frame, expected: rows.len() };
        let recalled = known.map(|known| known.of(frame.step).recall(query, rows, solving)).transpose()?.flatten();
        let judged = match recalled {
            Some(judged) => judged,
            None => own
                .of_mut(frame.step)
                .judge(query, std::slice::from_ref(rows), solving)
                .map_err(|stop| stop.blaming(frame.step))?
                .remove(0),
        };
        let has_table = link.model.tree.tails.keeps_at(link.step).is_some();
        let branches = judged.moves.options.len() + judged.moves.draws.len();
        meter.add(LOOK_UP_COST * if has_table { LOOK_UPS_IN_A_TABLE * rows.len() } else { branches } as f64);
        Ok(judged)
    }

    /// Writes its mean into each state of a `mean` step.
    pub fn take_means(
        &mut self,
        frames: &Frames,
        step: usize,
        rows: &mut Rows,
        meter: &Meter,
        solving: &Meter,
    ) -> Outcome<()> {
        meter.add(4.0 * LOOK_UP_COST * rows.len() as f64);
        let (Some(link), Choosing::Exactly { known, own }) = (&self.trees.links[step], &mut self.choosing) else {
            return Ok(());
        };
        if known.map(|known| known.of(step).recall_digits(link, frames, step, rows, solving)).transpose()? == Some(true)
        {
            return Ok(());
        }
        own.of_mut(step)
            .fill_in_digits(link, frames, step, std::slice::from_mut(rows), solving)
            .map_err(|stop| stop.blaming(step))
    }

    /// As [`Player::judge`] at a step of a lookahead, with the decision of each state.
    pub fn follow(&self, frame: &Frame, rows: &Rows, decisions: &[Arc<Decision>], meter: &Meter) -> Outcome<Judged> {
        let nth = frame.step - self.lookahead(frame.step).expect("the step looks ahead").steps.start;
        let forks = frame.forks(rows, false, meter)?;
        let branches = self.as_seen(frame, &forks.leaving.rows, meter);
        let mut taken = Vec::with_capacity(branches.len());
        for (fork, decision) in forks.forks.iter().zip(decisions) {
            for branch in fork.leaving.clone() {
                taken.push(decision.branches[nth].iter().contains(&branches.get(branch)));
            }
        }
        let ties = self.trees.game.steps[frame.step].rule.as_ref().map_or(Ties::Even, |rule| rule.ties);
        forks.forks.iter().for_each(|fork| ties.apply(&mut taken[fork.leaving.clone()]));
        let verdict = Verdict { takes: taken, draws: vec![false; rows.len()] };
        Ok(Judged { moves: Moves::of_forks(forks), verdict, worths: None })
    }

    /// Rows of a frame of either tree, in the form that they share with all that the chooser cannot tell from them.
    fn as_seen(&self, frame: &Frame, rows: &Rows, meter: &Meter) -> Rows {
        let own_frame = self.trees.choosing.at(frame.step);
        meter.add(rows.len() as f64 * own_frame.row_cost());
        let mut seen = self.trees.as_chooser_sees(frame, rows);
        for row in seen.iter_mut() {
            own_frame.lumps.tidy(row);
        }
        seen
    }

    /// The decision of each state, at the first step of a lookahead.
    pub fn decide(
        &mut self,
        frame: &Frame,
        rows: &Rows,
        meter: &Meter,
        solving: &Meter,
    ) -> Outcome<Vec<Arc<Decision>>> {
        let lookahead = self.lookahead(frame.step).expect("the step looks ahead");
        let seen = self.as_seen(frame, rows, meter);
        let mut states = RowSet::new(seen.width());
        let places = seen.iter().map(|row| states.insert(row)).collect_vec();
        let states = states.rows();

        // A race is long, so another thread may finish the next one meanwhile. Other contests are quicker side by side.
        let is_long = lookahead.is_race || lookahead.steps.len() > 1;
        let mut decisions: Vec<Option<Arc<Decision>>> = Vec::new();
        while decisions.len() < states.len() {
            let first = decisions.len();
            let count = if is_long { 1 } else { frame.batch_size(rows.get(0)) };
            for state in states.iter().skip(first).take(count) {
                decisions.push(self.decisions.recall(frame.step, state));
            }
            let new = (first..decisions.len()).filter(|&at| decisions[at].is_none()).collect_vec();
            if new.is_empty() {
                continue;
            }
            let made = stack::descend(|| self.weigh(&lookahead, &states.picked(new.iter().copied()), meter, solving))?;
            for (at, decision) in new.into_iter().zip(made) {
                self.decisions.remember(frame.step, states.get(at), &decision);
                decisions[at] = Some(decision);
            }
        }
        Ok(places.into_iter().map(|place| decisions[place].clone().expect("every state is decided")).collect())
    }

    fn weigh(
        &mut self,
        lookahead: &Lookahead,
        states: &Rows,
        meter: &Meter,
        solving: &Meter,
    ) -> Outcome<Vec<Arc<Decision>>> {
        let plays = Plays::new(&self.trees.choosing, lookahead.steps.clone(), states, meter)?;
        let mut contests = states.iter().map(|_| Contest::new(lookahead)).collect_vec();
        for way in 0..plays.ends.len() {
            let searched = lookahead.searched_steps;
            let kin = Kin { team: plays.after(way, searched), family: plays.after(way, searched.saturating_sub(1)) };
            contests[plays.after(way, 0)].enter(Act::Take(way), kin);
        }
        for state in plays.may_draw.iter().positions(|&may_draw| may_draw) {
            contests[state].enter(Act::Draw, Kin { team: plays.ends.len(), family: state });
        }

        let mut weighing = Weighing { lookahead, states, plays, contests };
        for round in rounds(lookahead) {
            self.play_round(&mut weighing, round.clone(), meter, solving)?;
            for contest in weighing.contests.iter_mut().filter(|contest| contest.is_open()) {
                contest.end_round(round.end);
            }
        }
        Ok(weighing.contests.iter().map(|contest| Arc::new(self.decision(&weighing, contest, meter))).collect())
    }

    fn decision(&self, weighing: &Weighing, contest: &Contest, meter: &Meter) -> Decision {
        let mut ways = Vec::new();
        for winner in &contest.entrants {
            if let Act::Take(way) = winner.act {
                ways.push(way);
            }
        }
        let ties = self.trees.game.steps[weighing.lookahead.steps.start].rule.as_ref().map(|rule| rule.ties);
        let is_drawing_as_good = contest.entrants.iter().any(|winner| winner.act == Act::Draw);
        let draws = ways.is_empty() || (is_drawing_as_good && ties == Some(Ties::First));
        let branches = weighing.lookahead.steps.clone().zip(weighing.plays.branches_of(ways));
        let branches = branches.map(|(step, rows)| self.as_seen(self.trees.choosing.at(step), &rows, meter));
        Decision { draws, branches: branches.collect() }
    }

    /// The options of one state have the same luck. They take each continuation in turn, so a search that two of them
    /// share is still remembered.
    fn play_round(
        &mut self,
        weighing: &mut Weighing,
        round: Range<usize>,
        meter: &Meter,
        solving: &Meter,
    ) -> Outcome<()> {
        let step_seed = mixed(self.decisions.seed, weighing.lookahead.steps.start as u64);
        let mut rollouts = Vec::new();
        for state in 0..weighing.contests.len() {
            if !weighing.contests[state].is_open() {
                continue;
            }
            let state_seed = weighing.states.get(state).iter().fold(step_seed, |seed, &word| mixed(seed, word));
            for nth in round.clone() {
                let seed = mixed(state_seed, nth as u64);
                for (entrant, own) in weighing.contests[state].entrants.iter().enumerate() {
                    rollouts.push(Rollout { state, entrant, act: own.act, seed });
                }
                if rollouts.len() >= BATCH {
                    self.play_rollouts(weighing, std::mem::take(&mut rollouts), meter, solving)?;
                }
            }
        }
        self.play_rollouts(weighing, rollouts, meter, solving)
    }

    fn play_rollouts(
        &mut self,
        weighing: &mut Weighing,
        rollouts: Vec<Rollout>,
        meter: &Meter,
        solving: &Meter,
    ) -> Outcome<()> {
        let trees = self.trees;
        let steps = weighing.lookahead.steps.clone();
        let objective = trees.objective_of(steps.start).expect("the step has a rule");
        let (drawing, taking): (Vec<Rollout>, Vec<Rollout>) =
            rollouts.into_iter().partition(|rollout| rollout.act == Act::Draw);
        for rollouts in [drawing, taking].into_iter().filter(|rollouts| !rollouts.is_empty()) {
            meter.add(50.0 * rollouts.len() as f64);
            let mut luck = rollouts.iter().map(|rollout| Xoshiro256PlusPlus::seed_from_u64(rollout.seed)).collect_vec();
            let mut walk = Walk { luck: &mut luck, player: self, meter, solving };
            let deals = if rollouts[0].act == Act::Draw {
                let frame = trees.choosing.at(steps.start);
                let pack = frame.pack.iter().collect_vec();
                let mut rows = weighing.states.picked(rollouts.iter().map(|rollout| rollout.state));
                for deal in 0..rollouts.len() {
                    walk.draw_card(frame, &pack, rows.get_mut(deal), deal);
                }
                Deals::new(steps.start, rows)
            } else {
                let ways = rollouts
                    .iter()
                    .filter_map(|rollout| if let Act::Take(way) = rollout.act { Some(way) } else { None });
                Deals::new(steps.end, weighing.plays.ends.picked(ways))
            };
            let ends = walk.finish(&trees.choosing, deals)?;
            for (row, deal) in ends.rows.iter().zip(ends.numbers) {
                let Rollout { state, entrant, .. } = rollouts[deal];
                weighing.contests[state].record(entrant, &self.objectives_at(row, meter)?[objective]);
            }
        }
        Ok(())
    }

    fn objectives_at(&mut self, row: &[u64], meter: &Meter) -> Outcome<&[Number]> {
        if let Some(known) = self.ends.find(row) {
            return Ok(&self.objectives[known]);
        }
        let end = &self.trees.choosing.end;
        meter.add(end.cost());
        let values = end.checked_values(row, self.trees.objectives.len())?;
        if self.ends.len() >= MOST_DECISIONS {
            (self.ends, self.objectives) = (RowSet::new(row.len()), Vec::new());
        }
        self.objectives.push(values);
        Ok(&self.objectives[self.ends.insert(row)])
    }
}
