//! Deals a column of uniformly random deals. There are two ways, and the layout alone decides which is used.

use super::generator::{Bound, Consumer, RandomWords, Redrawing, SingleWords, WordSource};
use super::packing::{self, Attempts, PACKING_COST, Proposal};
use super::ranges::{RangeColumns, RangeDealer};
use crate::base::limits::DECK_CARDS;
use crate::base::vector::{Column, LANES, Lanes, Level, ROWS};
use crate::cards::{PLANE_BITS, Slot};
use crate::expr::columns::DealColumns;
use crate::expr::graph::Layout;

/// Modelled nanoseconds a deal for one vector operation.
const OPERATION_COST: f64 = 0.005;
/// A deal with a biased draw is normally dropped. With more cards than this nearly every deal would have one, so the
/// draw is repeated instead.
const MOST_FOR_REJECTING: usize = 512;
/// How much longer a deal takes then.
const REDRAWING_SLOWNESS: f64 = 3.0;
const MOST_PLANES: usize = DECK_CARDS / PLANE_BITS;

pub struct Dealer {
    cards: usize,
    /// For each draw, the number of cards left at its turn.
    bounds: Vec<Bound>,
    /// For each plane, the bits of its free cards.
    bits: Vec<Vec<LaneValues>>,
    /// The sizes of the stored places.
    sizes: Vec<usize>,
    /// Where the slots jump over cards that are not free: the slot reached, and by how much.
    gaps: Vec<(u16, u16)>,
    planes: usize,
    ranges: RangeDealer,
    /// If present, it draws the ranges' hands in place of `ranges`.
    pub proposal: Option<Proposal>,
    /// The stored places in the order that their seats pick, ranges first.
    order: Vec<usize>,
    style: DealStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DealStyle {
    /// Each card in turn picks its place, with a chance in proportion to the room left there.
    ByCard,
    /// Each seat in turn picks its card. Better where few cards are dealt.
    BySeat,
}

/// One value for each lane.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct LaneValues([u16; LANES]);

/// One thread's working columns.
pub struct Scratch<'a> {
    /// Card by card or seat by seat, for one block of rows.
    draws: Vec<LaneValues>,
    attempts: Option<Attempts<'a>>,
    pub ranges: RangeColumns,
}

impl Dealer {
    pub fn new(layout: &Layout) -> Dealer {
        let [by_card, by_seat] = [DealStyle::ByCard, DealStyle::BySeat].map(|style| Dealer::with_style(layout, style));
        if by_seat.cost() < by_card.cost() || !layout.ranges.is_empty() { by_seat } else { by_card }
    }

    pub fn with_style(layout: &Layout, style: DealStyle) -> Dealer {
        let cards: Vec<Slot> = layout.free.iter().collect();
        let expected = [0].into_iter().chain(cards.iter().map(|card| card.index() + 1));
        let gaps =
            cards.iter().zip(expected).map(|(card, expected)| (expected as u16, (card.index() - expected) as u16));
        let gaps = gaps.filter(|&(_, width)| width > 0).collect();
        let mut bits = vec![Vec::new(); layout.free.planes()];
        for card in &cards {
            bits[card.plane()].push(LaneValues([card.bit(); LANES]));
        }
        let draws = match style {
            DealStyle::ByCard => cards.len(),
            DealStyle::BySeat => layout.stored().iter().sum(),
        };
        let mut order: Vec<usize> = (0..layout.stored().len()).collect();
        order.sort_by_key(|&place| layout.range(place).is_none());
        Dealer {
            cards: cards.len(),
            bounds: (0..draws).map(|dealt| Bound::new((cards.len() - dealt) as u16)).collect(),
            bits,
            ranges: RangeDealer::new(layout),
            proposal: None,
            order,
            sizes: layout.stored().to_vec(),
            gaps,
            // Every card may be known.
            planes: layout.free.planes().max(1),
            style,
        }
    }

    fn seats(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// Modelled nanoseconds for a row.
    pub fn cost(&self) -> f64 {
        let operations = match self.style {
            DealStyle::ByCard => self.cards * (14 + 4 * self.sizes.len()),
            DealStyle::BySeat => self.seats() * (20 + 2 * self.seats() + 3 * self.gaps.len() + 4 * self.planes),
        };
        let slowness = if self.cards > MOST_FOR_REJECTING { REDRAWING_SLOWNESS } else { 1.0 };
        let packing = PACKING_COST * (self.ranges.seats() / 2) as f64;
        OPERATION_COST * operations as f64 * slowness
            + if self.proposal.is_some() { packing } else { self.ranges.cost() }
    }

    pub fn scratch(&self) -> Scratch<'_> {
        Scratch {
            draws: vec![LaneValues([0; LANES]); self.bounds.len()],
            attempts: self.proposal.as_ref().map(Attempts::new),
            ranges: RangeColumns::new(self.ranges.seats()),
        }
    }

    /// Deals one column. A few rows are left without a deal, as one of their draws would have been biased.
    pub fn deal(&self, level: Level, words: &mut RandomWords, scratch: &mut Scratch, deals: DealColumns) {
        if let Some(attempts) = &mut scratch.attempts {
            packing::fill(attempts, words, level, &mut scratch.ranges);
        } else if self.ranges.seats() > 0 {
            let mut random = SingleWords::new(words, level);
            level.run(
                #[inline(always)]
                || self.ranges.draw(&mut random, &mut scratch.ranges),
            );
        }
        words.feed(level, DealKernel { dealer: self, draws: &mut scratch.draws, ranged: &scratch.ranges.cards, deals });
    }
}

