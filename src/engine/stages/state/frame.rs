//! One step as the engine holds it: what its states hold, which of them are alike, and how they become those of the
//! next step.

use std::sync::Arc;

use super::end::End;
use super::layout::{Holds, RowLayout, Transfer};
use super::lumps::Lumps;
use super::relevance::Relevance;
use super::rows::{Rows, hash_of};
use super::screen::Screen;
use super::suit_group::SuitGroup;
use super::suits::{RowSwap, SuitOrder};
use crate::cards::{CardSet, Slot};
use crate::engine::stages::game::Game;
use crate::engine::stages::meter::{Meter, Outcome, Stop};
use crate::expr::columns::RowProgram;
use crate::expr::graph::digits::DIGIT_BITS;

/// The frames of some consecutive steps of a game.
pub struct Frames {
    pub game: Arc<Game>,
    pub(super) first_step: usize,
    pub(super) frames: Vec<Frame>,
    pub end: End,
    /// The ways to rename suits that leave the end as it is.
    pub suits_at_the_end: SuitGroup,
}

/// A step's action, with the offsets of what it reads in a row.
#[derive(Debug)]
pub enum Move {
    Draw {
        left: usize,
    },
    /// The test writes whether the step is done, and then the code of a fault.
    DrawUntil {
        test: Box<RowProgram>,
        read: Vec<usize>,
    },
    Subset {
        of: usize,
        size: Option<usize>,
    },
    /// An item with no offset is in every deal. A result with none is never read.
    Item {
        present: Vec<Option<usize>>,
        result: Option<usize>,
    },
    /// The offset of each digit that is read.
    Mean {
        digits: Vec<Option<usize>>,
    },
}

#[derive(Debug)]
pub struct Frame {
    pub step: usize,
    pub layout: RowLayout,
    pub action: Move,
    /// All that a draw can give; none for a choice.
    pub pack: CardSet,
    pub(super) pack_size: usize,
    /// So many cards of the pack must be left over.
    pub reserved: usize,
    /// The offset of the code of a fault, if there can be one.
    pub fault: Option<usize>,
    /// The offset of the code for the order of the step's cards, if that is read.
    pub order: Option<usize>,
    /// The offset of the entry of a strategy table.
    pub entry: Option<usize>,
    pub lumps: Lumps,
    /// The ways to rename suits that change only the cards of a row.
    pub suits: SuitGroup,
    /// Whether subsets must come in the order in which `subsets` lists them.
    pub(super) lists_as_written: bool,
    /// The swaps that make states alike which `lumps` does not.
    pub(super) suit_order: SuitOrder,
    pub(super) swaps: Vec<RowSwap>,
    /// The offsets of the sets that take in the step's cards.
    pub(super) growing: Vec<usize>,
    /// Whether one of those has no other cards.
    pub(super) has_its_own_set: bool,
    /// The offsets of the parts of `given` that are known already.
    pub(super) conditions: Vec<usize>,
    pub(super) relevance: Option<Relevance>,
    pub screen: Option<Screen>,
    pub(super) exit: Transfer,
}

impl Frames {
    /// `None` at the end.
    pub fn get(&self, step: usize) -> Option<&Frame> {
        self.frames.get(step.checked_sub(self.first_step)?)
    }

    /// The frame of a step that is known to have one.
    pub fn at(&self, step: usize) -> &Frame {
        &self.frames[step - self.first_step]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Frame> + Clone {
        self.frames.iter()
    }

    pub fn layout(&self, step: usize) -> &RowLayout {
        self.get(step).map_or(&self.end.layout, |frame| &frame.layout)
    }

    /// A number that differs between frames whose rows mean different things.
    pub fn shape(&self) -> u64 {
        let variables = (self.first_step..=self.end.step).flat_map(|step| &self.layout(step).variables);
        let words = variables.flat_map(|variable| {
            let node = if let Holds::Node(node) = variable.holds { node.index() } else { 0 };
            [variable.offset, node, variable.initial.index()].map(|part| part as u64)
        });
        hash_of(&words.collect::<Vec<u64>>())
    }

    /// The one state before the game's first step.
    pub fn start(&self) -> Rows {
        let nothing = RowLayout::new(&self.game, 0, None, &[], &[]);
        Transfer::onward(&self.game, &nothing, self.layout(0)).apply(&Rows::repeated(&[0], 1))
    }

    /// Whether a step is a choice or a stop that is made as well as it can be.
    pub fn has_rule(&self, step: usize) -> bool {
        step < self.end.step && self.game.steps[step].rule.is_some()
    }
}

impl Frame {
    /// The most states that swaps of suits make one.
    pub fn most_alike(&self) -> f64 {
        if self.suit_order.is_idle() { 1.0 } else { self.suits.size() as f64 }
    }

