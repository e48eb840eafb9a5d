//! What the bidder knows.

use std::str::FromStr;

use crate::base::error::{BadInput, Error, Result};
use crate::cards::Suited;
use crate::games::preference::{HAND_SIZE, Hand};
use crate::questions::error::QuestionError;
use crate::questions::preference::rules::{Place, Rules};

#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub hand: Hand,
    pub seen: Hand,
    pub rules: Rules,
    pub place: Option<Place>,
    pub pass_tricks: Option<PassTricks>,
}

/// The tricks that a hand would take in an all-pass: one number, or a range in which each is as likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PassTricks {
    pub(super) least: usize,
    pub(super) most: usize,
}

impl PassTricks {
    /// Both ends are included. It is an error unless they rise, or are equal, within 0 to 10.
    pub fn new(least: usize, most: usize) -> Result<PassTricks> {
        if least <= most && most <= HAND_SIZE {
            Ok(PassTricks { least, most })
        } else {
            Err(QuestionError::PassTricks.error())
        }
    }
}

/// Takes `4`, `4-5` or `4..5`.
impl FromStr for PassTricks {
    type Err = Error;

    fn from_str(text: &str) -> Result<PassTricks> {
        let (least, most) = text.split_once("..").or_else(|| text.split_once(['-', '–', '—'])).unwrap_or((text, text));
        let number = |text: &str| text.trim().parse().map_err(|_| QuestionError::PassTricks);
        PassTricks::new(number(least)?, number(most)?)
    }
}

pub fn suit_name(suit: usize) -> &'static str {
    Suited::preference().suits[suit].name()
}