struct DealKernel<'a, 'b> {
    dealer: &'a Dealer,
    draws: &'a mut [LaneValues],
    /// The cards of the first seats, which ranges have drawn.
    ranged: &'a [Column<u16>],
    deals: DealColumns<'b>,
}

impl Consumer for DealKernel<'_, '_> {
    #[inline(always)]
    fn consume<V: Lanes>(mut self, words: &mut impl WordSource<V>) {
        let dealer = self.dealer;
        let ranged = self.ranged.len();
        for block in 0..ROWS / LANES {
            // Only the seats after the ranges need their picks.
            if ranged < self.draws.len() {
                self.pick_ranged::<V>(block);
            }
            let spoilt = match dealer.cards > MOST_FOR_REJECTING {
                true => self.draw(&mut Redrawing(words), ranged),
                false => self.draw(words, ranged),
            };
            match dealer.style {
                DealStyle::ByCard => self.by_card::<V>(block),
                // With the number of planes fixed, their cards stay in registers.
                DealStyle::BySeat if dealer.planes == 4 => self.by_seat::<V, 4>(block, 4),
                DealStyle::BySeat => self.by_seat::<V, MOST_PLANES>(block, dealer.planes),
            }
            self.deals.live.blocks_mut()[block] = spoilt.equal(V::splat(0)).and(V::splat(1)).store();
        }
    }
}

impl DealKernel<'_, '_> {
    /// Gives each of the ranges' seats the pick that leads to its card.
    #[inline(always)]
    fn pick_ranged<V: Lanes>(&mut self, block: usize) {
        for (seat, cards) in self.ranged.iter().enumerate() {
            let card = V::load(&cards.blocks()[block]);
            let mut pick = card;
            for earlier in &self.ranged[..seat] {
                pick = pick.add(V::load(&earlier.blocks()[block]).less(card));
            }
            self.draws[seat].0 = pick.store();
        }
    }

    /// Makes the draws from the nth on. Returns the lanes that a biased one has spoilt.
    ///
    /// They are all made before any is used, as the generator and the deal together would not fit the registers.
    #[inline(always)]
    fn draw<V: Lanes>(&mut self, words: &mut impl WordSource<V>, first: usize) -> V {
        let mut spoilt = V::splat(0);
        for (draw, bound) in self.draws[first..].iter_mut().zip(&self.dealer.bounds[first..]) {
            draw.0 = words.below(*bound, &mut spoilt).store();
        }
        spoilt
    }

    #[inline(always)]
    fn by_card<V: Lanes>(&mut self, block: usize) {
        let (dealer, columns) = (self.dealer, &mut *self.deals.cards);
        // Each place is first dealt to together with those before it.
        let mut room_so_far = 0;
        for (&size, columns) in dealer.sizes.iter().zip(columns.chunks_mut(dealer.planes)) {
            room_so_far += size as u16;
            let mut room = V::splat(room_so_far);
            let mut draws = &self.draws[..];
            for (bits, column) in dealer.bits.iter().zip(columns) {
                let mut cards = V::splat(0);
                for (bit, draw) in bits.iter().zip(draws) {
                    let taken = V::load(&draw.0).less(room);
                    room = room.add(taken);
                    cards = cards.or(taken.and(V::load(&bit.0)));
                }
                column.blocks_mut()[block] = cards.store();
                draws = &draws[bits.len()..];
            }
        }
        for column in (dealer.planes..columns.len()).rev() {
            let earlier = V::load(&columns[column - dealer.planes].blocks()[block]);
            let cards = &mut columns[column].blocks_mut()[block];
            *cards = V::load(cards).xor(earlier).store();
        }
    }

    /// Turns each seat's pick into a slot.
    #[inline(always)]
    fn find_slots<V: Lanes>(&mut self, block: usize) {
        // The picks are a Lehmer code: each is an index among the cards that earlier seats left. Going backwards
        // decodes it. The cards of the ranges are known already.
        for seat in (self.ranged.len()..self.draws.len()).rev() {
            let mut above = V::load(&self.draws[seat].0).add(V::splat(1));
            for earlier in self.draws[..seat].iter().rev() {
                above = above.sub(V::load(&earlier.0).less(above));
            }
            self.draws[seat].0 = above.sub(V::splat(1)).store();
        }
        for (draw, cards) in self.draws.iter_mut().zip(self.ranged) {
            draw.0 = cards.blocks()[block];
        }
    }

    #[inline(always)]
    fn by_seat<V: Lanes, const MOST: usize>(&mut self, block: usize, planes: usize) {
        let dealer = self.dealer;
        self.find_slots::<V>(block);
        for &(from, width) in &dealer.gaps {
            let (before, width) = (V::splat(from.wrapping_sub(1)), V::splat(width));
            for draw in self.draws.iter_mut() {
                let slot = V::load(&draw.0);
                draw.0 = slot.add(before.less(slot).and(width)).store();
            }
        }
        let mut slots = self.draws.iter();
        for &place in &dealer.order {
            let mut cards = [V::splat(0); MOST];
            for slot in slots.by_ref().take(dealer.sizes[place]) {
                let slot = V::load(&slot.0);
                let (bit, plane_start) = (slot.bit(), slot.and(V::splat(!(PLANE_BITS as u16 - 1))));
                for (plane, cards) in cards[..planes].iter_mut().enumerate() {
                    *cards = cards.or(plane_start.equal(V::splat((plane * PLANE_BITS) as u16)).and(bit));
                }
            }
            for (column, cards) in self.deals.cards[place * planes..].iter_mut().zip(&cards[..planes]) {
                column.blocks_mut()[block] = cards.store();
            }
        }
    }
}
