//! Requests that cannot be met.

use super::tally::Summary;
use crate::base::error::{BadInput, Error};
use crate::base::limits::{PLACES_TIMES_CARDS, TABLE_ROWS};
use crate::base::number::Number;
use crate::base::units::grouped;
use crate::expr::compile::Faults;
use crate::scenario::Context;

const NEVER_MET_HELP: &str = "make the rare cards known in `[deal]`, loosen the condition, or try `--method exact`";

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("no deal meets `given`: it is impossible")]
    Impossible,
    #[error("`given` is too rare to sample: none of {0} trial deals met it")]
    NeverMet(String),
    #[error("`given` is too rare to sample: about 1 deal in {one_in} meets it, so {samples} samples would take {time}")]
    TooRare { one_in: String, samples: u64, time: String },
    #[error("too large to count: there are {deals} deals to tell apart, which would take {time}")]
    Hopeless { deals: String, time: String },
    #[error("too large to count: there are too many states at the step `{0}`")]
    TooManyStates(String),
    #[error("too slow to sample: {samples} samples would take {time}")]
    SlowSample { samples: String, time: String },
    #[error("the table has more rows than the limit of {TABLE_ROWS}")]
    TooManyRows,
    #[error("{places} places of ordered zones are told apart, more than the limit of {most} for a deck of this size")]
    TooManyPlaces { places: usize, most: usize },
    #[error("the table does not fit `--max-memory`")]
    TooMuchMemory,
    #[error("the time limit came with {0}% of this work done, and a part of it is no result")]
    OutOfTime(u32),
    #[error("the time limit came before the first batch of deals was dealt")]
    NoChunkInTime,
    #[error("a `mean` step does not fit the memory")]
    MeanTooLarge,
    #[error("`{used}` is not known yet at the choice `{choice}`")]
    UnknownAtChoice { used: String, choice: String },
    #[error("this release cannot repeat the deals that stream {0} drew from these ranges")]
    RetiredStream(u32),
    #[error("the stored work has been altered: it does not fit this question")]
    ForeignWork,
}

impl BadInput for EngineError {}

impl EngineError {
    /// Whether the question is sound, and only takes too much time or memory.
    pub fn is_about_cost(&self) -> bool {
        use EngineError::{
            Hopeless, NeverMet, OutOfTime, SlowSample, TooManyRows, TooManyStates, TooMuchMemory, TooRare,
        };
        let takes_too_long = matches!(self, Hopeless { .. } | SlowSample { .. } | OutOfTime(_));
        let is_too_rare = matches!(self, TooRare { .. } | NeverMet(_));
        let is_too_large = matches!(self, TooManyStates(_) | TooManyRows | TooMuchMemory);
        takes_too_long || is_too_rare || is_too_large
    }

    pub fn is_too_large_to_count(&self) -> bool {
        matches!(self, EngineError::Hopeless { .. } | EngineError::TooManyStates(_))
    }

    pub fn too_many_rows() -> Error {
        EngineError::TooManyRows.error().help("group by fewer columns, or by coarser ones such as `floor(x / 100)`")
    }

    /// Refuses to tell more places apart than the limit allows with so many cards.
    pub fn check_places(places: usize, cards: usize) -> Result<(), Error> {
        let most = PLACES_TIMES_CARDS / cards.max(1);
        let help = "make the ordered zones shorter, and deal the cards whose order does not count as a plain zone";
        if places > most { Err(EngineError::TooManyPlaces { places, most }.error().help(help)) } else { Ok(()) }
    }

    /// `done` is the share of the work, from 0 to 1.
    pub fn out_of_time(done: f64) -> Error {
        EngineError::OutOfTime((100.0 * done) as u32).error().help("run the same command again to go on from there")
    }

    pub fn no_chunk_in_time() -> Error {
        EngineError::NoChunkInTime.error().help("allow more time: the choices of each deal take long")
    }

    /// The error for a code that is one of the expressions' `faults`, or else the engine's own.
    pub fn of_fault(code: &Number, faults: &Faults) -> Error {
        match faults.error(code) {
            Some(error) => error.clone(),
            None if *code == Summary::NEVER_MET => {
                EngineError::NeverMet("many millions of".to_owned()).error().help(NEVER_MET_HELP)
            }
            None if *code == Summary::OUT_OF_MEMORY => {
                EngineError::MeanTooLarge.error().help("allow more with `--max-memory`")
            }
            None => EngineError::foreign_work(),
        }
    }

    pub fn foreign_work() -> Error {
        EngineError::ForeignWork.error().help("compute it again, with `--fresh`")
    }

    pub fn never_met(attempts: u64) -> Error {
        EngineError::NeverMet(grouped(&attempts.to_string())).error().help(NEVER_MET_HELP)
    }

    pub fn impossible(context: &Context) -> Error {
        let span = context.given.last().map_or(context.question.span, |given| given.span);
        EngineError::Impossible.at(span).help("check that the conditions, the zones' sizes and the known cards agree")
    }
}
