//! What can be wrong with a published figure or table.

use crate::base::error::BadInput;

#[derive(Debug, thiserror::Error)]
pub enum ClaimError {
    #[error("`{0}` cannot be read as a figure for this value")]
    NotAFigure(String),
    #[error("the comma in `{0}` could be a decimal or a thousands mark")]
    AmbiguousComma(String),
    #[error("`{0}` could be one figure with a decimal comma, or two cells")]
    SplitFigure(String),
    #[error("`{0}` is not a tolerance")]
    NotATolerance(String),
    #[error("the table has no column `{0}` to check")]
    NoSuchColumn(String),
    #[error("unknown column `{0}`")]
    UnknownColumn(String),
    #[error("the column `{0}` is missing")]
    MissingColumn(String),
    #[error("this row has nothing under `{0}`")]
    EmptyCell(String),
    #[error("`differs` needs `correct` beside it")]
    DiffersAlone,
    #[error("this erratum is for {0}, and the published table has no such cell")]
    StrayErratum(String),
    #[error("this erratum gives the printed figure as `{0}`, but the table has `{1}`")]
    ErratumMisquotes(String, String),
    #[error("this cell has an erratum already")]
    RepeatedErratum,
    #[error("the computed table has no row with {column} = {key}")]
    NoSuchRow { column: String, key: String },
    #[error("no deal meets `given` at this point")]
    NoDeals,
    #[error("only an exact fraction has a numerator and a denominator")]
    NotExact,
    #[error("it never occurs")]
    NeverOccurs,
}

impl BadInput for ClaimError {}
