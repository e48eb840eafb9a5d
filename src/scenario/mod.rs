//! Scenarios: from a file of TOML, or from fields, to a checked model.

mod aim;
mod assign;
mod card_names;
mod choices;
mod claim;
mod context;
mod data;
mod deal;
mod deck;
mod definitions;
mod description;
mod document;
mod error;
mod fields;
mod identity;
mod list_file;
mod model;
mod names;
mod parameters;
mod question;
mod range_notes;
mod ranges;
mod read;
mod read_tables;
mod round;
#[cfg(all(test, feature = "cli"))]
mod schema_tests;
mod select;
mod settings;
mod side_files;
mod strategy;
mod syntax;
mod template;
mod tidy;
mod values;
mod wording;
mod zone;

pub use choices::Seen;
pub use claim::{ClaimSpec, DecimalMark, Erratum, FigureUnit, LabelAlias, Subject, TableFile};
pub use context::Context;
pub use document::choose;
pub use fields::{Data, Fields};
pub use identity::Identity;
#[cfg(feature = "cli")]
pub use identity::differ_only_in_comments;
pub use list_file::ListedCard;
pub use model::Scenario;
pub use parameters::Sweep;
#[cfg(feature = "cli")]
pub use question::check_file_name;
pub use question::{BEST, Question, STRATEGY_COLUMNS, TableSpec, VALUE_COLUMNS};
pub use read_tables::{COUNT, Columns, PROBABILITY, ReadTable};
pub use settings::{Generator, Method, Settings};
pub use strategy::Strategy;
pub use wording::Wording;

/// The JSON Schema of scenario files.
#[cfg(feature = "cli")]
pub const SCHEMA: &str = include_str!("schema.json");
