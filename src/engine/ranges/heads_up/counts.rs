//! The weights of the pairs of hands, by the bucket of each hand and by who wins.

use itertools::Itertools;

use super::plan::HeadsUp;
use super::player::{HERO, VILLAIN};
use crate::base::number::Number;
use crate::engine::ranges::boards::DEAD;
use crate::engine::tally::{Aggregation, Summary};
use crate::expr::columns::Machine;

/// A way to count the pairs of hands on boards.
pub trait PairCounter: Send {
    /// `walked` has a board in each of its first rows, which stands for as many as its weight.
    fn count(&mut self, walked: &Machine, weights: &[u64], counts: &mut Counts);

    /// Adds to `counts` what `count` has kept back.
    fn flush(&mut self, _counts: &mut Counts) {}
}

/// Which of the villain's hands are counted against a hand of the hero. Each takes in those before it.
#[derive(Clone, Copy)]
pub enum Villains {
    Beaten,
    BeatenOrTied,
    All,
}

impl Villains {
    pub const EACH: [Villains; 3] = [Villains::Beaten, Villains::BeatenOrTied, Villains::All];

    /// They are the hands whose value is below this one.
    #[inline(always)]
    pub fn limit(self, hero_value: u16) -> u16 {
        match self {
            Villains::Beaten => hero_value,
            Villains::BeatenOrTied => hero_value + 1,
            Villains::All => DEAD,
        }
    }
}

pub struct Counts {
    /// By the hero's bucket, by [`Villains`], and by the villain's bucket.
    weights: Vec<u64>,
    villain_buckets: usize,
}

impl Counts {
    pub fn new(plan: &HeadsUp) -> Counts {
        let [hero, villain] = &plan.players;
        Counts { weights: vec![0; hero.buckets * 3 * villain.buckets], villain_buckets: villain.buckets }
    }

    /// It has an entry for each of the villain's buckets.
    #[inline(always)]
    pub fn line(&mut self, hero_bucket: usize, villains: Villains) -> &mut [u64] {
        &mut self.weights[(3 * hero_bucket + villains as usize) * self.villain_buckets..][..self.villain_buckets]
    }

    /// Turns the counts into the job's sums, and empties them.
    pub fn take(&mut self, plan: &HeadsUp, aggregation: &Aggregation) -> Summary {
        let features = |player: usize, bucket: usize| plan.players[player].bucket_program.readouts[0].unpack(bucket);
        let of_villains = (0..self.villain_buckets).map(|bucket| features(VILLAIN, bucket)).collect_vec();
        let mut summary = Summary::default();
        for hero_bucket in 0..plan.players[HERO].buckets {
            let of_hero = features(HERO, hero_bucket);
            for (villain_bucket, of_villain) in of_villains.iter().enumerate() {
                let [wins, wins_or_ties, all] = Villains::EACH
                    .map(|villains| std::mem::take(&mut self.line(hero_bucket, villains)[villain_bucket]));
                let by_winners = [
                    (1 << HERO, wins),
                    (1 << HERO | 1 << VILLAIN, wins_or_ties - wins),
                    (1 << VILLAIN, all - wins_or_ties),
                ];
                for (winners, weight) in by_winners.into_iter().filter(|&(_, weight)| weight > 0) {
                    let outputs = plan.showdown.outputs(&[&of_hero, of_villain], winners).unwrap_or_default();
                    if let Some((given, outputs)) = outputs.split_first()
                        && !given.is_zero()
                    {
                        aggregation.fold_all(outputs, &(&Number::from(weight) * &plan.multiplier), &mut summary);
                    }
                }
            }
        }
        summary
    }
}
