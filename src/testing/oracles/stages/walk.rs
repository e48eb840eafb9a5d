//! The oracle: a plain recursive walk of a game's whole tree, with every card told from every other.

use itertools::Itertools;

use super::game::{Action, Aim, Cards, Game, Given, each_card};
use crate::base::number::Number;

/// A game with more deals than this, over all its options, takes too long.
const MOST_LEAVES: usize = 20_000;

/// A finished deal, or one that went wrong at a step.
#[derive(Clone)]
pub struct Leaf {
    pub steps: Vec<Given>,
    pub probability: Number,
    pub is_wrong: bool,
}

pub struct Walk<'a> {
    game: &'a Game,
    leaves: usize,
    /// Whether a step went wrong in any branch, taken or not.
    pub has_met_a_fault: bool,
    pub has_met_a_tie: bool,
}

/// Each branch as likely as any other.
fn mixed(branches: Vec<Vec<Leaf>>) -> Vec<Leaf> {
    let share = Number::fraction(1, branches.len() as i128);
    let leaves = branches.into_iter().flatten();
    leaves.map(|leaf| Leaf { probability: &leaf.probability * &share, ..leaf }).collect()
}

/// More is better.
fn worth(leaves: &[Leaf], aim: &Aim) -> Number {
    let finished = leaves.iter().filter(|leaf| !leaf.is_wrong);
    let mean: Number = finished.map(|leaf| &leaf.probability * &aim.objective.at(&leaf.steps)).sum();
    if aim.maximises { mean } else { -&mean }
}

impl<'a> Walk<'a> {
    pub fn new(game: &'a Game) -> Walk<'a> {
        Walk { game, leaves: 0, has_met_a_fault: false, has_met_a_tie: false }
    }

    /// The deals that follow `past`, when every choice is made by its rule. `None` if there are too many.
    pub fn after(&mut self, past: &[Given]) -> Option<Vec<Leaf>> {
        let Some(step) = self.game.steps.get(past.len()) else { return self.leaf(past, false) };
        let of_cards = |cards: Vec<Cards>| Given { cards, number: 0 };
        let options: Vec<Given> = match &step.action {
            Action::Known(cards) => vec![of_cards(vec![*cards])],
            Action::Until { from, .. } => {
                let pack = from.as_ref().map_or(self.undealt(past), |from| from.at(past));
                return self.draw_until(past, pack, Given::default());
            }
            Action::Draw { size, from, is_ordered } => {
                let pack = each_card(from.as_ref().map_or(self.undealt(past), |from| from.at(past)));
                match usize::try_from(size.at(past)) {
                    Ok(size) if *is_ordered => pack.permutations(size).map(of_cards).collect(),
                    Ok(size) => pack.combinations(size).map(of_cards).collect(),
                    Err(_) => vec![],
                }
            }
            Action::Subset { of, size } => {
                let subsets = each_card(of.at(past)).powerset();
                subsets
                    .filter(|subset| size.as_ref().is_none_or(|size| size.at(past) == subset.len() as i64))
                    .map(of_cards)
                    .collect()
            }
            Action::Number(most) => (0..=most.at(past)).map(|number| Given { cards: vec![], number }).collect(),
            Action::Set(sets) => sets.iter().map(|set| of_cards(vec![set.at(past)])).collect(),
        };
        if options.is_empty() {
            return self.leaf(past, true);
        }

        let mut branches = Vec::new();
        for option in options {
            branches.push(self.after(&[past, &[option]].concat())?);
        }
        if let Some(aim) = &step.aim {
            let best = branches.iter().map(|leaves| worth(leaves, aim)).max()?;
            branches.retain(|leaves| worth(leaves, aim) == best);
            self.has_met_a_tie |= branches.len() > 1;
        }
        Some(mixed(branches))
    }

    fn draw_until(&mut self, past: &[Given], pack: Cards, drawn: Given) -> Option<Vec<Leaf>> {
        let step = &self.game.steps[past.len()];
        let Action::Until { is_done, .. } = &step.action else { unreachable!() };
        let so_far = [past, std::slice::from_ref(&drawn)].concat();
        if is_done.at(&so_far) || pack == 0 {
            return self.after(&so_far);
        }
        let mut branches = Vec::new();
        for card in each_card(pack) {
            branches.push(self.draw_until(
                past,
                pack & !card,
                Given { cards: [&drawn.cards[..], &[card]].concat(), number: 0 },
            )?);
        }
        let drawing = mixed(branches);
        let Some(aim) = &step.aim else { return Some(drawing) };
        let stopping = self.after(&so_far)?;
        Some(if worth(&drawing, aim) > worth(&stopping, aim) { drawing } else { stopping })
    }

    /// Known cards are out of the deck from the start, wherever they are written.
    fn undealt(&self, past: &[Given]) -> Cards {
        let mut cards = self.game.deck.all();
        for (at, step) in self.game.steps.iter().enumerate() {
            match (&step.action, past.get(at)) {
                (Action::Known(known), _) => cards &= !known,
                (Action::Draw { .. } | Action::Until { .. }, Some(dealt)) => cards &= !dealt.set(),
                _ => {}
            }
        }
        cards
    }

    fn leaf(&mut self, past: &[Given], is_wrong: bool) -> Option<Vec<Leaf>> {
        self.leaves += 1;
        self.has_met_a_fault |= is_wrong;
        (self.leaves <= MOST_LEAVES).then(|| vec![Leaf { steps: past.to_vec(), probability: Number::ONE, is_wrong }])
    }
}
