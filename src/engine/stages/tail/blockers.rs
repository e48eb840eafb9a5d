//! A last draw of a known size, by inclusion and exclusion.
//!
//! A *blocker* is a card that is gone but that nothing reads, such as a discard. The draws that avoid the blockers are
//! all the draws, less those with one of them, plus those with two, and so on. Each of those terms is a state with no
//! blockers, which very many states share.

use smallvec::SmallVec;

use super::Endings;
use crate::base::bits::set_bits;
use crate::cards::Slot;
use crate::engine::stages::state::{Frame, Move, Rows};
use crate::engine::stages::verdict::Ways;

const MOST_BLOCKERS: usize = 10;
const LONGEST_DRAW: usize = 7;
/// The ways to make the longest draw from so many cards fit a word.
const MOST_CARDS: usize = 1024;

pub struct Blockers {
    pub step: usize,
    left: usize,
    /// By the number of cards, and the number drawn.
    binomials: Vec<[u64; LONGEST_DRAW + 1]>,
    classes: usize,
}

/// The blockers of one state.
struct Blocked {
    cards: SmallVec<[Slot; MOST_BLOCKERS]>,
    /// The cards to draw.
    left: usize,
    /// The cards that can be drawn.
    available: usize,
}

impl Blockers {
    /// `None` unless the frame is a draw of a known size, from a deck that is not too large.
    pub fn new(frame: &Frame) -> Option<Blockers> {
        let Move::Draw { left } = frame.action else { return None };
        if frame.lumps.classes.cards().len() > MOST_CARDS {
            return None;
        }
        let mut binomials = vec![[0; LONGEST_DRAW + 1]; frame.lumps.classes.cards().len() + 1];
        binomials[0][0] = 1;
        for cards in 1..binomials.len() {
            let fewer = binomials[cards - 1];
            binomials[cards] =
                std::array::from_fn(|drawn| if drawn == 0 { 1 } else { fewer[drawn - 1] + fewer[drawn] });
        }
        Some(Blockers { step: frame.step, left, binomials, classes: frame.lumps.classes.0.len() })
    }

    /// The terms of each state. One that is as quick to draw card by card is its own only term.
    pub fn terms(&self, frame: &Frame, rows: &Rows) -> Endings {
        let mut terms = Rows::new(rows.width());
        let mut ways = Vec::new();
        let mut ends = Vec::new();
        for row in rows.iter() {
            match self.blocked(frame, row) {
                Some(blocked) => blocked.terms().for_each(|term| {
                    blocked.make_term(frame, term, terms.push(row));
                    ways.push(self.draws_of_term(&blocked, term.count_ones() as usize));
                }),
                None => {
                    terms.push(row);
                    ways.push(1);
                }
            }
            ends.push(ways.len());
        }
        Endings { rows: terms, ways: Ways::Small(ways), ends }
    }

    #[inline]
    fn blocked(&self, frame: &Frame, row: &[u64]) -> Option<Blocked> {
        let left = usize::try_from(row[self.left]).ok().filter(|&left| left <= LONGEST_DRAW)?;
        let layout = &frame.layout;
        let mut blocked = Blocked { cards: SmallVec::new(), left, available: 0 };
        for (word, &pack) in frame.pack.words()[..layout.set_words].iter().enumerate() {
            let read = (1..layout.sets).fold(0, |read, set| read | row[set * layout.set_words + word]);
            blocked.available += (pack & !row[word]).count_ones() as usize;
            let cards = set_bits(pack & row[word] & !read);
            blocked.cards.extend(cards.map(|bit| Slot::new(64 * word + bit)));
        }
        if blocked.cards.len() > MOST_BLOCKERS || left > blocked.available {
            return None;
        }
        let terms: u64 = self.binomials[blocked.cards.len()][..=left].iter().sum();
        (terms <= self.binomials[self.classes][left]).then_some(blocked)
    }

    /// The ways to finish the draw of a term that has `taken` so many blockers. They count negatively if that is odd.
    fn draws_of_term(&self, blocked: &Blocked, taken: usize) -> i64 {
        let draws = self.binomials[blocked.available + blocked.cards.len() - taken][blocked.left - taken] as i64;
        if taken.is_multiple_of(2) { draws } else { -draws }
    }
}

impl Blocked {
    /// Each subset of the blockers that the draw could hold, as a mask.
    #[inline]
    fn terms(&self) -> impl Iterator<Item = u32> {
        (0..1u32 << self.cards.len()).filter(|term| term.count_ones() as usize <= self.left)
    }

    /// Turns a copy of the state into a term.
    #[inline]
    fn make_term(&self, frame: &Frame, term: u32, row: &mut [u64]) {
        for (at, &card) in self.cards.iter().enumerate() {
            if term >> at & 1 == 1 {
                frame.take(row, card);
            } else {
                row[card.index() / 64] &= !(1 << (card.index() % 64));
            }
        }
    }
}
