//! Any number of cards of any deck with suits, as the few masks that poker's rules read.

use std::hint::select_unpredictable as pick;

use crate::base::vector::{Column, ROWS};
use crate::cards::{Card, CardSet, Suited};

/// For each n from 0, the ranks of which there are more than n.
pub type Layers = [u16; 5];

/// The first four [`Layers`] of a hand that has no card twice, from its ranks in each suit.
#[inline(always)]
pub fn layers_of([a, b, c, d]: [u16; 4]) -> [u16; 4] {
    let held = a | b | c | d;
    let twice = a & b | c & d | (a | b) & (c | d);
    let thrice = a & b & (c | d) | c & d & (a | b);
    let four_times = a & b & c & d;
    [held, twice, thrice, four_times]
}

/// The cards of a hand that do not stand for themselves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wilds<T = u16> {
    /// These may be any card.
    pub full: T,
    /// These may be aces, or fill a straight or a flush.
    pub bugs: T,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hand {
    /// The ranks held in each suit.
    pub suits: [u16; 4],
    /// The cards in each suit. With copies that may be more than its ranks.
    pub lengths: [u16; 4],
    pub layers: Layers,
    pub wilds: Wilds,
}

impl Hand {
    /// Adds a card, by the place of its suit in the deck and by the bit of its rank.
    pub fn add(&mut self, suit: usize, rank: u16) {
        self.suits[suit] |= rank;
        self.lengths[suit] += 1;
        if let Some(layer) = self.layers.iter_mut().find(|layer| **layer & rank == 0) {
            *layer |= rank;
        }
    }
}

/// The same for a column of hands.
pub struct HandColumns<'a> {
    suits: [Column<u16>; 4],
    lengths: [Column<u16>; 4],
    layers: [Column<u16>; 5],
    wilds: Wilds<&'a Column<u16>>,
}

impl HandColumns<'_> {
    #[inline(always)]
    pub fn row(&self, row: usize) -> Hand {
        let [suits, lengths] = [&self.suits, &self.lengths];
        let layers = &self.layers;
        Hand {
            suits: [suits[0][row], suits[1][row], suits[2][row], suits[3][row]],
            lengths: [lengths[0][row], lengths[1][row], lengths[2][row], lengths[3][row]],
            layers: [layers[0][row], layers[1][row], layers[2][row], layers[3][row], layers[4][row]],
            wilds: Wilds { full: self.wilds.full[row], bugs: self.wilds.bugs[row] },
        }
    }
}

/// The copies of a card that lie in one plane of a set.
#[derive(Clone, Copy, Debug)]
struct Piece {
    plane: usize,
    mask: u16,
}

/// Knows where a deck's cards are in a set. The sets that it reads hold no wild card.
#[derive(Debug)]
pub struct HandReader {
    /// By the place of a rank's bit, and by suit.
    pieces: [[Vec<Piece>; 4]; 13],
    is_ordinary: bool,
    /// How many planes of a set it reads.
    pub planes: usize,
}

impl HandReader {
    pub fn new(deck: &Suited) -> HandReader {
        let planes = if deck.is_ordinary() { 4 } else { deck.naturals().planes() };
        let mut pieces: [[Vec<Piece>; 4]; 13] = Default::default();
        for &rank in &deck.ranks {
            for (place, &suit) in deck.suits.iter().enumerate() {
                let copies = deck.copies_of(Card { rank, suit });
                let all = (0..planes).map(|plane| Piece { plane, mask: copies.plane(plane) });
                pieces[rank.bit()][place] = all.filter(|piece| piece.mask != 0).collect();
            }
        }
        HandReader { pieces, is_ordinary: deck.is_ordinary(), planes }
    }

    /// How many copies of a card the set with these planes has.
    #[inline]
    pub fn copies(&self, plane: impl Fn(usize) -> u16, suit: usize, rank_bit: usize) -> u16 {
        self.pieces[rank_bit][suit].iter().map(|piece| (plane(piece.plane) & piece.mask).count_ones() as u16).sum()
    }

    pub fn hand(&self, cards: &CardSet, wilds: Wilds) -> Hand {
        let mut hand = Hand { wilds, ..Hand::default() };
        for suit in 0..4 {
            for rank_bit in 0..13 {
                for _ in 0..self.copies(|plane| cards.plane(plane), suit, rank_bit) {
                    hand.add(suit, 1 << rank_bit);
                }
            }
        }
        hand
    }

    #[inline(always)]
    pub fn columns<'a>(&self, planes: &[&Column<u16>], wilds: Wilds<&'a Column<u16>>) -> HandColumns<'a> {
        const EMPTY: Column<u16> = Column([0; ROWS]);
        let mut hands = HandColumns { suits: [EMPTY; 4], lengths: [EMPTY; 4], layers: [EMPTY; 5], wilds };
        if self.is_ordinary {
            hands.read_suits([planes[0], planes[1], planes[2], planes[3]]);
        } else {
            for (rank_bit, pieces) in self.pieces.iter().enumerate() {
                hands.read_rank(1 << rank_bit, pieces, planes);
            }
        }
        hands
    }
}

impl HandColumns<'_> {
    #[inline(always)]
    fn read_suits(&mut self, suits: [&Column<u16>; 4]) {
        for (suit, held) in suits.into_iter().enumerate() {
            self.suits[suit].set(|row| held[row]);
            self.lengths[suit].set(|row| held[row].count_ones() as u16);
        }
        let [first, second, third, fourth] = suits;
        for row in 0..ROWS {
            let [held, twice, thrice, four_times] = layers_of([first[row], second[row], third[row], fourth[row]]);
            self.layers[0][row] = held;
            self.layers[1][row] = twice;
            self.layers[2][row] = thrice;
            self.layers[3][row] = four_times;
        }
    }

    #[inline(always)]
    fn read_rank(&mut self, rank: u16, pieces: &[Vec<Piece>; 4], planes: &[&Column<u16>]) {
        let mut of_rank = Column([0u16; ROWS]);
        for (suit, pieces) in pieces.iter().enumerate() {
            let (ranks, length) = (&mut self.suits[suit], &mut self.lengths[suit]);
            for &Piece { plane, mask } in pieces {
                let cards = planes[plane];
                for row in 0..ROWS {
                    let copies = (cards[row] & mask).count_ones() as u16;
                    ranks[row] |= pick(copies > 0, rank, 0);
                    length[row] = length[row].wrapping_add(copies);
                    of_rank[row] = of_rank[row].wrapping_add(copies);
                }
            }
        }
        for (fewer, layer) in (0..).zip(&mut self.layers) {
            for row in 0..ROWS {
                layer[row] |= pick(of_rank[row] > fewer, rank, 0);
            }
        }
    }
}
