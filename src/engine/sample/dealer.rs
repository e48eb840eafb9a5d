//! Deals a column of uniformly random deals. There are two ways, and the layout alone decides which is used.

use super::generator::Words;
use crate::base::vector::{Column, Level, ROWS};
use crate::cards::{PLANE_BITS, Slot};
use crate::expr::columns::DealColumns;
use crate::expr::graph::Layout;

/// Rough nanoseconds a deal for one pass over a column.
const PASS_COST: f64 = 0.025;

#[derive(Clone, Debug)]
pub struct Dealer {
    cards: Vec<Slot>,
    /// The sizes of the stored places.
    sizes: Vec<usize>,
    /// Where the slots jump over cards that are not free: the slot reached, and by how much.
    gaps: Vec<(u16, u16)>,
    planes: usize,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Each card in turn picks its place, with a chance in proportion to the room left there.
    ByCard,
    /// Each seat in turn picks its card. Better where few cards are dealt.
    BySeat,
}

/// Working columns of one thread.
pub struct Scratch {
    draw: Box<Column<u16>>,
    columns: Vec<Column<u16>>,
}

impl Dealer {
    pub fn new(layout: &Layout) -> Dealer {
        let [by_card, by_seat] = [Style::ByCard, Style::BySeat].map(|style| Dealer::with_style(layout, style));
        if by_seat.cost() < by_card.cost() { by_seat } else { by_card }
    }

    pub fn with_style(layout: &Layout, style: Style) -> Dealer {
        let cards: Vec<Slot> = layout.free.iter().collect();
        let expected = [0].into_iter().chain(cards.iter().map(|card| card.index() + 1));
        let gaps =
            cards.iter().zip(expected).map(|(card, expected)| (expected as u16, (card.index() - expected) as u16));
        let gaps = gaps.filter(|&(_, width)| width > 0).collect();
        Dealer { cards, sizes: layout.stored().to_vec(), gaps, planes: layout.free.planes(), style }
    }

    fn seats(&self) -> usize {
        self.sizes.iter().sum()
    }

    pub fn cost(&self) -> f64 {
        let passes = match self.style {
            Style::ByCard => self.cards.len() * (5 + 2 * self.sizes.len()),
            Style::BySeat => self.seats() * (7 + self.seats() / 2 + self.gaps.len() + self.planes),
        };
        PASS_COST * passes as f64
    }

    pub fn scratch(&self) -> Scratch {
        let columns = if self.style == Style::ByCard { self.sizes.len() } else { self.seats() };
        Scratch { draw: Column::filled(0), columns: vec![Column([0; ROWS]); columns] }
    }

    /// A few rows are left without a deal, as one of their draws would have been biased.
    pub fn deal(&self, level: Level, words: &mut Words, scratch: &mut Scratch, mut deals: DealColumns) {
        level.run(
            #[inline(always)]
            || {
                deals.live.fill(1);
                for column in deals.cards.iter_mut() {
                    column.fill(0);
                }
                match self.style {
                    Style::ByCard => self.by_card(words, scratch, &mut deals),
                    Style::BySeat => self.by_seat(words, scratch, &mut deals),
                }
            },
        );
    }

    #[inline(always)]
    fn by_card(&self, words: &mut Words, Scratch { draw, columns: rooms }: &mut Scratch, deals: &mut DealColumns) {
        // Rooms and cards are first kept for each place together with those before it.
        let mut room_so_far = 0;
        for (room, size) in rooms.iter_mut().zip(&self.sizes) {
            room_so_far += size;
            room.fill(room_so_far as u16);
        }
        for (dealt, card) in self.cards.iter().enumerate() {
            words.fill_below((self.cards.len() - dealt) as u16, draw, deals.live);
            for (place, room) in rooms.iter_mut().enumerate() {
                take_card(draw, room, &mut deals.cards[place * self.planes + card.plane()], card.bit());
            }
        }
        for column in (self.planes..deals.cards.len()).rev() {
            let (earlier, own) = deals.cards.split_at_mut(column);
            for (own, earlier) in own[0].iter_mut().zip(earlier[column - self.planes].iter()) {
                *own &= !earlier;
            }
        }
    }

    #[inline(always)]
    fn by_seat(&self, words: &mut Words, Scratch { draw: bit, columns: picks }: &mut Scratch, deals: &mut DealColumns) {
        for (seat, pick) in picks.iter_mut().enumerate() {
            words.fill_below((self.cards.len() - seat) as u16, pick, deals.live);
        }
        // A pick counts among the cards that earlier seats left. Going backwards puts those cards back in the count.
        for seat in (0..picks.len()).rev() {
            let (earlier, later) = picks.split_at_mut(seat + 1);
            for pick in later {
                for (pick, &taken) in pick.iter_mut().zip(earlier[seat].iter()) {
                    *pick = pick.wrapping_add(u16::from(*pick as i16 >= taken as i16));
                }
            }
        }
        let places = self.sizes.iter().enumerate().flat_map(|(place, &size)| std::iter::repeat_n(place, size));
        for (pick, place) in picks.iter_mut().zip(places) {
            for &(from, width) in &self.gaps {
                for slot in pick.iter_mut() {
                    *slot = slot.wrapping_add(if *slot as i16 >= from as i16 { width } else { 0 });
                }
            }
            bit.set(|row| 1 << (pick[row] % PLANE_BITS as u16));
            for (plane, cards) in deals.cards[place * self.planes..][..self.planes].iter_mut().enumerate() {
                for row in 0..ROWS {
                    cards[row] |= bit[row] & u16::from(pick[row] / PLANE_BITS as u16 == plane as u16).wrapping_neg();
                }
            }
        }
    }
}

#[inline(always)]
fn take_card(draw: &Column<u16>, room: &mut Column<u16>, cards: &mut Column<u16>, bit: u16) {
    for row in 0..ROWS {
        let taken = u16::from((draw[row] as i16) < room[row] as i16).wrapping_neg();
        room[row] = room[row].wrapping_add(taken);
        cards[row] |= taken & bit;
    }
}
