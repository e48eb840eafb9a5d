//! A zone that is a range.

use super::error::ScenarioError;
use super::template::{Scope, Template};
use crate::base::error::{BadInput, Result};
use crate::games::poker::{RANGE_SIZES, ReadRange};

#[derive(Clone, Debug)]
pub struct RangeSpec {
    pub hands: Template,
    /// The cards in a hand, if they are not two.
    pub size: Option<Template>,
}

impl RangeSpec {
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
    pub fn read(&self, scope: Scope) -> Result<Option<ReadRange>> {
        let size = self.size(scope)?;
        self.hands.parsed(scope, |text| ReadRange::unless_any_hand(text, scope.deck, size))
    }
}
