//! The discard and the contract that do best in open play, chosen without a sight of the defenders' cards.
//!
//! The choices race on sampled layouts, and the winner is scored on fresh ones. Its score in the race would be too
//! high, since it won partly by luck.

use itertools::Itertools;
use rand::Rng;

use super::hand::{HAND_SIZE, Hand};
use super::play::{Cards, Deal, Seat, Solver, Strain};

/// Each round of the race: the part of the layouts seen by its end, as a divisor, and the choices that go on.
const ROUNDS: [(usize, usize); 4] = [(16, 10), (8, 5), (3, 2), (1, 1)];

/// The vists for each number of tricks in a contract of one level.
pub struct Stakes {
    pub level: usize,
    pub vists: [f64; HAND_SIZE + 1],
}

/// How many layouts gave each number of tricks.
#[derive(Clone, Copy, Default)]
pub struct Results([u32; HAND_SIZE + 1]);

impl Results {
    fn mean_of(&self, value: impl Fn(usize) -> f64) -> f64 {
        let total: f64 = self.0.iter().enumerate().map(|(tricks, &count)| f64::from(count) * value(tricks)).sum();
        total / self.layouts()
    }

    fn layouts(&self) -> f64 {
        self.0.iter().sum::<u32>().into()
    }

    pub fn mean_tricks(&self) -> f64 {
        self.mean_of(|tricks| tricks as f64)
    }

    fn vists(&self, stakes: &Stakes) -> f64 {
        self.mean_of(|tricks| stakes.vists[tricks])
    }

    /// The contract that scores most; of several, the lowest.
    fn best<'a>(&self, contracts: &'a [Stakes]) -> &'a Stakes {
        contracts.iter().min_by(|a, b| self.vists(b).total_cmp(&self.vists(a))).expect("some contract is open")
    }
}

#[derive(Clone, Copy)]
struct Choice {
    discard: Hand,
    strain: Strain,
    results: Results,
}

/// A choice, and how it did on layouts that had no part in making it.
pub struct Declaration {
    pub discard: Hand,
    pub strain: Strain,
    pub level: usize,
    pub mean_tricks: f64,
    pub chance_made: f64,
    pub vists: f64,
    /// The square of the standard error of `vists`.
    pub variance: f64,
}

pub struct Declarer<'a> {
    pub leader: Seat,
    /// The levels that the auction leaves open, lowest first.
    pub contracts: &'a [Stakes],
    /// For the race, and as many again for the score. At least two.
    pub layouts: usize,
}

impl Declarer<'_> {
    pub fn declare(&self, twelve: Hand, solver: &mut Solver, random: &mut impl Rng) -> Declaration {
        let mut play = |choices: &mut [Choice], layouts: usize| {
            let layouts = (0..layouts).map(|_| layout(twelve, random)).collect_vec();
            for Choice { discard, strain, results } in choices {
                for &[left, right] in &layouts {
                    let deal = Deal::new([twelve.without(*discard).into(), left, right], *strain, self.leader);
                    results.0[usize::from(solver.tricks(&deal.expect("ten cards each")))] += 1;
                }
            }
        };
        let (mut choices, mut seen) = (choices(twelve), 0);
        for (divisor, survivors) in ROUNDS {
            let layouts = self.layouts.div_ceil(divisor);
            play(&mut choices, layouts - seen);
            seen = layouts;
            let worth = |choice: &Choice| choice.results.vists(choice.results.best(self.contracts));
            choices.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
            choices.truncate(survivors);
        }
        let stakes = choices[0].results.best(self.contracts);
        choices[0].results = Results::default();
        play(&mut choices, self.layouts);
        let Choice { discard, strain, results } = choices[0];
        let vists = results.vists(stakes);
        Declaration {
            discard,
            strain,
            level: stakes.level,
            mean_tricks: results.mean_tricks(),
            chance_made: results.mean_of(|tricks| f64::from(tricks >= stakes.level)),
            vists,
            variance: results.mean_of(|tricks| (stakes.vists[tricks] - vists).powi(2)) / (results.layouts() - 1.0),
        }
    }
}

/// Those that are not plainly worse than another: the discards are the lowest cards of their suits and no trumps, and
/// the trumps are at most one card shorter than the longest suit. The likelier come first, and so win ties.
fn choices(twelve: Hand) -> Vec<Choice> {
    let is_lowest = |discard: &Hand| {
        let kept = twelve.without(*discard);
        (0..4).all(|suit| kept.0[suit].cards().all(|card| card.0 > discard.0[suit].0))
    };
    let length = |suit: u8| twelve.0[usize::from(suit)].len();
    let longest = (0..4).map(length).max().unwrap_or(0);
    let trumps = (0..4).filter(|&suit| length(suit) + 1 >= longest).sorted_by_key(|&suit| longest - length(suit));
    let discards = twelve.pairs().filter(is_lowest);
    let discards = discards.sorted_by_key(|&discard| HAND_SIZE - twelve.without(discard).tricks()).collect_vec();
    (trumps.map(Strain::Trumps).chain([Strain::NoTrump]).cartesian_product(discards))
        .filter(
            |(strain, discard)| !matches!(*strain, Strain::Trumps(suit) if !discard.0[usize::from(suit)].is_empty()),
        )
        .map(|(strain, discard)| Choice { discard, strain, results: Results::default() })
        .collect()
}

/// The other twenty cards, shared between the defenders at random.
fn layout(twelve: Hand, random: &mut impl Rng) -> [Cards; 2] {
    let others = Cards::from(twelve.unseen(Hand::default()));
    // Every subset is as likely as any other, and about one in six has ten cards.
    loop {
        let left = Cards(random.next_u32()) & others;
        if left.len() == HAND_SIZE {
            return [left, others - left];
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::preference::hand::examples::hand;

    #[test]
    fn the_score_of_a_choice_agrees_with_its_count_over_all_layouts() {
        // Hearts with ♣9 and ♦10 discarded make six in 133,918 of 184,756 layouts.
        let (kept, twelve) = (hand("A7.AJ.87.AKJ8"), hand("A7.AJ9.T87.AKJ8"));
        let (mut random, mut solver) = (Xoshiro256PlusPlus::seed_from_u64(1), Solver::new());
        let is_made = |_: &u32| {
            let [left, right] = layout(twelve, &mut random);
            solver.reaches(&Deal::new([kept.into(), left, right], Strain::Trumps(3), Seat::Right).unwrap(), 6)
        };
        let made = (0..4000).filter(is_made).count() as f64 / 4000.0;
        assert!((made - 133_918.0 / 184_756.0).abs() < 4.0 * 0.0071, "{made}");
    }

    #[test]
    fn only_low_cards_outside_the_trumps_are_discarded() {
        let choices = choices(hand("A7.AJ9.T.AKJ987"));
        let discards =
            |strain| choices.iter().filter(move |choice| choice.strain == strain).map(|choice| choice.discard);
        let expected = ["7s 9c", "7s Td", "9c Td", "As 7s", "Jc 9c"].map(hand);
        assert_eq!(discards(Strain::Trumps(3)).count(), expected.len());
        assert!(discards(Strain::Trumps(3)).all(|discard| expected.contains(&discard)));
        assert_eq!((discards(Strain::NoTrump).count(), choices.len()), (9, 14));
    }
}
