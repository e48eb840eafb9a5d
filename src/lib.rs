//! Card probabilities from scenario files: counted exactly where that is feasible, and sampled elsewhere.
//!
//! ```
//! use dealodds::{Options, Scenario};
//!
//! let scenario = Scenario::parse(
//!     "flushes",
//!     r#"
//!     deck = "poker"
//!     deal = { hand = 5 }
//!
//!     [[table]]
//!     name = "flushes"
//!     values = { hands = "deals(category(hand) == 'flush')" }
//!
//!     [[claim]]
//!     name = "flush"
//!     value = "P(category(hand) == 'flush')"
//!     published = "1 in 509"
//!     "#,
//! )?;
//!
//! let tables = dealodds::run(&scenario, &Options::new())?;
//! assert_eq!(tables[0].rows().next().unwrap()[..2], ["hands", "5108"]);
//! assert!(dealodds::verify(&scenario, &Options::new())?[0].passed());
//! # Ok::<(), dealodds::Error>(())
//! ```
//!
//! [`Table::typed_rows`] and [`Check::value`] give results as [`Cell`]s: big integers, fractions and estimates.
//! [`Scenario::attach`] gives a scenario its published tables from memory.
//!
//! [`Ask`], [`Equity`] and the questions of [`preference`] and [`bridge`] need no scenario.
//!
//! The default feature `cli` brings the command line. A program that only computes can do without it.
//!
//! The scenario format, the expression language and the commands are described in the `docs` folder of the repository.

mod base;
mod batch;
mod cards;
mod claims;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod expr;
mod games;
mod output;
mod questions;
mod scenario;
#[cfg(test)]
mod testing;

pub use base::document::tables_in_html;
pub use base::error::{Error, ErrorKind, Location};
pub use base::number::printed::parse_count;
pub use batch::{Cancel, Options, Plan, Progress, on_warning};
pub use cards::{Card, Rank, Suit};
pub use claims::{Check, Reading, Verdict};
#[cfg(feature = "cli")]
pub use cli::{command_line, command_line_with};
pub use expr::builtins::{Function, functions};
pub use expr::compile::built_in_names;
pub use num_bigint::BigInt;
pub use num_rational::BigRational;
pub use output::report::{Chapter, Gallery};
pub use output::typed::{Cell, Estimate};
pub use output::{Table, View};
pub use questions::{
    Against, Ask, Equity, EquityAnswer, EquityRow, EquitySplit, Hint, PokerGame, QuestionError, Words, bridge,
    preference,
};
pub use scenario::{Generator, ListedCard, Method, Scenario};

use batch::Runner;

/// Checks a scenario, and says how each table and claim would be computed.
pub fn plan(scenario: &Scenario, options: &Options) -> Result<Vec<Plan>, Error> {
    Runner::new(options, &options.listener)?.plan(scenario)
}

/// Computes a scenario's tables. It writes no files.
pub fn run(scenario: &Scenario, options: &Options) -> Result<Vec<Table>, Error> {
    Runner::new(options, &options.listener)?.run(scenario)
}

/// Computes a scenario's claims, and judges each published figure. It writes no files.
/// Warnings about the claims' ranges go to the [`log`] crate.
pub fn verify(scenario: &Scenario, options: &Options) -> Result<Vec<Check>, Error> {
    let checks = Runner::new(options, &options.listener)?.verify(scenario)?;
    for warning in scenario.claim_range_warnings() {
        log::warn!("{}: {warning}", scenario.name());
    }
    Ok(checks)
}

/// Draws `count` deals that meet a scenario's `given`, for a page to show. `None` if it has no `[deal]`.
pub fn example_deals(scenario: &Scenario, count: u64, options: &Options) -> Result<Option<Gallery>, Error> {
    Runner::new(options, &options.listener)?.example_deals(scenario, count)
}
