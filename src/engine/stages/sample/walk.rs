//! Deals games at random, many side by side.

use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::player::{Decision, Player};
use crate::cards::{CardSet, Slot};
use crate::engine::convolve::Randomness;
use crate::engine::sample::SingleWords;
use crate::engine::stages::meter::{Meter, Outcome};
use crate::engine::stages::solve::Judged;
use crate::engine::stages::state::{Frame, Frames, Move, Rows};
use crate::engine::tally::Weight;

/// Rough nanoseconds to deal one card.
const CARD_COST: f64 = 15.0;

/// The random numbers of some deals.
pub trait Luck {
    /// Uniform below `limit`, for one of the deals.
    fn below(&mut self, deal: usize, limit: u64) -> u64;
}

/// All the deals take their numbers from one stream.
impl Luck for SingleWords<'_> {
    #[inline]
    fn below(&mut self, _: usize, limit: u64) -> u64 {
        if limit <= 512 { Randomness::below(self, limit as usize) as u64 } else { limit.draw_below(|| self.word()) }
    }
}

/// Each deal has a generator of its own.
impl Luck for Vec<Xoshiro256PlusPlus> {
    #[inline]
    fn below(&mut self, deal: usize, limit: u64) -> u64 {
        limit.draw_below(|| self[deal].random())
    }
}

/// The states of some deals, all at one step.
pub struct Deals {
    pub step: usize,
    pub rows: Rows,
    /// Which deal each row is.
    pub numbers: Vec<usize>,
    /// For each row, within the steps of a lookahead.
    decisions: Vec<Arc<Decision>>,
}

impl Deals {
    pub fn new(step: usize, rows: Rows) -> Deals {
        Deals { step, numbers: (0..rows.len()).collect(), rows, decisions: Vec::new() }
    }

    pub fn at_the_start(frames: &Frames, count: usize) -> Deals {
        Deals::new(0, Rows::repeated(frames.start().get(0), count))
    }

    fn keep(&mut self, kept: &[usize]) {
        self.rows = self.rows.picked(kept.iter().copied());
        self.numbers = kept.iter().map(|&at| self.numbers[at]).collect();
        self.decisions = kept.iter().filter_map(|&at| self.decisions.get(at).cloned()).collect();
    }
}

pub struct Walk<'a, 'p, L> {
    pub luck: &'a mut L,
    pub player: &'a mut Player<'p>,
    pub meter: &'a Meter<'a>,
    /// For the work on models, which later deals need not repeat.
    pub solving: &'a Meter<'a>,
}

impl<L: Luck> Walk<'_, '_, L> {
    /// Takes the deals to the end of the tree. Those that cannot meet `given` may be dropped on the way.
    pub fn finish(&mut self, frames: &Frames, deals: Deals) -> Outcome<Deals> {
        self.go_to(frames, deals, frames.end.step, true)
    }

    /// Takes the deals to the start of a step, or to the end if that comes first.
    pub fn go_to(&mut self, frames: &Frames, mut deals: Deals, end: usize, heeds_given: bool) -> Outcome<Deals> {
        while let Some(frame) = frames.get(deals.step).filter(|frame| frame.step < end) {
            self.meter.allow(frame.step)?;
            if heeds_given && deals.rows.iter().any(|row| frame.is_ruled_out(row)) {
                let kept = deals.rows.iter().positions(|row| !frame.is_ruled_out(row)).collect_vec();
                deals.keep(&kept);
            }
            frame.check_faults(&deals.rows)?;
            self.take_step(frames, frame, &mut deals)?;
            if let Some(screen) = frame.screen.as_ref().filter(|_| heeds_given) {
                deals.keep(&screen.passing(&deals.rows, self.meter));
            }
            deals = Deals { step: deals.step + 1, rows: frame.leave(&deals.rows, self.meter), ..deals };
        }
        Ok(deals)
    }

