//! Attempts deals by a [`Proposal`], one seat at a time for a column of attempts.
//!
//! Lookups and arithmetic have loops of their own, so that the arithmetic runs in vector lanes.

use super::proposal::{Kind, MOST_KINDS, Proposal, Seat, UrnList};
use super::urns::Cell;
use crate::base::bits::set_bits;
use crate::base::vector::{Column, LANES, Level, ROWS};
use crate::engine::sample::generator::{RandomWords, SingleWords};

/// One thread's attempts.
pub struct Attempts<'a> {
    proposal: &'a Proposal,
    urns: Box<UrnDraws>,
    /// The sum of the hands so far. Adding two with a card in common carries, so the sum then has too few bits for good.
    taken: Box<Column<u64>>,
    /// What the last seat drew from its urn of kinds.
    choices: Box<Column<u32>>,
    kinds: Box<Column<Kind>>,
    /// Seat by seat, the hand of each attempt: the bits of two cards, or its place among the large hands.
    hands: Vec<Column<u32>>,
}

/// A draw from an urn in each attempt.
struct UrnDraws {
    /// The low bits pick a cell, and the high half is compared with its threshold.
    words: Column<u32>,
    /// Random words to pick the cell, if the low half of those is too short.
    long_words: Column<u32>,
    places: Column<u32>,
    cells: Column<Cell>,
}

/// The attempts that are made together.
struct Batch<'a> {
    proposal: &'a Proposal,
    count: usize,
    words: &'a mut RandomWords,
    level: Level,
}

impl Batch<'_> {
    fn renew(&mut self, words: &mut Column<u32>) {
        self.words.feed(self.level, bytemuck::cast_slice_mut::<u32, [u16; LANES]>(&mut words[..self.count]));
    }
}

