//! Cards that the rest of the game cannot tell apart. A state is then only how many of each class each set holds.

use smallvec::SmallVec;

use crate::cards::{CardSet, Slot};
use crate::engine::classes::Classes;

/// The sets that hold a card are the bits of one word.
pub const MOST_SETS: usize = 64;

/// A set of cards as a row holds it.
pub type Words = SmallVec<[u64; 8]>;

/// Cards that may change places in one state.
pub type Group = SmallVec<[Slot; 4]>;

#[derive(Debug)]
pub struct Lumps {
    pub classes: Classes,
    /// The cards of the classes that have more than one.
    lumped: CardSet,
    /// For each slot.
    class_of: Vec<u16>,
    members: Vec<Vec<Slot>>,
    set_words: usize,
    sets: usize,
}

/// Some cards of one class that are in the same sets.
#[derive(Clone, Copy)]
struct Bundle {
    class: u16,
    cards: u16,
    /// A bit for each set.
    holders: u64,
}

impl Lumps {
    /// For rows that begin with so many `sets`.
    pub fn new(classes: Classes, sets: usize, set_words: usize) -> Lumps {
        let mut class_of = vec![0; 64 * set_words];
        for (class, cards) in (0..).zip(&classes.0) {
            for card in cards.iter() {
                class_of[card.index()] = class;
            }
        }
        Lumps {
            lumped: classes.0.iter().copied().filter(|class| class.len() > 1).collect(),
            members: classes.0.iter().map(|class| class.iter().collect()).collect(),
            classes,
            class_of,
            set_words,
            sets,
        }
    }

    pub fn has_any(&self) -> bool {
        !self.lumped.is_empty()
    }

    pub fn class_of(&self, card: Slot) -> usize {
        self.class_of[card.index()].into()
    }

    /// Lowest first.
    pub fn members(&self, class: usize) -> &[Slot] {
        &self.members[class]
    }

    /// For each class, its cards in a pack that the first set of a row does not bar.
    pub fn left_in_classes(&self, pack: &CardSet, row: &[u64]) -> SmallVec<[u16; 16]> {
        let left_in = |class: &CardSet| {
            let words = class.words().iter().zip(pack.words()).zip(&row[..self.set_words]);
            words.map(|((class, pack), barred)| (class & pack & !barred).count_ones() as u16).sum()
        };
        self.classes.0.iter().map(left_in).collect()
    }

    /// Moves the cards that the sets hold to the lowest slots of their classes, in an order that depends on the counts
    /// alone.
    #[inline]
    pub fn tidy(&self, row: &mut [u64]) {
        if self.has_any() {
            self.move_down(&mut row[..self.sets * self.set_words]);
        }
    }

    fn move_down(&self, sets: &mut [u64]) {
        let mut bundles = SmallVec::<[Bundle; 24]>::new();
        for (word, &lumped) in self.lumped.words()[..self.set_words].iter().enumerate() {
            let of_word = |set: usize| set * self.set_words + word;
            let mut cards = (0..self.sets).fold(0, |cards, set| cards | sets[of_word(set)]) & lumped;
            if cards == 0 {
                continue;
            }
            while cards != 0 {
                let bit = cards.trailing_zeros() as usize;
                let class = self.class_of[64 * word + bit];
                let (mut alike, mut holders) = (cards & self.classes.0[usize::from(class)].words()[word], 0);
                for set in 0..self.sets {
                    let holds = sets[of_word(set)] >> bit & 1;
                    holders |= holds << set;
                    alike &= sets[of_word(set)] ^ holds.wrapping_sub(1);
                }
                bundles.push(Bundle { class, holders, cards: alike.count_ones() as u16 });
                cards ^= alike;
            }
            (0..self.sets).for_each(|set| sets[of_word(set)] &= !lumped);
        }
        bundles.sort_unstable_by_key(|bundle| u128::from(bundle.class) << 64 | u128::from(!bundle.holders));

        let (mut class, mut placed) = (0, 0);
        for bundle in bundles {
            placed = if bundle.class == class { placed } else { 0 };
            class = bundle.class;
            self.put_down(bundle, placed, sets);
            placed += usize::from(bundle.cards);
        }
    }

    /// Gives a bundle the next slots of its class, after so many that have been `placed`.
    #[inline]
    fn put_down(&self, bundle: Bundle, placed: usize, sets: &mut [u64]) {
        let class = usize::from(bundle.class);
        let [first, last] =
            [placed, placed + usize::from(bundle.cards) - 1].map(|nth| self.members[class][nth].index());
        for word in first / 64..last / 64 + 1 {
            let from_first = if word == first / 64 { u64::MAX << (first % 64) } else { u64::MAX };
            let up_to_last = if word == last / 64 { u64::MAX >> (63 - last % 64) } else { u64::MAX };
            let cards = self.classes.0[class].words()[word] & from_first & up_to_last;
            for set in 0..self.sets {
                sets[set * self.set_words + word] |= cards * (bundle.holders >> set & 1);
            }
        }
    }

    /// Parts the cards in these words into groups whose cards are of one class and in the same sets of the row. `visit`
    /// gets the lowest card of each group, and the words of the group if it may have more.
    #[inline]
    pub fn for_each_group(&self, row: &[u64], cards: &[u64], mut visit: impl FnMut(Slot, Option<&[u64]>)) {
        let mut rest = Words::new();
        for (word, (&cards, &lumped)) in cards.iter().zip(self.lumped.words()).enumerate() {
            let mut alone = cards & !lumped;
            while alone != 0 {
                visit(Slot::new(64 * word + alone.trailing_zeros() as usize), None);
                alone &= alone - 1;
            }
            rest.push(cards & lumped);
        }
        let mut group = rest.clone();
        let (rest, group) = (&mut rest[..], &mut group[..]);
        while let Some(word) = rest.iter().position(|&cards| cards != 0) {
            let bit = rest[word].trailing_zeros() as usize;
            let class = &self.classes.0[usize::from(self.class_of[64 * word + bit])];
            group.iter_mut().zip(&*rest).zip(class.words()).for_each(|((group, rest), class)| *group = rest & class);
            for set in row[..self.sets * self.set_words].chunks_exact(self.set_words) {
                let flip = (set[word] >> bit & 1).wrapping_sub(1);
                group.iter_mut().zip(set).for_each(|(group, set)| *group &= set ^ flip);
            }
            visit(Slot::new(64 * word + bit), Some(group));
            rest.iter_mut().zip(&*group).for_each(|(rest, group)| *rest &= !group);
        }
    }
}

/// The cards of a group that [`Lumps::for_each_group`] visits.
#[inline]
pub fn group_of(lowest: Slot, words: Option<&[u64]>) -> Group {
    words.map_or_else(|| Group::from_slice(&[lowest]), |words| CardSet::from_words(words).iter().collect())
}

/// The different ways to take cards from groups of these sizes, for each number of cards up to `most`.
pub fn selections(groups: impl Iterator<Item = usize>, most: usize) -> Vec<f64> {
    let mut ways = vec![0.0; most + 1];
    ways[0] = 1.0;
    for group in groups {
        for cards in (1..=most).rev() {
            ways[cards] = ways[cards.saturating_sub(group)..=cards].iter().sum();
        }
    }
    ways
}
