//! A zone that is a range.

use std::sync::{Arc, Mutex};

use super::error::ScenarioError;
use super::template::{Scope, Template};
use crate::base::error::{BadInput, Result};
use crate::cards::Deck;
use crate::games::poker::{RANGE_SIZES, ReadRange};

#[derive(Clone, Debug)]
pub struct RangeSpec {
    pub hands: Template,
    /// The cards in a hand, if they are not two.
    pub size: Option<Template>,
    /// Every table and every point needs the range, and reading a long one takes longer than a small count.
    latest: Arc<Mutex<Option<Reading>>>,
}

#[derive(Debug)]
struct Reading {
    text: String,
    size: usize,
    deck: Deck,
    range: Option<Arc<ReadRange>>,
}

impl RangeSpec {
    pub fn new(hands: Template, size: Option<Template>) -> RangeSpec {
        RangeSpec { hands, size, latest: Arc::default() }
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        std::iter::once(&self.hands).chain(&self.size)
    }

    pub fn size(&self, scope: Scope) -> Result<usize> {
        let Some(written) = &self.size else { return Ok(2) };
        Some(written.count(scope)?).filter(|size| RANGE_SIZES.contains(size)).ok_or_else(|| {
            let help = "a range has hands of 2 cards for hold'em, or 4 to 6 for Omaha";
            ScenarioError::Expected("from 2 to 6 cards").at(written.span()).help(help)
        })
    }

    /// `None` if it is written as any hand.
    pub fn read(&self, scope: Scope) -> Result<Option<Arc<ReadRange>>> {
        let size = self.size(scope)?;
        let latest = || self.latest.lock().expect("no panic while the reading is held");
        self.hands.parsed(scope, |text| {
            let is_same = |known: &&Reading| known.text == text && known.size == size && known.deck == *scope.deck;
            if let Some(known) = latest().as_ref().filter(is_same) {
                return Ok(known.range.clone());
            }
            let range = ReadRange::unless_any_hand(text, scope.deck, size)?.map(Arc::new);
            *latest() = Some(Reading { text: text.to_owned(), size, deck: scope.deck.clone(), range: range.clone() });
            Ok(range)
        })
    }
}
