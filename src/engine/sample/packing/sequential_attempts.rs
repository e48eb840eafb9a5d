//! Attempts deals by a [`SequentialProposal`], one seat at a time for many attempts at once.

use num_bigint::BigUint;

use super::proposal::{Attempts, RangeProposal};
use super::sequential::{KindChoice, PackedHand, SequentialProposal};
use super::urns::Urn;
use crate::base::vector::{Level, ROWS};
use crate::engine::sample::generator::{RandomWords, SingleWords};

/// Modelled nanoseconds for a seat to draw a hand, and to draw a kind before it.
const HAND_COST: f64 = 4.0;
const KIND_COST: f64 = 7.0;

/// A deal whose seats so far fit together.
#[derive(Clone, Copy, Default)]
struct Attempt {
    taken: u64,
    /// Between a seat's two draws, its choice.
    state: u32,
    number: u32,
}

struct SequentialAttempts<'a> {
    sequential: &'a SequentialProposal,
    attempts: Vec<Attempt>,
    /// Seat by seat, the hand of each attempt.
    drawn: Vec<[PackedHand; ROWS]>,
    words: Vec<u64>,
}

impl RangeProposal for SequentialProposal {
    fn frame(&self) -> &BigUint {
        &self.frame
    }

    fn attempt_cost(&self) -> f64 {
        self.seats.iter().map(|seat| if seat.choices.is_empty() { HAND_COST } else { HAND_COST + KIND_COST }).sum()
    }

    fn attempts(&self) -> Box<dyn Attempts + '_> {
        let drawn = vec![[PackedHand(0); ROWS]; self.seats.len()];
        Box::new(SequentialAttempts { sequential: self, attempts: Vec::new(), drawn, words: vec![0; ROWS] })
    }
}

impl Attempts for SequentialAttempts<'_> {
    fn make(&mut self, count: usize, words: &mut RandomWords, level: Level, fitting: &mut Vec<u16>) {
        self.attempts.clear();
        self.attempts.extend((0..count as u32).map(|number| Attempt { number, ..Attempt::default() }));
        let mut random = SingleWords::new(words, level);
        level.run(
            #[inline(always)]
            || {
                for at in 0..self.sequential.seats.len() {
                    self.draw_seat(at, &mut random);
                }
            },
        );
        fitting.clear();
        fitting.extend(self.attempts.iter().map(|attempt| attempt.number as u16));
    }

    fn write(&self, range: usize, attempts: &[u16], [lows, highs]: [&mut [u16]; 2]) {
        let drawn = &self.drawn[range];
        for ((&attempt, low), high) in attempts.iter().zip(lows).zip(highs) {
            [*low, *high] = drawn[usize::from(attempt) % ROWS].places();
        }
    }
}

impl SequentialAttempts<'_> {
    /// Gives each attempt a hand for one seat, and keeps those in which it fits.
    #[inline(always)]
    fn draw_seat(&mut self, at: usize, random: &mut SingleWords) {
        let (seat, cells) = (&self.sequential.seats[at], self.sequential.urns.cells());
        let (choices, kinds, hand_urns) = (&seat.choices[..], &seat.kinds[..], &seat.hand_urns[..]);
        if choices.is_empty() {
            let urn = hand_urns[0];
            return self.draw_hands(at, random, |_| urn);
        }
        random.fill(&mut self.words, self.attempts.len());
        for (attempt, &word) in self.attempts.iter_mut().zip(&self.words) {
            attempt.state = cells.draw(choices[attempt.state as usize], word, random);
        }
        self.draw_hands(at, random, |attempt| {
            let choice = KindChoice(attempt.state);
            attempt.state = choice.next_state();
            hand_urns[kinds[choice.kind()].urn(attempt.taken)]
        });
    }

    #[inline(always)]
    fn draw_hands(&mut self, at: usize, random: &mut SingleWords, urn_for: impl Fn(&mut Attempt) -> Urn) {
        random.fill(&mut self.words, self.attempts.len());
        let (cells, drawn, attempts) = (self.sequential.urns.cells(), &mut self.drawn[at], &mut self.attempts[..]);
        // Which attempts fit cannot be predicted, so they are first marked in bits, and then moved together.
        let mut marks = [0u64; ROWS / 64];
        for ((attempts, words), marks) in attempts.chunks_mut(64).zip(self.words.chunks(64)).zip(&mut marks) {
            let mut fitting = 0;
            for (attempt, &word) in attempts.iter_mut().zip(words).rev() {
                let hand = PackedHand(cells.draw(urn_for(attempt), word, random));
                fitting = fitting << 1 | u64::from(hand.is_hand() & (hand.cards() & attempt.taken == 0));
                attempt.taken |= hand.cards();
                drawn[attempt.number as usize % ROWS] = hand;
            }
            *marks = fitting;
        }
        let mut kept = 0;
        for (block, mut marks) in marks.into_iter().enumerate() {
            while marks != 0 {
                attempts[kept] = attempts[64 * block + marks.trailing_zeros() as usize];
                kept += 1;
                marks &= marks - 1;
            }
        }
        self.attempts.truncate(kept);
    }
}
