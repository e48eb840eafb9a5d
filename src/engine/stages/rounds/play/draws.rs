//! Deals cards into the piles of the lanes.

use itertools::{Itertools, izip};

use crate::base::bits::set_bits;
use crate::base::vector::ROWS;
use crate::cards::Slot;
use crate::engine::convolve::Randomness;
use crate::engine::sample::SingleWords;
use crate::engine::stages::rounds::flow::{Act, Draw, Field, Flow, Gone};
use crate::expr::columns::{Active, Lanes, Storage};

/// A set with a smaller part of its pack than one in so many is listed. From a larger one, cards are drawn until one fits.
const MOST_TRIES: usize = 3;

/// The deck of each lane, which is shuffled as it is dealt, by Fisher and Yates. The cards that are out lie first. To
/// put some back, or to begin a new deal, is only to count fewer as dealt.
pub struct Stock {
    pack: Vec<u16>,
    cards: Vec<u16>,
}

/// As piles hold it.
fn held(card: Slot) -> u16 {
    card.index() as u16 + 1
}

fn pile_of(draw: &Draw) -> usize {
    let Some(Field { storage: Storage::Pile(pile), .. }) = draw.pile else { unreachable!("a sample deals piles") };
    pile
}

impl Stock {
    pub fn of(flow: &Flow) -> Stock {
        let pack_of = |act: &Act| match act {
            Act::Draw(draw) if matches!(draw.gone, Gone::Count(_)) => Some(draw.pack),
            _ => None,
        };
        let pack = flow.blocks.iter().find_map(|block| pack_of(&block.act)).unwrap_or_default();
        Stock { pack: pack.iter().map(held).collect(), cards: Vec::new() }
    }

    /// The cards that a seed gives must not depend on what the thread has dealt before.
    pub fn reset(&mut self) {
        self.cards.clear();
        (0..ROWS).for_each(|_| self.cards.extend_from_slice(&self.pack));
    }

    /// Says how many cards it has dealt.
    pub fn deal(
        &mut self,
        draw: &Draw,
        dealt: Field,
        lanes: &mut Lanes,
        active: &Active,
        luck: &mut SingleWords,
    ) -> usize {
        let (pile, all) = (pile_of(draw), self.pack.len());
        let (sizes, dealt) = (lanes.column(draw.size.storage).clone(), lanes.column(dealt.storage).clone());
        let stocks = &mut self.cards[..];
        let mut cards_dealt = 0;
        lanes.piles.renew_all(pile, &sizes, active.lanes(), |lane, places| {
            let undealt = &mut stocks[lane * all..][usize::from(dealt[lane])..all];
            for (place, card) in places.iter_mut().enumerate() {
                undealt.swap(place, place + luck.below(undealt.len() - place));
                *card = undealt[place];
            }
            cards_dealt += places.len();
        });
        cards_dealt
    }
}

/// Deals from the cards of the pack that are not `barred`, and says how many.
pub fn deal_from_a_set(
    draw: &Draw,
    barred: Field,
    lanes: &mut Lanes,
    active: &Active,
    luck: &mut SingleWords,
) -> usize {
    let (pile, pack) = (pile_of(draw), draw.pack.iter().collect_vec());
    let sizes = lanes.column(draw.size.storage).clone();
    let sets = lanes.words_of_set(barred.storage, barred.words().len());
    let mut words = vec![0; sets.len()];
    let mut listed = Vec::new();
    let mut cards_dealt = 0;
    lanes.piles.renew_all(pile, &sizes, active.lanes(), |lane, places| {
        let mut left = 0;
        for (word, barred, pack) in izip!(&mut words, &sets, draw.pack.words()) {
            *word = pack & !barred[lane];
            left += word.count_ones() as usize;
        }
        if (left - places.len()) * MOST_TRIES >= pack.len() {
            places.fill_with(|| held(draw_until_it_fits(&pack, &mut words, luck)));
        } else {
            list_cards(&words, &mut listed);
            for (place, card) in places.iter_mut().enumerate() {
                let drawn = if place + 1 == left { place } else { place + luck.below(left - place) };
                listed.swap(place, drawn);
                *card = listed[place];
            }
        }
        cards_dealt += places.len();
    });
    cards_dealt
}

/// Also takes the card out of the set.
fn draw_until_it_fits(pack: &[Slot], set: &mut [u64], luck: &mut SingleWords) -> Slot {
    loop {
        let card = pack[luck.below(pack.len())];
        let (word, bit) = (&mut set[card.index() / 64], 1 << (card.index() % 64));
        if *word & bit != 0 {
            *word ^= bit;
            return card;
        }
    }
}

fn list_cards(set: &[u64], listed: &mut Vec<u16>) {
    listed.clear();
    for (nth, &word) in set.iter().enumerate() {
        for bit in set_bits(word) {
            listed.push(held(Slot::new(64 * nth + bit)));
        }
    }
}