    /// Rough nanoseconds to make a row, to bring it to its normal form and to look it up.
    pub fn row_cost(&self) -> f64 {
        let lumping = if self.lumps.has_any() { 60.0 + 20.0 * self.layout.set_words as f64 } else { 0.0 };
        let swapping = if self.suit_order.is_idle() { 0.0 } else { 10.0 };
        25.0 + 4.0 * self.layout.width as f64 + lumping + swapping
    }

    /// Rough nanoseconds to take a row to the next step.
    pub fn leaving_cost(&self) -> f64 {
        self.exit.cost()
    }

    /// Whether these states have all their cards, and are sooner taken to the next step than merged first.
    pub fn should_leave_unmerged(&self, rows: &Rows) -> bool {
        let Move::Draw { left } = self.action else { return false };
        self.is_quick_to_leave() && rows.iter().all(|row| row[left] == 0)
    }

    /// The same for each of these states of an `until`. `None` if it holds for none.
    pub fn draws_that_end(&self, rows: &Rows, meter: &Meter) -> Option<Vec<bool>> {
        (matches!(self.action, Move::DrawUntil { .. }) && self.is_quick_to_leave()).then_some(())?;
        // A test that goes wrong does so again when its state has its turn.
        self.are_done(rows, meter).ok().filter(|are_done| are_done.contains(&true))
    }

    fn is_quick_to_leave(&self) -> bool {
        self.leaving_cost() < 2.0 * self.row_cost()
    }

    /// Whether no deal from this state meets `given`.
    pub fn is_ruled_out(&self, row: &[u64]) -> bool {
        self.conditions.iter().any(|&offset| row[offset] == 0)
    }

    /// Whether the step gives nothing in this state.
    #[inline]
    pub fn is_skipped(&self, row: &[u64]) -> bool {
        match self.action {
            Move::Draw { left } => row[left] == 0,
            _ => self.relevance.as_ref().is_some_and(|relevance| relevance.is_skipped(row)),
        }
    }

    /// The cards that a draw can still give.
    #[inline]
    pub fn available(&self, row: &[u64]) -> CardSet {
        self.pack - self.layout.cards(row, 0)
    }

    /// How many cards a draw can no longer give; 0 for a choice.
    #[inline]
    pub fn gone(&self, row: &[u64]) -> usize {
        let words = self.pack.words()[..self.layout.set_words].iter().zip(row);
        words.map(|(pack, barred)| (pack & barred).count_ones() as usize).sum()
    }

    #[inline]
    pub fn cards_left(&self, row: &[u64]) -> usize {
        self.pack_size - self.gone(row)
    }

    /// Gives a card to the step.
    #[inline]
    pub fn take(&self, row: &mut [u64], card: Slot) {
        for offset in &self.growing {
            row[offset + card.index() / 64] |= 1 << (card.index() % 64);
        }
        if let Move::Draw { left } = self.action {
            row[left] -= 1;
        }
        if let Some(order) = self.order {
            let digit = self.pack.iter().take_while(|&lower| lower <= card).count();
            row[order] = row[order].wrapping_mul(self.pack_size as u64 + 1).wrapping_add(digit as u64);
        }
    }

    /// Refuses a state whose code of order has no room for another card.
    pub(super) fn check_order(&self, row: &[u64]) -> Outcome<()> {
        let is_full = |order: usize| row[order] + 1 >= (1 << DIGIT_BITS) / (self.pack_size as u64 + 1);
        if self.order.is_some_and(is_full) { Err(Stop::TooLarge(self.step)) } else { Ok(()) }
    }

    /// Gives the step all its cards at once, in a deck that fits one word.
    #[inline]
    pub fn take_all(&self, row: &mut [u64], cards: u64) {
        for &offset in &self.growing {
            row[offset] |= cards;
        }
        if let Move::Draw { left } = self.action {
            row[left] = 0;
        }
    }

    /// Brings rows to the form that they share with those that are alike. It also pays for making the rows and for
    /// looking them up.
    pub fn normalise(&self, rows: &mut Rows, meter: &Meter) {
        meter.add(rows.len() as f64 * self.row_cost());
        for row in rows.iter_mut() {
            self.lumps.tidy(row);
            if !self.suit_order.is_idle() {
                self.suit_order.sort(row);
                self.lumps.tidy(row);
            }
        }
    }

    /// The same for rows that are new to the step, which first forget what can no longer matter.
    pub fn admit(&self, rows: &mut Rows, meter: &Meter) {
        self.forget(rows, meter);
        self.normalise(rows, meter);
    }

    pub fn forget(&self, rows: &mut Rows, meter: &Meter) {
        if let Some(relevance) = &self.relevance {
            relevance.forget(rows, meter);
        }
    }

    /// The states of the next step, from those in which this one is over.
    pub fn leave(&self, rows: &Rows, meter: &Meter) -> Rows {
        meter.add(rows.len() as f64 * self.exit.cost());
        self.exit.apply(rows)
    }
}
