//! The lowest five among any cards, some of which may be wild.

use std::hint::select_unpredictable as pick;

use super::classes::Class;
use super::hand::{Hand, Layers};
use super::rules::{ClassKey, Rules};
use crate::cards::with_ace_lowest;

#[derive(Clone, Copy, Debug)]
pub struct Lowball {
    pub is_ace_low: bool,
    /// Then even a wild card cannot break a flush.
    pub has_one_suit: bool,
}

/// A low hand as it is put together.
struct Taking {
    held: Layers,
    /// Those that a wild card can be.
    ranks: u16,
    five: Layers,
    wilds: u16,
    cards: u16,
}

impl Taking {
    /// Takes the lowest rank of the first layer that has one left. The nth card is in one of the first n layers.
    #[inline(always)]
    fn take_one<const LAYERS: usize>(&mut self) {
        let any_rank = pick(self.wilds > 0, self.ranks, 0);
        let (mut taken, mut lacking) = (0, 0);
        for layer in 0..LAYERS {
            let open = pick(taken == 0, (self.held[layer] | any_rank) & !self.five[layer], 0);
            let lowest = open & open.wrapping_neg();
            self.five[layer] |= lowest;
            taken |= lowest;
            lacking |= lowest & !self.held[layer];
        }
        self.wilds = self.wilds.wrapping_sub(u16::from(lacking != 0));
        self.cards = self.cards.wrapping_add(u16::from(taken != 0));
    }
}

impl Lowball {
    /// The five that are lowest by ranks alone: all the ranks that it can have once, then twice, and so on. They are
    /// given one suit if they cannot have several.
    #[inline(always)]
    pub fn lowest_ranks(self, rules: Rules, hand: Hand) -> Hand {
        let mut held = hand.layers;
        for layer in &mut held {
            *layer = pick(self.is_ace_low, with_ace_lowest(*layer), *layer);
        }
        let mut taking = Taking { held, ranks: rules.ranks, five: [0; 5], wilds: hand.wilds.full, cards: 0 };
        // Written out, so that the loop over a column of hands has no loop inside.
        taking.take_one::<1>();
        taking.take_one::<2>();
        taking.take_one::<3>();
        taking.take_one::<4>();
        taking.take_one::<5>();

        let Taking { five, cards, .. } = taking;
        let length = pick((cards == 5) & self.must_be_suited(hand, five[0]), 5, 0);
        Hand { layers: five, lengths: [length, 0, 0, 0], ..Hand::default() }
    }

    /// Whether the hand has these ranks in one suit only.
    #[inline(always)]
    fn must_be_suited(self, hand: Hand, ranks: u16) -> bool {
        let mut suits = 0u16;
        for suit in hand.suits {
            suits = suits.wrapping_add(u16::from(suit & ranks != 0));
        }
        (suits <= 1) & ((hand.wilds.full == 0) | self.has_one_suit)
    }

    /// Of a hand whose lowest ranks are a straight or a flush. `copies` is as for [`Rules::key`].
    #[inline(never)]
    pub fn key_of_best(
        self,
        rules: Rules,
        classes: &[Class],
        hand: Hand,
        copies: impl Fn(usize, usize) -> u16,
    ) -> ClassKey {
        let has_choice = hand.lengths.iter().sum::<u16>() > 5 || hand.wilds.full > 0;
        let lowest = has_choice.then(|| self.lowest_class(rules, classes, hand)).flatten();
        lowest.map_or_else(|| rules.key(rules.pattern(hand), || hand, copies), |class| class.key)
    }

    /// The first of `classes` that the hand can make.
    fn lowest_class(self, rules: Rules, classes: &[Class], hand: Hand) -> Option<Class> {
        let lacking = |class: &Class| {
            let layers = class.layers.iter().zip(hand.layers);
            layers.map(|(needed, held)| needed & !held).map(|ranks| ranks.count_ones() as u16).sum::<u16>()
        };
        let fits_suits =
            |class: &Class| class.is_suited == (rules.has_flushes() && self.must_be_suited(hand, class.layers[0]));
        let may_fit = |class: &&Class| hand.wilds.full > 0 || class.layers[0] & !hand.layers[0] == 0;
        classes.iter().filter(may_fit).copied().find(|class| lacking(class) <= hand.wilds.full && fits_suits(class))
    }
}
