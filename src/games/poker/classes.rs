//! Every different hand of a game, in order.

use itertools::Itertools;

use super::hand::{Hand, Layers};
use super::rules::{ClassKey, Rules};

/// Some ranks, in one suit or in several.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    pub key: ClassKey,
    /// Of its category.
    pub place: u16,
    pub layers: Layers,
    pub cards: u16,
    pub is_suited: bool,
}

/// The hands of `fewest` cards up to a full hand, lowest first. Where one suit makes no difference, as to four of a
/// kind, two of them have one key.
pub fn list(rules: Rules, fewest: u16) -> Vec<Class> {
    let ranks = (0..13).map(|bit| 1u16 << bit).filter(|rank| rules.ranks & rank != 0).collect_vec();
    let mut classes = Vec::new();
    for cards in fewest..=rules.size {
        for held in ranks.iter().combinations_with_replacement(cards.into()) {
            let mut hand = Hand::default();
            for &rank in held {
                hand.add(0, rank);
            }
            let layers = hand.layers;
            let class = |hand: Hand, is_suited: bool| {
                let pattern = rules.pattern(hand);
                let copies = |_, rank_bit: usize| layers.iter().map(|layer| layer >> rank_bit & 1).sum();
                Class { key: rules.key(pattern, || hand, copies), place: pattern.place, layers, cards, is_suited }
            };
            classes.push(class(Hand { layers, ..Hand::default() }, false));
            if cards == rules.size && rules.has_flushes() && (layers[1] == 0 || rules.has_paired_flushes) {
                classes.push(class(hand, true));
            }
        }
    }
    classes.sort_by_key(|class| class.key);
    classes
}
