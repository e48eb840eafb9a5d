//! What can be wrong with a published figure or table.

use crate::base::error::BadInput;

#[derive(Debug, thiserror::Error)]
pub enum ClaimError {
    #[error("`{0}` cannot be read as a figure for this value")]
    NotAFigure(String),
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
    #[error("the column `{0}` is read as a key or as part of a grid, so `published_column` cannot pick it")]
    NoColumnOfItsOwn(String),
    #[error("this row has nothing under `{0}`")]
    EmptyCell(String),
    #[error("this row has no figure")]
    NoFigure,
    #[error("the table has no column of figures to check")]
    NoFigures,
    #[error("it is not clear which column each cell of this row is in")]
    UnclearRow,
    #[error("this looks like the header of a second table")]
    SecondHeader,
    #[error("the table has two rows for `{0}`, with different figures")]
    RepeatedRow(String),
    #[error("it is not clear where the table has our key `{0}`")]
    UnclearKey(String),
    #[error("the computed table has no key `{0}`")]
    NoSuchKey(String),
    #[error("`{0}` is no role for a column of this table")]
    NoSuchRole(String),
    #[error("there are {roles} roles for {columns} columns")]
    RoleCount { roles: usize, columns: usize },
    #[error("`{0}` has the role `key`, but each of our keys has its column already")]
    SpareKey(String),
    #[error("`observed` needs a column of counts in a frequency table, with each deal in one row")]
    NothingObserved,
    #[error("the keys of these rows have no order")]
    Unordered,
    #[error("the table does not say what this row pays; write that as a number, or `skip` the returns")]
    NoPays,
    #[error("the unit of {figures} is in doubt: {sign}")]
    UnitInDoubt { figures: String, sign: String },
    #[error("this erratum is for {0}, which has a figure in several columns")]
    UnclearErratum(String),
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
    #[error("the computed table has no row with {column} = {key}; {help}")]
    UnknownKey { column: String, key: String, help: String },
    #[error("the values of these rows do not add up to anything")]
    NotAdditive,
    #[error("the error of a sum of separate estimates is not known")]
    SampledSum,
    #[error("no deal meets `given` at this point")]
    NoDeals,
    #[error("only an exact fraction has a numerator and a denominator")]
    NotExact,
    #[error("no deal that was met has these keys")]
    NeverOccurs,
    #[error("the choice is never made with these keys")]
    NeverAsked,
}

impl BadInput for ClaimError {}
