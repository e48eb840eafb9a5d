//! The tricks that one suit takes when it is played alone and its holder leads to every trick.

use std::sync::LazyLock;

use super::hand::HAND_SIZE;
use super::holding::Holding;
use crate::base::number::{Number, binomial};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightModel {
    /// The worst split of the missing cards.
    Sure,
    /// The worst split, except that four missing cards do not lie 4–0.
    Practical,
    /// The mean over the splits, each by its chance when the two defenders hold ten cards each.
    Expected,
}

impl WeightModel {
    pub const NAMED: [(&str, WeightModel); 3] =
        [("sure", WeightModel::Sure), ("practical", WeightModel::Practical), ("expected", WeightModel::Expected)];

    pub fn weight(self, holding: Holding) -> &'static Number {
        static WEIGHTS: LazyLock<Vec<[Number; 3]>> = LazyLock::new(|| Holding::all().map(weights).collect());
        &WEIGHTS[usize::from(holding.0)][self as usize]
    }
}

impl Holding {
    /// The practical weight, which is whole.
    pub fn tricks(self) -> usize {
        static TRICKS: LazyLock<[u8; 256]> = LazyLock::new(|| {
            let weight =
                |mask| WeightModel::Practical.weight(Holding(mask as u8)).to_i64().expect("one split's tricks");
            std::array::from_fn(|mask| weight(mask) as u8)
        });
        TRICKS[usize::from(self.0)].into()
    }

    /// The chance that it takes at least so many tricks, of the eight that a suit has.
    pub fn chance_of(self, tricks: usize) -> &'static Number {
        static CHANCES: LazyLock<Vec<[Number; 9]>> = LazyLock::new(|| Holding::all().map(chances).collect());
        &CHANCES[usize::from(self.0)][tricks]
    }
}

fn weights(holding: Holding) -> [Number; 3] {
    let mut sure = i32::MAX;
    let mut practical = i32::MAX;
    let mut expected = Number::ZERO;
    for (left, right) in holding.missing().splits() {
        let tricks = search(holding, left, right, 0, holding.len() as i32);
        sure = sure.min(tricks);
        if !matches!((left.len(), right.len()), (4, 0) | (0, 4)) {
            practical = practical.min(tricks);
        }
        expected += &(&split_chance(left.len(), right.len()) * &tricks.into());
    }
    [sure.into(), practical.into(), expected]
}

fn chances(holding: Holding) -> [Number; 9] {
    let mut chances = [Number::ZERO; 9];
    for (left, right) in holding.missing().splits() {
        let tricks = search(holding, left, right, 0, holding.len() as i32) as usize;
        let chance = split_chance(left.len(), right.len());
        for reached in &mut chances[..=tricks] {
            *reached += &chance;
        }
    }
    chances
}

/// The chance of one way for a suit to lie, in which the defenders hold so many of its cards. Even splits are likelier
/// than a coin would make them, as each card takes one of a defender's ten places.
pub fn split_chance(left: usize, right: usize) -> Number {
    let other_cards = 2 * HAND_SIZE - left - right;
    let layouts = Number::from(binomial(other_cards, HAND_SIZE - left));
    let all_layouts = Number::from(binomial(2 * HAND_SIZE, HAND_SIZE));
    layouts.over(&all_layouts).expect("there are layouts")
}

/// Alpha-beta: the holder's tricks, clamped to `floor..=ceiling`.
fn search(holder: Holding, left: Holding, right: Holding, mut floor: i32, ceiling: i32) -> i32 {
    if holder.is_empty() || (left.is_empty() && right.is_empty()) {
        return (holder.len() as i32).clamp(floor, ceiling);
    }
    for lead in holder.cards() {
        let mut worst = ceiling;
        for (second, third) in itertools::iproduct!(left.plays(), right.plays()) {
            if worst <= floor {
                break;
            }
            let won = i32::from(lead.0 > second.0.max(third.0));
            let later =
                search(holder.without(lead), left.without(second), right.without(third), floor - won, worst - won);
            worst = won + later;
        }
        floor = floor.max(worst);
    }
    floor
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minimax(holder: Holding, left: Holding, right: Holding) -> i32 {
        let after = |lead: Holding| {
            let outcome = |(second, third): (Holding, Holding)| {
                i32::from(lead.0 > second.0.max(third.0))
                    + minimax(holder.without(lead), left.without(second), right.without(third))
            };
            itertools::iproduct!(left.plays(), right.plays()).map(outcome).min().unwrap()
        };
        holder.cards().map(after).max().unwrap_or(0)
    }

    #[test]
    fn the_search_agrees_with_plain_minimax_on_every_split() {
        for holding in Holding::all() {
            for (left, right) in holding.missing().splits() {
                assert_eq!(search(holding, left, right, 0, 8), minimax(holding, left, right));
            }
        }
    }

    #[test]
    fn every_holding_matches_the_independent_table() {
        let rows = crate::testing::reference_rows(include_str!("../../../tests/data/suit_models.csv"));
        assert_eq!(rows.len(), 256);
        for row in rows {
            let holding = Holding(row[0].chars().filter_map(|rank| "789TJQKA".find(rank)).map(|bit| 1 << bit).sum());
            let computed = [
                WeightModel::Sure.weight(holding).to_string(),
                WeightModel::Practical.weight(holding).to_string(),
                holding.is_misere_safe().to_string(),
                holding.is_misere_safe_on_lead().to_string(),
            ];
            assert_eq!(computed, row[1..], "{}", row[0]);
        }
    }

    #[test]
    fn the_expected_weight_is_the_mean_over_all_layouts_of_twenty_cards() {
        // The missing cards are the first of the twenty, and each set bit is a card of the left defender.
        let layouts: Vec<u32> = (0..1 << 20).filter(|layout: &u32| layout.count_ones() == 10).collect();
        for holding in Holding::all() {
            let missing: Vec<Holding> = holding.missing().cards().collect();
            let mut counts = vec![0i128; 1 << missing.len()];
            for layout in &layouts {
                counts[*layout as usize % (1 << missing.len())] += 1;
            }
            let mut tricks = 0;
            for (split, count) in counts.into_iter().enumerate() {
                let held = (0..missing.len()).filter(|at| split >> at & 1 == 1);
                let left = Holding(held.map(|at| missing[at].0).sum());
                tricks += count * i128::from(minimax(holding, left, holding.missing().without(left)));
            }
            assert_eq!(WeightModel::Expected.weight(holding), &Number::fraction(tricks, layouts.len() as i128));
        }
    }
}
