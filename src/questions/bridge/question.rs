//! Deals to solve.

use std::path::Path;

use itertools::Itertools;

use super::answer::{SolveAnswer, SolvedBoard};
use super::board::{Board, read_deal};
use super::pbn;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::text;
use crate::batch::{Observer, Options, Runner};
use crate::cards::Suited;
use crate::games::bridge::{STRAINS, tricks_of_each_declarer};
use crate::scenario::{Fields, Scenario};

/// Bridge deals, each to be solved for every declarer and strain.
///
/// ```
/// use dealodds::bridge::{Seat, SolveQuestion};
/// use dealodds::{Options, Suit};
///
/// let answer = SolveQuestion::new(["AK.-.-.-", "-.AK.-.-", "-.-.AK.-", "-.-.-.AK"])?.answer(&Options::new())?;
///
/// assert_eq!(answer.boards()[0].tricks(Seat::North, Some(Suit::Spades)), 2);
/// assert_eq!(answer.boards()[0].tricks(Seat::North, None), 0);
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SolveQuestion {
    boards: Vec<Board>,
}

impl SolveQuestion {
    /// One deal. The hands go from north clockwise and are of one size, thirteen cards or fewer. Each is text with suit
    /// signs, or four groups in the order ♠ ♥ ♦ ♣.
    pub fn new(hands: [&str; 4]) -> Result<SolveQuestion> {
        Ok(SolveQuestion { boards: vec![Board { name: "1".to_owned(), deal: read_deal(hands)? }] })
    }

    /// The deals of a PBN file. All are checked before any is solved.
    pub fn load(path: impl AsRef<Path>) -> Result<SolveQuestion> {
        SolveQuestion::of_pbn(text::read_file(path.as_ref())?)
    }

    pub(crate) fn of_pbn(source: Source) -> Result<SolveQuestion> {
        Ok(SolveQuestion { boards: pbn::read(&source.into())? })
    }

    /// The declarer's tricks, double dummy.
    pub fn answer(&self, options: &Options) -> Result<SolveAnswer> {
        self.answer_for(options, &options.listener)
    }

    pub(crate) fn answer_for(&self, options: &Options, observer: &dyn Observer) -> Result<SolveAnswer> {
        // Progress is reported under the name of a scenario.
        let scenario = Scenario::from_fields("solve", &Fields::new().with("deck", "bridge"))?;
        let rows = Runner::new(options, observer)?.on(&scenario, "tricks", |control| self.solve(control))?;
        let solved = |(board, rows): (&Board, &[[u8; 4]])| SolvedBoard { board: board.clone(), rows: rows.to_vec() };
        Ok(SolveAnswer { boards: self.boards.iter().zip(rows.chunks(STRAINS.len())).map(solved).collect() })
    }

    /// For each board and strain, the tricks of each declarer.
    fn solve(&self, control: Control) -> Result<Vec<[u8; 4]>> {
        let suits = Suited::poker().suits;
        let searches = self.boards.iter().cartesian_product(STRAINS).collect_vec();
        let share = 1.0 / searches.len() as f64;
        control.try_map(searches, |(board, (_, trumps)), control| {
            control.check()?;
            let row = tricks_of_each_declarer(board.deal, suits.iter().position(|&suit| Some(suit) == trumps));
            control.advance(share, u64::from(trumps.is_none()));
            Ok(row)
        })
    }
}