    fn take_step(&mut self, frames: &Frames, frame: &Frame, deals: &mut Deals) -> Outcome<()> {
        let has_rule = frames.has_rule(frame.step);
        let pack = frame.pack.iter().collect_vec();
        match frame.action {
            Move::Draw { left } => {
                self.meter.add(CARD_COST * deals.rows.iter().map(|row| row[left] as f64).sum::<f64>());
                for (at, &deal) in deals.numbers.iter().enumerate() {
                    let row = deals.rows.get_mut(at);
                    while row[left] > 0 {
                        self.draw_card(frame, &pack, row, deal);
                    }
                }
            }
            Move::DrawUntil { .. } => {
                let mut drawing = (0..deals.numbers.len()).collect_vec();
                while !drawing.is_empty() {
                    self.meter.allow(frame.step)?;
                    self.meter.add(2.0 * CARD_COST * drawing.len() as f64);
                    let numbers = drawing.iter().map(|&at| deals.numbers[at]);
                    let goes_on = self.go_on(frame, &deals.rows.picked(drawing.iter().copied()), numbers, has_rule)?;
                    drawing =
                        drawing.into_iter().zip(goes_on).filter_map(|(at, goes_on)| goes_on.then_some(at)).collect();
                    for &at in &drawing {
                        self.draw_card(frame, &pack, deals.rows.get_mut(at), deals.numbers[at]);
                    }
                }
            }
            Move::Subset { of, size } if !has_rule => {
                for (at, &deal) in deals.numbers.iter().enumerate() {
                    let row = deals.rows.get_mut(at);
                    let cards = frame.layout.cards(row, of);
                    let size = size.map(|offset| row[offset] as usize);
                    self.meter.add(CARD_COST * cards.len() as f64);
                    let below = |limit: usize| self.luck.below(deal, limit as u64) as usize;
                    draw_subset(&cards, size, below, |card| frame.take(row, card));
                }
            }
            Move::Subset { .. } | Move::Item { .. } => self.choose(frame, deals)?,
            Move::Mean { .. } => {
                self.player.take_means(frames, frame.step, &mut deals.rows, self.meter, self.solving)?
            }
        }
        Ok(())
    }

    /// `pack` lists the frame's, of which some card is still available. Barred cards are drawn and put back, so that
    /// two deals with the same luck get mostly the same cards.
    #[inline]
    pub fn draw_card(&mut self, frame: &Frame, pack: &[Slot], row: &mut [u64], deal: usize) {
        loop {
            let card = pack[self.luck.below(deal, pack.len() as u64) as usize];
            if row[card.index() / 64] >> (card.index() % 64) & 1 == 0 {
                return frame.take(row, card);
            }
        }
    }

    /// For each of these deals, whether it gets another card.
    fn go_on(
        &mut self,
        frame: &Frame,
        rows: &Rows,
        deals: impl Iterator<Item = usize>,
        has_rule: bool,
    ) -> Outcome<Vec<bool>> {
        if !has_rule {
            return Ok(frame.are_done(rows, self.meter)?.into_iter().map(|is_done| !is_done).collect());
        }
        if self.player.lookahead(frame.step).is_some() {
            let decisions = self.player.decide(frame, rows, self.meter, self.solving)?;
            return Ok(decisions.iter().map(|decision| decision.draws).collect());
        }
        let Judged { moves, verdict, .. } = self.player.judge(frame, rows, self.meter, self.solving)?;
        let states = moves.branching.forks.iter().zip(&verdict.draws).zip(deals);
        Ok(states
            .map(|((fork, &draws), deal)| {
                draws && (!verdict.takes[fork.leaving.start] || self.luck.below(deal, 2) == 0)
            })
            .collect())
    }

    fn choose(&mut self, frame: &Frame, deals: &mut Deals) -> Outcome<()> {
        let lookahead = self.player.lookahead(frame.step);
        if lookahead.as_ref().is_some_and(|lookahead| lookahead.steps.start == frame.step) {
            deals.decisions = self.player.decide(frame, &deals.rows, self.meter, self.solving)?;
        }
        let mut first = 0;
        while first < deals.numbers.len() {
            let batch = first..deals.numbers.len().min(first + frame.batch_size(deals.rows.get(first)));
            first = batch.end;
            let rows = deals.rows.picked(batch.clone());
            let Judged { moves, verdict, .. } = match lookahead {
                Some(_) => self.player.follow(frame, &rows, &deals.decisions[batch.clone()], self.meter)?,
                None => self.player.judge(frame, &rows, self.meter, self.solving)?,
            };
            self.meter.add(CARD_COST * moves.options.len() as f64);
            for (at, fork) in batch.zip(&moves.branching.forks) {
                let ways = |branch: usize| moves.branching.options.get(branch).to_i128().unwrap_or(0) as u64;
                let mut ticket = self.luck.below(deals.numbers[at], verdict.taken(fork).map(ways).sum());
                let is_drawn = |&branch: &usize| {
                    let is_drawn = ticket < ways(branch);
                    ticket = ticket.wrapping_sub(ways(branch));
                    is_drawn
                };
                let branch = verdict.taken(fork).find(is_drawn).expect("the ticket is below all the ways");
                deals.rows.get_mut(at).copy_from_slice(moves.options.get(branch));
            }
        }
        Ok(())
    }
}

/// Gives `take` the cards of a uniformly random subset, which has this size if there is one.
pub fn draw_subset(
    cards: &CardSet,
    size: Option<usize>,
    mut below: impl FnMut(usize) -> usize,
    mut take: impl FnMut(Slot),
) {
    let Some(size) = size else { return cards.iter().filter(|_| below(2) == 1).for_each(take) };
    let mut left = cards.iter().collect_vec();
    for _ in 0..size {
        take(left.swap_remove(below(left.len())));
    }
}