impl<'a> Attempts<'a> {
    pub fn new(proposal: &'a Proposal) -> Attempts<'a> {
        let zeros = || Column([0; ROWS]);
        let urns =
            UrnDraws { words: zeros(), long_words: zeros(), places: zeros(), cells: Column([Cell::default(); ROWS]) };
        Attempts {
            proposal,
            urns: Box::new(urns),
            taken: Column::filled(0),
            choices: Column::filled(0),
            kinds: Column::filled(Kind::default()),
            hands: vec![Column([0; ROWS]); proposal.seats.len()],
        }
    }

    /// Makes `count` new ones, which is whole blocks of one column. `fitting` gets the numbers of those that succeed.
    pub fn make(&mut self, count: usize, words: &mut RandomWords, level: Level, fitting: &mut Vec<u16>) {
        level.run(
            #[inline(always)]
            || {
                let count = count.min(ROWS) / LANES * LANES;
                let mut batch = Batch { proposal: self.proposal, count, words, level };
                self.taken.fill(0);
                self.choices.fill(0);
                for (at, seat) in self.proposal.seats.iter().enumerate() {
                    match seat.choices {
                        Some(choices) => self.draw_by_kind(&mut batch, at, choices),
                        None => self.draw_at_once(&mut batch, at),
                    }
                    self.take(seat, at, count);
                }
                self.list_fitting(count, fitting);
            },
        );
    }

    #[inline(always)]
    fn draw_at_once(&mut self, batch: &mut Batch, seat: usize) {
        let Kind { first_cell, cell_bits, .. } = self.proposal.seats[seat].kinds[0];
        self.urns
            .draw(batch, cell_bits > 16, &mut self.hands[seat], |_, word| first_cell + cell_of(0, cell_bits, word));
    }

    #[inline(always)]
    fn draw_by_kind(&mut self, batch: &mut Batch, seat: usize, list: UrnList) {
        let Attempts { urns, taken, choices, kinds, hands, .. } = self;
        let (hands, earlier) = (&mut hands[seat], &**choices);
        urns.draw(batch, false, hands, |row, word| list.first_cell + cell_of(earlier[row] >> 8, list.cell_bits, word));
        choices.copy_from_slice(&hands[..]);
        look_up_kinds(&self.proposal.seats[seat].kinds, &choices[..batch.count], kinds);

        let (kinds, taken) = (&**kinds, &**taken);
        urns.draw(batch, false, hands, |row, word| {
            let kind = kinds[row];
            kind.first_cell + cell_of(kind.key(taken[row]) as u32, kind.cell_bits, word)
        });
        for row in 0..batch.count {
            hands[row] += u32::from(u16::from_le_bytes(kinds[row].offsets));
        }
    }

    #[inline(always)]
    fn take(&mut self, seat: &Seat, at: usize, count: usize) {
        let attempts = self.taken[..count].iter_mut().zip(self.hands[at].iter());
        if seat.large_hands.is_empty() {
            attempts.for_each(|(taken, hand)| *taken = taken.wrapping_add(1 << (hand % 64) | 1 << ((hand >> 8) % 64)));
        } else {
            attempts.for_each(|(taken, &hand)| *taken = taken.wrapping_add(seat.large_hands[hand as usize]));
        }
    }

    #[inline(always)]
    fn list_fitting(&self, count: usize, fitting: &mut Vec<u16>) {
        let cards = self.proposal.seats.iter().map(|seat| seat.cards as u32).sum::<u32>();
        fitting.resize(ROWS, 0);
        let numbers: &mut [u16; ROWS] = fitting.first_chunk_mut().expect("it has that length");
        let mut kept = 0;
        for attempt in 0..count {
            numbers[kept % ROWS] = attempt as u16;
            kept += usize::from(self.taken[attempt].count_ones() == cards);
        }
        fitting.truncate(kept);
    }

    /// Writes the cards of some attempts into the rows from `first_row` on, as their bits.
    pub fn write(&self, attempts: &[u16], first_row: usize, mut cards: &mut [Column<u16>]) {
        for (seat, hands) in self.proposal.seats.iter().zip(&self.hands) {
            let own = cards.split_off_mut(..seat.cards).expect("each card has a column");
            let hands = attempts.iter().map(|&attempt| hands[usize::from(attempt) % ROWS]);
            if seat.large_hands.is_empty() {
                // The second card is the high byte, until the column is finished.
                own[0][first_row..].iter_mut().zip(hands).for_each(|(both, hand)| *both = hand as u16);
                continue;
            }
            for (row, hand) in (first_row..).zip(hands) {
                let bits = set_bits(seat.large_hands[hand as usize]);
                own.iter_mut().zip(bits).for_each(|(column, bit)| column[row] = bit as u16);
            }
        }
    }

    /// Turns what was written into the cards' places among the free ones.
    pub fn finish(&self, level: Level, mut cards: &mut [Column<u16>]) {
        for seat in &self.proposal.seats {
            let own = cards.split_off_mut(..seat.cards).expect("each card has a column");
            if let [both, second] = own {
                second.set(|row| both[row] >> 8);
            }
            for column in own {
                self.proposal.places.look_up(level, &column.clone(), column);
            }
        }
    }
}

/// The cell of a list of urns that a random word picks in the nth urn.
#[inline(always)]
fn cell_of(nth: u32, cell_bits: u8, word: u32) -> u32 {
    let cell_bits = u32::from(cell_bits) % u32::BITS;
    nth << cell_bits | word & ((1 << cell_bits) - 1)
}

/// Kept out of the vector code, where it would become slower gathers.
#[inline(never)]
fn look_up_kinds(kinds: &[Kind; MOST_KINDS], choices: &[u32], out: &mut Column<Kind>) {
    for (out, choices) in out.as_chunks_mut::<8>().0.iter_mut().zip(choices.as_chunks::<8>().0) {
        *out = choices.map(|choice| kinds[choice as usize % MOST_KINDS]);
    }
}

#[inline(never)]
fn look_up_cells(cells: &[Cell], places: &[u32], out: &mut Column<Cell>) {
    for (out, places) in out.as_chunks_mut::<8>().0.iter_mut().zip(places.as_chunks::<8>().0) {
        for (out, &place) in out.iter_mut().zip(places) {
            *out = cells[place as usize];
        }
    }
}

impl UrnDraws {
    /// `place_of` gives the cell that an attempt picks by a random word.
    #[inline(always)]
    fn draw(
        &mut self,
        batch: &mut Batch,
        is_large: bool,
        outcomes: &mut Column<u32>,
        place_of: impl Fn(usize, u32) -> u32,
    ) {
        let count = batch.count.min(ROWS) / LANES * LANES;
        batch.renew(&mut self.words);
        if is_large {
            batch.renew(&mut self.long_words);
        }
        let words = if is_large { &self.long_words } else { &self.words };
        for row in 0..count {
            self.places[row] = place_of(row, words[row]);
        }
        look_up_cells(&batch.proposal.urns.cells, &self.places[..count], &mut self.cells);
        let mut ties = 0u32;
        for row in 0..count {
            let (cell, bits) = (self.cells[row], self.words[row] >> 16);
            outcomes[row] = cell.outcome(bits < cell.threshold());
            ties |= u32::from(bits == cell.threshold());
        }
        if ties != 0 {
            self.decide_ties(batch, outcomes);
        }
    }

    #[cold]
    #[inline(never)]
    fn decide_ties(&self, batch: &mut Batch, outcomes: &mut Column<u32>) {
        let mut random = SingleWords::new(batch.words, batch.level);
        for row in (0..batch.count).filter(|&row| self.words[row] >> 16 == self.cells[row].threshold()) {
            outcomes[row] = batch.proposal.urns.decide_tie(self.places[row] as usize, &mut random);
        }
    }
}
